//! Turns any name into an identifier of the host's language that its scope does not have yet.

use std::collections::HashSet;
use std::sync::LazyLock;

use heck::{ToSnakeCase, ToUpperCamelCase};
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::driver::text_formats::C_KEYWORDS;

/// Rust's keywords, and the names from its prelude that generated code uses.
const RESERVED_IN_RUST: &str = "\
    abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if \
    impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try \
    type typeof unsafe unsized use virtual where while yield Self Default Vec";

/// Besides C++'s keywords: the namespaces that the header names everywhere, the keywords of compilers, and the macros of
/// common headers that are not in capitals.
const RESERVED_IN_CPP: &str = "\
    std support types contract_assert \
    _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Countof _Decimal32 _Decimal64 _Decimal128 _ExtInt _Float16 \
    _Float32 _Float64 _Float128 _Generic _Imaginary _Nonnull _Noreturn _Nullable _Pragma _Static_assert _Thread_local \
    _alignof _asm _cdecl _declspec _fastcall _inline _int8 _int16 _int32 _int64 _pascal _stdcall _thiscall _vectorcall \
    cdecl environ errno far hyper i386 interface linux near offsetof pascal small stderr stdin stdout unix \
    rad1 rad2 rad3 rad4 scr1 scr2 scr3 scr4";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    /// Names get the letter case that Rust wants.
    Rust,
    /// Names stay as in the shader.
    Cpp,
}

/// The identifiers of one scope.
#[derive(Clone)]
pub(super) struct Names {
    language: Language,
    taken: HashSet<String>,
}

impl Language {
    /// A scope that already has the names in `taken`.
    pub fn scope(self, taken: &[&str]) -> Names {
        Names { language: self, taken: taken.iter().map(|&name| name.to_owned()).collect() }
    }

    fn reserves(self, name: &str) -> bool {
        static RUST: LazyLock<HashSet<&str>> = LazyLock::new(|| RESERVED_IN_RUST.split(' ').collect());
        static CPP: LazyLock<HashSet<&str>> =
            LazyLock::new(|| C_KEYWORDS.split(' ').chain(RESERVED_IN_CPP.split(' ')).collect());
        if self == Self::Rust { RUST.contains(name) } else { CPP.contains(name) }
    }
}

impl Names {
    pub fn add_type(&mut self, name: &str) -> String {
        self.add_styled(name, if self.language == Language::Rust { str::to_upper_camel_case } else { str::to_owned })
    }

    /// The name of a field or a module.
    pub fn add(&mut self, name: &str) -> String {
        self.add_styled(name, if self.language == Language::Rust { str::to_snake_case } else { str::to_owned })
    }

    /// `name` in the letter case that `style` gives it, with a number if that is taken.
    pub fn add_styled(&mut self, name: &str, style: fn(&str) -> String) -> String {
        let stem = self.stem(name, style);
        let mut identifier = stem.clone();
        for number in 2.. {
            if !self.language.reserves(&identifier) && self.taken.insert(identifier.clone()) {
                break;
            }
            identifier = format!("{stem}{number}");
        }
        identifier
    }

    pub fn reserve(&mut self, identifier: &str) {
        self.taken.insert(identifier.to_owned());
    }

    fn stem(&self, name: &str, style: fn(&str) -> String) -> String {
        let is_kept = |letter: char| letter.is_ascii_digit() || letter.is_alphabetic() && is_xid_continue(letter);
        let words: Vec<&str> = name.split(|letter| !is_kept(letter)).filter(|word| !word.is_empty()).collect();
        let mut stem = style(&words.join("_"));
        // C++ keeps double underscores for itself, but shaders often have one at the start or the end.
        let keeps_underscores = self.language == Language::Cpp && !stem.is_empty();
        if keeps_underscores && name.starts_with('_') {
            stem.insert(0, '_');
        } else if !stem.starts_with(is_xid_start) {
            stem.insert_str(0, &style("n"));
        }
        if keeps_underscores && (name.ends_with('_') || self.language.reserves(&stem)) {
            stem.push('_');
        }
        stem
    }
}

#[cfg(test)]
mod tests {
    use super::Language;

    #[test]
    fn any_name_becomes_a_distinct_rust_identifier() {
        let mut names = Language::Rust.scope(&["taken"]);
        let written = ["worldView", "world_view", "type", "$Globals", "2d \"blur\" #1", "", "taken", "é²"];
        let identifiers = written.map(|name| names.add(name));
        assert_eq!(identifiers, ["world_view", "world_view2", "type2", "globals", "n2d_blur_1", "n", "taken2", "é"]);
        // Both count as letters, but the first can be in no identifier and the second cannot start one.
        assert_eq!(["aⒶb", "\u{93E}"].map(|name| names.add(name)), ["a_b", "n\u{93E}"]);
    }

    #[test]
    fn cpp_keeps_the_names_that_it_can() {
        let mut names = Language::Cpp.scope(&[]);
        let written = ["worldView", "_Time", "near", "near_", "new", "$Globals", "__x__y", "n::G<float>", "2d", ""];
        let identifiers = written.map(|name| names.add(name));
        assert_eq!(
            identifiers,
            ["worldView", "_Time", "near_", "near_2", "new_", "Globals", "_x_y", "n_G_float", "n2d", "n"]
        );
    }
}
