//! Cuts shaders short, as an editor does that saves too early. The compiler must neither crash nor hang.

use std::time::Duration;
use std::{fs, io};

use hlslc_jobs::Job;

use crate::compile::compile;
use crate::{Options, Report};

const CUTS: usize = 20;
const TIME_LIMIT: Duration = Duration::from_secs(20);

/// Compiles every job with its input cut at evenly spaced bytes.
pub fn check(jobs: &[Job], options: &Options, report: &mut Report) -> io::Result<()> {
    let scratch = tempfile::tempdir()?;
    let shortened = scratch.path().join("shortened.hlsl");
    for job in jobs {
        let mut job = job.clone();
        let input = std::path::absolute(job.folder(&options.sources).join(job.args.pop().unwrap_or_default()))?;
        let source = fs::read(&input).map_err(|error| io::Error::other(format!("{}: {error}", input.display())))?;
        // Includes are looked for beside the input first.
        let beside = input.parent().unwrap_or(&input).to_string_lossy();
        job.args.splice(..0, ["-I".to_owned(), beside.into_owned()]);
        let job = job.with(&options.with).with(&[shortened.to_string_lossy()]);
        for length in (1..=CUTS).map(|cut| source.len() * cut / (CUTS + 1)) {
            fs::write(&shortened, &source[..length])?;
            let compiled = compile(&job, &options.compiler, &options.sources, TIME_LIMIT)?;
            let detail = format!("{length} bytes: {}", compiled.first_error());
            match compiled.status.map(|status| status.code()) {
                Some(Some(0)) => report.note("compiled", &job, &detail),
                Some(Some(1)) => report.note("rejected", &job, &detail),
                Some(_) => report.fail("CRASHED", &job, &detail),
                None => report.fail("HUNG", &job, &detail),
            }
        }
    }
    Ok(())
}
