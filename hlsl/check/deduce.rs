//! Template argument deduction, and the partial ordering of templates that is built on it.
//!
//! Deduction only gathers values. Whether they fit is decided afterwards, by substituting them into the pattern.

use super::Checker;
use super::arithmetic::{cast, integer};
use super::query::Shape;
use super::scope::Entity;
use super::template::TemplateId;
use super::term::{Form, Term};
use crate::Span;
use crate::hir::{FunctionId, Literal};
use crate::predeclared::Predeclared;
use crate::types::{Scalar, TemplateArgument, Type, TypeId};

/// The values of a template's parameters, as far as they are known.
pub(super) type Arguments = Vec<Option<TemplateArgument>>;

/// The values found so far for the parameters of a pattern.
type Deduced = Vec<Option<Term>>;

fn known_values(deduced: Deduced) -> Arguments {
    deduced.into_iter().map(|term| if let Some(Term::Known(value)) = term { Some(value) } else { None }).collect()
}

/// The one candidate that is more specialized than each of the others.
pub(super) fn most_specialized<T: Copy>(
    candidates: &[T],
    mut is_as_specialized: impl FnMut(T, T) -> bool,
) -> Option<T> {
    let mut beats = |a: usize, b: usize| {
        is_as_specialized(candidates[a], candidates[b]) && !is_as_specialized(candidates[b], candidates[a])
    };
    let best = (0..candidates.len()).reduce(|best, other| if beats(other, best) { other } else { best })?;
    (0..candidates.len()).all(|other| other == best || beats(best, other)).then(|| candidates[best])
}

