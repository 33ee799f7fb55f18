//! `legalize-aggregates`: structs and arrays are not loaded, stored, built or merged as whole values.
//!
//! InstCombine turns a phi of two loads' components into a phi of their whole results, for one. Guarantees that
//! `extractvalue` reads only what calls, `cmpxchg` and parameters give, and that whole values are made only for
//! the calls and returns that take them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ffi::{Builder, Change, Function, Opcode, Phi, Type, Value};
use crate::ir::storage::gcd;
use crate::passes::{Result, Scope};

/// Whether this is one of DXIL's own structures that are passed around whole, such as a handle.
pub fn is_opaque(ty: Type) -> bool {
    let is_result = |name: &str| name.starts_with("ResRet") || name.starts_with("CBufRet");
    ty.name().and_then(|name| name.strip_prefix("dx.types.")).is_some_and(|name| !is_result(name))
}

/// Whether a value's members can be had without the value.
fn is_assembled(value: Value) -> bool {
    use Opcode::*;
    value.ty().is_aggregate()
        && matches!(value.opcode(), Some(InsertValue | ExtractValue | Phi | Select | Freeze | Load))
}

pub fn run(function: Function, _: Scope) -> Result<Change> {
    let is_due = |instruction: &Value| match instruction.opcode() {
        Some(Opcode::ExtractValue) => {
            !instruction.ty().is_aggregate()
                && (is_assembled(instruction.operand(0)) || instruction.operand(0).is_constant())
        }
        Some(Opcode::Store) => instruction.operand(0).ty().is_aggregate() && !is_opaque(instruction.operand(0).ty()),
        _ => false,
    };
    let due: Vec<Value> = function.instructions().filter(is_due).collect();
    if due.is_empty() {
        return Ok(Change::None);
    }
    let mut splitter =
        Splitter { builder: Builder::new(function.context()), members: FxHashMap::default(), open_phis: Vec::new() };
    let mut replaced = Vec::new();
    for &instruction in &due {
        if instruction.is(Opcode::Store) {
            splitter.store(instruction, instruction.operand(0).ty(), &mut Vec::new());
        } else {
            replaced.push((instruction, splitter.member(instruction.operand(0), &instruction.indices())));
        }
    }
    while let Some((new, old, path)) = splitter.open_phis.pop() {
        old.incoming().for_each(|(value, block)| new.add_incoming(splitter.member(value, &path), block));
    }
    // A member may itself be an `extractvalue` that is being replaced.
    let successors: FxHashMap<Value, Value> = replaced.iter().copied().collect();
    for (old, new) in replaced {
        old.replace_uses(std::iter::successors(Some(new), |new| successors.get(new).copied()).last().unwrap_or(new));
    }
    due.into_iter().for_each(Value::erase);
    erase_unused(function);
    Ok(Change::Instructions)
}

/// Erases the assembled values that only each other use.
fn erase_unused(function: Function) {
    let all: Vec<Value> = function.instructions().filter(|&it| is_assembled(it)).collect();
    let mut pending: Vec<Value> =
        all.iter().copied().filter(|value| value.users().any(|user| !is_assembled(user))).collect();
    let mut needed = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if is_assembled(value) && needed.insert(value) {
            pending.extend(value.operands());
        }
    }
    all.into_iter().filter(|value| !needed.contains(value)).for_each(|value| value.replace_with(value.ty().undef()));
}

struct Splitter<'a> {
    builder: Builder<'a>,
    members: FxHashMap<(Value<'a>, Vec<u32>), Value<'a>>,
    /// Phis that have no incoming values yet, with the phi and the path that each stands for.
    open_phis: Vec<(Phi<'a>, Phi<'a>, Vec<u32>)>,
}

impl<'a> Splitter<'a> {
    /// The scalar or vector that `path` leads to.
    fn member(&mut self, mut value: Value<'a>, path: &[u32]) -> Value<'a> {
        let mut path = path.to_vec();
        while !path.is_empty() {
            match value.opcode() {
                Some(Opcode::InsertValue) if path.starts_with(&value.indices()) => {
                    path.drain(..value.indices().len());
                    value = value.operand(1);
                }
                Some(Opcode::InsertValue | Opcode::Freeze) => value = value.operand(0),
                Some(Opcode::ExtractValue) => {
                    path.splice(..0, value.indices().iter().copied());
                    value = value.operand(0);
                }
                _ => match value.member(path[0]) {
                    Some(member) => (value, _) = (member, path.remove(0)),
                    None => return self.made_member(value, path),
                },
            }
        }
        value
    }

    fn made_member(&mut self, value: Value<'a>, path: Vec<u32>) -> Value<'a> {
        let key = (value, path);
        if let Some(&known) = self.members.get(&key) {
            return known;
        }
        let path = &key.1;
        let ty = path.iter().fold(value.ty(), |ty, &index| ty.member(index));
        let member = match value.opcode() {
            Some(Opcode::Phi) => {
                self.builder.take_place_of(value);
                let phi = self.builder.phi(value.block(), ty);
                self.open_phis.push((phi, value.expect_phi(), path.clone()));
                *phi
            }
            Some(Opcode::Select) => {
                let [yes, no] = [1, 2].map(|arm| self.member(value.operand(arm), path));
                self.builder.take_place_of(value);
                self.builder.select(value.operand(0), yes, no)
            }
            Some(Opcode::Load) => {
                self.access(value, value.operand(0), value.ty(), path, |builder, at| builder.load(ty, at))
            }
            _ => {
                if value.is_instruction() {
                    self.builder.take_place_of(value);
                    self.builder.position_after(value);
                } else {
                    self.builder.position_at_start(value.parameter_function().entry());
                }
                path.iter().fold(value, |outer, &index| self.builder.extract_value(outer, index))
            }
        };
        self.members.insert(key, member);
        member
    }

    fn store(&mut self, store: Value<'a>, ty: Type<'a>, path: &mut Vec<u32>) {
        if !ty.is_aggregate() {
            let member = self.member(store.operand(0), path);
            self.access(store, store.operand(1), store.operand(0).ty(), path, |builder, at| builder.store(member, at));
            return;
        }
        for (index, member) in (0..).zip(ty.members()) {
            path.push(index);
            self.store(store, member, path);
            path.pop();
        }
    }

    /// Makes an access like `whole` to one member.
    fn access(
        &self,
        whole: Value<'a>,
        pointer: Value<'a>,
        ty: Type<'a>,
        path: &[u32],
        make: impl FnOnce(&Builder<'a>, Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        let builder = &self.builder;
        builder.take_place_of(whole);
        let indices: Vec<Value> = [0].iter().chain(path).map(|&index| builder.context().const_i32(index)).collect();
        let member = builder.gep(ty, pointer, &indices);
        let layout = builder.function().layout();
        let offset = member.address(layout).offset - pointer.address(layout).offset;
        let access = make(builder, member);
        access.set_alignment(gcd(whole.alignment().into(), offset.unsigned_abs()) as u32);
        access.copy_ordering(whole);
        access
    }
}
