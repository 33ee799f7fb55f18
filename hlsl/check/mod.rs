//! The syntax tree to the typed tree: resolves names, instantiates templates, and applies the rules of the language.
//!
//! An error abandons its statement or declarator, and checking goes on with the next. A name whose declaration
//! failed is bound to [`scope::Entity::Error`], so that its uses add no further messages.

mod analysis;
mod annotation;
mod attribute;
mod bit_field;
mod blocks;
mod body;
mod bounds;
mod call;
mod constant;
mod convert;
mod declaration;
mod decltype;
mod deduce;
mod definition;
mod enumeration;
mod expression;
mod flow;
mod function;
mod inert;
mod initializer;
mod inner_label;
mod instance;
mod intrinsic;
mod keywords;
mod lint;
mod literal;
mod lookup;
mod member;
mod name;
mod operator;
mod overload;
mod overload_set;
mod passed_template;
mod place;
mod promotion;
mod ranking;
mod record;
mod scope;
mod sieve;
mod specialization;
mod specifier;
mod statement;
mod suggest;
mod switch;
mod template;
mod template_argument;
mod term;
mod variable;

use std::ops::Range;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use crate::hir::{Buffer, BufferId, Expr, ExprId, ExprKind, Program};
use crate::layout::LayoutOptions;
use crate::parse::Extent;
use crate::types::{Orientation, Scalar, Shape, Type, TypeId, Types};
use crate::{Analyses, CheckOptions, Diagnostic, Group, Interner, Span, Symbol, Token, limits, parse};
use blocks::Blocks;
use body::Body;
use function::Callee;
use instance::{InstanceId, Instances};
use overload_set::OverloadSet;
use record::{Record, Waiting};
use scope::{ScopeId, Scopes};
use template::Template;

/// Parses and checks a translation unit. If `diagnostics` gains an error, the program is incomplete.
pub fn check(tokens: &[Token], names: Interner, options: &CheckOptions, diagnostics: &mut Vec<Diagnostic>) -> Program {
    check_omitting(tokens, None, &Bump::new(), names, options, diagnostics).0
}

/// The same, without the declarations that have the `omitted` tokens. Given those, it also lists the [inert] ones.
pub(crate) fn check_omitting<'a>(
    tokens: &[Token],
    omitted: Option<&[Range<u32>]>,
    arena: &'a Bump,
    mut names: Interner,
    options: &'a CheckOptions,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Program, Vec<Extent<'a>>) {
    let unit = parse::parse(tokens, omitted, arena, &mut names, options);
    let mut checker = Checker::new(names, options);
    checker.program.exprs.reserve(tokens.len() / 2);
    for item in unit.items {
        item.diagnostics.into_iter().for_each(|diagnostic| checker.report(diagnostic));
        checker.outer_declaration(item.declaration);
    }
    checker.finish_instances();
    checker.analyze_program();
    if options.native_16_bit_types {
        promotion::promote_minimum_precision(&mut checker.program);
    }
    let inert = checker.inert_among(unit.extents);
    diagnostics.append(&mut checker.diagnostics);
    (checker.program, inert)
}

/// An error that has been reported. In the definition of a template, also something that only an instance can tell.
#[derive(Clone, Copy, Debug)]
struct Reported;

type Checked<T> = Result<T, Reported>;

/// Checks every item, even after one has failed.
fn check_all<I, T, C: FromIterator<T>>(
    items: impl IntoIterator<Item = I>,
    mut check: impl FnMut(I) -> Checked<T>,
) -> Checked<C> {
    let mut outcome = Ok(());
    let checked = items.into_iter().filter_map(|item| check(item).inspect_err(|&error| outcome = Err(error)).ok());
    let checked = checked.collect();
    outcome.map(|()| checked)
}

struct Checker<'a> {
    program: Program,
    options: &'a CheckOptions,
    analyses: Analyses,
    diagnostics: Vec<Diagnostic>,
    /// How many errors have been reported.
    errors: usize,
    context: Context,
    scopes: Scopes,
    blocks: Blocks,
    records: Vec<Record<'a>>,
    enum_scopes: Vec<ScopeId>,
    callees: Vec<Callee<'a>>,
    overloads: Vec<OverloadSet>,
    templates: Vec<Template<'a>>,
    instances: Instances,
    definitions: definition::Definitions<'a>,
    passed_templates: passed_template::PassedTemplates,
    /// The methods of the structs being defined, whose bodies can use members that follow them.
    waiting_methods: Vec<Waiting<'a>>,
    resolved_intrinsics: FxHashMap<intrinsic::Key, crate::builtins::Resolved>,
    effects: inert::Effects,
}

/// Where the code being checked stands.
#[derive(Default)]
struct Context {
    scope: ScopeId,
    /// Names in blocks below this position belong to another function.
    floor: usize,
    body: Body,
    /// The `cbuffer` or `tbuffer` that is open.
    buffer: Option<BufferId>,
    instance: Option<InstanceId>,
    /// Whether this is the definition of a template, whose parameters are unknown.
    is_generic: bool,
    /// Whether this is the operand of `sizeof` or `decltype`, where a call needs no body.
    is_unevaluated: bool,
    /// While a substitution is tried, whether it has failed. Nothing is reported meanwhile.
    trial: Option<bool>,
}

