//! The Vulkan device, its memory and its queue.

use std::ffi::CStr;

use anyhow::{Context, Result};
use ash::{ext, khr, vk};

/// Enabled where the device offers them.
const EXTENSIONS: [&CStr; 7] = [
    ext::mesh_shader::NAME,
    ext::robustness2::NAME,
    ext::shader_atomic_float::NAME,
    khr::acceleration_structure::NAME,
    khr::deferred_host_operations::NAME,
    khr::ray_query::NAME,
    khr::ray_tracing_pipeline::NAME,
];

pub struct Device {
    pub instance: ash::Instance,
    pub api: ash::Device,
    pub wave_size: u32,
    pub shader_group_size: u32,
    extensions: Vec<&'static CStr>,
}

/// Mapped memory that may be put to any use.
pub struct Buffer {
    pub handle: vk::Buffer,
    pub address: vk::DeviceAddress,
    contents: *mut [u8],
}

impl Buffer {
    pub fn read(&self) -> Vec<u8> {
        // SAFETY: the memory stays mapped, and the device is idle outside `Device::submit`.
        unsafe { &*self.contents }.to_vec()
    }
}

impl Device {
    /// Opens the software device, whose results are the same on every machine.
    pub fn open() -> Result<Self> {
        unsafe {
            let loader = std::env::var_os("HLSLC_VULKAN_LOADER")
                .map_or_else(|| ash::Entry::load(), |it| ash::Entry::load_from(it));
            // The driver's threads outlive `main`, so its library must stay loaded.
            let loader = Box::leak(Box::new(loader.context("no Vulkan loader is installed")?));
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance =
                loader.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let physical = (instance.enumerate_physical_devices()?.into_iter())
                .find(|&it| instance.get_physical_device_properties(it).device_type == vk::PhysicalDeviceType::CPU)
                .context("Mesa's lavapipe is not installed")?;

            let offered = instance.enumerate_device_extension_properties(physical)?;
            let is_offered = |name: &&CStr| offered.iter().any(|it| it.extension_name_as_c_str() == Ok(*name));
            let extensions: Vec<_> = EXTENSIONS.into_iter().filter(is_offered).collect();

            let mut waves = vk::PhysicalDeviceSubgroupProperties::default();
            let mut rays = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default();
            let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut waves).push_next(&mut rays);
            instance.get_physical_device_properties2(physical, &mut properties);

            let api = create_with_all_features(&instance, physical, &extensions)?;
            let wave_size = waves.subgroup_size;
            let shader_group_size = rays.shader_group_handle_size;
            Ok(Self { instance, api, wave_size, shader_group_size, extensions })
        }
    }

    pub fn has(&self, extension: &CStr) -> bool {
        self.extensions.contains(&extension)
    }

    /// Lavapipe has a single type of memory, which is host-visible and coherent.
    pub fn allocate(&self, needs: vk::MemoryRequirements) -> Result<vk::DeviceMemory> {
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
        Ok(unsafe { self.api.allocate_memory(&info, None) }?)
    }

    pub fn buffer(&self, bytes: &[u8]) -> Result<Buffer> {
        let usage = vk::BufferUsageFlags::from_raw(0x1ff) | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        let info = vk::BufferCreateInfo::default().size(bytes.len().max(1) as u64).usage(usage);
        unsafe {
            let handle = self.api.create_buffer(&info, None)?;
            let memory = self.allocate(self.api.get_buffer_memory_requirements(handle))?;
            self.api.bind_buffer_memory(handle, memory, 0)?;
            let mapped = self.api.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
            let contents = std::slice::from_raw_parts_mut(mapped.cast(), bytes.len());
            contents.copy_from_slice(bytes);
            let address = self.api.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(handle));
            Ok(Buffer { handle, address, contents })
        }
    }

    /// Runs the commands that `record` records, and waits for them.
    pub fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<()> {
        unsafe {
            let pool = self.api.create_command_pool(&Default::default(), None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = self.api.allocate_command_buffers(&info)?;
            self.api.begin_command_buffer(commands[0], &Default::default())?;
            record(commands[0]);
            self.api.end_command_buffer(commands[0])?;
            let batch = vk::SubmitInfo::default().command_buffers(&commands);
            self.api.queue_submit(self.api.get_device_queue(0, 0), &[batch], vk::Fence::null())?;
            Ok(self.api.device_wait_idle()?)
        }
    }
}

unsafe fn create_with_all_features(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    extensions: &[&CStr],
) -> Result<ash::Device> {
    let mut chain = (
        vk::PhysicalDeviceVulkan11Features::default(),
        vk::PhysicalDeviceVulkan12Features::default(),
        vk::PhysicalDeviceVulkan13Features::default(),
        vk::PhysicalDeviceRobustness2FeaturesEXT::default(),
    );
    let mut features = vk::PhysicalDeviceFeatures2::default()
        .push_next(&mut chain.0)
        .push_next(&mut chain.1)
        .push_next(&mut chain.2)
        .push_next(&mut chain.3);
    unsafe { instance.get_physical_device_features2(physical, &mut features) };
    let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
    let queue = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default().queue_create_infos(&queue).enabled_extension_names(&names);
    Ok(unsafe { instance.create_device(physical, &info.push_next(&mut features), None) }?)
}
