//! How large and how deep a type is. Later stages walk types recursively, so both are bounded here.

use super::{Checked, Checker};
use crate::types::TypeId;
use crate::{Span, limits};

/// What a type costs to walk, apart from its numbers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bulk {
    /// With those of nested structs, but only once for an array.
    fields: u64,
    /// Structs without fields, for each element of an array.
    empty_structs: u64,
    depth: u32,
}

impl Bulk {
    /// Of the fields so far and one more.
    pub fn and(self, field: Self) -> Self {
        Self {
            fields: self.fields.saturating_add(field.fields).saturating_add(1),
            empty_structs: self.empty_structs.saturating_add(field.empty_structs),
            depth: self.depth.max(field.depth),
        }
    }

    /// Of the struct that has these fields.
    pub fn in_struct(self) -> Self {
        let empty_structs = if self.fields == 0 { 1 } else { self.empty_structs };
        Self { empty_structs, depth: self.depth + 1, ..self }
    }

    pub fn in_array(self, length: u64) -> Self {
        Self { empty_structs: self.empty_structs.saturating_mul(length), depth: self.depth + 1, ..self }
    }
}

impl Checker<'_> {
    pub(super) fn require_within_limits(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        let contents = self.contents(ty);
        let Bulk { fields, empty_structs, depth } = contents.bulk;
        let limit = if contents.numbers.saturating_add(empty_structs) > limits::OBJECT_SCALARS {
            format!("{} numbers in one object", limits::OBJECT_SCALARS)
        } else if fields > limits::FIELDS {
            format!("{} fields in one struct and those inside it", limits::FIELDS)
        } else if depth > limits::TYPE_DEPTH {
            format!("{} structs and arrays inside one another", limits::TYPE_DEPTH)
        } else {
            return Ok(());
        };
        self.fail(span, format!("`{}` is larger than the limit of {limit}", self.type_name(ty)))
    }
}
