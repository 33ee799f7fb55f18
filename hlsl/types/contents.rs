//! What a type holds, and how large and deep it is. Later stages walk types recursively, so both are bounded.

use super::{Field, Scalar, Shape, StructId, Type, TypeId, Types};
use crate::limits;

/// What a type holds when it is flattened.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contents {
    pub numbers: u64,
    pub objects: u64,
    /// Unnamed bit-fields, for each of which DXC wants one more value in a list.
    pub padding: u64,
    /// The element of the first number, and whether some other number has another.
    first: Option<Scalar>,
    is_mixed: bool,
    pub has_enum: bool,
    pub has_long_vector: bool,
    /// Whether an object in it is neither a resource nor a sampler.
    pub has_unbound_object: bool,
    bulk: Bulk,
}

impl Contents {
    pub fn count(self) -> u64 {
        self.numbers.saturating_add(self.objects)
    }

    /// How many values it takes or gives in an initializer list.
    pub fn listed(self) -> u64 {
        self.count().saturating_add(self.padding)
    }

    /// The element that all its numbers have.
    pub fn only_scalar(self) -> Option<Scalar> {
        self.first.filter(|_| !self.is_mixed)
    }

    /// The limit that the type is larger than, in the words of a message.
    pub fn exceeded_limit(self) -> Option<String> {
        let Bulk { fields, empty_structs, depth } = self.bulk;
        if self.numbers.saturating_add(empty_structs) > limits::OBJECT_SCALARS {
            Some(format!("{} numbers in one object", limits::OBJECT_SCALARS))
        } else if fields > limits::FIELDS {
            Some(format!("{} fields in one struct and those inside it", limits::FIELDS))
        } else if depth > limits::TYPE_DEPTH {
            Some(format!("{} structs and arrays inside one another", limits::TYPE_DEPTH))
        } else {
            None
        }
    }

    /// The contents of both, one after the other.
    pub fn and(self, other: Self) -> Self {
        Self {
            numbers: self.numbers.saturating_add(other.numbers),
            objects: self.objects.saturating_add(other.objects),
            padding: self.padding.saturating_add(other.padding),
            first: self.first.or(other.first),
            is_mixed: self.is_mixed || other.is_mixed || self.first.zip(other.first).is_some_and(|(a, b)| a != b),
            has_enum: self.has_enum || other.has_enum,
            has_long_vector: self.has_long_vector || other.has_long_vector,
            has_unbound_object: self.has_unbound_object || other.has_unbound_object,
            bulk: self.bulk.and(other.bulk),
        }
    }
}

/// What a type costs to walk, apart from its numbers.
#[derive(Clone, Copy, Debug, Default)]
struct Bulk {
    /// With those of nested structs, but only once for an array.
    fields: u64,
    /// Structs without fields, for each element of an array.
    empty_structs: u64,
    depth: u32,
}

impl Bulk {
    /// Of the fields so far and one more.
    fn and(self, field: Self) -> Self {
        Self {
            fields: self.fields.saturating_add(field.fields).saturating_add(1),
            empty_structs: self.empty_structs.saturating_add(field.empty_structs),
            depth: self.depth.max(field.depth),
        }
    }

    /// Of the struct that has these fields.
    fn in_struct(self) -> Self {
        let empty_structs = if self.fields == 0 { 1 } else { self.empty_structs };
        Self { empty_structs, depth: self.depth + 1, ..self }
    }

    fn in_array(self, length: u64) -> Self {
        Self { empty_structs: self.empty_structs.saturating_mul(length), depth: self.depth + 1, ..self }
    }
}

impl Types {
    /// The contents of a complete type. An unbounded array counts as one element.
    pub(crate) fn contents(&self, ty: TypeId) -> Contents {
        match (self.get(ty), self.shape(ty)) {
            (_, Some((scalar, shape))) => Contents {
                numbers: shape.count().into(),
                first: Some(scalar),
                has_enum: matches!(self.get(ty), Type::Enum(_)),
                has_long_vector: matches!(shape, Shape::Vector(5..)),
                ..Contents::default()
            },
            (Type::Array(element, length), _) => {
                let each = self.contents(element);
                let length = u64::from(length.unwrap_or(1));
                Contents {
                    numbers: each.numbers.saturating_mul(length),
                    objects: each.objects.saturating_mul(length),
                    padding: each.padding.saturating_mul(length),
                    bulk: each.bulk.in_array(length),
                    ..each
                }
            }
            (Type::Struct(id), _) => {
                let mut contents = self.structs[id].contents;
                contents.bulk = contents.bulk.in_struct();
                contents
            }
            (Type::Object(object), _) => {
                Contents { objects: 1, has_unbound_object: object.kind.class().is_none(), ..Contents::default() }
            }
            _ => Contents { objects: 1, ..Contents::default() },
        }
    }

    pub(crate) fn field_contents(&self, field: &Field) -> Contents {
        if field.bit_fields.is_empty() {
            return self.contents(field.ty);
        }
        let named = field.bit_fields.iter().filter(|bits| bits.name.is_some());
        named.fold(Contents::default(), |all, bits| all.and(self.contents(bits.ty)))
    }

    /// Adds up the fields of a struct at its closing brace, so that no later question has to walk them.
    pub(crate) fn close_struct(&mut self, id: StructId) -> Contents {
        let fields = self.structs[id].fields.iter();
        let contents = fields.fold(self.structs[id].contents, |all, field| all.and(self.field_contents(field)));
        self.structs[id].contents = contents;
        contents
    }
}
