//! The output folder, which the user's files and other manifests can share: what in it is this build's to replace or
//! remove.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use dxil::container::Container;

use super::cache::Digest;
use super::command::Choices;
use super::index::{self, own_file};
use super::jobs::{Job, List, Mistake};
use super::ledger::{self, Claim, Ledger, Naming, Owner};
use super::plan::{Destination, Plan};
use super::sources::Sources;
use super::worker::Finished;
use super::{Build, bindings, create_folder};
use crate::driver::paths::{folder_of, is_same_file, resolve};
use crate::driver::write::{self, Inputs};
use crate::driver::{Artifact, text_formats};

pub(super) struct OutputFolder<'a> {
    /// Resolved, since the paths in claims can lead out of it with `..`.
    out: PathBuf,
    plan: &'a Plan<'a>,
    ledger: Ledger,
    earlier_index: Vec<u8>,
    owner: Owner,
    /// What earlier builds of this manifest wrote.
    own: Vec<Claim>,
    others: Vec<Claim>,
    /// The digests of all claims, and the files of `own`.
    written: HashSet<Digest>,
    own_files: HashSet<String>,
}

impl<'a> OutputFolder<'a> {
    /// Takes the folder's lock, and sorts what is in it by whose it is.
    pub fn open(build: &'a Build, list: &List, plan: &'a Plan) -> Result<Self, String> {
        create_folder(&build.out)?;
        let ledger = Ledger::open(&build.out);
        let earlier_index = index::read(&build.out, ledger.exists())?;
        let out = resolve(&build.out);
        let mut claims = ledger.claims();
        ledger::remove_abandoned(&out, &mut claims);
        if claims.is_empty() {
            claims = index::claims(&out, &earlier_index);
            ledger.append(&claims);
        }
        let owner = Owner {
            folder: Some(plan.seen_from_out(&resolve(folder_of(&list.path)))),
            name: list.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        };
        let written = claims.iter().filter_map(|claim| claim.digest).collect();
        let former = former_owners(&out, list, &owner, &claims);
        let is_own = |claim: &Claim| build.take_over || claim.owner == owner || former.contains(&claim.owner);
        let (own, others): (Vec<_>, Vec<_>) = claims.into_iter().partition(is_own);
        let own_files = own.iter().map(|claim| claim.file.clone()).collect();
        Ok(Self { out, plan, ledger, earlier_index, owner, own, others, written, own_files })
    }

    /// Makes sure that the bindings replace only bindings, and not those of another manifest.
    pub fn settle_bindings(&mut self, build: &Build) -> Result<(), String> {
        for path in build.bindings.files().filter(|path| !write::is_stream(path)) {
            let place = self.plan.place(path);
            let is_there = |claim: &mut Claim| self.plan.place(&self.out.join(&claim.file)) == place;
            for claim in self.others.extract_if(.., is_there) {
                if let Some(manifest) = claim.owner.path(&self.out).filter(|it| it.is_file() && path.exists()) {
                    let clash = format!("{path:?} is an output of {:?}", resolve(&manifest));
                    return Err(format!("{clash}; give the bindings another name, or use --take-over"));
                }
            }
            let is_foreign = |contents: Vec<u8>| !contents.is_empty() && !bindings::is_generated(&contents);
            if !self.own_files.contains(&self.plan.name_of(path)) && fs::read(path).is_ok_and(is_foreign) {
                return Err(format!("`{}` is not a file that hlslc wrote; move it, or choose another", path.display()));
            }
        }
        Ok(())
    }

    /// Takes over the files that this manifest makes and others no longer do. One that another still makes is a mistake.
    pub fn settle_with_others(&mut self, build: &Build, sources: &Sources) -> Result<(), Mistake> {
        let mut lists = HashMap::new();
        for claim in std::mem::take(&mut self.others) {
            let path = self.out.join(&claim.file);
            let manifest = claim.owner.path(&self.out).filter(|manifest| manifest.is_file());
            let Some((index, _)) = self.plan.maker(&path) else {
                if path.exists() || claim.digest.is_none() && manifest.is_some() {
                    self.others.push(claim);
                }
                continue;
            };
            // There is nothing to lose, or nobody to lose it.
            let Some(manifest) = manifest.filter(|_| claim.digest.is_some() && path.exists()) else {
                self.own.push(claim);
                continue;
            };
            let job = &self.plan.jobs[*index];
            let theirs =
                lists.entry(claim.owner.clone()).or_insert_with(|| jobs_by_id(&manifest, &build.choices, sources));
            match theirs.as_ref().map(|jobs| jobs.get(&claim.id)) {
                // Their manifest has dropped the job, and has not been built since.
                Some(None) if claim.naming != Naming::Bindings => self.own.push(claim),
                Some(Some(theirs)) if theirs.is_same_compile(job) => self.others.push(claim),
                _ => {
                    let clash =
                        format!("`{}` would overwrite {path:?}, an output of {:?}", job.label(), resolve(&manifest));
                    let text = format!("{clash}; give one of them another name, or use --take-over");
                    return Err((job.origin.clone(), text));
                }
            }
        }
        Ok(())
    }

