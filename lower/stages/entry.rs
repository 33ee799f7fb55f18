//! Entry points: what all stages have in common, and the vertex, pixel and compute stages.

use dxil::program::{Entry, StageProperties};
use dxil::root_signature::{self, Scope};
use dxil::signature::SignaturePoint;
use dxil::{Op, Stage};
use hlsl::hir::{AttributeArgument, Direction, FunctionId, GlobalId, LocalId, Modifiers, Semantic};
use hlsl::types::{Normalized, Object, Scalar, Type, TypeId};
use hlsl::{Diagnostic, Span};

use super::attributes::Attributes;
use super::{
    Codegen, Result, Shader, fail, function, geometry, mesh, node, ray, require, signature, tessellation, unwritten,
    varying,
};
use crate::ffi::{Function, Linkage};
use crate::lower::place::Place;

/// A parameter of an entry point, or its result.
#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub name: &'a str,
    pub span: Span,
    pub ty: TypeId,
    pub direction: Direction,
    pub modifiers: Modifiers,
    pub semantic: Option<Semantic>,
    pub normalized: Option<Normalized>,
    pub attributes: Attributes<'a>,
}

pub fn parameters<'a>(cx: &Codegen<'a>, id: FunctionId) -> Vec<Parameter<'a>> {
    let function = &cx.program[id];
    let described = function.parameters.iter().zip(&function.locals).map(|(parameter, local)| Parameter {
        name: cx.name(local.name),
        span: local.span,
        ty: local.ty,
        direction: parameter.direction,
        modifiers: local.modifiers,
        semantic: parameter.semantic,
        normalized: parameter.normalized,
        attributes: Attributes::new(cx, &parameter.attributes, local.span),
    });
    described.collect()
}

fn result_of<'a>(cx: &Codegen<'a>, id: FunctionId) -> Option<Parameter<'a>> {
    let function = &cx.program[id];
    (cx.types.get(function.result) != Type::Void).then(|| Parameter {
        name: cx.name(function.name),
        span: function.span,
        ty: function.result,
        direction: Direction::Out,
        modifiers: function.modifiers,
        semantic: function.result_semantic,
        normalized: function.result_normalized,
        attributes: Attributes::new(cx, &[], function.span),
    })
}

pub fn object_of(cx: &Codegen, ty: TypeId) -> Option<Object> {
    if let Type::Object(object) = cx.types.get(ty) { Some(object) } else { None }
}

/// Emits a function as an entry point, under the name that it has in the module.
pub fn emit(cx: &mut Codegen, id: FunctionId, stage: Stage, name: &str) -> Result<Entry> {
    let entry = emit_stage(cx, id, stage, name);
    // Inlining finds recursion, but a mistake in the interface ends the entry point before that.
    if entry.is_err() && cx.frames.is_empty() {
        function::report_recursion(cx, id);
    }
    entry
}

fn emit_stage(cx: &mut Codegen, id: FunctionId, stage: Stage, name: &str) -> Result<Entry> {
    let (attributes, model) = (Attributes::of(cx, &cx.program[id]), cx.model);
    cx.span = attributes.span;
    if let Some((declared, span)) = attributes.stage()? {
        let (is, needs) = (declared.name(), stage.first_minor());
        require(declared == stage, span, format_args!("this is for the {is} stage, but the target is {model}"))?;
        if !model.at_least(needs) {
            cx.report(Diagnostic::error(span, format!("{is} shaders need shader model 6.{needs}")));
        }
    }
    attributes.check_stage(cx, stage, model.is_library());
    let interface = signature::Interface::new(attributes.span);
    cx.stage.shader = Shader { stage: Some(stage), interface, ..Shader::default() };
    let properties = match stage {
        Stage::Vertex => vertex(cx, id, name)?,
        Stage::Pixel => pixel(cx, id, name)?,
        Stage::Compute => {
            let (threads, wave_size) = (attributes.threads(stage)?, attributes.wave_size(model.minor)?);
            Body::begin(cx, id, name, SignaturePoint::ComputeIn, None)?.run_plainly(cx)?;
            StageProperties::Compute { threads, wave_size }
        }
        Stage::Geometry => geometry::emit(cx, id, name)?,
        Stage::Hull => tessellation::hull(cx, id, name)?,
        Stage::Domain => tessellation::domain(cx, id, name)?,
        Stage::Mesh => mesh::emit(cx, id, name)?,
        Stage::Amplification => mesh::amplification(cx, id, name)?,
        Stage::Node => node::emit(cx, id, name)?,
        _ => ray::emit(cx, id, stage, name)?,
    };
    let signatures = signature::finish(cx, stage)?;
    cx.locations.entry = attributes.span;
    cx.locations.elements = cx.stage.shader.interface.spans();
    cx.stage.shader = Shader::default();
    let root_signature = attributes
        .find("RootSignature")
        .map(|attribute| compile_root_signature(cx, attribute.string()?, Scope::Global, attribute.span));
    Ok(Entry { signatures, root_signature: root_signature.transpose()?, ..Entry::new(name.to_owned(), properties) })
}

