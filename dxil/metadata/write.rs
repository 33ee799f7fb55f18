//! Writes a program as metadata.

use rustc_hash::FxHashMap;

use super::annotations;
use super::tags::{self, element, entry, port, record, resource};
use super::tree::{Tree, nonzero, set_named, tuple, when};
use super::types::TypeBuilder;
use crate::flags::ShaderFlags;
use crate::ir::{CastOp, ConstantKind, FunctionId, GlobalId, TypeId, Value};
use crate::program::{
    ComponentType, Entry, NodeId, NodeIoFlags, NodePort, NodeProperties, Resource, ResourceClass, ResourceKind,
    SignatureElement, StageProperties, WaveSize,
};
use crate::{Module, Program, ShaderModel, ValidatorVersion};

/// How much of a program to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// What running and linking need.
    Runtime,
    /// Also the names of resources and the layouts of buffers.
    Reflection,
}

/// Replaces the module's `dx.*` metadata. Subobjects, and the root signature of a shader that is no
/// library, are left out: they go in the container.
pub fn write(module: &mut Module, program: &Program, detail: Detail) {
    let Program { model, validator, .. } = *program;
    set_named(module, tags::VERSION, [tuple![1u32, u32::from(model.dxil_minor())]]);
    set_named(module, tags::VALIDATOR, [tuple![validator.major, validator.minor]]);
    let profile = tuple![model.stage.prefix(), u32::from(ShaderModel::MAJOR), u32::from(model.minor)];
    set_named(module, tags::SHADER_MODEL, [profile]);

    let globals = resource_globals(module, program);
    let mut types = TypeBuilder::new(module);
    let classes = ResourceClass::ALL.iter().map(|&class| {
        let resources = (0..).zip(&program.resources[class]);
        Tree::list(resources.map(|(id, resource)| {
            let global = resource.global.as_deref().and_then(|name| globals[name]);
            resource_tree(&mut types, program, id, resource, global, detail)
        }))
    });
    let resources = when(!program.resources.is_empty(), Tree::list(classes));
    let structs = if detail == Detail::Reflection { types.structs } else { Vec::new() };
    let resources = resources.intern(module);
    set_named(module, tags::RESOURCES, [resources.into()]);
    let oldest_reader = if validator == ValidatorVersion::NONE { u32::MAX } else { model.minor.into() };
    annotations::write(module, &structs, oldest_reader);

    let state = Tree::Data(TypeId::I32, program.view_id_state.iter().map(|&word| word.into()).collect());
    set_named(module, tags::VIEW_ID_STATE, [when(!program.view_id_state.is_empty(), tuple![state])]);
    let payloads = payloads_tree(module, program);
    set_named(module, tags::PAYLOADS, [payloads]);
    let entries = entry_trees(&module.functions_by_name(), program, resources.into());
    set_named(module, tags::ENTRY_POINTS, entries);
}

/// The global variable of each name that a resource gives, if the module has it.
fn resource_globals<'a>(module: &Module, program: &'a Program) -> FxHashMap<&'a str, Option<GlobalId>> {
    let names = program.resources.iter().filter_map(|(_, resource)| resource.global.as_deref());
    let mut globals: FxHashMap<_, _> = names.map(|name| (name, None)).collect();
    for (index, global) in module.globals.iter().enumerate() {
        if let Some(found) = globals.get_mut(global.name.as_str()) {
            found.get_or_insert(GlobalId::new(index));
        }
    }
    globals
}

fn resource_symbol(
    types: &mut TypeBuilder,
    model: ShaderModel,
    resource: &Resource,
    global: Option<GlobalId>,
) -> Value {
    let ty = types.resource(resource);
    let module = &mut *types.module;
    let pointer = module.types.pointer(ty, 0);
    match global.map(Value::Global) {
        Some(global) if model.at_least(6) => module.constant(pointer, ConstantKind::Cast(CastOp::Bitcast, global)),
        Some(global) => global,
        None => module.undef(pointer),
    }
}

