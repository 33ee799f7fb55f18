//! `refine-types`: data that LLVM moves as plain integers gets the types of its memory back.
//!
//! InstCombine turns a small memcpy into one integer load and store, and SROA packs fields into integers with shifts
//! and masks. Needs nothing. Guarantees that an integer which only carries scalars from loads or registers to stores
//! or truncations is replaced by those scalars. What it makes, InstCombine leaves as it is.

use rustc_hash::FxHashMap;

use crate::ffi::{Builder, Change, Function, Module, Opcode, Type, Value};
use crate::ir::storage::{Bytes, Cell, Region, View};
use crate::passes::{Result, Scope};

/// How many instructions one search may look at.
const BUDGET: u32 = 256;
/// The metadata that holds for each part of an access as it does for the whole.
const KEPT: &[&str] = &["tbaa", "alias.scope", "noalias", "nontemporal", "invariant.load", "llvm.access.group"];

pub fn run(function: Function, _: Scope) -> Result<Change> {
    let is_sink = |it: &Value| match it.opcode() {
        Some(Opcode::Store) => it.operand(0).ty().is_int() && it.operand(0).ty().bits().is_multiple_of(16),
        Some(Opcode::Trunc) => it.ty().is_int() && it.ty().bits().is_multiple_of(16),
        _ => false,
    };
    let module = function.module();
    let mut refiner = Refiner {
        module,
        builder: Builder::new(function.context()),
        loads: FxHashMap::default(),
        choices: FxHashMap::default(),
    };
    let mut replaced = Vec::new();
    for sink in function.instructions().filter(is_sink).collect::<Vec<_>>() {
        let is_refined = if sink.is(Opcode::Store) { refiner.store(sink) } else { refiner.truncation(sink) };
        replaced.extend(is_refined.map(|()| sink));
    }
    if replaced.is_empty() {
        return Ok(Change::None);
    }
    replaced.into_iter().for_each(Value::erase);
    // An ordered load was split only for its one user, and would not count as dead.
    refiner.loads.into_keys().filter(|load| !load.is_used()).for_each(Value::erase);
    function.erase_dead_instructions();
    Ok(Change::Instructions)
}

/// Some bits of an integer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Slice<'a> {
    value: Value<'a>,
    start: u32,
    bits: u32,
}

/// Where a slice comes from, once the shifts and masks are seen through.
#[derive(Clone, Copy, PartialEq)]
enum Origin<'a> {
    Constant(u64),
    Whole(Value<'a>),
    Load(Slice<'a>),
    /// A phi or a select.
    Choice(Slice<'a>),
}

fn origin<'a>(slice @ Slice { value, start, bits }: Slice<'a>, budget: &mut u32) -> Option<Origin<'a>> {
    *budget = budget.checked_sub(1)?;
    let width = value.ty().bits();
    let ones = u64::MAX >> 64u32.checked_sub(bits)?;
    if start >= width || value.is_undef() {
        return Some(Origin::Constant(0));
    }
    if start + bits > width {
        return None;
    }
    if let Some(constant) = value.as_bits() {
        return Some(Origin::Constant(constant >> start & ones));
    }
    let mut of = |operand, start| origin(Slice { value: value.operand(operand), start, bits }, budget);
    let amount = || value.operand(1).as_int().filter(|&amount| amount < width.into()).map(|amount| amount as u32);
    let inner = match value.opcode() {
        _ if !value.ty().is_int() => None,
        Some(Opcode::Load) => Some(Origin::Load(slice)),
        Some(Opcode::Phi | Opcode::Select) => Some(Origin::Choice(slice)),
        Some(Opcode::ZExt | Opcode::Trunc | Opcode::Freeze | Opcode::BitCast) => of(0, start),
        Some(Opcode::LShr) => amount().and_then(|amount| of(0, start + amount)),
        Some(Opcode::Shl) if amount().is_some_and(|amount| start + bits <= amount) => Some(Origin::Constant(0)),
        Some(Opcode::Shl) => amount().and_then(|amount| of(0, start.checked_sub(amount)?)),
        Some(opcode @ (Opcode::Or | Opcode::And)) => {
            let neutral = Some(Origin::Constant(if opcode == Opcode::Or { 0 } else { ones }));
            match [of(0, start), of(1, start)] {
                [one, other] | [other, one] if one == neutral => other,
                sides => {
                    (opcode == Opcode::And && sides.contains(&Some(Origin::Constant(0)))).then_some(Origin::Constant(0))
                }
            }
        }
        _ => None,
    };
    inner.or((bits == width && !value.ty().is_vector()).then_some(Origin::Whole(value)))
}

