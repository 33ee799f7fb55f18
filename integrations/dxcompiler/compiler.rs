//! `IDxcCompiler3`, and the older `IDxcCompiler` and `IDxcCompiler2`.

// The signatures are those of dxcapi.h.
#![expect(clippy::too_many_arguments)]

use std::borrow::Cow;

use dxil::container::{Container, Part};
use hlslc::{Artifact, Options};
use widestring::{WideCString, WideChar};

use crate::arguments::{CommandLine, Define};
use crate::blob::Blob;
use crate::com::original::{Compiler2, Compiler3};
use crate::com::{
    Array, BlobRef, Borrowed, Buffer, Class, Code, Guid, IncludeHandler, Interface, Out, Outcome, Unknown, WideText,
    interface, task_memory,
};
use crate::include::{HandlerFiles, input_bytes};
use crate::job::{self, Job};
use crate::result::{self, OperationResult, kind};
use crate::version::{self, HasVersion};
use crate::{container, original};

const COMPILER: Guid = Guid::new(0x8c210bf3_011f_4422_8d70_6f9acb8db617);
pub const COMPILER_2: Guid = Guid::new(0xa005a9d9_b8bb_4594_b5c9_0e633bec4d37);
pub const COMPILER_3: Guid = Guid::new(0x228b4687_5a6a_4730_900c_9702b2203f54);

/// It has no state, so any number of threads may share one.
pub struct Compiler;

impl HasVersion for Compiler {}

impl Class for Compiler {
    const INTERFACES: &[Interface] = &[
        interface!([COMPILER_3] => Self::compile, Self::disassemble),
        interface!([COMPILER, COMPILER_2] =>
            Self::compile_blob,
            Self::preprocess_blob,
            Self::disassemble_blob,
            Self::compile_with_debug,
        ),
        interface!([version::INFO, version::INFO_2] => Self::numbers, Self::flags, Self::commit),
        interface!([version::INFO_3] => Self::description),
    ];
}

fn run_on_blob(
    options: &Options,
    source: Borrowed<BlobRef>,
    handler: Borrowed<IncludeHandler>,
) -> Result<OperationResult, Code> {
    let source = input_bytes(source.get()?.bytes(), source.get()?.code_page(), options);
    Ok(job::run(options, Some(&source), HandlerFiles::new(handler.optional(), options)))
}

/// The text of a container, of a PDB, of the data of a program part, or of bitcode.
fn disassembly(bytes: &[u8]) -> Result<Unknown, Code> {
    let container = match Container::is_container(bytes) || dxil::debug::is_pdb(bytes) {
        true => Cow::Borrowed(bytes),
        false => container::of_module(Part::PROGRAM, bytes).or(Err(Code::FAIL))?.to_bytes().into(),
    };
    let options = &Options::parse(["-dumpbin"]).or(Err(Code::INTERNAL_ERROR))?.with(Artifact::Disassembly);
    let output = hlslc::Compiler::new(HandlerFiles::new(None, options)).compile_source(options, container);
    Ok(Blob::utf8(&String::from_utf8_lossy(output.get(Artifact::Disassembly).ok_or(Code::CONTAINER_INVALID)?)))
}

/// Gives the PDB of a result, and its name, as far as the caller wants them.
fn give_pdb(result: &OperationResult, name: Out<*const WideChar>, pdb: Out<Option<Unknown>>) -> Outcome {
    let Some(output) = result.output(kind::PDB) else {
        // hassle-rs takes the blob before it looks at the status.
        pdb.set_if_wanted((result.status != Code::OK).then(|| Blob::binary(&[])));
        return Ok(());
    };
    if let Some(text) = output.name.as_ref().filter(|_| name.is_wanted()) {
        name.set(task_memory(WideCString::from_str_truncate(text).as_slice_with_nul())?)?;
    }
    pdb.set_if_wanted(Some(output.blob.clone()));
    Ok(())
}

impl Compiler {
    fn compile(
        &self,
        source: Option<&Buffer>,
        words: Array<WideText>,
        count: u32,
        handler: Borrowed<IncludeHandler>,
        id: Option<&Guid>,
        out: Out<Option<Unknown>>,
    ) -> Outcome {
        out.set(None)?;
        let source = source.ok_or(Code::INVALID_ARGUMENT)?;
        result::check_id(id)?;
        let ours = |options: &Options| {
            let text = input_bytes(source.bytes()?, source.code_page, options);
            Ok(job::run(options, Some(&text), HandlerFiles::new(handler.optional(), options)))
        };
        let job = Job::of(&CommandLine::default().add(words, count)?);
        job.finish(out, ours, |library, out| Compiler3::new(library)?.compile(source, words, count, handler, id, out))
    }

