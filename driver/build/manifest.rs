//! Reads `shaders.toml` and spells out its permutations.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::jobs::{Job, Mistake};
use super::sources::View;
use crate::driver::cli::Arguments;
use crate::driver::{Options, original};

/// The most permutations of one shader, before exclusions.
const MAX_PERMUTATIONS: usize = 1 << 20;

type Table = BTreeMap<String, Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    version: Option<Spanned<u32>>,
    #[serde(default)]
    defaults: Defaults,
    #[serde(default)]
    shader: Vec<Spanned<Shader>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Defaults {
    entry: Option<String>,
    profile: Option<Spanned<String>>,
    args: Option<Spanned<Vec<String>>>,
    defines: Table,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shader {
    name: Option<Spanned<String>>,
    source: Spanned<String>,
    entry: Option<String>,
    profile: Option<Spanned<String>>,
    args: Option<Spanned<Vec<String>>>,
    #[serde(default)]
    defines: Table,
    #[serde(default)]
    permutations: Table,
    #[serde(default)]
    exclude: Vec<Spanned<Table>>,
}

/// Macros, each with the values that it can take.
type Axes<'a> = BTreeMap<&'a str, Vec<String>>;

/// The jobs of a manifest whose paths lead to `files`.
pub(super) fn read(text: &str, files: &View, mistakes: &mut Vec<Mistake>) -> Vec<Job> {
    let manifest: Manifest = match toml::from_str(text) {
        Ok(manifest) => manifest,
        Err(error) => {
            mistakes.push((error.span().unwrap_or_default(), error.message().to_owned()));
            return Vec::new();
        }
    };
    if let Some(version) = manifest.version.filter(|version| *version.get_ref() != 1) {
        mistakes.push((version.span(), "this hlslc reads only manifests of version 1".to_owned()));
    }
    let shaders = manifest.shader.iter().map(|shader| jobs_of(shader, &manifest.defaults, files));
    shaders.flat_map(|jobs| jobs.map_err(|mistake| mistakes.push(mistake)).unwrap_or_default()).collect()
}

fn jobs_of(entry: &Spanned<Shader>, defaults: &Defaults, files: &View) -> Result<Vec<Job>, Mistake> {
    let shader = entry.get_ref();
    let source = shader.source.get_ref().replace('\\', "/");
    let common = common_arguments(entry, defaults, files)?;
    let stem = || Path::new(&source).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let name = shader.name.as_ref().map_or_else(stem, |name| name.get_ref().clone());
    let origin = shader.name.as_ref().unwrap_or(&shader.source).span();

    let axes = axes(&shader.permutations)?;
    let count = axes.values().try_fold(1usize, |count, values| count.checked_mul(values.len()));
    let Some(count) = count.filter(|&count| count <= MAX_PERMUTATIONS) else {
        return Err((origin, format!("`{name}` exceeds the limit of {MAX_PERMUTATIONS} permutations")));
    };
    let rules: Vec<Axes> = shader.exclude.iter().map(|rule| exclusion(rule, &axes)).collect::<Result<_, _>>()?;
    let is_excluded = |chosen: &BTreeMap<String, String>| {
        rules.iter().any(|rule| rule.iter().all(|(&name, values)| values.contains(&chosen[name])))
    };
    let job = |permutation: BTreeMap<String, String>| {
        let suffixes = permutation.iter().map(|(name, value)| format!(".{name}-{}", value.replace('/', "_")));
        let mut arguments = common.clone();
        arguments
            .words
            .extend(permutation.iter().flat_map(|(name, value)| define(name, value)).chain([source.clone()]));
        Job {
            id: std::iter::once(name.clone()).chain(suffixes).collect(),
            name: name.clone(),
            arguments,
            permutation,
            directory: files.directory.to_owned(),
            origin: origin.clone(),
        }
    };
    Ok((0..count).map(|number| permutation(&axes, number)).filter(|chosen| !is_excluded(chosen)).map(job).collect())
}

/// The arguments that all of a shader's permutations start with, checked.
fn common_arguments(entry: &Spanned<Shader>, defaults: &Defaults, files: &View) -> Result<Arguments, Mistake> {
    let shader = entry.get_ref();
    let mut words = Vec::new();
    let mut response_files = Vec::new();
    let mut misspelling = None;
    let mut check = |words: &[String], span| {
        misspelling = misspelling.take().or(Options::check_spelling(words).err().map(|text| (span, text)));
    };
    for written in defaults.args.iter().chain(&shader.args) {
        let expanded = Arguments::expand(written.get_ref().clone(), files).map_err(|text| (written.span(), text))?;
        check(&expanded.words, written.span());
        words.extend(expanded.words);
        response_files.extend(expanded.response_files);
    }
    if let Some(profile) = shader.profile.as_ref().or(defaults.profile.as_ref()) {
        let option = ["-T".to_owned(), profile.get_ref().clone()];
        check(&option, profile.span());
        words.extend(option);
    }
    // The original DXC judges the arguments of its own jobs.
    if let Some(mistake) = misspelling.filter(|_| original::reason(&words).is_none()) {
        return Err(mistake);
    }
    if let Some(entry) = shader.entry.as_ref().or(defaults.entry.as_ref()) {
        words.extend(["-E".to_owned(), entry.clone()]);
    }
    let defines: BTreeMap<_, _> = defaults.defines.iter().chain(&shader.defines).collect();
    for (name, value) in defines.into_iter().filter(|(name, _)| !shader.permutations.contains_key(*name)) {
        words.extend(define(name, &macro_value(value.get_ref()).map_err(|text| (value.span(), text))?));
    }
    Options::parse_job(&words).map_err(|text| (entry.span(), text))?;
    Ok(Arguments { words, response_files })
}

fn define(name: &str, value: &str) -> [String; 2] {
    ["-D".to_owned(), format!("{name}={value}")]
}

fn macro_value(value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(format!("{number:?}")),
        Value::Boolean(truth) => Ok(u8::from(*truth).to_string()),
        other => Err(format!("expected a number, a string or a boolean, not this {}", other.type_str())),
    }
}

fn axes(table: &Table) -> Result<Axes<'_>, Mistake> {
    let values = |written: &Value| match written {
        Value::Array(values) if values.is_empty() => Err("the list needs at least one value".to_owned()),
        Value::Array(values) => values.iter().map(macro_value).collect(),
        single => Ok(vec![macro_value(single)?]),
    };
    table
        .iter()
        .map(|(name, written)| Ok((name.as_str(), values(written.get_ref()).map_err(|text| (written.span(), text))?)))
        .collect()
}

/// Reads a rule, which must speak only of macros and values that the shader has.
fn exclusion<'a>(rule: &'a Spanned<Table>, shader: &Axes) -> Result<Axes<'a>, Mistake> {
    let excluded = axes(rule.get_ref())?;
    for (&name, values) in &excluded {
        let span = rule.get_ref()[name].span();
        let known =
            shader.get(name).ok_or_else(|| (span.clone(), format!("`{name}` is not among the permutations")))?;
        if let Some(value) = values.iter().find(|value| !known.contains(value)) {
            return Err((span, format!("`{name}` is never {value}")));
        }
    }
    if excluded.is_empty() {
        Err((rule.span(), "an empty rule would exclude everything".to_owned()))
    } else {
        Ok(excluded)
    }
}

/// The permutations are numbered like the readings of an odometer.
fn permutation(axes: &Axes, mut number: usize) -> BTreeMap<String, String> {
    let digits = axes.iter().rev().map(|(&name, values)| {
        let value = values[number % values.len()].clone();
        number /= values.len();
        (name.to_owned(), value)
    });
    digits.collect()
}
