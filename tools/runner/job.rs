//! What the test harness asks of the runner, and what it gets back. Both travel as JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Job {
    /// The containers of one pipeline, in the order of their stages.
    pub containers: Vec<Vec<u8>>,
    pub work: Work,
    /// By name: a register (`t0`, `u1.space2`, `u1.counter`), a heap slot (`h3`), a vertex
    /// attribute (`in.POSITION0`) or [`TARGET`].
    pub resources: BTreeMap<String, Resource>,
}

/// The name of the render target.
pub const TARGET: &str = "target";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Work {
    /// Thread groups of a compute, amplification or mesh shader; rays for a library.
    Dispatch([u32; 3]),
    Draw {
        vertices: u32,
        topology: Topology,
    },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Topology {
    Points,
    Lines,
    Triangles,
    /// With the number of control points in each.
    Patches(u32),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Resource {
    /// For textures, typed buffers and vertex attributes.
    pub format: Option<Format>,
    /// Width, height, and depth or layers of a texture.
    pub extent: [u32; 3],
    /// For samplers: whether they blend neighbouring texels.
    pub linear: bool,
    /// For an acceleration structure, the corners of its triangles.
    pub bytes: Vec<u8>,
}

/// One to four channels of 32 bits.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Format {
    pub channel: Channel,
    pub count: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Channel {
    Uint,
    Int,
    Float,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// The final contents of every resource.
    Done(BTreeMap<String, Vec<u8>>),
    /// The device lacks the named extension.
    Unsupported(String),
}
