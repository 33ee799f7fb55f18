//! Command lines: as callers pass them, and as an `IDxcCompilerArgs` collects them.

use std::sync::Mutex;

use widestring::{WideCString, WideChar};

use crate::com::{Array, Class, Code, Guid, Interface, Outcome, Text, WideText, interface, lock};

const ID: Guid = Guid::new(0x73effe2a_70dc_45f8_9690_eff64c02429d);

/// `DxcDefine`
#[repr(C)]
pub struct Define {
    name: WideText,
    value: WideText,
}

/// The words of a command line.
#[derive(Default)]
pub struct CommandLine(pub Vec<String>);

impl CommandLine {
    pub fn add(mut self, words: Array<WideText>, count: u32) -> Result<Self, Code> {
        self.0.extend(words.items(count as usize)?.iter().filter_map(WideText::get));
        Ok(self)
    }

    pub fn define(mut self, defines: Array<Define>, count: u32) -> Result<Self, Code> {
        for Define { name, value } in defines.items(count as usize)? {
            let name = name.get().ok_or(Code::INVALID_ARGUMENT)?;
            self.0.extend(["-D".to_owned(), value.get().map_or(name.clone(), |value| format!("{name}={value}"))]);
        }
        Ok(self)
    }

    /// Puts the source's name first, and an entry point and a profile in place of those that the words name.
    pub fn target(mut self, source: Option<String>, entry: Option<String>, profile: Option<String>) -> Self {
        for (letter, value) in [('T', profile), ('E', entry)] {
            if let Some(value) = value.filter(|value| !value.is_empty()) {
                self.remove_option(letter);
                self.0.splice(..0, [format!("-{letter}"), value]);
            }
        }
        self.0.splice(..0, source);
        self
    }

    fn remove_option(&mut self, letter: char) {
        let mut is_value = false;
        self.0.retain(|word| {
            let joined = word.strip_prefix(['-', '/']).and_then(|word| word.strip_prefix(letter));
            // `/Engine/shaders` is a path.
            let joined = joined.filter(|value| !value.contains(['/', '.']));
            !std::mem::replace(&mut is_value, joined == Some("")) && joined.is_none()
        });
    }
}

/// `IDxcCompilerArgs`
#[derive(Default)]
pub struct Arguments(Mutex<Stored>);

#[derive(Default)]
struct Stored {
    words: Vec<WideCString>,
    /// The address of each word, which is what callers are given.
    addresses: Vec<usize>,
}

impl Class for Arguments {
    const INTERFACES: &[Interface] =
        &[interface!([ID] => Self::words, Self::count, Self::add, Self::add_utf8, Self::add_defines)];
}

impl Arguments {
    pub fn new(line: CommandLine) -> Self {
        let arguments = Self::default();
        arguments.extend(line);
        arguments
    }

    fn extend(&self, line: CommandLine) {
        let mut stored = lock(&self.0);
        for word in line.0.iter().map(WideCString::from_str_truncate) {
            stored.addresses.push(word.as_ptr().expose_provenance());
            stored.words.push(word);
        }
    }

    fn words(&self) -> *const *const WideChar {
        lock(&self.0).addresses.as_ptr().cast()
    }

    fn count(&self) -> u32 {
        lock(&self.0).words.len() as u32
    }

    fn add(&self, words: Array<WideText>, count: u32) -> Outcome {
        CommandLine::default().add(words, count).map(|line| self.extend(line))
    }

    fn add_utf8(&self, words: Array<Text>, count: u32) -> Outcome {
        let words = words.items(count as usize)?.iter().filter_map(Text::get);
        self.extend(CommandLine(words.map(|word| word.to_string_lossy().into_owned()).collect()));
        Ok(())
    }

    fn add_defines(&self, defines: Array<Define>, count: u32) -> Outcome {
        CommandLine::default().define(defines, count).map(|line| self.extend(line))
    }
}

#[cfg(test)]
mod tests {
    use super::CommandLine;

    #[test]
    fn parameters_replace_the_entry_and_profile_among_the_arguments() {
        let words = ["-E", "old", "/Tvs_6_0", "-I", "/Engine/shaders"].map(str::to_owned);
        let line = CommandLine(words.into()).target(Some("a.hlsl".into()), Some("new".into()), Some(String::new()));
        assert_eq!(line.0, ["a.hlsl", "-E", "new", "/Tvs_6_0", "-I", "/Engine/shaders"]);
    }
}