impl Checker<'_> {
    /// The instance of a function template for arguments of these types, and for this result if one is given.
    pub(super) fn deduce_function(
        &mut self,
        template: TemplateId,
        explicit: &[TemplateArgument],
        types: &[TypeId],
        result: Option<TypeId>,
        span: Span,
    ) -> Option<FunctionId> {
        let form = self.template(template).form.clone()?;
        let Term::Function(written_result, parameters) = &form.term else { return None };
        if parameters.len() < types.len() || form.parameter_count() < explicit.len() {
            return None;
        }
        let mut deduced: Deduced = explicit.iter().map(|&argument| Some(self.known(argument))).collect();
        deduced.resize(form.parameter_count(), None);
        let pairs = parameters.iter().map(|(_, term)| term).zip(types.iter().copied());
        // An argument converts to a parameter that has nothing left to deduce.
        for (term, ty) in pairs.filter(|(term, _)| term.is_open_after(explicit.len())) {
            let actual = self.known(TemplateArgument::Type(ty));
            self.deduce(&mut deduced, term, &actual).then_some(())?;
        }
        if let Some(result) = result {
            // The caller compares the results, so one that differs in `const` is no failure.
            let actual = self.known(TemplateArgument::Type(result));
            self.deduce(&mut deduced, written_result, &actual);
        }
        self.function_instance(template, known_values(deduced), span)
    }

    /// The values of a specialization's parameters with which it may be the one for `arguments`.
    pub(super) fn deduce_arguments(&mut self, form: &Form, arguments: &[TemplateArgument]) -> Option<Arguments> {
        let Term::Instance(_, written) = &form.term else { return None };
        let mut deduced = vec![None; form.parameter_count()];
        let fits = written.iter().zip(arguments).all(|(term, &actual)| match (term, actual) {
            // What is written has not been converted to the type of the parameter yet.
            (&Term::Known(TemplateArgument::Value(_, value)), TemplateArgument::Value(ty, wanted)) => {
                let convert = |(scalar, _)| integer(cast(Literal::Int(value), Scalar::I64, scalar));
                self.numeric(ty).map(convert) == Some(wanted)
            }
            _ => {
                let actual = self.known(actual);
                self.deduce(&mut deduced, term, &actual)
            }
        });
        fits.then(|| known_values(deduced))
    }

    /// Whether `general` fits whatever `special` does. Of functions, only the first `count` parameters are compared.
    pub(super) fn is_as_specialized(&mut self, special: &Form, general: &Form, count: usize) -> bool {
        let mut deduced = vec![None; general.parameter_count()];
        match (&general.term, &special.term) {
            (Term::Function(_, open), Term::Function(_, given)) => {
                let mut pairs = open.iter().zip(given).take(count);
                pairs.all(|((_, open), (_, given))| self.deduce(&mut deduced, open, given))
            }
            (open, given) => self.deduce(&mut deduced, open, given),
        }
    }

    pub(super) fn is_as_specialized_function(
        &mut self,
        special: TemplateId,
        general: TemplateId,
        count: usize,
    ) -> bool {
        let forms = self.template(special).form.clone().zip(self.template(general).form.clone());
        forms.is_some_and(|(special, general)| self.is_as_specialized(&special, &general, count))
    }

    /// Whether `pattern` can be `actual`, given the values so far. Adds to them.
    fn deduce(&mut self, deduced: &mut Deduced, pattern: &Term, actual: &Term) -> bool {
        match (pattern, actual) {
            (&Term::Parameter(index), _) => deduced
                .get_mut(index)
                .is_some_and(|value| self.is_same_term(value.get_or_insert(actual.clone()), actual)),
            // Substitution decides. It cannot make every type, though, as the parameter of another template can.
            (Term::Opaque(..), _) => !matches!(actual, Term::Parameter(_)),
            (Term::Known(_), _) => self.is_same_term(pattern, actual),
            (_, &Term::Known(argument)) => {
                self.taken_apart(argument, pattern).is_some_and(|parts| self.deduce(deduced, pattern, &parts))
            }
            (Term::Const(pattern), Term::Const(actual)) => self.deduce(deduced, pattern, actual),
            (Term::Array(element, length), Term::Array(actual_element, actual_length)) => {
                self.deduce(deduced, element, actual_element)
                    && match (length, actual_length) {
                        (Some(length), Some(actual)) => self.deduce(deduced, length, actual),
                        _ => length.is_none(),
                    }
            }
            (Term::Function(result, parameters), Term::Function(actual_result, actual_parameters)) => {
                let mut pairs = parameters.iter().zip(actual_parameters);
                parameters.len() == actual_parameters.len()
                    && self.deduce(deduced, result, actual_result)
                    && pairs.all(|(own, actual)| own.0 == actual.0 && self.deduce(deduced, &own.1, &actual.1))
            }
            (Term::Instance(template, arguments), Term::Instance(actual_template, actual_arguments)) => {
                self.deduce(deduced, template, actual_template)
                    && arguments.iter().zip(actual_arguments).all(|(own, actual)| self.deduce(deduced, own, actual))
            }
            _ => false,
        }
    }

    fn is_same_term(&self, a: &Term, b: &Term) -> bool {
        match (a, b) {
            (&Term::Known(a), &Term::Known(b)) => self.is_same_argument(a, b),
            _ => a == b,
        }
    }

    /// A known type as a term of the same kind as `pattern`, if it is of that kind.
    fn taken_apart(&mut self, argument: TemplateArgument, pattern: &Term) -> Option<Term> {
        let ty = argument.as_type()?;
        let is_const = matches!(argument, TemplateArgument::Const(_));
        let plain = |ty| Term::Known(TemplateArgument::Type(ty));
        Some(match (pattern, self.kind(ty)) {
            (Term::Const(_), _) if is_const => Term::Const(Box::new(plain(ty))),
            (Term::Array(..), Type::Array(element, length)) => {
                let element = if is_const { Term::Known(TemplateArgument::Const(element)) } else { plain(element) };
                Term::Array(Box::new(element), length.map(|length| Box::new(self.count(length))))
            }
            (Term::Function(..), Type::Function(id)) => {
                let signature = self.program.types.signature(id);
                let parameters = signature.parameters.iter().map(|&(direction, ty)| (direction, plain(ty)));
                Term::Function(Box::new(plain(signature.result)), parameters.collect())
            }
            (Term::Instance(template, _), _) if !is_const => {
                let template = match **template {
                    Term::Known(TemplateArgument::Type(passed)) => self.passed_template(passed),
                    _ => self.template_behind(ty),
                }?;
                let arguments = self.arguments_of(template, ty)?;
                let passed = self.pass_template(template);
                Term::Instance(Box::new(plain(passed)), arguments)
            }
            _ => return None,
        })
    }

    fn count(&mut self, value: u32) -> Term {
        Term::Known(TemplateArgument::Value(self.scalar_type(Scalar::I64), value.into()))
    }

    /// The arguments for which `template` gives `ty`, or a base of it.
    fn arguments_of(&mut self, template: Entity, ty: TypeId) -> Option<Vec<Term>> {
        let (element, sizes) = match (template, self.kind(ty), self.numeric(ty)) {
            (Entity::BuiltinTemplate(Predeclared::Vector), _, Some((scalar, Shape::Vector(length)))) => {
                (Some(self.scalar_type(scalar)), vec![length])
            }
            (Entity::BuiltinTemplate(Predeclared::Matrix), _, Some((scalar, Shape::Matrix(rows, columns)))) => {
                (Some(self.scalar_type(scalar)), vec![rows, columns])
            }
            (Entity::BuiltinTemplate(Predeclared::Object(kind)), Type::Object(object), _) if kind == object.kind => {
                (object.element, object.values.to_vec())
            }
            (Entity::Template(template), ..) => {
                let lineage = self.lineage(self.struct_in(ty)?);
                let mut origins = lineage.filter_map(|id| self.records[id.0 as usize].origin.as_ref());
                let arguments = origins.find(|origin| origin.template == template)?.arguments.clone();
                drop(origins);
                return Some(arguments.into_iter().map(|argument| self.known(argument)).collect());
            }
            _ => return None,
        };
        let element = element.map(|element| Term::Known(TemplateArgument::Type(element)));
        Some(element.into_iter().chain(sizes.into_iter().map(|size| self.count(size))).collect())
    }
}
