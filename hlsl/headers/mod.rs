//! The headers that come with the compiler, for `#include <...>`.

const HEADERS: &[(&str, &str)] = &[];

/// The text of the bundled header at `path`.
pub(crate) fn bundled_header(path: &str) -> Option<&'static str> {
    HEADERS.iter().find(|(name, _)| *name == path).map(|(_, text)| *text)
}
