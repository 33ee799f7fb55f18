//! What ends the lowering of a function.

use hlsl::interface::write_to_host_data;
use hlsl::{Diagnostic, Span};

pub type Result<T> = std::result::Result<T, Box<Error>>;

/// Loads, stores and copies know nothing of the source. Their errors get the place of the innermost expression or
/// statement on their way out.
pub enum Error {
    Placed(Diagnostic),
    Unplaced(String),
    /// A store to the object of a method that is called, at `call`, on the host's data.
    WriteToHostData {
        call: Span,
    },
}

impl Error {
    pub fn unplaced(message: impl Into<String>) -> Box<Self> {
        Box::new(Self::Unplaced(message.into()))
    }

    /// Points at `span`, and at the `callers` that lead there, unless this has a place already.
    pub fn at(self, span: Span, callers: impl Iterator<Item = Span>) -> Diagnostic {
        match self {
            Self::Placed(diagnostic) => diagnostic,
            Self::Unplaced(message) => Diagnostic::error(span, message).with_callers(callers),
            Self::WriteToHostData { call } => write_to_host_data(call, Some(span)),
        }
    }
}

impl From<Diagnostic> for Box<Error> {
    fn from(diagnostic: Diagnostic) -> Self {
        Box::new(Error::Placed(diagnostic))
    }
}
