//! Types and values as a template writes them, with its parameters left open.
//!
//! Deduction matches terms against arguments, and two declarations of a template are one if their terms are equal.

use super::Checker;
use super::function::direction;
use super::scope::{Binding, Entity, Want};
use super::template::{Pattern, TemplateId};
use crate::ast::{self, BaseType, Decl, ExprKind as Syntax, Infix, Name, Takes, TypeName};
use crate::hir::{BinaryOp, Direction, Modifiers, UnaryOp};
use crate::types::{Scalar, TemplateArgument, Types};
use crate::{Span, Symbol};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Term {
    /// It depends on no parameter.
    Known(TemplateArgument),
    Parameter(usize),
    Const(Box<Term>),
    /// The element and the length.
    Array(Box<Term>, Option<Box<Term>>),
    /// The result and the parameters.
    Function(Box<Term>, Vec<(Direction, Term)>),
    /// A class template, as it is [passed](super::passed_template), and all its arguments.
    Instance(Box<Term>, Vec<Term>),
    /// A non-deduced context, such as `T::type` or `N + 1`, of which only the spelling is known.
    Opaque(Spelling, Vec<Term>),
}

/// What a non-deduced context makes of its operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Spelling {
    Name(Symbol),
    Member(Symbol),
    /// A parameter of the function, whose name can differ between its declarations.
    Argument(usize),
    Int(u64),
    Float(f64),
    Bool(bool),
    Unary(Option<UnaryOp>),
    Step {
        increments: bool,
        is_prefix: bool,
    },
    Infix(Infix),
    Assign(Option<BinaryOp>),
    Conditional,
    Index,
    Call,
    Cast,
    Sizeof,
    Decltype,
    This,
    /// A template's parameter that takes a type, or one that takes a template.
    TakesType,
    TakesTemplate,
    /// Anything else, which equals nothing that is written elsewhere.
    Other(Span),
}

impl Term {
    /// A term for an argument, such that equal arguments give equal terms.
    pub fn known(types: &mut Types, argument: TemplateArgument) -> Self {
        Self::Known(match argument {
            TemplateArgument::Value(_, value) => TemplateArgument::Value(types.scalar_type(Scalar::I64), value),
            _ => types.canonical_argument(argument),
        })
    }

    /// A term for a length or another size.
    pub fn count(types: &mut Types, value: u32) -> Self {
        Self::Known(TemplateArgument::Value(types.scalar_type(Scalar::I64), value.into()))
    }

    fn operands(&self) -> Vec<&Self> {
        match self {
            Self::Known(_) | Self::Parameter(_) => Vec::new(),
            Self::Const(inner) => vec![inner],
            Self::Array(element, length) => [&**element].into_iter().chain(length.as_deref()).collect(),
            Self::Function(result, parameters) => parameters.iter().map(|(_, term)| term).chain([&**result]).collect(),
            Self::Instance(template, arguments) => arguments.iter().chain([&**template]).collect(),
            Self::Opaque(_, operands) => operands.iter().collect(),
        }
    }

    fn size(&self) -> usize {
        1 + self.operands().into_iter().map(Self::size).sum::<usize>()
    }

    /// Whether it has a parameter after the first `given` ones.
    pub fn is_open_after(&self, given: usize) -> bool {
        match *self {
            Self::Parameter(index) => index >= given,
            _ => self.operands().into_iter().any(|operand| operand.is_open_after(given)),
        }
    }

    fn without_const(self) -> Self {
        match self {
            Self::Const(inner) => *inner,
            Self::Known(argument) => Self::Known(argument.unqualified()),
            Self::Array(element, length) => Self::Array(Box::new(element.without_const()), length),
            other => other,
        }
    }
}

/// What tells a template from its overloads, or a specialization from the others.
#[derive(Clone, PartialEq)]
pub(super) struct Form {
    /// What each of the template's parameters takes.
    takes: Vec<Term>,
    /// The type of a function, the type of an alias, or the instance that a specialization is for.
    pub term: Term,
    is_const_method: bool,
}

impl Form {
    pub fn parameter_count(&self) -> usize {
        self.takes.len()
    }
}

/// How many nodes of expressions and of expanded aliases one term can have. Aliases can double at each level.
const FUEL: usize = 4096;

/// Makes the terms of one declaration.
struct Terms<'c, 'a> {
    checker: &'c mut Checker<'a>,
    pattern: Pattern<'a>,
    /// What its first parameters stand for, if it is an alias or a default argument that is being expanded.
    arguments: &'c [Term],
    fuel: &'c mut usize,
}

impl<'a> Checker<'a> {
    /// The form of a function or alias template.
    pub(super) fn form(&mut self, pattern: Pattern<'a>) -> Form {
        self.form_with(pattern, |terms| match pattern.declaration {
            Decl::Function(function) => terms.function(&function.result, function.parameters),
            Decl::Alias(_, ty) => terms.of_type(ty),
            _ => Term::Opaque(Spelling::Other(pattern.name().map(|name| name.span()).unwrap_or_default()), Vec::new()),
        })
    }

