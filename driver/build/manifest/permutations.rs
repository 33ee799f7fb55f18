//! The macros in which a shader's permutations differ, and their combinations.

use std::collections::BTreeMap;
use std::ops::Range;

use toml::{Spanned, Value};

use super::format::{Shader, Table, macro_value};
use crate::driver::build::jobs::{Mistake, Permutation};

/// The most permutations of one shader, before exclusions.
const MAX_PERMUTATIONS: usize = 1 << 20;
/// The value that stands for an undefined switch in names, in the index and in rules.
const OFF: &str = "0";
pub(in crate::driver::build) const ON: &str = "1";

/// A macro that takes several values.
pub(in crate::driver::build) struct Axis {
    pub values: Vec<String>,
    pub is_switch: bool,
    /// Where it is written in the manifest.
    pub origin: Range<usize>,
}

pub(in crate::driver::build) type Axes = BTreeMap<String, Axis>;

impl Axis {
    /// Whether the macro is defined in a permutation that gives it `value`.
    pub(super) fn defines(&self, value: &str) -> bool {
        !self.is_switch || value == ON
    }
}

pub(super) fn axes(shader: &Shader) -> Result<Axes, Mistake> {
    let mut axes = read_table(&shader.permutations)?;
    for switch in &shader.switches {
        let name = switch.get_ref();
        if name.is_empty() || !name.chars().all(unicode_ident::is_xid_continue) {
            return Err((switch.span(), "a switch is the name of a macro, without a value".to_owned()));
        }
        let axis = Axis { values: vec![OFF.to_owned(), ON.to_owned()], is_switch: true, origin: switch.span() };
        if axes.insert(name.clone(), axis).is_some() {
            return Err((switch.span(), format!("`{name}` is already among the switches or permutations")));
        }
    }
    Ok(axes)
}

/// Every combination that no rule of the shader excludes.
pub(super) fn combinations(shader: &Shader, axes: &Axes) -> Result<Vec<Permutation>, Mistake> {
    let count = axes.values().try_fold(1usize, |count, axis| count.checked_mul(axis.values.len()));
    let Some(count) = count.filter(|&count| count <= MAX_PERMUTATIONS) else {
        let name = shader.name.as_ref().unwrap_or(&shader.source);
        return Err((
            name.span(),
            format!("`{}` exceeds the limit of {MAX_PERMUTATIONS} permutations", name.get_ref()),
        ));
    };
    let rules: Vec<Axes> = shader.exclude.iter().map(|rule| exclusion(rule, axes)).collect::<Result<_, _>>()?;
    let is_excluded = |chosen: &Permutation| {
        rules.iter().any(|rule| rule.iter().all(|(name, excluded)| excluded.values.contains(&chosen[name])))
    };
    Ok((0..count).map(|number| combination(axes, number)).filter(|chosen| !is_excluded(chosen)).collect())
}

fn read_table(table: &Table) -> Result<Axes, Mistake> {
    let values = |written: &Value| match written {
        Value::Array(values) if values.is_empty() => Err("the list needs at least one value".to_owned()),
        Value::Array(values) => values.iter().map(macro_value).collect(),
        single => Ok(vec![macro_value(single)?]),
    };
    let axis = |(name, written): (&String, &Spanned<Value>)| {
        let values = values(written.get_ref()).map_err(|text| (written.span(), text))?;
        Ok((name.clone(), Axis { values, is_switch: false, origin: written.span() }))
    };
    table.iter().map(axis).collect()
}

/// Reads a rule, which must speak only of macros and values that the shader has.
fn exclusion(rule: &Spanned<Table>, shader: &Axes) -> Result<Axes, Mistake> {
    let excluded = read_table(rule.get_ref())?;
    for (name, Axis { values, origin, .. }) in &excluded {
        let known =
            shader.get(name).ok_or_else(|| (origin.clone(), format!("`{name}` is not among the permutations")))?;
        if let Some(value) = values.iter().find(|value| !known.values.contains(value)) {
            return Err((origin.clone(), format!("`{name}` is never {value}")));
        }
    }
    if excluded.is_empty() {
        Err((rule.span(), "an empty rule would exclude everything".to_owned()))
    } else {
        Ok(excluded)
    }
}

/// The combinations are numbered like the readings of an odometer.
fn combination(axes: &Axes, mut number: usize) -> Permutation {
    let digits = axes.iter().rev().map(|(name, Axis { values, .. })| {
        let value = values[number % values.len()].clone();
        number /= values.len();
        (name.clone(), value)
    });
    digits.collect()
}
