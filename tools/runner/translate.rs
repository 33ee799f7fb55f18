//! From DXIL containers to SPIR-V, with dxil-spirv.

use std::ffi::CStr;
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail};
use ash::{ext, khr, vk};
use dxil_spirv::binding::{
    Bindless, CbvVulkanBinding, D3dBinding, ResourceKind, SrvVulkanBinding, UavVulkanBinding, VulkanBinding,
    VulkanDescriptorType, VulkanVertexInput,
};
use dxil_spirv::options::ConverterOption;
use dxil_spirv::{Converter, ParsedBlob, ShaderStage};

/// How many slots an unbounded array or a descriptor heap gets.
const UNBOUNDED_SLOTS: u32 = 16;

pub struct Program {
    pub shaders: Vec<(vk::ShaderStageFlags, Vec<u32>)>,
    pub interface: Interface,
}

/// What the shaders need bound.
#[derive(Default)]
pub struct Interface {
    /// The index of a range is its Vulkan binding.
    pub ranges: Vec<Range>,
    /// The location and resource name of each vertex attribute.
    pub attributes: Vec<(u32, String)>,
}

pub struct Range {
    pub descriptor: vk::DescriptorType,
    pub kind: ResourceKind,
    /// The name of the resource in each slot.
    pub slots: Vec<String>,
}

impl Program {
    pub fn has_stage(&self, stage: vk::ShaderStageFlags) -> bool {
        self.shaders.iter().any(|shader| shader.0 == stage)
    }

    pub fn required_extensions(&self) -> impl Iterator<Item = &'static CStr> {
        let has_scene = self.interface.ranges.iter().any(|range| range.kind == ResourceKind::RtAccelerationStructure);
        [
            (self.has_stage(vk::ShaderStageFlags::MESH_EXT), ext::mesh_shader::NAME),
            (self.has_stage(vk::ShaderStageFlags::RAYGEN_KHR), khr::ray_tracing_pipeline::NAME),
            (has_scene, khr::ray_query::NAME),
        ]
        .into_iter()
        .filter_map(|(needed, name)| needed.then_some(name))
    }
}

pub fn translate(containers: &[Vec<u8>], wave_size: u32) -> Result<Program> {
    let interface = Arc::new(Mutex::new(Interface::default()));
    let mut shaders = Vec::new();
    let mut patch_location = None;
    for container in containers {
        let blob = ParsedBlob::parse(container)?;
        for index in 0..blob.num_entry_points()? {
            let entry = blob.entry_point_name(index)?;
            let stage = blob.shader_stage_for_entry(&entry)?;
            let mut converter = Converter::new(&blob)?;
            converter.set_entry_point(&entry)?;
            describe_device(&mut converter, wave_size)?;
            collect_interface(&mut converter, &interface);
            if let Some(location) = patch_location.take() {
                converter.set_patch_location_offset(location);
            }
            converter.run()?;
            if stage == ShaderStage::Hull {
                patch_location = Some(converter.patch_location_offset()?);
            }
            shaders.push((vulkan_stage(stage)?, converter.compiled_spirv()?));
        }
    }
    let interface = std::mem::take(&mut *interface.lock().unwrap());
    Ok(Program { shaders, interface })
}

fn describe_device(converter: &mut Converter, wave_size: u32) -> Result<()> {
    for option in [
        ConverterOption::ShaderDemoteToHelper { supported: true },
        ConverterOption::SsboAlignment { alignment: 1 },
        ConverterOption::TypedUavReadWithoutFormat { supported: true },
        ConverterOption::ShaderI8Dot { supported: true },
        ConverterOption::ScalarBlockLayout { supported: true, supports_per_component_robustness: true },
        ConverterOption::SubgroupProperties { minimum_size: wave_size, maximum_size: wave_size },
    ] {
        converter.add_option(&option)?;
    }
    Ok(())
}

fn collect_interface(converter: &mut Converter, interface: &Arc<Mutex<Interface>>) {
    let binder = |class: char| {
        let interface = Arc::clone(interface);
        move |declared: &D3dBinding, suffix: &str| interface.lock().unwrap().bind(class, declared, suffix)
    };
    let srv = binder('t');
    let uav = binder('u');
    let cbv = binder('b');
    let sampler = binder('s');
    converter.set_srv_remapper(move |declared| {
        Some(SrvVulkanBinding { buffer_binding: srv(declared, ""), offset_binding: NO_BINDING })
    });
    converter.set_uav_remapper(move |declared| {
        Some(UavVulkanBinding {
            buffer_binding: uav(&declared.binding, ""),
            counter_binding: if declared.has_counter { uav(&declared.binding, ".counter") } else { NO_BINDING },
            offset_binding: NO_BINDING,
        })
    });
    converter.set_cbv_remapper(move |declared| Some(CbvVulkanBinding::Uniform(cbv(declared, ""))));
    converter.set_sampler_remapper(move |declared| Some(sampler(declared, "")));
    let interface = Arc::clone(interface);
    converter.set_vertex_input_remapper(move |input| {
        let name = |row| format!("in.{}{}", input.semantic.to_uppercase(), input.semantic_index + row);
        interface.lock().unwrap().attributes.extend((0..input.rows).map(|row| (input.start_row + row, name(row))));
        Some(VulkanVertexInput { location: input.start_row })
    });
}

