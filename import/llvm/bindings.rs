//! Makes a range of each binding that the code names, and finds the constant buffer of each variable in one.

use dxil::program::{Binding, Resource};
use rustc_hash::FxHashMap;

use super::check::{CONSTANT_BUFFER, Checker, PADDING};
use super::{Result, contents};
use crate::ffi::{Layout, Module, Opcode, Type, TypeKind, Value};
use crate::ir::{Declaration, Range, RangeId, Ranges};

const EXPLICIT: &str = "llvm.dx.resource.handlefrombinding";
const IMPLICIT: &str = "llvm.dx.resource.handlefromimplicitbinding";

/// The operand of a binding that is the index into its range.
pub(super) const INDEX: u32 = 3;
const NAME: u32 = 4;

pub(super) fn is_binding(value: Value) -> bool {
    value.callee().is_some_and(|callee| callee.is_intrinsic(EXPLICIT) || callee.is_intrinsic(IMPLICIT))
}

/// What tells one range from another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key<'f> {
    ty: Type<'f>,
    name: String,
    binding: Binding,
    /// Implicit bindings get their registers in this order.
    order: Option<u32>,
}

/// A variable of a constant buffer.
#[derive(Clone, Copy)]
pub(super) struct Member<'f> {
    /// The call that binds the buffer.
    pub binding: Value<'f>,
    pub offset: i64,
}

#[derive(Default)]
pub(super) struct Bindings<'f> {
    ranges: Ranges,
    known: FxHashMap<Key<'f>, RangeId>,
    pub members: FxHashMap<Value<'f>, Member<'f>>,
    /// By the type of a constant buffer's handle, the names of its variables. An optimiser leaves gaps.
    names: FxHashMap<Type<'f>, Vec<Option<String>>>,
    /// By type, the ranges that the current function chooses among or keeps in memory, each with a call that binds it.
    pub chosen: FxHashMap<Type<'f>, Vec<(RangeId, Value<'f>)>>,
}

impl<'f> Bindings<'f> {
    /// Reads `!hlsl.cbs`, whose items are the global variable that holds a buffer's handle, and one for each field.
    pub fn of(module: &'f Module) -> Result<Self> {
        let mut bindings = Self::default();
        let mut checker = Checker::default();
        for item in module.named_metadata("hlsl.cbs") {
            let stores = item.node_operand(0).into_iter().flat_map(Value::users).filter(|it| it.is(Opcode::Store));
            let Some(binding) = stores.map(|store| store.operand(0)).find(|&it| is_binding(it)) else { continue };
            let ty = binding.ty();
            checker.memory_type(ty)?;
            let layout = ty.first_parameter().filter(|it| it.kind() == TypeKind::Struct);
            let layout = layout.filter(|_| ty.target_name() == Some(CONSTANT_BUFFER));
            let layout = layout.ok_or_else(|| format!("`!hlsl.cbs` lists a `{ty}`, which is no constant buffer"))?;
            let fields = (0..).zip(layout.members()).filter(|(_, field)| field.target_name() != Some(PADDING));
            let variables: Vec<_> = item.node_operands().skip(1).collect();
            for ((field, _), variable) in fields.zip(&variables) {
                let offset = module.layout().offset_of(layout, field) as i64;
                bindings.members.extend(variable.map(|variable| (variable, Member { binding, offset })));
            }
            bindings.names.insert(ty, variables.iter().map(|variable| variable.map(Value::name)).collect());
        }
        Ok(bindings)
    }

    pub fn into_ranges(self) -> Ranges {
        self.ranges
    }

    pub fn resource(&self, range: RangeId) -> &Resource {
        &self.ranges[range].declaration().expect("each range is declared").resource
    }

    /// The range that a binding names.
    pub fn range(&mut self, call: Value<'f>, layout: Layout<'f>) -> Result<RangeId> {
        let key = key_of(call)?;
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let names = self.names.get(&key.ty).map_or(&[][..], Vec::as_slice);
        let described = contents::describe(key.ty, &key.name, names, layout)?;
        let resource = Resource {
            name: key.name.clone(),
            binding: key.binding,
            properties: described.properties,
            global: Some(key.name.clone()),
            dimensions: match key.binding.count {
                1 => Vec::new(),
                Binding::UNBOUNDED => vec![0],
                count => vec![count],
            },
            type_name: described.type_name,
            contents: described.contents,
            atomic64: false,
        };
        let rank = key.order.map_or(0, |order| order as usize + 1);
        let range = self.ranges.push(Range::Declared(Box::new(Declaration { rank, ..Declaration::new(resource) })));
        Ok(*self.known.entry(key).or_insert(range))
    }
}

fn key_of(call: Value<'_>) -> Result<Key<'_>> {
    let numbers = [0, 1, 2].map(|operand| call.operand(operand).as_int().map(|number| number as u32));
    let [Some(first), Some(second), Some(count)] = numbers else {
        return Err("the space, the register and the size of a binding must be constants".into());
    };
    let count = if count == 0 { Binding::UNBOUNDED } else { count };
    let is_implicit = call.callee().is_some_and(|callee| callee.is_intrinsic(IMPLICIT));
    let binding = if is_implicit {
        // Clang writes 0 where the source names no space, which leaves it to `-auto-binding-space`.
        let space = if second == 0 { Binding::UNASSIGNED } else { second };
        Binding { space, register: Binding::UNASSIGNED, count }
    } else {
        Binding { space: first, register: second, count }
    };
    let name = call.operand(NAME).global_text().filter(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| format!("resource_{first}_{second}"));
    Ok(Key { ty: call.ty(), name, binding, order: is_implicit.then_some(first) })
}
