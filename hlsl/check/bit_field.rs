//! Packs bit-fields into the integers that hold them.

use super::{Checked, Checker};
use crate::types::{BitField, Field, Scalar, StructId, Type};
use crate::{Version, ast, sym};

impl<'a> Checker<'a> {
    /// Adds a bit-field to the last field if it fits there, or else starts a new one. Gives its index in that.
    pub(super) fn bit_field(&mut self, owner: StructId, field: Field, written: &ast::Expr<'a>) -> Checked<u32> {
        if self.options.version < Version::V2021 {
            return self.fail(written.span, "bit-fields need `-HV 2021` or later");
        }
        let scalar = match (self.kind(field.ty), self.numeric(field.ty)) {
            (Type::Scalar(Scalar::Bool), _) => Scalar::U32,
            (Type::Scalar(_) | Type::Enum(_), Some((scalar, _))) if scalar.is_integer() => scalar,
            _ => {
                return self.fail(field.span, format!("a bit-field is an integer, not `{}`", self.type_name(field.ty)));
            }
        };
        let name = Some(field.name).filter(|&name| name != sym::EMPTY);
        self.program.types.structs[owner].contents.padding += u64::from(name.is_none());
        let least = u32::from(name.is_some());
        let most = scalar.bits();
        let width = match u32::try_from(self.constant_integer(written, "the width of a bit-field")?) {
            Ok(width) if (least..=most).contains(&width) => width,
            _ => return self.fail(written.span, format!("the width of this bit-field must be from {least} to {most}")),
        };
        let last = self.program.types.structs[owner].fields.last();
        let open = last.filter(|unit| self.numeric(unit.ty).is_some_and(|(unit, _)| unit.bits() == most));
        let end = open.and_then(|unit| unit.bit_fields.last()).map(|bits| bits.offset + bits.width);
        // A width of zero pads to the end of the open field.
        let (offset, width) = match (end, width) {
            (None, 0) => return Ok(0),
            (Some(end), 0) => (end, most - end),
            (Some(end), _) if end + width <= most => (end, width),
            _ => (0, width),
        };
        let bits = BitField { name, ty: field.ty, offset, width };
        let unit = self.program.types.scalar_type(scalar);
        match self.fields_of(owner).last_mut().filter(|_| offset > 0) {
            Some(open) => {
                open.bit_fields.push(bits);
                Ok(open.bit_fields.len() as u32 - 1)
            }
            None => {
                self.fields_of(owner).push(Field { ty: unit, bit_fields: vec![bits], ..field });
                Ok(0)
            }
        }
    }
}
