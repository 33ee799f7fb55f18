//! Applies the [rules](super::Rules) to the code that each export is certain to reach.

use dxil::Stage;
use rustc_hash::FxHashMap;

use super::certain::{self, Use};
use super::context::{Context, Result, fail};
use super::description::{Binding, Export, StageFunction};
use super::host_data::{certain_write, is_host_data, write_to_host_data};
use super::intrinsics::{Site, traced_payload};
use super::misuse::Misuse;
use super::ray::check_qualifiers;
use crate::Span;
use crate::hir::{ExprId, ExprKind, FunctionId, LocalId};

pub(super) fn check(cx: &mut Context, exports: &[Export]) {
    // The functions of a library that any stage may call.
    let mut functions = Vec::new();
    for export in exports {
        match export {
            Export::Function { id, .. } => functions.push(*id),
            Export::Entry(entry) => {
                let patch_function = entry.patch_constants.as_ref().map(|patch| &patch.function);
                for shader in [&entry.main].into_iter().chain(patch_function) {
                    Search::new(Some(shader), &mut functions).run(cx, shader.id);
                }
            }
        }
    }
    functions.reverse();
    let mut search = Search::new(None, &mut functions);
    while let Some(id) = search.functions.pop() {
        search.run(cx, id);
    }
}

/// A depth-first search through the calls that will be inlined. It has a stack of its own, since they nest deeply.
struct Search<'s> {
    shader: Option<&'s StageFunction>,
    /// Gains the callees that are not inlined, and so do not run in the shader's stage alone.
    functions: &'s mut Vec<FunctionId>,
    stack: Vec<Frame>,
    states: FxHashMap<FunctionId, State>,
}

struct Frame {
    function: FunctionId,
    /// Where the frame below calls it.
    call: Span,
    remaining: std::vec::IntoIter<(Use, ExprId)>,
}

#[derive(PartialEq)]
enum State {
    OnStack,
    Done,
}

impl<'s> Search<'s> {
    fn new(shader: Option<&'s StageFunction>, functions: &'s mut Vec<FunctionId>) -> Self {
        Self { shader, functions, stack: Vec::new(), states: FxHashMap::default() }
    }

    fn run(&mut self, cx: &mut Context, root: FunctionId) {
        self.enter(cx, root, Span::default());
        while let Some(frame) = self.stack.last_mut() {
            let function = frame.function;
            let Some((used, id)) = frame.remaining.next() else {
                self.states.insert(function, State::Done);
                self.stack.pop();
                continue;
            };
            if let Err(error) = self.check(cx, used, id, function) {
                cx.report(error.with_callers(self.stack[1..].iter().rev().map(|frame| frame.call)));
            }
        }
    }

    fn enter(&mut self, cx: &Context, function: FunctionId, call: Span) {
        self.states.entry(function).or_insert_with(|| {
            self.stack.push(Frame { function, call, remaining: certain::uses(cx.program, function).into_iter() });
            State::OnStack
        });
    }

    fn check(&mut self, cx: &mut Context, used: Use, id: ExprId, function: FunctionId) -> Result<()> {
        let expr = &cx.program[id];
        match used {
            Use::Call { function: callee, this } => {
                if this.is_some_and(|this| is_host_data(cx.program, this))
                    && let Some(write) = certain_write(cx.program, callee)
                {
                    cx.report(write_to_host_data(expr.span, Some(write)));
                }
                self.call(cx, callee, expr.span)
            }
            // The call decides whether that is allowed.
            Use::WriteOfThis => Ok(()),
            Use::Intrinsic => {
                let ExprKind::Intrinsic(call) = &expr.kind else { unreachable!("{expr:?} is no intrinsic") };
                cx.rules.check_intrinsic(Site { shader: self.shader, function: Some(function) }, call, expr)?;
                traced_payload(call).into_iter().for_each(|payload| check_qualifiers(cx, cx.program[payload].ty));
                Ok(())
            }
            Use::Subobject => fail(expr.span, Misuse::Subobject),
            Use::ReadOfOutput(local) => match self.mesh_parameter(function, local) {
                Some(Binding::Array(_) | Binding::MeshIndices) => fail(expr.span, Misuse::ReadOfMeshOutput),
                _ => Ok(()),
            },
            Use::PartialWrite(local) => match self.mesh_parameter(function, local) {
                Some(Binding::MeshIndices) => fail(expr.span, Misuse::PartOfMeshIndices),
                _ => Ok(()),
            },
        }
    }

    /// What a local of `function` stands for, if it is a parameter of a mesh shader.
    fn mesh_parameter(&self, function: FunctionId, local: LocalId) -> Option<&Binding> {
        let shader = self.shader.filter(|shader| shader.id == function && shader.stage == Stage::Mesh)?;
        shader.parameters.get(local.0 as usize)
    }

    fn call(&mut self, cx: &mut Context, callee: FunctionId, span: Span) -> Result<()> {
        if cx.rules.stays_a_call(callee) {
            self.functions.push(callee);
            return cx.rules.check_convention(callee);
        }
        cx.rules.body_to_inline(callee, span)?;
        if self.states.get(&callee) == Some(&State::OnStack) {
            cx.report(cx.rules.recursive_call(callee, span));
        }
        self.enter(cx, callee, span);
        Ok(())
    }
}
