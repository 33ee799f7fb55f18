//! What a program shows to the outside, checked against the target profile.
//!
//! [`check`] finds the entry points and exports, reads their attributes, builds their signatures and follows their
//! calls. Whatever lowers the program can trust the resulting [`Interface`].
//!
//! Some things are wrong only in code that runs: DXC accepts `tex2D` in a branch that folds away. [`Rules`] states
//! those once. [`check`] applies them to the code that is certain to be reached, and lowering to all that it emits.

mod attributes;
mod builder;
mod call_graph;
mod certain;
mod context;
mod convention;
mod description;
mod entry;
mod exports;
mod flatten;
mod geometry;
mod host_data;
mod intrinsics;
mod library;
mod mangle;
mod mesh;
mod misuse;
mod node;
mod node_ports;
mod parameter;
mod ray;
pub mod resources;
mod rules;
mod scalars;
mod signature;
mod subobject;
mod target;
mod tessellation;
mod uses;
mod vertex;

use dxil::program::Subobject;
use dxil::root_signature::Scope;

use crate::Diagnostic;
use crate::hir::Program;
use context::{Context, Result};
pub use convention::{Convention, Passed};
pub use description::{
    Binding, ClipPlane, EntryPoint, Export, Leaf, Member, PatchConstants, StageFunction, Varying, is_transposed,
    stored_shape,
};
pub use exports::Exports;
pub use host_data::{is_host_data, write_to_host_data};
pub use intrinsics::{Site, TRIANGLE_VERTICES, check_query_flags};
pub use mangle::mangled_name;
pub use misuse::Misuse;
pub use node_ports::{is_node_output, node_flags};
pub use ray::payload_access;
pub use rules::Rules;
pub use target::{Target, compile_root_signature};

/// A program that suits its target.
pub struct Interface<'a> {
    /// The one entry point, or all that a library exports, in the order that the container lists them.
    pub exports: Vec<Export>,
    /// The state subobjects of a library.
    pub subobjects: Vec<Subobject>,
    /// What the code that is emitted must keep to.
    pub rules: Rules<'a>,
}

/// Checks a program that has no errors against `target`. If `diagnostics` gains an error, there is no result.
pub fn check<'a>(program: &'a Program, target: &Target, diagnostics: &mut Vec<Diagnostic>) -> Option<Interface<'a>> {
    let rules = Rules::new(program, target);
    let mut cx = Context { program, target, rules: &rules, diagnostics: Vec::new() };
    let (exports, subobjects) = if target.model.is_library() {
        (cx.recover(library::exports), cx.recover(subobject::all))
    } else {
        (cx.recover(sole_entry).map(|entry| vec![entry]), Some(Vec::new()))
    };
    uses::check(&mut cx, exports.as_deref().unwrap_or_default());

    let has_errors = cx.diagnostics.iter().any(Diagnostic::is_error);
    diagnostics.append(&mut cx.diagnostics);
    (!has_errors).then_some(Interface { exports: exports?, subobjects: subobjects?, rules })
}

/// The entry point of a target that is no library.
fn sole_entry(cx: &mut Context) -> Result<Export> {
    let target = cx.target;
    entry::check_all_stages(cx)?;
    let id = entry::find(cx.program, target.entry)?;
    let mut entry = entry::describe(cx, id, target.model.stage, target.entry)?;
    if let Some((text, span)) = target.root_signature {
        let compiled = compile_root_signature(text, span, target.root_signature_version, Scope::Global)?;
        entry.description.root_signature = Some(compiled);
    }
    Ok(Export::Entry(Box::new(entry)))
}
