//! HLSL's scalar operations in LLVM IR. What is already known is folded, so that control flow can be too.

use std::cell::{Cell, RefCell};

use dxil::Op;
use hlsl::hir::{self, BinaryOp, Literal};
use hlsl::types::{Scalar, ScalarClass};

use crate::ffi::{self, Block, Context, FloatPredicate, Function, IntPredicate, Opcode, Phi, Type, Value};
use crate::ir::vocabulary::BranchHint;

/// How many `&&` and `||` are searched for the comparisons under a `!`.
const DEEPEST_CONDITION: u32 = 6;

/// A point in the code that instructions can be put at later. They keep the order they are made in.
#[derive(Clone, Copy)]
pub struct Anchor<'a>(Value<'a>);

/// Emits code on scalars, or on the vectors that stay whole. `llvm` is there for what is not particular to HLSL.
pub struct Builder<'a> {
    pub llvm: ffi::Builder<'a>,
    pub context: Context<'a>,
    /// Whether 16 bits stand for "at least 16".
    min_precision: bool,
    /// The fewest components of a vector that can stay whole.
    pub shortest_whole: u32,
    anchors: RefCell<Vec<Anchor<'a>>>,
    at_anchor: Cell<bool>,
    /// The current function's marker of an unset value, for each type so far.
    unset: RefCell<Vec<Value<'a>>>,
}

impl<'a> Builder<'a> {
    pub fn new(context: Context<'a>, min_precision: bool, shortest_whole: u32) -> Self {
        Self {
            llvm: ffi::Builder::new(context),
            context,
            min_precision,
            shortest_whole,
            anchors: RefCell::default(),
            at_anchor: Cell::new(false),
            unset: RefCell::default(),
        }
    }

