//! The rules for calls of a program's own functions. Like those for intrinsics, they hold only for code that is emitted.

use dxil::ShaderModel;
use rustc_hash::FxHashSet;

use super::call_graph::CallGraph;
use super::convention::Convention;
use super::target::Target;
use crate::hir::{AttributeKind, FunctionId, Program, Stmt};
use crate::layout::Layouts;
use crate::{Diagnostic, Span};

/// What the code of one program may do for one target.
pub struct Rules<'a> {
    pub(super) program: &'a Program,
    pub(super) model: ShaderModel,
    pub(super) payload_qualifiers: bool,
    /// The functions that are not inlined.
    outlined: FxHashSet<FunctionId>,
    pub(super) calls: CallGraph<'a>,
    pub(super) layouts: Layouts,
}

impl<'a> Rules<'a> {
    pub(super) fn new(program: &'a Program, target: &Target) -> Self {
        let mut rules = Self {
            program,
            model: target.model,
            payload_qualifiers: target.payload_qualifiers,
            outlined: FxHashSet::default(),
            calls: CallGraph::new(program),
            layouts: Layouts::default(),
        };
        if target.model.is_library() {
            let functions = (0..program.functions.len() as u32).map(FunctionId);
            rules.outlined = functions.filter(|&id| program[id].body.is_none() || rules.honours_noinline(id)).collect();
        }
        rules
    }

    fn honours_noinline(&self, id: FunctionId) -> bool {
        let types = &self.program.types;
        if !self.program[id].attributes.iter().any(|attribute| attribute.kind == AttributeKind::NoInline) {
            return false;
        }
        let convention = Convention::of(self.program, id);
        // A recursive function is inlined, which finds out whether it really calls itself.
        convention.is_possible(types, self.model)
            && !convention.passes_narrow_grid(types)
            && !self.calls.reachable(id).contains(&id)
    }

    /// Whether a call is left for the linker or the driver: in a library, of what is external or `[noinline]`.
    pub fn stays_a_call(&self, callee: FunctionId) -> bool {
        self.outlined.contains(&callee)
    }

    /// Whether any call may be left in a function once all others are inlined.
    pub fn keeps_calls(&self, id: FunctionId) -> bool {
        !self.outlined.is_empty() && !self.calls.reachable(id).is_disjoint(&self.outlined)
    }

    /// Checks that a function which is not inlined can be given its arguments.
    pub fn check_convention(&self, id: FunctionId) -> Result<(), Box<Diagnostic>> {
        if Convention::of(self.program, id).is_possible(&self.program.types, self.model) {
            return Ok(());
        }
        let name = self.name_of(id);
        let what = if self.model.is_offline() { "an object other than a resource" } else { "an object" };
        let message = format!("`{name}` is exported or external, so it cannot take or return {what}");
        Err(Diagnostic::error(self.program[id].span, message).into())
    }

    /// The body that takes the place of a call at `span`.
    pub fn body_to_inline(&self, callee: FunctionId, span: Span) -> Result<&'a Stmt, Box<Diagnostic>> {
        let undefined = || Diagnostic::error(span, format!("`{}` is called but never defined", self.name_of(callee)));
        self.program[callee].body.as_ref().ok_or_else(|| undefined().into())
    }

    /// The error for a call, at `span`, of a function that is already being inlined.
    pub fn recursive_call(&self, callee: FunctionId, span: Span) -> Diagnostic {
        self.recursion(callee).with_label(span, "it is called again here")
    }

    pub(super) fn recursion(&self, id: FunctionId) -> Diagnostic {
        let message = format!("`{}` calls itself, and shaders cannot recurse", self.name_of(id));
        Diagnostic::error(self.program[id].span, message)
    }

    fn name_of(&self, id: FunctionId) -> &str {
        &self.program.names[self.program[id].name]
    }
}
