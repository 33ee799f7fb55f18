//! Statements. Every loop is counted, and a budget bounds what a thread runs.

use super::Generator;
use crate::general::program::{Binary, Expr, Home, Kind, LoopForm, Op, Scalar, Shape, Stage, Statement, Type, Wave};

/// The most statements that one call runs.
const BUDGET: usize = 300;

impl Generator {
    pub(super) fn can_afford(&self, cost: usize) -> bool {
        self.frame.cost + cost * self.frame.repeats <= BUDGET
    }

    /// Statements whose variables stay in scope. `depth` is how far they may nest.
    pub(super) fn statements(&mut self, count: usize, depth: u32) -> Vec<Statement> {
        (0..count).map(|_| self.statement(depth)).collect()
    }

    /// A scope, which may end in a jump.
    fn block(&mut self, depth: u32) -> Vec<Statement> {
        let outer = self.scope.len();
        let count = self.random.usize(1..4);
        let mut block = self.statements(count, depth);
        match (self.random.u32(..8), self.frame.result) {
            (0 | 1, _) if self.frame.in_loop || self.frame.in_switch => block.push(Statement::new(Kind::Break, [])),
            (2, _) if self.frame.in_loop => block.push(Statement::new(Kind::Continue, [])),
            (4, _) if self.frame.may_end => block.push(self.ending()),
            (3, Some(ty)) => block.push(Statement::new(Kind::Return, [self.expression(ty, 1)])),
            _ => {}
        }
        self.scope.truncate(outer);
        block
    }

    fn statement(&mut self, depth: u32) -> Statement {
        self.frame.cost += self.frame.repeats;
        let may_nest = depth > 0 && self.can_afford(8);
        let statement = match self.random.u32(..16) {
            0..5 => self.assignment(),
            5..8 => self.call(None, 1).map(|call| self.declaration(call)),
            8 if !self.frame.is_pure => {
                let ty = Type::Numeric(self.scalar(), Shape::Single);
                Some(Statement::new(Kind::Observe, [self.expression(ty, 3)]))
            }
            9 | 10 if may_nest => Some(self.branch(depth - 1)),
            11 | 12 if may_nest => Some(self.repetition(depth - 1)),
            13 if may_nest => Some(self.switch(depth - 1)),
            14 | 15 if self.program.stage == Stage::AnyHit => self.call(None, 1).map(|call| self.declaration(call)),
            14 if !self.frame.is_pure && !self.frame.in_switch => Some(self.wave_operation()),
            _ => None,
        };
        statement.unwrap_or_else(|| {
            let ty = self.any_type();
            let is_listed = matches!(ty, Type::Aggregate(_)) && self.program.size(ty) <= 40 && self.random.bool();
            let value = if is_listed { self.construct(ty, 0) } else { self.expression(ty, 2) };
            self.declaration(value)
        })
    }

    fn ending(&mut self) -> Statement {
        self.frame.can_end = true;
        Statement::new(Kind::EndShader(self.pick(&["IgnoreHit", "AcceptHitAndEndSearch"])), [])
    }

    /// Writes a variable, and then ends the shader in some threads.
    pub(super) fn write_and_end(&mut self, variable: usize) -> [Statement; 2] {
        let target = self.whole(variable);
        let value = self.expression(target.ty, 2);
        let condition = self.expression(Type::BOOL, 2);
        let branch = Statement { blocks: vec![vec![self.ending()], vec![]], ..Statement::new(Kind::If, [condition]) };
        [Statement::new(Kind::Assign(None), [target, value]), branch]
    }

    fn wave_operation(&mut self) -> Statement {
        self.frame.has_wave_operations = true;
        let operation = self.pick(&[Wave::ActiveSum, Wave::ActiveMax, Wave::PrefixSum, Wave::ReadLaneFirst]);
        Statement::new(Kind::ObserveWave(operation), [self.expression(Type::UINT, 1)])
    }

    fn declaration(&mut self, value: Expr) -> Statement {
        Statement::new(Kind::Declare(self.declare(value.ty, Home::Local)), [value])
    }

    fn assignment(&mut self) -> Option<Statement> {
        let target = self.place(None, true, 1)?;
        let op = match target.ty {
            Type::Numeric(scalar @ (Scalar::Signed(_) | Scalar::Unsigned(_)), _) if self.random.bool() => {
                Some(self.operator(scalar)).filter(|op| !matches!(op, Binary::Min | Binary::Max))
            }
            _ => None,
        };
        let value = self.expression(target.ty, 2);
        Some(Statement::new(Kind::Assign(op), [target, value]))
    }

