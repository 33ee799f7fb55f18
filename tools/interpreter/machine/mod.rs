//! Runs code: schedules the waves of each group and the lanes of each wave.

mod lanes;
mod memory;
mod nodes;
mod rays;
mod resources;
mod stage;
mod textures;

use std::collections::BTreeMap;

use dxil::Op;
use dxil::op::Traits;
use dxil::program::{Entry, StageProperties};
use smallvec::{SmallVec, smallvec};

use crate::arithmetic::{self, Rounding};
use crate::code::{Action, Code, Edge, Slot, Step, advanced};
use crate::value::scramble;
use crate::{Cell, Fault, FaultKind, Inputs, Launch, Outcome, Perturbation, Scalar, Shader, math};

type Cells = SmallVec<[Cell; 5]>;

/// A set of lanes.
type Mask = u128;

fn lanes_of(mut mask: Mask) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

struct Machine<'a> {
    shader: &'a Shader,
    entry: Option<&'a Entry>,
    code: &'a Code,
    launch: &'a Launch,
    inputs: &'a mut Inputs,
    outcome: Outcome,
    handles: resources::Handles,
    wave_size: usize,
    group_size: [u32; 3],
    group: [u32; 3],
    shared: Vec<Cell>,
}

struct Wave {
    threads: Vec<Thread>,
    /// By slot, then by lane.
    slots: Vec<Cell>,
    /// The lanes that wait at each position in the code.
    waiting: BTreeMap<usize, Mask>,
}

#[derive(Default)]
struct Thread {
    /// Counted over all groups.
    id: u32,
    in_group: u32,
    private: Vec<Cell>,
    /// Whether it was discarded, and goes on only for the derivatives of its quad.
    is_helper: bool,
    calls: u32,
    emitted_vertices: u32,
    queries: Vec<rays::Query>,
}

impl Wave {
    fn get(&self, slot: Slot, lane: usize) -> Cell {
        self.slots[slot * self.threads.len() + lane]
    }

    fn set(&mut self, slot: Slot, lane: usize, cell: Cell) {
        self.slots[slot * self.threads.len() + lane] = cell;
    }
}

pub(crate) fn run(
    shader: &Shader,
    entry: Option<&Entry>,
    code: &Code,
    launch: &Launch,
    inputs: &mut Inputs,
) -> Result<Outcome, Fault> {
    let properties = entry.map(|entry| &entry.properties);
    let wave_size = match properties.and_then(StageProperties::wave_size) {
        Some(range) => launch.wave_size.clamp(range.min, range.max.max(range.min)),
        None => launch.wave_size,
    };
    let group_size = match properties {
        Some(StageProperties::Hull(hull)) => [hull.output_control_points.max(1), 1, 1],
        _ => properties.and_then(StageProperties::threads).unwrap_or([wave_size, 1, 1]),
    };
    let mut machine = Machine {
        shader,
        entry,
        code,
        launch,
        inputs,
        outcome: Outcome { executed: vec![false; code.steps.len()], ..Outcome::default() },
        handles: resources::Handles::default(),
        wave_size: wave_size as usize,
        group_size,
        group: [0; 3],
        shared: Vec::new(),
    };
    for (number, &group) in (0..).zip(&launch.groups) {
        machine.run_group(number, group)?;
    }
    machine.drop_discarded_outputs();
    Ok(machine.outcome)
}

