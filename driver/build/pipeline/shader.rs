//! What the other stages of a pipeline see of a shader.

use std::sync::Arc;

use dxil::Stage;
use dxil::container::{Container, Part};
use dxil::flags::ShaderFlags;
use dxil::metadata::Malformed;
use dxil::program::{DataType, Entry, Resource};
use dxil::reflect::Layout;
use dxil::root_signature::RootSignature;

use crate::driver::Artifact;
use crate::driver::build::cache::Digest;
use crate::driver::build::worker::Finished;

/// It has no trace of the code, so that most permutations come to a few of these.
#[derive(Debug)]
pub(super) struct Shader {
    /// `None` for a root signature alone.
    entry: Option<Entry>,
    pub resources: Vec<Bound>,
    pub root_signature: Option<RootSignature>,
    /// Those of the flags that say which descriptor heaps are indexed.
    pub heaps: ShaderFlags,
    pub native_16bit: bool,
}

#[derive(Debug)]
pub(super) struct Bound {
    /// The position in its class.
    pub id: u32,
    pub resource: Resource,
    pub layout: Option<Layout>,
}

impl Shader {
    /// `None` if the job kept neither reflection data nor a root signature.
    pub fn load(finished: &Finished) -> Result<Option<Self>, String> {
        let root_signature = finished.kept(Artifact::RootSignature).map(read_root_signature).transpose();
        let mut shader = Self {
            entry: None,
            resources: Vec::new(),
            root_signature: root_signature.map_err(|error| error.to_string())?.flatten(),
            heaps: ShaderFlags::empty(),
            native_16bit: false,
        };
        let Some(program) = finished.reflection()? else {
            return Ok(Some(shader).filter(|shader| shader.root_signature.is_some()));
        };
        shader.entry = program.sole_entry().cloned().map(without_usage);
        shader.heaps = program.flags & (ShaderFlags::RESOURCE_HEAP_INDEXING | ShaderFlags::SAMPLER_HEAP_INDEXING);
        shader.native_16bit = program.options.native_16bit;
        for (id, resource) in program.resources.iter() {
            let mut resource = resource.clone();
            if let Some(DataType::Struct(variables)) = &mut resource.contents {
                Arc::make_mut(variables).fields.iter_mut().for_each(|variable| variable.used = false);
            }
            let layout = Layout::of(&resource, shader.native_16bit).map_err(|error| error.to_string())?;
            shader.resources.push(Bound { id, resource: Resource { contents: None, ..resource }, layout });
        }
        Ok(Some(shader))
    }

    pub fn digest(&self) -> Digest {
        Digest::of(format!("{self:?}").as_bytes())
    }

    pub fn entry(&self) -> &Entry {
        self.entry.as_ref().expect("the profile of a stage gives one entry point")
    }

    pub fn stage(&self) -> Stage {
        self.entry().stage()
    }

    /// Such as "the pixel shader".
    pub fn title(&self) -> String {
        format!("the {} shader", self.stage().name())
    }
}

fn read_root_signature(container: &[u8]) -> Result<Option<RootSignature>, Malformed> {
    Container::parse(container)?.part(Part::ROOT_SIGNATURE).map(RootSignature::deserialize).transpose()
}

fn without_usage(mut entry: Entry) -> Entry {
    let signatures = &mut entry.signatures;
    for element in
        [&mut signatures.input, &mut signatures.output, &mut signatures.patch_or_primitive].into_iter().flatten()
    {
        element.usage_mask = 0;
        element.dynamic_mask = 0;
    }
    entry
}
