//! Turns any name into a Rust identifier that its scope does not have yet.

use std::collections::HashSet;

use unicode_ident::{is_xid_continue, is_xid_start};

/// Rust's keywords, and the names from its prelude that generated code uses.
const RESERVED: &str = "\
    abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if \
    impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try \
    type typeof unsafe unsized use virtual where while yield Self Default Vec";

/// The identifiers of one scope.
pub(crate) struct Names(HashSet<String>);

impl Names {
    /// A scope that already has the names in `taken`.
    pub fn new(taken: &[&str]) -> Self {
        Self(RESERVED.split(' ').chain(taken.iter().copied()).map(str::to_owned).collect())
    }

    /// `name` in the letter case that `style` gives it, with a number if that is taken.
    pub fn add(&mut self, name: &str, style: fn(&str) -> String) -> String {
        let is_kept = |letter: char| letter.is_ascii_digit() || letter.is_alphabetic() && is_xid_continue(letter);
        let mut stem = style(&name.replace(|letter| !is_kept(letter), "_"));
        if !stem.starts_with(is_xid_start) {
            stem.insert_str(0, &style("n"));
        }
        let mut identifier = stem.clone();
        for number in 2.. {
            if self.0.insert(identifier.clone()) {
                break;
            }
            identifier = format!("{stem}{number}");
        }
        identifier
    }
}

#[cfg(test)]
mod tests {
    use heck::ToSnakeCase;

    use super::Names;

    #[test]
    fn any_name_becomes_a_distinct_identifier() {
        let mut names = Names::new(&["taken"]);
        let written = ["worldView", "world_view", "type", "$Globals", "2d \"blur\" #1", "", "taken", "é²"];
        let identifiers = written.map(|name| names.add(name, str::to_snake_case));
        assert_eq!(identifiers, ["world_view", "world_view2", "type2", "globals", "n2d_blur_1", "n", "taken2", "é"]);
        // Both count as letters, but the first can be in no identifier and the second cannot start one.
        assert_eq!(["aⒶb", "\u{93E}"].map(|name| names.add(name, str::to_snake_case)), ["a_b", "n\u{93E}"]);
    }
}
