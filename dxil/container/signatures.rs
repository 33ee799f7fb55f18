//! The ISG1, OSG1 and PSG1 parts: one record for each row of each signature element.

use super::{Part, Words};
use crate::program::{ComponentType, Entry, SemanticKind, SignatureElement, TessellatorDomain};
use crate::{Program, Stage, ValidatorVersion};

const HEADER_SIZE: u32 = 8;
const RECORD_SIZE: u32 = 32;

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
            let register = element.start.map_or(u32::MAX, |start| start.row + row);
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

/// The `D3D_NAME` of a row of a system value.
pub fn system_value_code(kind: SemanticKind, domain: TessellatorDomain, row: u32) -> u32 {
    use SemanticKind::*;
    match (kind, domain) {
        (Position, _) => 1,
        (ClipDistance, _) => 2,
        (CullDistance, _) => 3,
        (RenderTargetArrayIndex, _) => 4,
        (ViewportArrayIndex, _) => 5,
        (VertexId, _) => 6,
        (PrimitiveId, _) => 7,
        (InstanceId, _) => 8,
        (IsFrontFace, _) => 9,
        (SampleIndex, _) => 10,
        (TessFactor, TessellatorDomain::Quad) => 11,
        (InsideTessFactor, TessellatorDomain::Quad) => 12,
        (TessFactor, TessellatorDomain::Triangle) => 13,
        (InsideTessFactor, TessellatorDomain::Triangle) => 14,
        (TessFactor, TessellatorDomain::Isoline) if row > 0 => 15,
        (TessFactor, TessellatorDomain::Isoline) => 16,
        (Barycentrics, _) => 23,
        (ShadingRate, _) => 24,
        (CullPrimitive, _) => 25,
        (Target, _) => 64,
        (Depth, _) => 65,
        (Coverage, _) => 66,
        (DepthGreaterEqual, _) => 67,
        (DepthLessEqual, _) => 68,
        (StencilRef, _) => 69,
        (InnerCoverage, _) => 70,
        _ => 0,
    }
}

pub(super) fn component_code(component: ComponentType, validator: ValidatorVersion) -> u32 {
    use ComponentType::*;
    let component = if component == Bool && validator.at_least(5) { U32 } else { component };
    let known = [U32, I32, F32, U16, I16, F16, U64, I64, F64];
    known.iter().position(|&other| other == component).map_or(0, |index| index as u32 + 1)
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
        let (mut low, mut high) = (first + 1, end);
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
