//! The compile sequence: calls each stage in turn, from tokens to a container.

use super::compile::Failure;
use super::source::Unit;
use super::{FileLoader, Options, Output};

pub(super) fn run(
    _options: &Options,
    _unit: &mut Unit,
    _loader: &dyn FileLoader,
    _output: &mut Output,
) -> Result<(), Failure> {
    Err(Failure::Rejected("only preprocessing is supported yet".to_owned()))
}
