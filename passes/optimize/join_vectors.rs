//! `join-vectors`: computes a long vector by vector instructions, where all its components are computed alike.
//!
//! Code generation and the other passes work on scalars. From shader model 6.9 a long vector is loaded and stored
//! whole, and this pass works back from each such store. The scalars that it replaces are left dead.

use dxil::Op;
use dxil::op::{Effect, Slot};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ffi::{Builder, Change, Function, Opcode, Value};
use crate::passes::vocabulary::{Callee, Marker};
use crate::passes::{Result, Scope};

/// The operand of a vector store that is stored.
const STORED: u32 = 3;

pub fn run(function: Function, _: Scope) -> Result<Change> {
    let mut joiner = Joiner { function, builder: Builder::new(function.context()), vectors: FxHashMap::default() };
    for store in function.calls_of(|callee| callee == Callee::Operation(Op::RawBufferVectorStore)) {
        if let Some(lanes) = inserted_lanes(store.operand(STORED)).filter(|lanes| joiner.can_join(lanes)) {
            store.set_operand(STORED, joiner.join(&lanes));
        }
    }
    Ok(Change::Instructions.when(!joiner.vectors.is_empty()))
}

/// The scalars that a chain of `insertelement` puts in a vector.
fn inserted_lanes(mut vector: Value) -> Option<Vec<Value>> {
    let mut lanes = vec![None; vector.ty().member_count() as usize];
    while vector.is(Opcode::InsertElement) {
        lanes.get_mut(vector.operand(2).as_int()? as usize)?.get_or_insert(vector.operand(1));
        vector = vector.operand(0);
    }
    (0..).zip(lanes).map(|(index, lane)| lane.or_else(|| vector.member(index))).collect()
}

/// How a list of scalars comes to be a vector.
enum Origin {
    Constants,
    Splat,
    /// They are the components of this vector.
    Whole(Value),
    /// They are instructions of one kind in one block, with this many operands.
    Alike(u32),
}

fn origin(lanes: &[Value]) -> Option<Origin> {
    let first = lanes[0];
    if lanes.iter().all(|lane| lane.is_constant()) {
        return Some(Origin::Constants);
    }
    if lanes.iter().all(|&lane| lane == first) {
        return Some(Origin::Splat);
    }
    if first.is(Opcode::ExtractElement) {
        let whole = first.operand(0);
        let is_in_place = |(index, lane): (u64, &Value)| {
            lane.is(Opcode::ExtractElement) && lane.operand(0) == whole && lane.operand(1).as_int() == Some(index)
        };
        let is_all = whole.ty().member_count() == lanes.len() as u64 && (0..).zip(lanes).all(is_in_place);
        return is_all.then_some(Origin::Whole(whole));
    }
    let operands = vector_operands(first)?;
    lanes.iter().all(|&lane| are_alike(first, lane)).then_some(Origin::Alike(operands))
}

/// The number of operands, if the instruction has a form in which each is a vector.
fn vector_operands(scalar: Value) -> Option<u32> {
    use Opcode::{Call, FCmp, FNeg, ICmp, Phi, Select};
    let has_vector_form = |op: Op| {
        op.effect() == Effect::Pure && op.overloads().contains('<') && op.operands().iter().all(|&slot| slot == Slot::T)
    };
    match scalar.opcode()? {
        Call if scalar.operation().is_some_and(has_vector_form) => Some(scalar.arguments().len() as u32),
        Call if matches!(scalar.marker(), Some(Marker::Guarded(_))) => Some(scalar.arguments().len() as u32),
        FNeg | ICmp | FCmp | Select | Phi => Some(scalar.operand_count()),
        opcode => (opcode.is_binary() || opcode.is_cast()).then(|| scalar.operand_count()),
    }
}

fn are_alike(first: Value, other: Value) -> bool {
    let kind = |it: Value| (it.block(), it.callee(), it.int_predicate(), it.float_predicate(), it.is_fast());
    let sources = |phi: Value| phi.incoming().map(|(_, block)| block);
    first.opcode() == other.opcode()
        && kind(first) == kind(other)
        && first.operand(0).ty() == other.operand(0).ty()
        && (!first.is(Opcode::Phi) || sources(first).eq(sources(other)))
}

