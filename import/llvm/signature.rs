//! The inputs and outputs of vertex and pixel shaders.
//!
//! Clang 22 writes no signature, and gives every element the ID 0. So each call of `llvm.dx.load.input` or
//! `llvm.dx.store.output` is an element, in the order of the code.

use dxil::program::{Interpolation, SemanticKind, SignatureElement, Signatures};
use dxil::signature::{Interpretation, Packing, ROWS, SignaturePoint, pack, split_semantic};
use dxil::{Op, Stage};
use rustc_hash::FxHashMap;

use super::contents::component;
use super::values::scalar_count;
use super::{Importer, Lanes, Result};
use crate::ffi::{Call, Function, LocationId, Type, TypeKind, Value};
use crate::ir::{ModuleLocations, Settings};

pub(super) const LOAD_INPUT: &str = "llvm.dx.load.input";
pub(super) const STORE_OUTPUT: &str = "llvm.dx.store.output";
/// The operand of a store that is its value.
const VALUE: u32 = 5;
/// The metadata by which a call names its semantic.
const SEMANTIC: &str = "hlsl.semantic";

const INPUT: usize = 0;
const OUTPUT: usize = 1;

#[derive(Default)]
pub(super) struct Signature {
    elements: [Vec<SignatureElement>; 2],
    /// The ID of each call's element, by its location, which the copies of a call share.
    ids: FxHashMap<Option<LocationId>, u32>,
}

fn side_of(call: Value) -> Option<usize> {
    [LOAD_INPUT, STORE_OUTPUT].iter().position(|name| call.callee().is_some_and(|callee| callee.is_intrinsic(name)))
}

