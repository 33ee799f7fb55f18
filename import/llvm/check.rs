//! Which types, constants and instructions are accepted. The passes and the translation see nothing else.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use crate::ffi::{Call, Function, Module, Opcode, Type, TypeKind, Value, ValueKind};

/// The most scalars in a variable, and in a value.
const MOST_IN_MEMORY: u64 = 1 << 24;
const MOST_IN_VALUE: u64 = 4096;
const WIDEST_INTEGER: u32 = 1024;

pub(super) const PADDING: &str = "dx.Padding";
pub(super) const RAW_BUFFER: &str = "dx.RawBuffer";
pub(super) const TYPED_BUFFER: &str = "dx.TypedBuffer";
pub(super) const CONSTANT_BUFFER: &str = "dx.CBuffer";

pub(super) fn is_handle(ty: Type) -> bool {
    ty.target_name().is_some_and(|name| name != PADDING)
}

/// No name may pass for one of the vocabulary.
pub(super) fn names(module: &Module) -> Result<()> {
    let names = module.functions().map(|it| it.name().to_owned()).chain(module.globals().map(Value::name));
    match names.into_iter().find(|name| name.starts_with("dx.") || name.starts_with("hl.")) {
        Some(name) => Err(format!("the name `{name}` is reserved; DXIL's operations are spelled `llvm.dx.*` here")),
        None => Ok(()),
    }
}

/// What a type holds.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    scalars: u64,
    pub has_handles: bool,
    pub has_pointers: bool,
    has_padding: bool,
}

const NUMBER: Summary = Summary { scalars: 1, has_handles: false, has_pointers: false, has_padding: false };

/// Remembers what it has accepted, since types and constants share their parts.
#[derive(Default)]
pub(super) struct Checker<'f> {
    types: FxHashMap<Type<'f>, Summary>,
    constants: FxHashSet<Value<'f>>,
}

impl<'f> Checker<'f> {
    /// Accepts a type that memory may hold.
    pub fn memory_type(&mut self, ty: Type<'f>) -> Result<Summary> {
        if let Some(&known) = self.types.get(&ty) {
            return Ok(known);
        }
        let summary = match (ty.kind(), ty.target_name()) {
            (TypeKind::Int(..=WIDEST_INTEGER) | TypeKind::Float(_), _) => NUMBER,
            (TypeKind::Pointer(_), _) => Summary { has_pointers: true, ..NUMBER },
            (TypeKind::Vector(element, lanes), _) if element.bits() > 0 => self.repeated(element, lanes.into())?,
            (TypeKind::Array(element, length), _) => self.repeated(element, length)?,
            (TypeKind::Struct, _) if ty.is_sized() => self.fields(ty)?,
            (_, Some(PADDING)) if let [bytes] = ty.target_numbers()[..] => {
                Summary { scalars: bytes.into(), has_padding: true, ..NUMBER }
            }
            (_, Some(RAW_BUFFER | TYPED_BUFFER | CONSTANT_BUFFER)) if let Some(element) = ty.first_parameter() => {
                let inner = self.memory_type(element)?;
                if inner.has_handles || inner.has_pointers {
                    return Err(format!("a resource cannot hold `{element}`"));
                }
                Summary { has_handles: true, ..NUMBER }
            }
            _ => return Err(format!("the type `{ty}` is not supported")),
        };
        if summary.scalars > MOST_IN_MEMORY {
            return Err(format!("a type exceeds the limit of {MOST_IN_MEMORY} numbers"));
        }
        Ok(*self.types.entry(ty).or_insert(summary))
    }

    fn repeated(&mut self, element: Type<'f>, count: u64) -> Result<Summary> {
        let one = self.memory_type(element)?;
        Ok(Summary { scalars: one.scalars.max(1).saturating_mul(count.max(1)), ..one })
    }

    fn fields(&mut self, ty: Type<'f>) -> Result<Summary> {
        ty.members().try_fold(Summary { scalars: 0, ..NUMBER }, |sum, field| {
            let field = self.memory_type(field)?;
            Ok(Summary {
                scalars: sum.scalars + field.scalars.max(1),
                has_handles: sum.has_handles || field.has_handles,
                has_pointers: sum.has_pointers || field.has_pointers,
                has_padding: sum.has_padding || field.has_padding,
            })
        })
    }

    pub fn value_type(&mut self, ty: Type<'f>) -> Result<()> {
        if ty.is_void() {
            return Ok(());
        }
        let summary = self.memory_type(ty)?;
        if summary.scalars > MOST_IN_VALUE {
            Err(format!("a value exceeds the limit of {MOST_IN_VALUE} numbers"))
        } else if summary.has_padding || ty.is_aggregate() && (summary.has_handles || summary.has_pointers) {
            Err(format!("`{ty}` can be in memory, but cannot be a value"))
        } else {
            Ok(())
        }
    }

    /// Accepts a constant that holds no address.
    pub fn data(&mut self, constant: Value<'f>) -> Result<()> {
        match constant.kind() {
            ValueKind::Int | ValueKind::Float if !constant.ty().is_vector() => Ok(()),
            ValueKind::Undef | ValueKind::Poison | ValueKind::Zero => Ok(()),
            ValueKind::Aggregate if self.constants.contains(&constant) => Ok(()),
            ValueKind::Aggregate => {
                constant.operands().try_for_each(|member| self.data(member))?;
                self.constants.insert(constant);
                Ok(())
            }
            ValueKind::Function => Err("DXIL has no pointers to functions".into()),
            _ => Err(format!("DXIL cannot express the constant `{constant}`")),
        }
    }

    /// Accepts an instruction or a constant expression by its opcode and its types. Its operands have their own turn.
    pub fn operation(&mut self, operation: Value<'f>) -> Result<()> {
        let opcode = operation.opcode().ok_or("DXIL has no such instruction")?;
        match opcode {
            Opcode::IntToPtr => return Err("DXIL cannot make a pointer from an integer".into()),
            Opcode::PtrToInt => return Err("DXIL cannot make an integer from a pointer".into()),
            Opcode::Fence => return Err("DXIL has barriers, but no fence".into()),
            Opcode::Load | Opcode::Store if operation.is_atomic() => {
                return Err("DXIL has no atomic load or store".into());
            }
            Opcode::AtomicRmw if operation.atomic_op().is_none() => {
                return Err("DXIL has no such atomic operation".into());
            }
            Opcode::Gep => drop(self.memory_type(operation.gep_source_type())?),
            _ => {}
        }
        self.value_type(operation.ty())?;
        let operands = operation.as_call().map_or(operation.operand_count() as usize, |call| call.arguments().len());
        let mut operands = operation.operands().take(operands).filter(|it| it.kind() != ValueKind::Block);
        operands.try_for_each(|operand| self.value_type(operand.ty()))
    }
}

/// The function that a call names, if it is defined or an intrinsic, and is called as it is declared.
pub(super) fn callee(call: Call<'_>) -> Result<Function<'_>> {
    let callee = call.callee().ok_or("DXIL has no indirect calls")?;
    let name = callee.name();
    if callee.is_declaration() && !callee.is_known_intrinsic() {
        let problem = if name.starts_with("llvm.") { "is no intrinsic of LLVM 22" } else { "is not defined" };
        return Err(format!("`{name}` {problem}"));
    }
    let takes_these = callee.parameters().map(Value::ty).eq(call.arguments().map(Value::ty));
    if takes_these && callee.ty().result() == call.ty() {
        Ok(callee)
    } else {
        Err(format!("`{name}` is called with other types than it is declared with"))
    }
}
