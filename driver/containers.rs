//! The jobs whose input is a container: `-dumpbin` and `-link`.

use std::borrow::Cow;

use dxil::container::{self, Container};

use super::compile::Failure;
use super::options::Action;
use super::package::{package, read};
use super::{FileLoader, Options, Output};

/// Runs the job on `input`, or on the files that the options name.
pub(crate) fn run(
    options: &Options,
    input: Option<&[u8]>,
    loader: &dyn FileLoader,
    output: &mut Output,
) -> Result<(), Failure> {
    if let (Action::Link, Some(model)) = (options.action, options.settings.model()) {
        return super::link::run(options, model, loader, output);
    }
    let bytes = input.map_or_else(|| read(&options.input, loader).map(Cow::Owned), |bytes| Ok(Cow::Borrowed(bytes)))?;
    let bytes = if dxil::debug::is_pdb(&bytes) { Cow::Owned(dxil::debug::pdb_container(&bytes)?) } else { bytes };
    package(options, Container::parse(&bytes)?, container::is_signed(&bytes), loader, output)
}
