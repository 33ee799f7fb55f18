//! Copies all that a shader runs into one function of the foreign module, and checks each instruction on the way.
//!
//! Two changes let SROA take unoptimised code to registers. Small global variables become locals. And since no phi may
//! have the type of a handle, a handle is cast to a word where it is made, and back where an intrinsic takes it.

use dxil::ir::address_space;
use rustc_hash::FxHashMap;

use super::Result;
use super::check::{self, Checker, is_handle};
use super::loops::LoopMarkers;
use crate::ffi::{Block, Builder, Call, Function, Linkage, Opcode, Phi, Type, TypeKind, Value, ValueKind};
use crate::import::{MAX_DEPTH, MAX_INSTRUCTIONS};
use crate::ir::ModuleLocations;
use crate::ir::graph::Graph;
use crate::ir::vocabulary::CAST_HANDLE;

/// The largest global variable of numbers that becomes a local, in bytes.
const LARGEST_LOCALIZED: u64 = 256;

/// Hints whose operands are no values of the program, or that would have SROA take a variable for undefined.
const DROPPED: &[&str] = &[
    "llvm.assume",
    "llvm.experimental.convergence.anchor",
    "llvm.experimental.convergence.entry",
    "llvm.experimental.convergence.loop",
    "llvm.experimental.noalias.scope.decl",
    "llvm.lifetime.end",
    "llvm.lifetime.start",
];

/// A new function that runs each of `sequence` in turn.
pub(super) fn all<'f>(
    entry: Function<'f>,
    sequence: &[Function<'f>],
    locations: &mut ModuleLocations<'f>,
) -> Result<Function<'f>> {
    let function = entry.module().add_function(&format!("{}.inlined", entry.name()), entry.ty(), Linkage::External);
    let b = Builder::new(entry.context());
    let start = function.append_block();
    let body = function.append_block();
    b.position_at_end(start);
    b.br(body);
    b.position_at_end(body);
    let mut inliner = Inliner {
        b,
        locations,
        checker: Checker::default(),
        globals: FxHashMap::default(),
        calls: Vec::new(),
        size: 0,
    };
    for &step in sequence {
        inliner.inline(step, Vec::new())?;
    }
    inliner.b.ret(None);
    Ok(function)
}

struct Inliner<'l, 'f> {
    b: Builder<'f>,
    locations: &'l mut ModuleLocations<'f>,
    checker: Checker<'f>,
    /// Each global variable that has been checked, and the local that stands for it, or else itself.
    globals: FxHashMap<Value<'f>, Value<'f>>,
    /// The functions that are being inlined, outermost first.
    calls: Vec<Function<'f>>,
    size: usize,
}

/// One copy of a function.
struct Frame<'f> {
    graph: Graph<'f>,
    /// By their numbers in the graph.
    blocks: Vec<Block<'f>>,
    values: FxHashMap<Value<'f>, Value<'f>>,
    exit: Block<'f>,
    result: Option<Phi<'f>>,
}

