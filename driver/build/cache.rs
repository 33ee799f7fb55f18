//! The cache on disk.
//!
//! It is one flat folder. A *blob* is an output, named by its digest. An *entry* is JSON after a checksum, named by
//! the digest of what it answers. Files appear by renaming and are checked when read, so processes need no locks, and
//! whatever is missing or damaged is a miss.

use std::fmt;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::driver::cli::write::write_through;

/// The folder inside the cache that has this format.
const FORMAT: &str = "v1";
/// Times of last use are kept this exactly, which spares most hits a write.
const TIME_GRAIN: Duration = Duration::from_secs(3600);

/// 128 bits of BLAKE3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Digest(u128);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self::finish(blake3::Hasher::new().update(bytes))
    }

    /// The digest of a list, in which the borders between parts count.
    pub fn of_parts(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hasher = blake3::Hasher::new();
        for part in parts {
            hasher.update(&(part.as_ref().len() as u64).to_le_bytes()).update(part.as_ref());
        }
        Self::finish(&hasher)
    }

    fn finish(hasher: &blake3::Hasher) -> Self {
        let mut bytes = [0; 16];
        hasher.finalize_xof().fill(&mut bytes);
        Self(u128::from_be_bytes(bytes))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u128::from_str_radix(<&str>::deserialize(deserializer)?, 16).map(Self).map_err(serde::de::Error::custom)
    }
}

pub(super) struct Cache {
    folder: PathBuf,
    /// The digest of the running program.
    compiler: Digest,
    has_grown: AtomicBool,
}

impl Cache {
    pub fn open(root: &Path) -> Result<Self, String> {
        let folder = root.join(FORMAT);
        super::create_folder(&folder)?;
        let mut cache = Self { folder, compiler: Digest(0), has_grown: AtomicBool::new(false) };
        cache.compiler = cache.identify_compiler().map_err(|error| format!("cannot read hlslc's own file: {error}"))?;
        Ok(cache)
    }

    /// Hashing the program takes as long as a whole build without changes, so its digest is cached too.
    fn identify_compiler(&self) -> std::io::Result<Digest> {
        let path = std::env::current_exe()?;
        let program = File::open(&path)?;
        let metadata = program.metadata()?;
        let key = Digest::of(format!("{path:?} {} {:?}", metadata.len(), metadata.modified()?).as_bytes());
        if let Some(known) = self.entry(key) {
            return Ok(known);
        }
        let digest = Digest::finish(blake3::Hasher::new().update_reader(program)?);
        self.put_entry(key, &digest);
        Ok(digest)
    }

    /// The key for what this compiler makes of `arguments`.
    pub fn key(&self, arguments: &[String]) -> Digest {
        Digest::of_parts(arguments.iter().chain([&self.compiler.to_string()]))
    }

    pub fn entry<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let bytes = self.read(key)?;
        let (checksum, json) = bytes.split_first_chunk()?;
        (u128::from_be_bytes(*checksum) == Digest::of(json).0 ^ key.0).then(|| serde_json::from_slice(json).ok())?
    }

    pub fn put_entry(&self, key: Digest, value: &impl Serialize) {
        if let Ok(json) = serde_json::to_vec(value) {
            self.write(key, &[&(Digest::of(&json).0 ^ key.0).to_be_bytes(), json.as_slice()].concat());
        }
    }

    pub fn blob(&self, digest: Digest) -> Option<Vec<u8>> {
        self.read(digest).filter(|bytes| Digest::of(bytes) == digest)
    }

    pub fn put_blob(&self, bytes: &[u8]) -> Digest {
        let digest = Digest::of(bytes);
        if self.read(digest).as_deref() != Some(bytes) {
            self.write(digest, bytes);
        }
        digest
    }

    fn read(&self, name: Digest) -> Option<Vec<u8>> {
        let path = self.folder.join(name.to_string());
        let mut file = File::open(&path).ok()?;
        if file.metadata().and_then(|metadata| metadata.modified()).is_ok_and(is_old) {
            let _ = File::options().write(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok().map(|_| bytes)
    }

    /// A cache that cannot be written, being read-only or full, only makes builds slower.
    fn write(&self, name: Digest, bytes: &[u8]) {
        self.has_grown.store(true, Ordering::Relaxed);
        let _ = write_through(&self.folder, &self.folder.join(name.to_string()), bytes);
    }

    /// Removes the files that were used longest ago, until the rest fit in `limit` bytes.
    pub fn trim(&self, limit: u64) {
        if !self.has_grown.load(Ordering::Relaxed) {
            return;
        }
        let mut files = files_in(&self.folder);
        files.sort();
        let mut kept = 0;
        for (_, size, path) in files.into_iter().rev() {
            kept += size;
            if kept > limit {
                let _ = fs::remove_file(path);
            }
        }
    }
}

/// Removes what killed builds left in a scratch folder.
pub(super) fn remove_abandoned(folder: &Path) {
    for (_, _, path) in files_in(folder).into_iter().filter(|(time, ..)| is_old(*time)) {
        let _ = fs::remove_file(path);
    }
}

fn is_old(time: SystemTime) -> bool {
    time.elapsed().is_ok_and(|age| age > TIME_GRAIN)
}

/// The time, size and path of each file.
fn files_in(folder: &Path) -> Vec<(SystemTime, u64, PathBuf)> {
    let describe = |entry: fs::DirEntry| {
        let metadata = entry.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len(), entry.path()))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect()
}
