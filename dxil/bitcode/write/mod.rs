//! Writes a module as bitcode.
//!
//! Beside LLVM 3.7, dxil-spirv must read the result. So all metadata is in one block, operands before their users.

mod function;
mod numbering;
mod stream;

use super::codes::{attribute, block, constant, metadata, module, symbol, ty};
use crate::ir::{Attribute, Attributes, Constant, ConstantKind, DebugField, FieldForm, FunctionId, GlobalId};
use crate::ir::{Metadata, Module, TRIPLE, Type, TypeId, Value};
pub(crate) use numbering::Numbering;
use stream::Stream;

/// The bitcode of a module. Its length is a multiple of four.
pub fn write(module: &Module) -> Vec<u8> {
    let mut writer = Writer { module, numbers: Numbering::new(module), stream: Stream::new() };
    writer.stream.enter(block::MODULE);
    writer.stream.record(module::VERSION, &[1]);
    let attribute_lists = writer.attributes();
    writer.types();
    writer.stream.text_record(module::TRIPLE, &[], TRIPLE);
    writer.stream.text_record(module::DATA_LAYOUT, &[], module.data_layout());
    writer.declarations(&attribute_lists);
    writer.constants();
    writer.metadata();
    writer.symbols();
    for (_, function) in module.definitions() {
        writer.function(function);
    }
    writer.stream.exit();
    writer.stream.finish()
}

struct Writer<'a> {
    module: &'a Module,
    numbers: Numbering<'a>,
    stream: Stream,
}

/// Puts the sign in the lowest bit, so that small negative numbers are short.
fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

fn alignment(bytes: u32) -> u64 {
    bytes.checked_ilog2().map_or(0, |log| u64::from(log) + 1)
}

/// The number of `item` in `list`, from 1. A new item goes at the end.
fn ordinal<T: PartialEq>(list: &mut Vec<T>, item: T) -> u64 {
    let index = list.iter().position(|other| *other == item).unwrap_or(list.len());
    if index == list.len() {
        list.push(item);
    }
    index as u64 + 1
}

fn encode_attribute(attribute: &Attribute) -> Vec<u64> {
    let terminated = |text: &str| text.bytes().map(u64::from).chain([0]).collect::<Vec<_>>();
    match attribute {
        Attribute::Keyword(keyword) => vec![attribute::KEYWORD, *keyword as u64],
        Attribute::Align(bytes) => vec![attribute::NUMBER, attribute::ALIGN, *bytes],
        Attribute::Dereferenceable(bytes) => vec![attribute::NUMBER, attribute::DEREFERENCEABLE, *bytes],
        Attribute::String(key, value) if value.is_empty() => [vec![attribute::KEY], terminated(key)].concat(),
        Attribute::String(key, value) => [vec![attribute::KEY_AND_VALUE], terminated(key), terminated(value)].concat(),
    }
}

