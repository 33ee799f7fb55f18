//! Tells the command lines that are for the user's original DXC, and reads from them what a build must know.

use dxil::ShaderModel;

use super::parse::{self, Argument};
use super::resolve::Draft;
use super::table::{Effect, Flag};
use super::{Artifact, Options};

/// A job of a build that the original compiles.
#[derive(Clone, Debug)]
pub(crate) struct HandOver {
    pub reason: String,
    /// The arguments, without those that name an output or that the build acts on by itself.
    pub words: Vec<String>,
    /// The file of `-import-binding-table`, an input that only the original has.
    pub binding_table: Option<String>,
}

impl HandOver {
    pub fn reason(words: &[String]) -> Option<String> {
        let mut model = None;
        for argument in parse::split(words) {
            match argument.flag {
                Some(Flag { effect: Effect::HandedOver, .. }) => return Some(argument.words[0].clone()),
                Some(Flag { names: ["T"], .. }) => model = foreign_model(argument.value()).map(|(_, minor)| minor),
                _ => {}
            }
        }
        model.map(Self::model_name)
    }

    pub fn model_name(minor: u8) -> String {
        format!("shader model 6.{minor}")
    }

    /// Options that name the job's inputs and outputs, and under which our preprocessor reads what the original's will.
    /// Judging the arguments is left to the original.
    pub(super) fn options(words: &[String]) -> Option<Options> {
        let mut hand_over = Self { reason: Self::reason(words)?, words: Vec::new(), binding_table: None };
        let mut draft = Draft { makes_object: true, ..Draft::new() };
        for argument in parse::split(words) {
            match (argument.flag, foreign_model(argument.value())) {
                (Some(Flag { names: ["spirv"], .. }), _) => draft.options.defines.push("__spirv__".to_owned()),
                (Some(Flag { names: ["T"], .. }), Some((stage, minor))) => {
                    let _ = draft.set_profile(&format!("{stage}_6_{}", ShaderModel::LATEST_MINOR));
                    draft.options.defines.push(format!("__SHADER_TARGET_MINOR={minor}"));
                }
                (Some(Flag { names: ["import-binding-table"], .. }), _) => {
                    hand_over.binding_table = Some(argument.value().to_owned());
                }
                _ => drop(argument.apply(&mut draft)),
            }
            if !is_for_the_build(&argument) {
                hand_over.words.extend_from_slice(argument.words);
            }
        }
        draft.fill_in();
        Some(Options { hand_over: Some(hand_over), remarks: Vec::new(), ..draft.options })
    }

    /// The arguments without those that ask for a depfile, beside which the original writes no other output.
    pub fn without_depfile(words: &[String]) -> Vec<String> {
        let is_ours = |flag: &Flag| matches!(flag.names[0], "MF" | "MD" | "MP" | "-message-format");
        let kept = parse::split(words).filter(|argument| !argument.flag.is_some_and(is_ours));
        kept.flat_map(|argument| argument.words).cloned().collect()
    }

    /// The option with which the original writes `artifact`, unless the build makes that from what it knows.
    pub fn option_for(artifact: Artifact) -> Option<String> {
        let is_ours = matches!(artifact, Artifact::Dependencies | Artifact::Messages | Artifact::ReflectionJson);
        let writes_it = |flag: &&Flag| matches!(flag.effect, Effect::Write(written) if written == artifact);
        super::table::flags().find(writes_it).filter(|_| !is_ours).map(Flag::spelling)
    }
}

/// The stage and minor version of a profile that is newer than those we compile.
fn foreign_model(profile: &str) -> Option<(&str, u8)> {
    let (stage, minor) = profile.split_once("_6_")?;
    Some((stage, minor.parse().ok().filter(|&minor| minor > ShaderModel::LATEST_MINOR)?))
}

fn is_for_the_build(argument: &Argument) -> bool {
    argument.flag.is_some_and(|flag| {
        matches!(flag.effect, Effect::Write(_)) || matches!(flag.names[0], "MD" | "MP" | "-message-format")
    })
}
