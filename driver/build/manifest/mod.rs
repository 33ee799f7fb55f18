//! Reads `shaders.toml` and spells out its jobs: one for each source, entry point and permutation.

mod format;
mod permutations;
mod settings;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use toml::Spanned;

use self::format::{Configuration, Entries, Manifest, Shader, Text};
pub(super) use self::permutations::{Axes, Axis, ON};
use self::settings::{Settings, Target};
use super::command::Choices;
use super::glob::Glob;
use super::jobs::{Contents, Job, Mistake, NOWHERE, Permutation};
use super::pipeline::{Member, Pipeline};
use super::sources::View;

/// The JSON schema of a manifest.
pub(crate) const SCHEMA: &str = include_str!("schema.json");

/// The jobs and pipelines of a manifest whose paths lead to `files`.
pub(super) fn read(text: &str, choices: &Choices, files: &View) -> Result<Contents, Vec<Mistake>> {
    let manifest: Manifest =
        toml::from_str(text).map_err(|error| vec![(error.span().unwrap_or_default(), error.message().to_owned())])?;
    let mut mistakes = Vec::new();
    if let Some(version) = manifest.version.as_ref().filter(|version| *version.get_ref() != 1) {
        mistakes.push((version.span(), "this hlslc reads only manifests of version 1".to_owned()));
    }
    let chosen = configuration(&manifest, choices).map_err(|text| vec![(NOWHERE, text)])?;
    let none = Configuration::default();
    let settings = Settings { defaults: &manifest.defaults, configuration: chosen.unwrap_or(&none), choices, files };
    let mut jobs = Vec::new();
    for table in &manifest.shader {
        mistakes.extend(add_jobs(table, &settings, &mut jobs).err());
    }
    // A shader with a mistake has no jobs, and would seem to be missing from its pipelines.
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    let mut shaders: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, job) in jobs.iter().enumerate() {
        shaders.entry(&job.name).or_default().push(index);
    }
    let read = |written| pipeline(written, &shaders).map_err(|mistake| mistakes.push(mistake)).ok();
    let pipelines = manifest.pipeline.iter().filter_map(read).collect();
    if mistakes.is_empty() { Ok(Contents { jobs, pipelines }) } else { Err(mistakes) }
}

/// Letter case is ignored, since CMake says `Debug` where cargo says `debug`.
fn configuration<'a>(manifest: &'a Manifest, choices: &Choices) -> Result<Option<&'a Configuration>, String> {
    let all = &manifest.configurations;
    let find = |wanted: &String| {
        all.get(wanted).or_else(|| all.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, it)| it))
    };
    let Some(wanted) = &choices.configuration else {
        return Ok(choices.optional_configuration.as_ref().and_then(find));
    };
    find(wanted).map(Some).ok_or_else(|| {
        let names: Vec<String> = all.keys().map(|name| format!("`{name}`")).collect();
        let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        format!("there is no configuration `{wanted}`; the manifest has {known}")
    })
}

fn add_jobs(table: &Spanned<Shader>, settings: &Settings, jobs: &mut Vec<Job>) -> Result<(), Mistake> {
    let shader = table.get_ref();
    let axes = Arc::new(permutations::axes(shader)?);
    let permutations = permutations::combinations(shader, &axes)?;
    let written = shader.source.get_ref().replace('\\', "/");
    let glob = Glob::parse(&written).map_err(|text| (shader.source.span(), text))?;
    let sources = match &glob {
        Some(glob) => matching_sources(shader, glob, settings.files)?,
        None => vec![(shader.name.as_ref().map_or_else(|| stem(&written), |it| it.get_ref().clone()), written)],
    };
    let mut entries = Vec::new();
    for (suffix, target) in targets(shader, settings)? {
        entries.push((suffix, settings.common(table, &target, &axes)?));
    }
    for (base, source) in sources {
        for (suffix, common) in &entries {
            let name = format!("{base}{suffix}");
            jobs.extend(permutations.iter().map(|permutation| {
                let id = id_of(&name, permutation);
                let mut arguments = common.arguments_of(&id);
                for (name, value) in permutation.iter().filter(|(name, value)| axes[*name].defines(value)) {
                    arguments.words.extend(["-D".to_owned(), format!("{name}={value}")]);
                }
                arguments.words.push(source.clone());
                Job {
                    id,
                    name: name.clone(),
                    permutation: permutation.clone(),
                    axes: axes.clone(),
                    arguments,
                    own_outputs: common.own_outputs.clone(),
                    directory: settings.files.directory.to_owned(),
                    searched: glob.as_ref().map(|glob| glob.folder().to_owned()),
                    origin: shader.name.as_ref().unwrap_or(&shader.source).span(),
                }
            }));
        }
    }
    Ok(())
}

