//! The rules for entry points: their parameters, and what they and their callees use.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::Usage;
use super::{Place, Report, Rule, properties, signatures};
use crate::analysis::{Barrier, callees, globals_used, group_shared_size, pointer_root, spread_to_callers};
use crate::flags::{self, Requirements, ShaderFlags};
use crate::ir::{FunctionId, GlobalId, Instruction, Type, TypeId, Value, address_space};
use crate::op::Traits;
use crate::program::*;
use crate::{Module, Op};

/// The `x` of the newest validator 1.x whose formats are known.
const NEWEST_VALIDATOR: u32 = 10;
const MAX_GROUP_SHARED: u32 = 32 << 10;
const MAX_GROUP_SHARED_IN_MESH: u32 = 28 << 10;

pub(super) fn check(module: &Module, program: &Program, usage: &[Usage], report: &mut Report) {
    let ValidatorVersion { major, minor } = program.validator;
    report.place = Place::Program;
    report.require_of(major == 1 && minor <= NEWEST_VALIDATOR, Rule::VersionSupported, program.validator);

    let functions: FxHashMap<&str, FunctionId> = module.definitions().map(|(id, it)| (it.name.as_str(), id)).collect();
    let requirements = flags::of_functions(module, program);
    let group_shared = group_shared_by_function(module);
    for (entry, usage) in program.entries.iter().zip(usage) {
        let function = functions.get(entry.function.as_str()).copied();
        report.place = function.map_or(Place::Program, Place::Function);
        report.require_of(function.is_some() || entry.stage() == Stage::Hull, Rule::EntryFunction, &entry.name);
        properties::check(program.model, entry, report);
        signatures::check(program, entry, usage, report);
        let patch_constants = entry.properties.patch_constant_function().and_then(|name| functions.get(name));
        for id in function.into_iter().chain(patch_constants.copied()) {
            let shader = Shader { module, model: program.model, entry, id };
            shader.check_parameters(report);
            shader.check_requirements(requirements[id.index()], report);
            shader.check_group_shared(&group_shared[id.index()], report);
        }
    }
}

/// The groupshared variables that each function uses, with those of its callees.
fn group_shared_by_function(module: &Module) -> Vec<FxHashSet<GlobalId>> {
    let is_shared = |&global: &GlobalId| module[global].address_space == address_space::GROUP_SHARED;
    let mut used = vec![FxHashSet::default(); module.functions.len()];
    if (0..module.globals.len()).any(|index| is_shared(&GlobalId::new(index))) {
        for (id, function) in module.definitions() {
            used[id.index()].extend(globals_used(module, function).into_iter().filter(is_shared));
        }
        spread_to_callers(module, &mut used, |caller, callee| {
            callee.iter().filter(|&&it| caller.insert(it)).count() > 0
        });
    }
    used
}

/// The function of an entry point, or its patch constant function.
struct Shader<'a> {
    module: &'a Module,
    model: ShaderModel,
    entry: &'a Entry,
    id: FunctionId,
}

