//! Fills in the defaults that depend on other options, and refuses contradictions.

use std::path::Path;

use dxil::{ShaderModel, ValidatorVersion};
use hlsl::Version;

use super::{Action, Options};
use crate::driver::Artifact;
use crate::ir::Target;

/// Options while the arguments are still being read.
#[derive(Default)]
pub(crate) struct Draft {
    pub options: Options,
    pub(super) inputs: Vec<String>,
    /// How many inputs came before `-P`.
    pub(super) inputs_before_preprocess: usize,
    pub language: Option<Version>,
    pub column_major: bool,
    pub avoid_flow_control: bool,
    pub prefer_flow_control: bool,
    pub pack_prefix_stable: bool,
    pub payload_qualifiers: Option<bool>,
    pub hash_binary: bool,
    pub write_dependencies: bool,
    pub strip_reflection_from_program: bool,
    /// The object is wanted even if a depfile is the only output that is named.
    pub(super) makes_object: bool,
}

impl Draft {
    pub(super) fn new() -> Self {
        let mut draft = Self::default();
        draft.options.settings.optimization = 3;
        draft
    }

    pub(super) fn add_input(&mut self, input: String) {
        // Build scripts leave empty words where a variable was not set.
        if !input.is_empty() {
            self.inputs.push(input);
        }
    }

    pub(super) fn add_include_directory(&mut self, directory: String) {
        // Windows takes the quote in `-I "C:\include\" -DA` for part of the path, and the next options with it.
        if directory.contains("\" ") {
            let advice = r#"a path in quotes that ends with a backslash must end with \\""#;
            self.options.remarks.push(format!("the directory `{directory}` has a quote in it; {advice}"));
        }
        self.options.include_directories.push(directory);
    }

    pub(super) fn preprocess_only(&mut self) {
        self.options.action = Action::Preprocess;
        self.inputs_before_preprocess = self.inputs.len();
    }

    pub(super) fn optimize(&mut self, level: u8) {
        self.options.settings.optimization = level;
        self.options.settings.module.disable_optimizations = false;
    }

    pub(super) fn disable_optimizations(&mut self) {
        self.optimize(0);
        self.options.settings.module.disable_optimizations = true;
    }

