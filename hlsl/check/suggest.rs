//! Messages for names that are not found, with the nearest name that is.

use super::scope::{ScopeId, ScopeKind, Want};
use super::{Checked, Checker};
use crate::Diagnostic;
use crate::ast::Ident;
use crate::builtins::{self, ObjectKind, Receiver};
use crate::nesting::Lookup;
use crate::predeclared::ELEMENTS;

impl Checker<'_> {
    /// Reports a name that `scope`, or else no enclosing scope, declares.
    pub(super) fn undeclared<T>(&mut self, name: Ident, scope: Option<ScopeId>, want: Want) -> Checked<T> {
        if self.context.trial.is_some() || self.has_given_up() {
            return self.fail(name.span, "");
        }
        if want == Want::Type && scope.is_none() && self.lookup(name, Want::Any).is_some() {
            return self.fail(name.span, format!("`{}` is not a type", self.text(name.symbol)));
        }
        let text = self.text(name.symbol);
        let error = match scope {
            Some(scope) => {
                let owner = self.scopes.get(scope).segment.as_ref().and_then(|segment| segment.name);
                let owner = owner.map_or("this scope".to_owned(), |owner| format!("`{}`", self.text(owner)));
                let error = Diagnostic::error(name.span, format!("{owner} has no member `{text}`"));
                with_suggestion(error, text, self.member_names(scope, want))
            }
            None => {
                let what = if want == Want::Type { "type" } else { "name" };
                let error = Diagnostic::error(name.span, format!("undeclared {what} `{text}`"));
                let builtin = builtin_names(want);
                let similar = self.visible_names(want).chain(builtin.iter().map(String::as_str));
                match self.why_out_of_sight(name, want) {
                    Some(reason) => error.with_note(reason),
                    None => with_suggestion(error, text, similar),
                }
            }
        };
        self.fail_with(error)
    }

    /// Why a template does not see a name that a scope around it may have.
    fn why_out_of_sight(&self, name: Ident, want: Want) -> Option<String> {
        let may_have_name = |scope: &ScopeId| {
            self.scopes.find_member(*scope, name.symbol, want, Lookup::Qualified).is_some()
                || self.definitions.open_ended_classes.contains(scope)
        };
        let scope = self.scopes.nesting.chain(self.context.scope).find(may_have_name)?;
        Some(match self.scopes.nesting.is_namespace(scope) {
            true => "it is declared after this template; declare it before".to_owned(),
            false => {
                let name = self.text(name.symbol);
                format!(
                    "a base that depends on a template parameter is searched only for `this.{name}` or `Base::{name}`"
                )
            }
        })
    }

    fn member_names(&self, scope: ScopeId, want: Want) -> impl Iterator<Item = &str> {
        let declared = self.scopes.nesting.searched(scope).into_iter().flat_map(move |scope| {
            let names = self.scopes.get(scope).names.iter().copied();
            names.filter(move |&name| self.scopes.find(scope, name, want).is_some())
        });
        let captured = match self.scopes.get(scope).kind {
            ScopeKind::Snapshot(snapshot) => Some(self.blocks.names_in(snapshot, want)),
            _ => None,
        };
        declared.chain(captured.into_iter().flatten()).map(|name| self.text(name))
    }

    fn visible_names(&self, want: Want) -> impl Iterator<Item = &str> {
        let floor = self.context.floor;
        let locals = self.blocks.above(floor).filter(move |&(name, _)| self.blocks.find(name, want, floor).is_some());
        let outer = self.scopes.nesting.chain(self.context.scope).flat_map(move |scope| self.member_names(scope, want));
        locals.map(|(name, _)| self.text(name)).chain(outer)
    }
}

fn builtin_names(want: Want) -> Vec<String> {
    let shapes = ["", "2", "3", "4", "3x3", "3x4", "4x4"];
    let numeric = ELEMENTS.iter().flat_map(|element| shapes.map(|shape| format!("{}{shape}", element.name)));
    let values = builtins::names(Receiver::Global).chain(builtins::value_names()).filter(|_| want == Want::Any);
    values.chain(ObjectKind::names()).map(str::to_owned).chain(numeric).collect()
}

/// Adds the candidate that is nearest to `name`, if one is near enough for a slip of the hand.
pub(super) fn with_suggestion<'n>(error: Diagnostic, name: &str, names: impl Iterator<Item = &'n str>) -> Diagnostic {
    let most = (name.len() + 1) / 3;
    let distances = names
        .filter(|other| other.len().abs_diff(name.len()) <= most && *other != name)
        .map(|other| (if other.eq_ignore_ascii_case(name) { 0 } else { strsim::osa_distance(name, other) }, other));
    match distances.filter(|&(distance, _)| distance <= most).min_by_key(|&(distance, _)| distance) {
        Some((_, nearest)) => error.with_note(format!("did you mean `{nearest}`?")),
        None => error,
    }
}
