//! The HLSL front end: source text in, a typed tree out. It knows nothing of LLVM or DXIL.

mod diagnostic;
mod headers;
mod lexer;
mod preprocess;
mod source;
mod symbol;
mod token;

pub use diagnostic::{Diagnostic, Severity};
pub use preprocess::{
    FileLoader, PreprocessOptions, Preprocessed, WarningControl, WarningPragma, normalize_path, preprocess,
    print_tokens,
};
pub use source::{Expansion, FileId, FileRange, Location, SourceMap, SourceText, Span};
pub use symbol::{Interner, Symbol, sym};
pub use token::{Token, TokenFlags, TokenKind};