pub fn compile_root_signature(cx: &Codegen, text: &str, scope: Scope, span: Span) -> Result<Vec<u8>> {
    use root_signature::Version::{V1_0, V1_1};
    root_signature::compile(text, if cx.settings.root_signature_1_0 { V1_0 } else { V1_1 }, scope)
        .or_else(|error| fail(span, format!("in this root signature: {}", error.message)))
}

/// A function without parameters that reads its inputs, inlines an entry point and writes its outputs.
pub struct Body<'a> {
    id: FunctionId,
    pub function: Function<'a>,
    /// Where plain inputs and outputs belong.
    points: (SignaturePoint, Option<SignaturePoint>),
    arguments: Vec<Place<'a>>,
    result: Option<Place<'a>>,
    /// Each output, and the position of the argument that stands for it until the shader ends.
    outputs: Vec<(Place<'a>, usize)>,
}

impl<'a> Body<'a> {
    pub fn begin(
        cx: &mut Codegen<'a>,
        id: FunctionId,
        name: &str,
        input: SignaturePoint,
        output: Option<SignaturePoint>,
    ) -> Result<Self> {
        let function = cx.module.add_function(name, cx.b.context.void().function(&[]), Linkage::External);
        function::begin(cx, function, id, false)?;
        let mut body = Self { id, function, points: (input, output), arguments: vec![], result: None, outputs: vec![] };
        body.result = result_of(cx, id).map(|result| body.output(cx, &result)).transpose()?;
        Ok(body)
    }

    fn output(&self, cx: &mut Codegen<'a>, parameter: &Parameter<'a>) -> Result<Place<'a>> {
        let Some(point) = self.points.1 else {
            let stage = cx.stage.current().name();
            return fail(parameter.span, format!("{stage} shaders cannot have this output"));
        };
        Ok(varying::declare(cx, parameter, point, Direction::Out)?.place())
    }

    /// Gives the next parameter a place of the stage's own making.
    pub fn bind(&mut self, argument: Place<'a>) {
        self.arguments.push(argument);
    }

    /// Connects the next parameter to the signatures by its semantics.
    pub fn bind_plainly(&mut self, cx: &mut Codegen<'a>, parameter: &Parameter<'a>) -> Result<()> {
        let output = (parameter.direction != Direction::In).then(|| self.output(cx, parameter)).transpose()?;
        let mut argument = match parameter.direction {
            Direction::Out => cx.new_variable(parameter.ty)?,
            _ => varying::declare(cx, parameter, self.points.0, Direction::In)?.place(),
        };
        if parameter.direction == Direction::InOut {
            argument = cx.new_copy(&argument)?;
        }
        self.outputs.extend(output.map(|output| (output, self.arguments.len())));
        self.bind(argument);
        Ok(())
    }

    fn bind_all_plainly(&mut self, cx: &mut Codegen<'a>) -> Result<()> {
        parameters(cx, self.id).iter().try_for_each(|parameter| self.bind_plainly(cx, parameter))
    }

    /// Binds every parameter by its semantics, and runs.
    pub fn run_plainly(mut self, cx: &mut Codegen<'a>) -> Result<()> {
        self.bind_all_plainly(cx)?;
        self.run(cx)
    }

    /// Emits the entry point's code, once all its parameters are bound.
    pub fn run(self, cx: &mut Codegen<'a>) -> Result<()> {
        self.run_then(cx, |_| Ok(()))
    }

    fn run_then(self, cx: &mut Codegen<'a>, at_end: impl FnOnce(&mut Codegen<'a>) -> Result<()>) -> Result<()> {
        let value = cx.inline(self.id, None, self.arguments.clone())?;
        if cx.is_reachable {
            function::locate_end(cx, self.id);
            if let Some(result) = &self.result {
                let local = unwritten::returned_local(cx.program, self.id);
                unwritten::copy_assigned(cx, self.id, result, &Place::of(value, result.ty), local)?;
            }
            for (output, index) in &self.outputs {
                let starts_unset = cx.program[self.id].parameters[*index].direction == Direction::Out;
                let local = starts_unset.then_some(LocalId(*index as u32));
                unwritten::copy_assigned(cx, self.id, output, &self.arguments[*index], local)?;
            }
            at_end(cx)?;
            cx.b.llvm.ret(None);
        }
        cx.end_function();
        Ok(())
    }
}

