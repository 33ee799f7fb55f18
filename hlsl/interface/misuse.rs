//! The mistakes that both the front end and lowering can come upon, each in its own way.

use std::fmt;

/// A mistake that may show only once calls are inlined, when it is known what a parameter stands for and
/// which values are constants.
#[derive(Clone, Copy)]
pub enum Misuse {
    /// An atomic operation on a bit-field.
    AtomicOnBitField,
    /// An atomic operation on one channel of a texel that has several.
    AtomicOnChannel,
    /// An atomic operation on what no other thread can see or change.
    AtomicOnPrivate,
    /// `[clipplanes]` in a shader that writes no position.
    ClipPlanesWithoutPosition,
    /// A ray query forces the two-state micromaps that its type does not allow.
    MicromapsNotAllowed,
    /// A mesh shader writes some of a primitive's indices.
    PartOfMeshIndices,
    /// A mesh shader reads its vertices, primitives or indices.
    ReadOfMeshOutput,
    /// Code names a subobject.
    Subobject,
    /// A ray's payload lacks `[raypayload]`.
    UnmarkedPayload,
    /// `GetAttributeAtVertex` asks for a fourth vertex, or a later one.
    VertexPastTriangle,
}

impl fmt::Display for Misuse {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::AtomicOnBitField => "an atomic operation cannot change a bit-field",
            Self::AtomicOnChannel => "an atomic operation needs a texture or typed buffer whose element is a scalar",
            Self::AtomicOnPrivate => {
                "an atomic operation needs groupshared memory, a writable resource or a writable node record"
            }
            Self::ClipPlanesWithoutPosition => "`[clipplanes]` needs an `SV_Position` output",
            Self::MicromapsNotAllowed => {
                "`RAY_FLAG_FORCE_OMM_2_STATE` needs a query with `RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS`"
            }
            Self::PartOfMeshIndices => "all indices of a primitive must be written at once",
            Self::VertexPastTriangle => "a triangle's vertex is 0, 1 or 2",
            Self::ReadOfMeshOutput => "the outputs of a mesh shader can be written, but not read",
            Self::Subobject => "a subobject cannot be used in code",
            Self::UnmarkedPayload => "with payload qualifiers, a payload's struct needs `[raypayload]`",
        })
    }
}

impl From<Misuse> for String {
    fn from(misuse: Misuse) -> Self {
        misuse.to_string()
    }
}
