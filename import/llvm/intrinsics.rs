//! The table of the `llvm.dx.*` intrinsics, and the calls that the passes have put beside them.
//!
//! LLVM's verifier has checked each call against its intrinsic's declaration. Where that allows any type,
//! [`Importer::operation`] checks the operands, and the caller the result.

use std::f64::consts::PI;

use dxil::Op;
use smallvec::smallvec;

use super::buffers::ROW;
use super::memory::Offset;
use super::signature::{LOAD_INPUT, STORE_OUTPUT};
use super::{Importer, Lanes, Result};
use crate::ffi::{Call, FloatPredicate, IntPredicate, LoopHint, Value};
use crate::ir::vocabulary::{CAST_HANDLE, Marker, OPTIONAL_UNROLL};

// The operands of `Op::WaveActiveOp` that follow the value.
const SUM: u8 = 0;
const MIN: u8 = 2;
const MAX: u8 = 3;
const SIGNED: u8 = 0;
const UNSIGNED: u8 = 1;
/// The mode of `Op::Barrier` that fences groupshared memory and waits for the group.
const GROUP_BARRIER: u32 = 9;

type OnScalars = for<'f, 'a> fn(&Importer<'f, 'a>, &[Value<'a>]) -> Result<Value<'a>>;
type OnVectors = for<'f, 'a> fn(&Importer<'f, 'a>, &[Lanes<'a>]) -> Result<Lanes<'a>>;
type OnCall = for<'f, 'a> fn(&mut Importer<'f, 'a>, Call<'f>) -> Result<Lanes<'a>>;

enum Rule {
    /// The operation, for each lane of the arguments. A scalar argument serves every lane.
    Each(Op),
    /// The same for a formula.
    Formula(OnScalars),
    /// `Op::WaveActiveOp` for each lane, with these further operands.
    Reduce(u8, u8),
    /// A function of whole arguments.
    Whole(OnVectors),
    /// One that takes more than numbers.
    Special(OnCall),
}

use Rule::{Each, Formula, Reduce, Special, Whole};

/// Those that give a handle or a pointer are not here, since their users look at them.
const RULES: &[(&str, Rule)] = &[
    ("llvm.dx.thread.id", Formula(|it, x| thread_component(it, Op::ThreadId, x[0]))),
    ("llvm.dx.group.id", Formula(|it, x| thread_component(it, Op::GroupId, x[0]))),
    ("llvm.dx.thread.id.in.group", Formula(|it, x| thread_component(it, Op::ThreadIdInGroup, x[0]))),
    ("llvm.dx.flattened.thread.id.in.group", Each(Op::FlattenedThreadIdInGroup)),
    ("llvm.dx.group.memory.barrier.with.group.sync", Formula(|it, _| barrier(it))),
    ("llvm.dx.discard", Each(Op::Discard)),
    ("llvm.dx.ddx.coarse", Each(Op::DerivCoarseX)),
    ("llvm.dx.ddy.coarse", Each(Op::DerivCoarseY)),
    ("llvm.dx.ddx.fine", Each(Op::DerivFineX)),
    ("llvm.dx.ddy.fine", Each(Op::DerivFineY)),
    (LOAD_INPUT, Special(|it, call| it.load_input(call))),
    (STORE_OUTPUT, Special(|it, call| it.store_output(call))),
    // Resources
    (CAST_HANDLE, Special(|it, call| Ok(smallvec![it.pack_handle(*call)?]))),
    ("llvm.dx.resource.nonuniformindex", Formula(|it, x| Ok(it.b.non_uniform(x[0])))),
    ("llvm.dx.resource.load.typedbuffer", Special(load)),
    ("llvm.dx.resource.load.rawbuffer", Special(load)),
    ("llvm.dx.resource.store.typedbuffer", Special(store)),
    ("llvm.dx.resource.store.rawbuffer", Special(store)),
    ("llvm.dx.resource.load.cbufferrow.2", Special(load_row)),
    ("llvm.dx.resource.load.cbufferrow.4", Special(load_row)),
    ("llvm.dx.resource.load.cbufferrow.8", Special(load_row)),
    ("llvm.dx.resource.updatecounter", Special(update_counter)),
    ("llvm.dx.resource.getdimensions.x", Special(dimension)),
    // Waves
    ("llvm.dx.wave.active.countbits", Each(Op::WaveAllBitCount)),
    ("llvm.dx.wave.all", Each(Op::WaveAllTrue)),
    ("llvm.dx.wave.any", Each(Op::WaveAnyTrue)),
    ("llvm.dx.wave.ballot", Whole(ballot)),
    ("llvm.dx.wave.get.lane.count", Each(Op::WaveGetLaneCount)),
    ("llvm.dx.wave.getlaneindex", Each(Op::WaveGetLaneIndex)),
    ("llvm.dx.wave.is.first.lane", Each(Op::WaveIsFirstLane)),
    ("llvm.dx.wave.readlane", Each(Op::WaveReadLaneAt)),
    ("llvm.dx.wave.reduce.max", Reduce(MAX, SIGNED)),
    ("llvm.dx.wave.reduce.min", Reduce(MIN, SIGNED)),
    ("llvm.dx.wave.reduce.sum", Reduce(SUM, SIGNED)),
    ("llvm.dx.wave.reduce.umax", Reduce(MAX, UNSIGNED)),
    ("llvm.dx.wave.reduce.umin", Reduce(MIN, UNSIGNED)),
    ("llvm.dx.wave.reduce.usum", Reduce(SUM, UNSIGNED)),
    // Numbers
    ("llvm.dx.asdouble", Formula(|it, x| it.operation(Op::MakeDouble, it.b.context().f64(), x))),
    ("llvm.dx.degrees", Formula(|it, x| Ok(scale(it, x[0], 180.0 / PI)))),
    ("llvm.dx.dot2", Each(Op::Dot2)),
    ("llvm.dx.dot3", Each(Op::Dot3)),
    ("llvm.dx.dot4", Each(Op::Dot4)),
    ("llvm.dx.dot2add", Each(Op::Dot2AddHalf)),
    ("llvm.dx.dot4add.i8packed", Each(Op::Dot4AddI8Packed)),
    ("llvm.dx.dot4add.u8packed", Each(Op::Dot4AddU8Packed)),
    ("llvm.dx.firstbitlow", Each(Op::FirstbitLo)),
    ("llvm.dx.firstbitshigh", Each(Op::FirstbitSHi)),
    ("llvm.dx.firstbituhigh", Each(Op::FirstbitHi)),
    ("llvm.dx.frac", Each(Op::Frc)),
    ("llvm.dx.imad", Each(Op::IMad)),
    ("llvm.dx.umad", Each(Op::UMad)),
    ("llvm.dx.isinf", Formula(|it, x| classify(it, Op::IsInf, x[0]))),
    ("llvm.dx.isnan", Formula(|it, x| classify(it, Op::IsNaN, x[0]))),
    ("llvm.dx.legacyf16tof32", Each(Op::LegacyF16ToF32)),
    ("llvm.dx.lerp", Formula(|it, x| Ok(it.b.fadd(x[0], it.b.fmul(x[2], it.b.fsub(x[1], x[0])))))),
    ("llvm.dx.nclamp", Formula(|it, x| clamp(it, Op::FMax, Op::FMin, x))),
    ("llvm.dx.sclamp", Formula(|it, x| clamp(it, Op::IMax, Op::IMin, x))),
    ("llvm.dx.uclamp", Formula(|it, x| clamp(it, Op::UMax, Op::UMin, x))),
    ("llvm.dx.radians", Formula(|it, x| Ok(scale(it, x[0], PI / 180.0)))),
    ("llvm.dx.rsqrt", Each(Op::Rsqrt)),
    ("llvm.dx.saturate", Each(Op::Saturate)),
    ("llvm.dx.sign", Formula(sign)),
    ("llvm.dx.step", Formula(step)),
    // Vectors
    ("llvm.dx.all", Whole(|it, x| Ok(truths(it, &x[0]).reduce(|a, b| it.b.and(a, b)).into_iter().collect()))),
    ("llvm.dx.any", Whole(|it, x| Ok(truths(it, &x[0]).reduce(|a, b| it.b.or(a, b)).into_iter().collect()))),
    ("llvm.dx.cross", Whole(cross)),
    ("llvm.dx.fdot", Whole(|it, x| Ok(smallvec![dot(it, Op::FMad, &x[0], &x[1])?]))),
    ("llvm.dx.sdot", Whole(|it, x| Ok(smallvec![dot(it, Op::IMad, &x[0], &x[1])?]))),
    ("llvm.dx.udot", Whole(|it, x| Ok(smallvec![dot(it, Op::UMad, &x[0], &x[1])?]))),
    ("llvm.dx.normalize", Whole(normalize)),
    ("llvm.dx.splitdouble", Whole(split_double)),
];

impl<'f, 'a> Importer<'f, 'a> {
    pub(super) fn call(&mut self, call: Call<'f>) -> Result<Lanes<'a>> {
        if let Some(op) = call.operation() {
            return self.each_lane(call, |x| self.math(op, x));
        }
        if let Some(marker) = call.marker() {
            return self.loop_marker(call, marker);
        }
        let rule = RULES.iter().find(|(name, _)| call.callee().is_some_and(|callee| callee.is_intrinsic(name)));
        match rule.ok_or("DXIL has nothing that this call could become")?.1 {
            Each(op) => self.each_lane(call, |x| self.math(op, x)),
            Formula(formula) => self.each_lane(call, |x| formula(self, x)),
            Reduce(how, sign) => {
                let [how, sign] = [how, sign].map(|code| self.b.context().const_i8(code));
                self.each_lane(call, |x| self.math(Op::WaveActiveOp, &[x[0], how, sign]))
            }
            Whole(function) => function(self, &self.arguments(call)?),
            Special(function) => function(self, call),
        }
    }

    fn arguments(&self, call: Call<'f>) -> Result<Vec<Lanes<'a>>> {
        let numbers = |argument: Value<'f>| match argument.ty().is_aggregate() {
            true => Err("this takes only scalars and vectors".to_owned()),
            false => self.lanes(argument),
        };
        call.arguments().map(numbers).collect()
    }

    fn each_lane(&self, call: Call<'f>, apply: impl Fn(&[Value<'a>]) -> Result<Value<'a>>) -> Result<Lanes<'a>> {
        let arguments = self.arguments(call)?;
        let at = |lane: usize| arguments.iter().map(|lanes| lanes[lane % lanes.len()]).collect::<Lanes>();
        let count = arguments.first().map_or(1, Lanes::len);
        let results: Lanes = (0..count).map(|lane| apply(&at(lane))).collect::<Result<_>>()?;
        Ok(results.into_iter().filter(|result| !result.ty().is_void()).collect())
    }

    fn loop_marker(&self, call: Call<'f>, marker: Marker) -> Result<Lanes<'a>> {
        if marker == Marker::Leave {
            self.b.leave_loop(self.scalar(call.operand(0))?);
            return Ok(Lanes::new());
        }
        let token = self.b.begin_loop(LoopHint::of_marker(call));
        token.set_tag(OPTIONAL_UNROLL, 1);
        Ok(smallvec![token])
    }

    /// The index and the offset that follow the handle of a load or a store. A typed buffer's have no offset.
    fn position(&self, call: Call<'f>, has_offset: bool) -> Result<(Value<'a>, Offset<'a>)> {
        let offset = has_offset.then(|| self.scalar(call.operand(2))).transpose()?;
        Ok((self.scalar(call.operand(1))?, offset.map(|offset| Offset::of(offset, 1)).unwrap_or_default()))
    }
}

fn load<'f, 'a>(it: &mut Importer<'f, 'a>, call: Call<'f>) -> Result<Lanes<'a>> {
    let (index, offset) = it.position(call, call.arguments().len() == 3)?;
    it.with_resource(call.operand(0), |it, resource| {
        let element = it.element(resource, index);
        let mut lanes = it.read(&element, &offset, call.ty().member(0))?;
        lanes.push(element.status());
        Ok(lanes)
    })
}

fn store<'f, 'a>(it: &mut Importer<'f, 'a>, call: Call<'f>) -> Result<Lanes<'a>> {
    let count = call.arguments().len() as u32;
    let (index, offset) = it.position(call, count == 4)?;
    it.with_resource(call.operand(0), |it, resource| {
        it.write(&it.element(resource, index), &offset, call.operand(count - 1)).map(|()| Lanes::new())
    })
}

fn load_row<'f, 'a>(it: &mut Importer<'f, 'a>, call: Call<'f>) -> Result<Lanes<'a>> {
    let offset = Offset::of(it.scalar(call.operand(1))?, ROW);
    let first = it.b.context().const_i32(0);
    it.with_resource(call.operand(0), |it, resource| it.read(&it.element(resource, first), &offset, call.ty()))
}

fn update_counter<'f, 'a>(it: &mut Importer<'f, 'a>, call: Call<'f>) -> Result<Lanes<'a>> {
    let step = call.operand(1).as_signed().filter(|step| step.abs() == 1).ok_or("a counter moves by 1 or -1")?;
    let step = it.b.context().const_i8(step as u8);
    it.with_resource(call.operand(0), |it, resource| {
        Ok(smallvec![it.math(Op::BufferUpdateCounter, &[it.handle(resource), step])?])
    })
}

fn dimension<'f, 'a>(it: &mut Importer<'f, 'a>, call: Call<'f>) -> Result<Lanes<'a>> {
    it.with_resource(call.operand(0), |it, resource| {
        let sizes = it.math(Op::GetDimensions, &[it.handle(resource), it.b.context().i32().undef()])?;
        Ok(smallvec![it.b.extract_value(sizes, 0)])
    })
}

fn thread_component<'a>(it: &Importer<'_, 'a>, op: Op, component: Value<'a>) -> Result<Value<'a>> {
    component.as_int().filter(|&axis| axis < 3).ok_or("the component must be the constant 0, 1 or 2")?;
    it.math(op, &[component])
}

fn barrier<'a>(it: &Importer<'_, 'a>) -> Result<Value<'a>> {
    it.math(Op::Barrier, &[it.b.context().const_i32(GROUP_BARRIER)])
}

fn ballot<'a>(it: &Importer<'_, 'a>, x: &[Lanes<'a>]) -> Result<Lanes<'a>> {
    let words = it.math(Op::WaveActiveBallot, &x[0])?;
    Ok((0..4).map(|word| it.b.extract_value(words, word)).collect())
}

fn scale<'a>(it: &Importer<'_, 'a>, x: Value<'a>, factor: f64) -> Value<'a> {
    it.b.fmul(x, x.ty().const_float(factor))
}

fn classify<'a>(it: &Importer<'_, 'a>, op: Op, x: Value<'a>) -> Result<Value<'a>> {
    let needs_widening = x.ty().bits() == 16 && !it.source.model.at_least(9);
    if needs_widening { Ok(it.b.classify_half(op, x, false)) } else { it.math(op, &[x]) }
}

fn clamp<'a>(it: &Importer<'_, 'a>, max: Op, min: Op, x: &[Value<'a>]) -> Result<Value<'a>> {
    it.math(min, &[it.math(max, &x[..2])?, x[2]])
}

