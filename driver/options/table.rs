//! Every option: its spellings, its help and its effect. Parsing, `--help`, completions and the manual come from here.

use Effect::{Parse, Set, Store, Write};
use Operand::{Either, Joined, Separate, Several};
use hlsl::Version::{V202x, V2016, V2017, V2018, V2021};

use super::Action;
use super::resolve::Draft;
use crate::driver::Artifact;
use crate::driver::message::MessageFormat;
use crate::driver::text_formats::{self, Encoding};
use crate::passes::PrintAfter;

/// One option.
pub(crate) struct Flag {
    /// Without the first dash, which can also be a slash.
    pub names: &'static [&'static str],
    pub operand: Operand,
    /// What it does, why it does nothing, or why it is refused.
    pub help: &'static str,
    pub effect: Effect,
}

/// How an option takes its value, and the value's placeholder in help.
#[derive(Clone, Copy)]
pub(crate) enum Operand {
    None,
    /// `-HV 2021` or `-HV=2021`
    Separate(&'static str),
    /// `-Wall`
    Joined(&'static str),
    /// `-T ps_6_0` or `-Tps_6_0`
    Either(&'static str),
    /// A separate word for each word of the placeholder.
    Several(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) enum Effect {
    Set(fn(&mut Draft)),
    Store(fn(&mut Draft, String)),
    /// An error says what was expected.
    Parse(fn(&mut Draft, &str) -> Result<(), &'static str>),
    /// Names the file for an output.
    Write(Artifact),
    /// Accepted, because it makes no difference to the result.
    None,
    /// The whole compile goes to the user's original DXC.
    HandedOver,
    Refused,
}

impl Flag {
    /// The usual spelling.
    pub fn spelling(&self) -> String {
        format!("-{}", self.names[0])
    }
}

impl Operand {
    pub fn placeholder(self) -> &'static str {
        match self {
            Self::None => "",
            Separate(name) | Joined(name) | Either(name) | Several(name) => name,
        }
    }
}

/// The options, under their headings.
pub(crate) const SECTIONS: &[(&str, &[Flag])] = &[
    ("Source", SOURCE),
    ("Code generation", CODE),
    ("Libraries", LIBRARIES),
    ("Outputs", OUTPUTS),
    ("Debug information", DEBUG),
    ("Containers and root signatures", CONTAINERS),
    ("Messages", MESSAGES),
    ("Inspecting the compiler", INSPECTION),
    ("Handed to Microsoft's DXC", HANDED_OVER),
    ("Accepted without effect", NO_EFFECT),
    ("Refused", REFUSED),
];

pub(crate) fn flags() -> impl Iterator<Item = &'static Flag> {
    SECTIONS.iter().flat_map(|(_, flags)| *flags)
}

const fn valued(names: &'static [&'static str], operand: Operand, help: &'static str, effect: Effect) -> Flag {
    Flag { names, operand, help, effect }
}

const fn switch(names: &'static [&'static str], help: &'static str, set: fn(&mut Draft)) -> Flag {
    valued(names, Operand::None, help, Set(set))
}

const fn ignored(names: &'static [&'static str], operand: Operand, reason: &'static str) -> Flag {
    valued(names, operand, reason, Effect::None)
}

const fn refused(names: &'static [&'static str], operand: Operand, reason: &'static str) -> Flag {
    valued(names, operand, reason, Effect::Refused)
}

/// Stores the value that `word` stands for, ignoring case.
fn choose<T: Copy>(
    place: &mut T,
    word: &str,
    choices: &[(&str, T)],
    expected: &'static str,
) -> Result<(), &'static str> {
    *place = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).ok_or(expected)?.1;
    Ok(())
}

