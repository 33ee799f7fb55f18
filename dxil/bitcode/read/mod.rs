//! Reads bitcode into a module.
//!
//! Whatever the input, every id in the result is in range and every instruction has the operands that its opcode
//! lists. Whether their types agree is for the validator to say. Names of local values are dropped.

mod constants;
mod function;
mod metadata;
mod stream;
mod types;

use std::fmt;

use rustc_hash::FxHashMap;

use super::codes::{attribute, block, module, symbol};
use crate::ir::layout::NATIVE_16_BIT_LAYOUT;
use crate::ir::{Attribute, Attributes, DebugLocation, Function, FunctionId, Global, GlobalId, Keyword, Linkage};
use crate::ir::{MetadataId, Module, TRIPLE, Type, TypeId, Value};
use stream::{Block, Record};

/// Bitcode is damaged, or holds something that DXIL does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReadError(&'static str);

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "invalid DXIL bitcode: {}", self.0)
    }
}

impl std::error::Error for ReadError {}

type Result<T> = std::result::Result<T, ReadError>;

fn ensure(condition: bool, otherwise: &'static str) -> Result<()> {
    if condition { Ok(()) } else { Err(ReadError(otherwise)) }
}

/// Reads a module from bitcode, without the program header that precedes it in a container.
pub fn read(bytes: &[u8]) -> Result<Module> {
    let root = stream::parse(bytes)?;
    let mut reader = Reader::default();
    reader.read_types(&root)?;
    let Declarations { initializers, bodies } = reader.read_declarations(&root)?;
    reader.read_constants(&root)?;
    for (global, number) in initializers {
        let value = reader.values.get(number).ok_or(ReadError("a variable's initializer is undefined"))?;
        reader.module.globals[global.index()].initializer = Some(*value);
    }
    reader.read_names(&root)?;
    reader.read_metadata(&root)?;
    let blocks: Vec<_> = root.blocks.iter().filter(|it| it.id == block::FUNCTION).collect();
    ensure(blocks.len() == bodies.len(), "functions and their bodies differ in number")?;
    for (function, body) in bodies.into_iter().zip(blocks) {
        reader.read_function(function, body)?;
    }
    Ok(reader.module)
}

/// The module so far, and what the numbers in the bitcode stand for.
#[derive(Default)]
struct Reader {
    module: Module,
    types: Vec<TypeId>,
    values: Vec<Value>,
    metadata: Vec<MetadataId>,
    attachment_kinds: FxHashMap<u64, String>,
    locations: FxHashMap<DebugLocation, u32>,
}

/// What declarations leave to be read later.
#[derive(Default)]
struct Declarations {
    initializers: Vec<(GlobalId, usize)>,
    bodies: Vec<FunctionId>,
}

/// Undoes the encoding that puts the sign in the lowest bit.
fn signed(encoded: u64) -> i64 {
    match encoded {
        1 => i64::MIN,
        _ if encoded & 1 == 1 => -((encoded >> 1) as i64),
        _ => (encoded >> 1) as i64,
    }
}

fn alignment(encoded: u64) -> Result<u32> {
    ensure(encoded <= 30, "an alignment is out of range")?;
    Ok(1 << encoded >> 1)
}

fn linkage(record: &mut Record) -> Result<Linkage> {
    Linkage::from_code(record.take()?).ok_or(ReadError("a linkage is not one of DXIL's"))
}

fn take_attribute(record: &mut Record) -> Result<Attribute> {
    let take_string = |record: &mut Record| {
        let length = record.operands.iter().position(|&byte| byte == 0).ok_or(ReadError("a string has no end"))?;
        let text = Record { operands: &record.operands[..length], ..*record }.text();
        record.operands = &record.operands[length + 1..];
        Ok(text)
    };
    let unknown = ReadError("an attribute is not one of DXIL's");
    match record.take()? {
        attribute::KEYWORD => Keyword::from_code(record.take()?).map(Attribute::Keyword).ok_or(unknown),
        attribute::NUMBER => match record.take()? {
            attribute::ALIGN => record.take().map(Attribute::Align),
            attribute::DEREFERENCEABLE => record.take().map(Attribute::Dereferenceable),
            _ => Err(unknown),
        },
        attribute::KEY => Ok(Attribute::String(take_string(record)?, String::new())),
        attribute::KEY_AND_VALUE => Ok(Attribute::String(take_string(record)?, take_string(record)?)),
        _ => Err(unknown),
    }
}

