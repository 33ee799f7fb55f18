//! Template argument deduction, and the partial ordering of templates that is built on it.
//!
//! Deduction only gathers values. Whether they fit is decided afterwards, by substituting them into the pattern.

use super::term::{Form, Term};
use crate::constant::arithmetic::{cast, integer};
use crate::hir::Literal;
use crate::types::{Scalar, TemplateArgument, Type, TypeId, Types};

/// The values of a template's parameters, as far as they are known.
pub(super) type Arguments = Vec<Option<TemplateArgument>>;

/// All that deduction has to know of a program.
pub(super) trait Classes {
    fn types(&mut self) -> &mut Types;

    /// The template and the arguments that give `ty` or a base of it. Templates are named as they are
    /// [passed](super::passed_template), and without a `wanted` one that of `ty` itself is taken.
    fn as_instance(&mut self, ty: TypeId, wanted: Option<TypeId>) -> Option<(TypeId, Vec<Term>)>;
}

/// The values with which a function template may take arguments of these types, and give `result` if there is one.
pub(super) fn for_function(
    classes: &mut impl Classes,
    form: &Form,
    explicit: &[TemplateArgument],
    types: &[TypeId],
    result: Option<TypeId>,
) -> Option<Arguments> {
    let Term::Function(written_result, parameters) = &form.term else { return None };
    if parameters.len() < types.len() || form.parameter_count() < explicit.len() {
        return None;
    }
    let mut deduction = Deduction::new(classes, form);
    for (value, &argument) in deduction.values.iter_mut().zip(explicit) {
        *value = Some(Term::known(deduction.classes.types(), argument));
    }
    for ((_, parameter), &ty) in parameters.iter().zip(types) {
        // An argument converts to a parameter that has nothing left to deduce.
        if parameter.is_open_after(explicit.len()) && !deduction.deduce_from(parameter, TemplateArgument::Type(ty)) {
            return None;
        }
    }
    if let Some(result) = result {
        // The caller compares the results, so one that differs in `const` is no failure.
        deduction.deduce_from(written_result, TemplateArgument::Type(result));
    }
    Some(deduction.finish())
}

/// The values of a specialization's parameters with which it may be the one for `arguments`.
pub(super) fn for_specialization(
    classes: &mut impl Classes,
    form: &Form,
    arguments: &[TemplateArgument],
) -> Option<Arguments> {
    let Term::Instance(_, written) = &form.term else { return None };
    let mut deduction = Deduction::new(classes, form);
    let fits = written.iter().zip(arguments).all(|(term, &actual)| match (term, actual) {
        // What is written has not been converted to the type of the parameter yet.
        (&Term::Known(TemplateArgument::Value(_, value)), TemplateArgument::Value(ty, wanted)) => {
            let convert = |(scalar, _)| integer(cast(Literal::Int(value), Scalar::I64, scalar));
            deduction.classes.types().shape(ty).map(convert) == Some(wanted)
        }
        _ => deduction.deduce_from(term, actual),
    });
    fits.then(|| deduction.finish())
}

/// Whether `general` fits whatever `special` does. Of functions, only the first `count` parameters are compared.
pub(super) fn is_as_specialized(classes: &mut impl Classes, special: &Form, general: &Form, count: usize) -> bool {
    let mut deduction = Deduction::new(classes, general);
    match (&general.term, &special.term) {
        (Term::Function(_, open), Term::Function(_, given)) => {
            let mut pairs = open.iter().zip(given).take(count);
            pairs.all(|((_, open), (_, given))| deduction.deduce(open, given))
        }
        (open, given) => deduction.deduce(open, given),
    }
}

/// One-way unification of a template's terms with others.
struct Deduction<'c, C> {
    classes: &'c mut C,
    /// Those found so far, by parameter.
    values: Vec<Option<Term>>,
}

impl<'c, C: Classes> Deduction<'c, C> {
    fn new(classes: &'c mut C, form: &Form) -> Self {
        Self { classes, values: vec![None; form.parameter_count()] }
    }

