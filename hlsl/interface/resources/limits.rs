//! The limits that Direct3D puts on buffers which are in use.

use dxil::program::{ResourceKind, ResourceProperties};

use super::contents::Contents;
use super::declaration::Declaration;
use super::range::{Range, RangeSource};
use crate::Diagnostic;
use crate::hir::{BufferId, Global};
use crate::layout::Packing;
use crate::types::Type;

const MAX_CONSTANT_BUFFER_SIZE: u32 = ResourceProperties::MAX_CONSTANT_BUFFER_SIZE;
const MAX_STRIDE: u32 = ResourceProperties::MAX_STRIDE;

pub(super) fn check(
    contents: &Contents,
    range: &Range,
    declaration: &Declaration,
    properties: ResourceProperties,
) -> Option<Diagnostic> {
    let name = &declaration.name;
    let size = properties.size;
    let message = match (properties.kind, &range.source) {
        (ResourceKind::ConstantBuffer, _) if size > MAX_CONSTANT_BUFFER_SIZE => {
            format!("`{name}` takes {size} bytes, but a constant buffer holds at most {MAX_CONSTANT_BUFFER_SIZE}")
        }
        (ResourceKind::StructuredBuffer, _) if size > MAX_STRIDE => {
            format!("an element of `{name}` takes {size} bytes, but a structured buffer allows at most {MAX_STRIDE}")
        }
        (ResourceKind::ConstantBuffer, &RangeSource::Buffer(buffer)) => return overlap(contents, buffer),
        _ => return None,
    };
    Some(Diagnostic::error(declaration.span, message))
}

/// A member that starts inside another. One may lie in the padding of an array. As in DXC, members that start together
/// are views of the same bytes, and a buffer is checked only if all its data has a `packoffset`.
fn overlap(contents: &Contents, buffer: BufferId) -> Option<Diagnostic> {
    let Contents { program, layouts, .. } = contents;
    let record = layouts.members(program, buffer);
    let is_data = |ty| !matches!(program.types.get(program.types.without_arrays(ty)), Type::Object(_));
    let members = program[buffer].members.iter().map(|&id| &program[id]).zip(&record.offsets);
    let members = members.filter(|(member, _)| is_data(member.ty));
    if members.clone().any(|(member, _)| member.pack_offset.is_none()) {
        return None;
    }
    let size = |ty| layouts.size(&program.types, ty, Packing::Rows);
    let mut placed: Vec<_> = members.filter(|(member, _)| size(member.ty) > 0).collect();
    placed.sort_by_key(|&(_, offset)| offset);
    // The earlier members that have not ended yet.
    let mut open: Vec<(&Global, u32)> = Vec::new();
    placed.into_iter().find_map(|(member, &offset)| {
        open.retain(|&(other, start)| offset - start < size(other.ty));
        open.push((member, offset));
        let (other, _) = open.iter().find(|&&(other, start)| {
            let element = program.types.without_arrays(other.ty);
            let distance = offset - start;
            let is_in_padding = distance % layouts.stride(&program.types, element, Packing::Rows) >= size(element);
            distance > 0 && !is_in_padding
        })?;
        let message =
            format!("`{}` overlaps `{}` at byte {offset}", &program.names[member.name], &program.names[other.name]);
        Some(Diagnostic::error(member.span, message).with_label(other.span, "this is in the way"))
    })
}
