//! Entry points and library functions: what each stage takes and gives, and the intrinsics that depend on that.

mod attributes;
mod entry;
mod flatten;
mod function;
mod geometry;
mod interpolation;
mod library;
mod mangle;
mod mesh;
mod node;
mod node_ports;
mod node_records;
mod ray;
mod shared_payload;
mod signature;
mod subobject;
mod tessellation;
mod unwritten;
mod varying;

use dxil::Stage;
use dxil::program::TessellatorPartitioning;
use hlsl::builtins::{ObjectKind, StageOp};
use hlsl::hir::{Function, FunctionId, Program};
use hlsl::types::Object;
use hlsl::{Diagnostic, Span};

use super::intrinsics::Call;
use super::place::Place;
use super::value::{Parts, Rvalue};
use super::{Codegen, Result};
pub use function::{call, stays_a_call};
pub use node_records::barrier_on_record;
pub use ray::check_traced_payload;

/// What is known of the module and of the function being emitted.
#[derive(Default)]
pub struct State<'a> {
    shader: Shader<'a>,
    functions: function::Declared<'a>,
    patch_functions: Vec<tessellation::PatchFunction>,
}

/// The entry point being emitted.
#[derive(Default)]
struct Shader<'a> {
    /// `None` in a function of a library.
    stage: Option<Stage>,
    is_patch_constant_function: bool,
    partitioning: Option<TessellatorPartitioning>,
    interface: signature::Interface<'a>,
    streams: Vec<geometry::Stream<'a>>,
    input_patch: Option<varying::Varyings<'a>>,
    output_patch: Option<varying::Varyings<'a>>,
}

impl State<'_> {
    /// The stage of the code being emitted; `Library` in a function that any stage may call.
    pub fn current(&self) -> Stage {
        self.shader.stage.unwrap_or(Stage::Library)
    }

    /// How the current hull shader partitions its patches.
    pub fn partitioning(&self) -> Option<TessellatorPartitioning> {
        self.shader.partitioning
    }
}

/// Emits what the target profile asks for: one entry point, or all that a library exports.
pub fn emit(cx: &mut Codegen) -> Result<dxil::Program> {
    let (settings, model) = (cx.settings, cx.model);
    let validator = settings.validator.unwrap_or(model.default_validator());
    let mut program = dxil::Program::new(model, validator, settings.module);
    shared_payload::bind_all(cx)?;
    if model.is_library() {
        library::emit(cx, &mut program)?;
    } else {
        attributes::check_all_stages(cx)?;
        let id = find_entry(cx.program, &settings.entry)?;
        program.entries.push(entry::emit(cx, id, model.stage, &settings.entry)?);
    }
    Ok(program)
}

/// The functions of this name that are neither methods nor instances of a template.
fn functions_named<'p>(program: &'p Program, name: &str) -> impl Iterator<Item = (FunctionId, &'p Function)> + use<'p> {
    let name = program.names.get(name);
    (0..).map(FunctionId).zip(&program.functions).filter(move |(_, function)| {
        Some(function.name) == name && function.this.is_none() && function.template_arguments.is_empty()
    })
}

fn find_entry(program: &Program, name: &str) -> Result<FunctionId> {
    let mut found = functions_named(program, name).filter(|(_, function)| function.scope.segments.is_empty());
    let error = match (found.next(), found.last()) {
        (Some((id, function)), None) if function.body.is_some() => return Ok(id),
        (Some((_, function)), None) => {
            Diagnostic::error(function.span, format!("the entry point `{name}` has no body"))
        }
        (Some((_, first)), Some((_, last))) => {
            Diagnostic::error(last.span, format!("the entry point `{name}` cannot be overloaded"))
                .with_label(first.span, "another function of this name")
        }
        (None, _) => Diagnostic::error(Span::default(), format!("there is no entry point `{name}`"))
            .with_note("name the function with -E; it must be outside any namespace"),
    };
    Err(error.into())
}

/// Lowers an intrinsic that reaches the entry point's inputs or outputs.
pub fn intrinsic<'a>(cx: &mut Codegen<'a>, op: StageOp, call: &Call<'_, 'a>) -> Result<Place<'a>> {
    let done = |result: Result<()>| result.map(|()| Place::of(Rvalue::void(), call.result));
    match op {
        StageOp::EvaluateAtSample
        | StageOp::EvaluateCentroid
        | StageOp::EvaluateSnapped
        | StageOp::AttributeAtVertex => interpolation::evaluate(cx, op, call),
        StageOp::StreamAppend | StageOp::RestartStrip => done(geometry::write_to_stream(cx, call)),
        StageOp::ControlPoint => tessellation::control_point(cx, call),
        StageOp::SetMeshOutputCounts => done(mesh::set_output_counts(cx, call)),
        StageOp::DispatchMesh => done(mesh::dispatch(cx, call)),
        StageOp::Record
        | StageOp::NodeOutputElement
        | StageOp::RecordCount
        | StageOp::FinishedCrossGroupSharing
        | StageOp::OutputRecords { .. }
        | StageOp::IncrementOutputCount { .. }
        | StageOp::OutputIsValid
        | StageOp::OutputComplete
        | StageOp::RemainingRecursionLevels => node_records::intrinsic(cx, op, call),
    }
}

/// The parts of a stream, patch or node object that nothing has set.
pub fn unset_object<'a>(cx: &mut Codegen<'a>, object: Object) -> Parts<'a> {
    Parts::from_slice(&[match object.kind {
        ObjectKind::Node(kind) => node_records::handle_type(cx, kind).undef(),
        _ => cx.b.i32(0),
    }])
}

/// Ends code generation with an error at `span`.
fn fail<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(span, message).into())
}

/// Fails unless `holds`.
fn require(holds: bool, span: Span, message: impl ToString) -> Result<()> {
    if holds { Ok(()) } else { fail(span, message.to_string()) }
}

/// The object that a method is called on.
fn receiver<'c, 'a>(cx: &Codegen<'a>, call: &'c Call<'_, 'a>) -> (&'c Place<'a>, Object) {
    let this = call.this.as_ref().expect("a method has an object");
    (this, entry::object_of(cx, this.ty).expect("a built-in method belongs to an object"))
}
