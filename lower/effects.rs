//! What a function, loop or expression may read and write, found without running it.
//!
//! Lowering uses this to bind unchanging variables to their values, to pass arguments without
//! copies, and to make phis only for what a loop changes. Every answer errs towards "may".

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use hlsl::Diagnostic;
use hlsl::hir::{
    Direction, ExprId, ExprKind, Function, FunctionId, GlobalId, GlobalKind, LocalId, Loop, Modifiers, Program, Stmt,
    StmtKind,
};
use rustc_hash::FxHashMap;

use super::bit_set::BitSet;
use super::limits::{DEEPEST_CALLS, DEEPEST_NESTING, too_deeply_nested, too_many_nested_calls, with_stack};
use super::syntax::{Fields, Named, root};

/// The effects of some code and of everything that it calls.
#[derive(Debug, Default)]
pub struct Effects {
    /// The parts of variables that are written, other than by their initialisers. Globals are listed only for a loop.
    pub writes: BTreeSet<(Named, Fields)>,
    /// The globals that are named, and those that are written. These are bits, since each function of a long chain of
    /// calls has those of all below it.
    globals: BitSet,
    written_globals: BitSet,
    /// The parts of globals that are written, as indices of [`Analysis::global_parts`].
    written_parts: BitSet,
    /// The locals whose own storage an intrinsic needs, so that a copy will not do.
    pub pinned: BTreeSet<LocalId>,
    /// The locals that one case of a switch declares and another uses.
    pub shared_by_cases: BTreeSet<LocalId>,
    /// The functions that are called.
    pub calls: BTreeSet<FunctionId>,
    /// Whether a local or `this` is named.
    pub names_locals: bool,
    /// Whether anything built in is called.
    pub calls_intrinsics: bool,
    /// Whether a method of a built-in object is called, which may write to a resource.
    pub calls_methods: bool,
    /// Whether there is a `break` or `return`, other than in callees.
    pub has_exits: bool,
}

impl Effects {
    pub fn writes(&self, named: Named) -> bool {
        match named {
            Named::Global(global) => self.written_globals.contains(global.0),
            _ => self.writes_to(named).next().is_some(),
        }
    }

    pub fn names(&self, global: GlobalId) -> bool {
        self.globals.contains(global.0)
    }

    pub fn globals(&self) -> impl Iterator<Item = GlobalId> {
        self.globals.iter().map(GlobalId)
    }

    fn writes_to(&self, named: Named) -> impl Iterator<Item = &Fields> {
        self.writes.range((named, Fields::new())..).take_while(move |write| write.0 == named).map(|write| &write.1)
    }

    /// Whether the code is made of literals and operators alone, and so gives a constant.
    pub fn is_self_contained(&self) -> bool {
        !self.names_locals && !self.calls_intrinsics && self.calls.is_empty() && self.globals.is_empty()
    }

    pub fn written_globals(&self) -> impl Iterator<Item = GlobalId> {
        self.written_globals.iter().map(GlobalId)
    }
}

/// Answers questions about effects.
pub struct EffectsCache<'a>(RefCell<Analysis<'a>>);

impl<'a> EffectsCache<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self(RefCell::new(Analysis::new(program)))
    }

    pub fn of_function(&self, id: FunctionId) -> Rc<Effects> {
        self.0.borrow_mut().of_function(id)
    }

    pub fn of_loop(&self, repeated: &Loop) -> Effects {
        self.0.borrow_mut().of_loop(repeated)
    }

    pub fn of_expression(&self, id: ExprId) -> Effects {
        self.0.borrow_mut().of_expression(id)
    }

    pub fn waits_for_declaration(&self, id: GlobalId) -> bool {
        self.0.borrow_mut().waits_for_declaration(id)
    }

    /// The statics whose initialisers may write something, and so run whether or not a function names them.
    pub fn statics_with_effects(&self) -> Vec<GlobalId> {
        self.0.borrow_mut().statics_with_effects()
    }

    /// The limit at which a walk has stopped. No answer can be trusted then.
    pub fn excess(&self) -> Option<Diagnostic> {
        self.0.borrow().excess.clone()
    }
}

/// Finds effects, and remembers those of functions.
struct Analysis<'a> {
    program: &'a Program,
    functions: Vec<Option<Rc<Effects>>>,
    waits: FxHashMap<GlobalId, bool>,
    statics_with_effects: Option<Vec<GlobalId>>,
    /// Each part of a global that something writes, and the index of each.
    global_parts: Vec<(Named, Fields)>,
    part_indices: FxHashMap<(GlobalId, Fields), u32>,
    /// How many calls, and how many statements and expressions, the walk is inside of.
    calls: usize,
    nesting: u32,
    excess: Option<Diagnostic>,
}

