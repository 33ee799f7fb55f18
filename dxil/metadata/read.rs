//! Reads a program back from metadata, ours or DXC's.

use super::Malformed;
use super::annotations::Annotations;
use super::tags::{self, element, entry, port, record, resource};
use super::tree::Cursor;
use super::types::HOST_LAYOUT_PREFIX;
use crate::Module;
use crate::analysis::Counters;
use crate::flags::ShaderFlags;
use crate::ir::{Type, TypeId, Value};
use crate::program::*;

/// The program that a module describes. The contents of buffers are known only if it has type annotations.
pub fn read(module: &Module) -> Result<Program, Malformed> {
    let profile = Cursor::first(module, tags::SHADER_MODEL);
    let prefix = profile.at(0).text()?;
    let major = profile.at(1).u32()?;
    let minor = profile.at(2).u32()?;
    let model = Stage::from_prefix(&prefix)
        .filter(|_| major == ShaderModel::MAJOR.into())
        .and_then(|stage| ShaderModel::new(stage, minor.try_into().ok()?))
        .ok_or_else(|| Malformed(format!("unknown shader model {prefix}_{major}_{minor}")))?;
    let validator = Cursor::first(module, tags::VALIDATOR)
        .optional(|version| Ok(ValidatorVersion { major: version.at(0).u32()?, minor: version.at(1).u32()? }))?
        .unwrap_or(ValidatorVersion { major: 1, minor: 0 });

    let main = Cursor::first(module, tags::ENTRY_POINTS);
    let flags = entry_flags(main)?;
    let options = ModuleOptions {
        native_16bit: flags.contains(ShaderFlags::NATIVE_LOW_PRECISION),
        disable_optimizations: flags.contains(ShaderFlags::DISABLE_OPTIMIZATIONS),
        all_resources_bound: flags.contains(ShaderFlags::ALL_RESOURCES_BOUND),
        resources_may_alias: !flags.contains(ShaderFlags::RESOURCES_DO_NOT_ALIAS),
        auto_binding_space: main.at(4).tag(entry::AUTO_BINDING_SPACE).at(0).optional(Cursor::u32)?,
    };
    let mut program = Program { flags, ..Program::new(model, validator, options) };

    if model.is_library() {
        for node in Cursor::named(module, tags::ENTRY_POINTS).skip(1) {
            program.entries.push(read_entry(node, node.at(4).tag(entry::STAGE).code(Stage::from_code)?)?);
        }
    } else {
        program.entries.push(read_entry(main, model.stage)?);
    }
    let mut annotations = Annotations::read(module)?;
    for &class in ResourceClass::ALL {
        for (id, node) in (0..).zip(main.at(3).at(class as usize).items()) {
            if node.at(0).u32()? != id {
                return Err(node.malformed("resource IDs that count from 0"));
            }
            program.resources[class].push(read_resource(node, class, &mut annotations)?);
        }
    }
    let state = Cursor::first(module, tags::VIEW_ID_STATE).at(0).optional(Cursor::data)?.unwrap_or_default();
    program.view_id_state = state.iter().map(|&word| word as u32).collect();
    for (ty, fields) in Cursor::named(module, tags::PAYLOADS).flat_map(|list| list.pairs(1)) {
        program.payloads.push(PayloadAccess {
            type_name: module.types.name(ty.ty()?).unwrap_or_default().to_owned(),
            fields: all(fields, |field| field.tag(tags::PAYLOAD_ACCESS).u32())?,
        });
    }
    Ok(program)
}

/// The instruction counts that a reflection module records.
pub(crate) fn read_counters(module: &Module) -> Result<Counters, Malformed> {
    let pairs = Cursor::first(module, tags::COUNTERS).pairs(0);
    Ok(Counters(pairs.map(|(name, count)| Ok((name.text()?, count.u32()?))).collect::<Result<_, _>>()?))
}

fn all<'a, T>(list: Cursor<'a>, read: impl Fn(Cursor<'a>) -> Result<T, Malformed>) -> Result<Vec<T>, Malformed> {
    list.items().map(read).collect()
}

fn entry_flags(node: Cursor) -> Result<ShaderFlags, Malformed> {
    Ok(ShaderFlags::from_bits_retain(node.at(4).tag(entry::FLAGS).optional(Cursor::u64)?.unwrap_or(0)))
}

