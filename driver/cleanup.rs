//! Whether a compile frees its large values.

/// Freeing a syntax tree or an LLVM module piece by piece is a good part of a small compile's time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cleanup {
    Free,
    /// The process ends with this compile, and frees everything at once.
    LeaveToExit,
}

impl Cleanup {
    pub fn release<T>(self, value: T) {
        if self == Self::LeaveToExit {
            std::mem::forget(value);
        }
    }
}
