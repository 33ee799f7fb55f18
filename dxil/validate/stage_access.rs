//! The rules for operations that read the inputs of a stage or write its outputs.

use super::Rule;
use super::body::Body;
use crate::ir::Value;
use crate::program::{Entry, Interpolation, SemanticKind, SignatureElement, StageProperties, TessellatorDomain};
use crate::signature::STREAMS;
use crate::{Op, Stage};

const INPUT: usize = 0;
const OUTPUT: usize = 1;
const PATCH_OR_PRIMITIVE: usize = 2;

impl Body<'_> {
    pub fn check_stage_access(&mut self, op: Op, operands: &[Value]) {
        use Op::*;
        let signature = match op {
            LoadInput | EvalSnapped | EvalSampleIndex | EvalCentroid | AttributeAtVertex => Some(INPUT),
            StoreOutput | StoreVertexOutput | LoadOutputControlPoint => Some(OUTPUT),
            StorePatchConstant | StorePrimitiveOutput | LoadPatchConstant => Some(PATCH_OR_PRIMITIVE),
            DomainLocation | OutputControlPointID | Coverage | InnerCoverage | ViewID | EmitStream | CutStream
            | EmitThenCutStream => None,
            _ => return,
        };
        self.report.require(!self.entries.is_empty(), Rule::SignatureOperationNotInEntry);
        let is_misplaced = match op {
            OutputControlPointID => self.is_patch_constant_function,
            LoadOutputControlPoint | StorePatchConstant => !self.is_patch_constant_function,
            _ => false,
        };
        self.report.require_of(!is_misplaced, Rule::OpcodeInInvalidFunction, op.name());
        for &index in self.entries {
            match signature {
                Some(signature) => self.check_element_access(index, signature, op, operands),
                None => self.check_system_value(index, op, operands),
            }
        }
    }

    fn check_element_access(&mut self, index: usize, signature: usize, op: Op, operands: &[Value]) {
        let entry = &self.program.entries[index];
        let Some(id) = self.constant_below(operands[0], u64::MAX, "the ID of an element") else { return };
        let Some(element) = entry.signatures.all()[signature].get(id as usize) else {
            return self.report.fail(Rule::OpConstRange, format_args!("element {id}"));
        };
        if self.module.as_int(operands[1]).is_some() {
            self.constant_below(operands[1], element.rows().into(), "the row");
        }
        if let Some(column) = self.constant_below(operands[2], element.columns.min(4).into(), "the column") {
            self.shared.usage[index].written[signature][id as usize] |= 1 << column;
        }
        self.check_reading(entry, element, op, operands);
    }

    fn check_reading(&mut self, entry: &Entry, element: &SignatureElement, op: Op, operands: &[Value]) {
        match op {
            Op::LoadInput if matches!(entry.stage(), Stage::Vertex | Stage::Pixel) => {
                self.report.require(self.module.is_undef(operands[3]), Rule::Operand);
            }
            Op::LoadInput if self.module.as_int(operands[3]).is_some() => {
                let vertices = match &entry.properties {
                    StageProperties::Geometry(geometry) => geometry.input.vertex_count(),
                    StageProperties::Hull(hull) => hull.input_control_points,
                    &StageProperties::Domain { input_control_points, .. } => input_control_points,
                    _ => 0,
                };
                self.constant_below(operands[3], vertices.into(), "the vertex");
            }
            Op::EvalSnapped | Op::EvalSampleIndex | Op::EvalCentroid => {
                self.report.require_of(
                    element.interpolation >= Interpolation::Linear,
                    Rule::EvalInterpolationMode,
                    &element.name,
                );
                self.report.require(element.kind != SemanticKind::Position, Rule::CannotPullPosition);
            }
            Op::AttributeAtVertex => {
                let is_flat = element.interpolation == Interpolation::Constant;
                self.report.require_of(is_flat, Rule::AttributeAtVertexNoInterpolation, &element.name);
            }
            _ => {}
        }
    }

    fn check_system_value(&mut self, index: usize, op: Op, operands: &[Value]) {
        let properties = &self.program.entries[index].properties;
        let usage = &mut self.shared.usage[index];
        match (op, properties) {
            (Op::ViewID, _) => usage.view_id = true,
            (Op::Coverage | Op::InnerCoverage, _) => {
                *(if op == Op::Coverage { &mut usage.coverage } else { &mut usage.inner_coverage }) = true;
                self.report.require(!usage.coverage || !usage.inner_coverage, Rule::PSCoverageAndInnerCoverage);
            }
            (Op::DomainLocation, _) => {
                let count = if properties.tessellator_domain() == TessellatorDomain::Quad { 2 } else { 3 };
                let component = self.constant_below(operands[0], u64::MAX, "the component");
                self.report.require(component.unwrap_or(0) < count, Rule::DomainLocationIdxOOB);
            }
            (Op::EmitStream | Op::CutStream | Op::EmitThenCutStream, StageProperties::Geometry(geometry)) => {
                if let Some(stream) = self.constant_below(operands[0], STREAMS.into(), "the stream") {
                    let is_declared = geometry.stream_mask >> stream & 1 != 0;
                    self.report.require_of(
                        is_declared,
                        Rule::OperandRange,
                        format_args!("there is no stream {stream}"),
                    );
                }
            }
            _ => {}
        }
    }
}
