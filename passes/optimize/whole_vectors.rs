//! `access-whole-vectors`: in a library, a vector in a payload or a parameter is loaded and stored in one piece.
//!
//! Until here each component has its own access, which is what forwarding and SROA work on. It runs after the
//! scalarizer, and joins the accesses of one block that nothing else in memory comes between.

use smallvec::SmallVec;

use crate::ffi::{Builder, Change, Function, Layout, Opcode, Type, TypeKind, Value};
use crate::ir::storage::{accessed, find_path, type_behind};
use crate::ir::vocabulary::LONGEST_SHORT_VECTOR;
use crate::passes::{Result, Scope};

/// A run is cut after this many accesses, which keeps the search in it short.
const LONGEST_RUN: usize = 256;

/// A vector at a fixed place in a variable.
#[derive(Clone, Copy, PartialEq)]
struct Vector<'a> {
    base: Value<'a>,
    offset: i64,
    ty: Type<'a>,
}

/// A load or a store of one component.
#[derive(Clone, Copy)]
struct Part<'a> {
    access: Value<'a>,
    vector: Vector<'a>,
    lane: u32,
}

impl<'a> Part<'a> {
    fn of(access: Value<'a>, layout: Layout<'a>) -> Option<Self> {
        let (pointer, scalar) = accessed(access).filter(|_| access.is(Opcode::Load) || access.is(Opcode::Store))?;
        let address = pointer.address(layout);
        let is_plain = !access.is_volatile() && !access.is_atomic() && pointer.ty().kind() == TypeKind::Pointer(0);
        let root = type_behind(address.base).filter(|_| is_plain && address.terms.is_empty())?;
        let (path, found) = find_path(layout, root, address.clone(), |_| false)?;
        let (last, outer) = path.split_last()?;
        let ty = outer.iter().fold(root, |ty, index| ty.member(index.constant as u32));
        let is_short_vector = ty.is_vector() && ty.member_count() <= LONGEST_SHORT_VECTOR.into();
        let lane = u32::try_from(last.constant).ok().filter(|&lane| u64::from(lane) < ty.member_count())?;
        let offset = address.offset - last.constant * layout.size_of(scalar) as i64;
        (is_short_vector && found == scalar).then_some(Self {
            access,
            vector: Vector { base: address.base, offset, ty },
            lane,
        })
    }
}

pub fn run(function: Function, _: Scope) -> Result<Change> {
    let layout = function.layout();
    let builder = Builder::new(function.context());
    let mut changed = false;
    for block in function.blocks() {
        // Loads alone, or stores alone.
        let mut run: Vec<Part> = Vec::new();
        let accesses = block.instructions().filter(|it| it.may_read_memory() || it.may_write_memory());
        for access in Vec::from_iter(accesses) {
            let part = Part::of(access, layout);
            if !part.is_some_and(|part| continues(&run, part)) {
                changed |= join_run(&builder, std::mem::take(&mut run));
            }
            run.extend(part);
        }
        changed |= join_run(&builder, run);
    }
    Ok(Change::Instructions.when(changed))
}

/// Stores change places only within one variable, and only if they go to different components.
fn continues(run: &[Part], next: Part) -> bool {
    let Some(first) = run.first() else { return true };
    let is_apart = || {
        first.vector.base == next.vector.base && run.iter().all(|it| (it.vector, it.lane) != (next.vector, next.lane))
    };
    first.access.opcode() == next.access.opcode()
        && run.len() < LONGEST_RUN
        && (next.access.is(Opcode::Load) || is_apart())
}

fn join_run<'a>(builder: &Builder<'a>, mut run: Vec<Part<'a>>) -> bool {
    let mut changed = false;
    while let Some(&Part { access, vector, .. }) = run.first() {
        let mut parts: SmallVec<[Part; 4]> = run.extract_if(.., |part| part.vector == vector).collect();
        let pointer =
            || builder.element(builder.context().i8(), vector.base, builder.context().const_i32(vector.offset as u32));
        let alignment = scalar_alignment(access);
        if access.is(Opcode::Load) && parts.len() > 1 {
            builder.take_place_of(access);
            let whole = builder.load(vector.ty, pointer());
            whole.set_alignment(alignment);
            for part in parts {
                builder.take_place_of(part.access);
                part.access.replace_with(builder.extract_element(whole, builder.context().const_i32(part.lane)));
            }
            changed = true;
        } else if access.is(Opcode::Store) && parts.len() > 1 && parts.len() as u64 == vector.ty.member_count() {
            builder.take_place_of(parts[parts.len() - 1].access);
            parts.sort_by_key(|part| part.lane);
            let lanes: SmallVec<[Value; 4]> = parts.iter().map(|part| part.access.operand(0)).collect();
            builder.store(assemble(builder, &lanes), pointer()).set_alignment(alignment);
            parts.into_iter().for_each(|part| part.access.erase());
            changed = true;
        }
    }
    changed
}

/// A vector in a record is aligned as its components are.
fn scalar_alignment(access: Value) -> u32 {
    accessed(access).map_or(1, |(_, scalar)| scalar.bits() / 8)
}

/// Before shader model 6.9 there is no `shufflevector`, of which [`Builder::gather`] makes a splat.
fn assemble<'a>(builder: &Builder<'a>, lanes: &[Value<'a>]) -> Value<'a> {
    if crate::ir::vocabulary::are_equal(lanes) { builder.vector(lanes) } else { builder.gather(lanes) }
}
