//! Lists the functions that compiles run, so that the linker can put them side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use hlslc_jobs::Job;

use crate::process::{Bench, compile, run};

/// `17h`, 16 digits and `E`.
const HASH_LENGTH: usize = 20;

/// The text of `ffi/link_order.txt`. Functions that about as many jobs run make a paragraph, the commonest first.
pub fn measure(bench: &Bench, jobs: &[Job]) -> Result<String> {
    let mut counts = BTreeMap::<String, usize>::new();
    for job in jobs {
        for name in functions_in(&trace(bench, job).with_context(|| format!("in job {}", job.id))?) {
            *counts.entry(name).or_default() += 1;
        }
    }
    let mut names: Vec<_> = counts.into_iter().filter(|&(_, count)| count > 1).collect();
    let rarity = |&(_, count): &(String, usize)| (jobs.len() / count).ilog2();
    names.sort_by_key(rarity);
    let mut text = "# Written by ./x bench --link-order; see docs/performance.md.\n".to_owned();
    for paragraph in names.chunk_by(|a, b| rarity(a) == rarity(b)) {
        text.push('\n');
        text.extend(paragraph.iter().flat_map(|(name, _)| [name, "\n"]));
    }
    Ok(text)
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

/// Leaves out what is no symbol. The hash that ends a name of Rust's differs between builds, and becomes `*`.
fn functions_in(trace: &str) -> BTreeSet<String> {
    let lasting = |name: &str| match name.rmatch_indices("17h").find(|&(at, _)| name.len() - at >= HASH_LENGTH) {
        Some((at, _)) if name.as_bytes()[at + HASH_LENGTH - 1] == b'E' => format!("{}17h*", &name[..at]),
        _ => name.to_owned(),
    };
    let names = trace.lines().filter_map(|line| line.strip_prefix("fn=")?.split('\'').next());
    names.filter(|name| !name.starts_with(['0', '('])).map(lasting).collect()
}

#[test]
fn only_lasting_names_are_listed() {
    let trace = "fn=_ZN4llvm5Value4dumpEv'2\n0 5\ncfn=free\nfn=_ZN4hlsl5lexer3lex17hc08f49df720435cbE\nfn=_RNvCs1_3std\n\
                 fn=(below main)\nfn=0x00000000012bc350\nfn=malloc\nfn=_ZN4llvm5Value4dumpEv\n";
    assert_eq!(
        Vec::from_iter(functions_in(trace)),
        ["_RNvCs1_3std", "_ZN4hlsl5lexer3lex17h*", "_ZN4llvm5Value4dumpEv", "malloc"]
    );
}
