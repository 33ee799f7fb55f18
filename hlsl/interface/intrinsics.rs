//! The rules for calls of intrinsics: what their operands, the stage and the shader model allow.
//!
//! The validator reports the other operations that a stage or a shader model lacks, since DXC accepts them wherever
//! optimisation removes them.

use dxil::program::limits::MAX_MESH_PAYLOAD_SIZE;
use dxil::{Op, Stage};

use super::description::StageFunction;
use super::misuse::Misuse;
use super::rules::Rules;
use crate::Diagnostic;
use crate::builtins::constants::{RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS};
use crate::builtins::{Gather, Intrinsic, Math, ObjectKind, RayOp, StageOp, TextureOp};
use crate::constant::Constants;
use crate::hir::{AttributeKind, Direction, Expr, ExprId, ExprKind, FunctionId, GlobalKind, IntrinsicCall};
use crate::layout::Packing;
use crate::types::{Object, Scalar, Type, TypeId};

/// Microsoft's validator compares the size of a payload with that of the pointer to it.
const LEAST_DISPATCHED_BYTES: u32 = 4;

/// The vertices that `GetAttributeAtVertex` chooses from.
pub const TRIANGLE_VERTICES: u32 = 3;

/// The error is a message.
type Verdict<T = ()> = Result<T, String>;

/// Where an expression is evaluated.
#[derive(Clone, Copy)]
pub struct Site<'s> {
    /// What the code is inlined into; none in a function of a library, which any stage may call.
    pub shader: Option<&'s StageFunction>,
    /// The function that holds the expression; none for the initialiser of a global.
    pub function: Option<FunctionId>,
}

impl Site<'_> {
    fn stage(self) -> Stage {
        self.shader.map_or(Stage::Library, |shader| shader.stage)
    }
}

