//! What a module says of its shaders: the target, the entry points with their attributes, and their root signatures.

use dxil::program::{StageProperties, WaveSize};
use dxil::root_signature::{Record, RootSignature, Version};
use dxil::{ShaderModel, Stage};

use super::Result;
use crate::ffi::{Function, Module, Value};

const STAGE_ATTRIBUTE: &str = "hlsl.shader";

pub(super) struct Shader<'f> {
    pub function: Function<'f>,
    pub properties: StageProperties,
}

/// The profile in a triple such as `dxilv1.6-pc-shadermodel6.6-compute`.
pub(super) fn target(module: &Module) -> Result<ShaderModel> {
    let triple = module.triple();
    let profile = || {
        let [architecture, _, system, environment] = triple.split('-').collect::<Vec<_>>()[..] else { return None };
        let minor = system.strip_prefix("shadermodel6.")?.parse().ok()?;
        let stage = Stage::ALL.iter().copied().find(|stage| stage.name() == environment)?;
        let is_dxil = architecture == "dxil" || architecture.starts_with("dxilv1.");
        ShaderModel::new(stage, minor).filter(|model| is_dxil && !model.is_offline())
    };
    let example = "dxil-pc-shadermodel6.6-compute";
    let profile = profile().ok_or_else(|| format!("the target is `{triple}`, and must be one like `{example}`"))?;
    if module.is_little_endian() { Ok(profile) } else { Err("the data layout is big-endian".into()) }
}

fn attribute(function: Function, key: &str) -> Option<String> {
    function.string_attributes().into_iter().find(|(known, _)| known == key).map(|(_, value)| value)
}

/// The profile of the result, and its shaders. `wanted` and `entry` are what the options name.
pub(super) fn choose<'f>(
    module: &'f Module,
    target: ShaderModel,
    wanted: Option<ShaderModel>,
    entry: Option<&str>,
) -> Result<(ShaderModel, Vec<Shader<'f>>)> {
    let all: Vec<_> = module.definitions().filter_map(|it| Some((it, attribute(it, STAGE_ATTRIBUTE)?))).collect();
    if all.is_empty() {
        return Err(format!("no function has the attribute `{STAGE_ATTRIBUTE}`, which makes it an entry point"));
    }
    let model = wanted.unwrap_or(target);
    // With `-E` alone, one shader is taken out of a library.
    let makes_library = model.is_library() && (wanted.is_some() || entry.is_none());
    let suits = |(function, stage): &&(Function, String)| {
        let has_stage = model.is_library() || stage == model.stage.name();
        makes_library || has_stage && entry.is_none_or(|name| name == function.name())
    };
    let shaders = all.iter().filter(suits).map(|(function, stage)| shader(*function, stage));
    let shaders: Vec<Shader> = shaders.collect::<Result<_>>()?;
    if makes_library {
        refuse_exports(module)?;
        return Ok((model, shaders));
    }
    if let [only] = &shaders[..] {
        return Ok((ShaderModel { stage: only.properties.stage(), ..model }, shaders));
    }
    let names: Vec<_> = all.iter().map(|(function, stage)| format!("`{}` ({stage})", function.name())).collect();
    let problem = match entry {
        _ if !shaders.is_empty() => format!("several entry points suit {model}, so name one with -E"),
        Some(name) => format!("there is no entry point `{name}` for {model}"),
        None => format!("there is no entry point for {model}"),
    };
    Err(format!("{problem}; the module has {}", names.join(", ")))
}

/// LLVM's pointers do not say what they point to, which the signature of a function in a DXIL library must.
fn refuse_exports(module: &Module) -> Result<()> {
    match module.definitions().find(|&it| it.is_exported() && attribute(it, STAGE_ATTRIBUTE).is_none()) {
        Some(function) => Err(format!(
            "`{}` is exported, but a library made from LLVM IR holds only shaders; make it internal or hidden",
            function.name()
        )),
        None => Ok(()),
    }
}

