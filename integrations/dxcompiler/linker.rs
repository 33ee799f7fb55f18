//! `IDxcLinker`: `-link`, on libraries that the caller registers by name.

use std::collections::HashMap;
use std::io;
use std::sync::Mutex;

use dxil::container::Container;

use crate::arguments::CommandLine;
use crate::com::{
    Array, BlobRef, Borrowed, Class, Code, Guid, Interface, Out, Outcome, Unknown, WideText, interface, lock,
};
use crate::compiler::{DebugOutput, run};

const ID: Guid = Guid::new(0xf1b5be2a_62dd_4327_a1c2_42ac1e1e78e6);

#[derive(Default)]
pub struct Linker(Mutex<HashMap<String, BlobRef>>);

impl Class for Linker {
    const INTERFACES: &[Interface] = &[interface!([ID] => Self::register, Self::link)];
}

impl Linker {
    fn register(&self, name: WideText, library: Borrowed<BlobRef>) -> Outcome {
        let (name, library) = (name.get().ok_or(Code::INVALID_ARGUMENT)?, library.get()?);
        let mut libraries = lock(&self.0);
        if libraries.contains_key(&name) || !Container::is_container(library.bytes()) {
            return Err(Code::INVALID_ARGUMENT);
        }
        libraries.insert(name, library.clone());
        Ok(())
    }

    #[expect(clippy::too_many_arguments, reason = "the signature is that of dxcapi.h")]
    fn link(
        &self,
        entry: WideText,
        profile: WideText,
        names: Array<WideText>,
        name_count: u32,
        words: Array<WideText>,
        count: u32,
        out: Out<Option<Unknown>>,
    ) -> Outcome {
        out.set(None)?;
        let inputs = CommandLine::default().add(names, name_count)?.0.join(";");
        let line = CommandLine(vec!["-link".to_owned()]).add(words, count)?;
        let read = |name: &str| Ok(lock(&self.0).get(name).ok_or(io::ErrorKind::NotFound)?.bytes().to_vec());
        let result = run(line.target(Some(inputs), entry.get(), profile.get()), None, read, DebugOutput::Pdb);
        out.set(Some(Unknown::new(result)))
    }
}
