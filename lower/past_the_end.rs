//! The place that a vector or matrix gives for an index which inlining or unrolling has made a constant past its end.
//!
//! The code may never run, so this is no error by itself. A store is dropped, and a load gives what is reported
//! wherever DXC reports it.

use hlsl::Span;
use hlsl::types::{Type, TypeId};

use super::error::Result;
use super::function_builder::FunctionBuilder;
use super::place::{Access, Place, Root, Storage};
use super::uniform::is_in_constant_buffer;
use super::value::Parts;
use crate::ffi::Value;

/// Each component has this value.
struct Nowhere<'a>(Value<'a>);

impl<'a> FunctionBuilder<'a> {
    /// The row or component, a `ty`, that `whole` does not have.
    pub fn past_the_end(&mut self, whole: &Place<'a>, ty: TypeId, index: Span) -> Place<'a> {
        let scalar = self.scalar_of(ty);
        let is_private = match &whole.root {
            Root::Value(_) => true,
            Root::Variable(variable) => !variable.is_shared(),
            Root::Storage(_) => false,
        };
        let value = match self.types.get(whole.ty) {
            Type::Matrix { .. } => self.b.ty(scalar).zero(),
            _ if is_in_constant_buffer(whole) => {
                self.locate(index);
                self.b.llvm.past_the_end(self.b.ty(scalar))
            }
            // Without optimisation, DXC reads it from memory.
            _ if is_private && self.settings.optimizes() => self.b.unset(scalar),
            _ => self.b.ty(scalar).zero(),
        };
        Place::in_storage(Nowhere(value), ty)
    }
}

impl<'a> Storage<'a> for Nowhere<'a> {
    fn load(&self, _cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Result<Parts<'a>> {
        Ok(Parts::from_elem(self.0, access.lanes.len()))
    }

    fn store(&self, _cx: &mut FunctionBuilder, _access: &Access, _values: &[Value]) -> Result<()> {
        Ok(())
    }
}