/// The attribute lists of a module, which functions name by number.
struct AttributeTable<'a> {
    groups: FxHashMap<u64, (u64, Vec<Attribute>)>,
    lists: Vec<&'a [u64]>,
}

impl<'a> AttributeTable<'a> {
    fn read(root: &'a Block) -> Result<Self> {
        let mut groups = FxHashMap::default();
        for mut record in root.records_in(block::ATTRIBUTE_GROUPS) {
            groups.insert(record.take()?, (record.take()?, record.take_all(take_attribute)?));
        }
        let lists = root.records_in(block::ATTRIBUTES).map(|record| record.operands);
        Ok(AttributeTable { groups, lists: [&[][..]].into_iter().chain(lists).collect() })
    }

    fn take(&self, record: &mut Record, parameter_count: usize) -> Result<Attributes> {
        let mut attributes = Attributes::default();
        for number in record.take_from(&self.lists)? {
            let (slot, group) = self.groups.get(number).ok_or(ReadError("an attribute group is undefined"))?;
            match *slot {
                attribute::FUNCTION_SLOT => attributes.function.clone_from(group),
                0 => attributes.result.clone_from(group),
                position => {
                    ensure(position <= parameter_count as u64, "an attribute has no parameter")?;
                    let position = position as usize;
                    attributes.parameters.resize(position.max(attributes.parameters.len()), Vec::new());
                    attributes.parameters[position - 1].clone_from(group);
                }
            }
        }
        Ok(attributes)
    }
}

impl Reader {
    fn read_declarations(&mut self, root: &Block) -> Result<Declarations> {
        let attributes = AttributeTable::read(root)?;
        let mut pending = Declarations::default();
        for mut record in root.records() {
            match record.code {
                module::VERSION => ensure(record.take()? == 1, "the version is not that of LLVM 3.7")?,
                module::TRIPLE => ensure(record.text() == TRIPLE, "the target is not DXIL")?,
                module::DATA_LAYOUT => self.module.native_16_bit = record.text() == NATIVE_16_BIT_LAYOUT,
                module::GLOBAL => {
                    let ty = record.take_from(&self.types)?;
                    let flags = record.take_u32()?;
                    let (ty, address_space) = match u64::from(flags) & module::EXPLICIT_TYPE {
                        0 => self.pointee(ty)?,
                        _ => (ty, flags >> 2),
                    };
                    let initializer = (record.take_u32()? as usize).checked_sub(1);
                    let global = Global {
                        constant: flags & 1 == 1,
                        linkage: linkage(&mut record)?,
                        align: alignment(record.take()?)?,
                        unnamed_address: record.operands.get(3) == Some(&1),
                        ..Global::new(&mut self.module.types, "", ty, address_space)
                    };
                    let id = self.module.add_global(global);
                    pending.initializers.extend(initializer.map(|number| (id, number)));
                    self.values.push(Value::Global(id));
                }
                module::FUNCTION => {
                    let ty = record.take_from(&self.types)?;
                    let ty = self.module.types.pointee(ty).map_or(ty, |(pointee, _)| pointee);
                    let Type::Function { result, parameters } = self.module.types[ty].clone() else {
                        return Err(ReadError("a function's type is not a function type"));
                    };
                    let _convention = record.take()?;
                    let is_declaration = record.take()? != 0;
                    let function = Function {
                        linkage: linkage(&mut record)?,
                        attributes: attributes.take(&mut record, parameters.len())?,
                        ..Function::new(&mut self.module.types, "", result, parameters)
                    };
                    let id = self.module.add_function(function);
                    pending.bodies.extend((!is_declaration).then_some(id));
                    self.values.push(Value::Function(id));
                }
                module::ALIAS => return Err(ReadError("DXIL has no aliases")),
                _ => {}
            }
        }
        Ok(pending)
    }

    fn read_names(&mut self, root: &Block) -> Result<()> {
        for mut record in root.records_in(block::SYMBOLS).filter(|record| record.code == symbol::VALUE) {
            match record.take_from(&self.values)? {
                Value::Global(id) => self.module.globals[id.index()].name = record.text(),
                Value::Function(id) => self.module[id].name = record.text(),
                _ => return Err(ReadError("a constant has a name")),
            }
        }
        Ok(())
    }

    fn pointee(&self, pointer: TypeId) -> Result<(TypeId, u32)> {
        self.module.types.pointee(pointer).ok_or(ReadError("an operand is not a pointer"))
    }
}
