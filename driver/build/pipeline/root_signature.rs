//! Checks a pipeline's stages against its root signature.

use dxil::Stage;
use dxil::flags::ShaderFlags;
use dxil::program::SemanticKind;
use dxil::root_signature::RootSignature;

use super::mismatch::{Declaration, Mismatch, Signature};
use super::shader::Shader;

/// The root flag that a shader needs to index each heap.
const HEAPS: [(ShaderFlags, &str, &str); 2] = [
    (ShaderFlags::RESOURCE_HEAP_INDEXING, "ResourceDescriptorHeap", "CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED"),
    (ShaderFlags::SAMPLER_HEAP_INDEXING, "SamplerDescriptorHeap", "SAMPLER_HEAP_DIRECTLY_INDEXED"),
];
const INPUT_LAYOUT: &str = "ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT";

/// The root signature that is `named`, or else the one that the stages hold, with the position of its holder.
pub(super) fn choose<'a>(
    stages: &[&'a Shader],
    named: Option<&'a Shader>,
    found: &mut Vec<Mismatch>,
) -> Option<(usize, &'a RootSignature)> {
    if let Some(named) = named {
        return Some((stages.len(), named.root_signature.as_ref()?));
    }
    let mut held = stages.iter().enumerate().filter_map(|(at, shader)| Some((at, shader.root_signature.as_ref()?)));
    let (first, root_signature) = held.next()?;
    let Some((other, _)) = held.find(|(_, other)| *other != root_signature) else {
        return Some((first, root_signature));
    };
    // Direct3D refuses this unless the host passes a root signature, which only the user knows.
    let [here, there] = [other, first].map(|stage| stages[stage].title());
    let mismatch =
        Mismatch::new((other, Declaration::RootSignature), format!("{here} has another root signature than {there}"));
    let advice = "make them equal, or name the one that the host uses in `root_signature`";
    found.push(mismatch.against((first, Declaration::RootSignature), there).advise(advice).into_warning());
    None
}

pub(super) fn check(stages: &[&Shader], holder: usize, root_signature: &RootSignature) -> Vec<Mismatch> {
    let site = (holder, Declaration::RootSignature);
    if root_signature.has_flag("LOCAL_ROOT_SIGNATURE") {
        return vec![Mismatch::new(site, "a local root signature cannot be that of a pipeline".to_owned())];
    }
    let mut found = Vec::new();
    for (position, shader) in stages.iter().enumerate() {
        let mut add = |declaration, text| {
            found.push(Mismatch::new((position, declaration), text).against(site, "the root signature"));
        };
        for bound in &shader.resources {
            if let Err(text) = root_signature.check_resource(shader.stage(), &bound.resource) {
                add(Declaration::Resource(bound.resource.properties.class, bound.id), text);
            }
        }
        for (_, heap, flag) in
            HEAPS.iter().filter(|(used, _, flag)| shader.heaps.contains(*used) && !root_signature.has_flag(flag))
        {
            add(
                Declaration::Entry,
                format!("{} uses `{heap}`, but the root signature lacks the flag {flag}", shader.title()),
            );
        }
        let attribute = shader.entry().signatures.input.iter().position(|input| input.kind == SemanticKind::Arbitrary);
        if let Some(id) =
            attribute.filter(|_| shader.stage() == Stage::Vertex && !root_signature.has_flag(INPUT_LAYOUT))
        {
            let text =
                format!("the vertex shader reads vertex buffers, but the root signature lacks the flag {INPUT_LAYOUT}");
            add(Declaration::Element(Signature::Input, id), text);
        }
    }
    found
}
