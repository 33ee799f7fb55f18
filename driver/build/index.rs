//! The names of a build's outputs, and `index.json`, which lists them.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::cache::Digest;
use super::jobs::{Job, Permutation};
use super::ledger::{Claim, Naming, Owner};
use super::worker::Finished;
use crate::driver::{Artifact, paths, write};

const VERSION: u32 = 1;
/// How every index starts.
const START: &[u8] = b"{\n  \"version\": 1,\n  \"manifest\": \"";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Index<'a> {
    version: u32,
    /// The file name of the manifest or list; of the first, if there are several.
    manifest: String,
    shaders: Vec<Entry<'a>>,
}

#[derive(Serialize, Deserialize)]
struct Entry<'a> {
    id: Cow<'a, str>,
    name: Cow<'a, str>,
    /// The path from the output folder, if several manifests share that.
    #[serde(skip_serializing_if = "Option::is_none")]
    manifest: Option<String>,
    permutation: Cow<'a, Permutation>,
    args: Cow<'a, [String]>,
    /// Null after a failure, like `hash`.
    file: Option<String>,
    hash: Option<Digest>,
    /// The file of `--reflect-json`.
    #[serde(skip_serializing_if = "Option::is_none")]
    reflection: Option<String>,
    /// The files of `header = true` and `pdb = true`.
    #[serde(skip_serializing_if = "Option::is_none")]
    header: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pdb: Option<String>,
    dependencies: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    absent: Vec<String>,
    /// The folder in and below which a glob looks for sources.
    #[serde(skip_serializing_if = "Option::is_none")]
    searched: Option<String>,
}

pub(super) fn path(out: &Path) -> PathBuf {
    out.join("index.json")
}

/// The contents of the index, which are empty if there is none. A file of that name that hlslc did not write is an error.
pub(super) fn read(out: &Path, was_built_into: bool) -> Result<Vec<u8>, String> {
    let path = path(out);
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        other => other.map_err(|error| format!("cannot read `{}`: {error}", path.display()))?,
    };
    // A power cut leaves a file short, or fills it with zeros.
    let may_be_damaged = || bytes.iter().zip(START).all(|(&byte, &expected)| byte == expected || byte == 0);
    if was_built_into && may_be_damaged() || parse(&bytes).is_some() {
        return Ok(bytes);
    }
    Err(format!("`{}` is not an index that hlslc wrote; move it, or choose another --out", path.display()))
}

fn parse(bytes: &[u8]) -> Option<Index<'static>> {
    serde_json::from_slice(bytes).ok().filter(|index: &Index| index.version == VERSION)
}

/// What an index shows to have been written, for a folder that has no ledger.
pub(super) fn claims(out: &Path, index: &[u8]) -> Vec<Claim> {
    let Some(index) = parse(index) else { return Vec::new() };
    let mut claims = Vec::new();
    for entry in index.shaders {
        let owner = match entry.manifest.as_ref().unwrap_or(&index.manifest).rsplit_once('/') {
            Some((folder, name)) => Owner { folder: Some(folder.to_owned()), name: name.to_owned() },
            None => Owner { folder: None, name: entry.manifest.unwrap_or(index.manifest.clone()) },
        };
        let claim = |file, digest| Claim {
            owner: owner.clone(),
            id: entry.id.to_string(),
            file,
            digest,
            naming: Naming::ById,
            process: None,
        };
        claims.extend(entry.file.map(|file| claim(file, entry.hash)));
        // The index has no hash of the reflection data, so that is known by its form.
        let is_reflection = |bytes: &Vec<u8>| serde_json::from_slice::<dxil::reflect::Report>(bytes).is_ok();
        let reflection =
            entry.reflection.and_then(|file| Some((fs::read(out.join(&file)).ok().filter(is_reflection)?, file)));
        claims.extend(reflection.map(|(bytes, file)| claim(file, Some(Digest::of(&bytes)))));
    }
    claims
}