impl Shader<'_> {
    fn check_parameters(&self, report: &mut Report) {
        let types = &self.module.types;
        let (result, parameters) = types.signature(self.module[self.id].ty);
        let (payload, attributes) = self.entry.properties.ray_sizes();
        let payload_rule = if self.entry.stage() == Stage::Callable { Rule::ParamStruct } else { Rule::PayloadStruct };
        let expected = [(payload, payload_rule), (attributes, Rule::AttrStruct)];
        let count = expected.iter().filter(|(size, _)| size.is_some()).count();
        report.place = Place::Function(self.id);
        report.require(result == TypeId::VOID, Rule::ShaderReturnVoid);
        report.require(parameters.len() <= count, if count == 0 { Rule::FunctionCall } else { Rule::ExtraArgs });
        report.require(parameters.len() >= count, Rule::ShaderMissingArg);
        for (&parameter, (size, rule)) in parameters.iter().zip(expected).take(count) {
            let ty = types.pointee(parameter).map_or(parameter, |(pointee, _)| pointee);
            report.require(matches!(types[ty], Type::Struct { .. }), rule);
            report.limit(self.module.size_of(ty), size.unwrap_or(0).into(), Rule::RayShaderPayloadSize);
        }
    }

    /// The first instruction of the shader or its callees that `is_cause`.
    fn find(&self, is_cause: impl Fn(FunctionId, &Instruction) -> bool) -> Option<Place> {
        let mut pending = vec![self.id];
        let mut seen = FxHashSet::from_iter([self.id]);
        while let Some(id) = pending.pop() {
            if let Some((position, _)) = self.module[id].iter().find(|(_, instruction)| is_cause(id, instruction)) {
                return Some(Place::Instruction(id, position));
            }
            pending.extend(callees(&self.module[id]).filter(|&callee| seen.insert(callee)));
        }
        None
    }

    /// Reports a rule at the first operation that `is_cause`, unless that operation has a fault of its own.
    fn blame(&self, rule: Rule, detail: &str, report: &mut Report, is_cause: impl Fn(Op, &[Value]) -> bool) {
        let cause = self.find(|_, call| self.module.as_op(call).is_some_and(|(op, operands)| is_cause(op, operands)));
        if !report.faults.iter().any(|fault| Some(fault.place) == cause) {
            report.place = cause.unwrap_or(Place::Function(self.id));
            report.fail(rule, detail);
        }
    }

    fn has_group(&self) -> bool {
        match &self.entry.properties {
            StageProperties::Node(node) => node.launch != NodeLaunch::Thread,
            other => other.stage().has_thread_groups(),
        }
    }

    fn check_requirements(&self, Requirements { flags, minor, stages }: Requirements, report: &mut Report) {
        let stage = self.entry.stage();
        let barrier = |op, operands: &[Value]| Barrier::of(self.module, op, operands);
        if !stages.has(stage) {
            self.blame(Rule::IncompatibleStage, stage.name(), report, |op, operands| {
                !op.stages().has(stage) || barrier(op, operands).is_some_and(|it| !it.stages.has(stage))
            });
        }
        if flags.contains(ShaderFlags::REQUIRES_GROUP) && !self.has_group() {
            self.blame(Rule::IncompatibleRequiresGroup, "", report, |op, operands| {
                barrier(op, operands).is_some_and(|barrier| barrier.needs_group)
            });
        }
        let derivative_fault = self.entry.properties.threads().and_then(|[x, y, z]| match () {
            _ if !flags.contains(ShaderFlags::USES_DERIVATIVES) => None,
            _ if !self.model.at_least(6) => Some(Rule::IncompatibleDerivInComputeShaderModel),
            _ if !self.has_group() => Some(Rule::IncompatibleDerivLaunch),
            _ if [y, z] == [1, 1] => (x % 4 != 0).then_some(Rule::IncompatibleThreadGroupDim),
            _ => (x % 2 != 0 || y % 2 != 0).then_some(Rule::IncompatibleThreadGroupDim),
        });
        if let Some(rule) = derivative_fault {
            self.blame(rule, "", report, |op, _| op.traits().contains(Traits::GRADIENT));
        } else if !self.model.at_least(minor) && report.faults.is_empty() {
            let is_later = |op: Op, _: &[Value]| !self.model.at_least(op.minor_model());
            self.blame(Rule::IncompatibleShaderModel, &format!("it needs 6.{minor}"), report, is_later);
        }
    }

    fn check_group_shared(&self, variables: &FxHashSet<GlobalId>, report: &mut Report) {
        let module = self.module;
        let stage = self.entry.stage();
        let size = group_shared_size(module, variables.iter().copied());
        let (limit, rule) = match stage {
            Stage::Mesh => (MAX_GROUP_SHARED_IN_MESH, Rule::MaxTGSMSizeOnEntry),
            _ if stage.has_thread_groups() => (MAX_GROUP_SHARED, Rule::MaxTGSMSizeOnEntry),
            _ => (0, Rule::TGSMUnsupported),
        };
        if size > limit {
            let largest = variables.iter().max_by_key(|&&global| (module.size_of(module[global].ty), global));
            let first_use = self.find(|id, instruction| {
                let mut roots = instruction.operands.iter().map(|&operand| pointer_root(module, &module[id], operand));
                roots.any(|root| Some(root) == largest.map(|&global| Value::Global(global)))
            });
            report.place = first_use.unwrap_or(Place::Function(self.id));
            report.fail(rule, format_args!("{size} bytes, where the limit is {limit}"));
        }
    }
}
