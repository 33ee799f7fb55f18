//! `./x bench`: times hlslc beside dxc, and reports ratios in Markdown. See docs/performance.md.

mod batch;
mod checkout;
mod jobs;
mod library;
mod link_order;
mod plot;
mod process;
mod report;
mod scaling;
mod shapes;
mod single;

use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use hlslc_jobs::Job;

use process::Bench;

/// The lines between which `--update` puts the report.
const MARKS: [&str; 2] = ["<!-- ./x bench: start -->\n", "<!-- ./x bench: end -->"];

/// Times hlslc beside dxc. Run it on an idle machine.
#[derive(Parser)]
#[command(name = "./x bench")]
struct Options {
    /// Files with one job a line: {"id": …, "args": […], "cwd": …}; by default, those of fourteen public codebases
    lists: Vec<PathBuf>,
    /// Time the shaders of the project's tests, which need no download
    #[arg(long, conflicts_with = "lists")]
    own_shaders: bool,
    /// Microsoft's compiler
    #[arg(long, value_name = "PATH", required_unless_present = "growth")]
    dxc: Option<PathBuf>,
    /// The compiler to time
    #[arg(long, value_name = "PATH", env = "HLSLC")]
    compiler: PathBuf,
    /// For jobs that have "repo": "owner/name" in place of "cwd", the folder that holds each as owner+name
    /// [default: . for your lists; target/bench for the engines, which are fetched into it]
    #[arg(long, value_name = "FOLDER")]
    sources: Option<PathBuf>,
    /// Take only every Nth job
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZero<usize>,
    /// How often to run each command; the fastest run counts
    #[arg(long, value_name = "N", default_value = "2")]
    repeats: NonZero<u32>,
    /// Also time hlslc on generated shaders of two sizes; without --dxc, only that
    #[arg(long)]
    growth: bool,
    /// Put the report in this Markdown file, and the plot beside it
    #[arg(long, value_name = "FILE", requires = "dxc")]
    update: Option<PathBuf>,
    /// Time nothing, but trace the jobs with valgrind and write the list of functions that they run
    #[arg(long, value_name = "FILE", conflicts_with_all = ["growth", "update"])]
    link_order: Option<PathBuf>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let bench = Bench {
        ours: options.compiler.clone(),
        theirs: options.dxc.clone().unwrap_or_default(),
        repeats: options.repeats.get(),
        scratch: tempfile::tempdir()?,
    };
    if options.dxc.is_none() {
        print!("{}", report::scaling(&scaling::measure(&bench)?));
        return Ok(());
    }
    let jobs = chosen_jobs(&options)?;
    if let Some(file) = options.link_order {
        return Ok(fs::write(file, link_order::measure(&bench, &jobs)?)?);
    }

    let mut text = report::setting(&version(&bench.ours)?, &version(&bench.theirs)?, bench.repeats);
    // This comes first, since a child's peak of memory counts as no less than this process's.
    let growth = options.growth.then(|| scaling::measure(&bench)).transpose()?;
    let timed = single::measure(&bench, &jobs)?;
    ensure!(!timed.is_empty(), "no job compiles with both compilers");
    text += &report::single(&timed, jobs.len() - timed.len());
    let plot = options.update.as_ref().map(|page| page.with_extension("svg"));
    if let Some(plot) = &plot {
        plot::draw(&timed, plot)?;
        text += &format!(
            "![Each job's time with hlslc and with dxc]({})\n\n",
            plot.file_name().unwrap_or_default().display()
        );
    }
    text += &report::stages(&timed);
    let compiled: Vec<_> = timed.iter().map(|timed| timed.job).collect();
    text += &report::library(&library::measure(&bench, &compiled)?);
    text += &report::batch(&batch::measure(&bench, &compiled)?);
    text.extend(growth.as_deref().map(report::scaling));
    print!("{text}");
    options.update.map_or(Ok(()), |page| update(&page, &text).with_context(|| format!("in {}", page.display())))
}

fn chosen_jobs(options: &Options) -> Result<Vec<Job>> {
    let sample = |jobs: Vec<Job>| jobs.into_iter().step_by(options.every.get()).collect::<Vec<_>>();
    if options.own_shaders {
        return Ok(sample(jobs::of_project()?));
    }
    if !options.lists.is_empty() {
        return Ok(sample(jobs::of_lists(&options.lists, options.sources.as_deref().unwrap_or(Path::new(".")))?));
    }
    let downloads = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/bench");
    let sources = options.sources.as_ref().unwrap_or(&downloads);
    let jobs = sample(jobs::of_lists(&jobs::engine_lists()?, sources)?);
    checkout::missing(&jobs, sources)?;
    Ok(jobs)
}

fn version(program: &Path) -> Result<String> {
    let output = hlslc_jobs::command(program)
        .arg("--version")
        .output()
        .with_context(|| format!("cannot run {}", program.display()))?;
    Ok(String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or_default().to_owned())
}

fn update(page: &Path, report: &str) -> Result<()> {
    let (text, [start, end]) = (fs::read_to_string(page)?, MARKS);
    let parts = text.split_once(start).and_then(|(before, rest)| Some((before, rest.split_once(end)?.1)));
    let (before, after) = parts.with_context(|| format!("there are no lines `{}` and `{end}`", start.trim()))?;
    Ok(fs::write(page, [before, start, report, end, after].concat())?)
}
