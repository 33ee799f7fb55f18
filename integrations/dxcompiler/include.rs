//! Files: those that a caller's include handler supplies, and the default handler, which reads the disk.

use std::io;
use std::path::{MAIN_SEPARATOR_STR, Path};

use dxil::container::Container;
use hlslc::{FileLoader, FileSystem};
use widestring::WideCString;

use crate::blob::{Blob, decode};
use crate::com::{
    Class, Code, CodePage, Guid, IncludeHandler, Interface, Memory, Out, Outcome, Unknown, WideText, interface,
};

const ID: Guid = Guid::new(0x7f61fc7d_950d_467f_b3e3_3c02fb49187c);

/// Without a handler, no file can be included.
pub struct HandlerFiles<'a>(pub Option<&'a IncludeHandler>);

impl FileLoader for HandlerFiles<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let name = WideCString::from_str_truncate(name_for_handler(path));
        let blob = self.0.and_then(|handler| handler.load(&name)).ok_or(io::ErrorKind::NotFound)?;
        Ok(input_bytes(blob.bytes(), blob.code_page()))
    }

    /// Most handlers read the disk. One that does not will decline these names too.
    fn paths_ignoring_case(&self, path: &str) -> Vec<String> {
        self.0.map_or(Vec::new(), |_| FileSystem::default().paths_ignoring_case(path))
    }
}

/// Handlers match on the names that DXC passes: a relative one starts with `./`, and slashes are the platform's.
fn name_for_handler(path: &str) -> String {
    let prefix = if Path::new(path).has_root() || path.get(1..3) == Some(":/") { "" } else { "./" };
    [prefix, path].concat().replace('/', MAIN_SEPARATOR_STR)
}

/// A source as UTF-8, or a container as it is.
pub fn input_bytes(bytes: &[u8], code_page: CodePage) -> Vec<u8> {
    if Container::is_container(bytes) { bytes.to_vec() } else { decode(bytes, code_page).into_bytes() }
}

/// A blob of a file's contents.
pub fn load_file(name: &WideText, code_page: CodePage) -> Result<Unknown, Code> {
    match FileSystem::default().read(&name.get().ok_or(Code::POINTER)?) {
        Ok(bytes) => Ok(Blob::create(Memory::copy_of(&bytes), code_page)),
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
        out.give(load_file(&name, CodePage::UNKNOWN))
    }
}
