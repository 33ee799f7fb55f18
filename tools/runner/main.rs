//! Reads one job from standard input, executes it on a Vulkan device and prints the reply.
//!
//! A process serves a single job, so a crash of the translator or the driver costs one test, and
//! nothing needs freeing.

mod bindings;
mod device;
mod job;
mod pipeline;
mod rays;
mod resources;
mod translate;

use anyhow::Result;

use device::Device;
use job::{Job, Reply};
use resources::Resources;

fn main() -> Result<()> {
    let job = serde_json::from_reader(std::io::stdin().lock())?;
    println!("{}", serde_json::to_string(&execute(&job)?)?);
    Ok(())
}

fn execute(job: &Job) -> Result<Reply> {
    let device = Device::open()?;
    let program = translate::translate(&job.containers, device.wave_size)?;
    if let Some(extension) = program.required_extensions().find(|name| !device.has(name)) {
        return Ok(Reply::Unsupported(extension.to_str()?.into()));
    }
    let mut resources = Resources::upload(&device, &job.resources)?;
    pipeline::run(&device, &program, &mut resources, job.work)?;
    Ok(Reply::Done(resources.download()))
}
