//! Loads another dxcompiler library, and calls its objects with the parameters that our own methods were given.

// The signatures are those of dxcapi.h.
#![expect(clippy::too_many_arguments)]

use std::ffi::{CStr, c_char};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use widestring::{WideCStr, WideChar};

use super::method::Table;
use super::object::call;
use super::{Array, BlobRef, Borrowed, Buffer, Code, Guid, IncludeHandler, Out, Outcome, Unknown, WideText};
use crate::arguments::Define;
use crate::{compiler, linker, utils, validator, version};

/// The file that this code was loaded from.
pub static OWN_PATH: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| std::path::absolute(process_path::get_dylib_path()?).ok());

/// The loader may know us by a relative path, so that is resolved before the host can change its working folder.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = {
    extern "C" fn find_own_path() {
        LazyLock::force(&OWN_PATH);
    }
    find_own_path
};

type OutObject = Out<Option<Unknown>>;

/// The `DxcCreateInstance` of a library, which stays loaded for good, as its objects may outlive ours.
#[derive(Clone, Copy)]
pub struct Library(unsafe extern "system" fn(&Guid, Option<&Guid>, &mut Option<Unknown>) -> Code);

impl Library {
    pub fn load(path: &Path) -> Result<Self, libloading::Error> {
        // SAFETY: the user has put the file there as a dxcompiler library.
        unsafe {
            #[cfg(not(windows))]
            let library = libloading::Library::new(path)?;
            // What it needs in turn, such as its C runtime, lies beside it and not beside the host.
            #[cfg(windows)]
            let library = {
                use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
                Library::load_with_flags(path, LOAD_WITH_ALTERED_SEARCH_PATH)?
            };
            let library = std::mem::ManuallyDrop::new(library);
            Ok(Self(*library.get(b"DxcCreateInstance\0")?))
        }
    }

    pub fn create(self, class: Guid, id: Option<&Guid>) -> Result<Unknown, Code> {
        let mut object = None;
        // SAFETY: this is `DxcCreateInstance`, and no pointer is null.
        unsafe { self.0(&class, Some(id.ok_or(Code::POINTER)?), &mut object) }.outcome()?;
        object.ok_or(Code::NO_INTERFACE)
    }

    /// How the library describes itself, if it does.
    pub fn description(self) -> Option<String> {
        let object = self.create(crate::COMPILER, Some(&compiler::COMPILER_3)).ok()?;
        let object = object.cast(Some(&version::INFO_3)).ok()?;
        let mut text = std::ptr::null_mut();
        // SAFETY: this is `GetCustomVersionString`, whose string is ours to free.
        unsafe {
            call!(object, 3, fn(&mut text => &mut *mut c_char) -> Code).outcome().ok()?;
            let description = CStr::from_ptr(text.as_ref()?).to_string_lossy().into_owned();
            super::parameter::CoTaskMemFree(text.cast());
            Some(description)
        }
    }
}

/// Declares interfaces of another library's objects: the class, the ID, and the slot and parameters of each method.
macro_rules! foreign_interfaces {
    ($($Name:ident($class:expr, $id:expr) { $($slot:literal: $method:ident($($name:ident: $ty:ty),*);)* })*) => {$(
        pub struct $Name(Unknown);

        impl $Name {
            pub fn new(library: Library) -> Result<Self, Code> {
                library.create($class, Some(&$id)).map(Self)
            }

            $(pub fn $method(&self, $($name: $ty),*) -> Outcome {
                // SAFETY: these are the types of the method in that slot.
                unsafe { call!(self.0, $slot, fn($($name => $ty),*) -> Code) }.outcome()
            })*
        }
    )*};
}

foreign_interfaces! {
    Compiler3(crate::COMPILER, compiler::COMPILER_3) {
        3: compile(source: &Buffer, words: Array<WideText>, count: u32, handler: Borrowed<IncludeHandler>,
            id: Option<&Guid>, out: OutObject);
        4: disassemble(container: &Buffer, id: Option<&Guid>, out: OutObject);
    }
    Compiler2(crate::COMPILER, compiler::COMPILER_2) {
        3: compile(source: Borrowed<BlobRef>, name: WideText, entry: WideText, profile: WideText,
            words: Array<WideText>, count: u32, defines: Array<Define>, define_count: u32,
            handler: Borrowed<IncludeHandler>, out: OutObject);
        4: preprocess(source: Borrowed<BlobRef>, name: WideText, words: Array<WideText>, count: u32,
            defines: Array<Define>, define_count: u32, handler: Borrowed<IncludeHandler>, out: OutObject);
        5: disassemble(container: Borrowed<BlobRef>, out: OutObject);
        6: compile_with_debug(source: Borrowed<BlobRef>, name: WideText, entry: WideText, profile: WideText,
            words: Array<WideText>, count: u32, defines: Array<Define>, define_count: u32,
            handler: Borrowed<IncludeHandler>, out: OutObject, pdb_name: Out<*const WideChar>, pdb: OutObject);
    }
    Linker(crate::LINKER, linker::ID) {
        4: link(entry: WideText, profile: WideText, names: Array<WideText>, name_count: u32, words: Array<WideText>,
            count: u32, out: OutObject);
    }
    Utils(crate::UTILS, utils::UTILS) {
        13: reflection(data: &Buffer, id: Option<&Guid>, out: OutObject);
    }
    Validator(crate::VALIDATOR, validator::VALIDATOR) {
        3: validate(container: Borrowed<BlobRef>, flags: u32, out: OutObject);
    }
}

impl Linker {
    pub fn register(&self, name: &WideCStr, library: &BlobRef) -> Outcome {
        // SAFETY: this is `RegisterLibrary`, and `library` outlives the pointer that is borrowed from it.
        unsafe {
            let library = std::mem::transmute_copy(library);
            call!(self.0, 3, fn(name.as_ptr() => *const WideChar, library => Borrowed<BlobRef>) -> Code).outcome()
        }
    }
}
