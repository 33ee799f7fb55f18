//! Which fields of a ray payload the steps of a function read and write.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::graph::{Access, Graph, Mask, Step, Usage};
use crate::Version;
use crate::constant::Constants;
use crate::hir::{AttributeKind, Direction, ExprId, ExprKind, FunctionId, LocalId, PayloadStage, Program};
use crate::types::{Field, TypeId};

/// How far calls that are given the payload are followed.
pub const DEEPEST_CALL: usize = 32;

pub fn is_payload(program: &Program, ty: TypeId) -> bool {
    program.types.has_attribute(ty, AttributeKind::RayPayload)
}

/// The fields of a payload that carry qualifiers, with those of the payloads in it. A [`Mask`] picks from them.
pub struct Fields<'p> {
    pub list: Vec<(TypeId, u32, &'p Field)>,
}

impl<'p> Fields<'p> {
    pub fn of(program: &'p Program, payload: TypeId) -> Self {
        let mut list = Vec::new();
        let mut structs = vec![payload];
        let mut next = 0;
        while let Some(&owner) = structs.get(next) {
            next += 1;
            for (index, field) in (0..).zip(program.types.fields(owner)).filter(|(_, field)| !field.is_base) {
                if !is_payload(program, field.ty) {
                    list.push((owner, index, field));
                } else if !structs.contains(&field.ty) {
                    structs.push(field.ty);
                }
            }
        }
        list.truncate(Mask::BITS as usize);
        Self { list }
    }

    pub fn matching(&self, is_wanted: impl Fn(TypeId, u32, &Field) -> bool) -> Mask {
        let bits = self.list.iter().map(|&(owner, index, field)| Mask::from(is_wanted(owner, index, field)));
        bits.rev().fold(0, |mask, bit| mask << 1 | bit)
    }

    pub fn readable(&self, stage: PayloadStage) -> Mask {
        self.matching(|_, _, field| field.payload_access.read.contains(stage))
    }

    pub fn writable(&self, stage: PayloadStage) -> Mask {
        self.matching(|_, _, field| field.payload_access.write.contains(stage))
    }
}

/// What a step does to a payload.
///
/// A warning that an access is wrong needs one that DXC sees, and a warning that one is missing needs there to be
/// none at all. So we warn only where DXC does, and without its false alarms.
#[derive(Clone, Copy, Default)]
pub struct Effect {
    pub reads: Mask,
    pub writes: Mask,
    /// Those that name the field last, as in `p.color.x` and not in `p.material.color` or `p = q`.
    pub plain_reads: Mask,
    pub plain_writes: Mask,
}

/// Finds the effects of steps, and keeps what it has learned of functions.
pub struct Effects<'c> {
    constants: Constants<'c>,
    version: Version,
    graphs: FxHashMap<FunctionId, Option<Rc<Graph>>>,
    /// What a function may do to a parameter.
    summaries: FxHashMap<(FunctionId, LocalId), Effect>,
    depth: usize,
}

impl<'c> Effects<'c> {
    pub fn new(constants: Constants<'c>, version: Version) -> Self {
        Self { constants, version, graphs: FxHashMap::default(), summaries: FxHashMap::default(), depth: 0 }
    }

    /// A function's graph with the accesses to its payloads, if it has a body.
    pub fn graph(&mut self, id: FunctionId) -> Option<Rc<Graph>> {
        let program = self.constants.program;
        let is_followed = |local: LocalId| is_payload(program, program[id].locals[local].ty);
        let lower = || Some(Rc::new(Graph::of(program[id].body.as_ref()?, self.constants, self.version, &is_followed)));
        self.graphs.entry(id).or_insert_with(lower).clone()
    }

    pub fn of(&mut self, step: Step, payload: LocalId, fields: &Fields) -> Effect {
        match step {
            Step::Access(access) if access.local == payload => self.of_access(access, fields),
            // DXC takes `p.x = p.x * 2` to write before it reads.
            Step::Target(local, place) if local == payload => {
                Effect { writes: named_field(self.constants.program, place, fields).0, ..Effect::default() }
            }
            Step::Initialize(local) if local == payload => Effect { writes: !0, ..Effect::default() },
            Step::Call(call) => self.of_call(call, payload, fields),
            _ => Effect::default(),
        }
    }

    fn of_access(&self, Access { place, usage, .. }: Access, fields: &Fields) -> Effect {
        let program = self.constants.program;
        let is_whole = matches!(program[place].kind, ExprKind::Local(_));
        let (touched, is_plain) = named_field(program, place, fields);
        let plain = if is_plain { touched } else { 0 };
        let none = Effect::default();
        match usage {
            Usage::Read => Effect { reads: touched, plain_reads: plain, ..none },
            Usage::Assign => Effect { writes: touched, plain_writes: plain, ..none },
            Usage::Update => Effect { reads: touched, writes: touched, plain_writes: plain, ..none },
            // The call's own step tells what becomes of it.
            Usage::Argument { .. } if is_whole => none,
            // DXC takes a later argument for a read.
            Usage::Argument { is_first, .. } => {
                Effect { reads: touched, writes: touched, plain_writes: if is_first { plain } else { 0 }, ..none }
            }
        }
    }

    fn of_call(&mut self, call: ExprId, payload: LocalId, fields: &Fields) -> Effect {
        let program = self.constants.program;
        let ExprKind::Call { function, this, ref arguments } = program[call].kind else { return Effect::default() };
        let is_payload = |argument: ExprId| matches!(program[argument].kind, ExprKind::Local(it) if it == payload);
        if this.is_some_and(is_payload) {
            return UNKNOWN;
        }
        match arguments.iter().position(|&argument| is_payload(argument)) {
            Some(position) if program[function].parameters[position].direction != Direction::In => {
                self.summary(function, LocalId(position as u32), fields)
            }
            _ => Effect::default(),
        }
    }

    fn summary(&mut self, function: FunctionId, parameter: LocalId, fields: &Fields) -> Effect {
        if let Some(&known) = self.summaries.get(&(function, parameter)) {
            return known;
        }
        let Some(graph) = self.graph(function).filter(|_| self.depth < DEEPEST_CALL) else { return UNKNOWN };
        // Recursion is refused only later.
        self.summaries.insert((function, parameter), UNKNOWN);
        self.depth += 1;
        let mut summary = Effect::default();
        for (_, step) in graph.steps() {
            let effect = self.of(step, parameter, fields);
            summary.reads |= effect.reads;
            summary.writes |= effect.writes;
        }
        self.depth -= 1;
        self.summaries.insert((function, parameter), summary);
        summary
    }
}

const UNKNOWN: Effect = Effect { reads: !0, writes: !0, plain_reads: 0, plain_writes: 0 };

/// The field that a place lies in, and whether no member of that field is named. Without one, all fields.
fn named_field(program: &Program, mut place: ExprId, fields: &Fields) -> (Mask, bool) {
    let mut is_last = true;
    loop {
        place = match program[place].kind {
            ExprKind::Field(base, field) | ExprKind::BitField { base, field, .. } => {
                let found = fields.matching(|owner, index, _| owner == program[base].ty && index == field);
                if found != 0 {
                    return (found, is_last);
                }
                is_last = false;
                base
            }
            ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) | ExprKind::Convert(base) => base,
            _ => return (!0, false),
        }
    }
}