fn resource_tree<'a>(
    types: &mut TypeBuilder,
    program: &Program,
    id: u32,
    described: &'a Resource,
    global: Option<GlobalId>,
    detail: Detail,
) -> Tree<'a> {
    let Resource { binding, properties, .. } = *described;
    let has_name = detail == Detail::Reflection || program.model.is_library();
    let component = match properties.kind {
        ResourceKind::TextureBuffer => Some(ComponentType::U32),
        ResourceKind::AccelerationStructure => Some(ComponentType::I32),
        kind => kind.is_typed().then_some(properties.component),
    };
    let extra = Tree::tagged([
        (resource::COMPONENT, component.map(|component| component as u32).into()),
        (resource::STRIDE, when(properties.kind == ResourceKind::StructuredBuffer, properties.size)),
        (resource::FEEDBACK, when(properties.kind.is_feedback(), properties.feedback as u32)),
        (resource::ATOMIC64, when(described.atomic64 && program.validator.at_least(6), 1u32)),
        (resource::REORDER_COHERENT, when(properties.reorder_coherent && program.validator.at_least(9), true)),
    ]);
    let mut operands = vec![
        id.into(),
        resource_symbol(types, program.model, described, global).into(),
        if has_name { described.name.as_str() } else { "" }.into(),
        binding.space.into(),
        binding.register.into(),
        binding.count.into(),
    ];
    let kind = properties.kind as u32;
    match properties.class {
        ResourceClass::Srv => operands.extend([kind, properties.sample_count].map(Tree::from)),
        ResourceClass::Uav => {
            operands.push(kind.into());
            let traits = [properties.globally_coherent, properties.has_counter, properties.rasterizer_ordered];
            operands.extend(traits.map(Tree::from));
        }
        ResourceClass::ConstantBuffer => operands.push(properties.size.into()),
        ResourceClass::Sampler => operands.push(u32::from(properties.comparison).into()),
    }
    operands.push(extra);
    Tree::Node(operands)
}

fn payloads_tree<'a>(module: &mut Module, program: &Program) -> Tree<'a> {
    if program.payloads.is_empty() || !program.model.is_library() || !program.model.at_least(6) {
        return Tree::Null;
    }
    let named = module.types.iter().filter_map(|(ty, _)| Some((module.types.name(ty)?.to_owned(), ty)));
    let structs: FxHashMap<String, TypeId> = named.collect();
    let mut list = vec![tags::STRUCTS.into()];
    for payload in &program.payloads {
        let Some(&ty) = structs.get(&payload.type_name) else { continue };
        list.push(module.undef(ty).into());
        list.push(Tree::Node(payload.fields.iter().map(|&access| tuple![tags::PAYLOAD_ACCESS, access]).collect()));
    }
    when(list.len() > 1, Tree::Node(list))
}

/// The functions of a module, by name.
type Functions<'m> = FxHashMap<&'m str, FunctionId>;

fn entry_trees<'a>(functions: &Functions, program: &'a Program, resources: Tree<'a>) -> Vec<Tree<'a>> {
    let binding_space = |space: Option<u32>| {
        (entry::AUTO_BINDING_SPACE, when(program.model.at_least(3), space.map(|space| tuple![space])))
    };
    let flags = |flags: ShaderFlags| (entry::FLAGS, when(!flags.is_empty(), flags.bits()));
    let tree = |entry: &'a Entry, resources: Tree<'a>, properties: Vec<(u32, Tree<'a>)>| {
        let signatures = entry.signatures.all().map(|signature| signature_tree(signature, program.validator));
        let signatures = when(!entry.signatures.is_empty(), Tree::list(signatures));
        tuple![function(functions, &entry.function), &entry.name, signatures, resources, Tree::tagged(properties)]
    };

    let mut global = vec![flags(program.flags)];
    global.extend(program.sole_entry().into_iter().flat_map(|entry| stage_properties(functions, program.model, entry)));
    global.push(binding_space(program.options.auto_binding_space));
    if let Some(entry) = program.sole_entry() {
        return vec![tree(entry, resources, global)];
    }

    let mut entries: Vec<&Entry> = program.entries.iter().collect();
    entries.sort_by_key(|entry| &entry.function);
    let mut trees = vec![tuple![Tree::Null, "", Tree::Null, resources, Tree::tagged(global)]];
    for entry in entries {
        let is_early = entry.properties == StageProperties::Pixel { early_depth_stencil: true };
        let own_flags = if is_early { ShaderFlags::EARLY_DEPTH_STENCIL } else { ShaderFlags::empty() };
        let mut properties = vec![flags(own_flags), (entry::STAGE, (entry.stage() as u32).into())];
        properties.extend(stage_properties(functions, program.model, entry));
        properties.push(binding_space(Some(0)));
        if let Some(bytes) = entry.root_signature.as_ref().filter(|_| program.model.at_least(7)) {
            let data = Tree::Data(TypeId::I8, bytes.iter().map(|&byte| byte.into()).collect());
            properties.push((entry::ROOT_SIGNATURE, tuple![data]));
        }
        trees.push(tree(entry, Tree::Null, properties));
    }
    trees
}

fn function<'a>(functions: &Functions, name: &str) -> Tree<'a> {
    functions.get(name).copied().map(Value::Function).into()
}

fn signature_tree(signature: &[SignatureElement], validator: ValidatorVersion) -> Tree<'_> {
    Tree::list((0u32..).zip(signature).map(|(id, element)| {
        let extra = Tree::tagged([
            (element::STREAM, nonzero(element.stream)),
            (element::DYNAMIC_MASK, nonzero(element.dynamic_mask)),
            (element::USAGE_MASK, when(validator.at_least(5), nonzero(element.usage_mask))),
        ]);
        tuple![
            id,
            &element.name,
            element.component as u8,
            element.kind as u8,
            Tree::Node(element.indices.iter().map(|&index| index.into()).collect()),
            element.interpolation as u8,
            element.rows(),
            element.columns,
            element.start.map_or(u32::MAX, |start| start.row),
            element.start.map_or(u8::MAX, |start| start.column),
            extra,
        ]
    }))
}

