//! Leaves out the outputs that an entry point never assigns.
//!
//! The signature then says that they are not written, as DXC's does, and the validator refuses a system value that
//! must be. An output that is assigned only in part, or on some paths, is 0 elsewhere.

use dxil::program::SemanticKind;
use hlsl::hir::{ExprKind, FunctionId, LocalId, Program, Stmt, StmtKind};
use hlsl::types::Type;
use hlsl::{Diagnostic, Group};

use crate::ffi::{Opcode, Value};
use crate::ir::storage::accesses;
use crate::lower::error::Result;
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::place::Place;
use crate::lower::shader::Shader;
use crate::lower::syntax::{Fields, Named};

/// Warns of each render target of the current shader that has a component which is never set.
pub fn check_targets(cx: &mut FunctionBuilder) {
    let Some(Shader { entry, written, .. }) = cx.shader.take() else { return };
    let [_, output_spans, _] = &entry.element_spans;
    for ((element, &span), written) in entry.description.signatures.output.iter().zip(output_spans).zip(written) {
        if element.kind == SemanticKind::Target && written.count_ones() < element.columns.into() {
            let message = format!("the output `{}{}` is not fully written", element.name, element.indices[0]);
            // DXC puts the warnings of its back end in this group.
            cx.shared.report(Diagnostic::warning(Group::InlineAsm, span, message));
        }
    }
}

/// Whether a value is loaded from an element of a local array that no code so far writes.
pub fn is_unwritten_element(value: Value) -> bool {
    if !value.is(Opcode::Load) {
        return false;
    }
    let layout = value.block().function().layout();
    let element = value.operand(0).address(layout);
    let writes_another = |store: Value| {
        let other = store.operand(1).address(layout);
        other.terms.is_empty() && other.offset != element.offset
    };
    let leaves_it = |access: Value| access.is(Opcode::Load) || access.is(Opcode::Store) && writes_another(access);
    element.base.is(Opcode::Alloca) && element.terms.is_empty() && accesses(element.base).all(leaves_it)
}

/// The local that every `return` of a function gives, if there is one and it has no initialiser.
pub fn returned_local(program: &Program, id: FunctionId) -> Option<LocalId> {
    let mut returned = vec![];
    let mut bare = vec![];
    let mut waiting: Vec<&Stmt> = program[id].body.iter().collect();
    while let Some(statement) = waiting.pop() {
        match &statement.kind {
            StmtKind::Return(value) => match program[(*value)?].kind {
                ExprKind::Local(local) => returned.push(local),
                _ => return None,
            },
            StmtKind::Declare(local, None) => bare.push(*local),
            StmtKind::Block(statements) => waiting.extend(statements),
            StmtKind::If { then, otherwise, .. } => {
                waiting.extend([then].into_iter().chain(otherwise).map(Box::as_ref))
            }
            StmtKind::Loop(repeated) => waiting.push(&repeated.body),
            StmtKind::Switch { cases, .. } => waiting.extend(cases.iter().flat_map(|case| &case.body)),
            _ => {}
        }
    }
    returned.first().copied().filter(|first| returned.iter().all(|other| other == first) && bare.contains(first))
}

/// Copies `value` to `output`. If it is that of a local that started unset, only what the function assigns is copied.
pub fn copy_assigned<'a>(
    cx: &mut FunctionBuilder<'a>,
    id: FunctionId,
    output: &Place<'a>,
    value: &Place<'a>,
    local: Option<LocalId>,
) -> Result<()> {
    let Some(local) = local else { return cx.copy(output, value) };
    let effects = cx.effects.of_function(id);
    let assigned = effects.writes.iter().filter(|write| write.0 == Named::Local(local)).map(|write| &write.1);
    copy_fields(cx, output, value, &assigned.map(Fields::as_slice).collect::<Vec<_>>())
}

/// `assigned` has the way down to each part that is written.
fn copy_fields<'a>(
    cx: &mut FunctionBuilder<'a>,
    output: &Place<'a>,
    value: &Place<'a>,
    assigned: &[&[u32]],
) -> Result<()> {
    if assigned.is_empty() {
        return Ok(());
    }
    if assigned.contains(&&[][..]) || !matches!(cx.types.get(output.ty), Type::Struct(_)) {
        return cx.copy(output, value);
    }
    (0..cx.member_count(output.ty)?).try_for_each(|field| {
        let below: Vec<_> = assigned.iter().filter_map(|way| way.strip_prefix(&[field])).collect();
        let output = cx.field(output.clone(), field)?;
        let value = cx.field(value.clone(), field)?;
        copy_fields(cx, &output, &value, &below)
    })
}
