//! Recognises jobs that come to the same program, so that only the first goes through the back end.

use std::collections::HashMap;
use std::sync::Arc;

use hlsl::{Diagnostic, TokenFlags};

use super::cache::{Cache, Digest};
use super::sources::Memo;
use crate::driver::company::Company;
use crate::driver::compile::Failure;
use crate::driver::options::Action;
use crate::driver::record::Recorder;
use crate::driver::source::Source;
use crate::driver::stages::{self, Translated};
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

    /// Does what [`stages::run`] does. True if the artifacts are those of a twin.
    pub fn translate(
        &self,
        options: &Options,
        source: Source,
        files: &Recorder,
        output: &mut Output,
    ) -> Result<bool, Failure> {
        let key = self.key(options, &source);
        let has_warnings = !source.diagnostics.is_empty();
        let mut source = Some(source);
        let mut run = |options: &Options, output: &mut Output| {
            stages::run(options, source.take().expect("a job is translated once"), files, output, Company::Others)
        };
        let mut own_result = None;
        let first = key.and_then(|key| {
            self.results.get(key, || {
                let questions = files.count();
                let (_, translated) = own_result.insert(run(options, output)).as_ref().ok()?;
                // A twin in another folder would find other files under the names that were read meanwhile.
                (files.count() == questions).then(|| self.share(translated.as_ref()?, output))?
            })
        });
        if let Some(result) = own_result {
            return result.map(|_| false);
        }
        let Some((first, artifacts)) = first.as_ref().and_then(|first| Some((first, self.artifacts(first)?))) else {
            return run(options, output).map(|_| false);
        };
        if first.has_warnings || has_warnings {
            let mut check_only = options.clone();
            check_only.action = Action::Check;
            run(&check_only, output)?;
        }
        output.artifacts = artifacts;
        Ok(true)
    }

    /// What a job has in common with its twins; `None` if it cannot have any.
    fn key(&self, options: &Options, source: &Source) -> Option<Digest> {
        let settings = &options.settings;
        let makes_program = options.action == Action::Compile && settings.model().is_some();
        let shows_sources = settings.debug.full
            || settings.debug.sources_only
            || options.wants(Artifact::Preprocessed)
            || options.inspection.includes;
        let has_company = self.jobs_by_source.get(options.input()) > Some(&1);
        if !makes_program || shows_sources || !has_company || source.diagnostics.iter().any(Diagnostic::is_error) {
            return None;
        }
        let preprocessed = &source.preprocessed;
        let mut tokens = Vec::with_capacity(preprocessed.tokens.len() * 6);
        for token in &preprocessed.tokens {
            let packing = token.flags & (TokenFlags::PACK_ROW_MAJOR | TokenFlags::PACK_COLUMN_MAJOR);
            tokens.extend_from_slice(token.spelling(&source.interner).as_bytes());
            // No UTF-8 text holds the first of these bytes.
            tokens.extend([0xFF, packing.bits()]);
        }
        let pragmas: Vec<_> = preprocessed.warning_pragmas.iter().map(|pragma| &pragma.control).collect();
        let root_signature = preprocessed.string_macro.as_ref().map(|(text, _)| text);
        let rest = format!("{:?}", (options.after_preprocessing(), root_signature, pragmas));
        Some(Digest::of_parts([tokens.as_slice(), rest.as_bytes()]))
    }

    /// A twin can run the front end for its own warnings, but not the back end. Those that are not shown count too.
    fn share(&self, translated: &Translated, output: &Output) -> Option<Arc<Shared>> {
        let shared =
            || Shared { artifacts: self.cache.put_artifacts(output), has_warnings: translated.front_end_warned };
        (!translated.back_end_warned).then(|| Arc::new(shared()))
    }

    fn artifacts(&self, shared: &Shared) -> Option<Vec<(Artifact, Vec<u8>)>> {
        shared.artifacts.iter().map(|&(artifact, digest)| Some((artifact, self.cache.blob(digest)?))).collect()
    }
}
