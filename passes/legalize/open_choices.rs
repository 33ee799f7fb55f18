//! `choose-handles`: in a `lib_6_x` library, a choice between resources becomes a choice between their handles.
//!
//! The linker may find what settles it, such as a constant argument. Must run before InstCombine, while a resource's
//! range and index still go through the same phis and selects.

use rustc_hash::FxHashMap;

use crate::ffi::{Analyses, Builder, Change, Function, Opcode, Value};
use crate::ir::dependence::alternatives;
use crate::ir::vocabulary::Marker;
use crate::passes::{Failure, Result, Scope};

pub fn run(function: Function, Scope { analyses, .. }: Scope) -> Result<Change> {
    let mut changed = false;
    for handle in function.markers(Marker::Handle) {
        let resource = [handle.operand(0), handle.operand(1)];
        if is_open(resource) {
            let mut chooser = Chooser {
                handle: *handle,
                analyses,
                phis: FxHashMap::default(),
                made: FxHashMap::default(),
                incomplete: Vec::new(),
            };
            let chosen = chooser.handle_of(resource, *handle);
            chooser.complete_phis()?;
            handle.replace_with(chosen);
            changed = true;
        }
    }
    Ok(Change::Instructions.when(changed))
}

fn is_choice(value: Value) -> bool {
    value.is(Opcode::Phi) || value.is(Opcode::Select)
}

/// Whether no one handle can be made of a range and an index. A passed resource has no index that could be computed.
fn is_open([range, index]: [Value; 2]) -> bool {
    let is_passed = |source: &Value| source.marker() == Some(Marker::LoadResource);
    is_choice(range) && alternatives(range).sources.len() > 1
        || is_choice(index) && alternatives(index).sources.iter().any(is_passed)
}

struct Chooser<'a> {
    /// The marker that is being replaced.
    handle: Value<'a>,
    analyses: Analyses<'a>,
    /// The phi of handles for each range and index.
    phis: FxHashMap<[Value<'a>; 2], Value<'a>>,
    /// The handles so far, by their resource and the instruction that they come before.
    made: FxHashMap<([Value<'a>; 2], Value<'a>), Value<'a>>,
    incomplete: Vec<[Value<'a>; 2]>,
}

impl<'a> Chooser<'a> {
    /// The handle of a resource, made before `position`.
    fn handle_of(&mut self, resource: [Value<'a>; 2], position: Value<'a>) -> Value<'a> {
        if let Some(&known) = self.made.get(&(resource, position)) {
            return known;
        }
        let handle = self.make_handle(resource, position);
        self.made.insert((resource, position), handle);
        handle
    }

    fn make_handle(&mut self, resource: [Value<'a>; 2], position: Value<'a>) -> Value<'a> {
        let builder = Builder::before(position);
        if resource[0].is_undef() {
            return self.handle.ty().undef();
        } else if !is_open(resource) {
            let copy = builder.copy(self.handle);
            (0..).zip(resource).for_each(|(operand, part)| copy.set_operand(operand, part));
            return copy;
        }
        let last = self.last_choice(resource);
        if last.is(Opcode::Phi) {
            return *self.phis.entry(resource).or_insert_with(|| {
                self.incomplete.push(resource);
                *builder.phi(last.block(), self.handle.ty())
            });
        }
        let condition = last.operand(0);
        let [yes, no] = [1, 2].map(|arm| {
            let taken = |part: Value<'a>| {
                if part.is(Opcode::Select) && part.operand(0) == condition { part.operand(arm) } else { part }
            };
            self.handle_of(resource.map(taken), position)
        });
        builder.select(condition, yes, no)
    }

    /// Of the choices that the two parts are, the one that is made later. A select follows the phis of its block.
    fn last_choice(&self, [range, index]: [Value<'a>; 2]) -> Value<'a> {
        let is_index_later = || match range.block() == index.block() {
            true => index.is(Opcode::Select),
            false => self.analyses.dominates(range.block(), index.block()),
        };
        if !is_choice(range) || is_choice(index) && is_index_later() { index } else { range }
    }

    fn complete_phis(&mut self) -> Result<()> {
        while let Some(resource) = self.incomplete.pop() {
            let phi = self.phis[&resource];
            for source in Vec::from_iter(phi.block().predecessors()) {
                let taken = resource.map(|part| match part.is(Opcode::Phi) && part.block() == phi.block() {
                    true => part.expect_phi().value_from(source),
                    false => part,
                });
                if taken.iter().any(|part| part.is_instruction() && !self.analyses.dominates(part.block(), source)) {
                    return Err(Failure::rejected(self.handle, super::resources::AMBIGUOUS));
                }
                let end = source.terminator().expect("a predecessor branches");
                phi.expect_phi().add_incoming(self.handle_of(taken, end), source);
            }
        }
        Ok(())
    }
}
