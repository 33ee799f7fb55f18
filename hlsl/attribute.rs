//! The table of attributes: how each is spelled, and what it can stand on.

use dxil::Stage;

/// What an attribute can stand on.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Statement,
    /// A function, a parameter or a struct.
    Declaration,
    /// A declaration that, if it is an entry point, must be of one of these stages.
    Entry(&'static [Stage], Misplaced),
}

/// What DXC makes of an attribute on an entry point of another stage.
#[derive(Clone, Copy)]
pub(crate) enum Misplaced {
    Error,
    /// A library ignores it.
    ErrorOutsideLibraries,
    /// A library ignores it.
    WarningOutsideLibraries,
}

macro_rules! attributes {
    ($($kind:ident $name:literal $subject:expr;)*) => {
        /// An attribute that the compiler knows.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum AttributeKind {
            $(#[doc = concat!("`[", $name, "]`")] $kind,)*
        }

        impl AttributeKind {
            pub(crate) const ALL: &[Self] = &[$(Self::$kind),*];

            /// The name as messages spell it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }

            pub(crate) fn subject(self) -> Subject {
                use {Misplaced::*, Stage::*, Subject::*};
                match self {
                    $(Self::$kind => $subject,)*
                }
            }
        }
    };
}

attributes! {
    AllowUavCondition "allow_uav_condition" Statement;
    Branch "branch" Statement;
    Call "call" Statement;
    FastOpt "fastopt" Statement;
    Flatten "flatten" Statement;
    ForceCase "forcecase" Statement;
    Loop "loop" Statement;
    Unroll "unroll" Statement;

    AllowSparseNodes "AllowSparseNodes" Declaration;
    Experimental "experimental" Declaration;
    MaxRecords "MaxRecords" Declaration;
    MaxRecordsSharedWith "MaxRecordsSharedWith" Declaration;
    MaybeUnused "maybe_unused" Declaration;
    NodeArraySize "NodeArraySize" Declaration;
    NodeTrackRwInputSharing "NodeTrackRWInputSharing" Declaration;
    NoInline "noinline" Declaration;
    RayPayload "raypayload" Declaration;
    RootSignature "RootSignature" Declaration;
    Shader "shader" Declaration;
    UnboundedSparseNodes "UnboundedSparseNodes" Declaration;
    WaveOpsIncludeHelperLanes "WaveOpsIncludeHelperLanes" Declaration;
    WaveSensitive "wavesensitive" Declaration;

    ClipPlanes "clipplanes" Entry(&[Vertex], Error);
    Domain "domain" Entry(&[Hull, Domain], Error);
    EarlyDepthStencil "earlydepthstencil" Entry(&[Pixel], Error);
    Instance "instance" Entry(&[Geometry], Error);
    MaxTessFactor "maxtessfactor" Entry(&[Hull], ErrorOutsideLibraries);
    MaxVertexCount "maxvertexcount" Entry(&[Geometry], Error);
    NodeDispatchGrid "NodeDispatchGrid" Entry(&[Node], Error);
    NodeId "NodeID" Entry(&[Node], Error);
    NodeIsProgramEntry "NodeIsProgramEntry" Entry(&[Node], Error);
    NodeLaunch "NodeLaunch" Entry(&[Node], Error);
    NodeLocalRootArgumentsTableIndex "NodeLocalRootArgumentsTableIndex" Entry(&[Node], Error);
    NodeMaxDispatchGrid "NodeMaxDispatchGrid" Entry(&[Node], Error);
    NodeMaxRecursionDepth "NodeMaxRecursionDepth" Entry(&[Node], Error);
    NodeShareInputOf "NodeShareInputOf" Entry(&[Node], Error);
    NumThreads "numthreads" Entry(&[Compute, Mesh, Amplification, Node], ErrorOutsideLibraries);
    OutputControlPoints "outputcontrolpoints" Entry(&[Hull], ErrorOutsideLibraries);
    OutputTopology "outputtopology" Entry(&[Hull, Mesh], WarningOutsideLibraries);
    Partitioning "partitioning" Entry(&[Hull], WarningOutsideLibraries);
    PatchConstantFunc "patchconstantfunc" Entry(&[Hull], Error);
    WaveSize "WaveSize" Entry(&[Compute, Node], Error);
}

impl AttributeKind {
    /// HLSL ignores the case of attributes.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }
}
