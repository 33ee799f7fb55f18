//! What a thread gets from the pipeline and gives to it: signatures, system values and calls that leave the shader.

use std::rc::Rc;

use dxil::op::Slot as Shape;
use dxil::program::{Interpolation, SemanticKind, SignatureElement};
use dxil::{Op, Stage};
use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::{Cells, Machine, Thread};
use crate::code::{Step, Usage};
use crate::{Cell, Datum, FaultKind, Place, Scalar, Target};

/// The signatures, in the order of `Signatures::all`.
const INPUT: usize = 0;
const OUTPUT: usize = 1;
const PATCH_OR_PRIMITIVE: usize = 2;

impl Machine<'_> {
    pub(super) fn stage_operation(&mut self, op: Op, step: &Step, thread: &mut Thread, all: &[Cell]) -> Option<Cells> {
        let [width, height, _] = self.group_size;
        let in_group = [thread.in_group % width, thread.in_group / width % height, thread.in_group / width / height];
        let axis = all.first().map_or(0, |cell| cell.bits as usize % 3);
        // The outputs of a mesh or a patch belong to the group, which its first thread stands for.
        let leader = thread.id - thread.in_group;
        let result = match op {
            Op::ThreadId => Cell::new(self.group[axis] * self.group_size[axis] + in_group[axis]),
            Op::GroupId => Cell::new(self.group[axis]),
            Op::ThreadIdInGroup | Op::DispatchRaysIndex => Cell::new(in_group[axis]),
            Op::FlattenedThreadIdInGroup | Op::OutputControlPointID => Cell::new(thread.in_group),
            Op::IsHelperLane => Cell::new(thread.is_helper),
            Op::LoadInput | Op::AttributeAtVertex => self.input(step, thread, all, all[3].word()),
            Op::EvalCentroid | Op::EvalSampleIndex | Op::EvalSnapped => {
                let location: Vec<u64> = all[3..].iter().map(|cell| cell.bits).collect();
                self.input(step, thread, all, self.inputs.random((op, location)) as u32)
            }
            Op::LoadPatchConstant => self.read_signature(step, PATCH_OR_PRIMITIVE, all, leader, 0),
            Op::LoadOutputControlPoint => self.read_signature(step, OUTPUT, all, leader + all[3].word(), 0),
            Op::StoreOutput => self.output(step, OUTPUT, all, thread.id, Cell::new(thread.emitted_vertices)),
            Op::StorePatchConstant => self.output(step, PATCH_OR_PRIMITIVE, all, leader, Cell::new(0u64)),
            Op::StoreVertexOutput => self.output(step, OUTPUT, all, leader, all[4]),
            Op::StorePrimitiveOutput => self.output(step, PATCH_OR_PRIMITIVE, all, leader, all[4]),
            Op::EmitIndices => self.record(&op.name().into(), step, [leader, all[0].word()], all),
            Op::Discard => self.discard(step, thread, all[0]),
            Op::EmitStream | Op::EmitThenCutStream => {
                thread.emitted_vertices += 1;
                return Some(self.exchange(&op.name().into(), step, thread, all));
            }
            _ if op.result() == Shape::Void => return Some(self.exchange(&op.name().into(), step, thread, all)),
            // Any other operation that gives a scalar reads a system value.
            _ if matches!(op.result(), Shape::T | Shape::I32 | Shape::I1) => {
                let at: Vec<u64> = all.iter().map(|cell| cell.bits).collect();
                let owner = if op == Op::DomainLocation { thread.id } else { leader };
                let ty = self.code.types[step.results.start];
                Cell::derived(self.inputs.invent(self.inputs.random((op, owner, at)), ty, Usage::Plain), all)
            }
            _ => return None,
        };
        Some(smallvec![result])
    }

    /// The element that the first three operands name, and the place of that row and column.
    fn locate(
        &self,
        signature: usize,
        operands: &[Cell],
        thread: u32,
        vertex: u32,
    ) -> Option<(&SignatureElement, Place)> {
        let element = self.entry?.signatures.all()[signature].get(operands[0].bits as usize)?;
        let index = *element.indices.get(operands[1].bits as usize).filter(|_| operands[1].is_defined())?;
        let at = [thread, index, operands[2].word(), vertex, signature as u32 | u32::from(element.stream) << 2];
        Some((element, Place::new(Target::Semantic(element.name.to_ascii_uppercase().into()), at)))
    }

    fn read_signature(&mut self, step: &Step, signature: usize, operands: &[Cell], thread: u32, vertex: u32) -> Cell {
        let Some((_, place)) = self.locate(signature, operands, thread, vertex) else { return Cell::UNDEFINED };
        self.current(place, step.ty, self.code.usage[step.results.start])
    }

    fn input(&mut self, step: &Step, thread: &Thread, operands: &[Cell], vertex: u32) -> Cell {
        let Some((element, _)) = self.locate(INPUT, operands, 0, 0) else { return Cell::UNDEFINED };
        let stage = self.shader.program.model.stage;
        let quad = thread.id / 4;
        let column = operands[2].word();
        let owner = match (stage, element.kind) {
            (Stage::Vertex, SemanticKind::VertexId) => return Cell::new(thread.id),
            (Stage::Pixel, SemanticKind::IsFrontFace) => return Cell::new(self.inputs.random(quad) & 1),
            (Stage::Pixel, SemanticKind::Position) if column < 2 => {
                let pixel = 2 * [quad % 4, quad / 4][column as usize] + (thread.id >> column & 1);
                return Cell::new(step.ty.encode(f64::from(pixel) + 0.5));
            }
            (Stage::Pixel, _) if element.interpolation == Interpolation::Constant => 4 * quad,
            (Stage::Hull | Stage::Domain, _) => thread.id - thread.in_group,
            _ => thread.id,
        };
        self.read_signature(step, INPUT, operands, owner, vertex)
    }

    fn output(&mut self, step: &Step, signature: usize, operands: &[Cell], thread: u32, vertex: Cell) -> Cell {
        match self.locate(signature, operands, thread, vertex.word()).filter(|_| vertex.is_defined()) {
            Some((_, place)) => drop(self.outcome.outputs.insert(place, Datum { ty: step.ty, cell: operands[3] })),
            None => self.hazard(FaultKind::UndefinedAddress, step),
        }
        Cell::UNDEFINED
    }

    fn discard(&mut self, step: &Step, thread: &mut Thread, condition: Cell) -> Cell {
        if !condition.is_defined() {
            self.hazard(FaultKind::UndefinedBranch, step);
        }
        if condition.is_true() {
            thread.is_helper = true;
            self.record(&Op::Discard.name().into(), step, [thread.id, 0], &[condition]);
        }
        Cell::UNDEFINED
    }

    pub(super) fn drop_discarded_outputs(&mut self) {
        let outputs = &mut self.outcome.outputs;
        let discard = Target::Call(Op::Discard.name().into());
        let discarded: FxHashSet<u32> = outputs.keys().filter(|it| it.target == discard).map(|it| it.at[0]).collect();
        outputs.retain(|place, _| !matches!(place.target, Target::Semantic(_)) || !discarded.contains(&place.at[0]));
    }

    fn record(&mut self, name: &Rc<str>, step: &Step, [thread, call]: [u32; 2], operands: &[Cell]) -> Cell {
        for ((index, &cell), &slot) in (0..).zip(operands).zip(&step.operands) {
            let ty = self.code.types[slot];
            // A handle's number depends on the order in which handles were made.
            let view = self.handles.view(cell).filter(|_| ty == Scalar::POINTER);
            let cell = view.map_or(cell, |view| Cell::new(self.inputs.random(view.register)));
            self.outcome
                .outputs
                .insert(Place::new(Target::Call(name.clone()), [thread, call, index]), Datum { ty, cell });
        }
        Cell::UNDEFINED
    }

    pub(super) fn exchange(&mut self, name: &Rc<str>, step: &Step, thread: &mut Thread, operands: &[Cell]) -> Cells {
        let id = thread.id;
        let call = thread.calls;
        if operands.is_empty() && step.results.is_empty() {
            let place = Place::new(Target::Call(name.clone()), [id, call]);
            self.outcome.outputs.insert(place, Datum { ty: Scalar::WORD, cell: Cell::new(true) });
        }
        self.record(name, step, [id, call], operands);
        // The payload of a mesh shader is the same for all threads, however often they ask for it.
        let is_payload = **name == *Op::GetMeshPayload.name();
        thread.calls += u32::from(!is_payload);
        let (id, call) = if is_payload { (0, 0) } else { (id, call) };
        let result = |(index, slot): (u32, usize)| {
            let place = Place::new(Target::Call(name.clone()), [id, call, index, 1]);
            Cell::new(self.inputs.read(place, self.code.types[slot], self.code.usage[slot]))
        };
        (0..).zip(step.results.clone()).map(result).collect()
    }
}
