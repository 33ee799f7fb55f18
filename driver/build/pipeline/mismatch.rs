//! A disagreement between two shaders, and the message that shows both declarations.

use std::collections::{HashMap, HashSet};

use dxil::program::ResourceClass;
use hlsl::{Diagnostic, Preprocessed, Severity, SourceMap, Span};

use super::{Member, Pipeline};
use crate::driver::build::Results;
use crate::driver::build::jobs::label;
use crate::driver::build::quote::{self, Quote};
use crate::driver::company::Company;
use crate::driver::finish::Declarations;
use crate::driver::{Message, compile, stages};

/// The signatures of a shader, in the order in which DXIL stores them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Signature {
    Input,
    Output,
    PatchOrPrimitive,
}

/// Something that a shader declares. The numbers are IDs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Declaration {
    Entry,
    Element(Signature, usize),
    Resource(ResourceClass, u32),
    RootSignature,
}

/// A declaration of the shader at this position among the stages. A named root signature comes after those.
pub(super) type Site = (usize, Declaration);

pub(super) struct Mismatch {
    pub text: String,
    severity: Severity,
    site: Site,
    other: Option<(Site, String)>,
    advice: Option<String>,
    pub allowance: Allowance,
}

/// What becomes of a mismatch between two resources if the source gives both their registers, and so may mean it.
#[derive(Clone, Copy, Default)]
pub(super) struct Allowance {
    pub in_one_file: Verdict,
    pub in_two_files: Verdict,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Verdict {
    #[default]
    Error,
    Warning,
    Accepted,
}

impl Mismatch {
    pub fn new(site: Site, text: String) -> Self {
        Self { text, severity: Severity::Error, site, other: None, advice: None, allowance: Allowance::default() }
    }

    /// Shows the declaration that it disagrees with.
    pub fn against(self, site: Site, label: impl Into<String>) -> Self {
        Self { other: Some((site, label.into())), ..self }
    }

    pub fn advise(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }
}

/// Finds declarations in the sources.
pub(super) struct Locator<'a> {
    results: &'a Results<'a>,
    by_job: HashMap<usize, Declared>,
}

/// What the source of one job says.
#[derive(Default)]
struct Declared {
    quotes: HashMap<Declaration, Quote>,
    /// The resources that it gives registers.
    explicit: HashSet<Declaration>,
}

impl<'a> Locator<'a> {
    pub fn new(results: &'a Results<'a>) -> Self {
        Self { results, by_job: HashMap::new() }
    }

    /// `jobs` has the permutation of each of the `members` in which the mismatch was found.
    pub fn message(
        &mut self,
        mismatch: Mismatch,
        pipeline: &Pipeline,
        members: &[&Member],
        jobs: &[usize],
    ) -> Vec<Message> {
        let results = self.results;
        let severity = match self.verdict(&mismatch, jobs) {
            Verdict::Error => mismatch.severity,
            Verdict::Warning => Severity::Warning,
            Verdict::Accepted => return Vec::new(),
        };
        let mut map = SourceMap::default();
        let mut span_of = |(position, declaration): Site| {
            let quote = self.declared(jobs[position]).quotes.get(&declaration).cloned();
            // A shader that is linked from libraries has no source.
            let quote = quote.or_else(|| results.list.quote(members[position].origin.clone()));
            quote.map(|quote| quote.add_to(&mut map)).unwrap_or_default()
        };
        let mut diagnostic = Diagnostic { severity, ..Diagnostic::error(span_of(mismatch.site), mismatch.text) };
        diagnostic.labels.extend(mismatch.other.map(|(site, label)| (span_of(site), label)));
        let ids: Vec<String> = jobs.iter().map(|&job| results.plan.jobs[job].label()).collect();
        diagnostic.notes.extend(mismatch.advice);
        diagnostic.notes.push(format!(
            "in the pipeline `{}`, first seen with {}",
            label(&pipeline.name),
            ids.join(", ")
        ));
        quote::render(&map, &[diagnostic])
    }

    fn verdict(&mut self, mismatch: &Mismatch, jobs: &[usize]) -> Verdict {
        let mut file_with_register = |(position, declaration): Site| {
            let Declared { quotes, explicit } = self.declared(jobs[position]);
            quotes.get(explicit.get(&declaration)?).map(|quote| quote.file.clone())
        };
        let other = mismatch.other.as_ref().and_then(|(site, _)| file_with_register(*site));
        match file_with_register(mismatch.site).zip(other) {
            Some((file, other)) if file == other => mismatch.allowance.in_one_file,
            Some(_) => mismatch.allowance.in_two_files,
            None => Verdict::Error,
        }
    }

    fn declared(&mut self, job: usize) -> &Declared {
        self.by_job.entry(job).or_insert_with(|| declarations(self.results, job))
    }
}

/// Compiles a job again, from the files as the build first saw them.
fn declarations(results: &Results, job: usize) -> Declared {
    let directory = &results.plan.jobs[job].directory;
    let mut found = Declared::default();
    if let Ok(options) = &results.plan.options[job] {
        compile::run(options, None, &results.sources.within(directory), |source, files, output| {
            let (preprocessed, translated) = stages::run(options, source, files, output, Company::Others)?;
            let declared = translated.map(|it| it.declarations).unwrap_or_default();
            let quote = |(declaration, span)| Some((declaration, Quote::of(&preprocessed.sources, span, directory)?));
            found.explicit.extend(declared.explicit.iter().map(|&(class, id)| Declaration::Resource(class, id)));
            found.quotes.extend(spans(&declared, &preprocessed).into_iter().filter_map(quote));
            Ok(())
        });
    }
    found
}

fn spans(declared: &Declarations, preprocessed: &Preprocessed) -> Vec<(Declaration, Span)> {
    let root_signature = preprocessed.string_macro.as_ref().map_or(declared.entry, |(_, span)| *span);
    let mut spans = vec![(Declaration::Entry, declared.entry), (Declaration::RootSignature, root_signature)];
    let signatures = [Signature::Input, Signature::Output, Signature::PatchOrPrimitive];
    for (signature, elements) in signatures.into_iter().zip(&declared.elements) {
        spans.extend(elements.iter().enumerate().map(|(id, &span)| (Declaration::Element(signature, id), span)));
    }
    spans.extend(declared.resources.iter().map(|&(class, id, span)| (Declaration::Resource(class, id), span)));
    spans
}
