//! The headers that come with the compiler, for `#include <...>`.

const HEADERS: &[(&str, &str)] = &[
    ("dx/linalg.h", include_str!("dx/linalg.h")),
    ("enable_if", include_str!("enable_if")),
    ("type_traits", include_str!("type_traits")),
    ("vector_utils", include_str!("vector_utils")),
];

/// The text of the bundled header at `path`.
pub(crate) fn bundled_header(path: &str) -> Option<&'static str> {
    HEADERS.iter().find(|(name, _)| *name == path).map(|(_, text)| *text)
}