    /// The type of a value; a `bool` is an `i1`.
    pub fn ty(&self, scalar: Scalar) -> Type<'a> {
        match (scalar.class(), scalar.bits()) {
            (ScalarClass::Bool, _) => self.context.i1(),
            (ScalarClass::Float, 16) => self.context.f16(),
            (ScalarClass::Float, 32) => self.context.f32(),
            (ScalarClass::Float, _) => self.context.f64(),
            (_, bits) => self.context.int(bits),
        }
    }

    /// The type in memory and buffers; a `bool` is an `i32`.
    pub fn memory_ty(&self, scalar: Scalar) -> Type<'a> {
        self.ty(if scalar == Scalar::Bool { Scalar::U32 } else { scalar })
    }

    pub fn bool(&self, value: bool) -> Value<'a> {
        self.context.const_bool(value)
    }

    pub fn i32(&self, value: u32) -> Value<'a> {
        self.context.const_i32(value)
    }

    /// The low bits of `value` as an integer.
    pub fn int(&self, scalar: Scalar, value: u64) -> Value<'a> {
        self.ty(scalar).const_int(value)
    }

    pub fn literal(&self, scalar: Scalar, literal: Literal) -> Value<'a> {
        match (scalar.class(), literal) {
            (_, Literal::Bool(value)) => self.literal(scalar, Literal::Int(value.into())),
            (ScalarClass::Bool, Literal::Int(value)) => self.bool(value != 0),
            (ScalarClass::Float, Literal::Int(value)) => self.ty(scalar).const_float(value as f64),
            (_, Literal::Int(value)) => self.int(scalar, value as u64),
            (ScalarClass::Float, Literal::Float(value)) => self.ty(scalar).const_float(value),
            (_, Literal::Float(value)) => self.convert(self.context.f64().const_float(value), Scalar::F64, scalar),
        }
    }

    /// The value of a local variable before anything is assigned to it. One marker serves a whole function.
    pub fn unset(&self, scalar: Scalar) -> Value<'a> {
        let ty = self.ty(scalar);
        let mut markers = self.unset.borrow_mut();
        markers.iter().copied().find(|marker| marker.ty() == ty).unwrap_or_else(|| {
            let marker = self.llvm.elsewhere(|| {
                let entry = self.llvm.function().entry();
                match entry.instructions().find(|instruction| !instruction.is(Opcode::Alloca)) {
                    Some(first) => self.llvm.position_before(first),
                    None => self.llvm.position_at_end(entry),
                }
                self.llvm.unset(ty)
            });
            markers.push(marker);
            marker
        })
    }

    /// Whether a value is certain to be that of a variable that nothing has set.
    pub fn is_unset(&self, value: Value) -> bool {
        self.unset.borrow().contains(&value)
    }

    /// Starts the body of a function.
    pub fn begin(&self, function: Function) {
        self.unset.take();
        self.llvm.position_at_end(function.append_block());
    }

    /// An operator on two values of type `scalar`. Comparisons give an `i1`.
    pub fn binary(&self, op: BinaryOp, scalar: Scalar, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        use {FloatPredicate as F, IntPredicate as I};
        let [left, right] = self.broadcast([left, right]);
        let by_class = |float, signed, unsigned| match scalar.class() {
            ScalarClass::Float => float,
            ScalarClass::Signed => signed,
            ScalarClass::Unsigned | ScalarClass::Bool => unsigned,
        };
        let compare = |float, signed, unsigned| match scalar.class() {
            ScalarClass::Float => self.llvm.fcmp(float, left, right),
            ScalarClass::Signed => self.llvm.icmp(signed, left, right),
            ScalarClass::Unsigned | ScalarClass::Bool => self.llvm.icmp(unsigned, left, right),
        };
        let opcode = match op {
            BinaryOp::Add => by_class(Opcode::FAdd, Opcode::Add, Opcode::Add),
            BinaryOp::Subtract => by_class(Opcode::FSub, Opcode::Sub, Opcode::Sub),
            BinaryOp::Multiply => by_class(Opcode::FMul, Opcode::Mul, Opcode::Mul),
            BinaryOp::Divide => by_class(Opcode::FDiv, Opcode::SDiv, Opcode::UDiv),
            BinaryOp::Remainder => by_class(Opcode::FRem, Opcode::SRem, Opcode::URem),
            BinaryOp::ShiftLeft => Opcode::Shl,
            BinaryOp::ShiftRight => by_class(Opcode::LShr, Opcode::AShr, Opcode::LShr),
            BinaryOp::BitAnd => Opcode::And,
            BinaryOp::BitOr => Opcode::Or,
            BinaryOp::BitXor => Opcode::Xor,
            BinaryOp::Equal => return compare(F::Oeq, I::Eq, I::Eq),
            BinaryOp::NotEqual => return compare(F::Une, I::Ne, I::Ne),
            BinaryOp::Less => return compare(F::Olt, I::Slt, I::Ult),
            BinaryOp::LessEqual => return compare(F::Ole, I::Sle, I::Ule),
            BinaryOp::Greater => return compare(F::Ogt, I::Sgt, I::Ugt),
            BinaryOp::GreaterEqual => return compare(F::Oge, I::Sge, I::Uge),
        };
        if let Some(known) = (!scalar.is_float()).then(|| integer_identity(opcode, left, right)).flatten() {
            return known;
        }
        match opcode {
            Opcode::SDiv | Opcode::UDiv | Opcode::SRem | Opcode::URem => self.llvm.divide(opcode, left, right),
            Opcode::Shl | Opcode::LShr | Opcode::AShr => self.llvm.shift(opcode, left, right),
            _ => self.llvm.binary(opcode, left, right),
        }
    }

    pub fn add(&self, scalar: Scalar, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        self.binary(BinaryOp::Add, scalar, left, right)
    }

    pub fn sub(&self, scalar: Scalar, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        self.binary(BinaryOp::Subtract, scalar, left, right)
    }

    pub fn mul(&self, scalar: Scalar, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        self.binary(BinaryOp::Multiply, scalar, left, right)
    }

    /// Of integers or bools.
    pub fn and(&self, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        self.binary(BinaryOp::BitAnd, Scalar::U32, left, right)
    }

    /// Of integers or bools.
    pub fn or(&self, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        self.binary(BinaryOp::BitOr, Scalar::U32, left, right)
    }

    pub fn not(&self, value: Value<'a>) -> Value<'a> {
        self.llvm.not(value)
    }

    /// The source's `!` or `~`. `!(x < 1)` is how shaders let a NaN through, so the comparisons under it lose fast math:
    /// LLVM may drop the negation and swap the arms of a branch, and a driver could then invert a `fast` comparison.
    pub fn complement(&self, value: Value<'a>) -> Value<'a> {
        keep_nans(value, DEEPEST_CONDITION);
        self.not(value)
    }

    pub fn negate(&self, scalar: Scalar, value: Value<'a>) -> Value<'a> {
        if scalar.is_float() { self.llvm.fneg(value) } else { self.llvm.neg(value) }
    }

    /// `++` or `--`.
    pub fn step(&self, scalar: Scalar, value: Value<'a>, increments: bool) -> Value<'a> {
        let wide = if scalar == Scalar::Bool { Scalar::I32 } else { scalar };
        let by = self.literal(wide, Literal::Int(if increments { 1 } else { -1 }));
        self.convert(self.add(wide, self.convert(value, scalar, wide), by), wide, scalar)
    }

    pub fn select(&self, condition: Value<'a>, yes: Value<'a>, no: Value<'a>) -> Value<'a> {
        match condition.as_int() {
            Some(0) => no,
            None if yes != no => {
                let [condition, yes, no] = self.broadcast([condition, yes, no]);
                self.llvm.select(condition, yes, no)
            }
            _ => yes,
        }
    }

    pub fn convert(&self, value: Value<'a>, from: Scalar, to: Scalar) -> Value<'a> {
        if from == to {
            return value;
        }
        let ty = self.shaped_like(value, self.ty(to));
        match (from.class(), to.class()) {
            (_, ScalarClass::Bool) => self.binary(BinaryOp::NotEqual, from, value, value.ty().zero()),
            (ScalarClass::Float, ScalarClass::Float) if ty == value.ty() => value,
            (ScalarClass::Float, ScalarClass::Float) => self.llvm.resize_float(value, ty, self.min_precision),
            (ScalarClass::Float, _) => self.llvm.float_to_int(value, ty, to.is_signed()),
            (ScalarClass::Signed, ScalarClass::Float) => self.llvm.cast(Opcode::SIToFP, value, ty),
            (_, ScalarClass::Float) => self.llvm.cast(Opcode::UIToFP, value, ty),
            _ => self.llvm.resize(value, ty, from.is_signed()),
        }
    }

    /// The same bits as another scalar of the same width.
    pub fn bitcast(&self, value: Value<'a>, to: Scalar) -> Value<'a> {
        self.llvm.bitcast(value, self.shaped_like(value, self.ty(to)))
    }

    /// A value as memory holds it.
    pub fn to_memory(&self, value: Value<'a>, scalar: Scalar) -> Value<'a> {
        if scalar == Scalar::Bool { self.convert(value, scalar, Scalar::U32) } else { value }
    }

    /// The value of what memory holds.
    pub fn to_value(&self, stored: Value<'a>, scalar: Scalar) -> Value<'a> {
        if scalar == Scalar::Bool { self.convert(stored, Scalar::U32, scalar) } else { stored }
    }

    /// Marks a number as `precise`, and with it every float operation that it is computed from.
    pub fn precise(&self, value: Value<'a>) -> Value<'a> {
        if value.ty().is_float() || value.ty().is_int() { self.llvm.precise(value) } else { value }
    }

    /// A DXIL operation, without its opcode. `overload` is `void` if it has none.
    pub fn dx(&self, op: Op, overload: Type<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        self.llvm.dx(op, overload, arguments)
    }

    /// A member of an operation's result.
    pub fn extract(&self, result: Value<'a>, member: u32) -> Value<'a> {
        self.llvm.extract_value(result, member)
    }

    /// The handle of a resource, from its parts. Make one for each use.
    pub fn handle(&self, resource: &[Value<'a>]) -> Value<'a> {
        self.llvm.handle(resource[0], resource[1])
    }

    pub fn phi(&self, block: Block<'a>, incoming: impl IntoIterator<Item = (Value<'a>, Block<'a>)>) -> Phi<'a> {
        let mut phi = None;
        for (value, from) in incoming {
            phi.get_or_insert_with(|| self.llvm.phi(block, value.ty())).add_incoming(value, from);
        }
        phi.expect("a block is entered from somewhere")
    }

    pub fn anchor(&self) -> Anchor<'a> {
        let anchor = Anchor(self.llvm.freeze(self.context.i1().undef()));
        self.anchors.borrow_mut().push(anchor);
        anchor
    }

    /// Runs `emit` with the builder at an anchor, where no block can be made.
    pub fn at<T>(&self, anchor: Anchor, emit: impl FnOnce() -> T) -> T {
        let outer = self.at_anchor.replace(true);
        let result = self.llvm.elsewhere(|| {
            self.llvm.position_before(anchor.0);
            emit()
        });
        self.at_anchor.set(outer);
        result
    }

    pub fn is_at_anchor(&self) -> bool {
        self.at_anchor.get()
    }

    pub fn remove_anchors(&self) {
        self.anchors.take().into_iter().for_each(|anchor| anchor.0.erase());
    }
}

/// Gives a branch or switch its statement's attribute.
pub fn set_hint(terminator: Value, hint: hir::BranchHint) {
    terminator.set_branch_hint(match hint {
        hir::BranchHint::None => return,
        hir::BranchHint::Branch => BranchHint::Branch,
        hir::BranchHint::Flatten => BranchHint::Flatten,
        hir::BranchHint::ForceCase => BranchHint::ForceCase,
        hir::BranchHint::Call => BranchHint::Call,
    });
}

fn keep_nans(condition: Value, depth: u32) {
    match condition.opcode() {
        Some(Opcode::FCmp) => condition.set_fast(false),
        Some(Opcode::And | Opcode::Or) if depth > 0 && condition.ty().scalar().bits() == 1 => {
            condition.operands().for_each(|operand| keep_nans(operand, depth - 1));
        }
        _ => {}
    }
}

/// The result of an integer operation that one constant operand decides.
fn integer_identity<'a>(opcode: Opcode, left: Value<'a>, right: Value<'a>) -> Option<Value<'a>> {
    let commutes = matches!(opcode, Opcode::Add | Opcode::Mul | Opcode::And | Opcode::Or | Opcode::Xor);
    let (other, constant) = if commutes && left.is_constant() { (right, left) } else { (left, right) };
    match (opcode, constant.as_signed()?) {
        (Opcode::Mul | Opcode::And, 0) | (Opcode::Or, -1) => Some(constant),
        (Opcode::Add | Opcode::Sub | Opcode::Or | Opcode::Xor | Opcode::Shl | Opcode::LShr | Opcode::AShr, 0)
        | (Opcode::Mul | Opcode::UDiv | Opcode::SDiv, 1)
        | (Opcode::And, -1) => Some(other),
        _ => None,
    }
}
