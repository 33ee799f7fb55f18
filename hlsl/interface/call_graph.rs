//! Which functions call which, in any branch. A function is read only when a question leads to it.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::hir::{ExprId, ExprKind, FunctionId, GlobalId, GlobalKind, Modifiers, Program, Stmt, StmtKind};

pub(super) struct CallGraph<'a> {
    program: &'a Program,
    nodes: RefCell<FxHashMap<FunctionId, Rc<Node>>>,
    static_resources: OnceCell<FxHashSet<GlobalId>>,
}

/// What the body of one function names.
#[derive(Default)]
struct Node {
    callees: Vec<FunctionId>,
    globals: Vec<GlobalId>,
}

impl<'a> CallGraph<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, nodes: RefCell::default(), static_resources: OnceCell::new() }
    }

    /// The functions that `id` calls, directly or not.
    pub fn reachable(&self, id: FunctionId) -> FxHashSet<FunctionId> {
        let mut found = FxHashSet::default();
        let mut waiting = vec![id];
        while let Some(caller) = waiting.pop() {
            waiting.extend(self.node(caller).callees.iter().filter(|&&callee| found.insert(callee)));
        }
        found
    }

    /// The first function that calls itself directly, among those that `id` calls.
    pub fn first_recursive_callee(&self, id: FunctionId) -> Option<FunctionId> {
        self.reachable(id).into_iter().filter(|&callee| self.node(callee).callees.contains(&callee)).min()
    }

    /// The statics that hold objects and are not `const`, among those that `id` or its callees name.
    pub fn static_resources(&self, id: FunctionId) -> BTreeSet<GlobalId> {
        let program = self.program;
        let all = self.static_resources.get_or_init(|| {
            let ids = (0..program.globals.len() as u32).map(GlobalId);
            ids.filter(|&id| program[id].kind == GlobalKind::Static)
                .filter(|&id| !program[id].modifiers.contains(Modifiers::CONST))
                .filter(|&id| program.types.holds_objects(program[id].ty))
                .collect()
        });
        let mut named = BTreeSet::new();
        if !all.is_empty() {
            for function in self.reachable(id).into_iter().chain([id]) {
                named.extend(self.node(function).globals.iter().filter(|global| all.contains(global)));
            }
        }
        named
    }

    fn node(&self, id: FunctionId) -> Rc<Node> {
        let read = || {
            let mut node = Node::default();
            self.program[id].body.iter().for_each(|body| node.add_statement(self.program, body));
            node.callees.sort_unstable();
            node.callees.dedup();
            Rc::new(node)
        };
        Rc::clone(self.nodes.borrow_mut().entry(id).or_insert_with(read))
    }
}

impl Node {
    fn add_statement(&mut self, program: &Program, statement: &Stmt) {
        let expressions = match statement.kind {
            StmtKind::Expr(value)
            | StmtKind::If { condition: value, .. }
            | StmtKind::Switch { selector: value, .. } => [Some(value), None],
            StmtKind::Declare(_, value) | StmtKind::Return(value) => [value, None],
            StmtKind::DeclareStatic(global) => [program[global].init, None],
            StmtKind::Loop(ref repeated) => [repeated.condition, repeated.step],
            StmtKind::Block(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Discard => [None, None],
        };
        expressions.into_iter().flatten().for_each(|id| self.add_expression(program, id));
        for_each_inner(statement, |inner| self.add_statement(program, inner));
    }

    fn add_expression(&mut self, program: &Program, id: ExprId) {
        match program[id].kind {
            ExprKind::Call { function, .. } => self.callees.push(function),
            ExprKind::Global(global) => self.globals.push(global),
            _ => {}
        }
        program[id].kind.for_each_operand(|operand| self.add_expression(program, operand));
    }
}

/// Visits the statements directly inside one.
pub(super) fn for_each_inner(statement: &Stmt, mut visit: impl FnMut(&Stmt)) {
    match &statement.kind {
        StmtKind::Block(statements) => statements.iter().for_each(visit),
        StmtKind::If { then, otherwise, .. } => [then].into_iter().chain(otherwise).for_each(|inner| visit(inner)),
        StmtKind::Loop(repeated) => visit(&repeated.body),
        StmtKind::Switch { cases, .. } => cases.iter().flat_map(|case| &case.body).for_each(visit),
        _ => {}
    }
}