fn function_name(node: Cursor) -> Result<String, Malformed> {
    match node.value()? {
        Value::Function(id) => Ok(node.module[id].name.clone()),
        _ => Err(node.malformed("a function")),
    }
}

fn read_entry(node: Cursor, stage: Stage) -> Result<Entry, Malformed> {
    let signature = |index| all(node.at(2).at(index), read_element);
    let root_signature = node.at(4).tag(entry::ROOT_SIGNATURE).at(0).optional(Cursor::data)?;
    Ok(Entry {
        // A hull shader that passes its control points through may have no function.
        function: node.at(0).optional(function_name)?.unwrap_or_default(),
        name: node.at(1).text()?,
        properties: read_stage(node.at(4), stage, entry_flags(node)?)?,
        signatures: Signatures { input: signature(0)?, output: signature(1)?, patch_or_primitive: signature(2)? },
        root_signature: root_signature.map(|bytes| bytes.iter().map(|&byte| byte as u8).collect()),
    })
}

fn read_element(node: Cursor) -> Result<SignatureElement, Malformed> {
    let below = |index, limit: u32| node.at(index).code(|value| (value < limit).then_some(value));
    let is_packed = node.at(8).u32()? != u32::MAX;
    let extra = |tag| Ok(node.at(10).tag(tag).u32_or_zero()? as u8);
    Ok(SignatureElement {
        name: node.at(1).text()?,
        component: node.at(2).code(ComponentType::from_code)?,
        kind: node.at(3).code(SemanticKind::from_code)?,
        indices: all(node.at(4), Cursor::u32)?,
        interpolation: node.at(5).code(Interpolation::from_code)?,
        columns: below(7, 5)? as u8,
        start: if is_packed { Some(Slot { row: below(8, 256)?, column: below(9, 4)? as u8 }) } else { None },
        stream: extra(element::STREAM)?,
        dynamic_mask: extra(element::DYNAMIC_MASK)?,
        usage_mask: extra(element::USAGE_MASK)?,
    })
}

fn read_stage(list: Cursor, stage: Stage, flags: ShaderFlags) -> Result<StageProperties, Malformed> {
    let payload_size = list.tag(entry::PAYLOAD_SIZE).u32_or_zero()?;
    let attribute_size = list.tag(entry::ATTRIBUTE_SIZE).u32_or_zero()?;
    Ok(match stage {
        Stage::Library => return Err(list.malformed("the stage of an entry")),
        Stage::Pixel => {
            StageProperties::Pixel { early_depth_stencil: flags.contains(ShaderFlags::EARLY_DEPTH_STENCIL) }
        }
        Stage::Vertex => StageProperties::Vertex,
        Stage::Geometry => {
            let state = list.tag(entry::GEOMETRY);
            StageProperties::Geometry(GeometryProperties {
                input: state.at(0).code(InputPrimitive::from_code)?,
                max_vertices: state.at(1).u32()?,
                stream_mask: state.at(2).u32()?,
                topology: state.at(3).code(PrimitiveTopology::from_code)?,
                instances: state.at(4).u32()?,
            })
        }
        Stage::Hull => {
            let state = list.tag(entry::HULL);
            let factor = list.module.as_float(state.at(6).value()?).ok_or_else(|| list.malformed("a float"))?;
            StageProperties::Hull(HullProperties {
                patch_constant_function: function_name(state.at(0))?,
                input_control_points: state.at(1).u32()?,
                output_control_points: state.at(2).u32()?,
                domain: state.at(3).code(TessellatorDomain::from_code)?,
                partitioning: state.at(4).code(TessellatorPartitioning::from_code)?,
                output: state.at(5).code(TessellatorOutput::from_code)?,
                max_tessellation_factor: factor as f32,
            })
        }
        Stage::Domain => StageProperties::Domain {
            domain: list.tag(entry::DOMAIN).at(0).code(TessellatorDomain::from_code)?,
            input_control_points: list.tag(entry::DOMAIN).at(1).u32()?,
        },
        Stage::Compute => {
            StageProperties::Compute { threads: list.tag(entry::THREADS).triple()?, wave_size: read_wave_size(list)? }
        }
        Stage::RayGeneration => StageProperties::RayGeneration,
        Stage::Intersection => StageProperties::Intersection,
        Stage::AnyHit => StageProperties::AnyHit { payload_size, attribute_size },
        Stage::ClosestHit => StageProperties::ClosestHit { payload_size, attribute_size },
        Stage::Miss => StageProperties::Miss { payload_size },
        Stage::Callable => StageProperties::Callable { parameter_size: payload_size },
        Stage::Mesh => {
            let state = list.tag(entry::MESH);
            StageProperties::Mesh(MeshProperties {
                threads: state.at(0).triple()?,
                max_vertices: state.at(1).u32()?,
                max_primitives: state.at(2).u32()?,
                topology: state.at(3).code(MeshTopology::from_code)?,
                payload_size: state.at(4).u32()?,
            })
        }
        Stage::Amplification => StageProperties::Amplification {
            threads: list.tag(entry::AMPLIFICATION).at(0).triple()?,
            payload_size: list.tag(entry::AMPLIFICATION).at(1).u32()?,
        },
        Stage::Node => StageProperties::Node(Box::new(read_node(list)?)),
    })
}

