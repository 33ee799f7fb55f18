//! Checks the shaders of each `[[pipeline]]` against one another, for what Direct3D would only refuse at run time.
//!
//! The checks read reflection data, so they cover cached results too. Only a mismatch has its shaders compiled again,
//! to find their declarations.

mod linkage;
mod mismatch;
mod pairing;
mod registers;
mod root_signature;
mod shader;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use dxil::Stage;

use self::mismatch::{Locator, Mismatch};
use self::shader::Shader;
use super::Results;
use super::jobs::{List, Mistake, label};
use super::plan::Plan;
use super::sources::Memo;
use crate::driver::{Message, Severity};

/// The most mismatches that are shown for one pipeline.
const MAX_MISMATCHES: usize = 20;
/// The stages that a pipeline can have, in the order in which data passes them.
const ORDER: [Stage; 8] = {
    use Stage::*;
    [Compute, Amplification, Mesh, Vertex, Hull, Domain, Geometry, Pixel]
};

pub(super) struct Pipeline {
    pub name: String,
    /// Where its shaders are listed in the manifest.
    pub origin: Range<usize>,
    pub stages: Vec<Member>,
    pub root_signature: Option<Member>,
    /// The host makes a root signature that gives each stage its own registers.
    pub separate_registers: bool,
}

/// A shader with all its permutations.
pub(super) struct Member {
    pub name: String,
    /// Where the pipeline names it.
    pub origin: Range<usize>,
    pub jobs: Vec<usize>,
}

impl Pipeline {
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.stages.iter().chain(&self.root_signature)
    }
}

/// Refuses, before anything is compiled, the pipelines whose stages cannot go together.
pub(super) fn check_stages(list: &List, plan: &Plan) -> Result<(), Vec<Mistake>> {
    let mistakes: Vec<_> = list.pipelines.iter().filter_map(|pipeline| ordered_stages(pipeline, plan).err()).collect();
    if mistakes.is_empty() { Ok(()) } else { Err(mistakes) }
}

fn ordered_stages<'a>(pipeline: &'a Pipeline, plan: &Plan) -> Result<Vec<&'a Member>, Mistake> {
    let mut members: HashMap<Stage, &Member> = HashMap::new();
    for member in &pipeline.stages {
        let stage = stage_of(member, plan)?;
        if let Some(other) = members.insert(stage, member) {
            let text = format!("`{}` and `{}` are both {} shaders", other.name, member.name, stage.name());
            return Err((member.origin.clone(), text));
        }
    }
    use Stage::*;
    let stages: Vec<Stage> = ORDER.into_iter().filter(|stage| members.contains_key(stage)).collect();
    let problem = match stages.strip_suffix(&[Pixel]).unwrap_or(&stages) {
        [Compute, ..] if stages.len() > 1 => "a compute shader is alone in its pipeline",
        [Compute] | [Mesh] | [Amplification, Mesh] => "",
        [Vertex] | [Vertex, Geometry] | [Vertex, Hull, Domain] | [Vertex, Hull, Domain, Geometry] => "",
        [Vertex, ..] => "a hull shader and a domain shader need each other",
        [Mesh, ..] | [Amplification, Mesh, ..] => "a mesh shader goes only with an amplification and a pixel shader",
        [Amplification, ..] => "an amplification shader needs a mesh shader",
        _ => "a pipeline needs a vertex, mesh or compute shader",
    };
    if !problem.is_empty() {
        return Err((pipeline.origin.clone(), problem.to_owned()));
    }
    Ok(stages.iter().map(|stage| members[stage]).collect())
}

fn stage_of(member: &Member, plan: &Plan) -> Result<Stage, Mistake> {
    let targets: HashSet<Option<Stage>> = (member.jobs.iter())
        .filter_map(|&job| plan.options[job].as_ref().ok())
        .map(|options| options.settings.model().map(|model| model.stage).filter(|stage| ORDER.contains(stage)))
        .collect();
    let problem = match Vec::from_iter(targets)[..] {
        [Some(stage)] => return Ok(stage),
        [] | [None] => "is no stage of a graphics or compute pipeline",
        _ => "is the name of shaders of several stages; set `name` for one of them",
    };
    Err((member.origin.clone(), format!("`{}` {problem}", member.name)))
}

/// Adds what is wrong to `messages`, and gives the names of the pipelines that have errors.
pub(super) fn check<'a>(results: &Results<'a>, messages: &mut Vec<Message>) -> Vec<&'a str> {
    let pipelines = &results.list.pipelines;
    let shaders = load_shaders(results).unwrap_or_else(|text| {
        messages.push(Message::error(text));
        HashMap::new()
    });
    let mut checker = Checker { results, shaders, paired: HashSet::new(), locator: Locator::new(results) };
    let mut broken = Vec::new();
    for pipeline in pipelines {
        let found = checker.check(pipeline);
        if found.iter().any(|message| message.severity == Severity::Error) {
            broken.push(pipeline.name.as_str());
        }
        messages.extend(found);
    }
    messages.extend(pipelines.iter().flat_map(|pipeline| checker.report_unpaired(pipeline)));
    broken
}