    /// Whether a file with these contents was generated, so that it can be replaced although another job reads it.
    pub fn is_generated(&self, file: &Destination, contents: &[u8]) -> bool {
        let has_the_form = match file.artifact {
            Artifact::Object | Artifact::RootSignature => Container::is_container(contents),
            Artifact::Header => file.is_own && text_formats::is_c_header(contents),
            Artifact::Pdb => file.is_own && dxil::debug::pdb_container(contents).is_ok(),
            _ => false,
        };
        let was_own = file.is_own && self.own_files.contains(&file.name) && !file.path.is_symlink();
        was_own
            || has_the_form
            // Anybody can have made an empty file.
            || !contents.is_empty() && self.written.contains(&Digest::of(contents))
    }

    /// Notes that a job is about to write its files.
    pub fn announce(&self, job: &Job, finished: &Finished) {
        self.ledger.append(&self.claims_of(job, finished).map(pending).collect::<Vec<_>>());
    }

    /// Writes those of the files that have changed, and gives the claims of all.
    pub fn write_bindings(
        &self,
        files: &[(&Path, String)],
        inputs: impl FnOnce() -> Inputs,
    ) -> Result<Vec<Claim>, String> {
        let claim = |(path, text): &(&Path, String)| {
            self.claim("", self.plan.name_of(path), Some(Digest::of(text.as_bytes())), Naming::Bindings)
        };
        let claims: Vec<Claim> = files.iter().filter(|(path, _)| !write::is_stream(path)).map(claim).collect();
        let has_changed =
            |(path, bytes): &(&Path, &[u8])| write::is_stream(path) || !fs::read(path).is_ok_and(|now| now == *bytes);
        let changes: Vec<_> = files.iter().map(|(path, text)| (*path, text.as_bytes())).filter(has_changed).collect();
        if !changes.is_empty() {
            self.ledger.append(&claims.iter().cloned().map(pending).collect::<Vec<_>>());
            changes.iter().try_for_each(|(path, _)| create_folder(folder_of(path)))?;
            write::write_all(&changes, &inputs())?;
        }
        Ok(claims)
    }

    /// Writes the index and the ledger, and removes the outputs that the manifest no longer makes.
    ///
    /// `bindings` has the claims of [`Self::write_bindings`].
    pub fn close(
        &self,
        finished: &[&Finished],
        mut bindings: Vec<Claim>,
        inputs: impl FnOnce() -> Inputs,
    ) -> Result<(), String> {
        index::write(&self.out, &self.earlier_index, &self.owner, self.plan.jobs, finished, &self.others)?;
        let mut claims = self.current_claims(finished);
        if bindings.is_empty() {
            let earlier = self.own.iter().filter(|claim| claim.naming == Naming::Bindings && claim.holds(&self.out));
            bindings.extend(earlier.map(|claim| self.adopted(claim)));
        }
        claims.extend(bindings.into_iter().chain(self.others.iter().cloned()));
        let current: HashSet<&str> = claims.iter().filter(|it| it.digest.is_some()).map(|it| &*it.file).collect();
        let is_stale =
            |claim: &&Claim| !current.contains(&*claim.file) && claim.naming == Naming::ById && claim.holds(&self.out);
        let stale: Vec<&Claim> = self.own.iter().filter(is_stale).collect();
        if !stale.is_empty() {
            let left = self.remove(stale, &current, &inputs());
            claims.extend(left);
        }
        claims.sort_by(|first, second| first.owner.cmp(&second.owner));
        self.ledger.replace(&claims)
    }