#[rustfmt::skip]
const SOURCE: &[Flag] = &[
    valued(&["T"], Either("PROFILE"), "Target profile, such as ps_6_0, lib_6_3 or rootsig_1_1", Parse(Draft::set_profile)),
    valued(&["E"], Either("NAME"), "Entry point; main by default", Store(|d, name| d.options.settings.entry = name)),
    valued(&["D"], Either("NAME[=VALUE]"), "Define a macro",
        Store(|d, define| d.options.defines.extend(Some(define).filter(|it| !it.is_empty())))),
    valued(&["I"], Either("DIR"), "Look for included files in this directory", Store(Draft::add_include_directory)),
    valued(&["HV"], Separate("YEAR"), "Language version: 2016, 2017, 2018, 2021 (the default) or 202x", Parse(|d, year| {
        let years = [V2016, V2017, V2018, V2021, V202x].map(|version| (version.name(), Some(version)));
        choose(&mut d.language, year, &years, "expected 2016, 2017, 2018, 2021 or 202x")
    })),
    switch(&["enable-16bit-types"], "Make half and the min16 types exactly 16 bits wide",
        |d| d.options.settings.module.native_16bit = true),
    switch(&["Zpr"], "Store matrices row by row", |d| d.options.settings.row_major = true),
    switch(&["Zpc"], "Store matrices column by column (the default)", |d| d.column_major = true),
    switch(&["Gec"], "Accept Direct3D 9 habits, such as writing to globals", |d| d.options.settings.backward_compatible = true),
    switch(&["flegacy-macro-expansion"], "Expand the operands of ## before pasting, as FXC does",
        |d| d.options.legacy_macro_expansion = true),
    switch(&["ignore-line-directives"], "Ignore #line", |d| d.options.ignore_line_directives = true),
];

#[rustfmt::skip]
const CODE: &[Flag] = &[
    switch(&["O0"], "Optimise only as far as valid DXIL needs", |d| d.optimize(0)),
    switch(&["Od"], "The same, and ask the graphics driver not to optimise", Draft::disable_optimizations),
    switch(&["O3", "O2", "O1"], "Optimise (the default)", |d| d.optimize(3)),
    switch(&["Gis", "fno-finite-math-only"], "Treat all arithmetic as precise", |d| d.options.settings.ieee_strict = true),
    valued(&["precise-output"], Separate("SEMANTIC"), "Treat this output as precise",
        Store(|d, semantic| d.options.settings.precise_outputs.push(semantic))),
    switch(&["Gfa"], "Mark branches that have no attribute [flatten]", |d| d.avoid_flow_control = true),
    switch(&["Gfp"], "Mark branches that have no attribute [branch]", |d| d.prefer_flow_control = true),
    valued(&["denorm"], Either("MODE"), "32-bit denormals: any (the default), preserve or ftz", Parse(|d, mode| {
        let modes = ["any", "preserve", "ftz"].map(|mode| (mode, Some(mode)));
        choose(&mut d.options.settings.denormals, mode, &modes, "expected any, preserve or ftz")
    })),
    switch(&["all-resources-bound", "all_resources_bound"], "Promise that every declared resource is bound",
        |d| d.options.settings.module.all_resources_bound = true),
    switch(&["res-may-alias", "res_may_alias"], "Allow resources to share memory",
        |d| d.options.settings.module.resources_may_alias = true),
    valued(&["auto-binding-space"], Separate("N"), "Space for automatic registers; turns them on in libraries", Parse(|d, space| {
        d.options.settings.module.auto_binding_space = Some(space.parse().or(Err("expected a number"))?);
        Ok(())
    })),
    switch(&["flegacy-resource-reservation"], "Keep the registers of unused resources free",
        |d| d.options.settings.legacy_resource_reservation = true),
    switch(&["pack-prefix-stable", "pack_prefix_stable"], "Pack signatures in order (the default)", |d| d.pack_prefix_stable = true),
    switch(&["pack-optimized", "pack_optimized"], "Pack signatures tightly; adjacent stages must declare the same one",
        |d| d.options.settings.pack_optimized = true),
    valued(&["validator-version"], Separate("1.N"), "Write a container for this version of the validator", Parse(Draft::set_validator)),
    switch(&["Vd"], "Neither validate nor sign", |d| d.options.settings.skip_validation = true),
];

#[rustfmt::skip]
const LIBRARIES: &[Flag] = &[
    valued(&["exports"], Separate("LIST"), "Export only these: NAME[,COPY...][=INTERNAL][;...]",
        Store(|d, list| d.options.settings.exports.push(list))),
    switch(&["export-shaders-only"], "Export shaders and no other functions", |d| d.options.settings.export_shaders_only = true),
    valued(&["default-linkage"], Separate("KIND"), "Linkage of unmarked functions: internal or external", Parse(|d, kind| {
        let kinds = [("internal", Some(false)), ("external", Some(true))];
        choose(&mut d.options.settings.external_linkage, kind, &kinds, "expected internal or external")
    })),
    switch(&["enable-payload-qualifiers"], "Use payload access qualifiers in shader model 6.6",
        |d| d.payload_qualifiers = d.payload_qualifiers.or(Some(true))),
    switch(&["disable-payload-qualifiers"], "Ignore payload access qualifiers", |d| d.payload_qualifiers = Some(false)),
    switch(&["link"], "Link the libraries in the input, separated by semicolons", |d| d.options.action = Action::Link),
];

