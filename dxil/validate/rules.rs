//! The table of rules, under the names that Microsoft's validator gives them.

use std::fmt;

/// Who breaks a rule when a fresh compile does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// The HLSL source, which the user must change.
    Source,
    /// The compiler, whatever the source says.
    Compiler,
}

macro_rules! rules {
    ($($group:ident { $($name:ident: $blame:ident $text:literal,)+ })+) => {
        /// A rule of DXIL. It prints as its full name, such as `Instr.TextureOffset`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Rule { $($(#[doc = concat!("```text\n", $text, "\n```")] $name,)+)+ }

        impl Rule {
            /// Every rule that is checked.
            pub const ALL: &[Rule] = &[$($(Rule::$name,)+)+];
        }

        const FACTS: &[(&str, Blame, &str)] = &[$($((stringify!($group), Blame::$blame, $text),)+)+];
    };
}

impl Rule {
    /// Whether a fresh compile that breaks it is the user's error or our bug.
    pub fn blame(self) -> Blame {
        FACTS[self as usize].1
    }

    /// What is wrong with a program that breaks the rule.
    pub fn text(self) -> &'static str {
        FACTS[self as usize].2
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", FACTS[*self as usize].0, format!("{self:?}").trim_start_matches('_'))
    }
}

rules! {
    Bitcode {
        Valid: Compiler "the bitcode is not well formed",
    }
    Container {
        ContentInvalid: Compiler "the container is damaged",
        PartInvalid: Compiler "the container has a part that does not belong there",
        PartMatches: Compiler "a part does not match the program",
        PartMissing: Compiler "the container lacks a part",
        PartRepeated: Compiler "the container has a part twice",
        RootSignatureIncompatible: Source "the root signature does not suit the shader",
    }
    Decl {
        AllocateRayQuery2FlagsAreConst: Source "the flags of a ray query must be constants",
        AllocateRayQueryFlagsAreConst: Source "the flags of a ray query must be a constant",
        AllowOpacityMicromapsExpectedGivenForceOMM2State:
            Source "RAY_FLAG_FORCE_OMM_2_STATE needs RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS",
        AttrStruct: Source "hit attributes must be a struct",
        DxilFnExtern: Source "only a library may call a function that has no body",
        DxilNsReserved: Compiler "a type's name starts with `dx.`, which is reserved",
        ExtraArgs: Source "the shader has too many parameters",
        FnAttribute: Compiler "a function has an unknown attribute",
        FnFlattenParam: Source "outside a library, a function that is not inlined cannot take a struct",
        FnIsCalled: Compiler "a function is used as a value",
        MultipleNodeInputs: Source "a node has at most one input",
        NodeLaunchInputType: Source "the node's kind of input does not suit its kind of launch",
        NotUsedExternal: Source "a global variable is used but not defined",
        ParamStruct: Source "the parameter of a callable shader must be a struct",
        PayloadStruct: Source "a ray's payload must be a struct",
        ResourceInFnSig: Source "a function that is not inlined cannot take or return a resource",
        ShaderMissingArg: Source "the shader has too few parameters",
        ShaderReturnVoid: Source "the shader must return void",
        UsedExternalFunction: Compiler "a function is declared and never called",
        UsedInternal: Compiler "a global variable is never used",
    }
    Flow {
        DeadLoop: Source "this loop never ends",
        FunctionCall: Source "the shader cannot have parameters",
        NoRecursion: Source "a function cannot call itself",
        Reducible: Compiler "a loop has more than one way in",
    }
    Instr {
        Allowed: Compiler "the shader model does not have this instruction",
        AtomicConst: Source "an atomic operation cannot change a constant",
        AtomicIntrinNonUAV: Source "an atomic operation needs a writable resource",
        AtomicOpNonGroupsharedOrRecord:
            Source "an atomic operation needs groupshared memory, a writable resource or a node's record",
        AttributeAtVertexNoInterpolation: Source "GetAttributeAtVertex needs a nointerpolation input",
        BarrierFlagInvalid: Source "a barrier has unknown flags",
        BarrierModeForNonCS: Source "without a thread group, a barrier can only order device memory",
        BarrierModeNoMemory: Source "a barrier must order some memory",
        BarrierModeUselessUGroup: Compiler "a barrier orders device memory both for the group and for the device",
        BarrierNonConstantFlagArgument: Source "the flags of a barrier must be constants",
        BarrierRequiresNode: Source "only a node can have a barrier for node records",
        BufferUpdateCounterOnResHasCounter: Source "the buffer has no counter",
        BufferUpdateCounterOnUAV: Source "only a writable buffer has a counter",
        CallOload: Compiler "an operation is declared with the wrong type",
        CannotPullPosition: Source "SV_Position cannot be evaluated at another place",
        CBufferClassForCBufferHandle: Compiler "a constant is read from something that is no constant buffer",
        CBufferOutOfBound: Source "this reads past the end of the constant buffer",
        CheckAccessFullyMapped: Source "CheckAccessFullyMapped needs the status of a load, sample or gather",
        ConstAlignForRawBuf: Compiler "the alignment of a buffer access is not a constant",
        CoordinateCountForRawTypedBuf: Compiler "an access to a raw or typed buffer has a second coordinate",
        CoordinateCountForStructBuf: Compiler "an access to a structured buffer has no offset",
        DxilStructUser: Compiler "the result of an operation is used whole",
        EvalInterpolationMode: Source "only an interpolated input can be evaluated at another place",
        ExtractValue: Compiler "a member is extracted from something that is no operation's result",
        FailToResloveTGSMPointer: Compiler "a groupshared pointer does not come from one variable",
        HandleNotFromCreateHandle: Compiler "a handle does not come straight from its creation",
        IllegalDXILOpCode: Compiler "there is no operation with this opcode",
        IllegalDXILOpFunction: Compiler "an operation is called through the wrong function",
        ImmBiasForSampleB: Source "a constant bias must be from -16 to 15.99",
        InBoundsAccess: Source "this index is out of bounds",
        MayReorderThreadUndefCoherenceHintParam: Source "the coherence hint is not initialised",
        MinPrecisionNotPrecise: Source "a precise operation cannot take a minimum-precision value",
        MinPrecisonBitCast: Source "the bits of a minimum-precision value cannot be reinterpreted",
        MipLevelForGetDimension: Compiler "the size of a buffer is asked for at a mip level",
        MipOnUAVLoad: Source "a load from a writable texture takes no mip level",
        MissingSetMeshOutputCounts: Source "a mesh shader must call SetMeshOutputCounts before it writes an output",
        MultipleGetMeshPayload: Compiler "the mesh payload is fetched more than once",
        MultipleSetMeshOutputCounts: Source "SetMeshOutputCounts may be called only once",
        NodeRecordHandleUseAfterComplete: Source "the records are used after OutputComplete",
        NoGenericPtrAddrSpaceCast: Compiler "a pointer is cast to another address space",
        NoIDivByZero: Source "this divides a signed integer by zero",
        NoIndefiniteAcos: Source "this takes the arccosine of infinity",
        NoIndefiniteAsin: Source "this takes the arcsine of infinity",
        NoIndefiniteDsxy: Source "this takes the derivative of infinity",
        NoIndefiniteLog: Source "this takes the logarithm of infinity",
        NonDominatingDispatchMesh: Source "DispatchMesh must be called on every path",
        NonDominatingSetMeshOutputCounts: Source "SetMeshOutputCounts must be called on every path to this output",
        NoReadingUninitialized: Source "this reads a value that is not initialised",
        NotOnceDispatchMesh: Source "an amplification shader must call DispatchMesh exactly once",
        NoUDivByZero: Source "this divides an unsigned integer by zero",
        OffsetOnUAVLoad: Source "a load from a writable texture takes no offset",
        Oload: Source "the operation does not take this type",
        OnlyOneAllocConsume: Source "a shader cannot both increment and decrement one counter",
        OpConst: Source "an operand must be a constant",
        OpConstRange: Source "a constant index is outside its resource array or signature",
        OperandRange: Source "an operand is out of range",
        ParamMultiple: Source "the offset must be a multiple of 4",
        PtrBitCast: Compiler "a pointer is cast to a type of another size",
        ReorderCoherentRequiresSM69: Source "reordercoherent needs shader model 6.9",
        ResourceClassForLoad: Compiler "a load is not from a buffer or texture",
        ResourceClassForSamplerGather: Source "only a read-only texture can be sampled",
        ResourceClassForUAVStore: Source "the resource is not writable",
        ResourceCoordinateMiss: Compiler "a texture access lacks a coordinate",
        ResourceCoordinateTooMany: Compiler "a texture access has too many coordinates",
        ResourceKindForBufferLoadStore: Compiler "a buffer access is to another kind of resource",
        ResourceKindForCalcLOD: Source "this kind of resource has no level of detail",
        ResourceKindForGather: Source "only 2D and cube textures can be gathered from",
        ResourceKindForGetDim: Source "this kind of resource has no dimensions",
        ResourceKindForSample: Source "this kind of resource cannot be sampled",
        ResourceKindForSampleC: Source "this kind of resource cannot be sampled with a comparison",
        ResourceKindForTextureLoad: Source "texels cannot be loaded from this kind of resource",
        ResourceKindForTextureStore: Source "texels cannot be stored to this kind of resource",
        ResourceKindForTraceRay: Source "a ray needs an acceleration structure",
        ResourceOffsetMiss: Compiler "a texture access lacks an offset",
        ResourceOffsetTooMany: Compiler "a texture access has too many offsets",
        SampleCompType: Source "only float textures can be sampled, and from shader model 6.7 integer ones",
        SampleIndexForLoad2DMS: Compiler "a load from a multisampled texture has no sample index",
        SamplerModeForLOD: Source "before shader model 6.8 a level of detail needs a SamplerState",
        SamplerModeForSample: Source "this needs a SamplerState",
        SamplerModeForSampleC: Source "this needs a SamplerComparisonState",
        SignatureOperationNotInEntry: Source "only an entry point can use the inputs and outputs of its stage",
        StructBitCast: Compiler "a pointer to a struct is cast",
        SVConflictingLaunchMode: Source "the node's kind of launch does not have this system value",
        TextureOffset: Source "before shader model 6.7 a texture offset must be a constant from -8 to 7",
        UndefHitObject: Source "the hit object is not initialised",
        UndefinedValueForUAVStore: Source "this stores a value that is not initialised",
        UndefResultForGetDimension: Compiler "a dimension is read that the resource does not have",
        WriteMaskForTypedUAVStore: Source "a store to a texture or typed buffer must write every component",
        WriteMaskGapForUAV: Compiler "the components of a store do not start at x or have a gap",
        WriteMaskMatchValueForUAVStore: Compiler "a store has values outside its mask",
    }
    Meta {
        BarycentricsFloat3: Source "SV_Barycentrics must be a float3",
        BarycentricsInterpolation: Source "SV_Barycentrics cannot be nointerpolation",
        BarycentricsTwoPerspectives: Source "there may be one SV_Barycentrics with perspective and one without",
        BranchFlatten: Source "a statement cannot be both [branch] and [flatten]",
        ClipCullMaxComponents: Source "there may be at most 8 clip and cull distances",
        ClipCullMaxRows: Source "clip and cull distances must fit in two registers",
        CoherenceNotOnAppendConsume: Source "a buffer with a counter cannot be coherent",
        ControlFlowHintNotOnControlFlow: Compiler "a branch hint is on something that is no branch",
        DuplicateSysValue: Source "a system value appears twice",
        EntryFunction: Compiler "an entry point has no body",
        FlagsUsage: Compiler "the shader flags do not match the program",
        ForceCaseOnSwitch: Source "only a switch can be [forcecase]",
        IntegerInterpMode: Source "an integer cannot be interpolated",
        InterpModeInOneRow: Compiler "two elements in one register are interpolated differently",
        InvalidControlFlowHint: Compiler "a branch hint is unknown",
        Known: Compiler "named metadata is unknown",
        MaxTessFactor: Source "[maxtessfactor] must be from 1 to 64",
        NoSemanticOverlap: Source "a semantic appears twice",
        SemaKindMatchesName: Compiler "a system value does not match its name",
        SemanticCompType: Source "a system value has the wrong type",
        SemanticIndexMax: Source "the index of a semantic is too high",
        SemanticLen: Source "a semantic must have from 1 to 64 characters",
        SemanticShouldBeAllocated: Source "an element has no register",
        SemanticShouldNotBeAllocated: Compiler "an element has a register that it should not have",
        SignatureCompType: Source "an element has a type that no signature can hold",
        SignatureDataWidth: Compiler "two elements in one register differ in width",
        SignatureIllegalComponentOrder: Compiler "the elements of a register are in the wrong order",
        SignatureIndexConflict: Compiler "an array shares a register with something that cannot be indexed",
        SignatureOutOfRange: Source "an element lies outside the 32 registers of its signature",
        SignatureOverlap: Compiler "two elements overlap",
        StructBufAlignment: Source "without 16-bit types, the size of a buffer's element must be a multiple of 4",
        StructBufAlignmentOutOfBound: Source "an element of a structured buffer may take at most 2048 bytes",
        SystemValueRows: Source "the system value cannot be an array",
        TessellatorOutputPrimitive: Source "a hull shader needs an [outputtopology]",
        TessellatorPartition: Source "a hull shader needs a [partitioning]",
        TextureType: Source "an element of a texture or typed buffer may take at most 16 bytes",
        Used: Compiler "an instruction has unknown metadata",
        VersionSupported: Source "the program is for an unknown version of the validator",
        WellFormed: Compiler "metadata is not well formed",
    }
    Sm {
        _64bitRawBufferLoadStore: Compiler "a 64-bit buffer access needs shader model 6.3",
        AmplificationShaderPayloadSize: Source "a payload may take at most 16384 bytes",
        AmplificationShaderPayloadSizeDeclared: Compiler "the payload is larger than the metadata says",
        CBufferSize: Source "a constant buffer may take at most 65536 bytes",
        CompletePosition: Source "not every component of SV_Position is written",
        ConstantInterpMode: Source "an output for a primitive cannot be interpolated",
        CounterOnlyOnStructBuf: Source "only a structured buffer has a counter",
        CSNoSignatures: Source "a compute shader has no inputs or outputs but its system values",
        DomainLocationIdxOOB: Source "SV_DomainLocation has more components than the domain",
        DSInputControlPointCountRange: Source "a patch has at most 32 control points",
        DxilVersion: Compiler "the version of DXIL does not suit the shader model",
        GSInstanceCountRange: Source "[instance] must be from 1 to 32",
        GSOutputVertexCountRange: Source "[maxvertexcount] must be at most 1024",
        GSTotalOutputVertexDataRange: Source "a geometry shader may emit at most 1024 scalars",
        GSValidOutputPrimitiveTopology: Source "a geometry shader needs a stream of points, lines or triangles",
        HSInputControlPointCountRange: Source "a patch has at most 32 control points",
        IncompatibleDerivInComputeShaderModel: Source "derivatives in a thread group need shader model 6.6",
        IncompatibleDerivLaunch: Source "a node with thread launch has no derivatives",
        IncompatibleRequiresGroup: Source "this needs a thread group, and the shader has none",
        IncompatibleShaderModel: Source "the shader uses a feature of a later shader model",
        IncompatibleStage: Source "the shader uses a feature of another stage",
        IncompatibleThreadGroupDim:
            Source "derivatives need [numthreads] of (a multiple of 4, 1, 1), or an even x and y",
        InsideTessFactorSizeMatchDomain: Source "SV_InsideTessFactor has the wrong size for the domain",
        InvalidResourceCompType: Source "a texture or typed buffer cannot hold this type",
        InvalidResourceKind: Compiler "the kind of a resource does not suit its class",
        InvalidTextureKindOnUAV: Source "a cube texture cannot be writable",
        IsoLineOutputPrimitiveMismatch: Source "the isoline domain cannot give triangles",
        IsSpecialFloat: Compiler "a 16-bit test for special values needs shader model 6.9",
        MaxTGSMSizeOnEntry: Source "the shader uses too much groupshared memory",
        MaxTheadGroup: Source "the thread group is too large",
        MeshPSigRowCount: Source "the outputs for a primitive must fit in 32 registers",
        MeshShaderInOutSize: Source "a mesh shader's payload and outputs may take at most 48128 bytes",
        MeshShaderMaxPrimitiveCount: Source "a mesh shader may output at most 256 primitives",
        MeshShaderMaxVertexCount: Source "a mesh shader may output at most 256 vertices",
        MeshShaderOutputSize: Source "a mesh shader's outputs may take at most 32768 bytes",
        MeshShaderPayloadSize: Source "a payload may take at most 16384 bytes",
        MeshShaderPayloadSizeDeclared: Compiler "the payload is larger than the metadata says",
        MeshTotalSigRowCount: Source "the outputs for a vertex and a primitive must fit in 32 registers together",
        MeshVSigRowCount: Source "the outputs for a vertex must fit in 32 registers",
        MultiStreamMustBePoint: Source "with several streams, each must be a PointStream",
        NoInterpMode: Source "an element that is not interpolated has an interpolation mode",
        NoPSOutputIdx: Compiler "a render target is an array",
        Opcode: Source "the stage or shader model does not have this operation",
        OpcodeInInvalidFunction: Source "the operation cannot be used here",
        Operand: Compiler "an input is read from a vertex in a stage that has only one",
        OutputControlPointCountRange: Source "[outputcontrolpoints] must be from 1 to 32",
        ProgramVersion: Compiler "the program's header names another shader model than its metadata",
        PSConsistentInterp:
            Source "with a conservative depth output, SV_Position must be `noperspective centroid` or `sample`",
        PSCoverageAndInnerCoverage: Source "a shader cannot read both SV_Coverage and SV_InnerCoverage",
        PSMultipleDepthSemantic: Source "a pixel shader has at most one depth output",
        PSOutputSemantic: Source "a pixel shader outputs only targets, depth, coverage and a stencil reference",
        PSTargetCol0: Compiler "a render target does not start at the first component",
        PSTargetIndexMatchesRow: Compiler "a render target is not in the register of its index",
        RayShaderPayloadSize: Compiler "a parameter is larger than the metadata says",
        RayShaderSignatures: Source "a ray-tracing shader has no signature",
        ResourceRangeOverlap: Source "two resources share a register",
        ROVOnlyInPS: Source "only a pixel shader can use a rasterizer-ordered view",
        SampleCountOnlyOn2DMS: Compiler "a resource that is not multisampled has a sample count",
        Semantic: Source "the semantic cannot be used here",
        StreamIndexRange: Source "there is no such stream",
        TessFactorForDomain: Source "the patch constants lack a tessellation factor of the domain",
        TessFactorSizeMatchDomain: Source "SV_TessFactor has the wrong size for the domain",
        TGSMUnsupported: Source "only a shader with a thread group can use groupshared memory",
        ThreadGroupChannelRange: Source "a size in [numthreads] is out of range",
        TriOutputPrimitiveMismatch: Source "the tri and quad domains cannot give lines",
        UndefinedOutput: Source "not every component of a system value is written",
        ValidDomain: Source "the shader needs a [domain]",
        ViewIDNeedsSlot: Source "the inputs leave no room for SV_ViewID",
        WaveSizeMaxAndPreferredZeroWhenNoRange: Source "a preferred wave size needs a range",
        WaveSizeMaxGreaterThanMin: Source "the largest wave size is below the smallest",
        WaveSizePreferredInRange: Source "the preferred wave size is outside the range",
        WaveSizeRangeNeedsSM68Plus: Source "a range of wave sizes needs shader model 6.8",
        WaveSizeValue: Source "a wave size must be a power of two from 4 to 128",
        ZeroHSInputControlPointWithInput: Compiler "a hull shader has inputs but no control points",
    }
    Types {
        Defined: Compiler "memory holds a type that is not data",
        I8: Compiler "an instruction computes with 8-bit integers",
        IntWidth: Compiler "an integer has an unusual width",
        NoMultiDim: Compiler "an array has several dimensions",
        NoPtrToPtr: Compiler "memory holds a pointer",
        NoVector: Compiler "memory holds a vector",
    }
}
