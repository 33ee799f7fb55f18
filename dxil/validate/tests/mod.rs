//! A pair of programs for each rule: one that keeps it and must be valid, and one that breaks it.

mod declarations;
mod instructions;
mod resources;
mod shader;
mod stages;

use super::Rule;
use shader::Shader;

/// A rule, a target for [`Shader::new`], and what fills the shader in. The flag tells it to break the rule.
type Case = (Rule, &'static str, fn(&mut Shader, bool));

fn pick<T>(broken: bool, right: T, wrong: T) -> T {
    if broken { wrong } else { right }
}

fn cases() -> impl Iterator<Item = &'static Case> {
    [declarations::CASES, instructions::CASES, resources::CASES, stages::CASES].into_iter().flatten()
}

#[test]
fn each_rule_tells_a_right_program_from_a_wrong_one() {
    let mut mistakes = Vec::new();
    for &(rule, target, fill) in cases() {
        for broken in [false, true] {
            let mut shader = Shader::new(target);
            fill(&mut shader, broken);
            let faults = shader.faults();
            if !pick(broken, faults.is_empty(), faults.iter().any(|fault| fault.rule == rule)) {
                mistakes.push(format!("the {} program for {rule} gives {faults:?}", pick(broken, "right", "wrong")));
            }
        }
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn every_rule_has_a_case() {
    let untested: Vec<_> = Rule::ALL.iter().filter(|&&rule| !cases().any(|case| case.0 == rule)).collect();
    assert!(untested.is_empty(), "{untested:?}");
}

#[test]
fn a_rule_prints_as_microsoft_names_it() {
    assert_eq!(Rule::TextureOffset.to_string(), "Instr.TextureOffset");
    assert_eq!(Rule::_64bitRawBufferLoadStore.to_string(), "Sm.64bitRawBufferLoadStore");
}
