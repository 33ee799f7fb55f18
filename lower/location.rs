//! Keeps track of the place in the source that instructions are made for.

use hlsl::Span;
use hlsl::hir::FunctionId;

use super::Codegen;
use crate::ffi::LocationId;
use crate::ir::{Location, Scope};

impl Codegen<'_> {
    /// Sets the place in the source of the instructions and errors that follow.
    pub fn locate(&mut self, span: Span) -> LocationId {
        self.span = span;
        let id = self.locations.add(Location { span, scope: self.scope });
        self.b.llvm.set_location(id);
        id
    }

    /// Starts a copy of a function, and gives the location to come back to.
    pub(super) fn enter_scope(&mut self, function: FunctionId) -> Location {
        let caller = self.locate(self.span);
        self.scope = Some(self.locations.add_scope(Scope { function, caller }));
        self.locations[caller]
    }

    pub(super) fn leave_scope(&mut self, caller: Location) {
        self.scope = caller.scope;
        self.locate(caller.span);
    }
}
