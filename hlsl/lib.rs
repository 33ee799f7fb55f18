//! The HLSL front end: source text in, a typed tree out. It knows nothing of LLVM.

#![deny(missing_docs)]

mod ast;
mod attribute;
pub mod builtins;
mod check;
mod constant;
mod diagnostic;
mod display;
mod headers;
pub mod hir;
mod id;
pub mod interface;
pub mod layout;
mod lexer;
mod limits;
mod nesting;
mod options;
mod parse;
mod precedent;
mod predeclared;
mod preprocess;
mod source;
mod symbol;
mod token;
pub mod types;

pub use check::check;
pub use diagnostic::{Analyses, Diagnostic, Group, GroupFacts, Severity, Shown};
pub use options::{CheckOptions, Version};
pub use precedent::Precedents;
pub use preprocess::{
    FileLoader, PreprocessOptions, Preprocessed, WarningControl, WarningPragma, normalize_path, preprocess,
    print_tokens,
};
pub use source::{Expansion, FileId, FileRange, Location, MacroUses, SourceMap, SourceText, Span};
pub use symbol::{Interner, Symbol, sym};
pub use token::{Token, TokenFlags, TokenKind};