impl Machine<'_> {
    fn run_group(&mut self, number: u32, group: [u32; 3]) -> Result<(), Fault> {
        self.group = group;
        self.shared.clone_from(&self.code.shared);
        let size: u32 = self.group_size.iter().product();
        let mut starts: Vec<u32> = (0..size).step_by(self.wave_size).collect();
        if let Some(Perturbation { seed, .. }) = self.launch.perturbation {
            starts.sort_by_key(|start| scramble((seed, start)));
        }
        let mut waves = std::collections::VecDeque::new();
        let mut starts = starts.into_iter();
        let new_wave = |machine: &Self, start| machine.new_wave(number * size, start..size);
        while let Some(mut wave) = starts.next().map(|start| new_wave(self, start)).or_else(|| waves.pop_front()) {
            self.run_to_barrier(&mut wave)?;
            if !wave.waiting.is_empty() {
                waves.push_back(wave);
            }
        }
        Ok(())
    }

    /// A wave of the first of the threads `in_group`.
    fn new_wave(&self, first_id: u32, in_group: std::ops::Range<u32>) -> Wave {
        let private = &self.code.private;
        let thread =
            |in_group| Thread { id: first_id + in_group, in_group, private: private.clone(), ..Thread::default() };
        let threads: Vec<Thread> = in_group.take(self.wave_size).map(thread).collect();
        let width = threads.len();
        let mut slots = vec![Cell::UNDEFINED; self.code.types.len() * width];
        self.code.constants.iter().for_each(|&(slot, cell)| slots[slot * width..][..width].fill(cell));
        Wave { threads, slots, waiting: BTreeMap::from([(0, Mask::MAX >> (Mask::BITS as usize - width))]) }
    }

    fn run_to_barrier(&mut self, wave: &mut Wave) -> Result<(), Fault> {
        let code = self.code;
        while let Some((start, active)) = wave.waiting.pop_first() {
            for (position, step) in code.steps.iter().enumerate().skip(start) {
                self.outcome.executed[position] = true;
                self.outcome.steps += u64::from(active.count_ones());
                match &step.action {
                    Action::Branch { .. } if self.outcome.steps > self.launch.step_limit => {
                        return Err(self.fault(FaultKind::StepLimit, step));
                    }
                    Action::Branch { cases, default } => self.branch(wave, active, step, cases, default),
                    Action::Exit => {}
                    Action::Unreachable => return Err(self.fault(FaultKind::Unreachable, step)),
                    Action::Operation(op) if op.traits().contains(Traits::BARRIER) => {
                        // In every kind of barrier, the lowest bit of the last operand asks to wait for the group.
                        if !wave.get(step.operands[step.operands.len() - 1], 0).is_true() {
                            continue;
                        }
                        wave.waiting.insert(position + 1, active);
                        return Ok(());
                    }
                    _ => {
                        self.execute(wave, active, step)?;
                        continue;
                    }
                }
                break;
            }
        }
        Ok(())
    }

    fn branch(&mut self, wave: &mut Wave, active: Mask, step: &Step, cases: &[(u64, Edge)], default: &Edge) {
        if step.operands.iter().any(|&slot| lanes_of(active).any(|lane| !wave.get(slot, lane).is_defined())) {
            self.hazard(FaultKind::UndefinedBranch, step);
        }
        let mut remaining = active;
        for (value, edge) in cases {
            let matching = lanes_of(remaining).filter(|&lane| wave.get(step.operands[0], lane).bits == *value);
            let taking = matching.fold(0, |mask, lane| mask | 1 << lane);
            remaining &= !taking;
            self.follow(wave, taking, edge);
        }
        self.follow(wave, remaining, default);
    }

    fn follow(&self, wave: &mut Wave, lanes: Mask, edge: &Edge) {
        if lanes == 0 {
            return;
        }
        *wave.waiting.entry(self.code.labels[edge.label]).or_default() |= lanes;
        let mut moved = Vec::new();
        for lane in lanes_of(if edge.moves.is_empty() { 0 } else { lanes }) {
            moved.extend(edge.moves.iter().map(|&(to, from)| (to, wave.get(from, lane))));
            moved.drain(..).for_each(|(to, cell)| wave.set(to, lane, cell));
        }
    }

    fn rounding(&self, step: &Step) -> Rounding {
        match self.launch.perturbation.filter(|_| step.fast) {
            Some(Perturbation { seed, keeps_source_order }) => {
                let is_run_time = matches!(step.action, Action::Binary(_)) && !step.has_constant;
                Rounding { seed: Some(seed), keeps_last_bit: keeps_source_order && is_run_time }
            }
            None => Rounding::EXACT,
        }
    }

    fn execute(&mut self, wave: &mut Wave, active: Mask, step: &Step) -> Result<(), Fault> {
        let ty = step.ty;
        let rounding = self.rounding(step);
        match step.action {
            Action::Binary(op) => self.map(wave, active, step, |[a, b]| arithmetic::binary(op, ty, a, b, rounding)),
            Action::Compare(op) => self.map(wave, active, step, |[a, b]| arithmetic::compare(op, ty, a, b, rounding)),
            Action::Cast(op) => {
                let to = self.code.types[step.results.start];
                self.map(wave, active, step, |[value]| arithmetic::cast(op, ty, to, value, rounding));
            }
            Action::Select => self.map(wave, active, step, |[condition, a, b]| arithmetic::select(condition, a, b)),
            Action::Offset(stride) => self.map(wave, active, step, |[pointer, index]| {
                let offset = ty.signed(index.bits).wrapping_mul(stride as i64);
                Cell::derived(advanced(pointer.bits, offset), &[pointer, index])
            }),
            Action::Operation(op) if op.traits().intersects(Traits::WAVE | Traits::DERIVATIVE) => {
                self.across_lanes(op, step, wave, active)
            }
            _ => return self.execute_by_lane(wave, active, step),
        }
        Ok(())
    }

    fn map<const N: usize>(&self, wave: &mut Wave, active: Mask, step: &Step, compute: impl Fn([Cell; N]) -> Cell) {
        let operands: [Slot; N] = std::array::from_fn(|index| step.operands[index]);
        let ty = self.code.types[step.results.start];
        for lane in lanes_of(active) {
            let result = compute(operands.map(|slot| wave.get(slot, lane)));
            wave.set(step.results.start, lane, result.truncated(ty));
        }
    }

    fn execute_by_lane(&mut self, wave: &mut Wave, active: Mask, step: &Step) -> Result<(), Fault> {
        let mut operands: SmallVec<[Cell; 20]> = SmallVec::new();
        for lane in lanes_of(active) {
            operands.clear();
            operands.extend(step.operands.iter().map(|&slot| wave.get(slot, lane)));
            let results = match &step.action {
                Action::Pick => {
                    let element = operands[1..].get(operands[0].bits as usize).filter(|_| operands[0].is_defined());
                    smallvec![element.copied().unwrap_or(Cell::UNDEFINED)]
                }
                Action::Operation(op) => {
                    let results = self.operation(*op, step, &mut wave.threads[lane], &operands);
                    results.ok_or_else(|| crate::unsupported(op.name()))?
                }
                Action::Exchange(name) => self.exchange(name, step, &mut wave.threads[lane], &operands),
                _ => self.access_variable(step, &mut wave.threads[lane], &operands),
            };
            self.set_results(wave, lane, step, &results);
        }
        Ok(())
    }

    fn set_results(&self, wave: &mut Wave, lane: usize, step: &Step, results: &[Cell]) {
        for (slot, cell) in step.results.clone().zip(results) {
            wave.set(slot, lane, cell.truncated(self.code.types[slot]));
        }
    }

    fn operation(&mut self, op: Op, step: &Step, thread: &mut Thread, operands: &[Cell]) -> Option<Cells> {
        if let Some(results) = math::evaluate(op, step.ty, operands, self.rounding(step)) {
            let low_half = [operands[0].truncated(Scalar::Half)];
            let read = if op == Op::LegacyF16ToF32 { &low_half } else { operands };
            return Some(results.into_iter().map(|bits| Cell::derived(bits, read)).collect());
        }
        (self.resource_operation(op, step, thread, operands))
            .or_else(|| self.texture_operation(op, step, operands))
            .or_else(|| self.ray_query(op, step, thread, operands))
            .or_else(|| self.node_operation(op, step, thread, operands))
            .or_else(|| self.stage_operation(op, step, thread, operands))
    }

    fn fault(&self, kind: FaultKind, step: &Step) -> Fault {
        let (module, (function, instruction)) = (&self.shader.module, step.origin);
        Fault { kind, detail: module.instruction_text(&module[function], instruction) }
    }

    fn hazard(&mut self, kind: FaultKind, step: &Step) {
        if self.outcome.hazards.iter().all(|hazard| hazard.kind != kind) {
            self.outcome.hazards.push(self.fault(kind, step));
        }
    }
}
