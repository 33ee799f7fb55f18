//! Metadata as plain values to build, and as checked cursors to read.

use smallvec::SmallVec;

use super::Malformed;
use crate::Module;
use crate::ir::{ConstantKind, MetadataId, TypeId, Value};

/// Metadata that is not yet in a module.
pub enum Tree<'a> {
    Null,
    Int(TypeId, u64),
    Float(f32),
    Text(&'a str),
    Value(Value),
    /// What is in the module already.
    Interned(MetadataId),
    /// A constant array of integers of one type.
    Data(TypeId, Vec<u64>),
    Node(Vec<Tree<'a>>),
}

macro_rules! tuple {
    ($($operand:expr),* $(,)?) => {
        $crate::metadata::tree::Tree::Node(vec![$($crate::metadata::tree::Tree::from($operand)),*])
    };
}
pub(super) use tuple;

macro_rules! conversions {
    ($($source:ty => $convert:expr;)*) => {$(
        impl<'a> From<$source> for Tree<'a> {
            fn from(value: $source) -> Self {
                $convert(value)
            }
        }
    )*};
}

conversions! {
    bool => |value: bool| Tree::Int(TypeId::I1, value.into());
    u8 => |value: u8| Tree::Int(TypeId::I8, value.into());
    u32 => |value: u32| Tree::Int(TypeId::I32, value.into());
    u64 => |value| Tree::Int(TypeId::I64, value);
    f32 => Tree::Float;
    &'a str => Tree::Text;
    &'a String => |value: &'a String| Tree::Text(value);
    Value => Tree::Value;
    MetadataId => Tree::Interned;
    [u32; 3] => |[x, y, z]: [u32; 3]| tuple![x, y, z];
}

impl<'a, T: Into<Tree<'a>>> From<Option<T>> for Tree<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Tree::Null, Into::into)
    }
}

impl<'a> Tree<'a> {
    /// A tuple, or null if there is nothing in it.
    pub fn list(operands: impl IntoIterator<Item = Tree<'a>>) -> Self {
        let operands: Vec<_> = operands.into_iter().collect();
        if operands.is_empty() { Tree::Null } else { Tree::Node(operands) }
    }

    /// Pairs of a tag and its value, without those whose value is null.
    pub fn tagged(pairs: impl IntoIterator<Item = (u32, Tree<'a>)>) -> Self {
        let present = pairs.into_iter().filter(|(_, value)| !matches!(value, Tree::Null));
        Self::list(present.flat_map(|(tag, value)| [tag.into(), value]))
    }

    pub fn intern(self, module: &mut Module) -> Option<MetadataId> {
        let value = match self {
            Tree::Null => return None,
            Tree::Interned(id) => return Some(id),
            Tree::Text(text) => return Some(module.md_string(text)),
            Tree::Node(operands) => {
                let operands: SmallVec<[_; 12]> = operands.into_iter().map(|operand| operand.intern(module)).collect();
                return Some(module.md_node(operands));
            }
            Tree::Int(ty, value) => module.int(ty, value),
            Tree::Float(value) => module.f32(value),
            Tree::Value(value) => value,
            Tree::Data(element, elements) => {
                let ty = module.types.array(element, elements.len() as u64);
                module.constant(ty, ConstantKind::Data(elements))
            }
        };
        Some(module.md_value(value))
    }
}

/// `value` where `condition` holds, else null.
pub fn when<'a>(condition: bool, value: impl Into<Tree<'a>>) -> Tree<'a> {
    if condition { value.into() } else { Tree::Null }
}

/// `value`, or null if it is zero.
pub fn nonzero<'a>(value: impl Into<u32>) -> Tree<'a> {
    let value = value.into();
    when(value != 0, value)
}

/// Sets named metadata to the trees that are not null, or removes it if none is left.
pub fn set_named<'a>(module: &mut Module, name: &str, nodes: impl IntoIterator<Item = Tree<'a>>) {
    let nodes: Vec<_> = nodes.into_iter().filter_map(|node| node.intern(module)).collect();
    if nodes.is_empty() {
        module.named_metadata.retain(|(other, _)| other != name);
    } else {
        module.set_named(name, nodes);
    }
}

