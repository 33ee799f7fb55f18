//! Builds the pipeline of a job and runs it.

use anyhow::{Result, bail};
use ash::{ext, vk};
use dxil_spirv::binding::ResourceKind;

use crate::device::Device;
use crate::job::{TARGET, Topology, Work};
use crate::resources::Resources;
use crate::translate::Program;
use crate::{bindings, rays};

/// The shaders of a job and their descriptors, ready to become a pipeline.
pub struct Linked<'a> {
    pub device: &'a Device,
    pub stages: Vec<vk::PipelineShaderStageCreateInfo<'static>>,
    pub layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
}

pub fn run(device: &Device, program: &Program, resources: &mut Resources, work: Work) -> Result<()> {
    let (layout, set) = bindings::bind(device, &program.interface.ranges, resources)?;
    let mut linked = Linked { device, stages: Vec::new(), layout, set };
    for (stage, words) in &program.shaders {
        let module =
            unsafe { device.api.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None) }?;
        linked.stages.push(vk::PipelineShaderStageCreateInfo::default().stage(*stage).module(module).name(c"main"));
    }
    match work {
        Work::Dispatch(groups) if program.has_stage(vk::ShaderStageFlags::COMPUTE) => linked.dispatch(groups)?,
        Work::Dispatch(size) if program.has_stage(vk::ShaderStageFlags::RAYGEN_KHR) => rays::trace(&linked, size)?,
        Work::Dispatch(_) if !program.has_stage(vk::ShaderStageFlags::MESH_EXT) => bail!("these shaders need `draw:`"),
        _ => linked.draw(&program.interface.attributes, resources, work)?,
    }
    resources.copy_images_back()
}

impl Linked<'_> {
    /// Binds the pipeline and the descriptors, then runs the commands of `record`.
    pub fn submit(
        &self,
        point: vk::PipelineBindPoint,
        pipeline: vk::Pipeline,
        record: impl FnOnce(vk::CommandBuffer),
    ) -> Result<()> {
        self.device.submit(|commands| unsafe {
            self.device.api.cmd_bind_pipeline(commands, point, pipeline);
            self.device.api.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &[self.set], &[]);
            record(commands);
        })
    }

    fn dispatch(&self, [x, y, z]: [u32; 3]) -> Result<()> {
        let api = &self.device.api;
        let info = vk::ComputePipelineCreateInfo::default().stage(self.stages[0]).layout(self.layout);
        let pipelines = unsafe { api.create_compute_pipelines(Default::default(), &[info], None) }.map_err(|e| e.1)?;
        self.submit(vk::PipelineBindPoint::COMPUTE, pipelines[0], |commands| unsafe {
            api.cmd_dispatch(commands, x, y, z);
        })
    }

    fn draw(&self, attributes: &[(u32, String)], resources: &mut Resources, work: Work) -> Result<()> {
        let api = &self.device.api;
        let [width, height, _] = resources.get(TARGET)?.0.extent;
        let area = vk::Rect2D::from(vk::Extent2D { width, height });
        let pipeline = self.graphics_pipeline(attributes, resources, work, area)?;
        let target = [vk::RenderingAttachmentInfo::default()
            .image_view(resources.image(TARGET, ResourceKind::Texture2D)?)
            .image_layout(vk::ImageLayout::GENERAL)];
        let pass = vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&target);
        let streams = attributes.iter().map(|(location, name)| Ok((*location, resources.get(name)?.1.handle)));
        let streams = streams.collect::<Result<Vec<_>>>()?;
        self.submit(vk::PipelineBindPoint::GRAPHICS, pipeline, |commands| unsafe {
            for (location, buffer) in streams {
                api.cmd_bind_vertex_buffers(commands, location, &[buffer], &[0]);
            }
            api.cmd_begin_rendering(commands, &pass);
            match work {
                Work::Draw { vertices, .. } => api.cmd_draw(commands, vertices, 1, 0, 0),
                Work::Dispatch([x, y, z]) => {
                    ext::mesh_shader::Device::new(&self.device.instance, api).cmd_draw_mesh_tasks(commands, x, y, z);
                }
            }
            api.cmd_end_rendering(commands);
        })
    }

    /// No culling, depth test or blending; clockwise triangles face the front, and y points up.
    fn graphics_pipeline(
        &self,
        attributes: &[(u32, String)],
        resources: &Resources,
        work: Work,
        area: vk::Rect2D,
    ) -> Result<vk::Pipeline> {
        let mut streams = Vec::new();
        let mut fetches = Vec::new();
        for &(location, ref name) in attributes {
            let format = resources.format(name)?;
            let stride = resources.get(name)?.0.format.map_or(0, |format| 4 * format.count);
            streams.push(vk::VertexInputBindingDescription::default().binding(location).stride(stride));
            fetches.push(vk::VertexInputAttributeDescription { location, binding: location, format, offset: 0 });
        }
        let (topology, control_points) = match work {
            Work::Draw { topology: Topology::Points, .. } => (vk::PrimitiveTopology::POINT_LIST, 1),
            Work::Draw { topology: Topology::Lines, .. } => (vk::PrimitiveTopology::LINE_LIST, 2),
            Work::Draw { topology: Topology::Patches(size), .. } => (vk::PrimitiveTopology::PATCH_LIST, size),
            _ => (vk::PrimitiveTopology::TRIANGLE_LIST, 3),
        };
        let width = area.extent.width as f32;
        let height = area.extent.height as f32;
        let flipped = [vk::Viewport { x: 0.0, y: height, width, height: -height, min_depth: 0.0, max_depth: 1.0 }];
        let scissor = [area];
        let write_all =
            [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
        let format = [resources.format(TARGET)?];

        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&streams)
            .vertex_attribute_descriptions(&fetches);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
        let patches = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(control_points);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&flipped).scissors(&scissor);
        let raster =
            vk::PipelineRasterizationStateCreateInfo::default().front_face(vk::FrontFace::CLOCKWISE).line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&write_all);
        let mut targets = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&format);
        let info = (vk::GraphicsPipelineCreateInfo::default().layout(self.layout).stages(&self.stages))
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .tessellation_state(&patches)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .push_next(&mut targets);
        Ok(unsafe { self.device.api.create_graphics_pipelines(Default::default(), &[info], None) }.map_err(|e| e.1)?[0])
    }
}