fn read_wave_size(list: Cursor) -> Result<Option<WaveSize>, Malformed> {
    let single = list.tag(entry::WAVE_SIZE).at(0).optional(Cursor::u32)?.map(|size| [size, 0, 0]);
    let range = list.tag(entry::WAVE_SIZE_RANGE).optional(Cursor::triple)?;
    Ok(range.or(single).map(|[min, max, preferred]| WaveSize { min, max, preferred }))
}

/// An index that is -1 where there is none.
fn read_index(node: Cursor) -> Result<Option<u32>, Malformed> {
    Ok(node.optional(Cursor::u32)?.filter(|&index| index as i32 >= 0))
}

fn read_node_id(node: Cursor) -> Result<Option<NodeId>, Malformed> {
    node.optional(|id| Ok(NodeId { name: id.at(0).text()?, index: id.at(1).u32()? }))
}

fn read_node(list: Cursor) -> Result<NodeProperties, Malformed> {
    Ok(NodeProperties {
        launch: list.tag(entry::NODE_LAUNCH).code(NodeLaunch::from_code)?,
        threads: list.tag(entry::THREADS).optional(Cursor::triple)?.unwrap_or_default(),
        wave_size: read_wave_size(list)?,
        is_program_entry: list.tag(entry::NODE_IS_PROGRAM_ENTRY).flag()?,
        id: read_node_id(list.tag(entry::NODE_ID))?.unwrap_or_default(),
        local_root_arguments_table_index: read_index(list.tag(entry::NODE_LOCAL_ROOT_INDEX))?,
        share_input_of: read_node_id(list.tag(entry::NODE_SHARE_INPUT_OF))?,
        dispatch_grid: list.tag(entry::NODE_DISPATCH_GRID).optional(Cursor::triple)?,
        max_dispatch_grid: list.tag(entry::NODE_MAX_DISPATCH_GRID).optional(Cursor::triple)?,
        max_recursion_depth: list.tag(entry::NODE_MAX_RECURSION_DEPTH).u32_or_zero()?,
        inputs: all(list.tag(entry::NODE_INPUTS), read_port)?,
        outputs: all(list.tag(entry::NODE_OUTPUTS), read_port)?,
    })
}

fn read_port(list: Cursor) -> Result<NodePort, Malformed> {
    let record = list.tag(port::RECORD);
    let dispatch_grid = record.tag(record::DISPATCH_GRID).optional(|field| {
        let component = field.at(1).code(ComponentType::from_code)?;
        Ok(DispatchGridField { offset: field.at(0).u32()?, component, count: field.at(2).u32()? })
    })?;
    Ok(NodePort {
        flags: NodeIoFlags::from_bits_retain(list.tag(port::FLAGS).u32()?),
        record: NodeRecord {
            size: record.tag(record::SIZE).u32_or_zero()?,
            alignment: record.tag(record::ALIGNMENT).u32_or_zero()?,
            dispatch_grid,
        },
        max_records: list.tag(port::MAX_RECORDS).u32_or_zero()?,
        output_id: read_node_id(list.tag(port::OUTPUT_ID))?,
        max_records_shared_with: read_index(list.tag(port::MAX_RECORDS_SHARED_WITH))?,
        array_size: list.tag(port::ARRAY_SIZE).u32_or_zero()?,
        allow_sparse_nodes: list.tag(port::ALLOW_SPARSE_NODES).flag()?,
    })
}

