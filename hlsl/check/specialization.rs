//! Explicit specializations and instantiations. A specialization is an ordinary declaration that takes the place of
//! one instance, so it must come before that instance is needed.

use super::function::Progress;
use super::ranking::most_specialized;
use super::record::State;
use super::scope::{Entity, Want};
use super::template::Pattern;
use super::{Checked, Checker, Reported};
use crate::ast::{self, BaseType, Decl, Ident, Name};
use crate::hir::{Function, FunctionId};
use crate::types::Type;
use crate::{Diagnostic, Span};

impl<'a> Checker<'a> {
    /// `template <> declaration`
    pub(super) fn explicit_specialization(&mut self, pattern: Pattern<'a>, name: &Name<'a>) -> Checked<()> {
        match (pattern.declaration, name.last.arguments) {
            (Decl::Function(function), _) => return self.specialize_function(function),
            // A member of one instance of a class template.
            (Decl::Template(_), _) | (_, None) => {}
            _ if pattern.record().is_some() => self.specialize_class(name)?,
            _ => return self.specialize_variable(pattern, name),
        }
        self.declaration(pattern.declaration);
        Ok(())
    }

    /// Keeps the template from defining the struct that `name` names.
    fn specialize_class(&mut self, name: &Name<'a>) -> Checked<()> {
        self.named_template(name)?;
        let ty = self.named_type(name)?.ty;
        let Type::Struct(id) = self.kind(ty) else {
            return self.fail(name.span(), format!("`{}` is not a class template", self.text(name.symbol())));
        };
        let record = &mut self.records[id];
        let Some(origin) = &mut record.origin else { return Ok(()) };
        if record.state != State::Declared && !origin.is_specialized {
            let instantiated = origin.instantiated_at;
            return self.too_late(name.last.ident, instantiated);
        }
        origin.is_specialized = true;
        Ok(())
    }

    fn specialize_variable(&mut self, pattern: Pattern<'a>, name: &Name<'a>) -> Checked<()> {
        let template = self.named_template(name)?;
        let written = self.explicit_arguments(name.last)?;
        let key = (template, self.all_arguments(template, &written, name.span())?);
        if self.instances.entities.contains_key(&key) {
            let message = format!("`{}` is already defined or used with these arguments", self.text(name.symbol()));
            return self.fail(name.span(), message);
        }
        let entity = self.instantiate_declaration(pattern, &[], name.span())?;
        self.instances.entities.insert(key, entity);
        Ok(())
    }

    fn specialize_function(&mut self, syntax: &'a ast::Function<'a>) -> Checked<()> {
        let scope = self.definition_scope(&syntax.name)?;
        let is_done = self.within(scope, |checker| {
            let Some((id, written)) = checker.named_instance(syntax)? else { return Ok(false) };
            checker.replace_instance(id, syntax.name.last.ident)?;
            checker.redeclare(id, written, syntax)?;
            checker.check_body_in_turn(id, syntax);
            Ok(true)
        })?;
        match is_done {
            true => Ok(()),
            // A plain method of one instance of a class template.
            false if syntax.name.qualifiers.iter().any(|segment| segment.arguments.is_some()) => {
                self.function_declaration(syntax)
            }
            false => self.no_such_instance(&syntax.name),
        }
    }

    /// Drops the body that a template gives a function, since a specialization of it follows.
    pub(super) fn replace_instance(&mut self, id: FunctionId, name: Ident) -> Checked<()> {
        let callee = &mut self.callees[id];
        match callee.progress {
            _ if callee.is_specialized => return Ok(()),
            Progress::Used(instance) => return self.too_late(name, self.instances.place(instance)),
            Progress::Declared | Progress::Checked => return Ok(()),
            Progress::Unused => {}
        }
        callee.is_specialized = true;
        callee.source = None;
        if self.context.instance.is_none() {
            callee.progress = Progress::Declared;
        }
        Ok(())
    }

    fn too_late(&mut self, name: Ident, used: Span) -> Checked<()> {
        let message = format!("this specialization of `{}` comes after a use of it", self.text(name.symbol));
        let error = Diagnostic::error(name.span, message).with_label(used, "the template was instantiated here");
        self.fail_with(error.with_note("declare the specialization before its first use"))
    }

    /// The instance that an explicit specialization or instantiation names, and the signature written for it.
    fn named_instance(&mut self, syntax: &'a ast::Function<'a>) -> Checked<Option<(FunctionId, Function)>> {
        let name = syntax.name.last;
        let written = self.signature(syntax)?;
        let explicit = self.explicit_arguments(name)?;
        let types: Vec<_> = written.locals.iter().map(|local| local.ty).collect();
        let set = match self.lookup_member(self.owner(), name.ident, Want::Any) {
            Some(Entity::Functions(set)) => set,
            Some(Entity::Error) => return Err(Reported),
            _ => return Ok(None),
        };
        let mut fitting = Vec::new();
        for template in self.overloads[set].templates().collect::<Vec<_>>() {
            let instance = self.deduce_function(template, &explicit, &types, Some(written.result), name.ident.span);
            let is_same = |&id: &FunctionId| {
                self.has_same_parameters(&self.program[id], &written)
                    && self.program.types.is_same_type(self.program[id].result, written.result)
                    && self.callees[id].is_const == syntax.is_const
            };
            fitting.extend(instance.filter(is_same).map(|id| (template, id)));
        }
        match most_specialized(&fitting, |a, b| self.is_as_specialized_function(a.0, b.0, types.len())) {
            None if !fitting.is_empty() => {
                let message = format!("several templates `{}` have this instance", self.text(name.ident.symbol));
                self.fail(name.ident.span, message)
            }
            best => Ok(best.map(|(_, id)| (id, written))),
        }
    }

    fn no_such_instance(&mut self, name: &Name) -> Checked<()> {
        let message = format!("no template `{}` has an instance with this signature", self.text(name.symbol()));
        self.fail(name.span(), message)
    }

    /// `template declaration`
    pub(super) fn explicit_instantiation(&mut self, declaration: Decl<'a>) -> Checked<()> {
        match declaration {
            Decl::Function(syntax) => {
                let scope = self.definition_scope(&syntax.name)?;
                self.within(scope, |checker| match checker.named_instance(syntax)? {
                    Some((id, _)) => checker.use_function(id, syntax.name.span()).map(drop),
                    None => checker.no_such_instance(&syntax.name),
                })
            }
            Decl::Variables(ast::Variables { specifier, .. }) if matches!(specifier.base, BaseType::Record(_)) => {
                let ty = self.specifier(specifier)?.ty;
                self.require_complete(ty, specifier.span)
            }
            _ => Ok(()),
        }
    }
}
