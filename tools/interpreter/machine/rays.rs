//! Ray queries, in a made-up scene: what a ray meets is a smooth function of the ray.

use dxil::Op;
use smallvec::smallvec;

use super::textures::smooth;
use super::{Cells, Machine, Thread};
use crate::code::Step;
use crate::{Cell, Scalar};

const COMMITTED_TRIANGLE: u64 = 1;
const COMMITTED_PROCEDURAL: u64 = 2;

#[derive(Default)]
pub(super) struct Query {
    /// Stands for the acceleration structure, the flags and the mask.
    scene: u64,
    flags: u64,
    /// The origin, the least distance, the direction and the greatest distance.
    ray: [f64; 8],
    is_defined: bool,
    /// How many candidates the shader has seen, and how many there are.
    candidate: u64,
    candidates: u64,
    status: u64,
    committed: u64,
}

impl Query {
    /// A number from 0 to 1 for one property of one hit.
    fn property(&self, hit: u64, key: impl std::hash::Hash) -> f64 {
        smooth(crate::value::scramble((self.scene, hit, key)), &self.ray)
    }

    /// The value of an operation that reads the query's state. `at` are its row and column, if it has them.
    fn state(&self, op: Op, ty: Scalar, at: &[Cell]) -> u64 {
        let at: Vec<u64> = at.iter().map(|cell| cell.bits).collect();
        let name = op.name();
        let (hit, key) = match name.strip_prefix("RayQuery_Candidate") {
            Some(property) => (self.candidate, property),
            None => (self.committed, name.trim_start_matches("RayQuery_Committed")),
        };
        let level = self.property(hit, (key, &at));
        match op {
            Op::RayQuery_CommittedStatus => self.status,
            Op::RayQuery_RayFlags => self.flags,
            Op::RayQuery_WorldRayOrigin => ty.encode(self.ray[at[0] as usize % 3]),
            Op::RayQuery_RayTMin => ty.encode(self.ray[3]),
            Op::RayQuery_WorldRayDirection => ty.encode(self.ray[4 + at[0] as usize % 3]),
            Op::RayQuery_CandidateType => (level > 0.8).into(),
            _ if ty.is_float() => ty.encode(level),
            _ => (level * 8.0) as u64,
        }
    }
}

impl Machine<'_> {
    pub(super) fn ray_query(&self, op: Op, step: &Step, thread: &mut Thread, operands: &[Cell]) -> Option<Cells> {
        if matches!(op, Op::AllocateRayQuery | Op::AllocateRayQuery2) {
            thread.queries.push(Query { flags: operands[0].bits, ..Query::default() });
            return Some(smallvec![Cell::new(thread.queries.len() as u64 - 1)]);
        }
        if op.operand_names().first() != Some(&"rayQueryHandle") {
            return None;
        }
        let Some(query) = thread.queries.get_mut(operands[0].bits as usize) else {
            return Some(smallvec![Cell::UNDEFINED]);
        };
        let mut result = 0;
        match op {
            Op::RayQuery_TraceRayInline => {
                let structure = self.handles.view(operands[1]).map(|view| view.register);
                query.scene = self.inputs.random((structure, query.flags | operands[2].bits, operands[3].bits & 0xff));
                query.ray = std::array::from_fn(|index| operands[4 + index].float());
                query.is_defined = operands.iter().all(|cell| cell.is_defined());
                query.candidates = (query.property(0, "candidates") * 2.5) as u64;
                (query.candidate, query.committed) = (0, 0);
                query.status = (query.property(0, "opaque hit") > 0.4).into();
            }
            Op::RayQuery_Proceed => {
                query.candidate += 1;
                result = (query.candidate <= query.candidates).into();
            }
            Op::RayQuery_Abort => query.candidates = 0,
            Op::RayQuery_CommitNonOpaqueTriangleHit => {
                (query.status, query.committed) = (COMMITTED_TRIANGLE, query.candidate)
            }
            Op::RayQuery_CommitProceduralPrimitiveHit => {
                (query.status, query.committed) = (COMMITTED_PROCEDURAL, query.candidate);
            }
            _ => result = query.state(op, step.ty, &operands[1..]),
        }
        Some(smallvec![if query.is_defined { Cell::new(result) } else { Cell::UNDEFINED }])
    }
}