    fn finish(self) -> Arguments {
        let known = |term| if let Some(Term::Known(value)) = term { Some(value) } else { None };
        self.values.into_iter().map(known).collect()
    }

    fn deduce_from(&mut self, pattern: &Term, argument: TemplateArgument) -> bool {
        let actual = Term::known(self.classes.types(), argument);
        self.deduce(pattern, &actual)
    }

    /// Whether `pattern` can be `actual`, given the values so far. Adds to them.
    fn deduce(&mut self, pattern: &Term, actual: &Term) -> bool {
        match (pattern, actual) {
            (&Term::Parameter(index), _) => {
                let Some(value) = self.values.get_mut(index) else { return false };
                is_same_term(self.classes.types(), value.get_or_insert(actual.clone()), actual)
            }
            // Substitution decides. It cannot make every type, though, as the parameter of another template can.
            (Term::Opaque(..), _) => !matches!(actual, Term::Parameter(_)),
            (Term::Known(_), _) => is_same_term(self.classes.types(), pattern, actual),
            (_, &Term::Known(argument)) => {
                self.taken_apart(argument, pattern).is_some_and(|parts| self.deduce(pattern, &parts))
            }
            (Term::Const(pattern), Term::Const(actual)) => self.deduce(pattern, actual),
            (Term::Array(element, length), Term::Array(actual_element, actual_length)) => {
                self.deduce(element, actual_element)
                    && match (length, actual_length) {
                        (Some(length), Some(actual)) => self.deduce(length, actual),
                        _ => length.is_none(),
                    }
            }
            (Term::Function(result, parameters), Term::Function(actual_result, actual_parameters)) => {
                let mut pairs = parameters.iter().zip(actual_parameters);
                parameters.len() == actual_parameters.len()
                    && self.deduce(result, actual_result)
                    && pairs.all(|(own, actual)| own.0 == actual.0 && self.deduce(&own.1, &actual.1))
            }
            (Term::Instance(template, arguments), Term::Instance(actual_template, actual_arguments)) => {
                self.deduce(template, actual_template)
                    && arguments.iter().zip(actual_arguments).all(|(own, actual)| self.deduce(own, actual))
            }
            _ => false,
        }
    }

    /// A known type as a term of the same kind as `pattern`, if it is of that kind.
    fn taken_apart(&mut self, argument: TemplateArgument, pattern: &Term) -> Option<Term> {
        let ty = argument.as_type()?;
        let is_const = matches!(argument, TemplateArgument::Const(_));
        let plain = |ty| Term::Known(TemplateArgument::Type(ty));
        Some(match (pattern, self.classes.types().get(ty)) {
            (Term::Const(_), _) if is_const => Term::Const(Box::new(plain(ty))),
            (Term::Array(..), Type::Array(element, length)) => {
                let element = if is_const { Term::Known(TemplateArgument::Const(element)) } else { plain(element) };
                Term::Array(Box::new(element), length.map(|length| Box::new(Term::count(self.classes.types(), length))))
            }
            (Term::Function(..), Type::Function(id)) => {
                let signature = self.classes.types().signature(id);
                let parameters = signature.parameters.iter().map(|&(direction, ty)| (direction, plain(ty)));
                Term::Function(Box::new(plain(signature.result)), parameters.collect())
            }
            (Term::Instance(template, _), _) if !is_const => {
                let wanted = match **template {
                    Term::Known(TemplateArgument::Type(passed)) => Some(passed),
                    _ => None,
                };
                let (template, arguments) = self.classes.as_instance(ty, wanted)?;
                Term::Instance(Box::new(plain(template)), arguments)
            }
            _ => return None,
        })
    }
}

fn is_same_term(types: &Types, a: &Term, b: &Term) -> bool {
    match (a, b) {
        (&Term::Known(a), &Term::Known(b)) => types.is_same_argument(a, b),
        _ => a == b,
    }
}
