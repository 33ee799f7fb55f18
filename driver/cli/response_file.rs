//! Reads the arguments that `@file` stands for.

use crate::driver::FileLoader;

/// How deeply response files may name each other.
const MAX_DEPTH: usize = 16;

/// Arguments in which each `@file` has been replaced by the words in that file.
#[derive(Clone, Default)]
pub(crate) struct Arguments {
    pub words: Vec<String>,
    /// The files that words came from. They are inputs of the compile.
    pub response_files: Vec<String>,
}

impl Arguments {
    pub fn expand(words: Vec<String>, files: &dyn FileLoader) -> Result<Self, String> {
        let mut arguments = Self::default();
        arguments.add(words, files, 0)?;
        Ok(arguments)
    }

    fn add(&mut self, words: Vec<String>, files: &dyn FileLoader, depth: usize) -> Result<(), String> {
        for word in words {
            match word.strip_prefix('@') {
                None => self.words.push(word),
                Some(path) if depth == MAX_DEPTH => {
                    return Err(format!("`{path}` exceeds the limit of {MAX_DEPTH} nested response files"));
                }
                Some(path) => {
                    self.response_files.push(path.to_owned());
                    self.add(read_words(path, files)?, files, depth + 1)?;
                }
            }
        }
        Ok(())
    }
}

fn read_words(path: &str, files: &dyn FileLoader) -> Result<Vec<String>, String> {
    let bytes = files.read(path).map_err(|error| format!("cannot read `{path}`: {error}"))?;
    let mut words = Vec::new();
    for (index, line) in encoding_rs::UTF_8.decode(&bytes).0.lines().enumerate() {
        words.extend(split_words(line).map_err(|problem| format!("`{path}`, line {}: {problem}", index + 1))?);
    }
    Ok(words)
}

/// Splits as Windows splits a command line, so that backslashes in paths need no escapes.
fn split_words(line: &str) -> Result<Vec<String>, &'static str> {
    if line.contains([char::REPLACEMENT_CHARACTER, '\0']) {
        return Err("this is not UTF-8; save the file as UTF-8, or as UTF-16 with a byte order mark");
    }
    let mut words = Vec::new();
    // `None` between words, since `""` is a word.
    let mut word: Option<String> = None;
    let mut quoted = false;
    let mut backslashes = 0usize;
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        if character == '"' {
            let word = word.get_or_insert_default();
            word.truncate(word.len() - backslashes.div_ceil(2));
            let is_literal = backslashes % 2 == 1 || quoted && characters.next_if_eq(&'"').is_some();
            if is_literal { word.push('"') } else { quoted = !quoted }
        } else if !quoted && separates(character, word.is_some(), characters.peek().copied()) {
            words.extend(word.take());
        } else {
            word.get_or_insert_default().push(character);
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
    }
    if quoted {
        return Err(r#"a quote is not closed; a path that ends with a backslash must end with \\""#);
    }
    words.extend(word);
    Ok(words)
}

/// A no-break or ideographic space can be part of a name, but not its first or last part, nor stand before an option.
fn separates(character: char, is_in_word: bool, next: Option<char>) -> bool {
    let is_space = |character: char| character.is_whitespace() || matches!(character, '\u{200B}' | '\u{FEFF}');
    let is_inside_name = is_in_word && next.is_some_and(|next| !is_space(next) && !matches!(next, '-' | '/' | '@'));
    is_space(character) && (character.is_ascii() || !is_inside_name)
}

#[cfg(test)]
mod tests {
    use super::split_words;

    #[test]
    fn words_are_split_as_on_windows() {
        let lines: [(&str, &[&str]); 6] = [
            (r#"-I "" -DB=1"#, &["-I", "", "-DB=1"]),
            (r#"C:\a\ "C:\b c\\" \"d"#, &[r"C:\a\", r"C:\b c\", "\"d"]),
            (r#""-DS=""text""" x"#, &["-DS=\"text\"", "x"]),
            ("-DA=1\u{A0}-DB=1\u{3000}/DC\u{200B}@more", &["-DA=1", "-DB=1", "/DC", "@more"]),
            ("\u{A0}a.dxil\u{A0} \u{FEFF}b\u{A0}", &["a.dxil", "b"]),
            ("影\u{3000}光.hlsl \"a\u{A0}-b\"", &["影\u{3000}光.hlsl", "a\u{A0}-b"]),
        ];
        for (line, words) in lines {
            assert_eq!(split_words(line).unwrap(), words);
        }
    }
}
