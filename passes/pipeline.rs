//! The passes of a compile, in order.
//!
//! The list is short and chosen: LLVM's stock pipelines thread jumps and unswitch loops, which changes the lanes that
//! wave operations see, and they take several times as long.

use super::runner::Runner;
use super::{Failure, Options, Pass, Report, Result, Target, legalize, meaning, optimize};
use crate::ffi::{Attribute, ExtensionPoint, Function, LlvmPass, Module, Opcode};

/// Optimises and legalizes what code generation made, so that it can be exported.
pub fn run(module: &Module, options: &Options) -> Result<Report> {
    if cfg!(debug_assertions) {
        module.verify().map_err(|message| Failure { location: None, message, labels: Vec::new(), is_bug: true })?;
    }
    let target = Target::of(module, options, true);
    Runner::drive(module, options, target, |runner| {
        runner.register(ExtensionPoint::Peephole, &legalize::REFINE_TYPES);
        runner.register(ExtensionPoint::Peephole, &optimize::FOLD);
        runner.register(ExtensionPoint::PreScalarizer, &legalize::MEMORY);
        runner.register(ExtensionPoint::PreScalarizer, &legalize::INTEGERS);
        module.definitions().try_for_each(|function| Pipeline { runner, function, options }.run())
    })
}

struct Pipeline<'a> {
    runner: &'a Runner<'a>,
    function: Function,
    options: &'a Options,
}

impl Pipeline<'_> {
    fn run(&self) -> Result<()> {
        // These read markers and the shape that the source gave the code, so nothing may come before them.
        self.ours(&meaning::LOOPS)?;
        self.ours(&meaning::NON_UNIFORM)?;
        self.ours(&meaning::PRECISE)?;
        self.ours(&legalize::GUARD_RESOURCES)?;

        self.simplify()?;
        while self.ours(&optimize::UNROLL)? {
            self.simplify()?;
        }
        match self.ours(&optimize::CHECK_UNROLLED) {
            Err(failure) if !self.options.must_unroll => self.runner.warn(failure),
            outcome => drop(outcome?),
        }
        if self.options.optimize {
            self.optimize()?;
        }
        self.scalarize()?;
        self.ours(&optimize::JOIN_VECTORS)?;
        self.llvm("adce", &[])?;
        self.simplify_flow()?;
        self.legalize()
    }

    /// What even `-Od` needs: resources and texel offsets must become constants, and unused resources must go.
    fn simplify(&self) -> Result<()> {
        self.ours(&optimize::FOLD)?;
        self.simplify_flow()?;
        self.ours(&meaning::GUARD_LOADS)?;
        if self.ours(&optimize::ARRAYS)? | self.function.entry().instructions().any(|it| it.is(Opcode::Alloca)) {
            self.llvm("sroa", &["preserve-cfg"])?;
        }
        if self.ours(&meaning::DEFINE_VALUES)? && self.ours(&optimize::FOLD)? {
            self.simplify_flow()?;
        }
        Ok(())
    }

    fn optimize(&self) -> Result<()> {
        // Otherwise InstCombine turns tests and changes of a float's bits into arithmetic, which flushes denormals.
        self.function.add_attribute(Attribute::NoImplicitFloat);
        self.llvm("adce", &[])?;
        self.llvm("early-cse", &[])?;
        self.ours(&optimize::FLATTEN)?;
        self.llvm("instcombine", &[])?;
        self.simplify()?;
        self.ours(&optimize::FLATTEN)?;
        self.ours(&legalize::AGGREGATES)?;
        self.ours(&legalize::POINTERS)?;
        self.llvm("early-cse", &[])?;
        Ok(())
    }

    fn scalarize(&self) -> Result<()> {
        if self.options.vectors {
            self.runner.point(ExtensionPoint::PreScalarizer, self.function)
        } else {
            self.llvm("scalarizer", &[]).map(drop)
        }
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
        ]
        .into_iter()
        .try_for_each(|pass| self.ours(pass).map(drop))
    }

    /// LLVM would flatten a `[branch]`, and thread jumps past the joins where lanes meet again.
    fn simplify_flow(&self) -> Result<bool> {
        self.llvm("simplifycfg", &["no-speculate-blocks", "no-simplify-cond-branch"])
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
