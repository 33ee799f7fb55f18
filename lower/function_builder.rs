//! The state in which one function of the result is built.

use std::collections::VecDeque;
use std::ops::Deref;

use dxil::Stage;
use hlsl::hir::{FunctionId, GlobalId};
use hlsl::types::Scalar;
use hlsl::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Anchor;
use super::context::Context;
use super::error::{Error, Result};
use super::frame::{BoundGlobal, CopyOut, Frame};
use super::limits::Work;
use super::range::Ranges;
use super::shader::Shader;
use super::slots::Slots;
use crate::ffi::{Function, LocationId, Value};
use crate::ir::{Location, Scope, ScopeId, SourceLocations};

/// What each function adds to, and leaves to the next.
#[derive(Default)]
pub struct ModuleState<'a> {
    pub ranges: Ranges,
    pub locations: SourceLocations,
    pub diagnostics: Vec<Diagnostic>,
    /// The place and message of each of them.
    reported: FxHashSet<(Span, String)>,
    pub work: Work,
    /// The globals that all functions see.
    pub globals: FxHashMap<GlobalId, BoundGlobal<'a>>,
    /// The constant global for each initialiser, so that equal tables are one.
    pub tables: FxHashMap<Value<'a>, Value<'a>>,
    /// The functions that calls can name.
    pub functions: FxHashMap<FunctionId, Function<'a>>,
    /// Those whose bodies are still to be built.
    pub pending_functions: VecDeque<(FunctionId, Function<'a>)>,
}

impl ModuleState<'_> {
    /// Records a warning or an error, once however often its code is inlined.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if self.reported.insert((diagnostic.span, diagnostic.message.clone())) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Takes back all diagnostics but the first `count`.
    pub fn retract(&mut self, count: usize) {
        for diagnostic in self.diagnostics.drain(count..) {
            self.reported.remove(&(diagnostic.span, diagnostic.message));
        }
    }
}

/// Builds one function, into which all that it calls is inlined. The fields of the [`Context`] are its own too.
pub struct FunctionBuilder<'a> {
    pub context: &'a Context<'a>,
    pub shared: ModuleState<'a>,
    /// `None` in a function of a library.
    pub shader: Option<Shader<'a>>,
    /// The statics that only this function sees.
    pub private_globals: FxHashMap<GlobalId, BoundGlobal<'a>>,
    pub static_arrays: Vec<StaticArray<'a>>,
    /// The calls being inlined, innermost last; their functions; and the innermost one's scope.
    pub frames: Vec<Frame<'a>>,
    pub being_inlined: FxHashSet<FunctionId>,
    pub scope: Option<ScopeId>,
    /// The arguments that those calls have still to write back, innermost last.
    pub pending_copies: Vec<CopyOut<'a>>,
    pub slots: Slots<'a>,
    /// False after a jump, until some edge is resumed.
    pub is_reachable: bool,
}

/// A static array of one function. Where it lies is settled once all its uses are known.
pub struct StaticArray<'a> {
    pub alloca: Value<'a>,
    /// What it starts as.
    pub contents: Value<'a>,
    pub scalar: Scalar,
    pub anchor: Anchor<'a>,
}

impl<'a> Deref for FunctionBuilder<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        self.context
    }
}

impl<'a> FunctionBuilder<'a> {
    /// Lends `module` to a new builder. An error is reported, at `span` if it has no better place, so that the other
    /// functions can still be searched for more.
    pub fn run<T>(
        context: &'a Context<'a>,
        module: &mut ModuleState<'a>,
        shader: Option<Shader<'a>>,
        span: Span,
        build: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Option<T> {
        let mut builder = Self {
            context,
            shared: std::mem::take(module),
            shader,
            private_globals: FxHashMap::default(),
            static_arrays: Vec::new(),
            frames: Vec::new(),
            being_inlined: FxHashSet::default(),
            scope: None,
            pending_copies: Vec::new(),
            slots: Slots::default(),
            is_reachable: true,
        };
        let result = build(&mut builder).map_err(|error| builder.report(*error, span));
        *module = builder.shared;
        result.ok()
    }

    /// The stage of the code being emitted; `Library` in a function that any stage may call.
    pub fn stage(&self) -> Stage {
        self.shader.as_ref().map_or(Stage::Library, |shader| shader.function.stage)
    }

    /// Sets the place in the source of the instructions that follow.
    pub fn locate(&mut self, span: Span) -> LocationId {
        let id = self.shared.locations.add(Location { span, scope: self.scope });
        self.b.llvm.set_location(id);
        id
    }

    /// Starts a copy of a function, and gives the location to come back to.
    pub fn enter_scope(&mut self, function: FunctionId, call: Span) -> Location {
        let caller = self.locate(call);
        self.scope = Some(self.shared.locations.add_scope(Scope { function, caller }));
        self.shared.locations[caller]
    }

    pub fn leave_scope(&mut self, caller: Location) {
        self.scope = caller.scope;
        self.locate(caller.span);
    }

    /// Gives `span` to an error that has no place yet.
    pub fn place_error(&self, error: Error, span: Span) -> Box<Error> {
        error.at(span, self.shared.locations.callers(self.scope)).into()
    }

    /// Adds the calls that are being inlined to the error of one of the front end's rules.
    pub fn with_callers(&self, error: Diagnostic) -> Box<Error> {
        error.with_callers(self.shared.locations.callers(self.scope)).into()
    }

    /// Records an error that need not end the function.
    pub fn report(&mut self, error: Error, span: Span) {
        let diagnostic = error.at(span, self.shared.locations.callers(self.scope));
        self.shared.report(diagnostic);
    }
}