fn sign<'a>(it: &Importer<'_, 'a>, x: &[Value<'a>]) -> Result<Value<'a>> {
    let b = &it.b;
    let is_less = |left: Value<'a>, right| match left.ty().is_float() {
        true => b.fcmp(FloatPredicate::Olt, left, right),
        false => b.icmp(IntPredicate::Slt, left, right),
    };
    let zero = x[0].ty().zero();
    let [above, below] = [is_less(zero, x[0]), is_less(x[0], zero)].map(|bit| b.resize(bit, b.context().i32(), false));
    Ok(b.sub(above, below))
}

fn step<'a>(it: &Importer<'_, 'a>, x: &[Value<'a>]) -> Result<Value<'a>> {
    let ty = x[0].ty();
    Ok(it.b.select(it.b.fcmp(FloatPredicate::Olt, x[1], x[0]), ty.zero(), ty.const_float(1.0)))
}

fn truths<'a>(it: &Importer<'_, 'a>, lanes: &[Value<'a>]) -> impl Iterator<Item = Value<'a>> {
    lanes.iter().map(|&lane| match lane.ty().is_float() {
        true => it.b.fcmp(FloatPredicate::Une, lane, lane.ty().zero()),
        false => it.b.icmp(IntPredicate::Ne, lane, lane.ty().zero()),
    })
}

