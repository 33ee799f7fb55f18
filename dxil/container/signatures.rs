//! The ISG1, OSG1 and PSG1 parts: one record for each row of each signature element.

use super::{Part, Reader, Words};
use crate::metadata::Malformed;
use crate::program::{ComponentType, Entry, SemanticKind, SignatureElement, TessellatorDomain};
use crate::{Program, Stage, ValidatorVersion};

const HEADER_SIZE: u32 = 8;
const RECORD_SIZE: u32 = size_of::<Record>() as u32;
pub(crate) const NO_REGISTER: u32 = u32::MAX;

/// Stream, name, semantic index, system value, component type, register, masks, minimum precision.
type Record = [u32; 8];

pub(super) fn parts(program: &Program, entry: &Entry) -> Vec<(Part, Vec<u8>)> {
    let signatures = &entry.signatures;
    let domain = entry.properties.tessellator_domain();
    let part = |part, signature, is_input| (part, write(program, signature, domain, is_input));
    let mut parts = vec![
        part(Part::INPUT_SIGNATURE, &signatures.input, true),
        part(Part::OUTPUT_SIGNATURE, &signatures.output, false),
    ];
    if !signatures.patch_or_primitive.is_empty() {
        parts.push(part(Part::PATCH_SIGNATURE, &signatures.patch_or_primitive, entry.stage() == Stage::Domain));
    }
    parts
}

fn write(program: &Program, signature: &[SignatureElement], domain: TessellatorDomain, is_input: bool) -> Vec<u8> {
    let validator = program.validator;
    let count: u32 = signature.iter().map(SignatureElement::rows).sum();
    let mut names = Vec::new();
    let mut name_offsets: Vec<u32> = Vec::new();
    let mut records = Vec::new();
    for element in signature {
        let may_share = validator.at_least(7) || element.kind != SemanticKind::Arbitrary;
        let earlier = signature.iter().zip(&name_offsets).find(|(other, _)| may_share && other.name == element.name);
        let name = earlier.map(|(_, &offset)| offset).unwrap_or_else(|| {
            let offset = HEADER_SIZE + RECORD_SIZE * count + names.len() as u32;
            names.extend(element.name.bytes().chain([0]));
            offset
        });
        name_offsets.push(name);

        let usage = match (validator.at_least(5), is_input) {
            (true, _) => element.access_mask(is_input),
            (false, true) => 0,
            (false, false) => !element.register_mask(),
        };
        let masks = u32::from_le_bytes([element.register_mask(), usage, 0, 0]);
        let precision = if program.options.native_16bit { 0 } else { element.component.min_precision_code() };
        let component = component_code(element.component, validator);
        records.extend((0..).zip(&element.indices).map(|(row, &index)| {
            let register = element.start.map_or(NO_REGISTER, |start| start.row + row);
            let system_value = system_value_code(element.kind, domain, row);
            [element.stream.into(), name, index, system_value, component, register, masks, precision]
        }));
    }
    sort(&mut records);

    let mut part = Vec::new();
    part.words([count, HEADER_SIZE].into_iter().chain(records.into_iter().flatten()));
    part.extend(names);
    if validator.at_least(7) {
        part.pad();
    }
    part
}

/// The records of a part. Their names are offsets into it.
pub(crate) fn read(part: Reader) -> Result<Vec<Record>, Malformed> {
    let start = part.offset(4)?;
    (0..part.offset(0)?).map(|index| part.words(start + index * RECORD_SIZE as usize)).collect()
}

/// A `D3D_NAME`.
pub(crate) struct SystemValue {
    pub code: u32,
    kind: SemanticKind,
    /// Only tessellation factors depend on it.
    domain: Option<TessellatorDomain>,
    /// What a disassembly calls the value, and what it shows where the value has no register.
    pub abbreviation: &'static str,
    pub register: &'static str,
}

macro_rules! system_values {
    (@domain) => { None };
    (@domain $domain:ident) => { Some(TessellatorDomain::$domain) };
    ($($code:literal $kind:ident $(of $domain:ident)? => $abbreviation:literal $register:literal,)+) => {
        &[$(SystemValue {
            code: $code,
            kind: SemanticKind::$kind,
            domain: system_values!(@domain $($domain)?),
            abbreviation: $abbreviation,
            register: $register,
        }),+]
    };
}

