//! Recognises jobs that come to the same program, so that only the first is compiled.

use std::collections::HashMap;
use std::sync::Arc;

use hlsl::TokenFlags;

use super::cache::Digest;
use super::jobs::Job;
use super::sources::Memo;
use super::worker::Stored;
use crate::driver::source::Unit;
use crate::driver::{Artifact, Options};

pub(super) struct Twins<'a> {
    /// How many jobs have each source. A job that is alone with its source need not be hashed.
    jobs_by_source: HashMap<&'a str, usize>,
    /// What the first job of each program made, if it succeeded.
    pub results: Memo<Digest, Option<Arc<Stored>>>,
}

impl<'a> Twins<'a> {
    pub fn new(jobs: &'a [Job]) -> Self {
        let mut jobs_by_source = HashMap::new();
        for argument in jobs.iter().flat_map(|job| &job.arguments) {
            *jobs_by_source.entry(argument.as_str()).or_default() += 1;
        }
        Self { jobs_by_source, results: Memo::default() }
    }

    /// What a job has in common with its twins; `None` if it cannot have any.
    pub fn key(&self, options: &Options, unit: &Unit) -> Option<Digest> {
        let (settings, edits, preprocessed) = (&options.settings, &options.edits, &unit.preprocessed);
        let records_more_than_tokens = settings.debug.full
            || settings.debug.sources_only
            || options.wants(Artifact::Preprocessed)
            || options.inspection.includes
            || !unit.diagnostics.is_empty();
        let reads_more_files =
            edits.set_private.is_some() || edits.set_root_signature.is_some() || edits.verify_root_signature.is_some();
        if records_more_than_tokens || reads_more_files || self.jobs_by_source.get(options.input()) <= Some(&1) {
            return None;
        }
        let mut tokens = Vec::with_capacity(preprocessed.tokens.len() * 6);
        for token in &preprocessed.tokens {
            let packing = token.flags & (TokenFlags::PACK_ROW_MAJOR | TokenFlags::PACK_COLUMN_MAJOR);
            tokens.extend_from_slice(token.spelling(&unit.interner).as_bytes());
            // No UTF-8 text holds the first of these bytes.
            tokens.extend([0xFF, packing.bits()]);
        }
        let pragmas: Vec<_> = preprocessed.warning_pragmas.iter().map(|pragma| &pragma.control).collect();
        let artifacts: Vec<_> = options.outputs.iter().map(|(artifact, _)| artifact).collect();
        let root_signature = preprocessed.string_macro.as_ref().map(|(text, _)| text);
        let Options { action, input, warnings, style, header_variable, inspection, remarks, .. } = options;
        let program = (action, input, settings, edits, root_signature, artifacts, header_variable);
        let rest = format!("{:?}", (program, warnings, pragmas, style, inspection, remarks));
        Some(Digest::of_parts([tokens.as_slice(), rest.as_bytes()]))
    }
}