fn pixel(cx: &mut Codegen, id: FunctionId, name: &str) -> Result<StageProperties> {
    let attributes = Attributes::of(cx, &cx.program[id]);
    let body = Body::begin(cx, id, name, SignaturePoint::PixelIn, Some(SignaturePoint::PixelOut))?;
    if attributes.has("WaveOpsIncludeHelperLanes") && cx.model.at_least(7) {
        body.function.add_string_attribute("waveops-include-helper-lanes", "");
    }
    body.run_plainly(cx)?;
    if !cx.model.is_library() {
        unwritten::check_targets(cx);
    }
    Ok(StageProperties::Pixel { early_depth_stencil: attributes.has("earlydepthstencil") })
}

fn vertex(cx: &mut Codegen, id: FunctionId, name: &str) -> Result<StageProperties> {
    let mut body = Body::begin(cx, id, name, SignaturePoint::VertexIn, Some(SignaturePoint::VertexOut))?;
    body.bind_all_plainly(cx)?;
    body.run_then(cx, |cx| write_clip_distances(cx, id))?;
    Ok(StageProperties::Vertex)
}

/// `[clipplanes]` adds a clip distance for each plane: its dot product with the position.
fn write_clip_distances(cx: &mut Codegen<'_>, id: FunctionId) -> Result<()> {
    const MOST_PLANES: usize = 6;
    let Some(attribute) = Attributes::of(cx, &cx.program[id]).find("clipplanes") else { return Ok(()) };
    let (b, span) = (cx.b, attribute.span);
    let misuse = || Box::new(Diagnostic::error(span, "`[clipplanes]` takes up to six `float4` variables"));
    let Some(position) = cx.stage.shader.interface.position.clone() else {
        return Err(cx.stage.shader.interface.error(span, "`[clipplanes]` needs an `SV_Position` output"));
    };
    for (index, argument) in attribute.arguments.iter().enumerate() {
        let plane = match *argument {
            AttributeArgument::Expr(plane) if index < MOST_PLANES => cx.place(plane)?,
            AttributeArgument::Name(name) if index < MOST_PLANES => {
                let global = cx.program.globals.iter().position(|global| global.name == name).ok_or_else(misuse)?;
                cx.global(GlobalId(global as u32))?
            }
            _ => return Err(misuse()),
        };
        let plane = cx.all_parts(&plane)?;
        if plane.len() != 4 || plane.iter().any(|part| part.ty() != b.ty(Scalar::F32)) {
            return Err(misuse());
        }
        let distance = b.llvm.dx_math(Op::Dot4, &[&position[..], &plane].concat());
        let element = signature::add_clip_distance(cx, index as u32, span)?;
        b.dx(Op::StoreOutput, distance.ty(), &[b.i32(element), b.i32(0), b.context.const_i8(0), distance]);
    }
    Ok(())
}