/// The first stands for all that have no name of their own. The two factors of an isoline are in the order of their
/// rows.
pub(crate) const SYSTEM_VALUES: &[SystemValue] = system_values! {
    0 Arbitrary => "NONE" "special",
    1 Position => "POS" "special",
    2 ClipDistance => "CLIPDST" "special",
    3 CullDistance => "CULLDST" "special",
    4 RenderTargetArrayIndex => "RTINDEX" "special",
    5 ViewportArrayIndex => "VPINDEX" "special",
    6 VertexId => "VERTID" "special",
    7 PrimitiveId => "PRIMID" "primID",
    8 InstanceId => "INSTID" "special",
    9 IsFrontFace => "FFACE" "special",
    10 SampleIndex => "SAMPLE" "special",
    11 TessFactor of Quad => "QUADEDGE" "special",
    12 InsideTessFactor of Quad => "QUADINT" "special",
    13 TessFactor of Triangle => "TRIEDGE" "special",
    14 InsideTessFactor of Triangle => "TRIINT" "special",
    16 TessFactor of Isoline => "LINEDEN" "special",
    15 TessFactor of Isoline => "LINEDET" "special",
    23 Barycentrics => "BARYCEN" "special",
    24 ShadingRate => "SHDINGRATE" "special",
    25 CullPrimitive => "CULLPRIM" "special",
    64 Target => "TARGET" "special",
    65 Depth => "DEPTH" "oDepth",
    66 Coverage => "COVERAGE" "oMask",
    67 DepthGreaterEqual => "DEPTHGE" "oDepthGE",
    68 DepthLessEqual => "DEPTHLE" "oDepthLE",
    69 StencilRef => "STENCILREF" "   oStencilRef",
    70 InnerCoverage => "INNERCOV" "special",
};

/// The `D3D_NAME` of a row of a system value.
pub fn system_value_code(kind: SemanticKind, domain: TessellatorDomain, row: u32) -> u32 {
    let by_row =
        SYSTEM_VALUES.iter().filter(|value| value.kind == kind && value.domain.is_none_or(|own| own == domain));
    by_row.take((row as usize).saturating_add(1)).last().map_or(0, |value| value.code)
}

/// By `D3D_REGISTER_COMPONENT_TYPE`: the type, and what a disassembly calls it.
pub(crate) const REGISTER_TYPES: [(ComponentType, &str); 10] = [
    (ComponentType::Invalid, "unknown"),
    (ComponentType::U32, "uint"),
    (ComponentType::I32, "int"),
    (ComponentType::F32, "float"),
    (ComponentType::U16, "uint16"),
    (ComponentType::I16, "int16"),
    (ComponentType::F16, "fp16"),
    (ComponentType::U64, "uint64"),
    (ComponentType::I64, "int64"),
    (ComponentType::F64, "double"),
];

pub(super) fn component_code(component: ComponentType, validator: ValidatorVersion) -> u32 {
    let component =
        if component == ComponentType::Bool && validator.at_least(5) { ComponentType::U32 } else { component };
    REGISTER_TYPES.iter().position(|&(other, _)| other == component).unwrap_or(0) as u32
}

/// Sorts by stream, register and name.
///
/// The validator compares bytes, and its sort is not stable: two rows with one name in one register come
/// out as its quicksort leaves them. So this partitions as the GNU C++ library does, down to runs of 16.
fn sort(records: &mut [Record]) {
    let key = |record: &Record| (record[0], record[5], record[1]);
    let mut pending = vec![(0, records.len())];
    while let Some((first, end)) = pending.pop() {
        if end - first <= 16 {
            continue;
        }
        let [a, b, c] = [first + 1, first + (end - first) / 2, end - 1];
        let less = |left: usize, right: usize| key(&records[left]) < key(&records[right]);
        let median = match (less(a, b), less(b, c), less(a, c)) {
            (true, true, _) | (false, false, false) => b,
            (true, false, true) | (false, true, false) => c,
            _ => a,
        };
        records.swap(first, median);
        let pivot = key(&records[first]);
        let mut low = first + 1;
        let mut high = end;
        loop {
            low += records[low..].iter().take_while(|record| key(record) < pivot).count();
            high -= 1 + records[..high].iter().rev().take_while(|record| pivot < key(record)).count();
            if low >= high {
                break;
            }
            records.swap(low, high);
            low += 1;
        }
        pending.extend([(first, low), (low, end)]);
    }
    records.sort_by_key(key);
}
