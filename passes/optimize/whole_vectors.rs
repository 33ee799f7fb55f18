//! `access-whole-vectors`: in a library, a vector in a payload or a parameter is loaded and stored in one piece.
//!
//! Until here each component has its own access, which is what forwarding and SROA work on. It runs after the
//! scalarizer, and joins the accesses of one block that nothing else in memory comes between.

use smallvec::SmallVec;

use crate::ffi::{Address, Builder, Change, Function, Layout, Opcode, Type, TypeKind, Value};
use crate::ir::storage::{accessed, find_path, type_behind};
use crate::ir::vocabulary::{LONGEST_SHORT_VECTOR, are_equal};
use crate::passes::{Result, Scope};

/// A run is cut after this many accesses, which keeps the search in it short.
const LONGEST_RUN: usize = 256;

/// A vector in a variable.
#[derive(Clone, PartialEq)]
struct Vector<'a> {
    address: Address<'a>,
    ty: Type<'a>,
}

/// A load or a store of one component.
#[derive(Clone)]
struct Part<'a> {
    access: Value<'a>,
    vector: Vector<'a>,
    lane: u32,
}

impl<'a> Part<'a> {
    fn of(access: Value<'a>, layout: Layout<'a>) -> Option<Self> {
        let (pointer, scalar) = accessed(access).filter(|_| access.is(Opcode::Load) || access.is(Opcode::Store))?;
        let mut address = pointer.address(layout);
        let is_plain = !access.is_volatile() && !access.is_atomic() && pointer.ty().kind() == TypeKind::Pointer(0);
        let root = type_behind(address.base).filter(|_| is_plain)?;
        let (path, found) = find_path(layout, root, address.clone(), |_| false)?;
        let (last, outer) = path.split_last().filter(|(last, _)| last.terms.is_empty() && found == scalar)?;
        let ty = outer.iter().fold(root, |ty, index| ty.member(index.constant as u32));
        let lane = u32::try_from(last.constant).ok().filter(|&lane| u64::from(lane) < ty.member_count())?;
        address.offset -= last.constant * layout.size_of(scalar) as i64;
        let is_short_vector = ty.is_vector() && ty.member_count() <= LONGEST_SHORT_VECTOR.into();
        is_short_vector.then_some(Self { access, vector: Vector { address, ty }, lane })
    }

    /// Puts the builder before this access, and gives the address of its vector.
    fn start(&self, builder: &Builder<'a>) -> Value<'a> {
        let (pointer, scalar) = accessed(self.access).expect("a part is a load or a store");
        builder.take_place_of(self.access);
        builder.element(scalar, pointer, builder.context().const_i32(self.lane.wrapping_neg()))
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
            if !part.as_ref().is_some_and(|part| continues(&run, part)) {
                changed |= join_run(&builder, std::mem::take(&mut run));
            }
            run.extend(part);
        }
        changed |= join_run(&builder, run);
    }
    Ok(Change::Instructions.when(changed))
}

/// Stores change places only if they surely go to different components.
fn continues<'a>(run: &[Part<'a>], next: &Part<'a>) -> bool {
    let Some(first) = run.first() else { return true };
    let [one, other] = [first, next].map(|part| &part.vector.address);
    let is_apart = || {
        (one.base, &one.terms) == (other.base, &other.terms)
            && run.iter().all(|part| (&part.vector, part.lane) != (&next.vector, next.lane))
    };
    let is_alike = first.access.opcode() == next.access.opcode();
    is_alike && run.len() < LONGEST_RUN && (next.access.is(Opcode::Load) || is_apart())
}

fn join_run<'a>(builder: &Builder<'a>, mut run: Vec<Part<'a>>) -> bool {
    let mut changed = false;
    while let Some(Part { access, vector, .. }) = run.first().cloned() {
        let mut parts: Vec<Part> = run.extract_if(.., |part| part.vector == vector).collect();
        // A vector in a record is aligned as its components are.
        let alignment = vector.ty.scalar().bits() / 8;
        let [first, .., last] = &parts[..] else { continue };
        if access.is(Opcode::Load) {
            let whole = builder.load(vector.ty, first.start(builder));
            whole.set_alignment(alignment);
            for part in parts {
                builder.take_place_of(part.access);
                part.access.replace_with(builder.extract_element(whole, builder.context().const_i32(part.lane)));
            }
            changed = true;
        } else if parts.len() as u64 == vector.ty.member_count() {
            let pointer = last.start(builder);
            parts.sort_by_key(|part| part.lane);
            let lanes: SmallVec<[Value; 4]> = parts.iter().map(|part| thawed(part.access.operand(0))).collect();
            // Before shader model 6.9 there is no `shufflevector`, of which `gather` makes a splat.
            let whole = if are_equal(&lanes) { builder.vector(&lanes) } else { builder.gather(&lanes) };
            builder.store(whole, pointer).set_alignment(alignment);
            parts.into_iter().for_each(|part| part.access.erase());
            changed = true;
        }
    }
    changed
}

/// No pass is left that would make use of an undefined value.
fn thawed(value: Value<'_>) -> Value<'_> {
    if value.is(Opcode::Freeze) { value.operand(0) } else { value }
}