/// Writes the index if it has changed. Shaders that `others` claim keep the entries that they have in the `earlier` one.
pub(super) fn write(
    out: &Path,
    earlier: &[u8],
    owner: &Owner,
    jobs: &[Job],
    finished: &[&Finished],
    others: &[Claim],
) -> Result<(), String> {
    let mut entries: Vec<_> = jobs.iter().zip(finished).map(|(job, finished)| (owner, entry(job, finished))).collect();
    if !others.is_empty() {
        let own: HashSet<&str> = jobs.iter().map(|job| &*job.id).collect();
        let owners: HashMap<&str, &Owner> = others.iter().map(|claim| (&*claim.id, &claim.owner)).collect();
        let earlier = parse(earlier).into_iter().flat_map(|index| index.shaders).filter(|it| !own.contains(&*it.id));
        entries.extend(earlier.filter_map(|entry| Some((*owners.get(&*entry.id)?, entry))));
        entries.sort_by_key(|(owner, _)| *owner);
    }
    let first = entries.first().map_or(owner, |(owner, _)| owner);
    let is_shared = entries.iter().any(|(owner, _)| *owner != first);
    let shaders = entries.into_iter().map(|(it, entry)| Entry { manifest: is_shared.then(|| spell(it)), ..entry });
    let index = Index { version: VERSION, manifest: first.name.clone(), shaders: shaders.collect() };
    let json = serde_json::to_string_pretty(&index).expect("the keys are strings") + "\n";
    if earlier == json.as_bytes() { Ok(()) } else { write::write_own(&path(out), json.as_bytes()) }
}

fn spell(Owner { folder, name }: &Owner) -> String {
    folder.as_ref().map_or(name.clone(), |folder| format!("{folder}/{name}"))
}

fn entry<'a>(job: &'a Job, finished: &Finished) -> Entry<'a> {
    let made = |artifact| {
        let file = finished.files.iter().find(|(file, _)| file.is_own && file.artifact == artifact);
        file.filter(|_| finished.has_succeeded())
    };
    Entry {
        id: Cow::Borrowed(&job.id),
        name: Cow::Borrowed(&job.name),
        manifest: None,
        permutation: Cow::Borrowed(&job.permutation),
        args: Cow::Borrowed(&job.arguments.words),
        file: made(Artifact::Object).map(|(file, _)| file.name.clone()),
        hash: made(Artifact::Object).map(|(_, digest)| *digest),
        reflection: made(Artifact::ReflectionJson).map(|(file, _)| file.name.clone()),
        header: made(Artifact::Header).map(|(file, _)| file.name.clone()),
        pdb: made(Artifact::Pdb).map(|(file, _)| file.name.clone()),
        dependencies: finished.record.found(),
        absent: finished.record.absent(),
        searched: job.searched.clone(),
    }
}

/// The file in the output folder for an artifact of the job `id`. It is valid everywhere and stays inside the folder.
pub(super) fn own_file(id: &str, artifact: Artifact) -> Option<String> {
    let extension = match artifact {
        Artifact::Object => "dxil",
        Artifact::ReflectionJson => "reflect.json",
        Artifact::Header => "h",
        Artifact::Pdb => "pdb",
        _ => return None,
    };
    let parts: Vec<String> = id.split('/').map(escape_part).collect();
    let file = format!("{}.{extension}", parts.join("/"));
    Some(if cfg!(windows) { escape_for_windows(&file) } else { file })
}

/// Windows takes `aux.dxil` for a device, and drops a dot or a space at the end of a folder's name.
fn escape_for_windows(file: &str) -> String {
    let escape = |part: &str| {
        let mut part = part.to_owned();
        if let Some(last) = part.chars().last().filter(|last| matches!(last, '.' | ' ')) {
            part.replace_range(part.len() - 1.., &format!("%{:02X}", u32::from(last)));
        }
        if paths::is_device_name(&part) {
            part.replace_range(..1, &format!("%{:02X}", part.as_bytes()[0]));
        }
        part
    };
    file.split('/').map(escape).collect::<Vec<_>>().join("/")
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
