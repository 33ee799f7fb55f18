//! Reads the arguments that `@file` stands for.

use std::path::Path;

/// How deeply response files may name each other.
const MAX_DEPTH: usize = 16;

/// Replaces each `@file`, a path relative to `directory`, by the words in that file.
pub(crate) fn expand_response_files(arguments: Vec<String>, directory: &Path) -> Result<Vec<String>, String> {
    expand(arguments, directory, 0)
}

fn expand(arguments: Vec<String>, directory: &Path, depth: usize) -> Result<Vec<String>, String> {
    let mut expanded = Vec::with_capacity(arguments.len());
    for argument in arguments {
        match argument.strip_prefix('@') {
            None => expanded.push(argument),
            Some(path) if depth == MAX_DEPTH => {
                return Err(format!("`{path}` exceeds the limit of {MAX_DEPTH} nested response files"));
            }
            Some(path) => {
                let bytes =
                    std::fs::read(directory.join(path)).map_err(|error| format!("cannot read `{path}`: {error}"))?;
                expanded.extend(expand(split_words(&encoding_rs::UTF_8.decode(&bytes).0), directory, depth + 1)?);
            }
        }
    }
    Ok(expanded)
}

/// Splits as Windows splits a command line, so that backslashes in paths need no escapes.
fn split_words(text: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), String::new());
    let (mut quoted, mut backslashes) = (false, 0usize);
    for character in text.chars() {
        if character == '"' {
            word.truncate(word.len() - backslashes.div_ceil(2));
        }
        match character {
            '"' if backslashes % 2 == 0 => quoted = !quoted,
            _ if character.is_ascii_whitespace() && !quoted => words.push(std::mem::take(&mut word)),
            _ => word.push(character),
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
    }
    words.into_iter().chain([word]).filter(|word| !word.is_empty()).collect()
}
