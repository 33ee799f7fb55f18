//! The text of names, types and constants.

use std::fmt::Write;

use crate::ir::{Constant, ConstantKind, Module, Type, TypeId, Value, float_value};

pub(super) fn join(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}

/// `word` if `condition` holds, and otherwise nothing.
pub(super) fn when(condition: bool, word: &str) -> &str {
    if condition { word } else { "" }
}

/// Bytes in quotes. Whatever could end the string or the line is escaped.
pub(super) fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
            _ => _ = write!(text, "\\{byte:02X}"),
        }
    }
    text + "\""
}

/// The name of a type, variable or function, in quotes unless it is an identifier.
pub(super) fn identifier(name: &str) -> String {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
    if is_plain && name.starts_with(|first: char| !first.is_ascii_digit()) {
        name.into()
    } else {
        quoted(name.as_bytes())
    }
}

pub(super) fn address_space(space: u32) -> String {
    if space == 0 { String::new() } else { format!(" addrspace({space})") }
}

/// A decimal if six digits after the point are exact, and otherwise the bits.
fn float(ty: TypeId, bits: u64) -> String {
    if ty == TypeId::F16 {
        return format!("0xH{bits:04X}");
    }
    let value = float_value(ty, bits);
    let decimal = format!("{value:.6e}");
    match decimal.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) if decimal.parse() == Ok(value) => format!("{digits}e{exponent:+03}"),
        _ => format!("0x{:X}", value.to_bits()),
    }
}

impl Module {
    /// A type as LLVM writes it.
    pub fn type_text(&self, ty: TypeId) -> String {
        match &self.types[ty] {
            Type::Void => "void".into(),
            Type::Label => "label".into(),
            Type::Metadata => "metadata".into(),
            Type::Half => "half".into(),
            Type::Float => "float".into(),
            Type::Double => "double".into(),
            Type::Int(bits) => format!("i{bits}"),
            Type::Pointer { pointee, address_space: space } => {
                format!("{}{}*", self.type_text(*pointee), address_space(*space))
            }
            Type::Array { element, length } => format!("[{length} x {}]", self.type_text(*element)),
            Type::Vector { element, length } => format!("<{length} x {}>", self.type_text(*element)),
            Type::Struct { name: Some(name), .. } | Type::Opaque { name } => format!("%{}", identifier(name)),
            Type::Struct { name: None, .. } => self.struct_body(ty),
            Type::Function { result, parameters } => {
                format!("{} ({})", self.type_text(*result), join(parameters.iter().map(|&ty| self.type_text(ty)), ", "))
            }
        }
    }

    pub(super) fn struct_body(&self, ty: TypeId) -> String {
        match &self.types[ty] {
            Type::Struct { fields, .. } => self.enclose(ty, fields.iter().map(|&field| self.type_text(field))),
            _ => "opaque".into(),
        }
    }

    /// Members in the brackets that go with an aggregate type.
    fn enclose(&self, ty: TypeId, members: impl Iterator<Item = String>) -> String {
        let members = join(members, ", ");
        match self.types[ty] {
            Type::Array { .. } => format!("[{members}]"),
            Type::Vector { .. } => format!("<{members}>"),
            Type::Struct { packed: true, .. } => format!("<{{ {members} }}>"),
            _ if members.is_empty() => "{}".into(),
            _ => format!("{{ {members} }}"),
        }
    }

    fn scalar_text(&self, ty: TypeId, bits: u64) -> String {
        match self.types[ty] {
            Type::Int(1) => (bits != 0).to_string(),
            Type::Int(width) => ((bits << (64 - width)) as i64 >> (64 - width)).to_string(),
            _ => float(ty, bits),
        }
    }

    /// A constant, global variable or function, after its type.
    pub(super) fn typed_constant_text(&self, value: Value) -> String {
        format!("{} {}", self.type_text(self.constant_type(value).unwrap_or(TypeId::VOID)), self.constant_text(value))
    }

    /// A constant, global variable or function.
    pub(super) fn constant_text(&self, value: Value) -> String {
        let &Constant { ty, ref kind } = match value {
            Value::Constant(id) => &self[id],
            Value::Global(id) if self[id].name.is_empty() => return format!("@{}", id.0),
            Value::Global(id) => return format!("@{}", identifier(&self[id].name)),
            Value::Function(id) => return format!("@{}", identifier(&self[id].name)),
            Value::Argument(_) | Value::Instruction(_) => return "<local>".into(),
        };
        let operands = kind.operands().iter().map(|&operand| self.typed_constant_text(operand));
        match kind {
            ConstantKind::Undef => "undef".into(),
            ConstantKind::Zero if self.types.pointee(ty).is_some() => "null".into(),
            ConstantKind::Zero => "zeroinitializer".into(),
            ConstantKind::Int(bits) | ConstantKind::Float(bits) => self.scalar_text(ty, *bits),
            ConstantKind::Aggregate(_) => self.enclose(ty, operands),
            ConstantKind::Data(elements) => match self.types.member(ty, 0).unwrap_or(TypeId::I64) {
                TypeId::I8 => format!("c{}", quoted(&elements.iter().map(|&byte| byte as u8).collect::<Vec<_>>())),
                element => {
                    let typed = |&bits| format!("{} {}", self.type_text(element), self.scalar_text(element, bits));
                    self.enclose(ty, elements.iter().map(typed))
                }
            },
            ConstantKind::Cast(op, _) => format!("{} ({} to {})", op.text(), join(operands, ""), self.type_text(ty)),
            ConstantKind::GetElementPtr { in_bounds, operands: values } => {
                let pointee = self.pointee_text(self.constant_type(values[0]).unwrap_or(TypeId::VOID));
                format!("getelementptr{} ({pointee}, {})", when(*in_bounds, " inbounds"), join(operands, ", "))
            }
        }
    }

    pub(super) fn pointee_text(&self, pointer: TypeId) -> String {
        self.type_text(self.types.pointee(pointer).map_or(TypeId::VOID, |(pointee, _)| pointee))
    }
}