#[rustfmt::skip]
const OUTPUTS: &[Flag] = &[
    valued(&["Fo"], Either("FILE"), "Write the container", Write(Artifact::Object)),
    valued(&["Fh"], Either("FILE"), "Write the container as a C header", Write(Artifact::Header)),
    valued(&["Vn"], Either("NAME"), "Name of the header's array; g_ENTRY by default", Parse(|d, name| {
        d.options.header_variable = Some(name.to_owned());
        if text_formats::is_c_name(name) { Ok(()) } else { Err("expected a C or C++ name") }
    })),
    valued(&["Fc"], Either("FILE"), "Write the disassembly, which is printed if no output is named", Write(Artifact::Disassembly)),
    valued(&["Fre"], Separate("FILE"), "Write the reflection data, for CreateReflection", Write(Artifact::Reflection)),
    valued(&["-reflect-json"], Separate("FILE"), "Write the reflection data as JSON", Write(Artifact::ReflectionJson)),
    valued(&["Frs"], Separate("FILE"), "Write the root signature", Write(Artifact::RootSignature)),
    valued(&["Fsh"], Separate("FILE"), "Write the shader's hash", Write(Artifact::ShaderHash)),
    switch(&["P", "Po"], "Only preprocess, to the file of -Fi or to INPUT.i", Draft::preprocess_only),
    valued(&["Fi"], Either("FILE"), "Write the preprocessed source", Write(Artifact::Preprocessed)),
    switch(&["M"], "Only list the included files, as a Make rule", |d| d.options.action = Action::ListDependencies),
    switch(&["MD"], "Write that rule to INPUT.d, besides the other outputs", |d| d.write_dependencies = true),
    valued(&["MF"], Either("FILE"), "Write that rule to this file, besides the other outputs", Write(Artifact::Dependencies)),
    switch(&["MP"], "Add an empty rule for each included file, so that Make goes on when one is deleted",
        |d| d.options.phony_dependencies = true),
    valued(&["encoding"], Separate("NAME"), "Write listings, headers, messages and preprocessed files as utf8 (the default), utf16 (or wide) or utf32",
        Parse(|d, name| choose(&mut d.options.encoding, name, Encoding::NAMES, "expected utf8, wide, utf16 or utf32"))),
    switch(&["fsyntax-only"], "Only check the source", |d| d.options.action = Action::Check),
];

#[rustfmt::skip]
const DEBUG: &[Flag] = &[
    switch(&["Zi"], "Make full debug information", |d| d.options.settings.debug.full = true),
    switch(&["Zs"], "Make a PDB of only the sources and options", |d| d.options.settings.debug.sources_only = true),
    valued(&["Fd"], Either("FILE"), "Write the PDB; in a path that ends with a slash, it is named by its hash", Write(Artifact::Pdb)),
    switch(&["Qembed_debug"], "Keep the debug information in the container", |d| d.options.settings.debug.embed = true),
    switch(&["Qpdb_in_private"], "Put the PDB in the container's private data", |d| d.options.settings.debug.pdb_in_private = true),
    switch(&["Zsb"], "Hash the program alone (the default)", |d| d.hash_binary = true),
    switch(&["Zss"], "Hash the program and its sources", |d| d.options.settings.debug.hash_sources = true),
];

