//! Recognises jobs that come to the same program, so that only the first goes through the back end.

use std::collections::HashMap;
use std::sync::Arc;

use hlsl::{Diagnostic, TokenFlags};

use super::cache::{Cache, Digest};
use super::sources::Memo;
use crate::driver::compile::{Failure, translate_unit};
use crate::driver::options::Action;
use crate::driver::record::Recorder;
use crate::driver::source::Unit;
use crate::driver::{Artifact, Options, Output};

pub(super) struct Twins<'a> {
    cache: &'a Cache,
    /// How many jobs have each source. A job that is alone with its source need not be hashed.
    jobs_by_source: HashMap<&'a str, usize>,
    /// What the first job of each program made, if that holds for its twins.
    results: Memo<Digest, Option<Arc<Shared>>>,
}

struct Shared {
    artifacts: Vec<(Artifact, Digest)>,
    /// Whether and how a warning is shown depends on where its tokens were written, in which twins can differ.
    has_warnings: bool,
}

impl<'a> Twins<'a> {
    pub fn new(cache: &'a Cache, jobs: impl Iterator<Item = &'a Options>) -> Self {
        let mut jobs_by_source = HashMap::new();
        for options in jobs {
            *jobs_by_source.entry(options.input()).or_default() += 1;
        }
        Self { cache, jobs_by_source, results: Memo::default() }
    }

    /// Does what [`translate_unit`] does. True if the artifacts are those of a twin.
    pub fn translate(
        &self,
        options: &Options,
        unit: &mut Unit,
        files: &Recorder,
        output: &mut Output,
    ) -> Result<bool, Failure> {
        let mut own_result = None;
        let first = self.key(options, unit).and_then(|key| {
            self.results.get(key, || {
                let questions = files.count();
                let result = own_result.insert(translate_unit(options, unit, files, output));
                // A twin in another folder would find other files under the names that were read meanwhile.
                (result.is_ok() && files.count() == questions).then(|| self.share(unit, output))?
            })
        });
        if let Some(result) = own_result {
            return result.map(|()| false);
        }
        let Some((first, artifacts)) = first.as_ref().and_then(|first| Some((first, self.artifacts(first)?))) else {
            return translate_unit(options, unit, files, output).map(|()| false);
        };
        if first.has_warnings || !unit.diagnostics.is_empty() {
            let mut check_only = options.clone();
            check_only.action = Action::Check;
            translate_unit(&check_only, unit, files, output)?;
        }
        output.artifacts = artifacts;
        Ok(true)
    }

    /// What a job has in common with its twins; `None` if it cannot have any.
    fn key(&self, options: &Options, unit: &Unit) -> Option<Digest> {
        let settings = &options.settings;
        let makes_program = options.action == Action::Compile && settings.model().is_some();
        let shows_sources = settings.debug.full
            || settings.debug.sources_only
            || options.wants(Artifact::Preprocessed)
            || options.inspection.includes;
        let has_company = self.jobs_by_source.get(options.input()) > Some(&1);
        if !makes_program || shows_sources || !has_company || unit.diagnostics.iter().any(Diagnostic::is_error) {
            return None;
        }
        let preprocessed = &unit.preprocessed;
        let mut tokens = Vec::with_capacity(preprocessed.tokens.len() * 6);
        for token in &preprocessed.tokens {
            let packing = token.flags & (TokenFlags::PACK_ROW_MAJOR | TokenFlags::PACK_COLUMN_MAJOR);
            tokens.extend_from_slice(token.spelling(&unit.interner).as_bytes());
            // No UTF-8 text holds the first of these bytes.
            tokens.extend([0xFF, packing.bits()]);
        }
        let pragmas: Vec<_> = preprocessed.warning_pragmas.iter().map(|pragma| &pragma.control).collect();
        let root_signature = preprocessed.string_macro.as_ref().map(|(text, _)| text);
        let rest = format!("{:?}", (options.after_preprocessing(), root_signature, pragmas));
        Some(Digest::of_parts([tokens.as_slice(), rest.as_bytes()]))
    }

    /// A twin can run the front end for its own warnings, but not the back end. Those that are not shown count too.
    fn share(&self, unit: &Unit, output: &Output) -> Option<Arc<Shared>> {
        let (front_end, back_end) = unit.diagnostics.split_at(unit.front_end_diagnostics);
        let shared = || Shared { artifacts: self.cache.put_artifacts(output), has_warnings: !front_end.is_empty() };
        back_end.is_empty().then(|| Arc::new(shared()))
    }

    fn artifacts(&self, shared: &Shared) -> Option<Vec<(Artifact, Vec<u8>)>> {
        shared.artifacts.iter().map(|&(artifact, digest)| Some((artifact, self.cache.blob(digest)?))).collect()
    }
}
