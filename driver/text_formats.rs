//! The text files that build systems read: depfiles and C headers, and the encodings of `-encoding`.

use std::borrow::Cow;
use std::fmt::Write;

use unicode_ident::{is_xid_continue, is_xid_start};

/// The keywords of C and C++, without those that start with an underscore.
pub(crate) const C_KEYWORDS: &str = "\
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class \
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype default \
    delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long \
    mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch \
    template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using \
    virtual void volatile wchar_t while xor xor_eq";

/// How text is written to a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    /// `wide` is what it is on Windows, so that files are the same everywhere.
    pub const NAMES: &[(&str, Self)] =
        &[("utf8", Self::Utf8), ("wide", Self::Utf16), ("utf16", Self::Utf16), ("utf32", Self::Utf32)];

    /// Converts UTF-8. Wide text is little-endian and starts with a byte order mark.
    pub fn convert(self, bytes: &mut Vec<u8>) {
        let marked = || format!("\u{FEFF}{}", String::from_utf8_lossy(bytes));
        *bytes = match self {
            Self::Utf8 => return,
            Self::Utf16 => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf32 => marked().chars().flat_map(|letter| u32::from(letter).to_le_bytes()).collect(),
        };
    }
}

/// A rule, for Make and Ninja, by which `target` depends on `files`. With `phony`, all but the first get an empty rule.
pub(crate) fn depfile(target: &str, files: &[String], phony: bool) -> Result<String, String> {
    let mut names: Vec<String> = files.iter().map(|file| escape_for_make(file)).collect::<Result<_, _>>()?;
    let mut empty_rules = String::new();
    for name in names.iter().skip(1).filter(|_| phony) {
        // In a target, `%` would make a pattern and `=` an assignment.
        let _ = writeln!(empty_rules, "{}:", name.replace('%', "\\%").replace('=', "$(strip =)"));
    }
    // So would an `=` in the first prerequisite, and Ninja knows no way to escape it.
    names.sort_by_key(|name| name.contains('='));
    Ok(format!("{}: {}\n{empty_rules}", escape_for_make(target)?, names.join(" \\\n ")))
}

fn escape_for_make(path: &str) -> Result<String, String> {
    // These start a command or end the list. Ninja reads no escape for them, and CMake drops it on the way to Make.
    if path.contains([';', '|', '\n', '\r']) || path.contains("!=") || path.ends_with('\\') {
        return Err(format!("the path {path:?} cannot be written in a depfile, where Make would take it for syntax"));
    }
    let mut escaped = String::new();
    for (index, character) in path.char_indices() {
        let before = &path[..index];
        match character {
            // A drive letter's colon is understood as it is.
            ':' if before.trim_start_matches(['\\', '/', '?']).len() == 1
                && path[index + 1..].starts_with(['/', '\\']) => {}
            ' ' | '\t' | '#' | ':' => escaped.extend(before.chars().rev().take_while(|&it| it == '\\').chain(['\\'])),
            '$' => escaped.push('$'),
            _ => {}
        }
        escaped.push(character);
    }
    Ok(escaped)
}

/// Whether `name` can be that of a variable, perhaps with its namespaces or class.
pub(crate) fn is_c_name(name: &str) -> bool {
    name.strip_prefix("::").unwrap_or(name).split("::").all(|word| {
        word.starts_with(|first| is_xid_start(first) || matches!(first, '_' | '$'))
            && word.chars().all(continues_c_name)
            && !C_KEYWORDS.split(' ').any(|keyword| keyword == word)
    })
}

/// The usual name of the array for an entry point.
pub(crate) fn c_name(entry: &str) -> String {
    format!("g_{}", entry.replace("::", "_").replace(|letter| !continues_c_name(letter), "_"))
}

fn continues_c_name(letter: char) -> bool {
    is_xid_continue(letter) || letter == '$'
}

/// A C definition of the array `name`, after the disassembly under `#if 0`, where tools look for it.
pub(crate) fn c_header(name: &str, object: &[u8], disassembly: &str) -> String {
    let mut header = "#if 0\n".to_owned();
    for line in disassembly.split_terminator(['\n', '\r']) {
        header += &skippable(line);
        header.push('\n');
    }
    header += "#endif\n";
    let _ = writeln!(header, "\nconst unsigned char {name}[] = {{");
    for row in object.chunks(12) {
        header.push(' ');
        for byte in row {
            let _ = write!(header, " {byte:#04x},");
        }
        header.push('\n');
    }
    header + "};\n"
}

/// Whether a file has the form of [`c_header`]'s.
pub(crate) fn is_c_header(contents: &[u8]) -> bool {
    let text = String::from_utf8_lossy(contents);
    text.starts_with("#if 0\n") && text.contains("#endif\n\nconst unsigned char ") && text.ends_with(",\n};\n")
}

/// A preprocessor still splits the lines that it skips into tokens, and a listing quotes the user's names and sources.
/// A line that could then take effect or draw a warning is made a comment that ends in a visible character.
fn skippable(line: &str) -> Cow<'_, str> {
    let text = line.trim();
    let is_directive = text.starts_with('#') || text.starts_with("%:");
    let has_odd_character = text.contains(|letter| !matches!(letter, ' '..='~') || letter == '\'');
    let has_open_string = !text.matches('"').count().is_multiple_of(2) || text.contains("\\\"");
    // The `R` of a raw string is a word of its own, unlike that in `!"COLOR"`.
    let has_raw_string = text.match_indices("R\"").any(|(at, _)| {
        let prefix = text[..at].rsplit(|letter| !continues_c_name(letter)).next();
        matches!(prefix, Some("" | "L" | "u" | "U" | "u8"))
    });
    // A trigraph, a comment and a backslash can all reach into the next line.
    let may_go_on = text.contains("??") || text.contains("/*") || text.ends_with('\\');
    if is_directive || has_odd_character || has_open_string || has_raw_string || may_go_on {
        return format!("// {line} .").into();
    }
    line.into()
}
