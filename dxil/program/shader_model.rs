//! Shader stages, shader models and validator versions.

use std::fmt;

use super::coded_enum;
use crate::op::Stages;

coded_enum! {
    /// What a shader is for.
    pub enum Stage {
        /// Runs for each pixel or sample.
        Pixel,
        /// Runs for each vertex of a draw.
        Vertex,
        /// Runs for each primitive, and emits others.
        Geometry,
        /// Runs for each control point of a patch.
        Hull,
        /// Runs for each vertex that the tessellator makes.
        Domain,
        /// Runs in thread groups, outside any pipeline.
        Compute,
        /// No stage, but a module of functions and entries.
        Library,
        /// Starts the rays of a dispatch.
        RayGeneration,
        /// Tests a ray against a procedural primitive.
        Intersection,
        /// Accepts or ignores each candidate hit.
        AnyHit,
        /// Runs for the hit that a ray ends with.
        ClosestHit,
        /// Runs for a ray that hits nothing.
        Miss,
        /// Is run by `CallShader`.
        Callable,
        /// A thread group that writes vertices and primitives.
        Mesh,
        /// A thread group that starts mesh shaders.
        Amplification,
        /// A node of a work graph.
        Node,
    }
}

impl Stage {
    /// The name in `[shader("...")]`, the prefix of its profile, and the first shader model to have it.
    const fn facts(self) -> (&'static str, Option<&'static str>, u8) {
        match self {
            Self::Pixel => ("pixel", Some("ps"), 0),
            Self::Vertex => ("vertex", Some("vs"), 0),
            Self::Geometry => ("geometry", Some("gs"), 0),
            Self::Hull => ("hull", Some("hs"), 0),
            Self::Domain => ("domain", Some("ds"), 0),
            Self::Compute => ("compute", Some("cs"), 0),
            Self::Library => ("library", Some("lib"), 1),
            Self::RayGeneration => ("raygeneration", None, 3),
            Self::Intersection => ("intersection", None, 3),
            Self::AnyHit => ("anyhit", None, 3),
            Self::ClosestHit => ("closesthit", None, 3),
            Self::Miss => ("miss", None, 3),
            Self::Callable => ("callable", None, 3),
            Self::Mesh => ("mesh", Some("ms"), 5),
            Self::Amplification => ("amplification", Some("as"), 5),
            Self::Node => ("node", None, 8),
        }
    }

    /// The name that `[shader("...")]` gives the stage.
    pub const fn name(self) -> &'static str {
        self.facts().0
    }

    /// The start of the stage's profiles, such as `ps`; none for stages that live only in libraries.
    pub const fn prefix(self) -> Option<&'static str> {
        self.facts().1
    }

    /// The minor version of the first shader model that has the stage.
    pub const fn first_minor(self) -> u8 {
        self.facts().2
    }

    /// The stage that `[shader("name")]` asks for.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|stage| *stage != Self::Library && stage.name() == name)
    }

    pub(crate) fn from_prefix(prefix: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|stage| stage.prefix() == Some(prefix))
    }

    /// Whether the stage is part of a ray-tracing pipeline.
    pub fn is_ray(self) -> bool {
        (Self::RayGeneration..=Self::Callable).contains(&self)
    }

    /// Whether the stage is part of a rasterising pipeline.
    pub fn is_graphics(self) -> bool {
        self <= Self::Domain || matches!(self, Self::Mesh | Self::Amplification)
    }

    /// Whether the stage runs in thread groups.
    pub(crate) fn has_thread_groups(self) -> bool {
        Stages::GROUPS.has(self)
    }

    /// The stage's bit in a mask of stages.
    pub const fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// A target profile such as `ps_6_6`. The major version is always 6.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShaderModel {
    /// [`Stage::Library`], or one that has a [prefix](Stage::prefix).
    pub stage: Stage,
    /// The `x` of 6.x.
    pub minor: u8,
}

impl ShaderModel {
    /// Older models are not DXIL.
    pub const MAJOR: u8 = 6;
    /// Of the newest released model. Previews are not supported.
    pub const LATEST_MINOR: u8 = 9;
    /// The `x` of `lib_6_x`: a library that only the linker can use.
    pub const OFFLINE_MINOR: u8 = 15;

    /// Reads a profile such as `ps_6_0` or `lib_6_x`; none if there is no such profile.
    pub fn parse(profile: &str) -> Option<Self> {
        let (prefix, minor) = profile.split_once("_6_")?;
        let minor = match minor.as_bytes() {
            [b'x'] => Self::OFFLINE_MINOR,
            [digit @ b'0'..=b'9'] => digit - b'0',
            _ => return None,
        };
        Self::new(Stage::from_prefix(prefix)?, minor)
    }

    /// The profile of `stage` in shader model 6.`minor`, if there is one.
    pub fn new(stage: Stage, minor: u8) -> Option<Self> {
        let released = (stage.first_minor()..=Self::LATEST_MINOR).contains(&minor);
        let offline = stage == Stage::Library && minor == Self::OFFLINE_MINOR;
        (stage.prefix().is_some() && (released || offline)).then_some(Self { stage, minor })
    }

    /// Whether it is a `lib_6_*`, which has any number of entries.
    pub fn is_library(self) -> bool {
        self.stage == Stage::Library
    }

    /// Whether it is `lib_6_x`, which only the linker can use.
    pub fn is_offline(self) -> bool {
        self.minor == Self::OFFLINE_MINOR
    }

    /// Whether this is shader model 6.`minor` or later.
    pub fn at_least(self, minor: u8) -> bool {
        self.minor >= minor
    }

    /// The minor version of DXIL 1.x that goes with the shader model.
    pub(crate) fn dxil_minor(self) -> u8 {
        self.minor.min(Self::LATEST_MINOR)
    }

    /// The oldest validator that knows the shader model.
    pub fn min_validator(self) -> ValidatorVersion {
        if self.is_offline() { ValidatorVersion::NONE } else { ValidatorVersion { major: 1, minor: self.minor.into() } }
    }

    /// The validator version to record when the user names none. Libraries older than 6.3 are never validated.
    pub fn default_validator(self) -> ValidatorVersion {
        let is_early_library = self.is_library() && self.minor < 3;
        let linker_only = self.is_offline() || is_early_library;
        if linker_only { ValidatorVersion::NONE } else { ValidatorVersion::LATEST }
    }
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}_6_", self.stage.prefix().unwrap_or(self.stage.name()))?;
        if self.is_offline() { f.write_str("x") } else { write!(f, "{}", self.minor) }
    }
}

/// The validator whose rules and record formats a program follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValidatorVersion {
    /// 1, or 0 for [`Self::NONE`].
    pub major: u32,
    /// A validator knows the shader models up to its own minor version.
    pub minor: u32,
}

impl ValidatorVersion {
    /// The one whose rules [`crate::validate`] checks.
    pub const LATEST: Self = Self { major: 1, minor: 9 };
    /// The program is not to be validated or signed. It uses the newest formats.
    pub const NONE: Self = Self { major: 0, minor: 0 };

    /// Whether the formats and rules of validator 1.`minor` apply.
    pub fn at_least(self, minor: u32) -> bool {
        self.major != 1 || self.minor >= minor
    }
}

impl fmt::Display for ValidatorVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}