    /// The form of a declaration that is about the instances which `name` names.
    pub(super) fn form_of_instance(&mut self, pattern: Pattern<'a>, name: &Name<'a>) -> Form {
        self.form_with(pattern, |terms| terms.of_name(name))
    }

    fn form_with(&mut self, pattern: Pattern<'a>, make: impl FnOnce(&mut Terms<'_, 'a>) -> Term) -> Form {
        let mut fuel = FUEL;
        self.with_terms(pattern, &[], &mut fuel, |terms| {
            let takes = pattern.parameters.iter().map(|parameter| match parameter.takes {
                Takes::Type => Term::Opaque(Spelling::TakesType, Vec::new()),
                Takes::Template => Term::Opaque(Spelling::TakesTemplate, Vec::new()),
                Takes::Value(specifier) => terms.of_type(&TypeName::new(specifier, &[])).without_const(),
            });
            let takes = takes.collect();
            Form { takes, term: make(terms), is_const_method: pattern.function().is_some_and(|it| it.is_const) }
        })
    }

    fn with_terms<T>(
        &mut self,
        pattern: Pattern<'a>,
        arguments: &[Term],
        fuel: &mut usize,
        make: impl FnOnce(&mut Terms<'_, 'a>) -> T,
    ) -> T {
        // Mistakes are reported where the definition is checked.
        let outer = self.context.trial.replace(false);
        let made = self.generically(&pattern, |checker| make(&mut Terms { checker, pattern, arguments, fuel }));
        self.context.trial = outer;
        made
    }
}