    /// A job that failed keeps what it wrote before.
    fn current_claims(&self, finished: &[&Finished]) -> Vec<Claim> {
        let mut earlier: HashMap<String, Vec<&Claim>> = HashMap::new();
        if finished.iter().any(|finished| !finished.has_succeeded()) {
            self.own.iter().for_each(|claim| earlier.entry(claim.id.to_lowercase()).or_default().push(claim));
        }
        let mut all = Vec::new();
        for (job, finished) in self.plan.jobs.iter().zip(finished) {
            let mut claims: Vec<Claim> = self.claims_of(job, finished).collect();
            if !finished.has_succeeded() {
                let kept = earlier.remove(&job.id.to_lowercase()).unwrap_or_default();
                claims.extend(kept.into_iter().map(|claim| self.adopted(claim)));
                let mut seen = HashSet::new();
                claims.retain(|claim| claim.holds(&self.out) && seen.insert(claim.file.clone()));
            }
            if claims.is_empty() {
                claims.extend(
                    own_file(&job.id, Artifact::Object).map(|file| self.claim(&job.id, file, None, Naming::ById)),
                );
            }
            all.append(&mut claims);
        }
        all
    }

    /// Gives back the claims of the files that a job reads, or that cannot be removed now.
    fn remove(&self, stale: Vec<&Claim>, current: &HashSet<&str>, inputs: &Inputs) -> Vec<Claim> {
        let paths = current.iter().map(|file| self.out.join(file));
        let current: HashMap<_, _> = paths.map(|path| (self.plan.place(&path), path)).collect();
        let mut left = Vec::new();
        for claim in stale {
            let path = self.out.join(&claim.file);
            // On a disk that ignores case, a name that has changed only its case is still the same file.
            let is_current = current.get(&self.plan.place(&path)).is_some_and(|other| is_same_file(other, &path));
            if !is_current && !path.is_symlink() && (inputs.check(&path).is_err() || fs::remove_file(&path).is_err()) {
                left.push(self.adopted(claim));
            }
        }
        left
    }

    fn claims_of(&self, job: &Job, finished: &Finished) -> impl Iterator<Item = Claim> {
        finished.files.iter().map(|(file, digest)| {
            let naming = if file.is_own { Naming::ById } else { Naming::ByArgument };
            self.claim(&job.id, file.name.clone(), Some(*digest), naming)
        })
    }

    fn claim(&self, id: &str, file: String, digest: Option<Digest>, naming: Naming) -> Claim {
        Claim { owner: self.owner.clone(), id: id.to_owned(), file, digest, naming, process: None }
    }

    fn adopted(&self, claim: &Claim) -> Claim {
        Claim { owner: self.owner.clone(), ..claim.clone() }
    }
}

fn pending(claim: Claim) -> Claim {
    Claim { process: Some(std::process::id()), ..claim }
}

/// The other names that the ledger has for `list`: another spelling, or what it was called before it was moved.
fn former_owners(out: &Path, list: &List, owner: &Owner, claims: &[Claim]) -> HashSet<Owner> {
    let mut ids_by_owner: HashMap<&Owner, Vec<&str>> = HashMap::new();
    for claim in claims.iter().filter(|claim| claim.owner != *owner) {
        ids_by_owner.entry(&claim.owner).or_default().push(&claim.id);
    }
    let has_in_common = |ids: &[&str], part: fn(&str) -> &str| {
        let ours: HashSet<&str> = list.jobs.iter().map(|job| part(&job.id)).collect();
        ids.iter().any(|id| ours.contains(part(id)))
    };
    ids_by_owner.retain(|other, ids| match other.path(out) {
        Some(path) if path.exists() => {
            is_same_file(&path, &list.path) && is_same_file(folder_of(&path), folder_of(&list.path))
        }
        _ if other.name == owner.name => has_in_common(ids, without_permutation),
        // Tools write lists of some of the jobs under temporary names, so a list that has gone was not renamed.
        Some(_) => !list.is_job_list && has_in_common(ids, |id| id),
        None => false,
    });
    ids_by_owner.into_keys().cloned().collect()
}

fn without_permutation(id: &str) -> &str {
    id.split_once('.').map_or(id, |(name, _)| name)
}

/// The jobs that another manifest or list has with these choices, unless it has mistakes.
fn jobs_by_id(path: &Path, choices: &Choices, sources: &Sources) -> Option<HashMap<String, Job>> {
    let mut choices = choices.clone();
    choices.optional_configuration = choices.configuration.take().or(choices.optional_configuration);
    let load = |is_job_list| List::load(path, is_job_list, &choices, sources);
    let list = load(false).or_else(|_| load(true)).ok()?;
    Some(list.jobs.into_iter().map(|job| (job.id.clone(), job)).collect())
}
