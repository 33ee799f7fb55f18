//! The user's own copy of Microsoft's library, which does what we do not.

use std::sync::OnceLock;

use dxil::ShaderModel;
use dxil::container::{Container, Part};
use dxil::debug::CompilerVersion;

use crate::com::original::{Library, OWN_PATH};
use crate::container::MODULE_PARTS;

/// Only success is remembered, so that a host need not be started again after the folder has been set up.
static LOADED: OnceLock<Library> = OnceLock::new();

/// The library, or why there is none for the work that `reason` names.
pub fn library(reason: &str) -> Result<Library, String> {
    if let Some(&library) = LOADED.get() {
        return Ok(library);
    }
    let ours = OWN_PATH.as_deref().ok_or("cannot find the file of hlslc's library")?;
    let path = hlslc::original::library(ours).ok_or_else(|| hlslc::original::refusal(reason, ours))?;
    let library = Library::load(&path).map_err(|error| format!("cannot load `{}`: {error}", path.display()))?;
    // Another build of ours would hand the work on in turn.
    if library.description().is_some_and(|text| text.starts_with(CompilerVersion::OWN_NAME)) {
        return Err(format!("`{}` is hlslc's library, and not Microsoft's", path.display()));
    }
    Ok(*LOADED.get_or_init(|| library))
}

/// The library, if there is one and `bytes` are a container for a shader model that is newer than ours.
pub fn for_container(bytes: &[u8]) -> Option<Library> {
    // The minor version is in the low bits of a module's header.
    let is_newer = |&(part, data): &(Part, &[u8])| {
        let minor = data.first().map_or(0, |byte| byte & 0xf);
        MODULE_PARTS.contains(&part) && minor > ShaderModel::LATEST_MINOR && minor != ShaderModel::OFFLINE_MINOR
    };
    Container::locate_parts(bytes).ok()?.iter().any(is_newer).then(|| library("this shader model"))?.ok()
}
