//! What follows a `:` in a declaration: semantics, registers, offsets and payload qualifiers.

use super::Checker;
use super::keywords::Place;
use super::scope::{Entity, Want};
use crate::ast::{self, Annotation, Ident};
use crate::builtins::ObjectKind;
use crate::hir::{PayloadAccess, PayloadStage, Register, Semantic};
use crate::layout::{ROW_SIZE, stored_size};
use crate::types::{Shape, Type, TypeId};
use crate::{Diagnostic, Group, Span};

/// A `read(…)` or `write(…)`, if there is one.
type Qualifier = Option<(PayloadStage, Span)>;

/// The last semantic among some annotations.
pub(super) fn semantic(annotations: &[Annotation]) -> Option<Semantic> {
    annotations.iter().rev().find_map(|annotation| match annotation {
        Annotation::Semantic(name) => Some(Semantic { name: name.symbol, span: name.span }),
        _ => None,
    })
}

impl Checker<'_> {
    /// Reports the annotations that do not belong on such a declaration.
    pub(super) fn check_annotations(&mut self, annotations: &[Annotation], place: Place) {
        for annotation in annotations {
            match *annotation {
                Annotation::Semantic(name) if matches!(place, Place::Local | Place::Typedef) => {
                    self.error(name.span, format!("{} cannot have a semantic", place.name()));
                }
                Annotation::Semantic(name) => self.warn_of_semantic_like_width(name),
                Annotation::PackOffset(.., span) if place != Place::Global || self.context.buffer.is_none() => {
                    self.error(span, "`packoffset` applies only to a member of a `cbuffer` or `tbuffer`");
                }
                Annotation::PayloadAccess { span, .. } if place != Place::Field => {
                    self.error(span, "`read` and `write` apply only to the fields of a ray payload");
                }
                _ => {}
            }
        }
    }

    /// In `uint index : IndexBits` the name is a semantic, even if it is also that of an integer.
    fn warn_of_semantic_like_width(&mut self, name: Ident) {
        let ty = match self.attempt(|checker| Ok(checker.lookup(name, Want::Any))).flatten() {
            Some(Entity::Global(global)) => self.program[global].ty,
            Some(Entity::Local(local)) => self.context.body.locals[local].ty,
            _ => return,
        };
        if matches!(self.numeric(ty), Some((scalar, Shape::Scalar)) if !scalar.is_float()) {
            let text = self.text(name.symbol);
            let message = format!("`{text}` is taken as a semantic, and not as the variable of that name");
            let warning = Diagnostic::warning(Group::SemanticIdentifierCollision, name.span, message);
            self.report(warning.with_note(format!("for the width of a bit-field, write `({text})`")));
        }
    }

    /// The `read` and `write` qualifiers of a field.
    pub(super) fn payload_access(&mut self, annotations: &[Annotation]) -> PayloadAccess {
        let mut read = None;
        let mut write = None;
        for annotation in annotations {
            let &Annotation::PayloadAccess { is_write, stages, span } = annotation else { continue };
            let stages = stages.iter().filter_map(|&stage| self.payload_stage(stage)).collect();
            let (qualifier, keyword) = if is_write { (&mut write, "write") } else { (&mut read, "read") };
            if qualifier.replace((stages, span)).is_some() {
                self.error(span, format!("this field already has a `{keyword}` qualifier"));
            }
        }
        self.check_payload_flow(read, write);
        let stages = |qualifier: Qualifier| qualifier.map(|(stages, _)| stages).unwrap_or_default();
        PayloadAccess { is_qualified: read.or(write).is_some(), read: stages(read), write: stages(write) }
    }

    fn payload_stage(&mut self, name: Ident) -> Option<PayloadStage> {
        let stage = PayloadStage::named(self.text(name.symbol));
        if stage.is_none() {
            self.error(name.span, "a payload qualifier takes `caller`, `anyhit`, `closesthit` and `miss`");
        }
        stage
    }

    /// What a stage writes needs a later one to read it, and what it reads needs an earlier one to write it.
    fn check_payload_flow(&mut self, read: Qualifier, write: Qualifier) {
        let has = |qualifier: Qualifier, wanted| qualifier.is_some_and(|(stages, _)| stages.intersects(wanted));
        let early = PayloadStage::CALLER | PayloadStage::ANY_HIT;
        if let Some((stages, span)) = write {
            let is_read = |stage| if early.contains(stage) { read.is_some() } else { has(read, PayloadStage::CALLER) };
            for stage in stages.iter().filter(|&stage| !is_read(stage)) {
                self.error(span, format!("this field is `write({})`, but no later stage can read it", stage.name()));
            }
        }
        if let Some((stages, span)) = read {
            let is_written = |stage| if stage == PayloadStage::CALLER { write.is_some() } else { has(write, early) };
            for stage in stages.iter().filter(|&stage| !is_written(stage)) {
                self.error(span, format!("this field is `read({})`, but no earlier stage can write it", stage.name()));
            }
        }
    }

    /// All registers. As in DXC, one counts whichever profile it names.
    pub(super) fn registers(&mut self, annotations: &[Annotation]) -> Vec<Register> {
        let mut found: Vec<(Option<crate::Symbol>, Register)> = Vec::new();
        for annotation in annotations {
            let &Annotation::Register(ast::Register { profile, slot, space, span }) = annotation else { continue };
            let conflicts = |(other, known): &(_, Register)| {
                *other == profile && known.slot.zip(slot).is_some_and(|(a, b)| a.0 == b.0 && a.1 != b.1)
            };
            if found.iter().any(conflicts) {
                self.error(span, "this register contradicts an earlier one");
            }
            found.push((profile, Register { slot, space, span }));
        }
        found.into_iter().map(|(_, register)| register).collect()
    }

    pub(super) fn check_register_classes(&mut self, registers: &[Register], ty: TypeId) {
        let letters = match self.program.types.element_kind(ty) {
            // DXC lets these two pass each other's registers, as the effects framework did.
            Type::Object(object) => match (object.kind, object.kind.class()) {
                (ObjectKind::Texture(..), Some(class)) if class.letter() == b't' => vec![b't', b's'],
                (ObjectKind::Sampler | ObjectKind::ComparisonSampler, _) => vec![b's', b't'],
                (_, Some(class)) => vec![class.letter()],
                (_, None) => return,
            },
            Type::Struct(_) => return,
            _ => vec![b'c', b'b', b'i'],
        };
        self.require_register_class(registers, &letters, |checker| format!("`{}`", checker.type_name(ty)));
    }

    pub(super) fn check_buffer_annotations(&mut self, buffer: &ast::Buffer, registers: &[Register]) {
        for annotation in buffer.annotations {
            if let Annotation::PackOffset(.., span) | Annotation::PayloadAccess { span, .. } = *annotation {
                self.error(span, "a buffer takes only a `register`");
            }
        }
        let (letter, name) = if buffer.is_texture_buffer { (b't', "a `tbuffer`") } else { (b'b', "a `cbuffer`") };
        self.require_register_class(registers, &[letter], |_| name.to_owned());
    }

    fn require_register_class(&mut self, registers: &[Register], letters: &[u8], what: impl Fn(&Self) -> String) {
        for register in registers {
            if register.slot.is_some_and(|(letter, _)| !letters.contains(&letter)) {
                self.error(register.span, format!("{} needs a `{}` register", what(self), char::from(letters[0])));
            }
        }
    }

    /// The byte offset that `packoffset` gives a variable of type `ty`.
    pub(super) fn pack_offset(&mut self, annotations: &[Annotation], ty: TypeId) -> Option<u32> {
        let (row, component, span) = annotations.iter().rev().find_map(|annotation| match *annotation {
            Annotation::PackOffset(row, component, span) => Some((row, component, span)),
            _ => None,
        })?;
        let fits = match self.numeric(ty) {
            Some((scalar, shape @ (Shape::Scalar | Shape::Vector(_)))) => {
                component * 4 + shape.count() * stored_size(&self.program.types, scalar) <= ROW_SIZE
            }
            _ => false,
        };
        if component > 0 && !fits {
            self.error(span, format!("`{}` cannot start at this component of a register", self.type_name(ty)));
        }
        Some(row.saturating_mul(ROW_SIZE).saturating_add(component * 4))
    }
}