const NO_BINDING: VulkanBinding = VulkanBinding {
    set: 0,
    binding: 0,
    root_constant_index: u32::MAX,
    bindless: Bindless { heap_root_offset: 0, use_heap: false },
    descriptor_type: VulkanDescriptorType::Identity,
};

impl Interface {
    fn bind(&mut self, class: char, declared: &D3dBinding, suffix: &str) -> VulkanBinding {
        let in_heap = declared.register_space == u32::MAX;
        let count = if in_heap || declared.range_size == u32::MAX { UNBOUNDED_SLOTS } else { declared.range_size };
        let slot_name = |slot: u32| match declared.register_space {
            u32::MAX => format!("h{slot}{suffix}"),
            0 => format!("{class}{}{suffix}", declared.register_index + slot),
            space => format!("{class}{}.space{space}{suffix}", declared.register_index + slot),
        };
        let descriptor = descriptor_type(class, declared.kind);
        self.ranges.push(Range { descriptor, kind: declared.kind, slots: (0..count).map(slot_name).collect() });
        VulkanBinding {
            binding: self.ranges.len() as u32 - 1,
            bindless: Bindless { heap_root_offset: 0, use_heap: in_heap },
            descriptor_type: match descriptor {
                vk::DescriptorType::STORAGE_BUFFER => VulkanDescriptorType::Ssbo,
                _ => VulkanDescriptorType::Identity,
            },
            ..NO_BINDING
        }
    }
}

fn descriptor_type(class: char, kind: ResourceKind) -> vk::DescriptorType {
    match (class, kind) {
        ('b', _) => vk::DescriptorType::UNIFORM_BUFFER,
        ('s', _) => vk::DescriptorType::SAMPLER,
        (_, ResourceKind::RtAccelerationStructure) => vk::DescriptorType::ACCELERATION_STRUCTURE_KHR,
        (_, ResourceKind::RawBuffer | ResourceKind::StructuredBuffer) => vk::DescriptorType::STORAGE_BUFFER,
        ('u', ResourceKind::TypedBuffer) => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
        ('u', _) => vk::DescriptorType::STORAGE_IMAGE,
        (_, ResourceKind::TypedBuffer | ResourceKind::TBuffer) => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
        _ => vk::DescriptorType::SAMPLED_IMAGE,
    }
}

fn vulkan_stage(stage: ShaderStage) -> Result<vk::ShaderStageFlags> {
    use vk::ShaderStageFlags as Flags;
    Ok(match stage {
        ShaderStage::Vertex => Flags::VERTEX,
        ShaderStage::Hull => Flags::TESSELLATION_CONTROL,
        ShaderStage::Domain => Flags::TESSELLATION_EVALUATION,
        ShaderStage::Geometry => Flags::GEOMETRY,
        ShaderStage::Pixel => Flags::FRAGMENT,
        ShaderStage::Compute => Flags::COMPUTE,
        ShaderStage::Amplification => Flags::TASK_EXT,
        ShaderStage::Mesh => Flags::MESH_EXT,
        ShaderStage::RayGeneration => Flags::RAYGEN_KHR,
        ShaderStage::Intersection => Flags::INTERSECTION_KHR,
        ShaderStage::AnyHit => Flags::ANY_HIT_KHR,
        ShaderStage::ClosestHit => Flags::CLOSEST_HIT_KHR,
        ShaderStage::Miss => Flags::MISS_KHR,
        ShaderStage::Callable => Flags::CALLABLE_KHR,
        ShaderStage::Unknown => bail!("Vulkan has no such stage"),
    })
}

/// dxil-spirv redirects reads of a local array to the constant buffer that filled it, and gets the
/// offsets wrong when the buffer has padding. No option turns that off, so the linker sends the
/// question whether it may do so here.
#[unsafe(export_name = env!("PUNCHTHROUGH_WRAPPER"))]
extern "C" fn may_read_through_to_cbuffer(_converter: *mut (), _handle: *const ()) -> bool {
    false
}
