//! The `// key: value` comments that say how to compile, run and judge a test shader.

use std::collections::BTreeMap;

use crate::job::{Channel, Format, Resource, TARGET, Topology, Work};
use crate::values::{self, Value};

pub struct Script {
    pub compiles: Vec<Compile>,
    pub work: Work,
    pub resources: BTreeMap<String, Resource>,
    pub expected: BTreeMap<String, Vec<Value>>,
    /// How far a float may be off: absolutely up to a magnitude of 1, and relatively above.
    pub tolerance: f64,
}

pub struct Compile {
    pub arguments: Vec<String>,
    pub checks: Vec<Check>,
    /// The passes that must change the IR.
    pub passes: Vec<String>,
}

/// A claim about the disassembly. `...` in a pattern stands for any text within the line.
#[derive(Debug)]
pub struct Check {
    pattern: String,
    is_present: bool,
}

impl Check {
    pub fn holds(&self, text: &str) -> bool {
        let matches = |line: &str| {
            let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
            self.pattern.split("...").try_fold(line.as_str(), |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
        };
        text.lines().any(matches) == self.is_present
    }
}

impl Script {
    /// `comment` is what starts a comment in the source's language.
    pub fn parse(source: &str, comment: &str) -> Result<Self, String> {
        let mut script = Self {
            compiles: Vec::new(),
            work: Work::Dispatch([1; 3]),
            resources: BTreeMap::new(),
            expected: BTreeMap::new(),
            tolerance: 0.0,
        };
        for (number, line) in (1..).zip(source.lines()) {
            if let Some((key, value)) = line.split_once(comment).and_then(|(_, comment)| comment.split_once(':')) {
                let key: Vec<_> = key.split_whitespace().collect();
                script.read(&key, value.trim()).map_err(|error| format!("line {number}: {error}"))?;
            }
        }
        if script.compiles.is_empty()
            || script.expected.is_empty() && script.compiles.iter().all(|it| it.checks.is_empty())
        {
            return Err("a test needs `run:`, and `expect` or `check:`".into());
        }
        script.add_outputs();
        Ok(script)
    }

    fn read(&mut self, key: &[&str], value: &str) -> Result<(), Box<dyn std::error::Error>> {
        let words: Vec<_> = value.split_whitespace().collect();
        match *key {
            ["run"] => {
                let arguments = words.iter().map(|&it| it.into()).collect();
                self.compiles.push(Compile { arguments, checks: Vec::new(), passes: Vec::new() });
            }
            ["fires"] => self.compiles.last_mut().ok_or("`fires` comes after its `run`")?.passes.push(value.into()),
            [kind @ ("check" | "check-not")] => {
                let check = Check { pattern: words.join(" "), is_present: kind == "check" };
                self.compiles.last_mut().ok_or("`check` comes after its `run`")?.checks.push(check);
            }
            ["dispatch"] => self.work = Work::Dispatch(three_numbers(words)?),
            ["draw"] => {
                let topology = match words.get(1..).unwrap_or_default() {
                    ["points"] => Topology::Points,
                    ["lines"] => Topology::Lines,
                    ["triangles"] => Topology::Triangles,
                    ["patches", size] => Topology::Patches(size.parse()?),
                    _ => return Err("expected a vertex count and a topology".into()),
                };
                self.work = Work::Draw { vertices: words[0].parse()?, topology };
            }
            ["tolerance"] => self.tolerance = value.parse()?,
            ["expect", name] => self.expected.entry(name.into()).or_default().extend(values::parse(value)?),
            ["given", name, ref properties @ ..] => {
                let resource = self.resources.entry(name.into()).or_default();
                resource.bytes.extend(values::parse(value)?.iter().flat_map(Value::bytes));
                for property in properties {
                    describe(resource, property)?;
                }
            }
            // Prose starts with a capital, so this is a misspelt key, whose claim would go unchecked.
            [first, ..] if first.starts_with(char::is_lowercase) && key.len() <= 2 => {
                return Err(format!("`{}` is no key", key.join(" ")).into());
            }
            _ => {}
        }
        Ok(())
    }

    /// Makes every expected resource exist, and pads it with zeros to the expected size.
    fn add_outputs(&mut self) {
        if matches!(self.work, Work::Draw { .. }) || self.expected.contains_key(TARGET) {
            let target = self.resources.entry(TARGET.into()).or_default();
            target.format.get_or_insert(Format { channel: Channel::Float, count: 4 });
            target.extent = target.extent.map(|size| size.max(1));
        }
        for (name, expected) in &self.expected {
            let bytes = &mut self.resources.entry(name.clone()).or_default().bytes;
            bytes.resize(bytes.len().max(expected.iter().flat_map(Value::bytes).count()), 0);
        }
        for (name, Resource { format, extent, bytes, .. }) in &mut self.resources {
            let texels = format.map_or(0, |format| 4 * format.count * extent.iter().product::<u32>());
            // Constant buffers are read in whole rows.
            let granule = if name.starts_with('b') { 16 } else { 4 };
            bytes.resize(bytes.len().max(texels as usize).next_multiple_of(granule), 0);
        }
    }
}

/// Applies `linear`, a format such as `float4`, or a size such as `2x2`.
fn describe(resource: &mut Resource, property: &str) -> Result<(), Box<dyn std::error::Error>> {
    let channels = [("uint", Channel::Uint), ("int", Channel::Int), ("float", Channel::Float)];
    match channels.into_iter().find_map(|(name, channel)| Some((channel, property.strip_prefix(name)?))) {
        Some((channel, "")) => resource.format = Some(Format { channel, count: 1 }),
        Some((channel, count)) => resource.format = Some(Format { channel, count: count.parse()? }),
        None if property == "linear" => resource.linear = true,
        None => resource.extent = three_numbers(property.split('x'))?,
    }
    Ok(())
}

/// Up to three numbers; those left out are 1.
fn three_numbers<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<[u32; 3], std::num::ParseIntError> {
    let mut numbers = [1; 3];
    for (number, word) in numbers.iter_mut().zip(words) {
        *number = word.parse()?;
    }
    Ok(numbers)
}
