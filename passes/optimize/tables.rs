//! Turns a local array that is only ever given constants into a constant table.
//!
//! An element that nothing has written may read as any value, so it does not matter which of the stores have run.

use super::copies::Line;
use crate::ffi::{Linkage, Module, Opcode, TypeKind, Value};
use crate::ir::storage::accesses;

/// A longer array is not filled element by element.
const MOST_ELEMENTS: u64 = 1 << 12;
/// How many global variables are searched for an equal table. A library may have thousands.
const MOST_COMPARED: usize = 512;
/// The longest table that is searched for each load from it.
const MOST_SEARCHED: u64 = 256;

/// Says whether the array is gone.
pub fn make_table(alloca: Value, module: &Module) -> bool {
    let Some(contents) = constant_contents(alloca, module) else { return false };
    let equal = module.globals().take(MOST_COMPARED).find(|it| it.is_read_only() && it.initializer() == Some(contents));
    let table = equal.unwrap_or_else(|| {
        let table = module.add_global("table", contents.ty(), 0, Linkage::Internal, Some(contents));
        table.set_read_only(true);
        table.set_alignment(alloca.alignment());
        table
    });
    Vec::from_iter(accesses(alloca).filter(|access| access.is(Opcode::Store))).into_iter().for_each(Value::erase);
    alloca.replace_with(table);
    true
}

fn constant_contents<'a>(alloca: Value<'a>, module: &'a Module) -> Option<Value<'a>> {
    let ty = alloca.allocated_type()?;
    let layout = module.layout();
    let TypeKind::Array(element, length @ ..=MOST_ELEMENTS) = ty.kind() else { return None };
    let size = layout.size_of(element) as i64;
    let mut elements = Vec::new();
    for access in accesses(alloca).filter(|access| !access.is(Opcode::Load)) {
        let stored = access.is(Opcode::Store).then(|| access.operand(0))?;
        if stored.ty() != element || stored.as_bits().is_none() {
            return None;
        }
        elements.resize(length as usize, None);
        let address = access.operand(1).address(layout);
        let reached = match address.terms.is_empty() {
            true if address.offset % size != 0 => return None,
            true => std::slice::from_mut(elements.get_mut(usize::try_from(address.offset / size).ok()?)?),
            false => &mut elements[..],
        };
        if !reached.iter_mut().all(|known| *known.get_or_insert(stored) == stored) {
            return None;
        }
    }
    let elements: Vec<Value> = elements.into_iter().map(|known| known.unwrap_or(element.zero())).collect();
    (!elements.is_empty()).then(|| ty.const_aggregate(&elements))
}

/// What a load from a table gives, if all the elements that it may reach are equal.
pub fn uniform_element(load: Value<'_>) -> Option<Value<'_>> {
    let layout = load.block().function().layout();
    let table = Some(load.operand(0).address(layout).base).filter(|base| base.is_read_only())?;
    let TypeKind::Array(element, length @ ..=MOST_SEARCHED) = table.allocated_type()?.kind() else { return None };
    let contents = table.initializer().filter(|_| element == load.ty())?;
    let line = Line::of_element(load.operand(0), layout.size_of(element) as i64, layout)?;
    let mut reached = line.elements(length as usize).map(|(_, index)| contents.member(index as u32));
    let first = reached.next()??;
    (!first.is_undef() && reached.all(|other| other == Some(first))).then_some(first)
}
