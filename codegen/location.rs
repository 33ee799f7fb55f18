//! Where instructions come from. LLVM carries only an index into these tables.

use hlsl::hir::FunctionId;
use hlsl::{Diagnostic, Span};

use super::Codegen;
use super::watch::Piece;

/// How many of the calls around an error are shown.
const CALLS_SHOWN: usize = 4;

#[derive(Default)]
pub struct Locations {
    pub list: Vec<Location>,
    pub scopes: Vec<Scope>,
    /// The scalars of variables that debug information describes.
    pub pieces: Vec<Piece>,
    /// The entry point, and the elements of its three signatures by their IDs. Of a library, the last one's.
    pub entry: Span,
    pub elements: [Vec<Span>; 3],
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Location {
    pub span: Span,
    /// An index into [`Locations::scopes`]; `None` outside any of the program's functions.
    pub scope: Option<u32>,
}

/// One inlined copy of a function.
#[derive(Clone, Copy)]
pub struct Scope {
    pub function: FunctionId,
    /// The location of the call.
    pub caller: u32,
}

impl Locations {
    /// An error at an instruction's location, with the calls that lead there.
    pub fn error(&self, location: Option<u32>, message: impl Into<String>) -> Diagnostic {
        self.error_at(location.and_then(|id| self.list.get(id as usize)).copied().unwrap_or_default(), message)
    }

    /// The function that all others were inlined into, from the locations of the code, last first.
    pub fn own_function(&self, mut locations: impl Iterator<Item = u32>) -> Option<FunctionId> {
        let scope_at = |location: u32| Some(self.scopes[self.list.get(location as usize)?.scope? as usize]);
        let outermost = |location| std::iter::successors(scope_at(location), |scope| scope_at(scope.caller)).last();
        locations.find_map(outermost).map(|scope| scope.function)
    }

    pub(super) fn error_at(&self, location: Location, message: impl Into<String>) -> Diagnostic {
        let caller = |location: &Location| Some(self.list[self.scopes[location.scope? as usize].caller as usize]);
        let calls =
            std::iter::successors(caller(&location), caller).filter(|call| call.scope.is_some()).take(CALLS_SHOWN);
        calls.fold(Diagnostic::error(location.span, message), |error, call| {
            error.with_label(call.span, "called from here")
        })
    }
}

impl Codegen<'_> {
    /// Sets the place in the source of the instructions and errors that follow.
    pub fn locate(&mut self, span: Span) {
        self.span = span;
        let (location, list) = (Location { span, scope: self.scope }, &mut self.locations.list);
        if list.last() != Some(&location) {
            self.b.llvm.set_location(list.len() as u32);
            list.push(location);
        }
    }

    /// Starts a copy of a function, and gives the location to come back to.
    pub(super) fn enter_scope(&mut self, function: FunctionId) -> Location {
        self.locate(self.span);
        let caller = Location { span: self.span, scope: self.scope };
        self.scope = Some(self.locations.scopes.len() as u32);
        self.locations.scopes.push(Scope { function, caller: self.locations.list.len() as u32 - 1 });
        caller
    }

    pub(super) fn leave_scope(&mut self, caller: Location) {
        self.scope = caller.scope;
        self.locate(caller.span);
    }
}
