//! `-Wuninitialized`: finds reads of local variables, scalar by scalar, on a path where nothing has set them.
//!
//! It gives up certainty to avoid false alarms: a loop is taken to run at least once, a write at a run-time index sets
//! every element, and passing a variable as `inout` or calling its method sets all of it.

use std::mem::take;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::hir::{
    Case, Direction, ExprId, ExprKind, Function, Literal, LocalId, Loop, Modifiers, Program, Stmt, StmtKind,
};
use crate::types::{Type, TypeId};
use crate::{Diagnostic, Group, Span};

/// Larger variables are not followed.
const MOST_SCALARS: u32 = 1024;

/// Nor is a variable that would bring those in scope above this many scalars, so that a branch takes bounded time.
const MOST_SCALARS_IN_SCOPE: u32 = 16_384;

/// The scalars that some path to a point leaves unset, a bit for each. It is empty where no path leads.
#[derive(Clone, Default)]
struct Unset(Vec<u64>);

impl Unset {
    fn contains(&self, bit: u32) -> bool {
        self.0.get(bit as usize / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
    }

    fn put(&mut self, bit: u32, is_unset: bool) {
        let index = bit as usize / 64;
        self.0.resize(self.0.len().max(index + 1), 0);
        self.0[index] = self.0[index] & !(1 << (bit % 64)) | u64::from(is_unset) << (bit % 64);
    }

    fn join(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }
}

/// Warns once for each variable of an accepted program that can be read before it is set.
pub(super) fn warn(program: &Program, diagnostics: &mut Vec<Diagnostic>) {
    let mut sizes = FxHashMap::default();
    for function in &program.functions {
        let Some(body) = &function.body else { continue };
        let mut walk = Walk {
            program,
            function,
            diagnostics,
            sizes: &mut sizes,
            unset: Unset::default(),
            at_breaks: Unset::default(),
            at_continues: Unset::default(),
            bits: FxHashMap::default(),
            next_bit: 0,
            reported: FxHashSet::default(),
        };
        walk.outputs().into_iter().for_each(|parameter| walk.declare(parameter));
        walk.statement(body);
        walk.leave(body.span.last_character());
    }
}

/// Part of a local variable.
struct Place {
    local: LocalId,
    /// The bits of the scalars that it covers, once for each value of its run-time indices.
    choices: Vec<Vec<u32>>,
}

impl Place {
    fn narrow(self, pick: impl Fn(&[u32]) -> Vec<u32>) -> Self {
        Self { choices: self.choices.iter().map(|scalars| pick(scalars)).collect(), ..self }
    }

    fn slice(self, start: u32, length: u32) -> Self {
        self.narrow(|scalars| scalars.iter().copied().skip(start as usize).take(length as usize).collect())
    }
}

struct Walk<'a> {
    program: &'a Program,
    function: &'a Function,
    diagnostics: &'a mut Vec<Diagnostic>,
    sizes: &'a mut FxHashMap<TypeId, u32>,
    unset: Unset,
    at_breaks: Unset,
    at_continues: Unset,
    /// Those of each variable that is followed. The end of its block frees them.
    bits: FxHashMap<LocalId, Range<u32>>,
    next_bit: u32,
    reported: FxHashSet<LocalId>,
}

