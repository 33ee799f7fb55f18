//! Builds small programs, valid or not.

use crate::container::Container;
use crate::ir::{ConstantKind, Function, FunctionId, Global, Instruction, Linkage, MetadataId, Opcode, TypeId, Value};
use crate::op::Slot as Operand;
use crate::program::*;
use crate::signature::{Packing, SignaturePoint, pack, split_semantic};
use crate::validate::{self, Fault};
use crate::{Module, Op, metadata};

/// An operand that takes the type of its place.
#[derive(Clone, Copy)]
pub enum Arg {
    Number(f64),
    Undef,
    /// Something that is not a constant.
    Computed,
    Is(Value),
}

pub struct Shader {
    pub module: Module,
    pub program: Program,
    /// The function that instructions go to.
    pub current: FunctionId,
    /// Changes the module once it has its metadata.
    pub edit_module: fn(&mut Module),
    pub edit_container: fn(&mut Container),
    pub edit_file: fn(&mut Vec<u8>),
}

fn properties(stage: Stage) -> StageProperties {
    let threads = [4, 1, 1];
    let domain = TessellatorDomain::Isoline;
    match stage {
        Stage::Pixel => StageProperties::Pixel { early_depth_stencil: false },
        Stage::Vertex => StageProperties::Vertex,
        Stage::Geometry => StageProperties::Geometry(GeometryProperties {
            input: InputPrimitive::Line,
            max_vertices: 1,
            stream_mask: 1,
            topology: PrimitiveTopology::PointList,
            instances: 1,
        }),
        Stage::Hull => StageProperties::Hull(HullProperties {
            patch_constant_function: "constants".into(),
            input_control_points: 2,
            output_control_points: 2,
            domain,
            partitioning: TessellatorPartitioning::Integer,
            output: TessellatorOutput::Point,
            max_tessellation_factor: 64.0,
        }),
        Stage::Domain => StageProperties::Domain { domain, input_control_points: 2 },
        Stage::Compute => StageProperties::Compute { threads, wave_size: None },
        Stage::Mesh => StageProperties::Mesh(MeshProperties {
            threads,
            max_vertices: 3,
            max_primitives: 1,
            topology: MeshTopology::Triangle,
            payload_size: 4,
        }),
        Stage::Amplification => StageProperties::Amplification { threads, payload_size: 4 },
        Stage::Node => StageProperties::Node(Box::new(NodeProperties { threads, ..NodeProperties::default() })),
        Stage::ClosestHit => StageProperties::ClosestHit { payload_size: 4, attribute_size: 4 },
        Stage::Miss => StageProperties::Miss { payload_size: 4 },
        Stage::Callable => StageProperties::Callable { parameter_size: 4 },
        _ => StageProperties::RayGeneration,
    }
}

impl Shader {
    /// `target` is a profile, or the name of a stage in a library. Models with 16-bit types end in `+16`.
    pub fn new(target: &str) -> Self {
        let (target, native_16bit) = target.strip_suffix("+16").map_or((target, false), |target| (target, true));
        let model = ShaderModel::parse(target).unwrap_or(ShaderModel { stage: Stage::Library, minor: 9 });
        let stage = Stage::from_name(target).unwrap_or(model.stage);
        let mut program =
            Program::new(model, ValidatorVersion::LATEST, ModuleOptions { native_16bit, ..Default::default() });
        program.entries.extend((stage != Stage::Library).then(|| Entry::new("main".into(), properties(stage))));
        let module = Module::new(native_16bit);
        let current = FunctionId(0);
        let mut shader =
            Self { module, program, current, edit_module: |_| {}, edit_container: |_| {}, edit_file: |_| {} };
        shader.declare("main", &[]);
        if stage == Stage::Hull {
            shader.current = shader.declare("constants", &[]);
            shader.element(2, "SV_TessFactor", |it| (it.indices, it.columns) = (vec![0, 1], 1));
            shader.op(Op::StorePatchConstant, TypeId::F32, &[]);
            shader.end_function();
        }
        shader
    }

    pub fn faults(mut self) -> Vec<Fault> {
        self.end_function();
        let Self { mut module, mut program, .. } = self;
        metadata::finish(&mut module, &mut program);
        let faults = validate::module(&module, &program);
        if !faults.is_empty() {
            return faults;
        }
        (self.edit_module)(&mut module);
        let mut container = Container::assemble(&module, &program);
        (self.edit_container)(&mut container);
        let mut file = container.to_bytes();
        (self.edit_file)(&mut file);
        validate::container(&file)
    }