impl Rules<'_> {
    /// Checks `expr`, which is `call`.
    pub fn check_intrinsic(&self, site: Site, call: &IntrinsicCall, expr: &Expr) -> Result<(), Box<Diagnostic>> {
        let verdict = match call.intrinsic {
            Intrinsic::Unsupported(name) => Err(format!("`{name}` is not supported in DXIL")),
            Intrinsic::Math(function) => self.check_math(function, call, expr.ty),
            Intrinsic::Atomic(_) => self.check_atomic(site, call),
            Intrinsic::Texture(op) => self.check_texture(op, call, expr.ty),
            Intrinsic::Ray(RayOp::TraceInline) => self.check_inline_trace(call),
            Intrinsic::Ray(op) => self.check_hit_object(site, op),
            Intrinsic::Stage(op) => self.check_stage(site, op, call),
            Intrinsic::TessFactors(..) | Intrinsic::IsolineTessFactors => {
                require(site.stage() == Stage::Hull, "tessellation factors can be processed only in a hull shader")
            }
            _ => Ok(()),
        };
        verdict.map_err(|message| Diagnostic::error(expr.span, message))?;
        traced_payload(call).map_or(Ok(()), |payload| self.check_traced_payload(site, payload))
    }

    /// Whether `ty` is a number, vector or matrix of scalars that pass `test`.
    fn is_of(&self, ty: TypeId, test: impl Fn(Scalar) -> bool) -> bool {
        self.program.types.numeric(ty).is_some_and(|(scalar, _)| test(scalar))
    }

    fn has_64_bits(&self, ty: TypeId) -> bool {
        self.is_of(ty, |scalar| scalar.bits() == 64)
    }

    fn receiver(&self, call: &IntrinsicCall) -> Option<Object> {
        self.program.types.object(self.program[call.this?].ty)
    }

    /// The value of a `uint` argument that is a constant as it stands.
    fn constant(&self, argument: ExprId) -> Option<u32> {
        Constants { program: self.program, locals: &Default::default() }.integer(argument).map(|value| value as u32)
    }

    fn check_math(&self, function: Math, call: &IntrinsicCall, result: TypeId) -> Verdict {
        match function {
            Math::AddUint64 => {
                let is_pairs = matches!(self.program.types.numeric(call.arguments[0].ty), Some((_, 2 | 4)));
                require(is_pairs, "`AddUint64` takes `uint2` or `uint4`")
            }
            Math::BitCast => require(
                ![call.arguments[0].ty, result].into_iter().any(|ty| self.is_of(ty, Scalar::is_min_precision)),
                "the bits of a 16-bit value can be reinterpreted only with -enable-16bit-types",
            ),
            _ => Ok(()),
        }
    }

    fn check_texture(&self, op: TextureOp, call: &IntrinsicCall, result: TypeId) -> Verdict {
        match op {
            TextureOp::Sample(_) | TextureOp::SampleCompare(_) => {
                require(!self.has_64_bits(result), "a texture of 64-bit values cannot be sampled")
            }
            TextureOp::Gather(Gather::Channel(_) | Gather::Compare(_)) => {
                require(!self.has_64_bits(result), "only `GatherRaw` can gather from a texture of 64-bit values")
            }
            TextureOp::LevelOfDetail { .. } if !self.model.at_least(8) => {
                let sampler = self.program.types.object(call.arguments[0].ty);
                let compares = sampler.is_some_and(|sampler| sampler.kind == ObjectKind::ComparisonSampler);
                require(!compares, "a level of detail for a `SamplerComparisonState` needs shader model 6.8")
            }
            _ => Ok(()),
        }
    }

    fn check_atomic(&self, site: Site, call: &IntrinsicCall) -> Verdict {
        // A method takes an offset where a function takes its target.
        let is_method = call.this.is_some();
        let operand = call.arguments[usize::from(is_method)];
        if self.has_64_bits(operand.ty) && !self.model.at_least(6) {
            return Err("an atomic operation on 64 bits needs shader model 6.6".to_owned());
        }
        match self.atomic_misuse(site, operand.value) {
            Some(misuse) if !is_method => Err(misuse.into()),
            _ => Ok(()),
        }
    }

    /// What is wrong with the target of an atomic operation, as far as its expression shows.
    fn atomic_misuse(&self, site: Site, target: ExprId) -> Option<Misuse> {
        let expr = &self.program[target];
        match expr.kind {
            ExprKind::BitField { .. } => Some(Misuse::AtomicOnBitField),
            ExprKind::Field(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => {
                self.atomic_misuse(site, base)
            }
            ExprKind::Convert(operand) => {
                let scalar = |ty| self.program.types.numeric(ty).map(|(scalar, _)| scalar);
                // A conversion of the elements makes a temporary value.
                match scalar(self.program[operand].ty)? == scalar(expr.ty)? {
                    true => self.atomic_misuse(site, operand),
                    false => Some(Misuse::AtomicOnPrivate),
                }
            }
            ExprKind::Local(local) => {
                let parameter = self.program[site.function?].parameters.get(local.0 as usize);
                // Any other parameter stands for its argument.
                let is_own = parameter.is_none_or(|parameter| parameter.direction == Direction::In);
                is_own.then_some(Misuse::AtomicOnPrivate)
            }
            ExprKind::Global(global) => {
                matches!(self.program[global].kind, GlobalKind::Static | GlobalKind::StaticLocal)
                    .then_some(Misuse::AtomicOnPrivate)
            }
            ExprKind::Intrinsic(ref call) if matches!(call.intrinsic, Intrinsic::Texture(_)) => {
                matches!(self.program.types.numeric(expr.ty), Some((_, 2..))).then_some(Misuse::AtomicOnChannel)
            }
            _ => None,
        }
    }

    fn check_inline_trace(&self, call: &IntrinsicCall) -> Verdict {
        match self.receiver(call).zip(self.constant(call.arguments[1].value)) {
            Some((query, flags)) => Ok(check_query_flags(query, flags)?),
            None => Ok(()),
        }
    }

    /// As in DXC, making a hit object is an error where there are none, even if nothing uses it.
    fn check_hit_object(&self, site: Site, op: RayOp) -> Verdict {
        use RayOp::{FromRayQuery, MakeMiss, MakeNop, SetShaderTableIndex, TraceHitObject};
        if !matches!(op, MakeNop | MakeMiss | FromRayQuery | TraceHitObject | SetShaderTableIndex) {
            return Ok(());
        }
        // All of them come with the same shader model, for the same stages.
        let op = Op::HitObject_MakeNop;
        if !self.model.at_least(op.minor_model()) {
            return Err(format!("`dx::HitObject` needs shader model 6.{}", op.minor_model()));
        }
        let stage = site.stage();
        let is_available = op.stages().bits() & stage.bit() != 0;
        require(is_available, format_args!("`dx::HitObject` is not available in {} shaders", stage.name()))
    }

    /// Like DXC, this looks only at an entry point's own variables.
    fn check_traced_payload(&self, site: Site, payload: ExprId) -> Result<(), Box<Diagnostic>> {
        let Expr { ref kind, ty, span } = self.program[payload];
        let entry = site.shader.filter(|shader| shader.stage.is_ray() && site.function == Some(shader.id));
        if let (ExprKind::Local(local), Some(entry)) = (kind, entry)
            && self.payload_qualifiers
            && !self.program.types.has_attribute(ty, AttributeKind::RayPayload)
        {
            let declared = self.program[entry.id].locals[local.0 as usize].span;
            let error = Diagnostic::error(declared, Misuse::UnmarkedPayload);
            return Err(error.with_label(span, "used as a payload here").into());
        }
        Ok(())
    }

    fn check_stage(&self, site: Site, op: StageOp, call: &IntrinsicCall) -> Verdict {
        let receiver = self.receiver(call);
        match op {
            StageOp::EvaluateAtSample
            | StageOp::EvaluateCentroid
            | StageOp::EvaluateSnapped
            | StageOp::AttributeAtVertex => {
                require(site.stage() == Stage::Pixel, "only a pixel shader can evaluate its inputs")?;
                let vertex = (op == StageOp::AttributeAtVertex).then(|| self.constant(call.arguments[1].value));
                require(vertex.flatten().is_none_or(|vertex| vertex < TRIANGLE_VERTICES), Misuse::VertexPastTriangle)
            }
            StageOp::StreamAppend | StageOp::RestartStrip => {
                let stream = site.shader.zip(receiver).and_then(|(shader, it)| shader.streams(self.program, it).next());
                require(stream.is_some(), "this stream is not a parameter of a geometry shader")
            }
            StageOp::ControlPoint => {
                let is_parameter = site.shader.zip(receiver).is_some_and(|(shader, patch)| {
                    shader.control_point(patch.kind).is_some_and(|point| Some(point.ty) == patch.element)
                });
                require(is_parameter, "this patch is not a parameter of the entry point")
            }
            StageOp::SetMeshOutputCounts => Ok(()),
            StageOp::DispatchMesh => require(
                self.mesh_payload_size(call.arguments[3].ty)? >= LEAST_DISPATCHED_BYTES,
                format_args!("the payload of `DispatchMesh` must take at least {LEAST_DISPATCHED_BYTES} bytes"),
            ),
            StageOp::Record
            | StageOp::NodeOutputElement
            | StageOp::RecordCount
            | StageOp::FinishedCrossGroupSharing
            | StageOp::OutputRecords { .. }
            | StageOp::IncrementOutputCount { .. }
            | StageOp::OutputIsValid
            | StageOp::OutputComplete
            | StageOp::RemainingRecursionLevels => require(
                matches!(site.stage(), Stage::Node | Stage::Library),
                "this is only for the nodes of a work graph",
            ),
        }
    }

    /// Checks what an amplification shader hands to a mesh shader, and gives its size.
    pub(super) fn mesh_payload_size(&self, ty: TypeId) -> Verdict<u32> {
        let types = &self.program.types;
        let is_data = matches!(types.get(ty), Type::Struct(_)) && !types.holds_objects(ty);
        require(is_data, "a payload must be a struct without objects")?;
        let size = self.layouts.size(types, ty, Packing::Natural);
        require(
            size <= MAX_MESH_PAYLOAD_SIZE,
            format_args!("the payload takes {size} bytes, but the limit is {MAX_MESH_PAYLOAD_SIZE}"),
        )?;
        Ok(size)
    }
}

/// Checks the ray flags that `TraceRayInline` is given against the type of its query.
pub fn check_query_flags(query: Object, ray_flags: u32) -> Result<(), Misuse> {
    let [_, query_flags] = query.values;
    let forces_micromaps = ray_flags & RAY_FLAG_FORCE_OMM_2_STATE != 0;
    let allows_micromaps = query_flags & RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS != 0;
    if forces_micromaps && !allows_micromaps { Err(Misuse::MicromapsNotAllowed) } else { Ok(()) }
}

/// The payload of a call that traces a ray or invokes a hit.
pub(super) fn traced_payload(call: &IntrinsicCall) -> Option<ExprId> {
    let traces = matches!(call.intrinsic, Intrinsic::Ray(RayOp::Trace | RayOp::TraceHitObject | RayOp::Invoke));
    call.arguments.last().filter(|_| traces).map(|payload| payload.value)
}

fn require(holds: bool, message: impl ToString) -> Verdict {
    if holds { Ok(()) } else { Err(message.to_string()) }
}