impl Walk<'_> {
    /// The `out` parameters. A mesh shader need not fill its arrays.
    fn outputs(&self) -> Vec<LocalId> {
        let mesh = Modifiers::INDICES | Modifiers::VERTICES | Modifiers::PRIMITIVES;
        let parameters = (0..).zip(&self.function.parameters).zip(&self.function.locals);
        parameters
            .filter(|((_, parameter), local)| {
                parameter.direction == Direction::Out && !local.modifiers.intersects(mesh)
            })
            .map(|((index, _), _)| LocalId(index))
            .collect()
    }

    /// How many numbers a type holds.
    fn size(&mut self, ty: TypeId) -> u32 {
        if let Some(&size) = self.sizes.get(&ty) {
            return size;
        }
        let types = &self.program.types;
        let size = match (types.get(ty), types.numeric(ty)) {
            (_, Some((_, count))) => count,
            (Type::Array(element, length), _) => self.size(element).saturating_mul(length.unwrap_or(0)),
            _ => types.fields(ty).iter().map(|field| self.size(field.ty)).fold(0, u32::saturating_add),
        };
        self.sizes.insert(ty, size);
        size
    }

    fn declare(&mut self, local: LocalId) {
        let size = self.size(self.function.locals[local].ty);
        if size <= MOST_SCALARS && self.next_bit + size <= MOST_SCALARS_IN_SCOPE {
            let bits = self.next_bit..self.next_bit + size;
            self.next_bit = bits.end;
            bits.clone().for_each(|bit| self.unset.put(bit, true));
            self.bits.insert(local, bits);
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        let first_free_bit = self.next_bit;
        match &statement.kind {
            StmtKind::Block(statements) => {
                statements.iter().for_each(|inner| self.statement(inner));
                self.next_bit = first_free_bit;
            }
            StmtKind::Expr(expr) => drop(self.place(*expr)),
            &StmtKind::Declare(local, None) => self.declare(local),
            // Only its own initializer can find it unset.
            &StmtKind::Declare(local, Some(value)) => {
                self.declare(local);
                self.read(value);
                self.bits.remove(&local);
                self.next_bit = first_free_bit;
            }
            StmtKind::If { condition, then, otherwise, .. } => self.branch(
                *condition,
                |walk| walk.statement(then),
                |walk| otherwise.iter().for_each(|otherwise| walk.statement(otherwise)),
            ),
            StmtKind::Loop(inner) => self.first_iteration(inner),
            StmtKind::Switch { selector, cases, .. } => self.switch(*selector, cases),
            StmtKind::Break => self.at_breaks.join(&take(&mut self.unset)),
            StmtKind::Continue => self.at_continues.join(&take(&mut self.unset)),
            StmtKind::Return(value) => {
                value.iter().for_each(|&value| self.read(value));
                self.leave(statement.span);
            }
            StmtKind::Discard => self.unset = Unset::default(),
            StmtKind::DeclareStatic(_) => {}
        }
    }

    fn constant(&self, expr: ExprId) -> Option<i64> {
        match self.program[expr].kind {
            ExprKind::Literal(Literal::Int(value)) => Some(value),
            ExprKind::Literal(Literal::Bool(value)) => Some(value.into()),
            ExprKind::Convert(inner) => self.constant(inner),
            _ => None,
        }
    }

    fn branch(&mut self, condition: ExprId, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        self.read(condition);
        match self.constant(condition) {
            Some(0) => otherwise(self),
            Some(_) => then(self),
            None => {
                let before = self.unset.clone();
                then(self);
                let after_then = std::mem::replace(&mut self.unset, before);
                otherwise(self);
                self.unset.join(&after_then);
            }
        }
    }

    /// Later iterations start with no more unset than the first.
    fn first_iteration(&mut self, Loop { condition, tests_first, body, step, .. }: &Loop) {
        let outer = (take(&mut self.at_breaks), take(&mut self.at_continues));
        condition.iter().filter(|_| *tests_first).for_each(|&condition| self.read(condition));
        self.statement(body);
        self.unset.join(&take(&mut self.at_continues));
        step.iter().chain(condition).for_each(|&expr| self.read(expr));
        if condition.is_none_or(|condition| self.constant(condition).is_some_and(|value| value != 0)) {
            self.unset = Unset::default();
        }
        self.unset.join(&take(&mut self.at_breaks));
        (self.at_breaks, self.at_continues) = outer;
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case]) {
        self.read(selector);
        let outer_breaks = take(&mut self.at_breaks);
        let before = take(&mut self.unset);
        for case in cases {
            self.unset.join(&before);
            case.body.iter().for_each(|statement| self.statement(statement));
        }
        if !cases.iter().any(|case| case.labels.contains(&None)) {
            self.unset.join(&before);
        }
        self.unset.join(&take(&mut self.at_breaks));
        self.at_breaks = outer_breaks;
    }

    /// The caller reads the `out` parameters.
    fn leave(&mut self, span: Span) {
        let unset = take(&mut self.unset);
        for parameter in self.outputs() {
            if let Some(bit) = self.bits.get(&parameter).and_then(|bits| bits.clone().find(|&bit| unset.contains(bit)))
            {
                self.report(parameter, bit, span, "may not be set when the function returns here");
            }
        }
    }

    fn read(&mut self, expr: ExprId) {
        let Some(Place { local, choices }) = self.place(expr) else { return };
        let first_unset = |scalars: &Vec<u32>| scalars.iter().copied().find(|&at| self.unset.contains(at));
        if let Some([scalar, ..]) = choices.iter().map(first_unset).collect::<Option<Vec<_>>>().as_deref() {
            self.report(local, *scalar, self.program[expr].span, "may be read here before it is set");
        }
    }

    fn write(&mut self, place: Option<Place>) {
        place.into_iter().flat_map(|place| place.choices).flatten().for_each(|bit| self.unset.put(bit, false));
    }

    /// Evaluates an expression. If it is part of a local variable, that part is returned without being read.
    fn place(&mut self, expr: ExprId) -> Option<Place> {
        let program = self.program;
        let ty = program[expr].ty;
        match program[expr].kind {
            ExprKind::Local(local) => Some(Place { local, choices: vec![self.bits.get(&local)?.clone().collect()] }),
            ExprKind::Field(base, field) | ExprKind::BitField { base, field, .. } => {
                let place = self.place(base)?;
                let fields = program.types.fields(program[base].ty).iter().take(field as usize + 1);
                let sizes: Vec<u32> = fields.map(|field| self.size(field.ty)).collect();
                let (&length, earlier) = sizes.split_last()?;
                Some(place.slice(earlier.iter().copied().fold(0, u32::saturating_add), length))
            }
            ExprKind::Index(base, index) => {
                let place = self.place(base);
                let size = self.size(ty).max(1);
                self.read(index);
                let Place { local, choices } = place?;
                let elements = choices.iter().flat_map(|scalars| scalars.chunks(size as usize)).map(<[u32]>::to_vec);
                Some(match self.constant(index) {
                    Some(index) => Place { local, choices }.slice((index as u32).saturating_mul(size), size),
                    None => Place { local, choices: elements.collect() },
                })
            }
            ExprKind::Swizzle(base, ref picks) => Some(
                self.place(base)?
                    .narrow(|scalars| picks.iter().filter_map(|&at| scalars.get(usize::from(at)).copied()).collect()),
            ),
            ExprKind::Convert(inner) => {
                let place = self.place(inner)?;
                Some(match (program.types.get(program[inner].ty), program.types.get(ty)) {
                    (Type::Matrix { columns: stride, .. }, Type::Matrix { rows, columns, .. }) => place.narrow(|all| {
                        let kept_rows = all.chunks(stride as usize).take(rows as usize);
                        kept_rows.flat_map(|row| row.iter().copied().take(columns as usize)).collect()
                    }),
                    _ => place.slice(0, self.size(ty)),
                })
            }
            _ => {
                self.operation(expr);
                None
            }
        }
    }

    fn operation(&mut self, expr: ExprId) {
        let program = self.program;
        match program[expr].kind {
            ExprKind::Unary(_, operand) | ExprKind::Step { target: operand, .. } => self.read(operand),
            ExprKind::Binary(_, left, right)
            | ExprKind::Comma(left, right)
            | ExprKind::CompoundAssign { value: left, target: right, .. }
            // The right side usually guards what it sets: `a && find(x)` before a read of `x`.
            | ExprKind::And(left, right)
            | ExprKind::Or(left, right) => [left, right].into_iter().for_each(|operand| self.read(operand)),
            ExprKind::Conditional(condition, then, otherwise) | ExprKind::Select(condition, then, otherwise) => {
                self.branch(condition, |walk| walk.read(then), |walk| walk.read(otherwise));
            }
            ExprKind::Assign(target, value) => {
                self.read(value);
                let place = self.place(target);
                self.write(place);
            }
            ExprKind::Temporary(operand) => self.read(operand),
            ExprKind::List(ref operands) => operands.iter().for_each(|&operand| self.read(operand)),
            ExprKind::Call { function, this, ref arguments } => {
                let directions = program[function].parameters.iter().map(|parameter| parameter.direction);
                self.call(this, arguments.iter().copied().zip(directions));
            }
            ExprKind::Intrinsic(ref call) => {
                self.call(call.this, call.arguments.iter().map(|argument| (argument.value, argument.direction)));
            }
            _ => {}
        }
    }

    fn call(&mut self, this: Option<ExprId>, arguments: impl Iterator<Item = (ExprId, Direction)>) {
        let mut written = Vec::new();
        for (argument, direction) in this.map(|this| (this, Direction::InOut)).into_iter().chain(arguments) {
            match direction {
                Direction::In => self.read(argument),
                _ => written.push(self.place(argument)),
            }
        }
        written.into_iter().for_each(|place| self.write(place));
    }

    fn report(&mut self, local: LocalId, bit: u32, span: Span, problem: &str) {
        if self.reported.insert(local) {
            let scalar = bit - self.bits[&local].start;
            let variable = &self.function.locals[local];
            let message =
                format!("`{}{}` {problem}", &self.program.names[variable.name], self.path(variable.ty, scalar));
            let warning = Diagnostic::warning(Group::Uninitialized, span, message);
            self.diagnostics.push(warning.with_label(variable.span, "it is declared here"));
        }
    }

    /// What follows a variable's name to reach one of its scalars, such as `.lights[2].x`.
    fn path(&mut self, ty: TypeId, mut scalar: u32) -> String {
        let program = self.program;
        match program.types.get(ty) {
            Type::Vector(_, ..=4) => format!(".{}", ['x', 'y', 'z', 'w'][scalar as usize]),
            Type::Vector(..) => format!("[{scalar}]"),
            Type::Matrix { columns, .. } => format!("[{}][{}]", scalar / columns, scalar % columns),
            Type::Array(element, _) => {
                let size = self.size(element);
                format!("[{}]{}", scalar / size, self.path(element, scalar % size))
            }
            _ => {
                for field in program.types.fields(ty) {
                    match scalar.checked_sub(self.size(field.ty)) {
                        Some(rest) => scalar = rest,
                        None if field.is_base || !field.bit_fields.is_empty() => return self.path(field.ty, scalar),
                        None => return format!(".{}{}", &program.names[field.name], self.path(field.ty, scalar)),
                    }
                }
                String::new()
            }
        }
    }
}