#[rustfmt::skip]
const CONTAINERS: &[Flag] = &[
    switch(&["dumpbin"], "Read a container rather than a source", |d| d.options.action = Action::Load),
    switch(&["Qstrip_debug"], "Leave out debug information", |d| d.options.edits.strip_debug = true),
    switch(&["Qstrip_reflect"], "Leave out reflection data", |d| d.options.settings.strip_reflection = true),
    switch(&["Qkeep_reflect_in_dxil"], "Keep reflection data in the program's own part too",
        |d| d.options.settings.keep_reflection_in_program = true),
    switch(&["Qstrip_reflect_from_dxil"], "Keep it only in a part of its own (the default)", |d| d.strip_reflection_from_program = true),
    switch(&["Qstrip_rootsignature"], "Leave out the root signature", |d| d.options.edits.strip_root_signature = true),
    switch(&["Qstrip_priv"], "Leave out private data", |d| d.options.edits.strip_private = true),
    valued(&["setprivate"], Either("FILE"), "Add this file as private data", Store(|d, path| d.options.edits.set_private = Some(path))),
    valued(&["getprivate"], Either("FILE"), "Write the private data", Write(Artifact::PrivateData)),
    valued(&["rootsig-define"], Separate("MACRO"), "Take the root signature from this macro",
        Store(|d, name| d.options.settings.root_signature_macro = Some(name))),
    valued(&["force-rootsig-ver", "force_rootsig_ver"], Either("VERSION"), "rootsig_1_0, or rootsig_1_1 (the default)", Parse(|d, version| {
        let versions = [("rootsig_1_0", true), ("rootsig_1_1", false)];
        choose(&mut d.options.settings.root_signature_1_0, version, &versions, "expected rootsig_1_0 or rootsig_1_1")
    })),
    valued(&["setrootsignature"], Either("FILE"), "Add the root signature in this container",
        Store(|d, path| d.options.edits.set_root_signature = Some(path))),
    valued(&["verifyrootsignature"], Either("FILE"), "Check the shader against the root signature in this container",
        Store(|d, path| d.options.edits.verify_root_signature = Some(path))),
    switch(&["extractrootsignature"], "Write only the root signature to -Fo", |d| d.options.edits.extract_root_signature = true),
];

#[rustfmt::skip]
const MESSAGES: &[Flag] = &[
    switch(&["WX"], "Treat warnings as errors", |d| d.options.warnings.add("error")),
    valued(&["W"], Joined("[no-][error=]GROUP"), "Turn a group of warnings on or off, or into errors",
        Store(|d, option| d.options.warnings.add(&option))),
    switch(&["no-warnings"], "Show no warnings", |d| d.options.warnings.silent = true),
    valued(&["Fe"], Either("FILE"), "Write the messages to this file", Write(Artifact::Messages)),
    valued(&["-message-format", "fdiagnostics-format"], Separate("FORMAT"), "human, clang, short, msvc, json or github",
        Parse(|d, name| choose(&mut d.options.style.format, name, MessageFormat::NAMES, "expected human, clang, short, msvc, json or github"))),
    valued(&["ferror-limit"], Separate("N"), "Show at most this many errors; 20 by default, 0 for all", Parse(|d, limit| {
        d.options.style.error_limit = limit.parse().or(Err("expected a number"))?;
        Ok(())
    })),
    switch(&["fdiagnostics-show-option"], "Name each warning's group (the default)", |d| d.options.style.show_groups = true),
    switch(&["fno-diagnostics-show-option"], "Do not name each warning's group", |d| d.options.style.show_groups = false),
    valued(&["Qunused-arguments"], Operand::None, "Skip unknown options", Effect::None),
];

#[rustfmt::skip]
const INSPECTION: &[Flag] = &[
    switch(&["H", "Vi"], "Print each included file, indented by its depth", |d| d.options.inspection.includes = true),
    valued(&["-emit"], Separate("llvm-ir"), "Print the optimised LLVM IR", Parse(|d, kind| {
        d.options.outputs.push((Artifact::LlvmIr, None));
        if kind == "llvm-ir" { Ok(()) } else { Err("expected llvm-ir") }
    })),
    valued(&["-print-after"], Separate("PASS"), "Print the LLVM IR after this pass, or after codegen",
        Parse(print_after)),
    switch(&["-print-after-all"], "Print the LLVM IR after every pass", |d| d.options.inspection.tracing.print_after.push(PrintAfter::All)),
    switch(&["-time-passes", "ftime-report"], "Print the time of each stage and pass", |d| d.options.inspection.tracing.time = true),
    switch(&["-stats"], "Print how many instructions of each kind the program has", |d| d.options.inspection.statistics = true),
    switch(&["-help", "?", "h", "-help-hidden"], "Print this help", |d| d.options.action = Action::Help),
    switch(&["-version"], "Print the version", |d| d.options.action = Action::Version),
];

