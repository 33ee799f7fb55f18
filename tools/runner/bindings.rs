//! The descriptor set that ties a job's resources to the registers of its shaders.

use anyhow::Result;
use ash::vk::{self, DescriptorType};

use crate::device::Device;
use crate::rays;
use crate::resources::Resources;
use crate::translate::Range;

pub fn bind(
    device: &Device,
    ranges: &[Range],
    resources: &mut Resources,
) -> Result<(vk::PipelineLayout, vk::DescriptorSet)> {
    let (layout, set) = allocate(&device.api, ranges)?;
    for (binding, range) in (0..).zip(ranges) {
        for (slot, name) in (0..).zip(&range.slots) {
            // An array may have holes, and a heap has slots of other types.
            let fits = resources.get(name).is_ok() && (!needs_format(range) || resources.format(name).is_ok());
            if fits || range.slots.len() == 1 {
                let target = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding);
                write(
                    device,
                    target.dst_array_element(slot).descriptor_type(range.descriptor),
                    range,
                    name,
                    resources,
                )?;
            }
        }
    }
    Ok((layout, set))
}

fn needs_format(range: &Range) -> bool {
    (DescriptorType::SAMPLED_IMAGE..=DescriptorType::STORAGE_TEXEL_BUFFER).contains(&range.descriptor)
}

fn allocate(api: &ash::Device, ranges: &[Range]) -> Result<(vk::PipelineLayout, vk::DescriptorSet)> {
    let mut bindings = Vec::new();
    let mut sizes = Vec::new();
    for (index, range) in (0..).zip(ranges) {
        let ty = range.descriptor;
        let descriptor_count = range.slots.len() as u32;
        let binding = vk::DescriptorSetLayoutBinding::default().binding(index).stage_flags(vk::ShaderStageFlags::ALL);
        bindings.push(binding.descriptor_type(ty).descriptor_count(descriptor_count));
        sizes.push(vk::DescriptorPoolSize { ty, descriptor_count });
    }
    unsafe {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let layouts = [api.create_descriptor_set_layout(&info, None)?];
        let pool =
            api.create_descriptor_pool(&vk::DescriptorPoolCreateInfo::default().pool_sizes(&sizes).max_sets(1), None)?;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        let layout =
            api.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts), None)?;
        Ok((layout, api.allocate_descriptor_sets(&info)?[0]))
    }
}

fn write(
    device: &Device,
    target: vk::WriteDescriptorSet,
    range: &Range,
    name: &str,
    resources: &mut Resources,
) -> Result<()> {
    let update = |write: vk::WriteDescriptorSet| unsafe { device.api.update_descriptor_sets(&[write], &[]) };
    let (resource, buffer) = resources.get(name)?;
    match range.descriptor {
        DescriptorType::SAMPLED_IMAGE | DescriptorType::STORAGE_IMAGE => {
            let image = vk::DescriptorImageInfo::default().image_view(resources.image(name, range.kind)?);
            update(target.image_info(&[image.image_layout(vk::ImageLayout::GENERAL)]));
        }
        DescriptorType::UNIFORM_TEXEL_BUFFER | DescriptorType::STORAGE_TEXEL_BUFFER => {
            let info = vk::BufferViewCreateInfo::default().buffer(buffer.handle).range(vk::WHOLE_SIZE);
            let view = unsafe { device.api.create_buffer_view(&info.format(resources.format(name)?), None) }?;
            update(target.texel_buffer_view(&[view]));
        }
        DescriptorType::SAMPLER => {
            let filter = if resource.linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
            let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
            let info = vk::SamplerCreateInfo::default().min_filter(filter).mag_filter(filter);
            let info = info.address_mode_u(clamp).address_mode_v(clamp).address_mode_w(clamp);
            let sampler = unsafe { device.api.create_sampler(&info, None) }?;
            update(target.image_info(&[vk::DescriptorImageInfo::default().sampler(sampler)]));
        }
        DescriptorType::ACCELERATION_STRUCTURE_KHR => {
            let scenes = [rays::build_scene(device, buffer, resource.bytes.len())?];
            let mut scenes = vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&scenes);
            update(target.descriptor_count(1).push_next(&mut scenes));
        }
        _ => update(
            target.buffer_info(&[vk::DescriptorBufferInfo::default().buffer(buffer.handle).range(vk::WHOLE_SIZE)]),
        ),
    }
    Ok(())
}
