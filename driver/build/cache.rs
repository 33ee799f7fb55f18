//! The cache on disk.
//!
//! It is one flat folder. A *blob* is an output, named by its digest. An *entry* is JSON after a checksum, named by
//! the digest of what it answers. Files appear by renaming and are checked when read, so processes need no locks, and
//! whatever is missing or damaged is a miss. The same checks tell our files from any others in the folder.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::driver::{Artifact, Options, Output, write};

/// The folder inside the cache that has this format.
const FORMAT: &str = "v1";
/// Times of last use are kept this exactly, which spares most hits a write.
const TIME_GRAIN: Duration = Duration::from_secs(3600);
/// Larger files are not stored, and so are known not to be ours without being read.
const MAX_FILE_SIZE: u64 = 256 << 20;

/// 128 bits of BLAKE3.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

    pub fn to_bytes(self) -> [u8; 16] {
        self.0.to_be_bytes()
    }

    fn parse(text: &str) -> Option<Self> {
        u128::from_str_radix(text, 16).ok().filter(|_| text.len() == 32).map(Self)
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
        Self::parse(<&str>::deserialize(deserializer)?).ok_or_else(|| serde::de::Error::custom("not a digest"))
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
        // Once for the process, since the program's file can be replaced while `--watch` goes on.
        static COMPILER: OnceLock<Result<Digest, String>> = OnceLock::new();
        let folder = root.join(FORMAT);
        let _ = fs::create_dir_all(&folder);
        let mut cache = Self { folder, compiler: Digest::default(), has_grown: AtomicBool::new(false) };
        let identify = || cache.identify_compiler().map_err(|error| format!("cannot read hlslc's own file: {error}"));
        cache.compiler = COMPILER.get_or_init(identify).clone()?;
        Ok(cache)
    }

    fn identify_compiler(&self) -> io::Result<Digest> {
        // On Linux this is the running program even after another has taken its name. Under Wine it would be Wine.
        let running = cfg!(target_os = "linux").then(|| File::open("/proc/self/exe").ok()).flatten();
        self.identify(running.map_or_else(|| File::open(std::env::current_exe()?), Ok)?)
    }

    /// Hashing a program takes as long as a whole build without changes, so its digest is cached where that is safe.
    pub fn identify(&self, program: File) -> io::Result<Digest> {
        let key = change_stamp(&program);
        if let Some(known) = key.and_then(|key| self.entry(key)) {
            return Ok(known);
        }
        let digest = Digest::finish(blake3::Hasher::new().update_reader(program)?);
        if let Some(key) = key {
            self.put_entry(key, &digest);
        }
        Ok(digest)
    }

    /// The key for what this compiler does with the whole of `options`.
    pub fn key(&self, options: &Options) -> Digest {
        Digest::of(format!("{} {options:?}", self.compiler).as_bytes())
    }

    pub fn entry<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        serde_json::from_slice(json_of_entry(key, &self.read(key)?)?).ok()
    }

    pub fn put_entry(&self, key: Digest, value: &impl Serialize) {
        if let Ok(json) = serde_json::to_vec(value) {
            self.write(key, &[&checksum(key, &json), json.as_slice()].concat());
        }
    }

    pub fn blob(&self, digest: Digest) -> Option<Vec<u8>> {
        self.read(digest).filter(|bytes| Digest::of(bytes) == digest)
    }

    pub fn put_artifacts(&self, output: &Output) -> Vec<(Artifact, Digest)> {
        output.artifacts.iter().map(|(artifact, bytes)| (*artifact, self.put_blob(bytes))).collect()
    }

    fn put_blob(&self, bytes: &[u8]) -> Digest {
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
        if bytes.len() as u64 <= MAX_FILE_SIZE {
            self.has_grown.store(true, Ordering::Relaxed);
            let _ = write::write_own(&self.folder.join(name.to_string()), bytes);
        }
    }

    /// Removes the blobs and entries that were used longest ago, until the rest fit in `limit` bytes.
    pub fn trim(&self, limit: u64) {
        if !self.has_grown.load(Ordering::Relaxed) {
            return;
        }
        let mut files = files_in(&self.folder);
        files.sort();
        let mut kept = 0;
        for (time, size, path) in files.into_iter().rev() {
            let is_abandoned = is_old(time) && write::writer_of_temporary(&path).is_some();
            let name =
                path.file_name().and_then(|name| Digest::parse(name.to_str()?)).filter(|_| size <= MAX_FILE_SIZE);
            kept += name.map_or(0, |_| size);
            if is_abandoned || kept > limit && name.is_some_and(|name| is_ours(name, &path)) {
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn checksum(key: Digest, json: &[u8]) -> [u8; 16] {
    Digest(Digest::of(json).0 ^ key.0).to_bytes()
}

fn json_of_entry(key: Digest, bytes: &[u8]) -> Option<&[u8]> {
    let (written, json) = bytes.split_first_chunk()?;
    (*written == checksum(key, json)).then_some(json)
}

/// Other tools name files by hashes too.
fn is_ours(name: Digest, path: &Path) -> bool {
    fs::read(path).is_ok_and(|bytes| Digest::of(&bytes) == name || json_of_entry(name, &bytes).is_some())
}

/// Something that differs after any change to a file. Size and time of modification can be made equal; the time of the
/// inode's last change cannot, except in a read-only image, which gives all its files an early one.
#[cfg(unix)]
fn change_stamp(file: &File) -> Option<Digest> {
    use std::os::unix::fs::MetadataExt;
    const YEAR_2020: i64 = 1_577_836_800;
    let file = file.metadata().ok()?;
    let stamp = (file.dev(), file.ino(), file.len(), file.mtime(), file.ctime(), file.ctime_nsec());
    (file.ctime() > YEAR_2020).then(|| Digest::of(format!("{stamp:?}").as_bytes()))
}

#[cfg(windows)]
fn change_stamp(file: &File) -> Option<Digest> {
    let metadata = file.metadata().ok()?;
    let stamp = (crate::ffi::windows::identity_and_change_time(file)?, metadata.len(), metadata.modified().ok()?);
    Some(Digest::of(format!("{stamp:?}").as_bytes()))
}

fn is_old(time: SystemTime) -> bool {
    time.elapsed().is_ok_and(|age| age > TIME_GRAIN)
}

/// The time, size and path of each regular file.
fn files_in(folder: &Path) -> Vec<(SystemTime, u64, PathBuf)> {
    let describe = |entry: fs::DirEntry| {
        let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        Some((metadata.modified().ok()?, metadata.len(), entry.path()))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect()
}