fn operand_lanes(lanes: &[Value], index: u32) -> Vec<Value> {
    lanes.iter().map(|lane| lane.operand(index)).collect()
}

struct Joiner {
    function: Function,
    builder: Builder,
    vectors: FxHashMap<Vec<Value>, Value>,
}

impl Joiner {
    /// Whether vectors can do all that leads to these scalars, so that none has to be assembled from components.
    fn can_join(&self, lanes: &[Value]) -> bool {
        let (mut pending, mut seen) = (vec![lanes.to_vec()], FxHashSet::default());
        while let Some(lanes) = pending.pop() {
            if self.vectors.contains_key(&lanes) || !seen.insert(lanes.clone()) {
                continue;
            }
            match origin(&lanes) {
                None => return false,
                Some(Origin::Alike(operands)) => pending.extend((0..operands).map(|i| operand_lanes(&lanes, i))),
                Some(_) => {}
            }
        }
        true
    }

    fn join(&mut self, lanes: &[Value]) -> Value {
        if let Some(&vector) = self.vectors.get(lanes) {
            return vector;
        }
        let (first, count) = (lanes[0], lanes.len() as u32);
        let vector = match origin(lanes).expect("the lanes can be joined") {
            Origin::Constants => first.ty().vector(count).const_aggregate(lanes),
            Origin::Whole(vector) => vector,
            Origin::Splat => {
                match first.is_instruction() {
                    true => self.builder.position_after(first),
                    false => self.builder.position_at_start(self.function.entry()),
                }
                self.builder.splat(first, count)
            }
            Origin::Alike(_) if first.is(Opcode::Phi) => return self.join_phis(lanes),
            Origin::Alike(operands) => {
                let operands: Vec<_> = (0..operands).map(|index| self.join(&operand_lanes(lanes, index))).collect();
                // A loop may have led back to these lanes.
                self.vectors.get(lanes).copied().unwrap_or_else(|| self.imitate(lanes, &operands))
            }
        };
        self.vectors.insert(lanes.to_vec(), vector);
        vector
    }

    fn join_phis(&mut self, lanes: &[Value]) -> Value {
        let first = lanes[0];
        self.builder.take_place_of(first);
        let phi = self.builder.phi(first.block(), first.ty().vector(lanes.len() as u32));
        self.vectors.insert(lanes.to_vec(), phi);
        for (index, (_, block)) in (0..).zip(first.incoming()) {
            phi.add_incoming(self.join(&operand_lanes(lanes, index)), block);
        }
        phi
    }

    /// Does to vectors what the lanes do to scalars, at the last of them.
    fn imitate(&self, lanes: &[Value], operands: &[Value]) -> Value {
        let last = lanes.iter().fold(lanes[0], |last, &lane| if last.comes_before(lane) { lane } else { last });
        let (builder, ty) = (&self.builder, last.ty().vector(lanes.len() as u32));
        builder.take_place_of(last);
        match (last.callee().and_then(Callee::of), last.int_predicate(), last.float_predicate(), operands) {
            (Some(Callee::Operation(op)), ..) => builder.dx_math(op, operands),
            (Some(Callee::Marker(marker)), ..) => builder.mark(marker, ty, operands),
            (_, Some(predicate), _, &[left, right]) => builder.icmp(predicate, left, right),
            (.., Some(predicate), &[left, right]) => builder.fcmp(predicate, left, right),
            _ => match (last.opcode().expect("the lanes are instructions"), operands) {
                (Opcode::Select, _) => builder.select(operands[0], operands[1], operands[2]),
                (Opcode::FNeg, _) => builder.fneg(operands[0]),
                (opcode, &[left, right]) => builder.binary(opcode, left, right),
                (opcode, _) => builder.cast(opcode, operands[0], ty),
            },
        }
    }
}
