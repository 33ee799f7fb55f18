//! `--watch`: waits until the disk would answer one of a build's questions differently.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::sources::Sources;
use crate::driver::paths::resolve;

/// Editors save a file in several steps.
const SETTLING_TIME: Duration = Duration::from_millis(50);
/// Network drives and hard links send no events, so the questions are also asked again after this long without one.
const LEAST_PAUSE: Duration = Duration::from_secs(1);
/// In a large project the pause is longer: this many times as long as the asking.
const PAUSE_RATIO: u32 = 50;

pub(super) fn wait_for_change(sources: &Sources) {
    let (sender, events) = mpsc::channel();
    loop {
        let start = Instant::now();
        // The event can have been a new folder or link, so the watcher is set up anew.
        let _watcher = watch(sources.paths(), sender.clone());
        events.try_iter().for_each(drop);
        if sources.have_changed() {
            return thread::sleep(SETTLING_TIME);
        }
        if events.recv_timeout(LEAST_PAUSE.max(start.elapsed() * PAUSE_RATIO)).is_ok() {
            thread::sleep(SETTLING_TIME);
        }
    }
}

/// Watches every folder on the way to `files`, since any of them can be renamed, or be a link that gets a new target.
fn watch(files: Vec<PathBuf>, sender: Sender<()>) -> notify::Result<RecommendedWatcher> {
    let ways: Vec<PathBuf> =
        files.iter().flat_map(|file| path::absolute(file).into_iter().chain([resolve(file)])).collect();
    let steps: HashSet<&Path> = ways.iter().flat_map(|way| way.ancestors()).collect();
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let names: HashSet<String> = steps.iter().map(|step| name(step)).collect();
    let handler = move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| event.paths.iter().any(|path| names.contains(&name(path)))) {
            let _ = sender.send(());
        }
    };
    let mut watcher = RecommendedWatcher::new(handler, Config::default().with_event_kinds(EventKindMask::CORE))?;
    for folder in steps.into_iter().filter(|step| step.is_dir()) {
        let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
    }
    Ok(watcher)
}