impl<'a> Checker<'a> {
    fn new(mut names: Interner, options: &'a CheckOptions) -> Self {
        let globals = Buffer {
            name: names.intern("$Globals"),
            span: Span::default(),
            is_texture_buffer: false,
            registers: Vec::new(),
            members: Vec::new(),
        };
        let mut types = Types::default();
        types.layout_options = LayoutOptions {
            row_major: options.orientation == Orientation::RowMajor,
            native_16_bit: options.native_16_bit_types,
        };
        Self {
            scopes: Scopes::new(&mut names),
            program: Program { names, types, buffers: vec![globals], ..Program::default() },
            options,
            analyses: options.analyses(),
            diagnostics: Vec::new(),
            errors: 0,
            context: Context::default(),
            blocks: Blocks::default(),
            records: Vec::new(),
            enum_scopes: Vec::new(),
            callees: Vec::new(),
            overloads: Vec::new(),
            templates: Vec::new(),
            instances: Instances::default(),
            definitions: Default::default(),
            passed_templates: Default::default(),
            waiting_methods: Vec::new(),
            resolved_intrinsics: FxHashMap::default(),
            effects: inert::Effects::default(),
        }
    }

    /// Runs `check` in `scope`, outside any function.
    fn within<T>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> T) -> T {
        let Context { instance, trial, .. } = self.context;
        let inner = Context { scope, floor: self.blocks.len(), instance, trial, ..Context::default() };
        let outer = std::mem::replace(&mut self.context, inner);
        let result = check(self);
        self.blocks.truncate(self.context.floor);
        // A failure inside counts for the substitution that is being tried outside, if one is.
        let trial = outer.trial.and(self.context.trial).or(outer.trial);
        self.context = Context { trial, ..outer };
        result
    }

    /// SFINAE: runs `check` without reporting anything. It gives nothing if there was an error to report.
    fn attempt<T>(&mut self, check: impl FnOnce(&mut Self) -> Checked<T>) -> Option<T> {
        let outer = self.context.trial.replace(false);
        let result = check(self);
        let has_failed = std::mem::replace(&mut self.context.trial, outer) == Some(true);
        result.ok().filter(|_| !has_failed)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if !diagnostic.is_error() && diagnostic.group.is_some_and(|group| self.hides(group)) {
            return;
        }
        self.effects.note();
        if let Some(has_failed) = &mut self.context.trial {
            *has_failed |= diagnostic.is_error();
            return;
        }
        if self.has_given_up() || !self.is_news(&diagnostic) {
            return;
        }
        // An error in a group may be turned off, so it must not end the checking.
        self.errors += usize::from(diagnostic.is_error() && diagnostic.group.is_none());
        let mut diagnostic = self.with_instances(diagnostic);
        if self.has_given_up() {
            diagnostic = diagnostic.with_note(format!("checking stops at the limit of {} errors", limits::ERRORS));
        }
        self.diagnostics.push(diagnostic);
    }

    /// A mistake in a template is reported once, where it is defined. Warnings wait for an instance, since they may
    /// rest on what the definition cannot see.
    fn is_news(&mut self, diagnostic: &Diagnostic) -> bool {
        let errors = &mut self.definitions.errors;
        match self.context.is_generic {
            true => diagnostic.is_error() && errors.insert(diagnostic.span),
            false => self.context.instance.is_none() || !errors.contains(&diagnostic.span),
        }
    }

    fn hides(&self, group: Group) -> bool {
        self.options.hidden_groups.contains(&group)
    }

    fn has_given_up(&self) -> bool {
        self.errors >= limits::ERRORS
    }

    /// Reports an error after which checking goes on as it was.
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Checked<T> {
        self.fail_with(Diagnostic::error(span, message))
    }

    fn fail_with<T>(&mut self, error: Diagnostic) -> Checked<T> {
        self.report(error);
        Err(Reported)
    }

    fn warn(&mut self, group: Group, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(group, span, message));
    }

    fn text(&self, name: Symbol) -> &str {
        self.program.names.resolve(name)
    }

    fn type_name(&self, ty: TypeId) -> String {
        self.program.type_name(ty)
    }

    fn intern(&mut self, ty: Type) -> TypeId {
        self.program.types.intern(ty)
    }

    fn kind(&self, ty: TypeId) -> Type {
        self.program.types.get(ty)
    }

    /// The element and shape of a scalar, vector, matrix or enum.
    fn numeric(&self, ty: TypeId) -> Option<(Scalar, Shape)> {
        self.program.types.shape(ty)
    }

    fn node(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        self.program.exprs.push(Expr { kind, ty, span });
        ExprId(self.program.exprs.len() as u32 - 1)
    }

    fn type_of(&self, expr: ExprId) -> TypeId {
        self.program[expr].ty
    }

    fn span_of(&self, expr: ExprId) -> Span {
        self.program[expr].span
    }
}
