//! The walk over the bodies of functions, and what it gathers for the rules about whole entry points.

use rustc_hash::FxHashMap;

use super::flow::Flow;
use super::operations::Declarations;
use super::types::TypeFacts;
use super::{Place, Report};
use crate::analysis::Directory;
use crate::ir::{Function, FunctionId, InstructionId, Value};
use crate::program::Entry;
use crate::{Module, Program, Stage};

/// What the instructions of an entry point do with its signatures.
#[derive(Clone, Default)]
pub(super) struct Usage {
    /// For each signature, the columns of each element that are written.
    pub written: [Vec<u8>; 3],
    pub view_id: bool,
    pub coverage: bool,
    pub inner_coverage: bool,
}

/// What the walk remembers from one function to the next.
pub(super) struct Shared {
    pub declarations: Declarations,
    /// By the index of the entry.
    pub usage: Vec<Usage>,
    /// Whether the counter of a UAV, by its ID, is incremented or decremented.
    pub counters: FxHashMap<u64, bool>,
}

/// The function that is being checked.
pub(super) struct Body<'a> {
    pub module: &'a Module,
    pub program: &'a Program,
    pub directory: &'a Directory,
    pub types: &'a TypeFacts,
    pub function: &'a Function,
    pub flow: &'a Flow,
    /// [`Stage::Library`] for a library's function that is no shader.
    pub stage: Stage,
    /// The indices of the entries whose signatures it uses. A patch constant function may serve several.
    pub entries: &'a [usize],
    pub is_patch_constant_function: bool,
    /// The calls so far that may happen only once: of `SetMeshOutputCounts`, `GetMeshPayload` or `DispatchMesh`.
    pub single_calls: Vec<(crate::Op, InstructionId)>,
    /// The calls so far of `OutputComplete`, by their record.
    pub completions: FxHashMap<Value, Vec<InstructionId>>,
    pub shared: &'a mut Shared,
    pub report: &'a mut Report,
}

pub(super) fn check_all(
    module: &Module,
    program: &Program,
    types: &TypeFacts,
    flows: &[(FunctionId, Flow)],
    report: &mut Report,
) -> Vec<Usage> {
    let mut roles = FxHashMap::<&str, Vec<usize>>::default();
    for (index, entry) in program.entries.iter().enumerate() {
        for name in [entry.function.as_str()].into_iter().chain(entry.properties.patch_constant_function()) {
            roles.entry(name).or_default().push(index);
        }
    }
    let unused =
        |entry: &Entry| Usage { written: entry.signatures.all().map(|it| vec![0; it.len()]), ..Usage::default() };
    let usage = program.entries.iter().map(unused).collect();
    let mut shared = Shared { declarations: Declarations::new(module), usage, counters: FxHashMap::default() };
    let directory = Directory::of(program);
    for &(id, ref flow) in flows {
        let function = &module[id];
        let entries = roles.get(function.name.as_str()).map_or(&[][..], Vec::as_slice);
        let entry = entries.first().map(|&index| &program.entries[index]);
        flow.check_loops(id, function, report);
        let mut body = Body {
            module,
            program,
            directory: &directory,
            types,
            function,
            flow,
            stage: entry.map_or(program.model.stage, Entry::stage),
            entries,
            is_patch_constant_function: entry.is_some_and(|entry| entry.function != function.name),
            single_calls: Vec::new(),
            completions: FxHashMap::default(),
            shared: &mut shared,
            report,
        };
        for (position, instruction) in function.iter() {
            body.report.place = Place::Instruction(id, position);
            body.check_instruction(position, instruction);
        }
        body.check_order_of_calls(id);
    }
    shared.usage
}

impl<'a> Body<'a> {
    /// The entry point that the function is, or is the patch constant function of.
    pub fn entry(&self) -> Option<&'a Entry> {
        self.entries.first().map(|&index| &self.program.entries[index])
    }
}