fn shader<'f>(function: Function<'f>, stage: &str) -> Result<Shader<'f>> {
    let about = |problem: String| format!("in function `{}`: {problem}", function.name());
    if function.name().is_empty() || function.ty() != function.context().void().function(&[]) {
        return Err(about("an entry point has a name, takes nothing and returns `void`".into()));
    }
    let properties = match Stage::from_name(stage) {
        Some(Stage::Compute) => compute_properties(function).map_err(about)?,
        Some(Stage::Vertex) => StageProperties::Vertex,
        Some(Stage::Pixel) => StageProperties::Pixel { early_depth_stencil: false },
        _ => return Err(about(format!("LLVM IR can describe compute, vertex and pixel shaders, but not `{stage}`"))),
    };
    Ok(Shader { function, properties })
}

fn compute_properties(function: Function) -> Result<StageProperties> {
    let three_numbers = |key: &str| {
        let Some(text) = attribute(function, key) else { return Ok(None) };
        let numbers: Option<Vec<u32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
        let numbers = numbers.and_then(|numbers| <[u32; 3]>::try_from(numbers).ok());
        numbers.map(Some).ok_or_else(|| format!("`{key}` must be three numbers, not `{text}`"))
    };
    let threads = three_numbers("hlsl.numthreads")?.ok_or("a compute shader needs the attribute `hlsl.numthreads`")?;
    let wave_size = three_numbers("hlsl.wavesize")?.map(|[min, max, preferred]| WaveSize { min, max, preferred });
    Ok(StageProperties::Compute { threads, wave_size })
}

/// The functions that a shader runs: the global constructors, its own, and the destructors.
pub(super) fn sequence(entry: Function<'_>, target: ShaderModel) -> Result<Vec<Function<'_>>> {
    // In a library the lists are for a linker, and each entry point makes the calls itself.
    if target.is_library() {
        return Ok(vec![entry]);
    }
    let constructors = by_priority(entry.module(), "llvm.global_ctors")?;
    let destructors = by_priority(entry.module(), "llvm.global_dtors")?;
    Ok(constructors.into_iter().chain([entry]).chain(destructors.into_iter().rev()).collect())
}

fn by_priority<'f>(module: &'f Module, name: &str) -> Result<Vec<Function<'f>>> {
    let Some(list) = module.global(name).and_then(Value::initializer) else { return Ok(Vec::new()) };
    let plain = module.context().void().function(&[]);
    let item = |index| {
        let item = list.member(index)?;
        let function = item.member(1)?.as_function().filter(|it| !it.is_declaration() && it.ty() == plain)?;
        Some((item.member(0)?.as_int()?, function))
    };
    let items: Option<Vec<_>> = (0..list.ty().member_count() as u32).map(item).collect();
    let mut items = items.ok_or_else(|| format!("`{name}` must list functions that the module defines"))?;
    items.sort_by_key(|&(priority, _)| priority);
    Ok(items.into_iter().map(|(_, function)| function).collect())
}

/// The serialised form of an entry point's item in `!dx.rootsignatures`, which is its function, records and version.
pub(super) fn root_signature(function: Function) -> Result<Option<Vec<u8>>> {
    let items = function.module().named_metadata("dx.rootsignatures");
    let Some(item) = items.into_iter().find(|item| item.node_operand(0) == Some(function.as_value())) else {
        return Ok(None);
    };
    let about = |problem: &str| format!("in function `{}`: {problem}", function.name());
    let version = item.node_operand(2).and_then(Value::as_int).and_then(|code| Version::from_code(code as u32));
    let version = version.ok_or_else(|| about("the version of a root signature must be 1.0 or 1.1"))?;
    let records = item.node_operand(1).and_then(|list| list.node_operands().map(|it| record(it?, true)).collect());
    let records: Vec<Record> = records.ok_or_else(|| about("the metadata of the root signature is malformed"))?;
    let signature = RootSignature::from_records(version, &records).map_err(|problem| about(&problem))?;
    Ok(Some(signature.serialize()))
}

fn record(node: Value, may_have_ranges: bool) -> Option<Record> {
    let mut result = Record { name: node.node_operand(0)?.metadata_string()?.to_owned(), ..Record::default() };
    for operand in node.node_operands().skip(1) {
        let operand = operand?;
        match operand.as_bits() {
            Some(bits) if operand.ty().bits() == 32 => result.numbers.push(bits as u32),
            None if may_have_ranges => result.ranges.push(record(operand, false)?),
            _ => return None,
        }
    }
    Some(result)
}
