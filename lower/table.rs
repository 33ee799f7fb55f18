//! Long constant arrays of words. They go from the typed tree straight to memory: a constant of LLVM for each element
//! would take most of the compile's time and space.

use std::cell::OnceCell;

use hlsl::hir::{ExprId, ExprKind, Literal, Program};
use hlsl::types::{Scalar, Type, TypeId};

use super::error::Result;
use super::function_builder::FunctionBuilder;
use super::place::{Access, Place, Step, Storage};
use super::value::Parts;
use crate::ffi::Value;

/// Shorter arrays are values like any other.
const FEWEST_ELEMENTS: usize = 1024;

struct Table<'a> {
    scalar: Scalar,
    elements: Vec<ExprId>,
    /// Made when an index is first not known.
    memory: OnceCell<Value<'a>>,
}

impl<'a> FunctionBuilder<'a> {
    /// The value of an initialiser, if it is a long list of literal words.
    pub fn long_table(&self, init: ExprId, ty: TypeId) -> Option<Place<'a>> {
        let program = self.program;
        let types = self.types;
        let (ExprKind::List(elements), Type::Array(element, Some(length))) = (&program[init].kind, types.get(ty))
        else {
            return None;
        };
        let Type::Scalar(scalar @ (Scalar::I32 | Scalar::U32 | Scalar::F32)) = types.get(element) else { return None };
        let is_table = elements.len() >= FEWEST_ELEMENTS
            && elements.len() == length as usize
            && elements.iter().all(|&it| is_literal(program, it));
        is_table.then(|| Place::in_storage(Table { scalar, elements: elements.to_vec(), memory: OnceCell::new() }, ty))
    }
}

/// Whether an expression is one literal scalar, perhaps negated or converted.
fn is_literal(program: &Program, id: ExprId) -> bool {
    matches!(program.types.get(program[id].ty), Type::Scalar(_))
        && match program[id].kind {
            ExprKind::Unary(_, inner) | ExprKind::Convert(inner) => is_literal(program, inner),
            ref kind => matches!(kind, ExprKind::Literal(_)),
        }
}

impl<'a> Table<'a> {
    fn value(&self, cx: &mut FunctionBuilder<'a>, element: ExprId) -> Result<Value<'a>> {
        let value = cx.scalar(element)?;
        Ok(cx.b.convert(value, cx.scalar_of(cx.program[element].ty), self.scalar))
    }

    fn word(&self, cx: &mut FunctionBuilder<'a>, element: ExprId) -> Result<u32> {
        let expr = &cx.program[element];
        Ok(match (&expr.kind, cx.scalar_of(expr.ty), self.scalar) {
            (
                &ExprKind::Literal(Literal::Int(value)),
                Scalar::I32 | Scalar::U32 | Scalar::LiteralInt,
                Scalar::I32 | Scalar::U32,
            ) => value as u32,
            (&ExprKind::Literal(Literal::Float(value)), Scalar::F32 | Scalar::LiteralFloat, Scalar::F32) => {
                (value as f32).to_bits()
            }
            _ => self.value(cx, element)?.as_bits().unwrap_or(0) as u32,
        })
    }

    fn memory(&self, cx: &mut FunctionBuilder<'a>) -> Result<Value<'a>> {
        if let Some(&known) = self.memory.get() {
            return Ok(known);
        }
        let words: Vec<u32> = self.elements.iter().map(|&element| self.word(cx, element)).collect::<Result<_>>()?;
        let global = cx.constant_global(cx.b.ty(self.scalar).const_words(&words));
        global.set_alignment(size_of::<u32>() as u32);
        Ok(*self.memory.get_or_init(|| global))
    }
}

impl<'a> Storage<'a> for Table<'a> {
    fn load(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Result<Parts<'a>> {
        let &[Step::Element(index)] = access.path else { unreachable!("a table has one dimension") };
        let value = match index.as_fixed().map(|fixed| self.elements.get(fixed as usize)) {
            Some(Some(&element)) => self.value(cx, element)?,
            Some(None) => cx.b.ty(self.scalar).zero(),
            None => {
                cx.b.load_scalar(cx.b.element_address(self.memory(cx)?, self.scalar, index.value(cx.b)), self.scalar)
            }
        };
        Ok(Parts::from_elem(value, access.lanes.len()))
    }

    fn is_read_only(&self) -> bool {
        true
    }
}