impl<'a> Terms<'_, 'a> {
    fn spend(&mut self, amount: usize) -> bool {
        self.fuel.checked_sub(amount).inspect(|&rest| *self.fuel = rest).is_some()
    }

    fn of_known(&mut self, written: &ast::TemplateArgument<'a>) -> Option<Term> {
        let (argument, _) = self.checker.attempt(|checker| checker.template_argument(written))?;
        Some(Term::known(&mut self.checker.program.types, argument))
    }

    fn of_argument(&mut self, written: &ast::TemplateArgument<'a>) -> Term {
        self.of_known(written).unwrap_or_else(|| match *written {
            ast::TemplateArgument::Type(ty) => self.of_dependent_type(ty),
            ast::TemplateArgument::Value(expr) => self.of_expression(expr),
        })
    }

    fn of_type(&mut self, ty: &TypeName<'a>) -> Term {
        match self.checker.attempt(|checker| checker.written_type(ty)) {
            Some(declared) => Term::known(&mut self.checker.program.types, declared.argument()),
            None => self.of_dependent_type(ty),
        }
    }

    fn of_dependent_type(&mut self, ty: &TypeName<'a>) -> Term {
        if let Some(parameters) = ty.parameters {
            return self.function(&TypeName { parameters: None, ..*ty }, parameters);
        }
        if let [length, inner @ ..] = ty.dimensions {
            let element = self.of_type(&TypeName::new(ty.specifier, inner));
            let length = length.map(|length| self.of_argument(&ast::TemplateArgument::Value(length)));
            return Term::Array(Box::new(element), length.map(Box::new));
        }
        let base = match ty.specifier.base {
            BaseType::Named(name) | BaseType::Record(&ast::Record { name, .. }) => self.of_name(&name),
            BaseType::Decltype(operand) => Term::Opaque(Spelling::Decltype, vec![self.of_expression(operand)]),
            BaseType::Enum(_) | BaseType::Auto => Term::Opaque(Spelling::Other(ty.specifier.span), Vec::new()),
        };
        if ty.specifier.keywords.contains(Modifiers::CONST) { Term::Const(Box::new(base)) } else { base }
    }

    fn function(&mut self, result: &TypeName<'a>, parameters: &[ast::Parameter<'a>]) -> Term {
        let result = self.of_type(result);
        let floor = self.checker.blocks.len();
        let parameters = parameters.iter().map(|parameter| {
            let term = self.of_type(&parameter.type_name()).without_const();
            let name = parameter.declarator.name.last.ident;
            self.checker.blocks.bind(name.symbol, Binding::new(name, Entity::Error));
            (direction(parameter.specifier.keywords), term)
        });
        let function = Term::Function(Box::new(result), parameters.collect());
        self.checker.blocks.truncate(floor);
        function
    }

    /// A name that is not known to be a type or a constant.
    fn of_name(&mut self, name: &Name<'a>) -> Term {
        let written = name.last.arguments.unwrap_or_default();
        let arguments: Vec<_> = written.iter().map(|argument| self.of_argument(argument)).collect();
        if let Some(parameter) = self.of_parameter(name) {
            return if name.last.arguments.is_some() {
                Term::Instance(Box::new(parameter), arguments)
            } else {
                parameter
            };
        }
        let Some(entity) = self.checker.attempt(|checker| checker.resolve_bare(name, Want::Any)) else {
            let owner = name.qualifiers.len().checked_sub(1).map(|last| self.of_name(&name.prefix(last)));
            return Term::Opaque(Spelling::Name(name.symbol()), owner.into_iter().chain(arguments).collect());
        };
        let instance = match (entity, self.checker.template_of(entity)) {
            _ if name.last.arguments.is_none() => None,
            (Entity::BuiltinTemplate(_), _) => Some(self.instance(entity, arguments.clone())),
            (_, Some(template)) => self.expand(template, arguments.clone()),
            _ => None,
        };
        instance.unwrap_or(Term::Opaque(Spelling::Name(name.symbol()), arguments))
    }

    fn of_parameter(&mut self, name: &Name<'a>) -> Option<Term> {
        let symbol = Some(name.symbol()).filter(|&symbol| name.qualifiers.is_empty() && symbol != crate::sym::EMPTY)?;
        if let Some(index) = self.pattern.parameters.iter().position(|parameter| parameter.name.symbol == symbol) {
            return Some(self.arguments.get(index).cloned().unwrap_or(Term::Parameter(index)));
        }
        let mut parameters = self.pattern.function()?.parameters.iter();
        let index = parameters.position(|parameter| parameter.declarator.name.symbol() == symbol)?;
        Some(Term::Opaque(Spelling::Argument(index), Vec::new()))
    }

    fn instance(&mut self, template: Entity, arguments: Vec<Term>) -> Term {
        let passed = self.checker.pass_template(template);
        Term::Instance(Box::new(Term::Known(TemplateArgument::Type(passed))), arguments)
    }

    /// Adds the default arguments, and replaces an alias by what it stands for.
    fn expand(&mut self, template: TemplateId, mut arguments: Vec<Term>) -> Option<Term> {
        let primary = self.checker.template(template).primary;
        while let Some((pattern, default)) = self.checker.template(template).default_argument(arguments.len()) {
            let term = self.substitute(pattern, &arguments, |terms| terms.of_argument(&default))?;
            arguments.push(term);
        }
        let Decl::Alias(_, aliased) = primary.declaration else {
            return Some(self.instance(Entity::Template(template), arguments));
        };
        // An alias such as `void_t` forgets its arguments, which still decide whether a substitution fails.
        self.substitute(primary, &arguments, |terms| terms.of_type(aliased)).filter(|it| !matches!(it, Term::Known(_)))
    }

    fn substitute(
        &mut self,
        pattern: Pattern<'a>,
        arguments: &[Term],
        make: impl FnOnce(&mut Terms<'_, 'a>) -> Term,
    ) -> Option<Term> {
        let has_fuel = self.spend(1 + arguments.iter().map(Term::size).sum::<usize>());
        has_fuel.then(|| self.checker.with_terms(pattern, arguments, self.fuel, make))
    }

    fn of_expression(&mut self, expr: &'a ast::Expr<'a>) -> Term {
        if let Some(name) = expr.as_name() {
            // Declarations can have different names for one constant, such as a parameter of their class.
            return self.of_known(&ast::TemplateArgument::Value(expr)).unwrap_or_else(|| self.of_name(&name));
        }
        let mut operands = Vec::new();
        let (spelling, values) = match expr.kind {
            _ if !self.spend(1) => (Spelling::Other(expr.span), vec![]),
            Syntax::Parenthesized(inner) => return self.of_expression(inner),
            Syntax::Int(literal) => (Spelling::Int(literal.value), vec![]),
            Syntax::Float(value, _) => (Spelling::Float(value), vec![]),
            Syntax::Bool(value) => (Spelling::Bool(value), vec![]),
            Syntax::This => (Spelling::This, vec![]),
            Syntax::Unary(op, operand) => (Spelling::Unary(op), vec![operand]),
            Syntax::Step { target, increments, is_prefix } => (Spelling::Step { increments, is_prefix }, vec![target]),
            Syntax::Infix(op, left, right) => (Spelling::Infix(op), vec![left, right]),
            Syntax::Assign(op, target, value) => (Spelling::Assign(op), vec![target, value]),
            Syntax::Conditional(condition, yes, no) => (Spelling::Conditional, vec![condition, yes, no]),
            Syntax::Index(base, index) => (Spelling::Index, vec![base, index]),
            Syntax::Call(callee, arguments) => (Spelling::Call, [&[callee], arguments].concat()),
            Syntax::Member(base, name) => {
                operands.extend(name.last.arguments.into_iter().flatten().map(|argument| self.of_argument(argument)));
                (Spelling::Member(name.symbol()), vec![base])
            }
            Syntax::Construct(specifier, arguments) => {
                operands.push(self.of_type(&TypeName::new(*specifier, &[])));
                (Spelling::Cast, arguments.to_vec())
            }
            Syntax::Cast(ty, operand) => {
                operands.push(self.of_type(ty));
                (Spelling::Cast, vec![operand])
            }
            Syntax::Sizeof(operand) => {
                operands.push(self.of_argument(&operand));
                (Spelling::Sizeof, vec![])
            }
            _ => (Spelling::Other(expr.span), vec![]),
        };
        operands.extend(values.into_iter().map(|value| self.of_expression(value)));
        Term::Opaque(spelling, operands)
    }
}