fn alternatives(choice: Slice<'_>) -> impl Iterator<Item = Slice<'_>> {
    choice.value.operands().skip(choice.value.is(Opcode::Select).into()).map(move |value| Slice { value, ..choice })
}

struct Refiner<'a> {
    module: &'a Module,
    builder: Builder<'a>,
    /// The scalars that were read in the place of each load.
    loads: FxHashMap<Value<'a>, Bytes<'a>>,
    choices: FxHashMap<(Slice<'a>, Type<'a>), Value<'a>>,
}

impl<'a> Refiner<'a> {
    /// The memory of an access, if its scalars fill the access exactly.
    fn region(
        &self,
        access: Value<'a>,
        pointer: Value<'a>,
        ty: Type<'a>,
        view: Option<View<'a>>,
    ) -> Option<(Region<'a>, Vec<Cell<'a>>)> {
        let layout = self.module.layout();
        let size = i64::from(ty.bits() / 8);
        let view = view.filter(|view| view.is_exact)?;
        let region = Region { pointer, view, layout, alignment: access.alignment(), is_volatile: access.is_volatile() };
        let cells: Vec<Cell> = region.cells(0, size).collect();
        let fits = cells.first()?.start == 0 && cells.last()?.end() == size && cells.iter().all(|cell| cell.size > 1);
        (fits && (cells.len() == 1 || !access.is_atomic())).then_some((region, cells))
    }

    /// Where nothing is known of a load's memory, it is taken to be like `other`.
    fn source(&self, load: Value<'a>, other: Option<View<'a>>) -> Option<(Region<'a>, Vec<Cell<'a>>)> {
        self.region(load, load.operand(0), load.ty(), View::of(self.module, load.operand(0)).or(other))
    }

    fn store(&mut self, store: Value<'a>) -> Option<()> {
        let value = store.operand(0);
        let pointer = store.operand(1);
        let view = View::of(self.module, pointer)
            .or_else(|| value.is(Opcode::Load).then(|| View::of(self.module, value.operand(0)))?);
        let (region, cells) = self.region(store, pointer, value.ty(), view)?;
        if cells[0].ty == value.ty() {
            return None;
        }
        let slice = |cell: &Cell| Slice { value, start: 8 * cell.start as u32, bits: 8 * cell.size as u32 };
        let like = view.filter(|_| value.is(Opcode::Load));
        cells.iter().try_for_each(|cell| self.check(slice(cell), cell.ty, like, store))?;
        let parts: Vec<_> =
            cells.iter().map(|cell| (self.build(slice(cell), cell.ty, like, store), cell.size)).collect();
        self.in_place_of(store, |builder| {
            region.write(builder, 0, cells[cells.len() - 1].end(), &mut Bytes::new(0, parts))
        });
        Some(())
    }

    fn truncation(&mut self, truncation: Value<'a>) -> Option<()> {
        let cast = truncation.only_user().filter(|user| user.is(Opcode::BitCast) && user.ty().is_float());
        let ty = cast.unwrap_or(truncation).ty();
        let slice = Slice { value: truncation.operand(0), start: 0, bits: truncation.ty().bits() };
        self.check(slice, ty, None, truncation)?;
        let scalar = self.build(slice, ty, None, truncation);
        // What was remembered may name the truncation, which is about to go.
        self.choices.clear();
        cast.unwrap_or(truncation).replace_uses(scalar);
        cast.inspect(|cast| cast.set_operand(0, truncation.ty().undef()));
        Some(())
    }

