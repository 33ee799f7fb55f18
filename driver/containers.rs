//! Jobs whose input is a container.

use super::compile::Failure;
use super::{FileLoader, Options, Output};

pub(crate) fn run(_: &Options, _: Option<&[u8]>, _: &dyn FileLoader, _: &mut Output) -> Result<(), Failure> {
    Err(Failure::Rejected("-dumpbin and -link are not supported yet".to_owned()))
}

pub(crate) fn faults(_: &[u8]) -> Vec<String> {
    vec!["validation is not supported yet".to_owned()]
}
