//! The typed description of a program: all that DXIL keeps in metadata rather than in instructions.
//!
//! A [`Program`] names the functions, globals and types of its module and holds no index into it, so
//! it can be built before the module exists and survives linking.

mod allocate;
mod data_type;
mod entry;
pub mod limits;
mod node;
mod resource;
mod shader_model;
mod signature;
mod subobject;

pub use allocate::BindingError;
pub use data_type::*;
pub use entry::*;
pub use node::*;
pub use resource::*;
pub use shader_model::*;
pub use signature::*;
pub use subobject::*;

use rustc_hash::FxHashMap;

use crate::flags::ShaderFlags;

/// Declares an enum whose discriminants are the numbers that DXIL stores.
macro_rules! coded_enum {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident $(= $code:literal)?,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($(#[$variant_meta])* $variant $(= $code)?,)* }

        impl $name {
            /// Every value, in the order of the codes.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The value that DXIL stores as `code`.
            pub fn from_code(code: u32) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| *value as u32 == code)
            }
        }
    };
}
pub(crate) use coded_enum;

/// One shader, or one library of shaders and functions.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    /// The target profile.
    pub model: ShaderModel,
    /// It decides the formats of the container's parts.
    pub validator: ValidatorVersion,
    /// They show in the flags and in the data layout.
    pub options: ModuleOptions,
    /// Derived from the instructions once they are final.
    pub flags: ShaderFlags,
    /// Those that the container lists.
    pub resources: Resources,
    /// Exactly one, unless the program is a library.
    pub entries: Vec<Entry>,
    /// Only a library has any.
    pub subobjects: Vec<Subobject>,
    /// One for each ray payload that has access qualifiers.
    pub payloads: Vec<PayloadAccess>,
    /// Which outputs depend on which inputs and on the view ID, in serialised form. Derived like `flags`.
    pub view_id_state: Vec<u32>,
}

impl Program {
    /// A program with no entries and no resources.
    pub fn new(model: ShaderModel, validator: ValidatorVersion, options: ModuleOptions) -> Self {
        Self {
            model,
            validator,
            options,
            flags: ShaderFlags::empty(),
            resources: Resources::default(),
            entries: Vec::new(),
            subobjects: Vec::new(),
            payloads: Vec::new(),
            view_id_state: Vec::new(),
        }
    }

    /// The entry of a program that is not a library.
    pub fn sole_entry(&self) -> Option<&Entry> {
        self.entries.first().filter(|_| !self.model.is_library())
    }

    /// The entry whose function has this name in the module.
    pub fn entry_of(&self, function: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.function == function)
    }

    /// For many searches of [`Self::entry_of`].
    pub(crate) fn entries_by_function(&self) -> FxHashMap<&str, &Entry> {
        self.entries.iter().rev().map(|entry| (entry.function.as_str(), entry)).collect()
    }
}

/// The compiler options that a module records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ModuleOptions {
    /// `-enable-16bit-types`: 16-bit types are exact rather than a minimum precision.
    pub native_16bit: bool,
    /// `-Od`
    pub disable_optimizations: bool,
    /// `-all-resources-bound`
    pub all_resources_bound: bool,
    /// `-res-may-alias`
    pub resources_may_alias: bool,
    /// `-auto-binding-space`. Without it a library leaves resources with no `register` unbound.
    pub auto_binding_space: Option<u32>,
}

/// The access qualifiers of a `[raypayload]` struct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PayloadAccess {
    /// The name of the struct type in the module, such as `struct.Payload`.
    pub type_name: String,
    /// Four bits a stage (caller, closest hit, miss, any hit, from the lowest): 1 reads, 2 writes.
    pub fields: Vec<u32>,
}
