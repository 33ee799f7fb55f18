//! The older interfaces, as hassle-rs calls them.

use std::path::PathBuf;

use hassle_rs::{Dxc, DxcBlob, DxcBlobEncoding, DxcCompiler, DxcIncludeHandler, DxcLibrary, Dxil};

use super::{library_path, microsofts_library};

const SOURCE: &str = "#include \"size.hlsli\"
RWBuffer<uint> result;
[numthreads(WIDTH, HEIGHT, 1)] void fill(uint i : SV_GroupIndex) { result[i] = i; }";
const DEFINES: &[(&str, Option<&str>)] = &[("HEIGHT", Some("4"))];

struct Headers;

impl DxcIncludeHandler for Headers {
    fn load_source(&mut self, name: String) -> Option<String> {
        (name.replace('\\', "/") == "./size.hlsli").then(|| "#define WIDTH 16".to_owned())
    }
}

struct Host {
    source: DxcBlobEncoding,
    compiler: DxcCompiler,
    library: DxcLibrary,
    dxc: Dxc,
}

impl Host {
    fn new() -> Self {
        Self::of(library_path())
    }

    fn of(library: PathBuf) -> Self {
        let dxc = Dxc::new(Some(library)).unwrap();
        let (compiler, library) = (dxc.create_compiler().unwrap(), dxc.create_library().unwrap());
        Self { source: library.create_blob_with_encoding_from_str(SOURCE).unwrap(), compiler, library, dxc }
    }

    fn compile(&self, arguments: &[&str], defines: &[(&str, Option<&str>)]) -> Result<DxcBlob, String> {
        match self.compiler.compile(&self.source, "fill.hlsl", "fill", "cs_6_0", arguments, Some(&mut Headers), defines)
        {
            Ok(result) => Ok(result.get_result().unwrap()),
            Err((result, _)) => Err(self.text(result.get_error_buffer().unwrap().into())),
        }
    }

    fn text(&self, blob: DxcBlob) -> String {
        self.library.get_blob_as_string(&blob).unwrap()
    }
}

#[test]
fn compiles_disassembles_and_reflects() {
    // With Microsoft's library in the same process, each reads what either makes.
    let hosts: Vec<_> = std::iter::once(library_path()).chain(microsofts_library()).map(Host::of).collect();
    for writer in &hosts {
        for reader in &hosts {
            let object = writer.compile(&[], DEFINES).unwrap();
            assert!(reader.text(reader.compiler.disassemble(&object).unwrap().into()).contains("define void @fill()"));
            let reflection = reader.dxc.create_reflector().unwrap().reflect(object).unwrap();
            assert_eq!(reflection.thread_group_size(), [16, 4, 1]);
        }
    }
}

#[test]
fn reports_errors_at_their_line() {
    let message = Host::new().compile(&[], &[]).err().unwrap();
    assert!(message.contains("fill.hlsl:3:20") && message.contains("HEIGHT"), "{message}");
}

#[test]
fn preprocesses() {
    let host = Host::new();
    let result = host.compiler.preprocess(&host.source, "fill.hlsl", &[], Some(&mut Headers), DEFINES).ok().unwrap();
    assert!(host.text(result.get_result().unwrap()).contains("numthreads(16, 4, 1)"));
}

#[test]
fn gives_a_pdb_or_else_embeds_debug_information() {
    let host = Host::new();
    let embeds = |object: &DxcBlob| object.as_ref().windows(4).any(|name| name == b"ILDB");
    let arguments = &["-Zi", "-Fd", "fill.pdb"];
    let compiled = host.compiler.compile_with_debug(
        &host.source,
        "fill.hlsl",
        "fill",
        "cs_6_0",
        arguments,
        Some(&mut Headers),
        DEFINES,
    );
    let (result, name, pdb) = compiled.ok().unwrap();
    assert_eq!(name, "fill.pdb");
    assert!(pdb.as_ref().starts_with(b"Microsoft C/C++ MSF 7.00"));
    assert!(!embeds(&result.get_result().unwrap()) && embeds(&host.compile(&["-Zi"], DEFINES).unwrap()));
}

#[test]
fn a_refused_option_leaves_a_pdb_to_take() {
    let Host { source, compiler, .. } = &Host::new();
    assert!(compiler.compile_with_debug(source, "fill.hlsl", "fill", "cs_6_0", &["-no-such"], None, DEFINES).is_err());
}

#[test]
fn stands_in_for_the_signing_library() {
    let host = Host::new();
    let dxil = Dxil::new(Some(library_path())).unwrap();
    let validator = dxil.create_validator().unwrap();
    assert_eq!(validator.version().unwrap(), (1, 9));
    let signed = validator.validate(host.compile(&["-Vd"], DEFINES).unwrap()).ok().unwrap();
    assert_eq!(signed.as_ref(), host.compile(&[], DEFINES).unwrap().as_ref());
}
