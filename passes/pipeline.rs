//! The passes of a compile, in order.
//!
//! The list is short and chosen: LLVM's stock pipelines thread jumps and unswitch loops, which changes the lanes that
//! wave operations see, and they take several times as long.

use dxil::Op;
use rustc_hash::FxHashMap;

use super::runner::Runner;
use super::{Contents, Failure, Pass, Report, Result, Target, Tracing, crowds, legalize, meaning, optimize, promote};
use crate::ffi::{Attribute, Block, ExtensionPoint, Function, LlvmPass};
use crate::ir::storage::Transfer;
use crate::ir::vocabulary::{Callee, Marker};
use crate::ir::{RangeId, Settings, Unit};

/// How often arrays are moved to registers in a row.
const MOST_ROUNDS: u32 = 8;
/// InstCombine's time grows faster than its input, so it gets no scalar function of more instructions.
const MOST_COMBINED: usize = 2000;
/// Nor does it get any function of more phis: it compares each with its neighbours, and moves code through them all.
const MOST_COMBINED_PHIS: usize = 1000;
/// In a longer function, the little that the group's size removes is not worth three more walks.
const MOST_FOR_GROUP_SIZE: usize = 1500;

/// Optimises and legalizes what a front end made, so that it can be exported.
pub fn run(unit: &mut Unit, settings: &Settings, tracing: &Tracing) -> Result<Report> {
    let module = &unit.module;
    if cfg!(debug_assertions) {
        module.verify().map_err(|message| Failure::bug(None, message))?;
    }
    let options = Options::of(unit, settings);
    let target = Target {
        exports: true,
        optimizes: options.optimize,
        vectors: options.vectors,
        has_i16: true,
        has_i64: true,
        group_size: None,
    };
    let group_sizes: FxHashMap<&str, [u32; 3]> = (unit.program.entries.iter())
        .filter_map(|entry| Some((entry.function.as_str(), entry.properties.threads()?)))
        .collect();
    let mut uses = Uses::default();
    let report = Runner::drive(module, &unit.ranges, tracing, target, |runner| {
        for function in module.definitions() {
            let group_size = group_sizes.get(function.name()).copied();
            Pipeline::new(runner, function, &options).run(group_size, &mut uses)?;
            runner.finish(function);
        }
        Ok(())
    })?;
    uses.unoptimized.into_iter().for_each(|range| unit.ranges.note_unoptimized_use(range));
    uses.before_group_size.into_iter().for_each(|range| unit.ranges.keep(range));
    Ok(report)
}

/// The resources that the code used at two stages, which may keep them bound although their uses go.
#[derive(Default)]
struct Uses {
    /// Before equal values were merged, if the options need that.
    unoptimized: Vec<RangeId>,
    /// Before the size of the thread group decided any test. DXC does not know it, and registers must be DXC's.
    before_group_size: Vec<RangeId>,
}

struct Options {
    /// Without this, only what a shader needs to be legal is done.
    optimize: bool,
    /// Whether the shader model has vector instructions, as from 6.9.
    vectors: bool,
    /// Whether 16 bits stand for "at least 16".
    min_precision: bool,
    is_library: bool,
    /// Whether the result is a `lib_6_x` library, which only a linker reads.
    is_for_linker: bool,
    /// Whether an `[unroll]` that cannot be met is an error, as it is from HLSL 2017.
    must_unroll: bool,
    /// Whether some resource stays bound if the code uses it before equal values are merged.
    needs_unoptimized_uses: bool,
}

impl Options {
    fn of(Unit { program, ranges, .. }: &Unit, settings: &Settings) -> Self {
        Self {
            optimize: settings.optimizes(),
            vectors: program.model.at_least(9),
            min_precision: !program.options.native_16bit,
            is_library: program.model.is_library(),
            is_for_linker: program.model.is_offline(),
            must_unroll: settings.language != hlsl::Version::V2016,
            needs_unoptimized_uses: ranges.need_unoptimized_uses(),
        }
    }
}

struct Pipeline<'r, 'a> {
    runner: &'r Runner<'r, 'a>,
    function: Function<'a>,
    options: &'r Options,
    /// The pass that simplifies: one that only folds constants, or one that also merges equal values (GVN).
    simplifier: &'static Pass,
}

impl<'r, 'a> Pipeline<'r, 'a> {
    fn new(runner: &'r Runner<'r, 'a>, function: Function<'a>, options: &'r Options) -> Self {
        let merges_values = options.optimize && !options.needs_unoptimized_uses;
        let simplifier = if merges_values { &optimize::SHARE } else { &optimize::FOLD };
        Self { runner, function, options, simplifier }
    }

