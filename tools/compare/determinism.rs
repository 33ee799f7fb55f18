//! Builds the same jobs in several ways, which must all give the same bytes.

use std::path::Path;
use std::process::Stdio;
use std::{fs, io};

use dxil::container::{Container, Part};
use hlslc_jobs::Job;

use tempfile::TempDir;

use crate::compile::compile;
use crate::{COMPILE_LIMIT, Options, Report};

/// The parts that may name the output file or the folder of the sources, or a digest of something that does.
const DEBUG_PARTS: [Part; 5] = [Part::DEBUG_PROGRAM, Part::DEBUG_NAME, Part::SOURCE_INFO, Part::PDB_INFO, Part::HASH];

/// Compares a process for each job with one batch on one thread, one on eight, and one on a copy of the sources.
pub fn check(jobs: &[Job], options: &Options, report: &mut Report) -> io::Result<()> {
    let copy = options.copy.as_deref().ok_or_else(|| io::Error::other("this check needs --copy"))?;
    let jobs: Vec<Job> = jobs.iter().map(|job| job.with(&options.with)).collect();
    let batch = |sources, threads| build(&jobs, &options.compiler, sources, threads);
    let serial = batch(&options.sources, 1)?;
    let parallel = batch(&options.sources, 8)?;
    let moved = batch(copy, 2)?;
    for (number, job) in jobs.iter().enumerate() {
        let alone = compile(job, &options.compiler, &options.sources, COMPILE_LIMIT)?.container;
        let built = |batch: &TempDir| fs::read(batch.path().join(format!("{number}.dxil"))).unwrap_or_default();
        let [serial, parallel, moved] = [&serial, &parallel, &moved].map(built);
        if parallel != serial {
            report.fail("DIFFERS", job, "in a batch on eight threads");
        } else if without_debug_parts(&alone) != without_debug_parts(&serial) {
            report.fail("DIFFERS", job, "in a process of its own");
        } else if without_debug_parts(&moved) != without_debug_parts(&serial) {
            report.fail("DIFFERS", job, "in the copy of the sources");
        } else if alone.is_empty() {
            report.note("rejected", job, "");
        } else if alone == serial && moved == serial {
            report.note("identical", job, "");
        } else {
            report.note("identical but for debug paths", job, "");
        }
    }
    Ok(())
}

/// The folder of a batch's outputs, which are named by their positions in `jobs`.
fn build(jobs: &[Job], compiler: &Path, sources: &Path, threads: usize) -> io::Result<TempDir> {
    let out = tempfile::tempdir()?;
    let list = out.path().join("jobs.jsonl");
    let line = |(number, job): (usize, &Job)| {
        let job = Job { id: number.to_string(), cwd: std::path::absolute(job.folder(sources))?, ..job.clone() };
        Ok(serde_json::to_string(&job)? + "\n")
    };
    fs::write(&list, jobs.iter().enumerate().map(line).collect::<io::Result<String>>()?)?;
    let mut command = hlslc_jobs::command(compiler);
    command.args(["build", "-j", &threads.to_string(), "--jobs"]).arg(&list).arg("--out").arg(out.path());
    // A job that fails shows as a missing file.
    command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    Ok(out)
}

fn without_debug_parts(bytes: &[u8]) -> Container {
    let mut container = Container::parse(bytes).unwrap_or_default();
    for part in DEBUG_PARTS {
        container.remove(part);
    }
    container
}
