//! Matches arguments against the option table, in all of dxc's spellings.

use super::resolve::Draft;
use super::table::{self, Effect, Flag, Operand};

pub(super) fn parse(arguments: Vec<String>) -> Result<Draft, String> {
    let mut draft = Draft::new();
    let tolerant = arguments.iter().any(|argument| argument == "-Qunused-arguments");
    let mut arguments = arguments.into_iter();
    while let Some(argument) = arguments.next() {
        let Some((flag, joined)) = recognize(&argument) else {
            if !argument.starts_with('-') || argument == "-" {
                draft.add_input(argument);
            } else if !tolerant {
                return Err(unknown(&argument));
            }
            continue;
        };
        let name = flag.spelling();
        if let Effect::Refused = flag.effect {
            return Err(format!("{} is not supported: {}", argument.split('=').next().unwrap_or(&name), flag.help));
        }
        let count = match flag.operand {
            Operand::None | Operand::Joined(_) => 0,
            Operand::Separate(_) | Operand::Either(_) => usize::from(joined.is_none()),
            Operand::Pair(_) => 2,
        };
        let values: Vec<String> = arguments.by_ref().take(count).collect();
        if values.len() < count {
            return Err(format!("{name} needs a value: {name} {}", flag.operand.placeholder()));
        }
        let value = joined.or(values.first().map(String::as_str)).unwrap_or_default();
        match flag.effect {
            Effect::Set(set) => set(&mut draft),
            Effect::Store(store) => store(&mut draft, value.to_owned()),
            Effect::Parse(parse) => {
                parse(&mut draft, value).map_err(|expected| format!("{name} `{value}`: {expected}"))?
            }
            Effect::Write(artifact) => draft.options.set_path(artifact, value),
            Effect::None | Effect::Refused => {}
        }
        draft.options.arguments.push((name[1..].to_owned(), value.to_owned()));
    }
    Ok(draft)
}

/// The option that `argument` names, and the value that is joined to it.
fn recognize(argument: &str) -> Option<(&'static Flag, Option<&str>)> {
    let word = argument.strip_prefix("--").or_else(|| argument.strip_prefix(['-', '/']))?;
    let matches =
        table::flags().flat_map(|flag| flag.names.iter().map(move |name| (flag, name.trim_start_matches('-'))));
    let matches = matches.filter_map(|(flag, name)| {
        let rest = word.strip_prefix(name)?;
        let value = match flag.operand {
            _ if rest.is_empty() => None,
            Operand::None | Operand::Pair(_) => return None,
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