/// The type that stands for `ty` between instructions.
fn carried(ty: Type<'_>) -> Type<'_> {
    if is_handle(ty) { ty.context().i32() } else { ty }
}

impl<'f> Inliner<'_, 'f> {
    /// Emits a function's body where the builder is, and gives what it returns. The error names its instruction.
    fn inline(&mut self, function: Function<'f>, arguments: Vec<Value<'f>>) -> Result<Option<Value<'f>>> {
        let graph = Graph::of(function);
        let irreducible = "DXIL has no loops with several ways in";
        let markers = LoopMarkers::of(&graph).map_err(|branch| ModuleLocations::describe(branch, irreducible))?;
        let target = self.b.function();
        let blocks: Vec<Block> = graph.blocks.iter().map(|_| target.append_block()).collect();
        let exit = target.append_block();
        self.b.br(blocks[0]);
        let returned = function.ty().result();
        let result = (!returned.is_void()).then(|| self.b.phi(exit, carried(returned)));
        let mut frame = Frame { graph, blocks, values: function.parameters().zip(arguments).collect(), exit, result };

        self.calls.push(function);
        let ends = self.blocks(&mut frame, &markers)?;
        self.calls.pop();
        for phi in frame.graph.blocks.iter().flat_map(|block| block.phis()) {
            self.complete(phi, &frame, &ends).map_err(|problem| ModuleLocations::describe(*phi, &problem))?;
        }
        self.b.position_at_end(exit);
        Ok(result.map(|phi| *phi))
    }

    /// Gives the block in which each ends, since calls split them.
    fn blocks(&mut self, frame: &mut Frame<'f>, markers: &LoopMarkers<'f>) -> Result<Vec<Block<'f>>> {
        let mut tokens = FxHashMap::default();
        let mut ends = Vec::new();
        for (number, block) in frame.graph.blocks.clone().into_iter().enumerate() {
            self.b.position_at_end(frame.blocks[number]);
            if let Some(&hint) = markers.headers.get(&number) {
                tokens.insert(number, self.b.begin_loop(hint));
            }
            for instruction in block.instructions() {
                let copy = self.instruction(instruction, frame)?;
                frame.values.extend(copy.map(|copy| (instruction, copy)));
                if let Some(&token) = markers.leaves.get(&instruction).and_then(|header| tokens.get(header)) {
                    let rest = self.b.block().insert_after();
                    self.b.leave_loop(token);
                    self.b.br(rest);
                    self.b.position_at_end(rest);
                }
            }
            ends.push(self.b.block());
        }
        Ok(ends)
    }

    fn complete(&mut self, phi: Phi<'f>, frame: &Frame<'f>, ends: &[Block<'f>]) -> Result<()> {
        let mut by_block = FxHashMap::default();
        for (value, block) in phi.incoming() {
            let Some(end) = frame.graph.number(block).map(|number| ends[number]) else { continue };
            self.b.position_before(end.terminator().expect("each block is complete"));
            let value = self.operand(value, frame)?;
            // Two edges from one block must bring the very same value.
            frame.values[&*phi].expect_phi().add_incoming(*by_block.entry(end).or_insert(value), end);
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: Value<'f>, frame: &Frame<'f>) -> Result<Option<Value<'f>>> {
        let describe = |problem: String| ModuleLocations::describe(instruction, &problem);
        self.size += 1;
        if self.size > MAX_INSTRUCTIONS {
            return Err(describe(format!("inlining exceeds the limit of {MAX_INSTRUCTIONS} instructions")));
        }
        self.b.set_location(self.locations.add(instruction));
        self.b.set_fast_math(instruction.is_fast());
        let Some(call) = instruction.as_call() else { return self.plain(instruction, frame).map_err(describe) };
        let callee = check::callee(call).map_err(describe)?;
        if DROPPED.iter().any(|name| callee.is_intrinsic(name)) {
            return Ok(None);
        }
        let arguments = self.arguments(call, callee, frame).map_err(describe)?;
        if callee.is_declaration() {
            Ok(Some(self.intrinsic(call, callee, arguments)))
        } else {
            self.inline(callee, arguments)
        }
    }

    fn arguments(&mut self, call: Call<'f>, callee: Function<'f>, frame: &Frame<'f>) -> Result<Vec<Value<'f>>> {
        if self.calls.contains(&callee) {
            return Err(format!("`{}` calls itself, and DXIL has no recursion", callee.name()));
        } else if self.calls.len() == MAX_DEPTH {
            return Err(format!("inlining exceeds the limit of {MAX_DEPTH} calls deep"));
        }
        self.checker.operation(*call)?;
        let mut arguments = Vec::new();
        for (index, argument) in (0..).zip(call.arguments()) {
            let argument = self.operand(argument, frame)?;
            arguments.push(match callee.by_value_type(index) {
                Some(ty) => self.copy_of(argument, ty)?,
                None => argument,
            });
        }
        Ok(arguments)
    }

    fn copy_of(&mut self, pointer: Value<'f>, ty: Type<'f>) -> Result<Value<'f>> {
        let copy = self.local(ty)?;
        let size = self.b.function().layout().size_of(ty);
        self.b.memcpy(copy, pointer, self.b.context().i32().const_int(size), 1);
        Ok(self.b.cast(Opcode::AddrSpaceCast, copy, pointer.ty()))
    }

    /// The call is made anew, and so without attributes and bundles.
    fn intrinsic(&self, call: Call<'f>, callee: Function<'f>, arguments: Vec<Value<'f>>) -> Value<'f> {
        let cast = |value: Value<'f>, ty: Type<'f>| {
            if value.ty() == ty { value } else { self.b.intrinsic(CAST_HANDLE, &[ty, value.ty()], &[value]) }
        };
        let arguments = arguments.into_iter().zip(call.arguments()).map(|(new, old)| cast(new, old.ty()));
        cast(self.b.call(callee, &arguments.collect::<Vec<_>>()), carried(call.ty()))
    }

    fn plain(&mut self, instruction: Value<'f>, frame: &Frame<'f>) -> Result<Option<Value<'f>>> {
        self.checker.operation(instruction)?;
        if instruction.is(Opcode::Phi) {
            return Ok(Some(*self.b.phi(self.b.block(), carried(instruction.ty()))));
        }
        let operands = instruction.operands().map(|operand| self.operand(operand, frame));
        let operands: Vec<Value> = operands.collect::<Result<_>>()?;
        let like_original = |access: Value<'f>| {
            access.set_alignment(instruction.alignment());
            access.set_volatile(instruction.is_volatile());
            access
        };
        Ok(Some(match instruction.opcode() {
            Some(Opcode::Alloca) => {
                let count = operands[0].as_int().ok_or("the size of a variable must be a constant")?;
                let ty = instruction.allocated_type().expect("an alloca holds a type");
                let local = self.local(if count == 1 { ty } else { ty.array(count) })?;
                self.b.cast(Opcode::AddrSpaceCast, local, instruction.ty())
            }
            Some(Opcode::Load) => like_original(self.b.load(carried(instruction.ty()), operands[0])),
            Some(Opcode::Store) => like_original(self.b.store(operands[0], operands[1])),
            Some(Opcode::Select) => self.b.select(operands[0], operands[1], operands[2]),
            Some(Opcode::Freeze) => operands[0],
            Some(Opcode::AddrSpaceCast) => self.cast_space(operands[0], instruction.ty()),
            Some(Opcode::Ret) => {
                frame.result.inspect(|result| result.add_incoming(operands[0], self.b.block()));
                self.b.br(frame.exit)
            }
            _ if instruction.operands().any(|operand| is_handle(operand.ty())) => {
                return Err("this cannot be done with a handle".into());
            }
            _ => self.copy(instruction, &operands, frame),
        }))
    }

    fn copy(&self, instruction: Value<'f>, operands: &[Value<'f>], frame: &Frame<'f>) -> Value<'f> {
        let copy = self.b.copy_here(instruction);
        copy.drop_poison_flags();
        (0..).zip(operands).for_each(|(index, &operand)| copy.set_operand(index, operand));
        if instruction.is(Opcode::Br) || instruction.is(Opcode::Switch) {
            for (index, successor) in (0..).zip(instruction.successors()) {
                let number = frame.graph.number(successor).expect("what a reachable block leads to is reachable");
                copy.set_successor(index, frame.blocks[number]);
            }
        }
        copy
    }

    fn operand(&mut self, value: Value<'f>, frame: &Frame<'f>) -> Result<Value<'f>> {
        match value.kind() {
            ValueKind::Block => Ok(value),
            ValueKind::Instruction | ValueKind::Argument => {
                frame.values.get(&value).copied().ok_or_else(|| format!("DXIL cannot express `{value}`"))
            }
            ValueKind::Global => self.global(value),
            ValueKind::Expression => self.expression(value, frame),
            _ if is_handle(value.ty()) => Ok(carried(value.ty()).zero()),
            _ => self.checker.data(value).map(|()| value),
        }
    }

    fn expression(&mut self, expression: Value<'f>, frame: &Frame<'f>) -> Result<Value<'f>> {
        self.checker.operation(expression)?;
        let operands = expression.operands().map(|operand| self.operand(operand, frame));
        let operands: Vec<Value> = operands.collect::<Result<_>>()?;
        match expression.opcode() {
            Some(Opcode::Gep) => Ok(self.b.gep(expression.gep_source_type(), operands[0], &operands[1..])),
            Some(Opcode::AddrSpaceCast) => Ok(self.cast_space(operands[0], expression.ty())),
            _ => Err(format!("DXIL cannot express the constant `{expression}`")),
        }
    }

    /// Casts the variable that a pointer starts from, which gives a constant that a choice of pointers can name.
    fn cast_space(&self, pointer: Value<'f>, ty: Type<'f>) -> Value<'f> {
        if !pointer.is(Opcode::Gep) {
            return self.b.cast(Opcode::AddrSpaceCast, pointer, ty);
        }
        let indices: Vec<Value> = pointer.operands().skip(1).collect();
        self.b.gep(pointer.gep_source_type(), self.cast_space(pointer.operand(0), ty), &indices)
    }

    /// A local variable, with words in the place of any handles.
    fn local(&mut self, ty: Type<'f>) -> Result<Value<'f>> {
        let has_handles = self.checker.memory_type(ty)?.has_handles;
        let words = self.b.function().layout().size_of(ty).div_ceil(4);
        let local = self.b.alloca(if has_handles { ty.context().i32().array(words) } else { ty });
        let is_private = local.ty().kind() == TypeKind::Pointer(0);
        if is_private { Ok(local) } else { Err("the data layout puts locals outside address space 0".into()) }
    }

    fn global(&mut self, global: Value<'f>) -> Result<Value<'f>> {
        if let Some(&known) = self.globals.get(&global) {
            return Ok(known);
        }
        let ty = global.allocated_type().expect("a global variable holds a type");
        let summary = self.checker.memory_type(ty)?;
        let is_private = global.ty().kind() == TypeKind::Pointer(address_space::DEFAULT);
        let initializer = global.initializer();
        if let Some(initializer) = initializer {
            self.checker.data(initializer)?;
        } else if is_private {
            return Err(format!("`{}` is not defined", global.name()));
        }
        let size = self.b.function().layout().size_of(ty);
        let is_small = !global.is_read_only() && size <= LARGEST_LOCALIZED;
        let mut variable = global;
        if is_private && (is_small || summary.has_handles || summary.has_pointers) {
            variable = self.local(ty)?;
            self.initialize(variable, global, size);
        }
        Ok(*self.globals.entry(global).or_insert(variable))
    }

    /// Gives a local the first value of the global variable that it stands for, before the shader starts.
    fn initialize(&mut self, local: Value<'f>, global: Value<'f>, size: u64) {
        let Some(value) = global.initializer().filter(|value| !value.is_undef()) else { return };
        let is_value = size <= LARGEST_LOCALIZED && self.checker.value_type(value.ty()).is_ok();
        let b = &self.b;
        let size = b.context().i32().const_int(size);
        b.elsewhere(|| {
            b.position_before(b.function().entry().terminator().expect("the first block leads to the body"));
            if is_value && !is_handle(value.ty()) {
                b.store(value, local)
            } else if value.is_zero() {
                b.memset(local, b.context().const_i8(0), size, 1)
            } else {
                b.memcpy(local, global, size, 1)
            }
        });
    }
}
