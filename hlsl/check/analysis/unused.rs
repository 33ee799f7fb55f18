//! `-Wunused-…`: variables, parameters and functions that nothing names.

use crate::check::Checker;
use crate::hir::{AttributeKind, ExprKind, FunctionId, GlobalKind, Modifiers};
use crate::{Diagnostic, Group, sym};

impl Checker<'_> {
    /// Every use of a name leaves a node in the list of expressions, even if the typed tree has only its value.
    pub(super) fn warn_of_unused_locals(&mut self, id: FunctionId, first_expr: usize) {
        let locals = &self.context.body.locals;
        let mut is_used = vec![false; locals.len()];
        for expr in &self.program.exprs[first_expr..] {
            // The methods of a struct in this function have locals of their own.
            if let ExprKind::Local(local) = expr.kind
                && let Some(is_used) = is_used.get_mut(local.0 as usize)
            {
                *is_used = true;
            }
        }
        let parameters = &self.program[id].parameters;
        let unused = locals.iter().enumerate().filter(|&(index, local)| !is_used[index] && local.name != sym::EMPTY);
        let warnings = unused.filter_map(|(index, local)| {
            let (group, kind) = match parameters.get(index) {
                None => (Group::UnusedVariable, "variable"),
                Some(parameter) if parameter.attributes.iter().any(|it| it.kind == AttributeKind::MaybeUnused) => {
                    return None;
                }
                Some(_) => (Group::UnusedParameter, "parameter"),
            };
            let message = format!("the {kind} `{}` is not used", self.text(local.name));
            Some(Diagnostic::warning(group, local.span, message))
        });
        warnings.collect::<Vec<_>>().into_iter().for_each(|warning| self.report(warning));
    }

    /// Warns of statics. The driver drops what is said of those in headers, which other sources may use.
    pub(super) fn warn_of_unused_globals(&mut self) {
        let program = &self.program;
        let mut is_used = vec![false; program.globals.len()];
        let mut is_called = vec![false; program.functions.len()];
        for expr in &program.exprs {
            match expr.kind {
                ExprKind::Global(global) => is_used[global.0 as usize] = true,
                ExprKind::Call { function, .. } => is_called[function.0 as usize] = true,
                _ => {}
            }
        }
        let mut warn = |group, kind, name, span| {
            let message = format!("the {kind} `{}` is not used", &program.names[name]);
            self.diagnostics.push(Diagnostic::warning(group, span, message));
        };
        for (global, _) in program.globals.iter().zip(is_used).filter(|(_, is_used)| !is_used) {
            let is_static = global.kind == GlobalKind::Static && global.modifiers.contains(Modifiers::STATIC);
            let group = match global.modifiers.contains(Modifiers::CONST) {
                _ if global.kind == GlobalKind::StaticLocal => Group::UnusedVariable,
                _ if !is_static || !global.scope.segments.is_empty() => continue,
                true => Group::UnusedConstVariable,
                false => Group::UnusedStaticVariable,
            };
            warn(group, "variable", global.name, global.span);
        }
        for (function, _) in program.functions.iter().zip(is_called).filter(|(_, is_called)| !is_called) {
            let is_static = function.modifiers & (Modifiers::STATIC | Modifiers::INLINE) == Modifiers::STATIC;
            // A call in a template that has no instance may leave no node.
            if is_static && function.scope.segments.is_empty() && self.templates.is_empty() {
                warn(Group::UnusedFunction, "function", function.name, function.span);
            }
        }
    }
}
