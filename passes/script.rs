//! Runs a pipeline that is written in LLVM's syntax, such as `function(instcombine<no-verify-fixpoint>,refine-types)`.

use super::runner::{Runner, our_passes, pass_names};
use super::{Failure, Pass, Ranges, Report, Target, Tracing, legalize};
use crate::ffi::{LlvmPass, Module};

/// LLVM's names for the levels at which passes run. Each pass here knows its own, so they only group.
const GROUPS: [&str; 5] = ["module", "cgscc", "function", "loop", "loop-mssa"];

#[derive(Clone, Copy)]
enum Step {
    Ours(&'static Pass),
    Llvm(LlvmPass),
}

/// A list of passes.
#[derive(Clone)]
pub struct Script(Vec<Step>);

impl std::str::FromStr for Script {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut steps = Vec::new();
        let mut depth = 0usize;
        let unbalanced = || "its parentheses do not match".to_owned();
        for piece in text.split_inclusive(['(', ')', ',']) {
            let word = piece.trim_end_matches(['(', ')', ',']).trim();
            let (name, switches) = word.strip_suffix('>').and_then(|word| word.split_once('<')).unwrap_or((word, ""));
            match piece.chars().last() {
                Some('(') if GROUPS.contains(&name) => depth += 1,
                Some('(') => return Err(format!("`{name}` takes no list of passes; {} do", GROUPS.join(", "))),
                last => {
                    steps.extend(find(name, switches)?);
                    depth = depth.checked_sub((last == Some(')')).into()).ok_or_else(unbalanced)?;
                }
            }
        }
        if depth == 0 { Ok(Self(steps)) } else { Err(unbalanced()) }
    }
}

fn find(name: &str, switches: &str) -> Result<Vec<Step>, String> {
    let no_switch = |switch: &str| format!("the pass `{name}` has no parameter `{switch}`");
    if let Some(pass) = LlvmPass::find(name) {
        // InstCombine's limit is for the check of a fixed point, which is never made.
        let mut switches =
            switches.split(';').filter(|switch| !switch.is_empty() && !switch.starts_with("max-iterations="));
        return Ok(vec![Step::Llvm(
            switches.try_fold(pass, |pass, switch| pass.with(switch).ok_or_else(|| no_switch(switch)))?,
        )]);
    }
    let passes = match name {
        // The result is always verified.
        "" | "verify" => Vec::new(),
        "legalize" => legalize::PASSES.to_vec(),
        _ => vec![our_passes().find(|pass| pass.name == name).ok_or_else(|| {
            let names: Vec<_> = ["legalize"].into_iter().chain(pass_names()).collect();
            format!("there is no pass `{name}`; the passes are {}", names.join(", "))
        })?],
    };
    if switches.is_empty() { Ok(passes.into_iter().map(Step::Ours).collect()) } else { Err(no_switch(switches)) }
}

impl Script {
    /// Runs on any valid module, and leaves plain LLVM IR.
    pub fn run(&self, module: &Module, tracing: &Tracing) -> Result<Report, Failure> {
        let report = Runner::drive(module, &Ranges::default(), tracing, Target::of_script(module), |runner| {
            self.0.iter().try_for_each(|step| {
                module.definitions().try_for_each(|function| match *step {
                    Step::Ours(pass) => runner.ours(pass, function).map(drop),
                    Step::Llvm(pass) => runner.llvm(pass, function).map(drop),
                })
            })
        })?;
        let is_spent =
            |function: &crate::ffi::Function| function.name().starts_with("llvm.") && !function.as_value().is_used();
        module.functions().filter(is_spent).for_each(|function| function.as_value().erase());
        Ok(report)
    }
}
