//! Where in an HLSL source instructions come from. LLVM carries only an index into these tables.

use std::ops::Index;

use hlsl::hir::{FunctionId, LocalId};
use hlsl::{Diagnostic, Span};
use smallvec::SmallVec;

use crate::ffi::LocationId;

#[derive(Default)]
pub struct SourceLocations {
    locations: Vec<Location>,
    scopes: Vec<Scope>,
    /// The scalars of variables that debug information describes.
    pub pieces: Vec<Piece>,
    /// The entry point, and the elements of its three signatures by their IDs. Of a library, the last one's.
    pub entry: Span,
    pub elements: [Vec<Span>; 3],
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Location {
    pub span: Span,
    /// `None` outside any of the program's functions.
    pub scope: Option<ScopeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);

/// One inlined copy of a function.
#[derive(Clone, Copy)]
pub struct Scope {
    pub function: FunctionId,
    /// The location of the call.
    pub caller: LocationId,
}

/// A part of a variable in one inlined copy of its function.
#[derive(Clone, Debug)]
pub struct Piece {
    pub scope: ScopeId,
    pub local: LocalId,
    /// The fields and elements that lead from the variable to the part.
    pub path: SmallVec<[u32; 4]>,
    pub kind: PieceKind,
}

/// What the notes on a piece say. Components are counted in row order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    /// The value of one component of a scalar, vector or matrix.
    Scalar(u32),
    /// The same, in a part that has no slots.
    Accessed(u32),
    /// The part was written at a run-time index, or as a whole, so earlier notes no longer hold.
    Overwritten,
    /// The address of an array that has these components of the part, for each element of the arrays on the path.
    Plane { component: u32, width: u32 },
    /// The variable exists, whether or not anything is ever known of it.
    Declared,
}

impl Piece {
    pub fn member(&self, index: u32) -> Self {
        Self { path: self.path.iter().copied().chain([index]).collect(), ..self.clone() }
    }

    pub fn with(&self, kind: PieceKind) -> Self {
        Self { kind, ..self.clone() }
    }
}

impl SourceLocations {
    /// The id of the latest location if it is this one, or else a new id.
    pub fn add(&mut self, location: Location) -> LocationId {
        if self.locations.last() != Some(&location) {
            self.locations.push(location);
        }
        LocationId::new(self.locations.len() - 1)
    }

    pub fn add_scope(&mut self, scope: Scope) -> ScopeId {
        self.scopes.push(scope);
        ScopeId(self.scopes.len() as u32 - 1)
    }

    pub fn scope_count(&self) -> usize {
        self.scopes.len()
    }

    /// An error with the calls that lead to it.
    pub fn error(&self, location: Location, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(location.span, message).with_callers(self.callers(location.scope))
    }

    /// The calls that lead to a scope, innermost first.
    pub fn callers(&self, scope: Option<ScopeId>) -> impl Iterator<Item = Span> {
        let call_of = |scope: Option<ScopeId>| Some(self[self[scope?].caller]);
        let calls = std::iter::successors(call_of(scope), move |call| call_of(call.scope));
        // The call of the entry point is in no function, and not in the source.
        calls.filter(|call| call.scope.is_some()).map(|call| call.span)
    }

    /// The function that all others were inlined into, from the locations of the code, last first.
    pub fn own_function(&self, mut locations: impl Iterator<Item = LocationId>) -> Option<FunctionId> {
        let scope_at = |location: LocationId| Some(self[self[location].scope?]);
        let outermost = |location| std::iter::successors(scope_at(location), |scope| scope_at(scope.caller)).last();
        locations.find_map(outermost).map(|scope| scope.function)
    }
}

impl Index<LocationId> for SourceLocations {
    type Output = Location;

    fn index(&self, id: LocationId) -> &Location {
        &self.locations[id.index()]
    }
}

impl Index<ScopeId> for SourceLocations {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }
}