    pub(super) fn set_profile(&mut self, profile: &str) -> Result<(), &'static str> {
        let settings = &mut self.options.settings;
        if let "rootsig_1_0" | "rootsig_1_1" = profile {
            settings.root_signature_1_0 = profile.ends_with('0');
            settings.target = Some(Target::RootSignature);
            return Ok(());
        }
        let model = match profile.split_once('_') {
            Some((stage, version @ ("4_0" | "4_1" | "5_0" | "5_1"))) => {
                settings.legacy_resource_reservation |= version != "5_1";
                self.options.remarks.push(format!("DXBC is not supported, so {profile} is compiled as {stage}_6_0"));
                ShaderModel::parse(&format!("{stage}_6_0"))
            }
            _ => ShaderModel::parse(profile),
        };
        let expected =
            "expected vs, hs, ds, gs, ps or cs with _6_0 to _6_9, lib from _6_3, ms or as from _6_5, or rootsig_1_1";
        settings.target = Some(Target::Shader(model.ok_or(expected)?));
        Ok(())
    }

    pub(super) fn set_validator(&mut self, version: &str) -> Result<(), &'static str> {
        let numbers =
            version.split_once('.').and_then(|(major, minor)| Some((major.parse().ok()?, minor.parse().ok()?)));
        let (major, minor) = numbers.ok_or("expected MAJOR.MINOR")?;
        let version = ValidatorVersion { major, minor };
        if version != ValidatorVersion::NONE && (major != 1 || minor > ValidatorVersion::LATEST.minor) {
            return Err("there is no such validator");
        }
        self.options.settings.validator = Some(version);
        Ok(())
    }

    pub(super) fn resolve(mut self) -> Result<Options, String> {
        if matches!(self.options.action, Action::Help | Action::Version) {
            return Ok(self.options);
        }
        self.fill_in();
        match self.contradiction() {
            Some(message) => Err(message.to_owned()),
            None => Ok(self.options),
        }
    }

    pub(super) fn fill_in(&mut self) {
        self.resolve_files();
        self.resolve_settings();
    }

    fn resolve_files(&mut self) {
        let options = &mut self.options;
        let names_preprocessed = options.action == Action::Preprocess && !options.wants(Artifact::Preprocessed);
        // FXC, and dxc before 1.8, take the output's name from the word after -P.
        if names_preprocessed && self.inputs.len() > self.inputs_before_preprocess.max(1) {
            options.set_path(Artifact::Preprocessed, &self.inputs.remove(self.inputs_before_preprocess));
        }
        options.input = self.inputs.pop().unwrap_or_default();
        // DXC takes an option with a space before it for an input too, and Unreal passes some in every compile.
        let has_padded_option = self.inputs.iter().any(|input| input.starts_with(' ') && input.trim().starts_with('-'));
        if !has_padded_option && !options.is_for_dxcompiler {
            for ignored in self.inputs.iter().filter(|&input| *input != options.input && input != "-") {
                options.remarks.push(format!("`{ignored}` is ignored, since only the last input is read"));
            }
        }
        let input = options.input.clone();
        let beside_input = |extension| Path::new(&input).with_extension(extension).to_string_lossy().into_owned();
        if options.action == Action::Preprocess && !options.wants(Artifact::Preprocessed) {
            options.set_path(Artifact::Preprocessed, &beside_input("i"));
        }
        if self.write_dependencies && !options.wants(Artifact::Dependencies) {
            options.set_path(Artifact::Dependencies, &beside_input("d"));
        }
        let only_dependencies = !self.makes_object && matches!(options.outputs[..], [(Artifact::Dependencies, _)]);
        if options.action == Action::Compile && only_dependencies {
            options.action = Action::ListDependencies;
        }
        if options.action == Action::ListDependencies && !options.wants(Artifact::Dependencies) {
            options.outputs.push((Artifact::Dependencies, None));
        }
    }

    fn resolve_settings(&mut self) {
        let keeps_pdb = self.options.wants(Artifact::Pdb);
        let settings = &mut self.options.settings;
        settings.language =
            self.language.unwrap_or(if settings.backward_compatible { Version::V2016 } else { Version::V2021 });
        if settings.entry.is_empty() {
            settings.entry = "main".to_owned();
        }
        settings.payload_qualifiers =
            self.payload_qualifiers.unwrap_or(settings.model().is_some_and(|model| model.at_least(7)));
        settings.prefer_flow_control =
            (self.avoid_flow_control || self.prefer_flow_control).then_some(self.prefer_flow_control);
        // As in dxc, debug information that has nowhere else to go stays in the container.
        let has_nowhere_to_go = settings.debug.full && !keeps_pdb && !self.options.edits.strip_debug;
        self.options.embeds_for_want_of_pdb = has_nowhere_to_go && !settings.debug.embed;
        settings.debug.embed |= has_nowhere_to_go;
    }

    fn contradiction(&self) -> Option<&'static str> {
        let Options { action, settings, edits, .. } = &self.options;
        let model = settings.model();
        let debug = settings.debug;
        let below = |minor| model.is_some_and(|model| !model.at_least(minor));
        let is_library = model.is_some_and(ShaderModel::is_library);
        let has_exports =
            !settings.exports.is_empty() || settings.export_shaders_only || settings.external_linkage.is_some();
        let is_llvm_ir = self.options.reads_llvm_ir();
        let needs_target = matches!(action, Action::Compile | Action::Check | Action::Link) && !is_llvm_ir;
        let needs_preprocessor = *action == Action::Preprocess
            || settings.target == Some(Target::RootSignature)
            || settings.root_signature_macro.is_some();
        let has_debug = debug.full || debug.sources_only;
        // For DXC's library, which writes no file, `-Fd` alone puts the name in the container.
        let writes_pdb =
            *action == Action::Compile && self.options.wants(Artifact::Pdb) && !self.options.is_for_dxcompiler;
        let validator_is_old = model.zip(settings.validator).is_some_and(|(model, validator)| {
            validator != ValidatorVersion::NONE && (model.is_offline() || validator.minor < model.min_validator().minor)
        });
        let rules = [
            (needs_target && settings.target.is_none(), "no target profile; give one with -T, such as -T ps_6_0"),
            (is_llvm_ir && needs_preprocessor, "LLVM IR has no macros, which -P, -rootsig-define and -T rootsig need"),
            (is_llvm_ir && has_exports, "-exports, -export-shaders-only and -default-linkage are not for LLVM IR"),
            (*action == Action::Link && model.is_none(), "-link needs the profile of a shader or library"),
            (has_exports && !is_library, "-exports, -export-shaders-only and -default-linkage need a lib profile"),
            (is_library && below(3) && !settings.skip_validation, "lib_6_1 and lib_6_2 need -Vd"),
            (validator_is_old, "the validator of -validator-version does not know this shader model"),
            (settings.backward_compatible && settings.language > Version::V2016, "-Gec needs -HV 2016"),
            (settings.denormals.is_some() && below(2), "-denorm needs shader model 6.2"),
            (
                settings.module.native_16bit && (below(2) || settings.language < Version::V2018),
                "-enable-16bit-types needs shader model 6.2 and HLSL 2018",
            ),
            (settings.payload_qualifiers && below(6), "-enable-payload-qualifiers needs shader model 6.6"),
            (settings.row_major && self.column_major, "-Zpr and -Zpc exclude each other"),
            (self.avoid_flow_control && self.prefer_flow_control, "-Gfa and -Gfp exclude each other"),
            (
                settings.pack_optimized && self.pack_prefix_stable,
                "-pack-optimized and -pack-prefix-stable exclude each other",
            ),
            (
                u8::from(edits.strip_private) + u8::from(edits.set_private.is_some()) + u8::from(debug.pdb_in_private)
                    > 1,
                "-Qstrip_priv, -setprivate and -Qpdb_in_private exclude each other",
            ),
            (self.options.header_variable.is_some() && !self.options.wants(Artifact::Header), "-Vn needs -Fh"),
            (edits.extract_root_signature && !self.options.wants(Artifact::Object), "-extractrootsignature needs -Fo"),
            (debug.embed && !debug.full, "-Qembed_debug needs -Zi"),
            (debug.full && debug.sources_only, "-Zi and -Zs exclude each other"),
            (debug.hash_sources && self.hash_binary, "-Zss and -Zsb exclude each other"),
            ((debug.hash_sources || debug.pdb_in_private) && !has_debug, "-Zss and -Qpdb_in_private need -Zi or -Zs"),
            (writes_pdb && !has_debug, "-Fd needs -Zi or -Zs"),
            (
                settings.keep_reflection_in_program && self.strip_reflection_from_program,
                "-Qkeep_reflect_in_dxil and -Qstrip_reflect_from_dxil exclude each other",
            ),
        ];
        rules.into_iter().find_map(|(broken, message)| broken.then_some(message))
    }
}