/// A place in a module's metadata. One that is null or missing reads as an empty tuple.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub module: &'a Module,
    id: Option<MetadataId>,
    /// The named metadata that this is part of.
    within: &'static str,
}

impl<'a> Cursor<'a> {
    pub fn named(module: &'a Module, within: &'static str) -> impl Iterator<Item = Self> {
        module.named(within).iter().map(move |&id| Self { module, id: Some(id), within })
    }

    pub fn first(module: &'a Module, within: &'static str) -> Self {
        Self { module, id: module.named(within).first().copied(), within }
    }

    pub fn malformed(self, expected: &str) -> Malformed {
        Malformed(format!("malformed {} metadata: expected {expected}", self.within))
    }

    fn operands(self) -> &'a [Option<MetadataId>] {
        self.id.and_then(|id| self.module.md_operands(id)).unwrap_or_default()
    }

    pub fn at(self, index: usize) -> Self {
        Self { id: self.operands().get(index).copied().flatten(), ..self }
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.operands().iter().map(move |&id| Self { id, ..self })
    }

    /// The operands from `start` on, two at a time.
    pub fn pairs(self, start: usize) -> impl Iterator<Item = (Self, Self)> {
        (start..self.operands().len()).step_by(2).map(move |index| (self.at(index), self.at(index + 1)))
    }

    /// The value of a tag in a property list.
    pub fn tag(self, tag: u32) -> Self {
        self.pairs(0).find(|(key, _)| key.u32() == Ok(tag)).map_or(Self { id: None, ..self }, |(_, value)| value)
    }

    /// `read` of this, unless it is null.
    pub fn optional<T>(self, read: impl FnOnce(Self) -> Result<T, Malformed>) -> Result<Option<T>, Malformed> {
        self.id.map(|_| read(self)).transpose()
    }

    pub fn value(self) -> Result<Value, Malformed> {
        self.id.and_then(|id| self.module.md_as_value(id)).ok_or_else(|| self.malformed("a constant"))
    }

    pub fn u64(self) -> Result<u64, Malformed> {
        self.id.and_then(|id| self.module.md_as_int(id)).ok_or_else(|| self.malformed("an integer"))
    }

    pub fn u32(self) -> Result<u32, Malformed> {
        self.u64().map(|value| value as u32)
    }

    pub fn u32_or_zero(self) -> Result<u32, Malformed> {
        Ok(self.optional(Self::u32)?.unwrap_or(0))
    }

    /// Whether this is present and not zero.
    pub fn flag(self) -> Result<bool, Malformed> {
        Ok(self.u32_or_zero()? != 0)
    }

    pub fn triple(self) -> Result<[u32; 3], Malformed> {
        Ok([self.at(0).u32()?, self.at(1).u32()?, self.at(2).u32()?])
    }

    pub fn code<T>(self, decode: impl FnOnce(u32) -> Option<T>) -> Result<T, Malformed> {
        let code = self.u32()?;
        decode(code).ok_or_else(|| self.malformed(&format!("a known code, not {code}")))
    }

    pub fn text(self) -> Result<String, Malformed> {
        let bytes = self.id.and_then(|id| self.module.md_as_bytes(id)).ok_or_else(|| self.malformed("a string"))?;
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }

    /// The elements of a constant array of integers. An array of zeros gives none.
    pub fn data(self) -> Result<&'a [u64], Malformed> {
        match self.module.as_constant(self.value()?).map(|constant| &constant.kind) {
            Some(ConstantKind::Data(elements)) => Ok(elements),
            Some(ConstantKind::Zero) => Ok(&[]),
            _ => Err(self.malformed("an array of integers")),
        }
    }

    /// The type of a constant.
    pub fn ty(self) -> Result<TypeId, Malformed> {
        self.module.constant_type(self.value()?).ok_or_else(|| self.malformed("a constant"))
    }
}