impl Writer<'_> {
    /// Writes the attribute tables, and gives each function's list in them.
    fn attributes(&mut self) -> Vec<u64> {
        let mut groups = Vec::new();
        let mut lists = Vec::new();
        let mut list_numbers = Vec::new();
        for function in &self.module.functions {
            let Attributes { function, result, parameters } = &function.attributes;
            let slots = (0..).zip([result].into_iter().chain(parameters)).chain([(attribute::FUNCTION_SLOT, function)]);
            let list: Vec<_> =
                slots.filter(|(_, group)| !group.is_empty()).map(|group| ordinal(&mut groups, group)).collect();
            list_numbers.push(if list.is_empty() { 0 } else { ordinal(&mut lists, list) });
        }
        if !lists.is_empty() {
            self.stream.enter(block::ATTRIBUTE_GROUPS);
            for (number, (slot, group)) in (1..).zip(groups) {
                let record: Vec<_> =
                    [number, slot].into_iter().chain(group.iter().flat_map(encode_attribute)).collect();
                self.stream.record(attribute::GROUP, &record);
            }
            self.stream.exit();
            self.stream.enter(block::ATTRIBUTES);
            lists.iter().for_each(|list| self.stream.record(attribute::LIST, list));
            self.stream.exit();
        }
        list_numbers
    }

    fn types(&mut self) {
        let Writer { module, numbers, stream } = self;
        stream.enter(block::TYPES);
        stream.define_bytes_record(ty::NAME);
        stream.record(ty::COUNT, &[numbers.types.len() as u64]);
        for &id in &numbers.types {
            if let Some(name) = module.types.name(id) {
                stream.bytes_record(name.as_bytes());
            }
            let (code, before_parts, after_parts) = match &module.types[id] {
                Type::Void => (ty::VOID, None, None),
                Type::Label => (ty::LABEL, None, None),
                Type::Metadata => (ty::METADATA, None, None),
                Type::Half => (ty::HALF, None, None),
                Type::Float => (ty::FLOAT, None, None),
                Type::Double => (ty::DOUBLE, None, None),
                Type::Int(bits) => (ty::INTEGER, Some(u64::from(*bits)), None),
                Type::Pointer { address_space, .. } => (ty::POINTER, None, Some(u64::from(*address_space))),
                Type::Array { length, .. } => (ty::ARRAY, Some(*length), None),
                Type::Vector { length, .. } => (ty::VECTOR, Some(u64::from(*length)), None),
                Type::Struct { name: None, packed, .. } => (ty::STRUCT, Some(u64::from(*packed)), None),
                Type::Struct { packed, .. } => (ty::NAMED_STRUCT, Some(u64::from(*packed)), None),
                Type::Opaque { .. } => (ty::OPAQUE, Some(0), None),
                Type::Function { .. } => (ty::FUNCTION, Some(0), None),
            };
            let parts = module.types[id].parts().map(|part| numbers.ty(part));
            stream.record(code, &before_parts.into_iter().chain(parts).chain(after_parts).collect::<Vec<_>>());
        }
        stream.exit();
    }

    fn declarations(&mut self, attribute_lists: &[u64]) {
        for global in &self.module.globals {
            let mut record = vec![
                self.numbers.ty(global.ty),
                u64::from(global.address_space) << 2 | module::EXPLICIT_TYPE | u64::from(global.constant),
                global.initializer.map_or(0, |initializer| self.numbers.value(initializer) + 1),
                global.linkage as u64,
                alignment(global.align),
                0,
            ];
            if global.unnamed_address {
                record.extend([0, 0, 1, 0, 0, 0]);
            }
            self.stream.record(module::GLOBAL, &record);
        }
        for (function, &attributes) in self.module.functions.iter().zip(attribute_lists) {
            let mut record = [0; 15];
            let ty = self.numbers.ty(function.ty);
            let is_declaration = function.is_declaration().into();
            record[..5].copy_from_slice(&[ty, 0, is_declaration, function.linkage as u64, attributes]);
            self.stream.record(module::FUNCTION, &record);
        }
    }

    fn constants(&mut self) {
        let Writer { module, numbers, stream } = self;
        stream.enter(block::CONSTANTS);
        let mut current_type = TypeId::VOID;
        for &id in &numbers.constants {
            let Constant { ty, kind } = &module[id];
            if std::mem::replace(&mut current_type, *ty) != *ty {
                stream.record(constant::SET_TYPE, &[numbers.ty(*ty)]);
            }
            match kind {
                ConstantKind::Undef => stream.record(constant::UNDEF, &[]),
                ConstantKind::Zero | ConstantKind::Int(0) | ConstantKind::Float(0) => {
                    stream.record(constant::NULL, &[])
                }
                ConstantKind::Int(_) => {
                    stream.record(constant::INTEGER, module.as_signed(Value::Constant(id)).map(signed).as_slice());
                }
                ConstantKind::Float(bits) => stream.record(constant::FLOAT, &[*bits]),
                ConstantKind::Data(elements) => stream.record(constant::DATA, elements),
                ConstantKind::Aggregate(members) => {
                    let members: Vec<_> = members.iter().map(|&member| numbers.value(member)).collect();
                    stream.record(constant::AGGREGATE, &members);
                }
                ConstantKind::Cast(op, value) => {
                    let [ty, value] = numbers.typed_constant(*value);
                    stream.record(constant::CAST, &[*op as u64, ty, value]);
                }
                ConstantKind::GetElementPtr { in_bounds, operands } => {
                    let pointee = module.constant_type(operands[0]).and_then(|ty| module.types.pointee(ty));
                    let mut record: Vec<_> = pointee.map(|(ty, _)| numbers.ty(ty)).into_iter().collect();
                    record.extend(operands.iter().flat_map(|&operand| numbers.typed_constant(operand)));
                    stream.record(if *in_bounds { constant::IN_BOUNDS_GEP } else { constant::GEP }, &record);
                }
            }
        }
        stream.exit();
    }

    fn metadata(&mut self) {
        let Writer { module, numbers, stream } = self;
        stream.enter(block::METADATA);
        stream.define_bytes_record(metadata::STRING);
        let mut record = Vec::new();
        for &id in &numbers.metadata {
            record.clear();
            match &module[id] {
                Metadata::String(bytes) => stream.bytes_record(bytes),
                Metadata::Value(value) => stream.record(metadata::VALUE, &numbers.typed_constant(*value)),
                Metadata::Node { operands, distinct } => {
                    record.extend(operands.iter().map(|&operand| numbers.optional_node(operand)));
                    stream.record(if *distinct { metadata::DISTINCT_NODE } else { metadata::NODE }, &record);
                }
                Metadata::Debug { kind, fields, distinct } => {
                    record.push(u64::from(*distinct));
                    record.extend(fields.iter().enumerate().map(|(index, &field)| match field {
                        DebugField::Number(number) => number,
                        DebugField::Node(Some(node)) if kind.form(index) == FieldForm::Required => numbers.node(node),
                        DebugField::Node(node) => numbers.optional_node(node),
                    }));
                    stream.record(*kind as u32, &record);
                }
            }
        }
        for (name, nodes) in &module.named_metadata {
            stream.text_record(metadata::NAME, &[], name);
            stream.record(metadata::NAMED_NODE, &nodes.iter().map(|&node| numbers.node(node)).collect::<Vec<_>>());
        }
        stream.exit();

        if !numbers.attachment_kinds.is_empty() {
            stream.enter(block::METADATA);
            for kind in &numbers.attachment_kinds {
                stream.text_record(metadata::KIND, &[numbers.attachment_kind(kind)], kind);
            }
            stream.exit();
        }
    }

    fn symbols(&mut self) {
        let Writer { module, numbers, stream } = self;
        let globals = (0..).map(GlobalId).map(Value::Global).zip(module.globals.iter().map(|global| &global.name));
        let functions = (0..).map(FunctionId).map(Value::Function).zip(module.functions.iter().map(|it| &it.name));
        stream.enter(block::SYMBOLS);
        for (value, name) in globals.chain(functions).filter(|(_, name)| !name.is_empty()) {
            stream.text_record(symbol::VALUE, &[numbers.value(value)], name);
        }
        stream.exit();
    }
}
