//! Merges what the defaults, a shader, the configuration and the command line say, in that order of precedence from the
//! lowest, into the compiler's arguments.

use std::collections::BTreeMap;

use toml::Spanned;

use super::format::{Configuration, Defaults, Shader, Text, macro_value};
use super::permutations::Axes;
use crate::driver::build::command::Choices;
use crate::driver::build::index::own_file;
use crate::driver::build::jobs::Mistake;
use crate::driver::build::sources::View;
use crate::driver::cli::Arguments;
use crate::driver::options::HandOver;
use crate::driver::text_formats::c_name;
use crate::driver::{Artifact, Options, original};
use crate::ir;

/// What holds for all shaders of a build.
pub(super) struct Settings<'a> {
    pub defaults: &'a Defaults,
    pub configuration: &'a Configuration,
    pub choices: &'a Choices,
    /// As seen from the manifest.
    pub files: &'a View<'a>,
}

/// An entry point and its profile. The arguments can give either instead.
pub(super) struct Target {
    pub entry: Option<String>,
    pub profile: Option<Text>,
}

pub(super) struct Common {
    arguments: Arguments,
    pub own_outputs: Vec<Artifact>,
    names_header_variable: bool,
}

impl Common {
    /// The arguments with those that name the header and the PDB of the job `id`, as seen from the output folder.
    pub fn arguments_of(&self, id: &str) -> Arguments {
        let mut arguments = self.arguments.clone();
        for &artifact in &self.own_outputs {
            arguments.words.extend(HandOver::option_for(artifact).into_iter().chain(own_file(id, artifact)));
            if artifact == Artifact::Header && !self.names_header_variable {
                arguments.words.extend(["-Vn".to_owned(), c_name(id)]);
            }
        }
        arguments
    }
}

impl Settings<'_> {
    /// What goes to the output folder besides the container.
    fn own_outputs(&self, shader: &Shader, options: &Options) -> Vec<Artifact> {
        let has_code = options.settings.target != Some(ir::Target::RootSignature);
        let wishes = [
            (Artifact::Header, self.configuration.header.or(shader.header).or(self.defaults.header)),
            (Artifact::Pdb, self.configuration.pdb.or(shader.pdb).or(self.defaults.pdb).filter(|_| has_code)),
        ];
        wishes.into_iter().filter(|(_, wish)| *wish == Some(true)).map(|(artifact, _)| artifact).collect()
    }

    /// What all permutations of an entry point have in common, checked.
    pub fn common(&self, table: &Spanned<Shader>, target: &Target, axes: &Axes) -> Result<Common, Mistake> {
        let shader = table.get_ref();
        let mut arguments = self.written_arguments(shader, target)?;
        let words = &mut arguments.words;
        if let Some(entry) = &target.entry {
            words.extend(["-E".to_owned(), entry.clone()]);
        }
        // The first folder that has a file wins, so here the highest precedence comes first.
        words.extend(self.choices.include_options(self.files.directory));
        for folder in [&self.configuration.includes, &shader.includes, &self.defaults.includes].into_iter().flatten() {
            words.extend(["-I".to_owned(), folder.replace('\\', "/")]);
        }
        for (_, definition) in self.definitions(shader)?.into_iter().filter(|(name, _)| !axes.contains_key(*name)) {
            words.extend(["-D".to_owned(), definition]);
        }

        let options = Options::sketch(words);
        let own_outputs = self.own_outputs(shader, &options);
        if own_outputs.contains(&Artifact::Pdb) && !options.settings.debug.full && !options.settings.debug.sources_only
        {
            words.push("-Zi".to_owned());
        }
        if let Some(&named) = own_outputs.iter().find(|&&artifact| options.wants(artifact)) {
            let (key, option) = if named == Artifact::Pdb { ("pdb", "-Fd") } else { ("header", "-Fh") };
            return Err((table.span(), format!("`{key} = true` and {option} exclude each other")));
        }
        check_switches(&options, axes)?;
        let common = Common { arguments, own_outputs, names_header_variable: options.header_variable.is_some() };
        // The source's extension says whether a profile is needed.
        let words = [common.arguments_of("any").words, vec![format!("./{}", shader.source.get_ref())]].concat();
        Options::parse_job(&words).map_err(|text| (table.span(), text))?;
        Ok(common)
    }

    /// Every `args` and the profile. A misspelling is shown where it is written.
    fn written_arguments(&self, shader: &Shader, target: &Target) -> Result<Arguments, Mistake> {
        let mut all = Arguments::default();
        let mut misspelling = None;
        let mut check = |words: &[String], span| {
            misspelling = misspelling.take().or(Options::check_spelling(words).err().map(|text| (span, text)));
        };
        for written in [&self.defaults.args, &shader.args, &self.configuration.args].into_iter().flatten() {
            let expanded =
                Arguments::expand(written.get_ref().clone(), self.files).map_err(|text| (written.span(), text))?;
            check(&expanded.words, written.span());
            all.words.extend(expanded.words);
            all.response_files.extend(expanded.response_files);
        }
        all.words.extend_from_slice(&self.choices.arguments);
        if let Some(profile) = &target.profile {
            let option = ["-T".to_owned(), profile.get_ref().clone()];
            check(&option, profile.span());
            all.words.extend(option);
        }
        // The original DXC judges the arguments of its own jobs.
        misspelling.filter(|_| original::reason(&all.words).is_none()).map_or(Ok(all), Err)
    }

    /// The value of `-D` for each macro.
    fn definitions<'a>(&'a self, shader: &'a Shader) -> Result<BTreeMap<&'a str, String>, Mistake> {
        let mut definitions = BTreeMap::new();
        for (name, value) in
            [&self.defaults.defines, &shader.defines, &self.configuration.defines].into_iter().flatten()
        {
            let value = macro_value(value.get_ref()).map_err(|text| (value.span(), text))?;
            definitions.insert(name.as_str(), format!("{name}={value}"));
        }
        definitions.extend(self.choices.defines.iter().map(|definition| (macro_of(definition), definition.clone())));
        Ok(definitions)
    }
}

fn macro_of(definition: &str) -> &str {
    definition.split_once('=').map_or(definition, |(name, _)| name)
}

/// There is no option that undoes a `-D`.
fn check_switches(options: &Options, axes: &Axes) -> Result<(), Mistake> {
    for name in options.defines.iter().map(|definition| macro_of(definition)) {
        if let Some(switch) = axes.get(name).filter(|axis| axis.is_switch) {
            return Err((
                switch.origin.clone(),
                format!("the switch `{name}` is never off, since an argument defines it"),
            ));
        }
    }
    Ok(())
}
