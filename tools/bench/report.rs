//! The figures, as Markdown.

use std::{fs, thread};

use crate::batch::Builds;
use crate::jobs::group;
use crate::library::Call;
use crate::scaling::Growth;
use crate::single::Timed;

/// In smaller shaders, one instruction more is a large ratio.
const SMALL_SHADER: f64 = 100.0;

fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

fn table(heading: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rule = format!("---{}", " | ---:".repeat(heading.matches('|').count()));
    [heading.to_owned(), rule].into_iter().chain(rows).map(|row| format!("| {row} |\n")).collect::<String>() + "\n"
}

pub fn setting(ours: &str, theirs: &str, repeats: u32) -> String {
    let processors = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = processors.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim()));
    let model = model.unwrap_or("an unknown processor");
    let cores = thread::available_parallelism().map_or(1, usize::from);
    format!("`{ours}` beside `{theirs}`, on {cores} cores of {model}. Runs of each command: {repeats}.\n\n")
}

pub fn single(timed: &[Timed], left_out: usize) -> String {
    let groups = timed.chunk_by(|a, b| group(a.job) == group(b.job)).map(|jobs| summary(group(jobs[0].job), jobs));
    let heading =
        "Jobs | Count | Speed-up, mean | Speed-up, total | Speed-up, least | Memory, mean | Instructions, mean";
    let mut text = format!("### One process a job\n\n{}", table(heading, groups.chain([summary("**All**", timed)])));
    let growth = |it: &Timed| it.ours.instructions / it.theirs.instructions;
    let large = timed.iter().filter(|it| it.theirs.instructions > SMALL_SHADER);
    if let Some(worst) = large.max_by(|a, b| growth(a).total_cmp(&growth(b))) {
        let ratio = growth(worst);
        let id = &worst.job.id;
        text += &format!("Above {SMALL_SHADER} instructions, the greatest ratio is {ratio:.2}, in `{id}`.\n");
    }
    text + &format!("Jobs left out because a compiler fails: {left_out}.\n\n")
}

fn summary(name: &str, timed: &[Timed]) -> String {
    let mean = |ratio: fn(&Timed) -> f64| geometric_mean(timed.iter().map(ratio));
    let sum = |seconds: fn(&Timed) -> f64| timed.iter().map(seconds).sum::<f64>();
    format!(
        "{name} | {} | {:.1} | {:.1} | {:.1} | {:.2} | {:.3}",
        timed.len(),
        mean(|it| it.speed_up()),
        sum(|it| it.theirs.cost.seconds) / sum(|it| it.ours.cost.seconds),
        timed.iter().map(Timed::speed_up).fold(f64::MAX, f64::min),
        mean(|it| it.ours.cost.bytes / it.theirs.cost.bytes),
        mean(|it| it.ours.instructions / it.theirs.instructions),
    )
}

pub fn stages(timed: &[Timed]) -> String {
    let mut sums: Vec<(&str, f64)> = vec![];
    for (name, seconds) in timed.iter().flat_map(|it| &it.stages) {
        match sums.iter_mut().find(|(known, _)| known == name) {
            Some((_, sum)) => *sum += seconds,
            None => sums.push((name, *seconds)),
        }
    }
    let total: f64 = sums.iter().map(|(_, sum)| sum).sum();
    let row = |(name, sum): (&str, f64)| {
        format!("{name} | {:.2} | {:.0}%", sum * 1e3 / timed.len() as f64, sum * 100.0 / total)
    };
    format!("### Where hlslc's time goes\n\n{}", table("Stage | ms a job | Share", sums.into_iter().map(row)))
}

pub fn library(calls: &[Call]) -> String {
    let row = |name: &str, calls: &[Call]| {
        let mean = geometric_mean(calls.iter().map(|call| call.theirs / call.ours));
        let sum = |seconds: fn(&Call) -> f64| calls.iter().map(seconds).sum::<f64>();
        format!("{name} | {} | {mean:.1} | {:.1}", calls.len(), sum(|call| call.theirs) / sum(|call| call.ours))
    };
    let groups = calls.chunk_by(|a, b| group(a.job) == group(b.job)).map(|calls| row(group(calls[0].job), calls));
    let rows = groups.chain([row("**All**", calls)]);
    format!("### The library\n\n{}", table("Jobs | Count | Speed-up, mean | Speed-up, total", rows))
}

pub fn batch(&Builds { theirs, one_thread, two_threads, unchanged }: &Builds) -> String {
    let rows = [
        format!("dxc, two at a time | {theirs:.2} |"),
        format!("`hlslc build`, two threads | {two_threads:.2} | {:.1} times as fast as dxc", theirs / two_threads),
        format!("`hlslc build`, one thread | {one_thread:.2} | two are {:.2} times as fast", one_thread / two_threads),
        format!(
            "`hlslc build`, nothing changed | {unchanged:.3} | {:.1}% of a cold build",
            unchanged * 100.0 / two_threads
        ),
    ];
    format!("### Whole builds\n\n{}", table("Build | Seconds | Ratio", rows))
}

pub fn scaling(shapes: &[Growth]) -> String {
    let row = |Growth { name, small, large }: &Growth| {
        let time = large.seconds / small.seconds;
        let memory = large.bytes / small.bytes;
        format!("{name} | {:.0} | {:.0} | {time:.1} | {memory:.1}", small.seconds * 1e3, large.seconds * 1e3)
    };
    format!(
        "### Growth\n\n{}",
        table("Shader | Small, ms | Large, ms | Time ratio | Memory ratio", shapes.iter().map(row))
    )
}

#[test]
fn a_gain_and_an_equal_loss_cancel() {
    assert!((geometric_mean([4.0, 0.25, 8.0].into_iter()) - 2.0).abs() < 1e-12);
}
