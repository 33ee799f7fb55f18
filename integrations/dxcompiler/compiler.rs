//! `IDxcCompiler3`, and the older `IDxcCompiler` and `IDxcCompiler2`.

// The signatures are those of dxcapi.h.
#![expect(clippy::too_many_arguments)]

use hlslc::{Artifact, FileLoader, Options};
use widestring::{WideCString, WideChar};

use crate::arguments::{CommandLine, Define};
use crate::blob::Blob;
use crate::com::{
    Array, BlobRef, Borrowed, Buffer, Class, Code, Guid, IncludeHandler, Interface, Out, Outcome, Unknown, WideText,
    interface, task_memory,
};
use crate::include::{HandlerFiles, input_bytes};
use crate::result::{OperationResult, kind};
use crate::version;

const COMPILER: Guid = Guid::new(0x8c210bf3_011f_4422_8d70_6f9acb8db617);
const COMPILER_2: Guid = Guid::new(0xa005a9d9_b8bb_4594_b5c9_0e633bec4d37);
const COMPILER_3: Guid = Guid::new(0x228b4687_5a6a_4730_900c_9702b2203f54);

/// It has no state, so any number of threads may share one.
pub struct Compiler;

impl Class for Compiler {
    const INTERFACES: &[Interface] = &[
        interface!([COMPILER_3] => Self::compile, Self::disassemble),
        interface!([COMPILER, COMPILER_2] =>
            Self::compile_blob,
            Self::preprocess_blob,
            Self::disassemble_blob,
            Self::compile_with_debug,
        ),
        interface!([version::INFO, version::INFO_2] => version::numbers, version::flags, version::commit),
        interface!([version::INFO_3] => version::description),
    ];
}

/// Where the debug information of `-Zi` goes if no option says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DebugOutput {
    Pdb,
    /// The caller has no way to take a PDB.
    Container,
}

/// Runs a command line on `input`, or else on the files that it names.
pub fn run(line: CommandLine, input: Option<&[u8]>, files: impl FileLoader, debug: DebugOutput) -> OperationResult {
    let options = match Options::parse(line.0) {
        Ok(options) => options,
        Err(error) => return OperationResult::failure(Code::INVALID_ARGUMENT, &format!("error: {error}\n")),
    };
    let always = [Artifact::Messages, Artifact::ShaderHash, Artifact::Reflection, Artifact::RootSignature];
    let options =
        always.into_iter().chain((debug == DebugOutput::Pdb).then_some(Artifact::Pdb)).fold(options, Options::with);
    let compiler = hlslc::Compiler::new(files);
    let output = input.map_or_else(|| compiler.compile(&options), |input| compiler.compile_source(&options, input));
    OperationResult::of(&options, &output)
}

fn run_on_blob(
    line: CommandLine,
    source: Borrowed<BlobRef>,
    handler: Borrowed<IncludeHandler>,
    debug: DebugOutput,
) -> Result<OperationResult, Code> {
    let source = input_bytes(source.get()?.bytes(), source.get()?.code_page());
    Ok(run(line, Some(&source), HandlerFiles(handler.optional()), debug))
}

/// The text of a container, or why there is none.
fn disassembly(container: &[u8]) -> Result<Unknown, String> {
    let options = Options::parse(["-dumpbin"]).map_err(|error| error.to_string())?.with(Artifact::Disassembly);
    let output = hlslc::Compiler::new(HandlerFiles(None)).compile_source(&options, container);
    let text = output.get(Artifact::Disassembly);
    let text = text.ok_or_else(|| output.messages.iter().map(ToString::to_string).collect::<String>())?;
    Ok(Blob::utf8(&String::from_utf8_lossy(text)))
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
        let source = input_bytes(source.bytes()?, source.code_page);
        let line = CommandLine::default().add(words, count)?;
        out.give(Unknown::new(run(line, Some(&source), HandlerFiles(handler.optional()), DebugOutput::Pdb)).cast(id))
    }

    fn disassemble(&self, container: Option<&Buffer>, id: Option<&Guid>, out: Out<Option<Unknown>>) -> Outcome {
        out.set(None)?;
        let result = match disassembly(container.ok_or(Code::INVALID_ARGUMENT)?.bytes()?) {
            Ok(text) => OperationResult::new(Code::OK, kind::DISASSEMBLY, text, ""),
            Err(messages) => OperationResult::failure(Code::CONTAINER_INVALID, &messages),
        };
        out.give(Unknown::new(result).cast(id))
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
        let line = line.define(defines, define_count)?;
        out.give(run_on_blob(line, source, handler, DebugOutput::Container).map(Unknown::new))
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
        out.give(run_on_blob(line, source, handler, DebugOutput::Container).map(Unknown::new))
    }

    fn disassemble_blob(&self, container: Borrowed<BlobRef>, out: Out<Option<Unknown>>) -> Outcome {
        out.give(container.get().and_then(|blob| disassembly(blob.bytes()).map_err(|_| Code::CONTAINER_INVALID)))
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
        let debug = if pdb.is_wanted() { DebugOutput::Pdb } else { DebugOutput::Container };
        let result = run_on_blob(line.define(defines, define_count)?, source, handler, debug)?;
        if let Some(output) = result.output(kind::PDB) {
            if let Some(name) = output.name.as_ref().filter(|_| pdb_name.is_wanted()) {
                pdb_name.set(task_memory(WideCString::from_str_truncate(name).as_slice_with_nul())?)?;
            }
            pdb.set(Some(output.blob.clone()))?;
        } else if result.status != Code::OK {
            // hassle-rs takes the blob before it looks at the status.
            pdb.set_if_wanted(Some(Blob::binary(&[])));
        }
        out.set(Some(Unknown::new(result)))
    }
}