    fn run(mut self, group_size: Option<[u32; 3]>, uses: &mut Uses) -> Result<()> {
        // These read markers and the shape that the source gave the code, so nothing may come before them.
        self.ours(&meaning::LOOPS)?;
        self.ours(&meaning::NON_UNIFORM)?;
        self.ours(&meaning::PRECISE)?;
        self.ours(&legalize::GUARD_RESOURCES)?;
        self.ours(&meaning::DEFINE_UNSET)?;

        self.ours(&optimize::DEAD)?;
        self.simplify()?;
        self.runner.fit_target(self.function);
        self.promote_arrays()?;
        while self.unroll()? {
            self.simplify()?;
            self.promote_arrays()?;
        }
        match self.ours(&optimize::CHECK_UNROLLED) {
            Err(failure) if !self.options.must_unroll => self.runner.warn(failure),
            outcome => drop(outcome?),
        }
        self.ours(&meaning::EVALUATE_INPUTS)?;
        self.ours(&legalize::SETTLE_RESOURCES)?;
        if self.options.is_for_linker {
            self.ours(&legalize::CHOOSE_HANDLES)?;
        }
        self.ours(&optimize::JOIN_VECTORS)?;
        if self.options.optimize {
            if self.options.needs_unoptimized_uses {
                self.ours(&optimize::DEAD)?;
                uses.unoptimized.extend(self.used_ranges());
                self.simplifier = &optimize::SHARE;
                self.simplify()?;
                self.promote_arrays()?;
            }
            self.optimize()?;
            if let Some(size) = group_size {
                self.use_group_size(size, uses)?;
            }
            self.ours(&optimize::MERGE_ACCESSES)?;
        }
        self.scalarize()?;

        self.ours(&optimize::DEAD)?;
        self.ours(&optimize::FLOW)?;
        self.ours(&meaning::CHECK_UNSET)?;
        self.legalize()
    }

    /// Even `-Od` needs this: resources and texel offsets must become constants, and unused resources must go.
    fn simplify(&self) -> Result<()> {
        self.ours(self.simplifier)?;
        self.ours(&optimize::FLOW).map(drop)
    }

    fn unroll(&self) -> Result<bool> {
        self.ours(&optimize::COUNT_TRIPS)?;
        self.ours(&optimize::UNROLL)
    }

    fn used_ranges(&self) -> impl Iterator<Item = RangeId> {
        self.function.markers(Marker::Handle).into_iter().filter_map(|handle| RangeId::of(handle.operand(0)))
    }

    /// Moves to registers the arrays that have only constant indices. Their values may be the indices of others.
    fn promote_arrays(&self) -> Result<()> {
        for _ in (0..MOST_ROUNDS).take_while(|_| self.runner.contents(self.function).contains(Contents::MEMORY)) {
            let is_reshaped = self.ours(&optimize::ARRAYS)?;
            self.ours(&meaning::GUARD_LOADS)?;
            let is_promoted = optimize::has_fixed_local(self.function)
                && self.ours(&promote::ELEMENTS)? | self.llvm("sroa", &["preserve-cfg"])?;
            if !(self.ours(&meaning::DEFINE_VALUES)? | is_promoted | is_reshaped) {
                break;
            }
            self.ours(&crowds::FORWARD_COMPONENTS)?;
            self.ours(&optimize::DEAD)?;
            self.simplify()?;
        }
        Ok(())
    }

    fn optimize(&self) -> Result<()> {
        self.ours(&optimize::FLATTEN)?;
        self.ours(&optimize::COMBINE)?;
        self.ours(&optimize::REASSOCIATE)?;
        if self.needs_instcombine() {
            self.instcombine()?;
        } else {
            self.runner.skip_llvm("instcombine", self.function);
            self.runner.point(ExtensionPoint::Peephole, self.function)?;
        }
        self.ours(&optimize::HOIST)?;
        self.ours(&optimize::FLOW)?;
        if crowds::has_only_modest_switches(self.function) {
            // LLVM would flatten a `[branch]`, and thread jumps past the joins where lanes meet again.
            self.llvm("simplifycfg", &["no-speculate-blocks", "no-simplify-cond-branch"])?;
        }
        if optimize::has_fixed_local(self.function) {
            self.promote_arrays()?;
        }
        if self.ours(&optimize::FLATTEN)? {
            self.ours(&optimize::COMBINE)?;
            self.simplify()?;
        }
        Ok(())
    }

