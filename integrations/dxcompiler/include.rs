//! Files: those that a caller's include handler supplies, and the default handler, which reads the disk.

use std::io;
use std::path::MAIN_SEPARATOR_STR;

use dxil::container::Container;
use hlslc::{FileLoader, FileSystem, Options};
use widestring::WideCString;

use crate::blob::{Blob, decode};
use crate::com::{
    Class, Code, CodePage, Guid, IncludeHandler, Interface, Memory, Out, Outcome, Unknown, WideText, interface,
};

const ID: Guid = Guid::new(0x7f61fc7d_950d_467f_b3e3_3c02fb49187c);

/// The options whose value is a file of binary data.
const BINARY_INPUTS: [&str; 3] = ["setprivate", "setrootsignature", "verifyrootsignature"];

pub struct HandlerFiles<'a> {
    /// Without a handler, no file can be included.
    handler: Option<&'a IncludeHandler>,
    options: &'a Options,
    disk: FileSystem,
}

impl<'a> HandlerFiles<'a> {
    pub fn new(handler: Option<&'a IncludeHandler>, options: &'a Options) -> Self {
        Self { handler, options, disk: FileSystem::default().with_cached_listings() }
    }
}

impl FileLoader for HandlerFiles<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let load = |name: &str| {
            let name = WideCString::from_str_truncate(name);
            self.handler.and_then(|handler| handler.load(&name)).ok_or(io::ErrorKind::NotFound)
        };
        let mut arguments = self.options.arguments().iter();
        if arguments.any(|(name, value)| value == path && BINARY_INPUTS.contains(&name.as_str())) {
            return Ok(load(path)?.bytes().to_vec());
        }
        let blob = load(&name_for_host(path))?;
        Ok(input_bytes(blob.bytes(), blob.code_page(), self.options))
    }

    fn wants_names_as_written(&self) -> bool {
        true
    }

    /// Most handlers read the disk. One that does not will decline these names too.
    fn paths_ignoring_case(&self, path: &str) -> Vec<String> {
        self.handler.map_or(Vec::new(), |_| self.disk.paths_ignoring_case(path))
    }
}

/// Hosts match on the names that DXC gives: a relative one starts with `./`, and slashes are the platform's and single.
pub fn name_for_host(path: &str) -> String {
    let path = path.replace('\\', "/");
    // On Windows, one slash at the start does not make a path absolute.
    let is_absolute = path.starts_with(if cfg!(windows) { "//" } else { "/" }) || path.get(1..3) == Some(":/");
    let is_anchored = is_absolute || path.starts_with("./");
    // Two slashes at the start name a server.
    let (root, rest) = path.split_at(path.len() - path.trim_start_matches('/').len());
    let parts: Vec<_> = rest.split('/').filter(|part| !part.is_empty()).collect();
    [if is_anchored { root } else { "./" }, &parts.join("/")].concat().replace('/', MAIN_SEPARATOR_STR)
}

/// A source as UTF-8, or a container as it is.
pub fn input_bytes(bytes: &[u8], code_page: CodePage, options: &Options) -> Vec<u8> {
    // `-encoding wide` is also the default for sources. A narrow one, which DXC fails on, has no zero second byte.
    let is_wide = code_page == CodePage::UNKNOWN && options.wants_wide_text() && bytes.get(1) == Some(&0);
    let code_page = if is_wide { CodePage::WIDE } else { code_page };
    if Container::is_container(bytes) { bytes.to_vec() } else { decode(bytes, code_page).into_bytes() }
}

/// A blob of a file's contents.
pub fn load_file(name: &WideText, code_page: Option<CodePage>) -> Result<Unknown, Code> {
    match FileSystem::default().read(&name.get().ok_or(Code::POINTER)?) {
        Ok(bytes) => Ok(code_page.map_or_else(|| Blob::binary(&bytes), |it| Blob::text(Memory::copy_of(&bytes), it))),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Err(Code::ACCESS_DENIED),
        Err(_) => Err(Code::FILE_NOT_FOUND),
    }
}

pub struct DefaultHandler;

impl Class for DefaultHandler {
    const INTERFACES: &[Interface] = &[interface!([ID] => Self::load_source)];
}

impl DefaultHandler {
    fn load_source(&self, name: WideText, out: Out<Option<Unknown>>) -> Outcome {
        out.give(load_file(&name, None))
    }
}
