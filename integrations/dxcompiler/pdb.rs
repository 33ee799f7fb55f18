//! `IDxcPdbUtils2` and the older `IDxcPdbUtils`: the sources and arguments in a PDB, ours or DXC's.

use std::ffi::c_void;
use std::sync::Mutex;

use dxil::container::{Container, Part};
use dxil::debug::{CompilerVersion, StoredSources};
use hlslc::Options;
use widestring::WideChar;

use crate::blob::Blob;
use crate::com::{
    BlobRef, Borrowed, Class, Code, Guid, Interface, Out, Outcome, Unknown, basic_string, interface, lock,
};
use crate::container;
use crate::include::name_for_host;

const UTILS: Guid = Guid::new(0xe6c9647e_9d6a_4c3b_b94c_524b5a6c343d);
const UTILS_2: Guid = Guid::new(0x4315d938_f369_4f93_95a2_252017cc3807);

#[derive(Default)]
pub struct PdbUtils(Mutex<Contents>);

/// An empty string is one that the PDB lacks.
#[derive(Default)]
struct Contents {
    /// The names of the sources, the main one first.
    names: Vec<String>,
    sources: Vec<String>,
    pairs: Vec<(String, String)>,
    /// The pairs as a command line.
    words: Vec<String>,
    /// The words but for the entry point, the profile and the defines.
    flags: Vec<String>,
    defines: Vec<String>,
    profile: String,
    entry: String,
    name: String,
    hash: Option<Vec<u8>>,
    version: Option<CompilerVersion>,
    has_module: bool,
}

/// The two interfaces differ in the type of their strings.
trait GivenText: Sized {
    /// Null for an empty text.
    fn of(text: &str) -> Result<Self, Code>;
}

/// `BSTR`
type OldText = *const WideChar;
/// `IDxcBlobWide`
type NewText = Option<Unknown>;

impl GivenText for OldText {
    fn of(text: &str) -> Result<Self, Code> {
        if text.is_empty() { Ok(std::ptr::null()) } else { basic_string(text) }
    }
}

impl GivenText for NewText {
    fn of(text: &str) -> Result<Self, Code> {
        Ok((!text.is_empty()).then(|| Blob::wide(text)))
    }
}

/// The methods that count and give the items of a list, or that give one string.
macro_rules! method {
    (count $list:ident) => {
        |this: &Self, out: Out<u32>| out.set(lock(&this.0).$list.len() as u32)
    };
    ($Text:ident of $list:ident) => {
        |this: &Self, index: u32, out: Out<$Text>| out.set($Text::of(item(&lock(&this.0).$list, index)?)?)
    };
    ($Text:ident $field:ident) => {
        |this: &Self, out: Out<$Text>| out.set($Text::of(&lock(&this.0).$field)?)
    };
}

impl Class for PdbUtils {
    const INTERFACES: &[Interface] = &[
        interface!([UTILS_2] =>
            Self::load,
            method!(count sources),
            Self::source,
            method!(NewText of names),
            Self::zero, // GetLibraryPDBCount
            |_: &Self, _: u32, out: Out<Option<Unknown>>, _: *const c_void| out.give(Err(Code::INVALID_ARGUMENT)),
            method!(count flags),
            method!(NewText of flags),
            method!(count words),
            method!(NewText of words),
            method!(count pairs),
            Self::pair::<NewText>,
            method!(count defines),
            method!(NewText of defines),
            method!(NewText profile),
            method!(NewText entry),
            Self::main_file::<NewText>,
            Self::hash,
            method!(NewText name),
            Self::version,
            Self::zero, // GetCustomToolchainID
            Self::null, // GetCustomToolchainData
            Self::null, // GetWholeDxil
            Self::is_full,
            |this: &Self| u32::from(lock(&this.0).sources.is_empty()), // IsPDBRef
        ),
        interface!([UTILS] =>
            Self::load,
            method!(count sources),
            Self::source,
            method!(OldText of names),
            method!(count flags),
            method!(OldText of flags),
            method!(count words),
            method!(OldText of words),
            method!(count pairs),
            Self::pair::<OldText>,
            method!(count defines),
            method!(OldText of defines),
            method!(OldText profile),
            method!(OldText entry),
            Self::main_file::<OldText>,
            Self::hash,
            method!(OldText name),
            Self::is_full,
            Self::retired, // GetFullPDB
            Self::version,
            Self::retired, // SetCompiler
            Self::retired, // CompileForFullPDB
            |this: &Self, pairs: *const c_void, _: u32| this.retired(pairs), // OverrideArgs
            Self::retired, // OverrideRootSignature
        ),
    ];
}

