//! A job's resources on the device. Each is a buffer; one that is used as a texture also gets an
//! image, which is copied back at the end.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use ash::vk;
use dxil_spirv::binding::ResourceKind;

use crate::device::{Buffer, Device};
use crate::job::{Format, Resource};

pub struct Resources<'a> {
    device: &'a Device,
    buffers: BTreeMap<&'a str, (&'a Resource, Buffer)>,
    images: BTreeMap<String, Image>,
}

struct Image {
    handle: vk::Image,
    view: vk::ImageView,
    whole: vk::BufferImageCopy,
}

impl<'a> Resources<'a> {
    pub fn upload(device: &'a Device, resources: &'a BTreeMap<String, Resource>) -> Result<Self> {
        let upload = |(name, it): (&'a String, &'a Resource)| Ok((name.as_str(), (it, device.buffer(&it.bytes)?)));
        Ok(Self { device, buffers: resources.iter().map(upload).collect::<Result<_>>()?, images: BTreeMap::new() })
    }

    pub fn download(&self) -> BTreeMap<String, Vec<u8>> {
        self.buffers.iter().map(|(name, (_, buffer))| (name.to_string(), buffer.read())).collect()
    }

    pub fn get(&self, name: &str) -> Result<&(&'a Resource, Buffer)> {
        self.buffers.get(name).with_context(|| format!("the test gives no `{name}`"))
    }

    pub fn format(&self, name: &str) -> Result<vk::Format> {
        let Format { channel, count } = self.get(name)?.0.format.with_context(|| format!("`{name}` needs a format"))?;
        // Vulkan numbers these formats by channel count, then as unsigned, signed, float.
        Ok(vk::Format::from_raw(vk::Format::R32_UINT.as_raw() + 3 * (count as i32 - 1) + channel as i32))
    }

    /// The resource as a texture of the given shape.
    pub fn image(&mut self, name: &str, kind: ResourceKind) -> Result<vk::ImageView> {
        if !self.images.contains_key(name) {
            let image = self.create_image(name, kind)?;
            self.images.insert(name.into(), image);
        }
        Ok(self.images[name].view)
    }

    pub fn copy_images_back(&self) -> Result<()> {
        self.device.submit(|commands| {
            for (name, image) in &self.images {
                let buffer = self.buffers[name.as_str()].1.handle;
                let layout = vk::ImageLayout::GENERAL;
                unsafe {
                    self.device.api.cmd_copy_image_to_buffer(commands, image.handle, layout, buffer, &[image.whole])
                }
            }
        })
    }

    fn create_image(&self, name: &str, kind: ResourceKind) -> Result<Image> {
        let (image_type, view_type) = match kind {
            ResourceKind::Texture1D => (vk::ImageType::TYPE_1D, vk::ImageViewType::TYPE_1D),
            ResourceKind::Texture1DArray => (vk::ImageType::TYPE_1D, vk::ImageViewType::TYPE_1D_ARRAY),
            ResourceKind::Texture2DArray => (vk::ImageType::TYPE_2D, vk::ImageViewType::TYPE_2D_ARRAY),
            ResourceKind::TextureCube => (vk::ImageType::TYPE_2D, vk::ImageViewType::CUBE),
            ResourceKind::TextureCubeArray => (vk::ImageType::TYPE_2D, vk::ImageViewType::CUBE_ARRAY),
            ResourceKind::Texture3D => (vk::ImageType::TYPE_3D, vk::ImageViewType::TYPE_3D),
            _ => (vk::ImageType::TYPE_2D, vk::ImageViewType::TYPE_2D),
        };
        let (resource, buffer) = self.get(name)?;
        let [width, height, slices] = resource.extent;
        let (depth, layers) = if kind == ResourceKind::Texture3D { (slices, 1) } else { (1, slices) };
        let extent = vk::Extent3D { width, height, depth };
        let format = self.format(name)?;
        let usage = vk::ImageUsageFlags::TRANSFER_SRC
            | vk::ImageUsageFlags::TRANSFER_DST
            | vk::ImageUsageFlags::SAMPLED
            | vk::ImageUsageFlags::STORAGE
            | vk::ImageUsageFlags::COLOR_ATTACHMENT;
        let info = (vk::ImageCreateInfo::default().image_type(image_type).format(format).extent(extent))
            .mip_levels(1)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage);
        let colour = vk::ImageAspectFlags::COLOR;
        let range = vk::ImageSubresourceRange::default().aspect_mask(colour).level_count(1).layer_count(layers);
        let whole = vk::BufferImageCopy::default()
            .image_subresource(vk::ImageSubresourceLayers::default().aspect_mask(colour).layer_count(layers))
            .image_extent(extent);
        let api = &self.device.api;
        unsafe {
            let handle = api.create_image(&info, None)?;
            api.bind_image_memory(handle, self.device.allocate(api.get_image_memory_requirements(handle))?, 0)?;
            let info = vk::ImageViewCreateInfo::default().image(handle).view_type(view_type).format(format);
            let view = api.create_image_view(&info.subresource_range(range), None)?;
            self.device.submit(|commands| {
                api.cmd_copy_buffer_to_image(commands, buffer.handle, handle, vk::ImageLayout::GENERAL, &[whole]);
            })?;
            Ok(Image { handle, view, whole })
        }
    }
}
