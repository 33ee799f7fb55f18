//! Matches arguments against the option table, in all of dxc's spellings.

use super::resolve::Draft;
use super::table::{self, Effect, Flag, Operand};

/// An option with its values, or one word that is no option of ours.
pub(super) struct Argument<'a> {
    pub flag: Option<&'static Flag>,
    pub words: &'a [String],
    joined: Option<&'a str>,
}

/// Groups words into arguments.
pub(super) fn split(mut words: &[String]) -> impl Iterator<Item = Argument<'_>> {
    std::iter::from_fn(move || {
        let (flag, joined) = recognize(words.first()?).unzip();
        let joined = joined.flatten();
        let length = 1 + flag.map_or(0, |flag| separate_values(flag, joined));
        Some(Argument { flag, words: words.split_off(..length.min(words.len()))?, joined })
    })
}

fn separate_values(flag: &Flag, joined: Option<&str>) -> usize {
    match flag.operand {
        Operand::None | Operand::Joined(_) => 0,
        Operand::Separate(_) | Operand::Either(_) => usize::from(joined.is_none()),
        Operand::Several(names) => names.split(' ').count(),
    }
}

pub(super) fn parse(words: &[String], mut draft: Draft) -> Result<Draft, String> {
    let tolerant = words.iter().any(|word| word == "-Qunused-arguments");
    for argument in split(words).filter(|argument| !(tolerant && argument.is_unknown())) {
        argument.apply(&mut draft)?;
    }
    Ok(draft)
}

impl Argument<'_> {
    /// The first value; empty if there is none.
    pub fn value(&self) -> &str {
        self.joined.or(self.words.get(1).map(String::as_str)).unwrap_or_default()
    }

    fn is_unknown(&self) -> bool {
        self.flag.is_none() && self.words[0].starts_with('-') && self.words[0] != "-"
    }

    pub fn apply(&self, draft: &mut Draft) -> Result<(), String> {
        let word = &self.words[0];
        if self.is_unknown() {
            return Err(unknown(word));
        }
        let Some(flag) = self.flag else {
            draft.add_input(word.clone());
            return Ok(());
        };
        let name = flag.spelling();
        let value = self.value();
        match flag.effect {
            Effect::Refused => {
                return Err(format!("{} is not supported: {}", word.split('=').next().unwrap_or(&name), flag.help));
            }
            Effect::HandedOver => return Err(format!("{word} is not supported: hlslc writes only DXIL")),
            _ if self.words.len() <= separate_values(flag, self.joined) => {
                return Err(format!("{name} needs a value: {name} {}", flag.operand.placeholder()));
            }
            Effect::Set(set) => set(draft),
            Effect::Store(store) => store(draft, value.to_owned()),
            Effect::Parse(parse) => parse(draft, value).map_err(|expected| format!("{name} `{value}`: {expected}"))?,
            Effect::Write(artifact) => draft.options.set_path(artifact, value),
            Effect::None => {}
        }
        draft.options.arguments.push((name[1..].to_owned(), value.to_owned()));
        Ok(())
    }
}

/// The option that `argument` names, and the value that is joined to it.
fn recognize(argument: &str) -> Option<(&'static Flag, Option<&str>)> {
    let word = argument.strip_prefix("--").or_else(|| argument.strip_prefix(['-', '/']))?;
    let matches =
        table::flags().flat_map(|flag| flag.names.iter().map(move |name| (flag, name.trim_start_matches('-'))));
    // Most names differ in their first letter, which is quicker to compare.
    let matches = matches.filter(|(_, name)| name.bytes().next() == word.bytes().next());
    let matches = matches.filter_map(|(flag, name)| {
        let rest = word.strip_prefix(name)?;
        let value = match flag.operand {
            _ if rest.is_empty() => None,
            Operand::None | Operand::Several(_) => return None,
            Operand::Separate(_) => Some(rest.strip_prefix(['=', ' '])?.trim_start()),
            Operand::Joined(_) | Operand::Either(_) if argument.starts_with("--") => return None,
            Operand::Joined(_) | Operand::Either(_) => Some(rest.trim_start()),
        };
        Some((name.len(), flag, value))
    });
    let (_, flag, value) = matches.max_by_key(|&(length, ..)| length)?;
    let is_path = argument.starts_with('/') && value.is_some_and(|value| continues_a_path(flag, value));
    (!is_path).then_some((flag, value))
}

/// Tells the Unix paths `/Data/lit.hlsl` and `/Include/lit.hlsl` from the options `/DA=b/c` and `/Include/common`.
fn continues_a_path(flag: &Flag, value: &str) -> bool {
    let takes_path = matches!(flag.operand.placeholder(), "FILE" | "DIR");
    let before_equals = value.split('=').next().unwrap_or(value);
    before_equals.ends_with(".hlsl") || !takes_path && before_equals.contains('/')
}

fn unknown(argument: &str) -> String {
    let word = argument.trim_start_matches('-').split('=').next().unwrap_or_default().to_lowercase();
    let names = table::flags().filter(|flag| !matches!(flag.effect, Effect::Refused)).flat_map(|flag| flag.names);
    let distance = |name: &str| strsim::damerau_levenshtein(&word, &name.trim_start_matches('-').to_lowercase());
    match names.min_by_key(|name| distance(name)).filter(|name| distance(name) <= word.len().div_ceil(4)) {
        Some(name) => format!("unknown option `{argument}`; did you mean `-{name}`?"),
        None => format!("unknown option `{argument}`; --help lists the options"),
    }
}
