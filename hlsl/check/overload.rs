//! Overload resolution among the program's own functions.

use smallvec::SmallVec;

use super::overload_set::{Overload, OverloadId, Seen};
use super::place::ReadOnly;
use super::ranking::{self, Rank, most_specialized};
use super::sieve::Fit;
use super::{Checked, Checker};
use crate::Diagnostic;
use crate::ast::{Ident, Segment};
use crate::hir::{Direction, ExprId, FunctionId};
use crate::types::{TemplateArgument, Type, TypeId};

/// What a call tells about the function that it wants.
pub(super) struct CallShape<'c> {
    pub name: Ident,
    /// The template arguments, if `<…>` is written.
    pub explicit: Option<&'c [TemplateArgument]>,
    pub arguments: &'c [ExprId],
    /// Whether the object of a method is constant.
    pub is_const: bool,
}

/// Why a function cannot take a call's arguments.
#[derive(Clone, Copy)]
enum Unfit {
    Count,
    Type(usize),
    NotWritable(usize),
    NotGroupShared(usize),
}

/// The most candidates that a message lists.
const MOST_LISTED: usize = 12;

impl<'a> Checker<'a> {
    /// The function that a name stands for where no arguments choose among overloads.
    pub(super) fn only_function(&mut self, set: OverloadId, name: Segment<'a>) -> Checked<FunctionId> {
        let explicit = self.explicit_arguments(name)?;
        let call = CallShape {
            name: name.ident,
            explicit: name.arguments.map(|_| &explicit[..]),
            arguments: &[],
            is_const: false,
        };
        let overloads: Vec<_> = self.overloads[set].visible_at(name.ident.position).collect();
        let functions: Vec<_> = overloads.into_iter().filter_map(|overload| self.candidate(overload, &call)).collect();
        match functions[..] {
            [only] => Ok(only),
            _ => self.fail(name.ident.span, format!("`{}` is not one function", self.text(name.ident.symbol))),
        }
    }

    /// The functions that take a call's arguments best, and their rank.
    fn best_fitting(&mut self, seen: &[Seen], call: &CallShape, fit: Fit) -> (SmallVec<[FunctionId; 2]>, Option<Rank>) {
        let mut best = SmallVec::new();
        let mut best_rank = None;
        for overload in self.overloads_for(seen, call.arguments, fit) {
            let Some(function) = self.candidate(overload, call) else { continue };
            let Ok(score) = self.score_call(function, call.arguments) else { continue };
            let rank = Rank {
                cost: score,
                differs_in_const: self.callees[function].is_const != call.is_const,
                is_template: matches!(overload, Overload::Template(_)),
            };
            if best_rank.is_none_or(|best| rank < best) {
                best_rank = Some(rank);
                best.clear();
            }
            if best_rank == Some(rank) {
                best.push(function);
            }
        }
        (best, best_rank)
    }

    pub(super) fn choose_overload(&mut self, seen: &[Seen], call: &CallShape) -> Checked<FunctionId> {
        // Nothing beats a function that needs no conversion, and among many such a one is found much sooner.
        let exact = self.has_many_overloads(seen).then(|| self.best_fitting(seen, call, Fit::Exact));
        let exact = exact.filter(|(_, rank)| rank.is_some_and(|rank| rank.cost == 0));
        let (best, _) = exact.unwrap_or_else(|| self.best_fitting(seen, call, Fit::Convertible));
        if let Some(function) = most_specialized(&best, |a, b| self.is_as_good(a, b, call.arguments.len())) {
            return Ok(function);
        }
        match best[..] {
            [] => self.no_overload(&self.all_overloads(seen), call),
            _ => {
                let name = self.text(call.name.symbol);
                let arguments = self.argument_list(call.arguments);
                let error =
                    Diagnostic::error(call.name.span, format!("the call of `{name}` with {arguments} is ambiguous"));
                let label = |error: Diagnostic, &function: &FunctionId| {
                    error.with_label(
                        self.program[function].span,
                        format!("candidate: {}", self.program.signature(function)),
                    )
                };
                self.fail_with(best.iter().take(MOST_LISTED).fold(error, label))
            }
        }
    }

    /// Orders functions that take `count` arguments equally well. A more specialized template beats a more general
    /// one, and a struct's own method one that `using` brought in from a base.
    fn is_as_good(&mut self, a: FunctionId, b: FunctionId, count: usize) -> bool {
        let hides = |own: FunctionId, inherited: FunctionId| {
            let [own_struct, base] = [own, inherited].map(|id| self.callees[id].owner);
            let is_derived = own_struct
                .zip(base)
                .is_some_and(|(own, base)| self.program.types.lineage(own).skip(1).any(|id| id == base));
            is_derived && self.has_same_parameters(&self.program[own], &self.program[inherited])
        };
        if hides(a, b) || hides(b, a) {
            return hides(a, b);
        }
        let templates = self.callees[a].template.zip(self.callees[b].template);
        templates.is_some_and(|(a, b)| self.is_as_specialized_function(a, b, count))
    }

