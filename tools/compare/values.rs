//! The checks that execute shaders: `values` and `planted`.

use std::cell::LazyCell;
use std::hash::BuildHasher;
use std::{fs, io};

use dxil::program::Resources;
use hlslc_jobs::Job;
use interpreter::Shader;
use rustc_hash::FxBuildHasher;

use crate::compile::compile;
use crate::judge::{Evidence, Reference, Verdict, judge};
use crate::plant::Miscompile;
use crate::{COMPILE_LIMIT, Options, Report};

/// Compares every job's results with those of DXC's output.
pub fn compare(jobs: &[Job], options: &Options, report: &mut Report) -> io::Result<()> {
    let mut judged: Vec<Evidence> = Vec::new();
    for job in jobs {
        let Some((ours, reference)) = load(job, options, report)? else { continue };
        match judge(&ours, &reference, options.rounds) {
            Verdict::Agrees(evidence) => {
                let Evidence { values, excused, coverage } = evidence;
                let detail = format!("{values} values, {excused} excused, {:.0}% executed", 100.0 * coverage);
                report.note("agrees", job, &detail);
                judged.push(evidence);
            }
            Verdict::Trivial => report.note("trivial", job, ""),
            Verdict::Open(reason) => report.note("not judged", job, &reason),
            Verdict::Differs(how) => report.fail("DIFFERS", job, &how),
        }
    }
    if !judged.is_empty() {
        let total = |count: fn(&Evidence) -> usize| judged.iter().map(count).sum::<usize>();
        let coverage = judged.iter().map(|evidence| evidence.coverage).sum::<f64>() / judged.len() as f64;
        let values = total(|evidence| evidence.values);
        let excused = total(|evidence| evidence.excused);
        println!("{values} values agree, {excused} are excused; {:.1}% of a job's instructions ran", 100.0 * coverage);
    }
    Ok(())
}

/// Spoils one instruction, chosen at random, of every job that agrees, and compares again.
pub fn plant(jobs: &[Job], options: &Options, report: &mut Report) -> io::Result<()> {
    for job in jobs {
        let Some((ours, reference)) = load(job, options, report)? else { continue };
        let chosen = fastrand::Rng::with_seed(FxBuildHasher.hash_one(&job.id)).choice(Miscompile::all(&ours));
        match (chosen, judge(&ours, &reference, options.rounds)) {
            (Some(miscompile), Verdict::Agrees(_)) => {
                let verdict = judge(&miscompile.apply(&ours), &reference, options.rounds);
                let label = if matches!(verdict, Verdict::Differs(_)) { "caught" } else { "missed" };
                report.note(label, job, &miscompile.describe(&ours));
            }
            _ => report.note("left out", job, ""),
        }
    }
    Ok(())
}

/// Our shader and DXC's; `None`, with a line in the report, if either compiler gives none.
fn load<'a>(job: &'a Job, options: &'a Options, report: &mut Report) -> io::Result<Option<(Shader, Reference<'a>)>> {
    let Ok(optimized) = Shader::load(&compile_with_dxc(job, &[], options)?) else {
        report.note("no reference", job, "dxc gives no container");
        return Ok(None);
    };
    let compiled = compile(&job.with(&options.with), &options.compiler, &options.sources, COMPILE_LIMIT)?;
    let ours = match Shader::load(&compiled.container) {
        Ok(ours) => ours,
        Err(fault) => {
            let reason = if compiled.container.is_empty() { compiled.first_error() } else { fault.to_string() };
            report.fail("NOT COMPILED", job, &reason);
            return Ok(None);
        }
    };
    let resources = optimized.program.resources.clone();
    let ours = with_registers_of(ours, &resources);
    let unoptimized = move || {
        let container = compile_with_dxc(job, &["-Od"], options).ok()?;
        Some(with_registers_of(Shader::load(&container).ok()?, &resources))
    };
    Ok(Some((ours, Reference { optimized, unoptimized: LazyCell::new(Box::new(unoptimized)) })))
}

/// Automatic registers depend on which resources an optimiser finds unused, so resources are matched by name.
fn with_registers_of(mut shader: Shader, other: &Resources) -> Shader {
    for (_, resource) in shader.program.resources.iter().filter(|(_, resource)| !resource.name.is_empty()) {
        let mut twins = other[resource.properties.class].iter().filter(|twin| twin.name == resource.name);
        // Buffers that share a name keep their registers.
        if let (Some(twin), None) = (twins.next(), twins.next()) {
            shader.rebound.insert((resource.properties.class, resource.binding), twin.binding);
        }
    }
    shader
}

/// DXC's container, which is kept for later runs. It is empty if DXC fails.
fn compile_with_dxc(job: &Job, more: &[&str], options: &Options) -> io::Result<Vec<u8>> {
    let name = format!("{}{}.dxil", job.id.replace(['/', '\\', ':'], "+"), more.concat());
    let kept = options.keep.as_ref().map(|folder| (folder, folder.join(name)));
    if let Some(container) = kept.as_ref().and_then(|(_, path)| fs::read(path).ok()) {
        return Ok(container);
    }
    let container = compile(&job.with(more), &options.dxc, &options.sources, COMPILE_LIMIT)?.container;
    if let Some((folder, path)) = kept {
        fs::create_dir_all(folder)?;
        let partial = tempfile::NamedTempFile::new_in(folder)?;
        fs::write(&partial, &container)?;
        partial.persist(path)?;
    }
    Ok(container)
}
