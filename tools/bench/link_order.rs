//! Lists the functions of LLVM and the C libraries that compiles run, so that the linker can put them side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use hlslc_jobs::Job;

use crate::process::{Bench, compile, run};

/// The text of `ffi/link_order.txt`. Functions that about as many jobs run stand together, the commonest first.
pub fn measure(bench: &Bench, jobs: &[Job]) -> Result<String> {
    let mut counts = BTreeMap::<String, usize>::new();
    for job in jobs {
        for name in functions_in(&trace(bench, job).with_context(|| format!("in job {}", job.id))?) {
            *counts.entry(name.to_owned()).or_default() += 1;
        }
    }
    let mut names: Vec<_> = counts.into_iter().filter(|&(_, count)| count > 1).collect();
    names.sort_by_key(|&(_, count)| (jobs.len() / count).ilog2());
    let heading = "# Written by ./x bench --link-order; see docs/performance.md.".to_owned();
    Ok(std::iter::once(heading).chain(names.into_iter().map(|(name, _)| name)).map(|line| line + "\n").collect())
}

fn trace(bench: &Bench, job: &Job) -> Result<String> {
    let file = bench.file("callgrind.out");
    let mut traced = job.clone();
    let options = ["--tool=callgrind", "--demangle=no", "--compress-strings=no"].map(str::to_owned);
    let paths = [format!("--callgrind-out-file={}", file.display()), bench.ours.display().to_string()];
    traced.args.splice(..0, options.into_iter().chain(paths));
    run(&mut compile(Path::new("valgrind"), &traced, &bench.file("traced.dxil")))?.context("hlslc fails")?;
    Ok(fs::read_to_string(file)?)
}

/// Leaves out Rust's functions, whose names change with every build, and what is no symbol.
fn functions_in(trace: &str) -> BTreeSet<&str> {
    let is_rust =
        |name: &str| name.starts_with("_R") || name.rsplit_once("17h").is_some_and(|(_, hash)| hash.len() >= 17);
    let names = trace.lines().filter_map(|line| line.strip_prefix("fn=")?.split('\'').next());
    names.filter(|name| !is_rust(name) && !name.starts_with(['0', '('])).collect()
}

#[test]
fn only_lasting_names_are_listed() {
    let trace = "fn=_ZN4llvm5Value4dumpEv'2\n0 5\ncfn=free\nfn=_ZN4hlsl5lexer3lex17hc08f49df720435cbE\nfn=_RNvCs1_3std\n\
                 fn=(below main)\nfn=0x00000000012bc350\nfn=malloc\nfn=_ZN4llvm5Value4dumpEv\n";
    assert_eq!(Vec::from_iter(functions_in(trace)), ["_ZN4llvm5Value4dumpEv", "malloc"]);
}
