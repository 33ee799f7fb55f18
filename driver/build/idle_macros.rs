//! Finds the permutation macros that change no output: typos, and `#ifdef` on a macro that is always defined.

use std::collections::HashMap;
use std::sync::Arc;

use dxil::container::{Container, Part};

use super::Results;
use super::cache::Digest;
use super::jobs::Job;
use super::manifest::{Axis, ON};
use super::worker::Finished;
use crate::driver::Message;

/// The parts that record the arguments, or a hash of them, and so differ whether or not a macro has an effect.
const DEBUG_PARTS: [Part; 6] =
    [Part::DEBUG_PROGRAM, Part::DEBUG_NAME, Part::SOURCE_INFO, Part::PDB_INFO, Part::HASH, Part::PRIVATE];

/// What is equal for two objects that differ only in their debug information.
pub(super) fn program_digest(object: &[u8]) -> Digest {
    let Ok(parts) = Container::locate_parts(object) else { return Digest::of(object) };
    Digest::of_parts(parts.into_iter().filter(|(part, _)| !DEBUG_PARTS.contains(part)).map(|(_, data)| data))
}

/// A macro need only matter to one of the sources and entry points of its `[[shader]]`.
pub(super) fn report(results: &Results) -> Vec<Message> {
    let jobs: Vec<(&Job, &Finished)> = results.plan.jobs.iter().zip(results.finished.iter().copied()).collect();
    let mut messages = Vec::new();
    for table in jobs.chunk_by(|(first, _), (second, _)| Arc::ptr_eq(&first.axes, &second.axes)) {
        if table.iter().all(|(_, finished)| finished.program.is_some()) {
            for (name, axis) in table[0].0.axes.iter().filter(|(name, _)| is_idle(name, table)) {
                let text = format!("the macro `{name}` changes no output");
                messages.extend(results.list.warning(axis.origin.clone(), text, advice(name, axis)));
            }
        }
    }
    messages
}

/// Whether some jobs differ in this macro alone, and all that do have one program.
fn is_idle(name: &str, jobs: &[(&Job, &Finished)]) -> bool {
    let mut programs = HashMap::new();
    for (job, finished) in jobs {
        let others: Vec<_> = job.permutation.iter().filter(|(other, _)| *other != name).collect();
        if *programs.entry((&job.name, others)).or_insert(finished.program) != finished.program {
            return false;
        }
    }
    programs.len() < jobs.len()
}

fn advice(name: &str, axis: &Axis) -> String {
    let is_on_or_off = axis.values.len() == 2 && axis.values.iter().any(|value| value == ON);
    if is_on_or_off && !axis.is_switch {
        format!("check its spelling; if the source tests it with `#ifdef`, write `switches = [\"{name}\"]`")
    } else {
        "check its spelling, or remove it".to_owned()
    }
}
