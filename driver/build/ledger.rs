//! The ledger of an output folder: which manifest wrote which file, with what contents.
//!
//! It has one JSON line for each claim. A build appends a claim before it writes the file, so that a kill loses track of
//! nothing, and rewrites the ledger when it ends. Builds that share the folder take turns, by a lock.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::PRIVATE_FOLDER;
use super::cache::Digest;
use crate::driver::cli::print_error;
use crate::driver::paths::{folder_of, resolve};
use crate::driver::write;

/// A manifest, or a list of jobs.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Owner {
    /// As seen from the output folder. `None` if only an index spoke of it, by its name.
    pub folder: Option<String>,
    pub name: String,
}

/// Where the name of a file comes from.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Naming {
    /// A job's argument. The file is the user's to remove.
    #[default]
    ByArgument,
    /// The job's id. The file goes when the job no longer makes it.
    ById,
    /// The command line. The file has the bindings of all jobs, and the claim has no id.
    Bindings,
}

/// That a job wrote a file, or is about to.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Claim {
    pub owner: Owner,
    pub id: String,
    /// As seen from the output folder.
    pub file: String,
    /// `None` for the container of a job that has made none.
    pub digest: Option<Digest>,
    #[serde(default)]
    pub naming: Naming,
    /// The process of a build that has not ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub process: Option<u32>,
}

pub(super) struct Ledger {
    path: PathBuf,
    /// The contents when the lock was taken, if there was a ledger.
    earlier: Option<Vec<u8>>,
    appender: Mutex<()>,
    _lock: Option<File>,
}

pub(super) fn path(out: &Path) -> PathBuf {
    out.join(PRIVATE_FOLDER).join("outputs.jsonl")
}

impl Owner {
    pub fn path(&self, out: &Path) -> Option<PathBuf> {
        Some(out.join(self.folder.as_ref()?).join(&self.name))
    }
}

impl Claim {
    /// Whether the file is still the one that was written.
    pub fn holds(&self, out: &Path) -> bool {
        let path = out.join(&self.file);
        self.digest.is_some_and(|digest| path.is_file() && fs::read(&path).is_ok_and(|it| Digest::of(&it) == digest))
    }
}

impl Ledger {
    /// Waits until no other build uses the folder.
    pub fn open(out: &Path) -> Self {
        let path = path(out);
        // A folder that is read-only, or on a file system without locks, is used all the same.
        let _ = fs::create_dir(folder_of(&path));
        let lock = File::options().write(true).create(true).truncate(false).open(path.with_file_name("lock")).ok();
        if let Some(lock) = lock.as_ref().filter(|lock| matches!(lock.try_lock(), Err(TryLockError::WouldBlock))) {
            print_error("Waiting for another build into the same folder\n");
            let _ = lock.lock();
        }
        Self { earlier: fs::read(&path).ok(), path, appender: Mutex::default(), _lock: lock }
    }

    /// Whether hlslc has built into the folder before.
    pub fn exists(&self) -> bool {
        self.earlier.is_some()
    }

    /// A damaged line only leaves a file that is never removed.
    pub fn claims(&self) -> Vec<Claim> {
        let lines = self.earlier.iter().flat_map(|bytes| bytes.split(|&byte| byte == b'\n'));
        lines.filter_map(|line| serde_json::from_slice(line).ok()).collect()
    }

    /// If this fails, so does the writing of the files, which is reported.
    pub fn append(&self, claims: &[Claim]) {
        // The last line can have been cut short.
        let lines = ["\n", &to_lines(claims)].concat();
        let _turn = self.appender.lock().unwrap_or_else(PoisonError::into_inner);
        let _ =
            File::options().append(true).create(true).open(&self.path).and_then(|mut it| it.write_all(lines.as_ref()));
    }

    pub fn replace(&self, claims: &[Claim]) -> Result<(), String> {
        let lines = to_lines(claims);
        if fs::read(&self.path).is_ok_and(|now| now == lines.as_bytes()) {
            return Ok(());
        }
        write::write_own(&self.path, lines.as_bytes())
    }
}

fn to_lines(claims: &[Claim]) -> String {
    claims.iter().map(|claim| serde_json::to_string(claim).expect("a claim has no maps") + "\n").collect()
}

/// Removes the temporary files of the builds that were killed, whose claims still name a process.
pub(super) fn remove_abandoned(out: &Path, claims: &mut [Claim]) {
    let mut killed = HashSet::new();
    let mut folders = HashSet::new();
    for claim in claims {
        if let Some(process) = claim.process.take() {
            killed.insert(process);
            let files = [resolve(&out.join(&claim.file)), super::index::path(out), path(out)];
            folders.extend(files.map(|file| folder_of(&file).to_owned()));
        }
    }
    for entry in folders.iter().flat_map(fs::read_dir).flatten().flatten() {
        if write::writer_of_temporary(&entry.path()).is_some_and(|process| killed.contains(&process)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
