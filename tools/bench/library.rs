//! The two libraries in one process, in turns. Each job is compiled once, as an engine would.

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result};
use hassle_rs::{Dxc, DxcCompiler, DxcIncludeHandler, DxcLibrary};
use hlslc_jobs::Job;

use crate::process::Bench;

/// The seconds of one job.
pub struct Call<'j> {
    pub job: &'j Job,
    pub ours: f64,
    pub theirs: f64,
}

struct Library {
    compiler: DxcCompiler,
    blobs: DxcLibrary,
    /// It is unloaded after its objects are released.
    _module: Dxc,
}

/// Reads each include from the disk whenever it is asked for, as the default handler does.
struct Disk;

impl DxcIncludeHandler for Disk {
    fn load_source(&mut self, name: String) -> Option<String> {
        fs::read(name).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl Library {
    /// The one that comes with a compiler: beside it, or in `lib` beside its `bin`.
    fn of(program: &Path) -> Result<Self> {
        let name = format!("{}dxcompiler{}", env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX);
        let program = program.canonicalize()?;
        let places: [PathBuf; 2] = [program.with_file_name(&name), program.with_file_name("../lib").join(&name)];
        let path = places.into_iter().find(|path| path.exists());
        let module = Dxc::new(Some(path.with_context(|| format!("{} comes without {name}", program.display()))?))?;
        let library = Self { compiler: module.create_compiler()?, blobs: module.create_library()?, _module: module };
        // What a library sets up only once counts for no job.
        let source = "float4 main(float4 x : X) : SV_Target { return x * x; }";
        let warm_up = library.time("warm-up.hlsl", source, &["-T", "ps_6_0"])?;
        warm_up.map(|_| library).context("a library fails on the simplest shader")
    }

    /// `None` if the compile fails.
    fn time(&self, name: &str, source: &str, arguments: &[&str]) -> Result<Option<f64>> {
        let entry = value_of('E', arguments).unwrap_or("main");
        let profile = value_of('T', arguments).context("the job has no -T")?;
        let start = Instant::now();
        let blob = self.blobs.create_blob_with_encoding_from_str(source)?;
        let result = self.compiler.compile(&blob, name, entry, profile, arguments, Some(&mut Disk), &[]);
        let has_object = result.is_ok_and(|result| result.get_result().is_ok());
        Ok(has_object.then(|| start.elapsed().as_secs_f64()))
    }
}

/// The value of an option such as `-E`, joined to it or not.
fn value_of<'a>(letter: char, arguments: &[&'a str]) -> Option<&'a str> {
    arguments.iter().enumerate().find_map(|(index, word)| match word.strip_prefix('-')?.strip_prefix(letter)? {
        "" => arguments.get(index + 1).copied(),
        joined => Some(joined),
    })
}

/// Leaves out, and names, the jobs that either library fails.
pub fn measure<'j>(bench: &Bench, jobs: &[&'j Job]) -> Result<Vec<Call<'j>>> {
    eprintln!("libraries");
    let libraries = [Library::of(&bench.ours)?, Library::of(&bench.theirs)?];
    let home = env::current_dir()?;
    let mut calls = Vec::new();
    for &job in jobs {
        env::set_current_dir(&job.cwd)?;
        match seconds(&libraries, job).with_context(|| format!("in job {}", job.id))? {
            [Some(ours), Some(theirs)] => calls.push(Call { job, ours, theirs }),
            [ours, _] => {
                eprintln!("{}: left out, since {} fails", job.id, if ours.is_some() { "dxc" } else { "hlslc" })
            }
        }
    }
    env::set_current_dir(home)?;
    Ok(calls)
}

fn seconds([ours, theirs]: &[Library; 2], job: &Job) -> Result<[Option<f64>; 2]> {
    // Microsoft's library refuses this option of the program's.
    let mut arguments: Vec<&str> =
        job.args.iter().map(String::as_str).filter(|word| !word.ends_with("nologo")).collect();
    let input = arguments.iter().rposition(|word| Path::new(word).is_file()).context("no argument is a file")?;
    let name = arguments.remove(input);
    let source = Disk.load_source(name.to_owned()).context("the source cannot be read")?;
    Ok([ours.time(name, &source, &arguments)?, theirs.time(name, &source, &arguments)?])
}
