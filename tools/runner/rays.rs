//! Acceleration structures and ray-tracing pipelines.

use anyhow::Result;
use ash::khr::{acceleration_structure, ray_tracing_pipeline};
use ash::vk::{self, AccelerationStructureTypeKHR as Level, ShaderStageFlags as Stage};

use crate::device::{Buffer, Device};
use crate::pipeline::Linked;

const CORNER_SIZE: usize = size_of::<[f32; 3]>();

/// One untransformed instance of the triangles whose corners take `size` bytes of `corners`.
pub fn build_scene(device: &Device, corners: &Buffer, size: usize) -> Result<vk::AccelerationStructureKHR> {
    let corner_count = (size / CORNER_SIZE) as u32;
    let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
        .vertex_format(vk::Format::R32G32B32_SFLOAT)
        .vertex_data(vk::DeviceOrHostAddressConstKHR { device_address: corners.address })
        .vertex_stride(CORNER_SIZE as u64)
        .max_vertex(corner_count - 1)
        .index_type(vk::IndexType::NONE_KHR);
    let mesh = vk::AccelerationStructureGeometryKHR::default()
        .geometry_type(vk::GeometryTypeKHR::TRIANGLES)
        .geometry(vk::AccelerationStructureGeometryDataKHR { triangles });
    let (_, mesh_address) = build(device, Level::BOTTOM_LEVEL, mesh, corner_count / 3)?;

    // A `VkAccelerationStructureInstanceKHR`: the transform, a full mask, no flags, the mesh.
    let identity = (0..12).flat_map(|index| f32::from(index % 5 == 0).to_le_bytes());
    let record: Vec<_> = identity.chain([0, 0, 0, 0xff, 0, 0, 0, 0]).chain(mesh_address.to_le_bytes()).collect();
    let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default()
        .data(vk::DeviceOrHostAddressConstKHR { device_address: device.buffer(&record)?.address });
    let scene = vk::AccelerationStructureGeometryKHR::default()
        .geometry_type(vk::GeometryTypeKHR::INSTANCES)
        .geometry(vk::AccelerationStructureGeometryDataKHR { instances });
    Ok(build(device, Level::TOP_LEVEL, scene, 1)?.0)
}

fn build(
    device: &Device,
    level: Level,
    geometry: vk::AccelerationStructureGeometryKHR,
    count: u32,
) -> Result<(vk::AccelerationStructureKHR, vk::DeviceAddress)> {
    let api = acceleration_structure::Device::new(&device.instance, &device.api);
    let geometries = [geometry];
    let info = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometries);
    let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
    unsafe {
        api.get_acceleration_structure_build_sizes(
            vk::AccelerationStructureBuildTypeKHR::DEVICE,
            &info,
            &[count],
            &mut sizes,
        );
        let storage = device.buffer(&vec![0; sizes.acceleration_structure_size as usize])?;
        let scratch = device.buffer(&vec![0; sizes.build_scratch_size as usize])?;
        let creation = vk::AccelerationStructureCreateInfoKHR::default().ty(level).buffer(storage.handle);
        let structure = api.create_acceleration_structure(&creation.size(sizes.acceleration_structure_size), None)?;
        let info = (info.dst_acceleration_structure(structure))
            .scratch_data(vk::DeviceOrHostAddressKHR { device_address: scratch.address });
        let range = [vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count)];
        device.submit(|commands| api.cmd_build_acceleration_structures(commands, &[info], &[&range]))?;
        let query = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(structure);
        Ok((structure, api.get_acceleration_structure_device_address(&query)))
    }
}

/// Launches rays. The hit shaders form one hit group; miss and callable shaders are numbered in
/// the library's order.
pub fn trace(linked: &Linked, [width, height, depth]: [u32; 3]) -> Result<()> {
    let device = linked.device;
    let api = ray_tracing_pipeline::Device::new(&device.instance, &device.api);
    let of_stage = |stage| (0..).zip(&linked.stages).filter(move |it| it.1.stage == stage).map(|it| it.0);
    let first = |stage| of_stage(stage).next().unwrap_or(vk::SHADER_UNUSED_KHR);
    let empty = (vk::RayTracingShaderGroupCreateInfoKHR::default().general_shader(vk::SHADER_UNUSED_KHR))
        .closest_hit_shader(vk::SHADER_UNUSED_KHR)
        .any_hit_shader(vk::SHADER_UNUSED_KHR)
        .intersection_shader(vk::SHADER_UNUSED_KHR);
    let general = |stage| of_stage(stage).map(|index| empty.general_shader(index)).collect();
    let hit_group = (empty.ty(vk::RayTracingShaderGroupTypeKHR::TRIANGLES_HIT_GROUP))
        .closest_hit_shader(first(Stage::CLOSEST_HIT_KHR))
        .any_hit_shader(first(Stage::ANY_HIT_KHR));
    let tables: [Vec<_>; 4] =
        [general(Stage::RAYGEN_KHR), general(Stage::MISS_KHR), vec![hit_group], general(Stage::CALLABLE_KHR)];

    let groups = tables.concat();
    let info = (vk::RayTracingPipelineCreateInfoKHR::default().layout(linked.layout).stages(&linked.stages))
        .groups(&groups)
        .max_pipeline_ray_recursion_depth(4);
    let stride = u64::from(device.shader_group_size);
    unsafe {
        let pipeline = api
            .create_ray_tracing_pipelines(Default::default(), Default::default(), &[info], None)
            .map_err(|e| e.1)?[0];
        let handles =
            api.get_ray_tracing_shader_group_handles(pipeline, 0, groups.len() as u32, groups.len() * stride as usize)?;
        let mut next = device.buffer(&handles)?.address;
        let [generation, miss, hit, callable] = tables.map(|table| {
            let region =
                vk::StridedDeviceAddressRegionKHR { device_address: next, stride, size: stride * table.len() as u64 };
            next += region.size;
            region
        });
        linked.submit(vk::PipelineBindPoint::RAY_TRACING_KHR, pipeline, |commands| {
            api.cmd_trace_rays(commands, &generation, &miss, &hit, &callable, width, height, depth);
        })
    }
}