    pub fn entry(&mut self) -> &mut Entry {
        &mut self.program.entries[0]
    }

    pub fn declare(&mut self, name: &str, parameters: &[TypeId]) -> FunctionId {
        let function = Function::new(&mut self.module.types, name, TypeId::VOID, parameters.to_vec());
        self.module.add_function(function)
    }

    /// Gives the entry's function another type.
    pub fn retype(&mut self, result: TypeId, parameters: &[TypeId]) {
        self.module.functions[0] = Function::new(&mut self.module.types, "main", result, parameters.to_vec());
    }

    /// Returns from the current function, unless it has ended, and goes back to the entry's.
    pub fn end_function(&mut self) {
        let function = &self.module[self.current];
        if !function.instructions.last().is_some_and(|last| last.opcode.is_terminator()) {
            let result = Some(self.module.types.signature(function.ty).0).filter(|&ty| ty != TypeId::VOID);
            let result = result.map(|ty| self.module.zero(ty));
            self.push(Opcode::Return, TypeId::VOID, result.as_slice());
        }
        self.current = FunctionId(0);
    }

    /// Calls a new function, to which `fill` gives instructions.
    pub fn call(&mut self, parameters: &[TypeId], fill: impl FnOnce(&mut Self)) {
        let callee = self.declare("helper", parameters);
        let arguments: Vec<_> = parameters.iter().map(|&ty| self.module.zero(ty)).collect();
        self.push(Opcode::Call(callee), TypeId::VOID, &arguments);
        self.current = callee;
        fill(self);
        self.end_function();
    }

    pub fn push(&mut self, opcode: Opcode, ty: TypeId, operands: &[Value]) -> Value {
        self.module[self.current].push(Instruction::new(opcode, ty, operands.iter().copied()))
    }

    pub fn value(&mut self, ty: TypeId, arg: Arg) -> Value {
        match arg {
            Arg::Number(number) if ty == TypeId::F32 => self.module.f32(number as f32),
            Arg::Number(0.0) => self.module.zero(ty),
            Arg::Number(number) => self.module.int(ty, number as i64 as u64),
            Arg::Undef => self.module.undef(ty),
            Arg::Computed => {
                let operands = [self.module.zero(TypeId::I1), self.module.zero(ty), self.module.zero(ty)];
                self.push(Opcode::Select, ty, &operands)
            }
            Arg::Is(value) => value,
        }
    }

    /// An instruction with operands of the given types.
    pub fn emit(&mut self, opcode: Opcode, ty: TypeId, operands: &[(TypeId, Arg)]) -> Value {
        let operands: Vec<_> = operands.iter().map(|&(ty, arg)| self.value(ty, arg)).collect();
        self.push(opcode, ty, &operands)
    }

    /// Ends the block with a jump, or with a branch if there are two targets.
    pub fn go(&mut self, targets: &[u32]) {
        match *targets.iter().copied().map(crate::ir::BlockId).collect::<Vec<_>>() {
            [a, b] => self.emit(Opcode::Branch([a, b]), TypeId::VOID, &[(TypeId::I1, Arg::Computed)]),
            ref other => self.push(Opcode::Jump(other[0]), TypeId::VOID, &[]),
        };
    }

    pub fn attach(&mut self, kind: &'static str, node: MetadataId) {
        self.module[self.current].instructions.last_mut().unwrap().attachments.push((kind.into(), node));
    }

    /// Calls an operation. An operand is the last of `given` whose name starts its own, or else zero.
    pub fn op(&mut self, op: Op, overload: TypeId, given: &[(&str, Arg)]) -> Value {
        let callee = self.module.declare_op(op, overload);
        let mut operands = vec![self.module.i32(op as u32)];
        for (name, &slot) in op.operand_names().iter().zip(op.operands()) {
            let arg = given.iter().rfind(|(prefix, _)| name.starts_with(prefix)).map_or(Arg::Number(0.0), |it| it.1);
            let ty = self.module.slot_type(slot, overload);
            operands.push(self.value(ty, arg));
        }
        let result = self.module.slot_type(op.result(), overload);
        self.push(Opcode::Call(callee), result, &operands)
    }

