//! A function's body as a [`Graph`]. Its edges are those of Clang's graph, on which DXC's warnings depend.

use smallvec::SmallVec;

use super::graph::{Access, Block, BlockId, Cause, ENTRY, EXIT, Edge, Graph, Step, Usage, root};
use crate::Version;
use crate::constant::Constants;
use crate::constant::arithmetic::label_bits;
use crate::hir::{BinaryOp, Case, Direction, ExprId, ExprKind, LocalId, Loop, Program, Stmt, StmtKind};
use crate::types::{Scalar, Type};

impl Graph {
    /// The graph of `body`, with the accesses to those locals that `is_followed`.
    pub fn of(body: &Stmt, constants: Constants, version: Version, is_followed: &dyn Fn(LocalId) -> bool) -> Self {
        let mut lowering = Lowering {
            program: constants.program,
            constants,
            version,
            is_followed,
            blocks: vec![Block::default(), Block::default()],
            current: ENTRY,
            at_break: EXIT,
            at_continue: EXIT,
        };
        lowering.statement(body);
        lowering.jump(EXIT);
        Self { blocks: lowering.blocks }
    }
}

struct Lowering<'c> {
    program: &'c Program,
    constants: Constants<'c>,
    version: Version,
    is_followed: &'c dyn Fn(LocalId) -> bool,
    blocks: Vec<Block>,
    current: BlockId,
    at_break: BlockId,
    at_continue: BlockId,
}

