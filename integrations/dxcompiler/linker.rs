//! `IDxcLinker`: `-link`, on libraries that the caller registers by name.

use std::collections::HashMap;
use std::io;
use std::sync::Mutex;

use dxil::container::{Container, Part};
use widestring::WideCString;

use crate::arguments::CommandLine;
use crate::com::{
    Array, BlobRef, Borrowed, Class, Code, Guid, Interface, Out, Outcome, Unknown, WideText, interface, lock, original,
};
use crate::job::{self, Job, has_option};
use crate::result::{OperationResult, kind};

pub const ID: Guid = Guid::new(0xf1b5be2a_62dd_4327_a1c2_42ac1e1e78e6);

#[derive(Default)]
pub struct Linker(Mutex<HashMap<String, BlobRef>>);

impl Class for Linker {
    const INTERFACES: &[Interface] = &[interface!([ID] => Self::register, Self::link)];
}

impl Linker {
    fn register(&self, name: WideText, library: Borrowed<BlobRef>) -> Outcome {
        let name = name.get().ok_or(Code::INVALID_ARGUMENT)?;
        let library = library.get()?;
        let mut libraries = lock(&self.0);
        if libraries.contains_key(&name) {
            return Err(Code::INVALID_ARGUMENT);
        }
        Container::locate_parts(library.bytes()).or(Err(Code::CONTAINER_INVALID))?;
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
        let given = CommandLine::default().add(names, name_count)?.0;
        if given.is_empty() || profile.get().is_none() {
            return Err(Code::INVALID_ARGUMENT);
        }
        let library = |name: &String| lock(&self.0).get(name).cloned();
        let inputs: Vec<_> = given.iter().map(|name| input_name(name)).collect();
        let read = |input: &str| {
            let library = inputs.iter().position(|other| other == input).and_then(|index| library(&given[index]));
            Ok(library.ok_or(io::Error::new(io::ErrorKind::NotFound, "it is not registered"))?.bytes().to_vec())
        };
        let hand_over = |original, out| {
            let linker = original::Linker::new(original)?;
            for (name, library) in lock(&self.0).iter().filter(|(name, _)| given.contains(name)) {
                linker.register(&WideCString::from_str_truncate(name), library)?;
            }
            linker.link(entry, profile, names, name_count, words, count, out)
        };
        let line = CommandLine(vec!["-link".to_owned()]).add(words, count)?;
        let mut line = line.target(Some(inputs.join(";")), entry.get(), profile.get());
        // DXC's linker keeps the libraries' debug information without being asked.
        let is_described = given.iter().filter_map(library).any(|library| has_debug_module(&library));
        if is_described && matches!(Job::of(&line), Job::Ours(options) if !has_option(&options, "Zs")) {
            line.0.push("-Zi".to_owned());
        }
        let job = Job::embedding_debug(line);
        job.finish(out, |options| Ok(as_of_linker(job::run(options, None, read))), hand_over)
    }
}

fn has_debug_module(library: &BlobRef) -> bool {
    Container::locate_parts(library.bytes())
        .is_ok_and(|parts| parts.iter().any(|&(part, _)| part == Part::DEBUG_PROGRAM))
}

/// DXC's linker gives no remarks, and after a failure no object.
fn as_of_linker(result: OperationResult) -> OperationResult {
    let result = result.without(kind::REMARKS);
    if result.status == Code::OK { result } else { result.without(kind::OBJECT) }
}

/// A registered name is any text, but on a command line `;` ends it, and a dash would make it an option.
fn input_name(name: &str) -> String {
    format!("library {}", name.replace('%', "%25").replace(';', "%3B"))
}