/// The scalar or vector in each row of an element.
fn row_type(ty: Type<'_>) -> Type<'_> {
    if let TypeKind::Array(element, _) = ty.kind() { row_type(element) } else { ty }
}

impl Signature {
    pub fn of(
        function: Function,
        stage: Stage,
        locations: &ModuleLocations,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let calls = function.instructions().filter_map(|call| Some((call.location()?, side_of(call)?)));
        let mut calls: Vec<_> = calls.collect();
        calls.sort();
        calls.dedup();
        let mut signature = Self::default();
        let mut assumed = Vec::new();
        for (location, side) in calls {
            let call = locations[location];
            let element = signature.element(call, side, stage, &mut assumed);
            let element = element.map_err(|problem| ModuleLocations::describe(call, &problem))?;
            signature.ids.insert(Some(location), signature.elements[side].len() as u32);
            signature.elements[side].push(element);
        }
        // What a vertex shader gives alone can only be the position.
        let is_certain = stage == Stage::Vertex && signature.elements[OUTPUT].len() == 1;
        if !assumed.is_empty() && !is_certain {
            let list = assumed.join(", ");
            warnings.push(format!("outputs without `!{SEMANTIC}` are taken, in their order, to be {list}"));
        }
        Ok(signature)
    }

    fn element(&self, call: Value, side: usize, stage: Stage, assumed: &mut Vec<String>) -> Result<SignatureElement> {
        let point = SignaturePoint::of_signatures(stage)[side].filter(|_| stage != Stage::Compute);
        let point = point.ok_or("a compute shader has no signature")?;
        if !(1..=3).all(|operand| call.operand(operand).is_zero()) {
            return Err("a call takes a whole element, so its ID, row and column must be 0".into());
        }
        let ty = if side == INPUT { call.ty() } else { call.operand(VALUE).ty() };
        let row = row_type(ty);
        let columns = row.member_count().max(1) as usize;
        let rows = (scalar_count(ty) / columns) as u32;
        let fits = columns <= 4 && (1..=ROWS).contains(&rows) && row.scalar().bits() < 64;
        let component = component(row.scalar(), false).filter(|_| fits);
        let component = component.ok_or_else(|| format!("a signature cannot hold `{ty}`"))?;

        let semantic = match written_semantic(call) {
            Some(semantic) => semantic,
            None if side == INPUT => return Err(format!("an input's semantic is its name, or its `!{SEMANTIC}`")),
            None => {
                assumed.push(self.next_output(stage, ty == ty.context().f32().vector(4)));
                assumed[assumed.len() - 1].clone()
            }
        };
        let (name, first) = split_semantic(&semantic);
        let kind = kind_at(name, point)?;
        kind.check_type(component, columns as u8).map_err(|expected| format!("`{name}` must be {expected}"))?;
        if first > kind.max_index().min(u32::MAX - ROWS) {
            return Err(format!("the index of `{semantic}` is too large"));
        }
        let interpolation = match kind {
            _ if !point.is_interpolated() => Interpolation::Undefined,
            SemanticKind::Position => Interpolation::LinearNoperspective,
            _ if component.is_float() => Interpolation::Linear,
            _ => Interpolation::Constant,
        };
        let indices = (first..first + rows).collect();
        // The validator rebuilds the signature with the usual spelling of each system value.
        let name = if kind == SemanticKind::Arbitrary { name } else { kind.name() }.to_owned();
        Ok(SignatureElement {
            name,
            kind,
            indices,
            component,
            interpolation,
            columns: columns as u8,
            ..Default::default()
        })
    }

    /// The semantic of an output that names none.
    fn next_output(&self, stage: Stage, is_float4: bool) -> String {
        let outputs = &self.elements[OUTPUT];
        if stage == Stage::Vertex && is_float4 && outputs.iter().all(|it| it.kind != SemanticKind::Position) {
            return SemanticKind::Position.name().to_owned();
        }
        let name = if stage == Stage::Pixel { SemanticKind::Target.name() } else { "TEXCOORD" };
        let taken = outputs.iter().filter(|it| it.name.eq_ignore_ascii_case(name)).flat_map(|it| &it.indices);
        format!("{name}{}", taken.max().map_or(0, |last| last + 1))
    }

    pub fn packed(&self, stage: Stage, settings: &Settings) -> Result<Signatures> {
        let packing = if settings.pack_optimized { Packing::Optimized } else { Packing::PrefixStable };
        let mut sides = self.elements.clone();
        for (elements, point) in sides.iter_mut().zip(SignaturePoint::of_signatures(stage)) {
            if let Some(Err(unplaced)) = point.map(|point| pack(elements, point, packing, true)) {
                return Err(format!("`{}` does not fit in the signature", elements[unplaced].name));
            }
        }
        let [input, output] = sides;
        Ok(Signatures { input, output, ..Signatures::default() })
    }
}

/// Clang names the result of a load after its semantic, and inlining adds a suffix to that.
fn written_semantic(call: Value) -> Option<String> {
    let attached = call.metadata(SEMANTIC).and_then(|node| node.node_operand(0)?.metadata_string());
    let semantic = attached.map_or_else(|| call.name().split('.').next().unwrap_or_default().to_owned(), str::to_owned);
    semantic.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_').then_some(semantic)
}

fn kind_at(name: &str, point: SignaturePoint) -> Result<SemanticKind> {
    let kind = SemanticKind::from_name(name).ok_or_else(|| format!("there is no system value `{name}`"))?;
    match kind.interpretation(point) {
        Some(Interpretation::Arbitrary) => Ok(SemanticKind::Arbitrary),
        None | Some(Interpretation::Shadow | Interpretation::NotInSignature) => {
            Err(format!("`{name}` cannot be in this signature"))
        }
        Some(_) => Ok(kind),
    }
}

impl<'f, 'a> Importer<'f, 'a> {
    /// The ID, row and column of a lane of the element that a call takes.
    fn slot(&self, call: Call<'f>, side: usize, lane: usize) -> Result<[Value<'a>; 3]> {
        let context = self.module.context();
        let id = *self.signature.ids.get(&call.location()).ok_or("this belongs to no element of the signature")?;
        let columns = usize::from(self.signature.elements[side][id as usize].columns);
        Ok([
            context.const_i32(id),
            context.const_i32((lane / columns) as u32),
            context.const_i8((lane % columns) as u8),
        ])
    }

    pub(super) fn load_input(&self, call: Call<'f>) -> Result<Lanes<'a>> {
        let load = |(lane, ty)| {
            let [id, row, column] = self.slot(call, INPUT, lane)?;
            self.operation(Op::LoadInput, ty, &[id, row, column, id.ty().undef()])
        };
        self.lane_types(call.ty())?.into_iter().enumerate().map(load).collect()
    }

    pub(super) fn store_output(&self, call: Call<'f>) -> Result<Lanes<'a>> {
        for (lane, value) in self.lanes(call.operand(VALUE))?.into_iter().enumerate() {
            let [id, row, column] = self.slot(call, OUTPUT, lane)?;
            self.operation(Op::StoreOutput, value.ty(), &[id, row, column, value])?;
        }
        Ok(Lanes::new())
    }
}
