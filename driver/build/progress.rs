//! What a build prints: progress, each distinct message once, and a summary.

use std::collections::HashSet;
use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};

use super::jobs::{Job, label};
use super::worker::{Finished, Origin};
use super::{Build, Results};
use crate::driver::cli::{print, print_error};
use crate::driver::message::MessageFormat;
use crate::driver::{Location, Message, Severity};

/// How many failed shaders the summary names.
const NAMED_FAILURES: usize = 10;

pub(super) struct Progress {
    format: MessageFormat,
    is_quiet: bool,
    /// Hidden unless the standard error is a terminal; it counts the jobs all the same.
    bar: ProgressBar,
    total: usize,
    start: Instant,
    shown: Mutex<HashSet<(Severity, Option<Location>, String)>>,
}

/// Formats for programs go to the standard output, where progress does not mix with them.
pub(super) fn show(message: &Message, format: MessageFormat) {
    match format {
        MessageFormat::Json | MessageFormat::Github => drop(print(message.format(format).as_bytes())),
        _ => print_error(&message.format(format)),
    }
}

impl Progress {
    pub fn new(total: usize, build: &Build) -> Self {
        let has_bar = std::io::stderr().is_terminal() && !build.quiet;
        let bar = if has_bar { ProgressBar::new(total as u64) } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template("[{bar:30}] {pos}/{len} {wide_msg}").expect("the template is valid");
        Self {
            format: build.message_format,
            is_quiet: build.quiet,
            bar: bar.with_style(style.progress_chars("=> ")),
            total,
            start: Instant::now(),
            shown: Mutex::default(),
        }
    }

    pub fn finish_job(&self, job: &Job, finished: &Finished) {
        let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        self.bar.inc(1);
        if !self.bar.is_hidden() {
            self.bar.set_message(job.label());
        } else if finished.origin != Origin::Cached && !self.is_quiet {
            let verb = if finished.has_succeeded() { "built" } else { "could not build" };
            print_error(&format!("[{}/{}] {verb} {}\n", self.bar.position(), self.total, job.label()));
        }
        for message in &finished.messages {
            let message = message.clone().within(&job.directory);
            if shown.insert((message.severity, message.location.clone(), message.text.clone())) {
                self.bar.suspend(|| show(&message.with_note(format!("first seen in {}", job.label())), self.format));
            }
        }
    }

    /// Shows the `messages` about the whole build, and then how it went.
    pub fn summarize(&self, results: &Results, messages: &[Message], broken_pipelines: &[&str]) {
        self.bar.finish_and_clear();
        messages.iter().for_each(|message| show(message, self.format));
        if self.is_quiet {
            return;
        }
        let (succeeded, failed): (Vec<_>, Vec<_>) =
            results.plan.jobs.iter().zip(results.finished).partition(|(_, result)| result.has_succeeded());
        let from = |origin| succeeded.iter().filter(move |(_, result)| result.origin == origin);
        let mut text = String::new();

        let mut compiled: Vec<_> = from(Origin::Compiled).collect();
        compiled.sort_by_key(|(_, result)| std::cmp::Reverse(result.time));
        for (job, result) in compiled.iter().take(results.build.slowest.unwrap_or(0)) {
            text += &format!("{:9.1} ms  {}\n", result.time.as_secs_f64() * 1e3, job.label());
        }
        text += &list_failures("Failed", failed.iter().map(|(job, _)| job.id.as_str()));
        text += &list_failures("Failed pipelines", broken_pipelines.iter().copied());
        let twins = from(Origin::Twin).count();
        let cached = from(Origin::Cached).count();
        let seconds = self.start.elapsed().as_secs_f64();
        text += &format!(
            "{} compiled, {twins} identical, {cached} cached, {} failed in {seconds:.2} s\n",
            compiled.len(),
            failed.len()
        );
        print_error(&text);
    }
}

/// A line with the first names, if there are any.
fn list_failures<'a>(heading: &str, names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = match names.len() {
        0 => return String::new(),
        1..=NAMED_FAILURES => String::new(),
        count => format!(" and {} more", count - NAMED_FAILURES),
    };
    let names: Vec<String> = names.take(NAMED_FAILURES).map(label).collect();
    format!("{heading}: {}{more}\n", names.join(", "))
}