/// The interface of each job that is in a pipeline and has one. Jobs with equal interfaces share it.
fn load_shaders(results: &Results) -> Result<HashMap<usize, Arc<Shader>>, String> {
    let members = results.list.pipelines.iter().flat_map(Pipeline::members);
    let jobs: HashSet<usize> = members.flat_map(|member| member.jobs.iter().copied()).collect();
    let distinct = Memo::default();
    let loaded = results.build.in_parallel(&Vec::from_iter(jobs), |&job| {
        let shader = Shader::load(results.finished[job])?;
        Ok(shader.map(|shader| (job, distinct.get(shader.digest(), || Arc::new(shader)))))
    })?;
    loaded.into_iter().filter_map(Result::transpose).collect()
}

struct Checker<'a> {
    results: &'a Results<'a>,
    shaders: HashMap<usize, Arc<Shader>>,
    /// The jobs that some pipeline has checked.
    paired: HashSet<usize>,
    locator: Locator<'a>,
}

impl Checker<'_> {
    fn check(&mut self, pipeline: &Pipeline) -> Vec<Message> {
        let Results { list, plan, finished, .. } = self.results;
        let mut members = ordered_stages(pipeline, plan).unwrap_or_default();
        members.extend(&pipeline.root_signature);
        for member in &members {
            // The errors of the compile say enough.
            if member.jobs.iter().any(|&job| !finished[job].has_succeeded()) {
                return Vec::new();
            }
            if member.jobs.iter().any(|job| !self.shaders.contains_key(job)) {
                let text = format!("the pipeline `{}` is not checked", label(&pipeline.name));
                let reason = "this shader has no reflection data, as when Microsoft's DXC compiles it";
                return list.warning(member.origin.clone(), text, reason.to_owned());
            }
        }
        if let Some(member) = pipeline.root_signature.as_ref()
            && member.jobs.iter().any(|job| self.shaders[job].root_signature.is_none())
        {
            return list.report(vec![(member.origin.clone(), format!("`{}` has no root signature", member.name))]);
        }

        let combinations = pairing::combinations(&members, plan.jobs, &self.shaders, &mut self.paired);
        if combinations.is_empty() {
            let text = "no permutations of these shaders agree in the macros that they share";
            return list.report(vec![(pipeline.origin.clone(), text.to_owned())]);
        }
        let mut seen = HashSet::new();
        let mut messages = Vec::new();
        for jobs in combinations {
            let shaders: Vec<&Shader> = jobs.iter().map(|job| &*self.shaders[job]).collect();
            let (stages, root_signature) = shaders.split_at(pipeline.stages.len());
            for mismatch in mismatches(pipeline, stages, root_signature.first().copied()) {
                // Many permutations have one mistake.
                if messages.len() < MAX_MISMATCHES && seen.insert(mismatch.text.clone()) {
                    messages.extend(self.locator.message(mismatch, pipeline, &members, &jobs));
                }
            }
        }
        messages
    }

    /// A permutation of a later stage cannot run without one of each earlier stage. The reverse only wastes a compile.
    fn report_unpaired(&self, pipeline: &Pipeline) -> Vec<Message> {
        let Results { list, plan, .. } = self.results;
        let members = ordered_stages(pipeline, plan).unwrap_or_default();
        let was_checked = members.iter().all(|member| member.jobs.iter().any(|job| self.paired.contains(job)));
        let warn = |member: &&Member| {
            let job = &plan.jobs[*member.jobs.iter().find(|job| !self.paired.contains(job))?];
            let text = format!("`{}` is in no pipeline, and so is not checked", job.label());
            let reason = "the other stages have no permutation with the same values of the macros that they share";
            Some(list.warning(member.origin.clone(), text, reason.to_owned()))
        };
        members.iter().skip(1).filter(|_| was_checked).filter_map(warn).flatten().collect()
    }
}

/// What is wrong with one permutation of each stage, and of the root signature if one is `named`.
fn mismatches(pipeline: &Pipeline, stages: &[&Shader], named: Option<&Shader>) -> Vec<Mismatch> {
    let mut found = linkage::check(stages);
    let root_signature = root_signature::choose(stages, named, &mut found);
    if root_signature.is_some() || !pipeline.separate_registers {
        found.extend(registers::check(stages, root_signature.map(|(_, it)| it)));
    }
    if let Some((holder, root_signature)) = root_signature {
        found.extend(root_signature::check(stages, holder, root_signature));
    }
    found
}