    fn candidate(&mut self, overload: Overload, call: &CallShape) -> Option<FunctionId> {
        match overload {
            Overload::Function(function) => call.explicit.is_none().then_some(function),
            Overload::Template(template) => {
                let types: SmallVec<[_; 6]> = call.arguments.iter().map(|&argument| self.type_of(argument)).collect();
                self.deduce_function(template, call.explicit.unwrap_or_default(), &types, None, call.name.span)
            }
        }
    }

    fn score_call(&mut self, function: FunctionId, arguments: &[ExprId]) -> Result<u64, Unfit> {
        let defaults = &self.callees[function].defaults;
        if defaults.get(arguments.len()..).is_none_or(|rest| rest.iter().any(Option::is_none)) {
            return Err(Unfit::Count);
        }
        let mut total = 0;
        for (position, &argument) in arguments.iter().enumerate() {
            let callee = &self.program[function];
            let direction = callee.parameters[position].direction;
            let wanted = callee.locals[position].ty;
            let given = self.type_of(argument);
            match direction {
                Direction::In => {}
                Direction::Place if !self.places().is_group_shared(argument) => {
                    return Err(Unfit::NotGroupShared(position));
                }
                Direction::Place if !self.program.types.is_same_type(given, wanted) => {
                    return Err(Unfit::Type(position));
                }
                Direction::Place => {}
                _ if !self.can_be_output(argument, function) => return Err(Unfit::NotWritable(position)),
                _ => {}
            }
            // Only the base of a derived argument is copied, so that counts once in whichever direction.
            let is_base =
                self.program.types.struct_in(wanted).is_some_and(|base| self.program.types.derives_from(given, base));
            if direction != Direction::Out || is_base {
                total += self.score(given, wanted).ok_or(Unfit::Type(position))?;
            }
            if direction != Direction::In && !is_base {
                total += self.score(wanted, given).ok_or(Unfit::Type(position))?;
            }
        }
        Ok(total)
    }

    /// As in DXC, a method also takes a constant or a temporary struct or array for an output.
    fn can_be_output(&self, argument: ExprId, function: FunctionId) -> bool {
        let is_method = self.callees[function].owner.is_some();
        match self.places().output_writability(argument) {
            Ok(()) => true,
            Err(ReadOnly::Const(_)) => is_method,
            Err(ReadOnly::Temporary) => is_method && self.program.types.is_aggregate(self.type_of(argument)),
            Err(_) => false,
        }
    }

    /// The cost of an implicit conversion, if there is one.
    fn score(&mut self, from: TypeId, to: TypeId) -> Option<u64> {
        if from == to {
            return Some(0);
        }
        if let Type::Struct(id) = self.program.types.element_kind(to) {
            self.attempt(|checker| checker.complete_record(id, crate::Span::default()));
        }
        ranking::conversion_cost(self.conversions(), from, to)
    }

    fn no_overload<T>(&mut self, overloads: &[Overload], call: &CallShape) -> Checked<T> {
        let name = self.text(call.name.symbol);
        let arguments = self.argument_list(call.arguments);
        let message = match overloads {
            [_] => format!("`{name}` cannot be called with {arguments}"),
            _ => format!("no overload of `{name}` takes {arguments}"),
        };
        let mut error = Diagnostic::error(call.name.span, message);
        for &overload in overloads.iter().take(MOST_LISTED) {
            let (span, reason) = match (self.candidate(overload, call), overload) {
                (Some(function), _) => (self.program[function].span, self.explain(function, call.arguments)),
                (None, Overload::Function(function)) => (self.program[function].span, "this is no template".to_owned()),
                (None, Overload::Template(template)) => {
                    (self.template(template).name.span, "no template arguments make this fit".to_owned())
                }
            };
            error = error.with_label(span, reason);
        }
        self.fail_with(error)
    }

    fn explain(&mut self, function: FunctionId, arguments: &[ExprId]) -> String {
        let reason = match self.score_call(function, arguments).err().unwrap_or(Unfit::Count) {
            Unfit::Count => format!("takes {}, not {}", self.arity(function), arguments.len()),
            Unfit::Type(position) => {
                let given = self.type_name(self.type_of(arguments[position]));
                format!("cannot take `{given}` as argument {}", position + 1)
            }
            Unfit::NotWritable(position) => {
                let reason = self
                    .places()
                    .output_writability(arguments[position])
                    .err()
                    .map(|reason| self.places().describe(reason));
                format!("writes argument {}, but that is {}", position + 1, reason.unwrap_or_default())
            }
            Unfit::NotGroupShared(position) => format!("needs a `groupshared` variable as argument {}", position + 1),
        };
        format!("`{}` {reason}", self.program.signature(function))
    }

    fn arity(&self, function: FunctionId) -> String {
        let defaults = &self.callees[function].defaults;
        match (defaults.iter().filter(|default| default.is_none()).count(), defaults.len()) {
            (1, 1) => "1 argument".to_owned(),
            (least, most) if least == most => format!("{most} arguments"),
            (least, most) => format!("{least} to {most} arguments"),
        }
    }
}