impl<'a> Analysis<'a> {
    fn new(program: &'a Program) -> Self {
        let functions = vec![None; program.functions.len()];
        Self {
            program,
            functions,
            waits: FxHashMap::default(),
            statics_with_effects: None,
            global_parts: Vec::new(),
            part_indices: FxHashMap::default(),
            calls: 0,
            nesting: 0,
            excess: None,
        }
    }

    fn of_function(&mut self, id: FunctionId) -> Rc<Effects> {
        if let Some(known) = &self.functions[id.0 as usize] {
            return known.clone();
        }
        // Ends the walk of a recursive function, which is refused when it is inlined.
        self.functions[id.0 as usize] = Some(Rc::default());
        let function = &self.program[id];
        if self.calls == DEEPEST_CALLS || self.nesting >= DEEPEST_NESTING {
            let message = if self.calls == DEEPEST_CALLS { too_many_nested_calls() } else { too_deeply_nested() };
            self.excess.get_or_insert(Diagnostic::error(function.span, message));
            return Rc::default();
        }
        self.calls += 1;
        let effects = Rc::new(with_stack(|| self.walk(|walker| walker.function(function))));
        self.calls -= 1;
        self.functions[id.0 as usize] = Some(effects.clone());
        effects
    }

    fn of_loop(&mut self, repeated: &Loop) -> Effects {
        let mut effects = self.walk(|walker| walker.repeated(repeated));
        effects.writes.extend(effects.written_parts.iter().map(|part| self.global_parts[part as usize].clone()));
        effects
    }

    fn of_expression(&mut self, id: ExprId) -> Effects {
        self.walk(|walker| walker.expression(id))
    }

    fn statics_with_effects(&mut self) -> Vec<GlobalId> {
        if let Some(known) = &self.statics_with_effects {
            return known.clone();
        }
        let mut statics = Vec::new();
        for (global, id) in self.program.globals.iter().zip((0..).map(GlobalId)) {
            let is_variable = global.kind == GlobalKind::Static && !global.modifiers.contains(Modifiers::CONST);
            let Some(init) = global.init.filter(|_| is_variable) else { continue };
            let effects = self.of_expression(init);
            if effects.calls_methods || effects.written_globals().next().is_some() {
                statics.push(id);
            }
        }
        self.statics_with_effects.insert(statics).clone()
    }

    /// Whether a static local's initialiser must run at its declaration, and not when the shader starts.
    fn waits_for_declaration(&mut self, id: GlobalId) -> bool {
        let program = self.program;
        let Some(init) = program[id].init.filter(|_| program[id].kind == GlobalKind::StaticLocal) else { return false };
        if let Some(&known) = self.waits.get(&id) {
            return known;
        }
        let effects = self.of_expression(init);
        let may_change = |other: GlobalId| match program[other].kind {
            GlobalKind::Uniform(_) | GlobalKind::Subobject => false,
            _ => {
                other >= id || !program[other].modifiers.contains(Modifiers::CONST) || self.waits_for_declaration(other)
            }
        };
        let waits = effects.names_locals || effects.calls_methods || effects.globals().any(may_change);
        self.waits.insert(id, waits);
        waits
    }

    fn walk(&mut self, visit: impl FnOnce(&mut Walker<'_, 'a>)) -> Effects {
        let mut walker =
            Walker { analysis: self, effects: Effects::default(), out_of_case: BTreeSet::new(), declared: vec![] };
        visit(&mut walker);
        walker.effects
    }
}

struct Walker<'w, 'a> {
    analysis: &'w mut Analysis<'a>,
    effects: Effects,
    /// Locals declared by cases that have ended.
    out_of_case: BTreeSet<LocalId>,
    declared: Vec<LocalId>,
}