fn read_properties(node: Cursor, class: ResourceClass, extra: Cursor) -> Result<ResourceProperties, Malformed> {
    let kind = match class {
        ResourceClass::ConstantBuffer => ResourceKind::ConstantBuffer,
        ResourceClass::Sampler => ResourceKind::Sampler,
        ResourceClass::Srv | ResourceClass::Uav => node.at(6).code(ResourceKind::from_code)?,
    };
    let mut properties = ResourceProperties::new(class, kind);
    match class {
        ResourceClass::ConstantBuffer => properties.size = node.at(6).u32()?,
        ResourceClass::Sampler => properties.comparison = node.at(6).u32()? == 1,
        ResourceClass::Srv => properties.sample_count = node.at(7).u32()?,
        ResourceClass::Uav => {
            properties.globally_coherent = node.at(7).flag()?;
            properties.has_counter = node.at(8).flag()?;
            properties.rasterizer_ordered = node.at(9).flag()?;
            properties.reorder_coherent = extra.tag(resource::REORDER_COHERENT).flag()?;
        }
    }
    if kind.is_typed() {
        properties.component = extra.tag(resource::COMPONENT).code(ComponentType::from_code)?;
    } else if kind.is_feedback() {
        properties.feedback = extra.tag(resource::FEEDBACK).code(FeedbackKind::from_code)?;
    } else if kind == ResourceKind::StructuredBuffer {
        properties.size = extra.tag(resource::STRIDE).u32()?;
    }
    Ok(properties)
}

fn read_resource(node: Cursor, class: ResourceClass, annotations: &mut Annotations) -> Result<Resource, Malformed> {
    let module = node.module;
    let extra = node.at(node.items().count().saturating_sub(1));
    let mut properties = read_properties(node, class, extra)?;

    let (mut ty, _) = module.types.pointee(node.at(1).ty()?).ok_or_else(|| node.malformed("a resource's symbol"))?;
    let mut dimensions = Vec::new();
    while let Type::Array { element, length } = module.types[ty] {
        dimensions.push(length as u32);
        ty = element;
    }
    let element = module.types.member(ty, 0).unwrap_or(TypeId::I32);
    let layout = annotations.layout(ty)?;
    let contents = match properties.kind {
        ResourceKind::ConstantBuffer => layout.map(DataType::Struct),
        ResourceKind::TextureBuffer => {
            properties.size = layout.as_ref().map_or(0, |layout| layout.size);
            layout.map(DataType::Struct)
        }
        ResourceKind::StructuredBuffer => {
            if matches!(module.types[element], Type::Struct { .. }) {
                properties.alignment_log2 = module.align_of(element).ilog2() as u8;
            }
            layout.and_then(|layout| Some(layout.fields.first()?.ty.clone()))
        }
        kind if kind.is_typed() => {
            let length = if let Type::Vector { length, .. } = module.types[element] { Some(length) } else { None };
            properties.component_count = length.unwrap_or(1) as u8;
            Some(length.map_or(DataType::Scalar(properties.component), |n| DataType::Vector(properties.component, n)))
        }
        _ => None,
    };

    let symbol = node.at(1).value()?;
    let symbol = module.as_constant(symbol).and_then(|cast| cast.kind.operands().first().copied()).unwrap_or(symbol);
    let type_name = module.types.name(ty).unwrap_or_default();
    Ok(Resource {
        name: node.at(2).text()?,
        binding: Binding { space: node.at(3).u32()?, register: node.at(4).u32()?, count: node.at(5).u32()? },
        properties,
        global: if let Value::Global(id) = symbol { Some(module[id].name.clone()) } else { None },
        dimensions,
        type_name: type_name.strip_prefix(HOST_LAYOUT_PREFIX).unwrap_or(type_name).to_owned(),
        contents,
        atomic64: class == ResourceClass::Uav && extra.tag(resource::ATOMIC64).flag()?,
    })
}