    /// Combines once more, with the bounds that `[numthreads]` gives a thread's place in its group.
    fn use_group_size(&self, size: [u32; 3], uses: &mut Uses) -> Result<()> {
        let is_place = |callee| matches!(callee, Callee::Operation(Op::ThreadIdInGroup | Op::FlattenedThreadIdInGroup));
        if self.function.calls_of(is_place).is_empty() || self.is_longer_than(MOST_FOR_GROUP_SIZE) {
            return Ok(());
        }
        self.ours(&optimize::DEAD)?;
        uses.before_group_size.extend(self.used_ranges());
        self.runner.set_group_size(Some(size));
        let is_combined = self.ours(&optimize::COMBINE)?;
        self.runner.set_group_size(None);
        if is_combined { self.simplify() } else { Ok(()) }
    }

    /// Whether the function has what `combine` leaves alone. InstCombine takes longer than all our passes together.
    fn needs_instcombine(&self) -> bool {
        let contents = self.runner.contents(self.function);
        if contents.intersects(Contents::VECTORS | Contents::AGGREGATES) {
            return self.function.blocks().flat_map(Block::phis).nth(MOST_COMBINED_PHIS).is_none();
        }
        let is_transfer = |callee: Function| callee.calls().next().is_some_and(|call| Transfer::of(*call).is_some());
        let has_work = contents.intersects(Contents::OTHER_WIDTHS | Contents::SWITCHES)
            || self.function.possible_callees().into_iter().any(is_transfer);
        has_work && !self.is_longer_than(MOST_COMBINED)
    }

    fn is_longer_than(&self, instructions: usize) -> bool {
        self.function.instructions().nth(instructions).is_some()
    }

    fn instcombine(&self) -> Result<()> {
        // Otherwise InstCombine turns tests and changes of a float's bits into arithmetic, which flushes denormals.
        self.function.add_attribute(Attribute::NoImplicitFloat);
        self.ours(&optimize::HIDE_CONDITIONS)?;
        self.ours(&meaning::GUARD_FIELDS)?;
        if self.options.min_precision {
            self.ours(&meaning::GUARD_PRECISION)?;
        }
        let has_crowds = self.ours(&crowds::HIDE)?;
        self.llvm("instcombine", &[])?;
        if has_crowds {
            self.ours(&crowds::REVEAL)?;
            self.runner.point(ExtensionPoint::Peephole, self.function)?;
        }
        self.ours(&legalize::VECTORS)?;
        // What InstCombine made of sign bits and the like is expanded now, so that its parts are shared.
        self.ours(&legalize::INTRINSICS)?;
        self.ours(&legalize::AGGREGATES)?;
        self.ours(&legalize::POINTERS).map(drop)
    }

    fn scalarize(&self) -> Result<()> {
        self.ours(&legalize::VECTORS)?;
        self.runner.point(ExtensionPoint::PreScalarizer, self.function)?;
        if !self.options.vectors && self.runner.contents(self.function).contains(Contents::VECTORS) {
            self.llvm("scalarizer", &[])?;
        }
        if self.options.optimize && self.options.min_precision {
            self.ours(&legalize::WIDEN)?;
        }
        if self.options.optimize && self.options.is_library {
            self.ours(&optimize::WHOLE_VECTORS)?;
        }
        Ok(())
    }

    /// Removes what the passes above may have brought back. None of LLVM's may run among these.
    fn legalize(&self) -> Result<()> {
        [
            &optimize::NARROW_LOADS,
            &meaning::LOWER_MARKERS,
            &legalize::INTRINSICS,
            &legalize::AGGREGATES,
            &legalize::INTEGERS,
            &legalize::POINTERS,
            &legalize::RESOURCES,
            &legalize::INSTRUCTIONS,
            &meaning::SEPARATE_LOOPS,
        ]
        .into_iter()
        .try_for_each(|pass| self.ours(pass).map(drop))
    }

    fn ours(&self, pass: &Pass) -> Result<bool> {
        self.runner.ours(pass, self.function)
    }

    fn llvm(&self, name: &str, switches: &[&str]) -> Result<bool> {
        let pass =
            LlvmPass::find(name).and_then(|pass| switches.iter().try_fold(pass, |pass, switch| pass.with(switch)));
        self.runner.llvm(pass.expect("the shim has this pass"), self.function)
    }
}
