//! The compile sequence for a module of LLVM IR: import and passes, up to the unit that `finish` takes over.

use std::borrow::Cow;

use hlsl::{Diagnostic, Group, SourceText, Span};

use super::company::Company;
use super::compile::Failure;
use super::finish::Job;
use super::options::Action;
use super::package::read;
use super::{FileLoader, Options, Output};
use crate::ffi::{self, OwnedModule};
use crate::import::llvm::{self, Source};
use crate::ir::Locations;
use crate::passes;

/// Compiles `input`, or else the file that the options name.
pub(super) fn run(
    options: &Options,
    input: Option<&[u8]>,
    loader: &dyn FileLoader,
    output: &mut Output,
) -> Result<(), Failure> {
    let bytes = input.map_or_else(|| read(&options.input, loader).map(Cow::Owned), |bytes| Ok(Cow::Borrowed(bytes)))?;
    if options.action == Action::ListDependencies {
        return Ok(());
    }
    let bytes = decoded(&bytes);
    let mut job = Job::new(options, loader, output, Company::Others);
    let module = parse(&options.input, &bytes).map_err(Failure::Rejected)?;
    job.end_stage("read");
    let result = ffi::catch_fatal_error(|| compile(&mut job, &module, str::from_utf8(&bytes).unwrap_or_default()));
    job.report_unplaced();
    result.map(|()| job.report_times())
}

/// Bitcode as it is, and text in UTF-8, which is all that LLVM reads.
pub(super) fn decoded(bytes: &[u8]) -> Cow<'_, [u8]> {
    // Plain bitcode, and bitcode in a wrapper.
    if bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B") {
        return bytes.into();
    }
    SourceText::decode(bytes).as_str().as_bytes().to_vec().into()
}

/// LLVM's readers take some faults of their input for fatal errors.
fn parse(name: &str, bytes: &[u8]) -> Result<OwnedModule, String> {
    ffi::try_fatal_error(|| llvm::parse(name, bytes))
        .unwrap_or_else(|reason| Err(format!("{name} is not valid: {reason}")))
}

fn compile(job: &mut Job, module: &OwnedModule, text: &str) -> Result<(), Failure> {
    let options = job.options;
    let about_file = |problem: String| Failure::rejected(format!("{}: {problem}", options.input));
    let file = (options.input.as_str(), text);
    let source = Source::read(module, options.settings.model(), options.named_entry()).map_err(about_file)?;
    job.end_stage("inline");

    let report = passes::prepare_foreign(module, &source.functions, &options.inspection.tracing);
    let report = report.map_err(|failure| job.fail(failure, &Locations::Module { file, table: &source.locations }))?;
    job.end_stage("prepare");
    job.show(&report);

    let mut warnings = Vec::new();
    let unit = source.translate(&options.settings, file, &mut warnings).map_err(about_file)?;
    job.end_stage("import");
    let about_signature = |text| Diagnostic::warning(Group::InlineAsm, Span::default(), format!("{}: {text}", file.0));
    job.diagnostics.extend(warnings.into_iter().map(about_signature));
    if options.action == Action::Check { Ok(()) } else { job.finish(unit).map(drop) }
}