fn cross<'a>(it: &Importer<'_, 'a>, x: &[Lanes<'a>]) -> Result<Lanes<'a>> {
    if x[0].len() != 3 {
        return Err("a cross product takes vectors of three".into());
    }
    let product = |i: usize, j: usize| it.b.fmul(x[0][i], x[1][j]);
    Ok([(1, 2), (2, 0), (0, 1)].into_iter().map(|(i, j)| it.b.fsub(product(i, j), product(j, i))).collect())
}

/// `mad` is the operation that multiplies and adds such numbers.
fn dot<'a>(it: &Importer<'_, 'a>, mad: Op, left: &[Value<'a>], right: &[Value<'a>]) -> Result<Value<'a>> {
    let ty = left[0].ty();
    if ty != right[0].ty() || left.len() != right.len() {
        return Err("a dot product takes two vectors of one type".into());
    }
    match [Op::Dot2, Op::Dot3, Op::Dot4].get(left.len().wrapping_sub(2)) {
        Some(&op) if ty.is_float() && ty.bits() < 64 => it.math(op, &[left, right].concat()),
        _ => {
            let first = if ty.is_float() { it.b.fmul(left[0], right[0]) } else { it.b.mul(left[0], right[0]) };
            left.iter().zip(right).skip(1).try_fold(first, |sum, (&x, &y)| it.math(mad, &[x, y, sum]))
        }
    }
}

fn normalize<'a>(it: &Importer<'_, 'a>, x: &[Lanes<'a>]) -> Result<Lanes<'a>> {
    let factor = it.math(Op::Rsqrt, &[dot(it, Op::FMad, &x[0], &x[0])?])?;
    Ok(x[0].iter().map(|&lane| it.b.fmul(lane, factor)).collect())
}

/// All the low words, and then all the high ones.
fn split_double<'a>(it: &Importer<'_, 'a>, x: &[Lanes<'a>]) -> Result<Lanes<'a>> {
    let words: Vec<_> = x[0].iter().map(|&lane| it.halves(lane)).collect();
    Ok([0, 1].into_iter().flat_map(|half| words.iter().map(move |pair| pair[half])).collect())
}
