//! The validator: checks a program against the rules of DXIL, in time that is linear in its size.
//!
//! [`module`] checks what a compiler has just built. [`container`] checks a file, and so also what a compiler derives
//! from the module: its flags and the container's parts.

mod body;
mod container;
mod declarations;
mod entries;
mod flow;
mod instructions;
mod operations;
mod properties;
mod resource_access;
mod resources;
mod rules;
mod signatures;
mod stage_access;
mod structure;
#[cfg(test)]
mod tests;
mod types;

use std::fmt;

pub use container::container;
pub use rules::{Blame, Rule};

use crate::ir::{FunctionId, InstructionId};
use crate::program::ResourceClass;
use crate::{Module, Program};

/// How many faults are reported. An unrolled loop repeats each of its own.
const MAX_FAULTS: usize = 100;

/// A broken rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// It also tells who is to blame.
    pub rule: Rule,
    /// The compiler turns it into a location in the source.
    pub place: Place,
    /// What the rule's text leaves open, such as a name or a number. It may be empty.
    pub detail: String,
}

/// What breaks a rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Place {
    /// Nothing more definite.
    #[default]
    Program,
    /// Its declaration, or its body as a whole.
    Function(FunctionId),
    /// With the function that it is in.
    Instruction(FunctionId, InstructionId),
    /// By its class and ID.
    Resource(ResourceClass, usize),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let colon = if self.detail.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{} [{}]", self.rule.text(), self.detail, self.rule)
    }
}

/// The rules that a module and its description break.
pub fn module(module: &Module, program: &Program) -> Vec<Fault> {
    let mut report = Report::default();
    let flows: Vec<_> = module.definitions().map(|(id, function)| (id, flow::Flow::of(function))).collect();
    flows.iter().for_each(|(id, flow)| structure::check(module, *id, flow, &mut report));
    // Every other check relies on the types of operands.
    if report.faults.is_empty() {
        let types = types::TypeFacts::of(module, program);
        declarations::check(module, program, &types, &mut report);
        resources::check(program, &mut report);
        let usage = body::check_all(module, program, &types, &flows, &mut report);
        entries::check(module, program, &usage, &mut report);
    }
    report.faults
}

/// The faults so far, and the place that is being checked.
#[derive(Default)]
struct Report {
    faults: Vec<Fault>,
    place: Place,
}

impl Report {
    fn fail(&mut self, rule: Rule, detail: impl fmt::Display) {
        if self.faults.len() < MAX_FAULTS {
            self.faults.push(Fault { rule, place: self.place, detail: detail.to_string() });
        }
    }

    /// Reports `rule` unless it `holds`.
    #[inline]
    fn require(&mut self, holds: bool, rule: Rule) {
        self.require_of(holds, rule, "");
    }

    #[inline]
    fn require_of(&mut self, holds: bool, rule: Rule, detail: impl fmt::Display) {
        if !holds {
            self.fail(rule, detail);
        }
    }

    fn limit(&mut self, value: u64, most: u64, rule: Rule) {
        self.require_of(value <= most, rule, format_args!("{value} is more than {most}"));
    }
}
