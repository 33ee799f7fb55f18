//! The names of a build's outputs, and `index.json`, which lists them.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::cache::Digest;
use super::jobs::Job;
use super::worker::Finished;
use crate::driver::cli::write::write_through;

const VERSION: u32 = 1;
pub(super) const OBJECT_EXTENSION: &str = "dxil";
pub(super) const REFLECTION_EXTENSION: &str = "reflect.json";

#[derive(Serialize, Deserialize)]
struct Index<Shader> {
    version: u32,
    /// The file name of the manifest or list.
    manifest: String,
    shaders: Vec<Shader>,
}

#[derive(Serialize)]
struct Entry<'a> {
    id: &'a str,
    name: &'a str,
    permutation: &'a BTreeMap<String, String>,
    args: &'a [String],
    /// Null after a failure, like `hash`.
    file: Option<String>,
    hash: Option<Digest>,
    /// The file of `--reflect-json`.
    #[serde(skip_serializing_if = "Option::is_none")]
    reflection: Option<String>,
    dependencies: &'a [String],
}

#[derive(Deserialize)]
struct EarlierEntry {
    id: String,
}

/// Writes the index if it has changed, and removes the outputs that only the earlier one listed.
pub(super) fn update(
    out: &Path,
    scratch: &Path,
    manifest: &Path,
    jobs: &[Job],
    finished: &[Finished],
) -> Result<(), String> {
    let shaders = jobs.iter().zip(finished).map(|(job, finished)| Entry {
        id: &job.id,
        name: &job.name,
        permutation: &job.permutation,
        args: &job.arguments,
        file: finished.object.map(|_| file_name(&job.id, OBJECT_EXTENSION)),
        hash: finished.object,
        reflection: finished.has_reflection.then(|| file_name(&job.id, REFLECTION_EXTENSION)),
        dependencies: &finished.dependencies,
    });
    let manifest = manifest.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let index = Index { version: VERSION, manifest, shaders: shaders.collect() };
    let json = serde_json::to_string_pretty(&index).expect("the keys are strings") + "\n";

    let path = out.join("index.json");
    let earlier = fs::read(&path).unwrap_or_default();
    if earlier == json.as_bytes() {
        return Ok(());
    }
    if let Ok(earlier) = serde_json::from_slice(&earlier) {
        remove_stale(out, &earlier, &index);
    }
    write_through(scratch, &path, json.as_bytes())
}

/// The outputs of another manifest that shares the folder are left alone.
fn remove_stale(out: &Path, earlier: &Index<EarlierEntry>, current: &Index<Entry>) {
    if (earlier.version, &earlier.manifest) != (current.version, &current.manifest) {
        return;
    }
    // On a disk that ignores case, a name that has changed only its case is still the same file.
    let files = current.shaders.iter().flat_map(|entry| entry.file.iter().chain(&entry.reflection));
    let kept: HashSet<String> = files.map(|name| name.to_lowercase()).collect();
    for entry in &earlier.shaders {
        for name in [OBJECT_EXTENSION, REFLECTION_EXTENSION].map(|extension| file_name(&entry.id, extension)) {
            if !kept.contains(&name.to_lowercase()) {
                let _ = fs::remove_file(out.join(name));
            }
        }
    }
}

/// A job's id as a relative path that is valid everywhere and stays inside the output folder.
pub(super) fn file_name(id: &str, extension: &str) -> String {
    let parts: Vec<String> = id.split('/').map(escape_part).collect();
    format!("{}.{extension}", parts.join("/"))
}

fn escape_part(part: &str) -> String {
    const LONGEST_PART: usize = 200;
    let mut escaped = String::from(if part.is_empty() { "%" } else { "" });
    for (index, character) in part.char_indices() {
        if escaped.len() > LONGEST_PART {
            return format!("{escaped}~{}", Digest::of(part.as_bytes()));
        } else if character.is_ascii_control() || "<>:\"\\|?*%".contains(character) || character == '.' && index == 0 {
            escaped += &format!("%{:02X}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}
