//! `legalize-choices`: each phi or select of pointers becomes a choice of an index, and of a variable where those
//! differ. A pointer into a resource is made anew where it is used. `legalize-pointers` includes this.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ffi::{Builder, Change, Function, IntPredicate, Layout, Opcode, Phi, Type, Value};
use crate::ir::graph::Graph;
use crate::ir::storage::{View, accesses, gcd, known_factor, scaled_address};
use crate::ir::vocabulary::is_resource_pointer;
use crate::passes::{Failure, Result, Scope};

fn is_choice(value: Value) -> bool {
    (value.is(Opcode::Phi) || value.is(Opcode::Select)) && value.ty().is_pointer()
}

fn alternatives(choice: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    choice.operands().skip(choice.is(Opcode::Select).into())
}

pub fn run(function: Function, _: Scope) -> Result<Change> {
    Ok(Change::Flow.when(remove(function)?))
}

/// Says whether there were any.
pub fn remove(function: Function) -> Result<bool> {
    if !function.instructions().any(is_choice) {
        return Ok(false);
    }
    function.remove_unreachable_blocks();
    let layout = function.layout();
    let blocks = Graph::of(function).blocks;
    let mut choices: Vec<Value> =
        blocks.iter().flat_map(|block| block.instructions()).filter(|&it| is_choice(it)).collect();
    choices.retain(|&choice| !load_earlier(choice, layout));

    let mut web = Web {
        builder: Builder::new(function.context()),
        layout,
        roots: Vec::new(),
        unit: unit_of(&choices),
        places: FxHashMap::default(),
    };
    choices.iter().for_each(|&choice| web.start(choice));
    choices.iter().filter_map(|choice| choice.as_phi()).for_each(|phi| web.complete(phi));
    let targets: Vec<Vec<Value>> = choices.iter().map(|&choice| roots_of(choice, layout)).collect();
    for (&choice, roots) in choices.iter().zip(&targets) {
        if roots.len() > 1 && !roots.iter().all(|&root| can_be_had_everywhere(root)) {
            return Err(Failure::illegal(choice, "DXIL cannot choose among pointers that are made on the way"));
        }
    }
    // No choice may count as a user of another, which is about to go.
    for &choice in &choices {
        (choice.is(Opcode::Select).into()..choice.operand_count())
            .for_each(|index| choice.set_operand(index, choice.ty().undef()));
    }
    choices.iter().zip(targets).try_for_each(|(&choice, roots)| web.replace(choice, &roots))?;
    function.erase_dead_instructions();
    Ok(true)
}

/// The variables that a choice may point into, in a fixed order.
fn roots_of<'a>(choice: Value<'a>, layout: Layout<'a>) -> Vec<Value<'a>> {
    let mut pending = vec![choice];
    let mut seen = FxHashSet::default();
    let mut roots = Vec::new();
    while let Some(pointer) = pending.pop() {
        match pointer.address(layout).base {
            base if base.is_undef() || !seen.insert(base) => {}
            base if is_choice(base) => pending.extend(alternatives(base)),
            base if roots.iter().any(|&known| is_same_memory(known, base)) => {}
            base => roots.push(base),
        }
    }
    roots
}

/// Whether two roots are one variable, or elements of one resource.
fn is_same_memory(first: Value, second: Value) -> bool {
    let handle = |root| ResourcePointer::of(root).map(|pointer| pointer.handle);
    first == second || handle(first).is_some() && handle(first) == handle(second)
}

fn is_everywhere(value: Value) -> bool {
    !value.is_instruction() || value.block() == value.block().function().entry()
}

fn can_be_had_everywhere(root: Value) -> bool {
    is_everywhere(root) || ResourcePointer::of(root).is_some()
}

/// A pointer into a resource that can be made again from two words: the index of the element, and that of the resource.
#[derive(Clone, Copy)]
struct ResourcePointer<'a> {
    handle: Value<'a>,
    /// Whether the handle is made again too, by a call whose other operands are constants.
    is_handle_remade: bool,
    /// The operand of that call which is not constant.
    index_position: Option<u32>,
}

