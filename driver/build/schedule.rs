//! The order of a build's jobs.
//!
//! What a job reads shows only as it runs. So all are started, and one that comes to a file which another is still to
//! write gives up, and is started again after that one. A job that would replace a file of unknown origin is held back
//! until it is known that no other job reads it.
//!
//! Jobs run in rounds, and see only what earlier rounds made. So what a job does never depends on the threads' timing.

use std::collections::HashSet;
use std::sync::OnceLock;

use super::progress::Progress;
use super::worker::{Attempt, Worker};

/// Runs all jobs, which leaves their results in the worker.
pub(super) fn run(worker: &Worker, progress: &Progress) -> Result<(), String> {
    let finish = |attempt: Attempt| progress.finish_job(&worker.plan.jobs[attempt.index], worker.finish(attempt));
    let mut ready: Vec<usize> = (0..worker.plan.jobs.len()).collect();
    let mut unfinished: Vec<Attempt> = Vec::new();
    while !ready.is_empty() || !unfinished.is_empty() {
        let earlier_rounds: Vec<_> = worker.finished.iter().map(OnceLock::get).collect();
        let attempts = worker.build.in_parallel(&ready, |&index| {
            let attempt = worker.attempt(index, &earlier_rounds);
            if attempt.waits_for.is_some() || attempt.is_held_back() {
                return Some(attempt);
            }
            finish(attempt);
            None
        })?;
        unfinished.extend(attempts.into_iter().flatten());
        let can_go_on = |attempt: &mut Attempt| attempt.waits_for.is_some_and(|maker| worker.is_finished(maker));
        ready = unfinished.extract_if(.., can_go_on).map(|attempt| attempt.index).collect();
        if ready.is_empty() && !unfinished.is_empty() {
            let inputs = worker.all_inputs(&unfinished);
            for mut attempt in take_next(&mut unfinished) {
                attempt.spare(&inputs);
                finish(attempt);
            }
        }
    }
    Ok(())
}

/// The attempts to finish when no job can run.
fn take_next(unfinished: &mut Vec<Attempt>) -> Vec<Attempt> {
    let awaited: HashSet<usize> = unfinished.iter().filter_map(|attempt| attempt.waits_for).collect();
    let holds_others_up = |attempt: &mut Attempt| attempt.waits_for.is_none() && awaited.contains(&attempt.index);
    let urgent: Vec<Attempt> = unfinished.extract_if(.., holds_others_up).collect();
    // Without any, the jobs that still wait are in a circle, and the errors of their attempts stand.
    if urgent.is_empty() { std::mem::take(unfinished) } else { urgent }
}