impl Lowering<'_> {
    fn new_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        BlockId(self.blocks.len() as u32 - 1)
    }

    fn add(&mut self, step: Step) {
        self.blocks[self.current].steps.push(step);
    }

    fn edge(&mut self, to: BlockId, cause: Cause) {
        self.blocks[self.current].successors.push(Edge { to, cause });
        self.blocks[to].predecessors.push(self.current);
    }

    fn jump(&mut self, to: BlockId) {
        self.edge(to, Cause::Unknown);
    }

    fn fall_into(&mut self, block: BlockId) {
        self.jump(block);
        self.current = block;
    }

    /// Jumps, and goes on in a block that nothing reaches.
    fn leave(&mut self, to: BlockId) {
        self.jump(to);
        self.current = self.new_block();
    }

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Block(inner) => inner.iter().for_each(|inner| self.statement(inner)),
            StmtKind::Expr(expr) => self.discard(*expr),
            &StmtKind::Declare(local, Some(init)) => {
                self.read(init);
                if (self.is_followed)(local) {
                    self.add(Step::Initialize(local));
                }
            }
            StmtKind::If { .. } => self.if_chain(statement),
            StmtKind::Loop(repeated) => self.repeat(repeated),
            StmtKind::Switch { selector, cases, .. } => self.switch(*selector, cases),
            StmtKind::Break => self.leave(self.at_break),
            StmtKind::Continue => self.leave(self.at_continue),
            StmtKind::Return(value) => {
                value.iter().for_each(|&value| self.read(value));
                self.add(Step::Return(statement.span));
                self.leave(EXIT);
            }
            // A discarded pixel runs on as a helper.
            StmtKind::Discard | StmtKind::Declare(_, None) | StmtKind::DeclareStatic(_) => {}
        }
    }

    fn if_chain(&mut self, first: &Stmt) {
        let after = self.new_block();
        let mut rest = Some(first);
        while let Some(Stmt { kind: StmtKind::If { condition, then, otherwise, .. }, .. }) = rest {
            let [if_true, if_false] = [self.new_block(), self.new_block()];
            self.branch(*condition, if_true, if_false);
            self.current = if_true;
            self.statement(then);
            self.jump(after);
            self.current = if_false;
            rest = otherwise.as_deref();
        }
        rest.into_iter().for_each(|last| self.statement(last));
        self.fall_into(after);
    }

    fn repeat(&mut self, Loop { condition, tests_first, body, step, .. }: &Loop) {
        let [test, start, next, after] = [(); 4].map(|()| self.new_block());
        self.jump(if *tests_first { test } else { start });
        self.current = test;
        match *condition {
            Some(condition) => self.branch(condition, start, after),
            None => self.jump(start),
        }
        let outer_break = std::mem::replace(&mut self.at_break, after);
        let outer_continue = std::mem::replace(&mut self.at_continue, next);
        self.current = start;
        self.statement(body);
        self.fall_into(next);
        step.iter().for_each(|&step| self.discard(step));
        self.jump(test);
        self.at_break = outer_break;
        self.at_continue = outer_continue;
        self.current = after;
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case]) {
        self.read(selector);
        let head = self.current;
        let after = self.new_block();
        let is_covered = self.constants.covers_every_value(selector, cases);
        let scalar = self.program.types.shape(self.program[selector].ty).map_or(Scalar::I64, |(scalar, _)| scalar);
        let known = self.constants.integer(selector).map(|value| label_bits(value, scalar));
        let can_take = |label: &Option<u64>| match label {
            Some(_) => known.is_none() || known == *label,
            None => !is_covered,
        };
        if !is_covered && !cases.iter().any(|case| case.labels.contains(&None)) {
            self.jump(after);
        }
        let outer_break = std::mem::replace(&mut self.at_break, after);
        self.current = self.new_block();
        for case in cases {
            let start = self.new_block();
            self.jump(start);
            if case.labels.iter().any(can_take) {
                self.current = head;
                self.edge(start, Cause::Case(case.span));
            }
            self.current = start;
            case.body.iter().for_each(|statement| self.statement(statement));
        }
        self.at_break = outer_break;
        self.fall_into(after);
    }

    /// The operands of `&&` or `||`, and whether it is the former. DXC's graph skips the right one in every version.
    fn logical(&self, expr: ExprId) -> Option<(ExprId, ExprId, bool)> {
        let is_old_logical = || {
            self.version < Version::V2021 && self.program.types.get(self.program[expr].ty) == Type::Scalar(Scalar::Bool)
        };
        match self.program[expr].kind {
            ExprKind::And(left, right) => Some((left, right, true)),
            ExprKind::Or(left, right) => Some((left, right, false)),
            ExprKind::Binary(op @ (BinaryOp::BitAnd | BinaryOp::BitOr), left, right) if is_old_logical() => {
                Some((left, right, op == BinaryOp::BitAnd))
            }
            _ => None,
        }
    }

    /// Ends the current block with the test of a condition.
    fn branch(&mut self, mut condition: ExprId, mut if_true: BlockId, mut if_false: BlockId) {
        let start = self.current;
        // A chain leans to the left and can be very long, so its blocks are made from the right.
        while let Some((left, right, is_and)) = self.logical(condition) {
            let second = self.new_block();
            self.current = second;
            self.branch(right, if_true, if_false);
            if is_and {
                if_true = second;
            } else {
                if_false = second;
            }
            condition = left;
        }
        self.current = start;
        self.read(condition);
        let known = self.constants.truth(condition);
        for (to, value) in [(if_true, true), (if_false, false)] {
            if known != Some(!value) {
                self.edge(to, Cause::Condition(self.program[condition].span, value));
            }
        }
    }

    /// Evaluates an expression for its effects alone.
    fn discard(&mut self, expr: ExprId) {
        self.place(expr);
    }

    fn read(&mut self, expr: ExprId) {
        self.access(expr, Usage::Read);
    }

    fn access(&mut self, place: ExprId, usage: Usage) {
        if let Some(local) = self.place(place).filter(|&local| (self.is_followed)(local)) {
            self.add(Step::Access(Access { local, place, usage }));
        }
    }

    /// Evaluates an expression. If it is a local variable or a part of one, gives that variable without reading it.
    fn place(&mut self, mut expr: ExprId) -> Option<LocalId> {
        loop {
            expr = match self.program[expr].kind {
                ExprKind::Local(local) => return Some(local),
                ExprKind::Field(base, _)
                | ExprKind::BitField { base, .. }
                | ExprKind::Swizzle(base, _)
                | ExprKind::Convert(base) => base,
                ExprKind::Index(base, index) => {
                    self.read(index);
                    base
                }
                _ => {
                    self.operation(expr);
                    return None;
                }
            }
        }
    }

    fn operation(&mut self, expr: ExprId) {
        let program = self.program;
        match program[expr].kind {
            _ if self.logical(expr).is_some() => {
                let after = self.new_block();
                self.branch(expr, after, after);
                self.current = after;
            }
            ExprKind::Binary(..) => self.chain(expr),
            ExprKind::Comma(..) => self.sequence(expr),
            ExprKind::Unary(_, operand) => self.read(operand),
            ExprKind::Conditional(condition, yes, no) | ExprKind::Select(condition, yes, no) => {
                let [if_true, if_false, after] = [(); 3].map(|()| self.new_block());
                self.branch(condition, if_true, if_false);
                for (block, value) in [(if_true, yes), (if_false, no)] {
                    self.current = block;
                    self.read(value);
                    self.jump(after);
                }
                self.current = after;
            }
            ExprKind::Assign(target, value) => self.assign(target, value, Usage::Assign),
            ExprKind::CompoundAssign { target, value, .. } => self.assign(target, value, Usage::Update),
            ExprKind::Step { target, .. } => self.access(target, Usage::Update),
            ExprKind::Temporary(operand) => self.read(operand),
            ExprKind::List(ref operands) => operands.iter().for_each(|&operand| self.read(operand)),
            ExprKind::Call { function, this, ref arguments } => {
                let directions = program[function].parameters.iter().map(|parameter| parameter.direction);
                self.call(expr, this, arguments.iter().copied().zip(directions));
            }
            ExprKind::Intrinsic(ref call) => {
                // DXC does not know which of an intrinsic's outputs are also read.
                let as_output = |direction| if direction == Direction::In { direction } else { Direction::Out };
                let arguments = call.arguments.iter().map(|argument| (argument.value, as_output(argument.direction)));
                self.call(expr, call.this, arguments);
            }
            _ => {}
        }
    }

    fn assign(&mut self, target: ExprId, value: ExprId, usage: Usage) {
        if let Some(local) = root(self.program, target).filter(|&local| (self.is_followed)(local)) {
            self.add(Step::Target(local, target));
        }
        self.read(value);
        self.access(target, usage);
    }

    /// Operators that group to the left, in a loop, since a chain of them can be very long.
    fn chain(&mut self, mut expr: ExprId) {
        let mut right_sides = SmallVec::<[ExprId; 8]>::new();
        while let ExprKind::Binary(_, left, right) = self.program[expr].kind
            && self.logical(expr).is_none()
        {
            right_sides.push(right);
            expr = left;
        }
        self.read(expr);
        right_sides.into_iter().rev().for_each(|right| self.read(right));
    }

    /// The same for commas, whose last operand alone is read.
    fn sequence(&mut self, mut expr: ExprId) {
        let mut operands = SmallVec::<[ExprId; 8]>::new();
        while let ExprKind::Comma(left, right) = self.program[expr].kind {
            operands.push(right);
            expr = left;
        }
        self.discard(expr);
        operands[1..].iter().rev().for_each(|&operand| self.discard(operand));
        self.read(operands[0]);
    }

    fn call(&mut self, call: ExprId, this: Option<ExprId>, arguments: impl Iterator<Item = (ExprId, Direction)>) {
        this.into_iter().for_each(|this| self.access(this, Usage::Argument { is_read: true, is_first: true }));
        for (position, (argument, direction)) in arguments.enumerate() {
            let usage = match direction {
                Direction::In => Usage::Read,
                _ => Usage::Argument { is_read: direction == Direction::InOut, is_first: position == 0 },
            };
            self.access(argument, usage);
        }
        self.add(Step::Call(call));
    }
}
