//! The passes of a compile, in order.
//!
//! The list is short and chosen: LLVM's stock pipelines thread jumps and unswitch loops, which changes the lanes that
//! wave operations see, and they take several times as long.

use super::runner::Runner;
use super::{Failure, Options, Pass, Report, Result, Target, legalize, meaning, optimize};
use crate::ffi::{ExtensionPoint, Function, LlvmPass, Module, Opcode};

/// Optimises and legalizes what code generation made, so that it can be exported.
pub fn run(module: &Module, options: &Options) -> Result<Report> {
    if cfg!(debug_assertions) {
        module.verify().map_err(|message| Failure { location: None, message, is_bug: true })?;
    }
    let target = Target { exports: true, vectors: options.vectors, has_i16: true, has_i64: true };
    Runner::drive(module, options, target, |runner| {
        runner.register(ExtensionPoint::Peephole, &optimize::FOLD);
        runner.register(ExtensionPoint::PreScalarizer, &legalize::MEMORY);
        module.definitions().try_for_each(|function| Pipeline { runner, function }.run())
    })
}

struct Pipeline<'a> {
    runner: &'a Runner<'a>,
    function: Function,
}

impl Pipeline<'_> {
    fn run(&self) -> Result<()> {
        // These read markers and the shape that the source gave the code, so nothing may come before them.
        self.ours(&meaning::LOOPS)?;
        self.ours(&meaning::NON_UNIFORM)?;
        self.ours(&meaning::PRECISE)?;
        self.runner.point(ExtensionPoint::PreScalarizer, self.function)?;
        self.promote()?;
        self.simplify()?;
        if self.ours(&optimize::UNROLL)? {
            self.simplify()?;
            self.promote()?;
            self.simplify()?;
        }
        self.ours(&optimize::JOIN_VECTORS)?;
        self.llvm("adce", &[])?;
        self.simplify_flow()?;
        self.ours(&optimize::NARROW_LOADS)?;
        self.ours(&meaning::LOWER_MARKERS)?;
        self.ours(&legalize::RESOURCES)?;
        Ok(())
    }

    /// Moves arrays to registers.
    fn promote(&self) -> Result<()> {
        if self.function.entry().instructions().any(|instruction| instruction.is(Opcode::Alloca)) {
            self.ours(&meaning::GUARD_LOADS)?;
            self.llvm("sroa", &["preserve-cfg"])?;
            self.ours(&meaning::DEFINE_VALUES)?;
        }
        Ok(())
    }

    fn simplify(&self) -> Result<()> {
        self.ours(&optimize::FOLD)?;
        self.simplify_flow()?;
        self.llvm("early-cse", &[])?;
        self.ours(&optimize::FOLD)?;
        Ok(())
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
