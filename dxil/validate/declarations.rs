//! The rules for global variables, the declarations of functions, and calls between functions.

use rustc_hash::FxHashSet;

use super::types::TypeFacts;
use super::{Place, Report, Rule};
use crate::analysis::{callees, pointer_root};
use crate::ir::{Attribute, Function, FunctionId, GlobalId, Linkage, Opcode, Type, TypeId, Value, address_space};
use crate::{Module, Program};

/// A library's record of whether the lane has been discarded, which the linker shares between libraries.
const HELPER_LANE_GLOBAL: &str = "dx.ishelper";

pub(super) fn check(module: &Module, program: &Program, types: &TypeFacts, report: &mut Report) {
    let mut called = vec![false; module.functions.len()];
    let mut first_uses = vec![None; module.globals.len()];
    for (id, function) in module.definitions() {
        for (position, instruction) in function.iter() {
            report.place = Place::Instruction(id, position);
            if let Opcode::Call(callee) | Opcode::Debug { callee, .. } = instruction.opcode
                && !std::mem::replace(&mut called[callee.index()], true)
            {
                check_callee(&module[callee], program, report);
            }
            for &operand in instruction.operands.iter().filter(|operand| !matches!(operand, Value::Instruction(_))) {
                match pointer_root(module, function, operand) {
                    Value::Global(global) => _ = first_uses[global.index()].get_or_insert(report.place),
                    Value::Function(_) => report.fail(Rule::FnIsCalled, ""),
                    _ => {}
                }
            }
        }
    }
    check_globals(module, program, types, &first_uses, report);
    for (index, function) in module.functions.iter().enumerate() {
        report.place = Place::Function(FunctionId::new(index));
        report.require_of(called[index] || !function.is_declaration(), Rule::UsedExternalFunction, &function.name);
        if !function.is_built_in() {
            check_function(module, program, types, function, report);
        }
    }
    check_recursion(module, report);
}

fn check_callee(callee: &Function, program: &Program, report: &mut Report) {
    let is_lifetime_marker = callee.name.starts_with("llvm.lifetime.") && program.model.at_least(6);
    let is_known = callee.is_operation() || is_lifetime_marker;
    let is_allowed = is_known || !callee.is_declaration() || program.model.is_library();
    report.require_of(is_allowed, Rule::DxilFnExtern, &callee.name);
}

fn check_globals(
    module: &Module,
    program: &Program,
    types: &TypeFacts,
    first_uses: &[Option<Place>],
    report: &mut Report,
) {
    let resources: FxHashSet<&str> = program.resources.iter().filter_map(|(_, it)| it.global.as_deref()).collect();
    for (index, first_use) in first_uses.iter().enumerate() {
        let global = &module[GlobalId::new(index)];
        report.place = first_use.unwrap_or_default();
        let is_data = global.address_space == address_space::GROUP_SHARED || global.linkage == Linkage::Internal;
        let is_linked = resources.contains(global.name.as_str()) || global.name == HELPER_LANE_GLOBAL;
        if is_data {
            types.check_in_memory(global.ty, report);
        }
        // Only in a library is a resource reached through its global.
        let must_be_used = is_data || (is_linked && program.model.is_library());
        if must_be_used {
            report.require_of(first_use.is_some(), Rule::UsedInternal, &global.name);
        } else {
            report.require_of(first_use.is_none(), Rule::NotUsedExternal, &global.name);
        }
    }
}

fn check_function(module: &Module, program: &Program, types: &TypeFacts, function: &Function, report: &mut Report) {
    report.require(!types.holds_object(function.ty), Rule::ResourceInFnSig);
    if program.model.is_library() {
        return;
    }
    let is_struct = |&ty: &TypeId| {
        let ty = module.types.pointee(ty).map_or(ty, |(pointee, _)| pointee);
        matches!(module.types[module.types.without_arrays(ty)], Type::Struct { .. })
    };
    report.require(!module.types.signature(function.ty).1.iter().any(is_struct), Rule::FnFlattenParam);
    for attribute in &function.attributes.function {
        if let Attribute::String(key, value) = attribute {
            let is_known = matches!(
                (key.as_str(), value.as_str()),
                ("fp32-denorm-mode", "any" | "ftz" | "preserve") | ("waveops-include-helper-lanes", _)
            );
            report.require_of(is_known, Rule::FnAttribute, key);
        }
    }
}

fn check_recursion(module: &Module, report: &mut Report) {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Done,
    }
    let mut states = vec![State::New; module.functions.len()];
    for (root, function) in module.definitions() {
        if states[root.index()] == State::Done {
            continue;
        }
        let mut stack = vec![(root, callees(function))];
        while let Some((caller, pending)) = stack.last_mut() {
            states[caller.index()] = State::Open;
            match pending.find(|callee| states[callee.index()] != State::Done) {
                Some(callee) if states[callee.index()] == State::New => stack.push((callee, callees(&module[callee]))),
                Some(callee) => {
                    report.place = Place::Function(callee);
                    report.fail(Rule::NoRecursion, "");
                }
                None => {
                    states[caller.index()] = State::Done;
                    stack.pop();
                }
            }
        }
    }
}