    /// Whether a slice can be had as `ty` without its integer, and nothing is gained by keeping that.
    fn check(&self, slice: Slice<'a>, ty: Type<'a>, like: Option<View<'a>>, sink: Value<'a>) -> Option<()> {
        let mut pending = vec![slice];
        let mut seen = Vec::new();
        let mut budget = BUDGET;
        let is_part = slice.bits < slice.value.ty().bits();
        let mut has_data = false;
        while let Some(next) = pending.pop() {
            match origin(next, &mut budget)? {
                Origin::Constant(_) => has_data |= sink.is(Opcode::Store),
                Origin::Whole(value) if !is_part && value.ty() != ty => return None,
                Origin::Whole(_) => has_data = true,
                Origin::Load(Slice { value: load, start, bits }) => {
                    let is_ordered = load.is_volatile() || load.is_atomic();
                    let is_whole = bits == load.ty().bits();
                    let held = self.source(load, like).map(|(_, cells)| cells[0].ty);
                    // Where an integer's memory says that it is one, a cast would only be folded again.
                    let is_real = held.is_none_or(|held| held == load.ty());
                    if !start.is_multiple_of(8)
                        || (is_real && !(is_part && is_whole))
                        || (is_ordered && !is_real && load.only_user() != Some(sink))
                    {
                        return None;
                    }
                    has_data = true;
                }
                Origin::Choice(choice) if seen.contains(&choice) => {}
                Origin::Choice(choice) if is_part && choice.bits == choice.value.ty().bits() => has_data = true,
                Origin::Choice(choice) => {
                    seen.push(choice);
                    pending.extend(alternatives(choice));
                }
            }
        }
        has_data.then_some(())
    }

    /// Gives a slice that passed [`Refiner::check`], computed before `user`.
    fn build(&mut self, slice: Slice<'a>, ty: Type<'a>, like: Option<View<'a>>, user: Value<'a>) -> Value<'a> {
        let is_part = slice.bits < slice.value.ty().bits();
        let whole = match origin(slice, &mut { BUDGET }).expect("the slice was checked") {
            Origin::Constant(bits) => return ty.const_bits(bits),
            Origin::Whole(value) => value,
            Origin::Load(Slice { value: load, start, bits }) => {
                match self.source(load, like).filter(|(_, cells)| cells[0].ty != load.ty()) {
                    Some((region, _)) => {
                        return self.read(
                            load,
                            region,
                            Cell { start: (start / 8).into(), size: (bits / 8).into(), ty },
                        );
                    }
                    None => load,
                }
            }
            Origin::Choice(choice) if is_part && choice.bits == choice.value.ty().bits() => choice.value,
            Origin::Choice(choice) => return self.choose(choice, ty),
        };
        self.builder.take_place_of(user);
        self.builder.bitcast(whole, ty)
    }

    fn read(&mut self, load: Value<'a>, region: Region<'a>, cell: Cell<'a>) -> Value<'a> {
        let known = self.loads.remove(&load);
        let mut bytes = known.unwrap_or_else(|| {
            self.in_place_of(load, |builder| region.read(builder, 0, (load.ty().bits() / 8).into()))
        });
        self.builder.take_place_of(load);
        let scalar = bytes.scalar(&self.builder, cell);
        self.loads.insert(load, bytes);
        scalar
    }

    fn choose(&mut self, choice: Slice<'a>, ty: Type<'a>) -> Value<'a> {
        if let Some(&known) = self.choices.get(&(choice, ty)) {
            return known;
        }
        let old = choice.value;
        if old.is(Opcode::Select) {
            let arms: Vec<Value> = alternatives(choice).map(|arm| self.build(arm, ty, None, old)).collect();
            self.builder.take_place_of(old);
            let select = self.builder.select(old.operand(0), arms[0], arms[1]);
            return *self.choices.entry((choice, ty)).or_insert(select);
        }
        self.builder.take_place_of(old);
        let phi = self.builder.phi(old.block(), ty);
        let mut by_block = FxHashMap::default();
        self.choices.insert((choice, ty), *phi);
        for (slice, (_, block)) in alternatives(choice).zip(old.expect_phi().incoming()) {
            let last = block.terminator().expect("a predecessor branches");
            phi.add_incoming(*by_block.entry(block).or_insert_with(|| self.build(slice, ty, None, last)), block);
        }
        *phi
    }

    /// Runs `emit` before an access, and gives the loads and stores that it makes that one's ordering and metadata.
    fn in_place_of<T>(&self, access: Value, emit: impl FnOnce(&Builder<'a>) -> T) -> T {
        let before = access.previous();
        self.builder.take_place_of(access);
        let result = emit(&self.builder);
        let made = std::iter::successors(access.previous(), |it| it.previous()).take_while(|&it| Some(it) != before);
        for part in made.filter(|part| part.opcode() == access.opcode()) {
            part.copy_ordering(access);
            part.copy_metadata(access, KEPT);
        }
        result
    }
}
