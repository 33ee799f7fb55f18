//! The user's own copy of Microsoft's library, which does what we do not.

use std::sync::OnceLock;

use dxil::debug::CompilerVersion;

use crate::com::original::{Library, OWN_PATH};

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
    library(&hlslc::original::reason_of_container(bytes)?).ok()
}