impl Walker<'_, '_> {
    fn function(&mut self, function: &Function) {
        match &function.body {
            Some(body) => self.statement(body),
            None => {
                let outputs = function.parameters.iter().zip(0..).filter(|(p, _)| p.direction != Direction::In);
                let outputs = outputs.map(|(_, i)| Named::Local(LocalId(i))).chain([Named::This]);
                self.effects.writes.extend(outputs.map(|named| (named, Fields::new())));
            }
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        self.analysis.nesting += 1;
        match &statement.kind {
            StmtKind::Block(statements) => statements.iter().for_each(|inner| self.statement(inner)),
            StmtKind::Expr(value) => self.expression(*value),
            StmtKind::Declare(local, init) => {
                self.declared.push(*local);
                self.expressions(*init);
            }
            StmtKind::DeclareStatic(global) => {
                self.effects.globals.insert(global.0);
                if let Some(init) = self.analysis.program[*global].init {
                    if self.analysis.waits_for_declaration(*global) {
                        self.write_global(*global, Fields::new());
                    }
                    self.expression(init);
                }
            }
            StmtKind::If { condition, then, otherwise, .. } => {
                self.expression(*condition);
                self.statement(then);
                otherwise.iter().for_each(|inner| self.statement(inner));
            }
            StmtKind::Loop(repeated) => self.repeated(repeated),
            StmtKind::Switch { selector, cases, .. } => {
                self.expression(*selector);
                for case in cases {
                    let before = self.declared.len();
                    case.body.iter().for_each(|inner| self.statement(inner));
                    self.out_of_case.extend(self.declared.drain(before..));
                }
            }
            StmtKind::Return(value) => {
                self.effects.has_exits = true;
                self.expressions(*value);
            }
            StmtKind::Break => self.effects.has_exits = true,
            StmtKind::Continue | StmtKind::Discard => {}
        }
        self.analysis.nesting -= 1;
    }

    fn repeated(&mut self, repeated: &Loop) {
        self.expressions(repeated.condition);
        self.statement(&repeated.body);
        self.expressions(repeated.step);
    }

    fn expressions(&mut self, ids: impl IntoIterator<Item = ExprId>) {
        ids.into_iter().for_each(|id| self.expression(id));
    }

    fn expression(&mut self, id: ExprId) {
        let program = self.analysis.program;
        match &program[id].kind {
            ExprKind::Local(local) => {
                self.effects.names_locals = true;
                if self.out_of_case.contains(local) {
                    self.effects.shared_by_cases.insert(*local);
                    self.effects.writes.insert((Named::Local(*local), Fields::new()));
                }
            }
            ExprKind::This => self.effects.names_locals = true,
            ExprKind::Global(global) => self.effects.globals.insert(global.0),
            ExprKind::Assign(target, _) | ExprKind::CompoundAssign { target, .. } | ExprKind::Step { target, .. } => {
                self.write(*target, &[]);
            }
            ExprKind::Call { function, this, arguments } => self.call(*function, *this, arguments),
            ExprKind::Intrinsic(call) => {
                self.effects.calls_intrinsics = true;
                self.effects.calls_methods |= call.this.is_some();
                if let Some(this) = call.this.filter(|_| call.intrinsic.writes_this()) {
                    self.write(this, &[]);
                }

                for argument in call.arguments.iter().filter(|argument| argument.direction != Direction::In) {
                    self.write(argument.value, &[]);
                    if argument.direction == Direction::Place {
                        self.pin(argument.value);
                    }
                }
            }
            _ => {}
        }
        self.analysis.nesting += 1;
        program[id].kind.for_each_operand(|operand| self.expression(operand));
        self.analysis.nesting -= 1;
    }

    fn call(&mut self, function: FunctionId, this: Option<ExprId>, arguments: &[ExprId]) {
        let callee = self.analysis.of_function(function);
        if self.effects.calls.insert(function) {
            self.effects.globals.insert_all(&callee.globals);
            self.effects.written_globals.insert_all(&callee.written_globals);
            self.effects.written_parts.insert_all(&callee.written_parts);
            self.effects.calls_methods |= callee.calls_methods;
        }
        if let Some(this) = this {
            callee.writes_to(Named::This).for_each(|fields| self.write(this, fields));
        }
        let parameters = &self.analysis.program[function].parameters;
        for ((parameter, &argument), local) in parameters.iter().zip(arguments).zip((0..).map(LocalId)) {
            if parameter.direction != Direction::In {
                self.write(argument, &[]);
            }
            if callee.pinned.contains(&local) {
                self.pin(argument);
            }
        }
    }

    /// Notes a write to the part `below` the place `target`.
    fn write(&mut self, target: ExprId, below: &[u32]) {
        if let Some((named, mut fields)) = root(self.analysis.program, target) {
            fields.extend_from_slice(below);
            match named {
                Named::Global(global) => self.write_global(global, fields),
                _ => drop(self.effects.writes.insert((named, fields))),
            }
        }
    }

    fn write_global(&mut self, global: GlobalId, fields: Fields) {
        let Analysis { global_parts, part_indices, .. } = self.analysis;
        let part = part_indices.entry((global, fields)).or_insert_with_key(|(_, fields)| {
            global_parts.push((Named::Global(global), fields.clone()));
            global_parts.len() as u32 - 1
        });
        self.effects.written_parts.insert(*part);
        self.effects.written_globals.insert(global.0);
    }

    fn pin(&mut self, target: ExprId) {
        if let Some((Named::Local(local), _)) = root(self.analysis.program, target) {
            self.effects.pinned.insert(local);
        }
    }
}