    pub fn alloca(&mut self, ty: TypeId) -> Value {
        let pointer = self.module.types.pointer(ty, 0);
        self.emit(Opcode::Alloca { align: 4 }, pointer, &[(TypeId::I32, Arg::Number(1.0))])
    }

    /// A pointer to a structure of so many bytes.
    pub fn record(&mut self, bytes: u64) -> TypeId {
        let words = self.module.types.array(TypeId::I32, bytes / 4);
        let record = self.module.types.named_struct("struct.Record", vec![words]);
        self.module.types.pointer(record, 0)
    }

    /// A static variable, or one in another address space.
    pub fn global(&mut self, ty: TypeId, space: u32) -> Value {
        let name = format!("g{}", self.module.globals.len());
        let initializer = Some(self.module.undef(ty));
        let global =
            Global { linkage: Linkage::Internal, initializer, ..Global::new(&mut self.module.types, name, ty, space) };
        Value::Global(self.module.add_global(global))
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        let (ty, _) = self.module.types.pointee(self.module.type_of(&self.module[self.current], pointer)).unwrap();
        self.push(Opcode::Load { align: 4, volatile: false }, ty, &[pointer])
    }

    /// Declares a resource of floats, in the next register, and gives its handle.
    pub fn resource(
        &mut self,
        class: ResourceClass,
        kind: ResourceKind,
        edit: impl FnOnce(&mut ResourceProperties),
    ) -> Arg {
        let mut properties = ResourceProperties::new(class, kind);
        match kind {
            ResourceKind::StructuredBuffer | ResourceKind::ConstantBuffer => properties.size = 16,
            _ if kind.is_typed() => (properties.component, properties.component_count) = (ComponentType::F32, 4),
            _ => {}
        }
        edit(&mut properties);
        let number = |value: u32| Arg::Number(value.into());
        let id = self.program.resources[class].len() as u32;
        let handle = if self.program.model.at_least(6) {
            let raw = self.op(Op::CreateHandleFromHeap, TypeId::VOID, &[]);
            let ty = self.module.slot_type(Operand::ResourceProperties, TypeId::VOID);
            let words = properties.encode().map(|word| self.module.i32(word));
            let constant = self.module.constant(ty, ConstantKind::Aggregate(words.into()));
            self.op(Op::AnnotateHandle, TypeId::VOID, &[("res", Arg::Is(raw)), ("props", Arg::Is(constant))])
        } else {
            let operands = [("resourceClass", number(class as u32)), ("rangeId", number(id)), ("index", number(id))];
            self.op(Op::CreateHandle, TypeId::VOID, &operands)
        };
        self.program.resources.push(Resource {
            name: format!("r{id}"),
            binding: Binding { space: 0, register: id, count: 1 },
            properties,
            global: None,
            dimensions: Vec::new(),
            type_name: format!("class.{class:?}{id}"),
            contents: None,
            atomic64: false,
        });
        Arg::Is(handle)
    }

    pub fn signature(&mut self, index: usize) -> &mut Vec<SignatureElement> {
        let Signatures { input, output, patch_or_primitive } = &mut self.entry().signatures;
        [input, output, patch_or_primitive].into_iter().nth(index).unwrap()
    }

    /// Adds a `float4` to the input (0), output (1) or third signature, and packs that.
    pub fn element(
        &mut self,
        index: usize,
        semantic: &str,
        edit: impl FnOnce(&mut SignatureElement),
    ) -> &mut SignatureElement {
        let (name, first) = split_semantic(semantic);
        let point = SignaturePoint::of_signatures(self.entry().stage())[index].unwrap_or(SignaturePoint::VertexIn);
        let mut element = SignatureElement {
            name: name.to_owned(),
            kind: SemanticKind::from_name(name).unwrap(),
            indices: vec![first],
            component: ComponentType::F32,
            interpolation: if point.is_interpolated() { Interpolation::Constant } else { Interpolation::Undefined },
            columns: 4,
            ..SignatureElement::default()
        };
        edit(&mut element);
        let signature = self.signature(index);
        signature.push(element);
        _ = pack(signature, point, Packing::PrefixStable, false);
        signature.last_mut().unwrap()
    }
}
