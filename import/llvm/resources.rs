//! Finds the resource behind a handle.
//!
//! Most handles come straight from their binding. One that is chosen, or kept in memory, travels as a word: its index
//! times the number of ranges of its type that travel so, plus the position of its own among them. DXIL needs the range
//! of each access, so where there are several, the access is made once for each, behind a `switch`.

use dxil::program::ResourceProperties;

use super::bindings::{INDEX, is_binding};
use super::check::is_handle;
use super::{Importer, Lanes, Result};
use crate::ffi::{Function, Opcode, Type, Value};
use crate::ir::RangeId;
use crate::ir::vocabulary::is_handle_cast;

/// One resource of a range.
#[derive(Clone, Copy)]
pub(super) struct Bound<'f, 'a> {
    pub range: RangeId,
    pub index: Value<'a>,
    pub properties: ResourceProperties,
    pub element: Type<'f>,
}

/// Whether this makes a word of a handle.
fn is_packing(value: Value) -> bool {
    is_handle_cast(value) && is_handle(value.operand(0).ty()) && value.ty() == value.context().i32()
}

impl<'f, 'a> Importer<'f, 'a> {
    pub(super) fn find_chosen_resources(&mut self, function: Function<'f>) -> Result<()> {
        self.bindings.chosen.clear();
        for binding in function.instructions().filter(|&it| is_packing(it)).map(|cast| cast.operand(0)) {
            let range = self.range(binding).map_err(|problem| self.source.locations.about(binding, &problem))?;
            let chosen = self.bindings.chosen.entry(binding.ty()).or_default();
            if chosen.iter().all(|&(known, _)| known != range) {
                chosen.push((range, binding));
            }
        }
        Ok(())
    }

    fn range(&mut self, handle: Value<'f>) -> Result<RangeId> {
        if !is_binding(handle) || !is_handle(handle.ty()) {
            return Err("the handle comes from no binding".into());
        }
        self.bindings.range(handle, self.layout())
    }

    fn bound(&mut self, binding: Value<'f>, index: Value<'a>) -> Result<Bound<'f, 'a>> {
        let range = self.range(binding)?;
        let element = binding.ty().first_parameter().expect("the range has been described");
        Ok(Bound { range, index, properties: self.bindings.resource(range).properties, element })
    }

    /// The buffer of a global variable that is in one, and its offset there.
    pub(super) fn constant_buffer_of(&mut self, variable: Value<'f>) -> Result<Option<(Bound<'f, 'a>, i64)>> {
        let Some(&member) = self.bindings.members.get(&variable) else { return Ok(None) };
        let index = self.scalar(member.binding.operand(INDEX))?;
        Ok(Some((self.bound(member.binding, index)?, member.offset)))
    }

    /// The word that stands for a handle.
    pub(super) fn pack_handle(&mut self, cast: Value<'f>) -> Result<Value<'a>> {
        if !is_packing(cast) {
            return Err("a handle cannot be cast".into());
        }
        let binding = cast.operand(0);
        let range = self.range(binding)?;
        let chosen = &self.bindings.chosen[&binding.ty()];
        let position = chosen.iter().position(|&(known, _)| known == range).expect("every cast has been seen");
        let scaled = self.b.times(self.scalar(binding.operand(INDEX))?, chosen.len() as i64);
        Ok(self.b.sum(scaled, self.module.context().const_i32(position as u32)))
    }

    /// Emits what `access` does with the resource of a handle.
    pub(super) fn with_resource(
        &mut self,
        handle: Value<'f>,
        access: impl Fn(&Self, Bound<'f, 'a>) -> Result<Lanes<'a>>,
    ) -> Result<Lanes<'a>> {
        if is_binding(handle) {
            let resource = self.bound(handle, self.scalar(handle.operand(INDEX))?)?;
            return access(self, resource);
        }
        let is_unpacked = is_handle_cast(handle) && handle.operand(0).ty() == handle.context().i32();
        let chosen = self.bindings.chosen.get(&handle.ty()).filter(|_| is_unpacked).cloned();
        let chosen = chosen.ok_or("the handle comes from no binding")?;
        let word = self.scalar(handle.operand(0))?;
        let count = self.module.context().const_i32(chosen.len() as u32);
        let index = self.b.divide(Opcode::UDiv, word, count);
        let resources: Vec<_> = chosen.iter().map(|&(_, binding)| self.bound(binding, index)).collect::<Result<_>>()?;
        match resources[..] {
            [only] => access(self, only),
            _ => self.dispatch(self.b.divide(Opcode::URem, word, count), &resources, access),
        }
    }

    fn dispatch(
        &self,
        position: Value<'a>,
        resources: &[Bound<'f, 'a>],
        access: impl Fn(&Self, Bound<'f, 'a>) -> Result<Lanes<'a>>,
    ) -> Result<Lanes<'a>> {
        let b = &self.b;
        let join = b.block().insert_after();
        let arms: Vec<_> = resources.iter().map(|_| b.block().insert_after()).collect();
        let switch = b.switch(position, arms[0]);
        (0..).zip(&arms).skip(1).for_each(|(case, &arm)| switch.add_case(b.context().const_i32(case), arm));
        let mut merged = None;
        for (&resource, arm) in resources.iter().zip(arms) {
            b.position_at_end(arm);
            let lanes = access(self, resource)?;
            let phis: &Vec<_> = merged.get_or_insert_with(|| lanes.iter().map(|it| b.phi(join, it.ty())).collect());
            phis.iter().zip(lanes).for_each(|(phi, lane)| phi.add_incoming(lane, arm));
            b.br(join);
        }
        b.position_at_end(join);
        Ok(merged.into_iter().flatten().map(|phi| *phi).collect())
    }
}
