//! The last step of every job: edits the container as the options ask, signs it, and derives the other artifacts.

use dxil::container::{Container, Part};
use dxil::reflect::{Reflection, Report};

use super::compile::Failure;
use super::{Artifact, FileLoader, Options, Output, text_formats};

/// `sign` is false for a program that has not been validated.
pub(super) fn package(
    options: &Options,
    mut container: Container,
    sign: bool,
    loader: &dyn FileLoader,
    output: &mut Output,
) -> Result<(), Failure> {
    let edits = &options.edits;
    if let Some(path) = &edits.set_root_signature {
        container.set(Part::ROOT_SIGNATURE, matching_root_signature(&container, path, loader)?);
    }
    if let Some(path) = &edits.verify_root_signature {
        matching_root_signature(&container, path, loader)?;
        output.report("The shader matches the root signature.\n");
    }
    if let Some(path) = &edits.set_private {
        container.set(Part::PRIVATE, read(path, loader)?);
    }
    let debug = options.settings.debug;
    if let Some(pdb) = debug.pdb_in_private.then(|| dxil::debug::pdb(&container)).flatten() {
        container.set(Part::PRIVATE, pdb);
    }
    output.pdb_name = container.debug_name();
    extract_parts(options, &container, output)?;
    let root_signature = root_signature_alone(&container);
    let strips = [
        ((edits.strip_debug || debug.full) && !debug.embed, Part::DEBUG_PROGRAM),
        (debug.sources_only, Part::SOURCE_INFO),
        (options.settings.strip_reflection, Part::REFLECTION),
        (edits.strip_root_signature, Part::ROOT_SIGNATURE),
        (edits.strip_private, Part::PRIVATE),
    ];
    for (_, part) in strips.into_iter().filter(|(wanted, _)| *wanted) {
        container.remove(part);
    }
    let object = match root_signature {
        Some(root_signature) if edits.extract_root_signature => root_signature,
        None if edits.extract_root_signature => return Err(Failure::rejected("there is no root signature to extract")),
        _ if sign => container.to_signed_bytes(),
        _ => container.to_bytes(),
    };
    add_listings(options, &container, &object, output)?;
    output.add(Artifact::Object, object);
    Ok(())
}

/// Adds the artifacts that are parts of the container, before any is stripped.
fn extract_parts(options: &Options, container: &Container, output: &mut Output) -> Result<(), Failure> {
    for &(artifact, ref path) in &options.outputs {
        let bytes = match artifact {
            Artifact::Reflection => container.part(Part::REFLECTION).map(|_| container.reflection_blob()),
            Artifact::ReflectionJson if container.part(Part::PROGRAM).is_some() => {
                let report = Report::of(&Reflection::of(container)?.program)?;
                let json = serde_json::to_string_pretty(&report).map_err(|error| Failure::Bug(error.to_string()))?;
                Some((json + "\n").into_bytes())
            }
            Artifact::RootSignature => root_signature_alone(container),
            Artifact::Pdb => match dxil::debug::pdb(container) {
                None if path.is_some() && !options.is_for_dxcompiler => {
                    return Err(Failure::rejected("the container has no debug information"));
                }
                pdb => pdb,
            },
            Artifact::ShaderHash => {
                let computed = || Some([[0; 4].as_slice(), &container.shader_hash()?].concat());
                container.part(Part::HASH).map(<[u8]>::to_vec).or_else(computed)
            }
            Artifact::PrivateData => match container.part(Part::PRIVATE) {
                None if path.is_some() => return Err(Failure::rejected("the container has no private data")),
                data => data.map(<[u8]>::to_vec),
            },
            _ => None,
        };
        output.artifacts.extend(bytes.map(|bytes| (artifact, bytes)));
    }
    Ok(())
}

fn add_listings(options: &Options, container: &Container, object: &[u8], output: &mut Output) -> Result<(), Failure> {
    if !options.wants(Artifact::Disassembly) && !options.wants(Artifact::Header) {
        return Ok(());
    }
    let listing = dxil::disassemble::listing(container)?;
    if options.wants(Artifact::Header) {
        let name = options.header_variable.clone().unwrap_or_else(|| text_formats::c_name(&options.settings.entry));
        output.add(Artifact::Header, text_formats::c_header(&name, object, &listing));
    }
    if options.wants(Artifact::Disassembly) {
        output.add(Artifact::Disassembly, listing);
    }
    Ok(())
}

fn root_signature_alone(container: &Container) -> Option<Vec<u8>> {
    Some(Container::of_part(Part::ROOT_SIGNATURE, container.part(Part::ROOT_SIGNATURE)?.to_vec()).to_signed_bytes())
}

/// The root signature in the container at `path`, which must cover what the shader in `container` uses.
fn matching_root_signature(container: &Container, path: &str, loader: &dyn FileLoader) -> Result<Vec<u8>, Failure> {
    let about_file = |problem: String| Failure::rejected(format!("{path}: {problem}"));
    let mut donor = Container::parse(&read(path, loader)?).map_err(|error| about_file(error.to_string()))?;
    let data = donor.remove(Part::ROOT_SIGNATURE).ok_or_else(|| about_file("it holds no root signature".to_owned()))?;
    container.check_root_signature(&data).map_err(|error| about_file(error.to_string()))?;
    Ok(data)
}

pub(super) fn read(path: &str, loader: &dyn FileLoader) -> Result<Vec<u8>, Failure> {
    loader.read(path).map_err(|error| Failure::rejected(format!("cannot read `{path}`: {error}")))
}
