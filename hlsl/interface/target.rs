//! What the command line asks a program to become.

use dxil::ShaderModel;
use dxil::root_signature::{self, Scope, Version};

use crate::{Diagnostic, Span};

/// The profile, and the options that bear on a program's interface.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// `-T`
    pub model: ShaderModel,
    /// `-E`, which a library ignores.
    pub entry: &'a str,
    /// `-pack-optimized`
    pub pack_optimized: bool,
    /// The semantics of `-precise-output`.
    pub precise_outputs: &'a [String],
    /// `-Gec`: the semantics of Direct3D 9 stand for system values.
    pub legacy_semantics: bool,
    /// Whether payload access qualifiers are in force.
    pub payload_qualifiers: bool,
    /// The values of `-exports`, unparsed.
    pub exports: &'a [String],
    /// `-export-shaders-only`
    pub export_shaders_only: bool,
    /// `-default-linkage`: whether it is `external`.
    pub external_linkage: Option<bool>,
    /// The version that root signatures are written in.
    pub root_signature_version: Version,
    /// The text of the macro that `-rootsig-define` names, and its place. It overrides the entry point's attribute.
    pub root_signature: Option<(&'a str, Span)>,
}

/// Serialises the root signature that the source has at `span`.
pub fn compile_root_signature(
    text: &str,
    span: Span,
    version: Version,
    scope: Scope,
) -> Result<Vec<u8>, Box<Diagnostic>> {
    root_signature::compile(text, version, scope)
        .map_err(|error| Diagnostic::error(span, format!("in this root signature: {}", error.message)).into())
}