fn stem(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn id_of(name: &str, permutation: &Permutation) -> String {
    let suffixes = permutation.iter().map(|(name, value)| format!(".{name}-{}", value.replace('/', "_")));
    std::iter::once(name.to_owned()).chain(suffixes).collect()
}

/// The name and path of each file that a glob matches. The name keeps the folders that wildcards stand for.
fn matching_sources(shader: &Shader, glob: &Glob, files: &View) -> Result<Vec<(String, String)>, Mistake> {
    let matches = files.matches(glob).map_err(|text| (shader.source.span(), text))?;
    if matches.is_empty() {
        return Err((shader.source.span(), format!("`{}` matches no file", shader.source.get_ref())));
    }
    let source = |below: &String| {
        let named_folder = shader.name.as_ref().map(|name| name.get_ref().clone());
        let matched_folder = below.rsplit_once('/').map(|(folder, _)| folder.to_owned());
        let parts: Vec<String> = named_folder.into_iter().chain(matched_folder).chain([stem(below)]).collect();
        (parts.join("/"), glob.path_of(below))
    };
    Ok(matches.iter().map(source).collect())
}

/// A shader's entry points, each with what it adds to the name.
fn targets(shader: &Shader, settings: &Settings) -> Result<Vec<(String, Target)>, Mistake> {
    let profile = shader.profile.as_ref().or(settings.defaults.profile.as_ref());
    let Some(entries) = &shader.entries else {
        let entry = shader.entry.as_ref().or(settings.defaults.entry.as_ref());
        return Ok(vec![(String::new(), Target { entry: entry.cloned(), profile: profile.cloned() })]);
    };
    let mistake = |text: &str| Err((entries.span(), text.to_owned()));
    let profiles: BTreeMap<&String, Option<Text>> = match entries.get_ref() {
        _ if shader.entry.is_some() => return mistake("`entry` and `entries` exclude each other"),
        Entries::Names(names) => names.iter().map(|name| (name, profile.cloned())).collect(),
        Entries::Profiles(_) if shader.profile.is_some() => {
            return mistake("`profile` and a table of `entries` exclude each other");
        }
        Entries::Profiles(table) => {
            table.iter().map(|(name, profile)| (name, Some(Spanned::new(entries.span(), profile.clone())))).collect()
        }
    };
    if profiles.is_empty() {
        return mistake("there must be at least one entry point");
    }
    let target = |(name, profile): (&String, _)| (format!("_{name}"), Target { entry: Some(name.clone()), profile });
    Ok(profiles.into_iter().map(target).collect())
}

/// `shaders` has the jobs of each name.
fn pipeline(written: &format::Pipeline, shaders: &HashMap<&str, Vec<usize>>) -> Result<Pipeline, Mistake> {
    let member = |name: &Text| match shaders.get(name.get_ref().as_str()) {
        Some(jobs) => Ok(Member { name: name.get_ref().clone(), origin: name.span(), jobs: jobs.clone() }),
        None => Err((name.span(), no_such_shader(name.get_ref(), shaders.keys().copied()))),
    };
    let stages: Vec<Member> = written.shaders.get_ref().iter().map(member).collect::<Result<_, _>>()?;
    let advice = "a root signature is a [[shader]] with the profile `rootsig_1_1`, and its macro as the `entry`";
    let root_signature = written.root_signature.as_ref().map(member).transpose();
    let root_signature = root_signature.map_err(|(span, text)| (span, format!("{text} ({advice})")))?;
    let joined_names = || stages.iter().map(|stage| stage.name.as_str()).collect::<Vec<_>>().join(" + ");
    let name = written.name.clone().unwrap_or_else(joined_names);
    Ok(Pipeline {
        name,
        origin: written.shaders.span(),
        stages,
        root_signature,
        separate_registers: written.separate_registers,
    })
}

fn no_such_shader<'a>(wanted: &str, names: impl Iterator<Item = &'a str>) -> String {
    // The name of an entry point, or of its source alone, is a likely mistake for `SOURCE_ENTRY`.
    let distance = |name: &str| {
        let is_part = name.ends_with(&format!("_{wanted}")) || name.starts_with(&format!("{wanted}_"));
        if is_part { 0 } else { strsim::damerau_levenshtein(wanted, name) }
    };
    match names.map(|name| (distance(name), name)).min().filter(|&(distance, _)| distance <= wanted.len().div_ceil(4)) {
        Some((_, name)) => format!("there is no shader `{wanted}`; did you mean `{name}`?"),
        None => format!("there is no shader `{wanted}`"),
    }
}
