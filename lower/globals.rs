//! Statics and groupshared variables: where each lives, and when it is initialised.

use std::collections::BTreeSet;

use hlsl::Span;
use hlsl::hir::{FunctionId, GlobalId, GlobalKind, Modifiers};
use hlsl::interface::Misuse;
use hlsl::types::Scalar;

use super::error::{Error, Result};
use super::frame::{BoundGlobal, Guard};
use super::function_builder::FunctionBuilder;
use super::place::{Place, Rvalue};
use super::variable::Home;
use super::variable::build::Blueprint;

impl<'a> FunctionBuilder<'a> {
    fn bound(&self, id: GlobalId) -> Option<&BoundGlobal<'a>> {
        self.private_globals.get(&id).or_else(|| self.shared.globals.get(&id))
    }

    /// The place of a global that has been met.
    pub fn global_place(&self, id: GlobalId) -> Option<&Place<'a>> {
        self.bound(id).map(|bound| &bound.place)
    }

    /// The slot that changes when a static local is declared.
    pub fn guard_slot(&self, id: GlobalId) -> Option<usize> {
        if let Guard::Slot(slot) = self.bound(id)?.guard? { Some(slot) } else { None }
    }

    /// Gives a global a place of the caller's choice, for the rest of the module.
    pub fn bind_global(&mut self, id: GlobalId, place: Place<'a>) {
        self.shared.globals.insert(id, BoundGlobal { place, guard: None });
    }

    /// `span` is where the program names it.
    pub fn global(&mut self, id: GlobalId, span: Span) -> Result<Place<'a>> {
        if let Some(bound) = self.bound(id) {
            return Ok(bound.place.clone());
        }
        let global = &self.program[id];
        let place = match global.kind {
            GlobalKind::Uniform(buffer) => self.uniform(id, buffer, span),
            GlobalKind::GroupShared => self.build_variable(&Blueprint {
                ty: global.ty,
                home: Home::GroupShared,
                global: Some(id),
                init: None,
            })?,
            GlobalKind::Subobject => return Err(Error::unplaced(Misuse::Subobject)),
            // A constant that an earlier initialiser needs, or that an attribute names.
            GlobalKind::Static | GlobalKind::StaticLocal => return self.bind_constant(id),
        };
        let place = Place { is_precise: global.modifiers.contains(Modifiers::PRECISE), ..place };
        self.bind_global(id, place.clone());
        Ok(place)
    }

    /// Sets up, at the start of a function, the statics that `root` can reach.
    ///
    /// `in_memory` is for a library whose functions call each other, and so must see the same statics.
    pub(super) fn initialize_statics(&mut self, root: FunctionId, in_memory: bool) -> Result<()> {
        let (used, written) = self.statics_in_use(root);
        let changes = |cx: &Self, id: GlobalId| {
            // Another function of the library may write whatever is not `const`.
            let is_exposed = in_memory && !cx.program[id].modifiers.contains(Modifiers::CONST);
            written.contains(&id) || is_exposed
        };
        let mut pending = vec![];
        for &id in &used {
            let global = &self.program[id];
            // A variable whose first value is a constant is made with that value.
            let is_plain = changes(self, id)
                && global.init.is_none_or(|init| self.effects.of_expression(init).is_self_contained());
            if changes(self, id) {
                let init = global.init.filter(|_| is_plain).map(|init| self.value(init)).transpose()?;
                let in_memory = in_memory && !self.types.holds_objects(global.ty);
                let is_guarded = !is_plain && (in_memory || self.effects.waits_for_declaration(id));
                self.nested(global.span, |cx| cx.bind_variable(id, init.as_ref(), in_memory, is_guarded))?;
            }
            if !self.effects.waits_for_declaration(id) && !is_plain {
                pending.push(id);
            }
        }
        for id in pending {
            self.locate(self.program[id].span);
            match self.bound(id).cloned() {
                // An earlier function of a library may have put it in memory.
                Some(bound) if changes(self, id) || bound.guard.is_some() => self.run_initializer(id, &bound)?,
                _ => drop(self.global(id, self.program[id].span)?),
            }
        }
        Ok(())
    }

    /// The statics that are named or whose initialisers have effects, and those that are written.
    fn statics_in_use(&mut self, root: FunctionId) -> (BTreeSet<GlobalId>, BTreeSet<GlobalId>) {
        let program = self.program;
        let is_static = |id: &GlobalId| matches!(program[*id].kind, GlobalKind::Static | GlobalKind::StaticLocal);
        let mut used = BTreeSet::new();
        let mut written = BTreeSet::new();
        let mut waiting = vec![];
        let mut note = |effects: &super::effects::Effects, waiting: &mut Vec<GlobalId>| {
            waiting.extend(effects.globals().filter(is_static));
            written.extend(effects.written_globals());
        };
        note(&self.effects.of_function(root), &mut waiting);
        waiting.extend(self.effects.statics_with_effects());
        while let Some(id) = waiting.pop() {
            if let (true, Some(init)) = (used.insert(id), program[id].init) {
                note(&self.effects.of_expression(init), &mut waiting);
            }
        }
        (used, written)
    }

    /// Binds a static that nothing writes to its initialiser's value.
    fn bind_constant(&mut self, id: GlobalId) -> Result<Place<'a>> {
        let global = &self.program[id];
        // Until its initialiser has run, which may name it, a static is zero.
        let zero = self.zero(global.ty)?;
        self.private_globals.insert(id, BoundGlobal { place: zero.clone(), guard: None });
        let place = match global.init {
            Some(init) if let Some(table) = self.long_table(init, global.ty) => table,
            Some(init) => Place::of(self.value(init)?, global.ty),
            None if self.types.holds_objects(global.ty) => {
                let variable = self.new_copy(&zero)?;
                self.construct(&variable)?;
                Place::of(self.read(&variable)?, global.ty)
            }
            None => zero,
        };
        self.private_globals.insert(id, BoundGlobal { place: place.clone(), guard: None });
        Ok(place)
    }

    fn zero(&mut self, ty: hlsl::types::TypeId) -> Result<Place<'a>> {
        let value = match self.types.numeric(ty) {
            Some((scalar, count)) => Rvalue::Parts(smallvec::smallvec![self.b.ty(scalar).zero(); count as usize]),
            None if self.types.is_aggregate(ty) => Rvalue::Filled(self.b.i32(0), Scalar::U32),
            None => self.uninitialized(ty),
        };
        Ok(Place::of(value, ty))
    }

    fn bind_variable(
        &mut self,
        id: GlobalId,
        init: Option<&Rvalue<'a>>,
        in_memory: bool,
        is_guarded: bool,
    ) -> Result<()> {
        if self.shared.globals.contains_key(&id) {
            return Ok(());
        }
        let global = &self.program[id];
        let home = if in_memory { Home::Module } else { Home::Thread };
        let blueprint = Blueprint { ty: global.ty, home, global: Some(id), init };
        let place = self.build_variable(&blueprint)?;
        let place = Place { is_precise: global.modifiers.contains(Modifiers::PRECISE), ..place };
        if global.init.is_none() {
            self.construct(&place)?;
        }
        let guard = is_guarded.then(|| {
            if in_memory {
                Guard::Memory(self.allocate(&blueprint, Scalar::Bool, None, 1, None))
            } else {
                self.slots.push(self.context.b.bool(false));
                Guard::Slot(self.slots.len() - 1)
            }
        });
        if in_memory { &mut self.shared.globals } else { &mut self.private_globals }
            .insert(id, BoundGlobal { place, guard });
        Ok(())
    }

    pub fn declare_static(&mut self, id: GlobalId) -> Result<()> {
        match self.bound(id).cloned() {
            Some(bound) if bound.guard.is_some() => self.run_initializer(id, &bound),
            _ => Ok(()),
        }
    }

    fn run_initializer(&mut self, id: GlobalId, bound: &BoundGlobal<'a>) -> Result<()> {
        let Some(init) = self.program[id].init else { return Ok(()) };
        let has_run = match bound.guard {
            None => self.b.bool(false),
            Some(Guard::Slot(slot)) => std::mem::replace(&mut self.slots[slot], self.context.b.bool(true)),
            Some(Guard::Memory(address)) => {
                let has_run = self.b.load_scalar(address, Scalar::Bool);
                self.b.store_value(address, self.b.bool(true), Scalar::Bool);
                has_run
            }
        };
        self.when(self.b.not(has_run), |cx| {
            let source = cx.place(init)?;
            cx.copy(&bound.place, &source)
        })
    }
}
