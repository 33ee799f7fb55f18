//! Decides whose job a command line is, and runs ours.

use hlslc::{Artifact, FileLoader, Options};

use crate::arguments::CommandLine;
use crate::com::original::Library;
use crate::com::{Code, Out, Outcome, Unknown};
use crate::original;
use crate::result::OperationResult;

/// The outputs that a result has without an option for them, as far as they apply.
const ALWAYS: [Artifact; 5] =
    [Artifact::Messages, Artifact::ShaderHash, Artifact::Reflection, Artifact::RootSignature, Artifact::Pdb];

pub enum Job {
    Ours(Box<Options>),
    HandedOver(Library),
    Refused(OperationResult),
}

impl Job {
    pub fn of(line: &CommandLine) -> Self {
        let refuse =
            |text| Self::Refused(OperationResult::refusal(Code::INVALID_ARGUMENT, &format!("error: {text}\n")));
        match Options::parse_for_dxcompiler(&line.0) {
            Ok(options) => Self::Ours(Box::new(ALWAYS.into_iter().fold(options, Options::with))),
            Err(error) => match hlslc::original::reason(&line.0) {
                Some(reason) => original::library(&reason).map_or_else(refuse, Self::HandedOver),
                None => refuse(error.to_string()),
            },
        }
    }

    /// For a caller who is not known to take a PDB. As in DXC, the container then keeps the debug information of `-Zi`.
    pub fn embedding_debug(mut line: CommandLine) -> Self {
        match Self::of(&line) {
            Self::Ours(options) if has_option(&options, "Zi") && !has_option(&options, "Qstrip_debug") => {
                line.0.push("-Qembed_debug".to_owned());
                Self::of(&line)
            }
            job => job,
        }
    }

    /// Gives the result of `ours`, or leaves `out` to `hand_over`.
    pub fn finish(
        self,
        out: Out<Option<Unknown>>,
        ours: impl FnOnce(&Options) -> Result<OperationResult, Code>,
        hand_over: impl FnOnce(Library, Out<Option<Unknown>>) -> Outcome,
    ) -> Outcome {
        match self {
            Self::Ours(options) => out.give(ours(&options).map(Unknown::new)),
            Self::HandedOver(library) => hand_over(library, out),
            Self::Refused(result) => out.set(Some(Unknown::new(result))),
        }
    }
}

pub fn has_option(options: &Options, name: &str) -> bool {
    options.arguments().iter().any(|(given, _)| given == name)
}

/// Compiles `input`, or else the files that the options name.
pub fn run(options: &Options, input: Option<&[u8]>, files: impl FileLoader) -> OperationResult {
    let compiler = hlslc::Compiler::new(files);
    let output = input.map_or_else(|| compiler.compile(options), |input| compiler.compile_source(options, input));
    OperationResult::of(options, &output)
}