fn stage_properties<'a>(functions: &Functions, model: ShaderModel, described: &'a Entry) -> Vec<(u32, Tree<'a>)> {
    match &described.properties {
        StageProperties::Geometry(geometry) => {
            let input = geometry.input.code();
            let state = tuple![
                input,
                geometry.max_vertices,
                geometry.stream_mask,
                geometry.topology as u32,
                geometry.instances
            ];
            vec![(entry::GEOMETRY, state)]
        }
        StageProperties::Hull(hull) => {
            let state = tuple![
                function(functions, &hull.patch_constant_function),
                hull.input_control_points,
                hull.output_control_points,
                hull.domain as u32,
                hull.partitioning as u32,
                hull.output as u32,
                hull.max_tessellation_factor,
            ];
            vec![(entry::HULL, state)]
        }
        &StageProperties::Domain { domain, input_control_points } => {
            vec![(entry::DOMAIN, tuple![domain as u32, input_control_points])]
        }
        &StageProperties::Compute { threads, wave_size } => {
            vec![(entry::THREADS, threads.into()), wave_size_property(model, wave_size)]
        }
        StageProperties::Mesh(mesh) => {
            let state =
                tuple![mesh.threads, mesh.max_vertices, mesh.max_primitives, mesh.topology as u32, mesh.payload_size];
            vec![(entry::MESH, state)]
        }
        &StageProperties::Amplification { threads, payload_size } => {
            vec![(entry::AMPLIFICATION, tuple![threads, payload_size])]
        }
        StageProperties::Node(node) => node_properties(model, node),
        other => {
            let (payload, attributes) = other.ray_sizes();
            vec![(entry::PAYLOAD_SIZE, payload.into()), (entry::ATTRIBUTE_SIZE, attributes.into())]
        }
    }
}

fn wave_size_property<'a>(model: ShaderModel, size: Option<WaveSize>) -> (u32, Tree<'a>) {
    match model.at_least(8) {
        true => (entry::WAVE_SIZE_RANGE, size.map(|size| [size.min, size.max, size.preferred]).into()),
        false => (entry::WAVE_SIZE, size.map(|size| tuple![size.min]).into()),
    }
}

fn node_properties(model: ShaderModel, node: &NodeProperties) -> Vec<(u32, Tree<'_>)> {
    vec![
        (entry::NODE_LAUNCH, (node.launch as u32).into()),
        wave_size_property(model, node.wave_size),
        (entry::NODE_IS_PROGRAM_ENTRY, when(node.is_program_entry, true)),
        (entry::NODE_ID, node_id_tree(Some(&node.id))),
        (entry::NODE_LOCAL_ROOT_INDEX, node.local_root_arguments_table_index.unwrap_or(u32::MAX).into()),
        (entry::NODE_SHARE_INPUT_OF, node_id_tree(node.share_input_of.as_ref())),
        (entry::NODE_DISPATCH_GRID, node.dispatch_grid.into()),
        (entry::NODE_MAX_DISPATCH_GRID, node.max_dispatch_grid.into()),
        (entry::NODE_MAX_RECURSION_DEPTH, nonzero(node.max_recursion_depth)),
        (entry::NODE_INPUTS, Tree::list(node.inputs.iter().map(port_tree))),
        (entry::NODE_OUTPUTS, Tree::list(node.outputs.iter().map(port_tree))),
        (entry::THREADS, node.threads.into()),
    ]
}

fn node_id_tree(id: Option<&NodeId>) -> Tree<'_> {
    id.filter(|id| !id.name.is_empty()).map(|id| tuple![&id.name, id.index]).into()
}

fn port_tree(described: &NodePort) -> Tree<'_> {
    let grid = described.record.dispatch_grid.map(|field| [field.offset, field.component as u32, field.count]);
    let record = Tree::tagged([
        (record::SIZE, described.record.size.into()),
        (record::DISPATCH_GRID, grid.into()),
        (record::ALIGNMENT, nonzero(described.record.alignment)),
    ]);
    let has_max_records = described.flags.contains(NodeIoFlags::OUTPUT) || described.max_records != 0;
    Tree::tagged([
        (port::FLAGS, described.flags.bits().into()),
        (port::RECORD, when(described.record.size != 0, record)),
        (port::MAX_RECORDS, when(has_max_records, described.max_records)),
        (port::ARRAY_SIZE, nonzero(described.array_size)),
        (port::MAX_RECORDS_SHARED_WITH, described.max_records_shared_with.into()),
        (port::ALLOW_SPARSE_NODES, when(described.allow_sparse_nodes, true)),
        (port::OUTPUT_ID, node_id_tree(described.output_id.as_ref())),
    ])
}