impl<'a> ResourcePointer<'a> {
    fn of(root: Value<'a>) -> Option<Self> {
        let handle = is_resource_pointer(root).then(|| root.operand(0))?;
        let is_made = handle.callee().is_some_and(|callee| callee.name().starts_with("llvm.dx.resource."));
        let mut varying = (0..).zip(handle.operands()).filter(|(_, operand)| !operand.is_constant());
        let index = varying.next();
        let is_word = index.is_none_or(|(_, index)| index.ty() == root.context().i32());
        let is_handle_remade = is_made && is_word && varying.next().is_none();
        let index_position = index.map(|(position, _)| position).filter(|_| is_handle_remade);
        (is_handle_remade || is_everywhere(handle)).then_some(Self { handle, is_handle_remade, index_position })
    }
}

/// Undoes InstCombine's merging of loads from different variables into a load of a phi.
fn load_earlier(choice: Value, layout: Layout) -> bool {
    let Some(phi) = choice.as_phi() else { return false };
    let Some(load) = phi.only_user().filter(|load| load.is(Opcode::Load) && load.block() == phi.block()) else {
        return false;
    };
    let is_first =
        phi.block().instructions().take_while(|&earlier| earlier != load).all(|earlier| !earlier.has_side_effects());
    if !is_first
        || roots_of(choice, layout).len() < 2
        || phi.incoming().any(|(_, block)| block.successors().nth(1).is_some())
    {
        return false;
    }
    let builder = Builder::before(load);
    let merged = builder.phi(phi.block(), load.ty());
    for (pointer, block) in phi.incoming() {
        builder.position_before(block.terminator().expect("a predecessor branches"));
        let copy = builder.copy(load);
        copy.set_operand(0, pointer);
        merged.add_incoming(copy, block);
    }
    load.replace_with(*merged);
    phi.erase();
    true
}

/// The largest scalar in whose steps all the choices move, with its size.
fn unit_of<'a>(choices: &[Value<'a>]) -> Option<(Type<'a>, i64)> {
    let module = choices.first()?.block().function().module();
    let layout = module.layout();
    let context = module.context();
    let addresses =
        choices.iter().flat_map(|&choice| alternatives(choice)).map(|pointer| scaled_address(pointer, layout));
    let step = addresses.fold(0, |step, address| {
        let strides = address
            .terms
            .iter()
            .map(|&(index, stride)| stride.unsigned_abs().saturating_mul(known_factor(module, index)));
        strides.fold(gcd(step, address.offset.unsigned_abs()), gcd)
    });
    let held = View::candidates(module, choices[0]).into_iter().flatten().map(|view| view.cell_at(layout, 0).ty);
    let sized = held.chain([context.i32(), context.f16(), context.i8()]).map(|ty| (ty, layout.size_of(ty) as i64));
    sized.into_iter().find(|&(_, size)| step.is_multiple_of(size as u64))
}

/// The `i32`s that stand for a pointer: the number of its variable, its distance from that in units, and the two words
/// of a [`ResourcePointer`].
type Place<'a> = [Value<'a>; 4];

struct Web<'a> {
    builder: Builder<'a>,
    layout: Layout<'a>,
    roots: Vec<Value<'a>>,
    unit: Option<(Type<'a>, i64)>,
    places: FxHashMap<Value<'a>, Place<'a>>,
}