    fn branch(&mut self, depth: u32) -> Statement {
        let mut condition = self.expression(Type::BOOL, 2);
        // The right side of `&&` and `||` is the one place in an expression where an effect is ordered.
        if let Some(call) = self.one_in(4).then(|| self.call(None, 0)).flatten()
            && matches!(call.ty, Type::Numeric(..))
        {
            let right = Expr::new(Type::BOOL, Op::Any, [call]);
            condition = Expr::new(Type::BOOL, Op::ShortCircuit(self.random.bool()), [condition, right]);
        }
        let then = self.block(depth);
        let otherwise = match self.random.u32(..8) {
            0..2 => vec![self.branch(depth)],
            2..5 => self.block(depth),
            _ => vec![],
        };
        let attribute = self.pick(&["", "", "[branch] ", "[flatten] "]);
        Statement { kind: Kind::If, attribute, exprs: vec![condition], blocks: vec![then, otherwise] }
    }

    fn repetition(&mut self, depth: u32) -> Statement {
        use LoopForm::*;
        let most = self.random.i64(1..=5);
        let is_fixed = self.random.bool();
        let count = if is_fixed { Expr::constant(Type::UINT, most) } else { self.expression(Type::UINT, 1) };
        let attribute = self.pick(&["", "[loop] ", if is_fixed { "[unroll] " } else { "" }]);
        let form = self.pick(&[For, For, Backwards, Endless, While, DoWhile]);
        let outer = self.frame.clone();
        let counter = self.declare(Type::UINT, Home::Counter);
        self.frame.repeats *= most as usize;
        self.frame.in_loop = true;
        let blocks = vec![self.block(depth)];
        (self.frame.repeats, self.frame.in_loop) = (outer.repeats, outer.in_loop);
        self.scope.pop();
        Statement { kind: Kind::Loop { counter, most, form }, attribute, exprs: vec![count], blocks }
    }

    fn switch(&mut self, depth: u32) -> Statement {
        // LLVM narrows a switch to the width of its mask. The upper half is filled, so that the mask matters.
        let mask = if self.program.has_minimum_precision { 0xffff } else { self.pick(&[7, 7, 0xff, 0xffff]) };
        let factors = [self.expression(Type::UINT, 1), Expr::constant(Type::UINT, 0x10001)];
        let selector = Expr::new(Type::UINT, Op::Binary(Binary::Multiply), factors);
        let mut labels: Vec<_> = (0..4).chain([mask - 1]).map(Some).chain([None]).collect();
        self.random.shuffle(&mut labels);
        labels.truncate(self.random.usize(1..=4));
        let was_in_switch = std::mem::replace(&mut self.frame.in_switch, true);
        let blocks = labels.iter().map(|_| self.block(depth)).collect();
        self.frame.in_switch = was_in_switch;
        let attribute = self.pick(&["", "", "[branch] ", "[flatten] ", "[forcecase] "]);
        Statement { kind: Kind::Switch { mask, labels }, attribute, exprs: vec![selector], blocks }
    }

    /// Observes every scalar of a place.
    pub(super) fn observe_all(&mut self, place: Expr, block: &mut Vec<Statement>) {
        let fields = self.program.fields(place.ty).to_vec();
        for (i, &field) in fields.iter().enumerate() {
            self.observe_all(Expr::new(field, Op::Field(i), [place.clone()]), block);
        }
        if let Some((element, length)) = self.program.elements(place.ty) {
            let counter = self.declare(Type::UINT, Home::Counter);
            let most = length as i64;
            let mut body = vec![];
            self.observe_all(Expr::new(element, Op::Index, [place, self.whole(counter)]), &mut body);
            block.push(Statement {
                kind: Kind::Loop { counter, most, form: LoopForm::For },
                attribute: self.pick(&["", "[loop] ", if length <= 4 { "[unroll] " } else { "" }]),
                exprs: vec![Expr::constant(Type::UINT, most)],
                blocks: vec![body],
            });
        } else if fields.is_empty() {
            block.push(Statement::new(Kind::Observe, [place]));
        }
    }
}