fn item<T>(list: &[T], index: u32) -> Result<&T, Code> {
    list.get(index as usize).ok_or(Code::INVALID_ARGUMENT)
}

/// A module has its arguments only as words. Those of a DXC compile that we would refuse stay single words.
fn pairs_of(words: Vec<String>) -> Vec<(String, String)> {
    match Options::parse(&words) {
        Ok(options) => options.arguments().to_vec(),
        Err(_) => words.into_iter().map(|word| (String::new(), word)).collect(),
    }
}

impl Contents {
    fn of(container: &Container) -> Result<Self, Code> {
        // Only the compilers for consoles write this part.
        if container.part(Part::PDB_INFO).is_some() {
            return Err(Code::NOT_IMPLEMENTED);
        }
        let stored = StoredSources::of(container).map_err(|_| Code::FAIL)?;
        let (names, sources) = stored.files.into_iter().map(|(name, text)| (name_for_host(&name), text)).unzip();
        let mut contents = Self {
            names,
            sources,
            name: container.debug_name().unwrap_or_default(),
            hash: container.part(Part::HASH).map(<[u8]>::to_vec),
            version: CompilerVersion::of(container).map_err(|_| Code::FAIL)?,
            has_module: container.part(Part::DEBUG_PROGRAM).is_some(),
            ..Self::default()
        };
        for (name, value) in stored.pairs.into_iter().chain(pairs_of(stored.words)) {
            contents.add_argument(name, value);
        }
        if contents.entry.is_empty() && !contents.profile.is_empty() && !contents.profile.starts_with("lib") {
            contents.entry = "main".to_owned();
        }
        Ok(contents)
    }

    fn add_argument(&mut self, name: String, value: String) {
        let option = (!name.is_empty()).then(|| format!("-{name}"));
        let words = option.into_iter().chain((!value.is_empty()).then(|| value.clone()));
        self.words.extend(words.clone());
        match name.as_str() {
            "E" => self.entry.clone_from(&value),
            "T" => self.profile.clone_from(&value),
            "D" => self.defines.push(value.clone()),
            _ => self.flags.extend(words),
        }
        self.pairs.push((name, value));
    }
}

impl PdbUtils {
    fn load(&self, blob: Borrowed<BlobRef>) -> Outcome {
        let bytes = blob.optional().ok_or(Code::POINTER)?.bytes();
        let mut contents = lock(&self.0);
        *contents = Contents::default();
        let container = container::open(bytes).or_else(|_| container::of_module(Part::DEBUG_PROGRAM, bytes))?;
        *contents = Contents::of(&container)?;
        Ok(())
    }

    fn source(&self, index: u32, out: Out<Option<Unknown>>) -> Outcome {
        out.give(item(&lock(&self.0).sources, index).map(|text| Blob::utf8(text)))
    }

    fn pair<Text: GivenText>(&self, index: u32, name: Out<Text>, value: Out<Text>) -> Outcome {
        let contents = lock(&self.0);
        let pair = item(&contents.pairs, index)?;
        name.set(Text::of(&pair.0)?)?;
        value.set(Text::of(&pair.1)?)
    }

    fn main_file<Text: GivenText>(&self, out: Out<Text>) -> Outcome {
        out.set(Text::of(lock(&self.0).names.first().map_or("", String::as_str))?)
    }

    fn hash(&self, out: Out<Option<Unknown>>) -> Outcome {
        out.give(lock(&self.0).hash.as_deref().map(Blob::binary).ok_or(Code::FAIL))
    }

    fn version(&self, out: Out<Option<Unknown>>) -> Outcome {
        out.give(lock(&self.0).version.clone().map(Unknown::new).ok_or(Code::FAIL))
    }

    fn is_full(&self) -> u32 {
        lock(&self.0).has_module.into()
    }

    fn zero(&self, out: Out<u32>) -> Outcome {
        out.set(0)
    }

    fn null(&self, out: Out<Option<Unknown>>) -> Outcome {
        out.set(None)
    }

    /// DXC too has stopped compiling from a PDB.
    fn retired(&self, _: *const c_void) -> Outcome {
        Err(Code::NOT_IMPLEMENTED)
    }
}