const HANDED_OVER: &[Flag] = &[
    valued(&["spirv"], Operand::None, "Have the compiler in dxc-original write SPIR-V", Effect::HandedOver),
    valued(&["metal"], Operand::None, "Have the compiler in dxc-original write for Metal", Effect::HandedOver),
];

const ONLY_SPIRV: &str = "it concerns only SPIR-V";

#[rustfmt::skip]
const NO_EFFECT: &[Flag] = &[
    ignored(&["nologo", "verbose", "v"], Operand::None, "there is no banner and no chatter"),
    ignored(&["Ges", "all-warnings"], Operand::None, "dxc ignores it too"),
    ignored(&["ffinite-math-only"], Operand::None, "it is the default"),
    ignored(&["no-legacy-cbuf-layout", "not_use_legacy_cbuf_load"], Operand::None, "dxc ignores it too"),
    ignored(&["Cc", "Ni", "No", "Lx"], Operand::None, "the disassembly has one style, as in dxc"),
    ignored(&["fdiagnostics-color"], Operand::None, "colour follows the terminal, NO_COLOR and CLICOLOR_FORCE"),
    ignored(&["enable-lifetime-markers", "disable-lifetime-markers", "force-zero-store-lifetimes"], Operand::None,
        "lifetime markers are optional hints, and none are written"),
    ignored(&["Qsource_in_debug_module"], Operand::None, "-Zi always keeps the sources in the debug module"),
    ignored(&["fdisable-loc-tracking", "fnew-inlining-behavior", "disable-exception-handling"], Operand::None,
        "it tunes dxc's own workings"),
    ignored(&["opt-disable", "opt-enable", "memdep-block-scan-limit", "ftime-trace-granularity"], Separate("VALUE"),
        "it tunes dxc's own passes"),
    ignored(&["opt-select"], Several("PASS VARIANT"), "it tunes dxc's own passes"),
    ignored(&["fvk-", "fspv-", "Oconfig="], Joined("..."), ONLY_SPIRV),
    ignored(&["fspv-max-id"], Separate("ID"), ONLY_SPIRV),
    ignored(&["fvk-b-shift", "fvk-t-shift", "fvk-s-shift", "fvk-u-shift"], Several("SHIFT SPACE"), ONLY_SPIRV),
    ignored(&["fvk-bind-globals", "fvk-bind-resource-heap", "fvk-bind-sampler-heap", "fvk-bind-counter-heap"],
        Several("BINDING SET"), ONLY_SPIRV),
    ignored(&["fvk-bind-register", "vkbr"], Several("REGISTER SPACE BINDING SET"), ONLY_SPIRV),
];

#[rustfmt::skip]
const REFUSED: &[Flag] = &[
    refused(&["recompile"], Operand::None, "compile from the sources instead"),
    refused(&["Odump", "fcgl", "ast-dump", "ast-dump-implicit", "print-before-all", "skip-serialization"], Operand::None,
        "it shows dxc's own workings; see --emit and --print-after"),
    refused(&["print-before"], Separate("PASS"), "use --print-after with the pass before"),
    refused(&["ftime-trace"], Joined("[=FILE]"), "use --time-passes"),
    refused(&["verify"], Separate("PREFIX"), "it serves dxc's own tests"),
    refused(&["preserve-intermediate-values"], Operand::None, "debug information never changes the instructions; use -Od"),
    refused(&["external", "external-fn"], Separate("NAME"), "hlslc loads no other compiler"),
    refused(&["import-binding-table"], Separate("FILE"), "give registers in the source"),
    refused(&["binding-table-define"], Separate("MACRO"), "give registers in the source"),
    refused(&["decl-global-cb", "extract-entry-uniforms", "global-extern-by-default", "keep-user-macro", "line-directive",
        "remove-unused-functions", "remove-unused-globals", "skip-fn-body", "skip-static", "unchanged"], Operand::None,
        "it belongs to the rewriter, dxr, and dxc refuses it too"),
    refused(&["ignore-semdef", "override-semdef", "ignore-opt-semdefs"], Separate("NAME"), "there are no semantic defines"),
];

fn print_after(draft: &mut Draft, step: &str) -> Result<(), &'static str> {
    let step = step.parse().map_err(|_| "there is no such pass; --stats lists those that run")?;
    draft.options.inspection.tracing.print_after.push(step);
    Ok(())
}