    fn disassemble(&self, program: Option<&Buffer>, id: Option<&Guid>, out: Out<Option<Unknown>>) -> Outcome {
        out.set(None)?;
        let program = program.ok_or(Code::INVALID_ARGUMENT)?;
        result::check_id(id)?;
        if let Some(library) = original::for_container(program.bytes()?) {
            return Compiler3::new(library)?.disassemble(program, id, out);
        }
        let text = disassembly(program.bytes()?)?;
        out.set(Some(Unknown::new(OperationResult::new(Code::OK, kind::DISASSEMBLY, text, "").without(kind::ERRORS))))
    }

    fn compile_blob(
        &self,
        source: Borrowed<BlobRef>,
        name: WideText,
        entry: WideText,
        profile: WideText,
        words: Array<WideText>,
        count: u32,
        defines: Array<Define>,
        define_count: u32,
        handler: Borrowed<IncludeHandler>,
        out: Out<Option<Unknown>>,
    ) -> Outcome {
        out.set(None)?;
        let line = CommandLine::default().add(words, count)?.target(name.get(), entry.get(), profile.get());
        let hand_over = |library, out| {
            Compiler2::new(library)?.compile(
                source,
                name,
                entry,
                profile,
                words,
                count,
                defines,
                define_count,
                handler,
                out,
            )
        };
        let job = Job::embedding_debug(line.define(defines, define_count)?);
        job.finish(out, |options| run_on_blob(options, source, handler), hand_over)
    }

    fn preprocess_blob(
        &self,
        source: Borrowed<BlobRef>,
        name: WideText,
        words: Array<WideText>,
        count: u32,
        defines: Array<Define>,
        define_count: u32,
        handler: Borrowed<IncludeHandler>,
        out: Out<Option<Unknown>>,
    ) -> Outcome {
        out.set(None)?;
        let line = CommandLine::default().add(words, count)?.target(name.get(), None, None);
        let mut line = line.define(defines, define_count)?;
        line.0.extend(["-P", "-Fi", "preprocessed.hlsl"].map(str::to_owned));
        let hand_over = |library, out| {
            Compiler2::new(library)?.preprocess(source, name, words, count, defines, define_count, handler, out)
        };
        Job::of(&line).finish(out, |options| run_on_blob(options, source, handler), hand_over)
    }

    fn disassemble_blob(&self, program: Borrowed<BlobRef>, out: Out<Option<Unknown>>) -> Outcome {
        out.set(None)?;
        let bytes = program.get()?.bytes();
        match original::for_container(bytes) {
            Some(library) => Compiler2::new(library)?.disassemble(program, out),
            None => out.give(disassembly(bytes)),
        }
    }

    fn compile_with_debug(
        &self,
        source: Borrowed<BlobRef>,
        name: WideText,
        entry: WideText,
        profile: WideText,
        words: Array<WideText>,
        count: u32,
        defines: Array<Define>,
        define_count: u32,
        handler: Borrowed<IncludeHandler>,
        out: Out<Option<Unknown>>,
        pdb_name: Out<*const WideChar>,
        pdb: Out<Option<Unknown>>,
    ) -> Outcome {
        out.set(None)?;
        pdb_name.set_if_wanted(std::ptr::null());
        pdb.set_if_wanted(None);
        let line = CommandLine::default().add(words, count)?.target(name.get(), entry.get(), profile.get());
        let line = line.define(defines, define_count)?;
        let ours = |options: &Options| {
            let result = run_on_blob(options, source, handler)?;
            give_pdb(&result, pdb_name, pdb).map(|()| result)
        };
        let hand_over = |library, out| {
            Compiler2::new(library)?.compile_with_debug(
                source,
                name,
                entry,
                profile,
                words,
                count,
                defines,
                define_count,
                handler,
                out,
                pdb_name,
                pdb,
            )
        };
        let job = if pdb.is_wanted() { Job::of(&line) } else { Job::embedding_debug(line) };
        if let Job::Refused(result) = &job {
            give_pdb(result, pdb_name, pdb)?;
        }
        job.finish(out, ours, hand_over)
    }
}