impl<'a> Web<'a> {
    fn number(&mut self, root: Value<'a>) -> Value<'a> {
        let number = self.roots.iter().position(|&known| is_same_memory(known, root)).unwrap_or_else(|| {
            self.roots.push(root);
            self.roots.len() - 1
        });
        self.builder.context().const_i32(number as u32)
    }

    fn place(&mut self, pointer: Value<'a>) -> Place<'a> {
        let address = scaled_address(pointer, self.layout);
        let known = self.places.get(&address.base).copied();
        let [root, start, element, resource] = known.unwrap_or_else(|| self.place_of_root(address.base));
        let distance = self.builder.distance(&address, self.unit.map_or(1, |unit| unit.1));
        [root, self.builder.sum(start, distance), element, resource]
    }

    fn place_of_root(&mut self, root: Value<'a>) -> Place<'a> {
        let zero = self.builder.context().const_i32(0);
        let Some(pointer) = ResourcePointer::of(root) else { return [self.number(root), zero, zero, zero] };
        let resource = pointer.index_position.map_or(zero, |position| pointer.handle.operand(position));
        [self.number(root), zero, root.operand(1), resource]
    }

    fn start(&mut self, choice: Value<'a>) {
        self.builder.take_place_of(choice);
        let place = if choice.is(Opcode::Phi) {
            [(); 4].map(|()| *self.builder.phi(choice.block(), self.builder.context().i32()))
        } else {
            let [yes, no] = [1, 2].map(|arm| self.place(choice.operand(arm)));
            [0, 1, 2, 3].map(|part| self.builder.select(choice.operand(0), yes[part], no[part]))
        };
        self.places.insert(choice, place);
    }

    fn complete(&mut self, phi: Phi<'a>) {
        let mut by_block = FxHashMap::default();
        for (pointer, block) in phi.incoming() {
            self.builder.take_place_of(block.terminator().expect("a predecessor branches"));
            let place = *by_block.entry(block).or_insert_with(|| self.place(pointer));
            self.places[&*phi]
                .into_iter()
                .zip(place)
                .for_each(|(new, part)| new.expect_phi().add_incoming(part, block));
        }
    }

    fn pointer(&self, root: Value<'a>, choice: Value<'a>) -> Value<'a> {
        let unit = self.unit.expect("a byte divides every step").0;
        let [_, distance, element, resource] = self.places[&choice];
        let Some(pointer) = ResourcePointer::of(root) else { return self.builder.element(unit, root, distance) };
        let handle = if pointer.is_handle_remade { self.builder.copy(pointer.handle) } else { pointer.handle };
        if let Some(position) = pointer.index_position {
            handle.set_operand(position, resource);
        }
        let callee = root.callee().expect("a resource's pointer is a call");
        self.builder.element(unit, self.builder.call(callee, &[handle, element]), distance)
    }

    fn replace(&mut self, choice: Value<'a>, roots: &[Value<'a>]) -> Result<()> {
        if let [] | [_] = roots {
            self.builder.take_place_of(choice);
            self.builder.position_after(choice);
            choice.replace_with(roots.first().map_or(choice.ty().undef(), |&root| self.pointer(root, choice)));
            return Ok(());
        }
        let numbered: Vec<(Value, Value)> = roots.iter().map(|&root| (self.number(root), root)).collect();
        while let Some(user) = accesses(choice).next() {
            if user.block().terminator() == Some(user) {
                return Err(Failure::illegal(user, "DXIL cannot return one of several pointers"));
            }
            self.builder.take_place_of(user);
            match self.dispatch(user, choice, &numbered) {
                Some(result) => user.replace_with(result),
                None => user.erase(),
            }
        }
        Ok(())
    }

    /// Emits a copy of `user` for each variable, behind branches on which one was chosen.
    fn dispatch(&self, user: Value<'a>, choice: Value<'a>, roots: &[(Value<'a>, Value<'a>)]) -> Option<Value<'a>> {
        let builder = &self.builder;
        if let [(number, _), _, ..] = *roots {
            let is_first = builder.icmp(IntPredicate::Eq, self.places[&choice][0], number);
            return builder.either(is_first, |is_first| {
                self.dispatch(user, choice, if is_first { &roots[..1] } else { &roots[1..] })
            });
        }
        let copy = self.copy_onto(user, choice, self.pointer(roots[0].1, choice));
        (!copy.ty().is_void()).then_some(copy)
    }

    /// Copies an instruction, and the GEPs between it and `choice`, with `pointer` in the place of that.
    fn copy_onto(&self, value: Value<'a>, choice: Value<'a>, pointer: Value<'a>) -> Value<'a> {
        if value == choice {
            return pointer;
        }
        let derived = (0..)
            .zip(value.operands())
            .filter(|(_, operand)| operand.ty().is_pointer() && operand.address(self.layout).base == choice);
        let operands: Vec<(u32, Value)> =
            derived.map(|(index, operand)| (index, self.copy_onto(operand, choice, pointer))).collect();
        let copy = self.builder.copy(value);
        operands.into_iter().for_each(|(index, operand)| copy.set_operand(index, operand));
        copy
    }
}
