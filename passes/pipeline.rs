//! The passes of a compile, in order.
//!
//! The list is short and chosen: LLVM's stock pipelines thread jumps and unswitch loops, which changes the lanes that
//! wave operations see, and they take several times as long.

use super::runner::Runner;
use super::{Contents, Failure, Pass, Report, Result, Target, Tracing, crowds, legalize, meaning, optimize, promote};
use crate::ffi::{Attribute, ExtensionPoint, Function, LlvmPass};
use crate::ir::vocabulary::Marker;
use crate::ir::{RangeId, Settings, Unit};

/// How often arrays are moved to registers in a row.
const MOST_ROUNDS: u32 = 8;

/// Optimises and legalizes what a front end made, so that it can be exported.
pub fn run(unit: &mut Unit, settings: &Settings, tracing: &Tracing) -> Result<Report> {
    let module = &unit.module;
    if cfg!(debug_assertions) {
        module.verify().map_err(|message| Failure::bug(None, message))?;
    }
    let options = Options::of(unit, settings);
    let target =
        Target { exports: true, optimizes: options.optimize, vectors: options.vectors, has_i16: true, has_i64: true };
    let mut unoptimized_uses = Vec::new();
    let report = Runner::drive(module, &unit.ranges, tracing, target, |runner| {
        for function in module.definitions() {
            Pipeline::new(runner, function, &options).run(&mut unoptimized_uses)?;
        }
        Ok(())
    })?;
    for range in unoptimized_uses {
        unit.ranges.note_unoptimized_use(range);
    }
    Ok(report)
}

struct Options {
    /// Without this, only what a shader needs to be legal is done.
    optimize: bool,
    /// Whether the shader model has vector instructions, as from 6.9.
    vectors: bool,
    /// Whether 16 bits stand for "at least 16".
    min_precision: bool,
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

    /// Adds to `unoptimized_uses` if the options need them.
    fn run(mut self, unoptimized_uses: &mut Vec<RangeId>) -> Result<()> {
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
                let handles = self.function.markers(Marker::Handle);
                unoptimized_uses.extend(handles.iter().filter_map(|handle| RangeId::of(handle.operand(0))));
                self.simplifier = &optimize::SHARE;
                self.simplify()?;
                self.promote_arrays()?;
            }
            self.optimize()?;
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
        // Otherwise InstCombine turns tests and changes of a float's bits into arithmetic, which flushes denormals.
        self.function.add_attribute(Attribute::NoImplicitFloat);
        self.ours(&optimize::FLATTEN)?;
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
        self.ours(&legalize::POINTERS)?;
        self.simplify()?;
        if crowds::has_only_modest_switches(self.function) {
            // LLVM would flatten a `[branch]`, and thread jumps past the joins where lanes meet again.
            self.llvm("simplifycfg", &["no-speculate-blocks", "no-simplify-cond-branch"])?;
        }
        if optimize::has_fixed_local(self.function) {
            self.promote_arrays()?;
        }
        if self.ours(&optimize::FLATTEN)? {
            self.simplify()?;
        }
        Ok(())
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
