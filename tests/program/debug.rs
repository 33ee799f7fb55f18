//! Debug information: `-Zi`, `-Zs` and PDBs.

use dxil::container::{Container, Part};
use dxil::ir::{DebugField, MetadataId, Opcode};
use dxil::{Module, Op};

use crate::project::Project;

const SHADER: &str = r#"#include "wave.hlsli"
static float gain = wave(3);
struct Light { float2 direction; uint steps; };
float4 main(float2 uv : UV) : SV_Target {
    Light light = { uv, 2 };
    float sum = 0;
    for (uint i = 0; i < uv.y; i++)
        sum += wave(light.direction.x * i);
    return sqrt(sum) * gain * light.steps;
}
"#;
const HEADER: &str = "float wave(float phase) {\n    return sin(phase);\n}\n";

fn project() -> Project {
    Project::new(&[("lit.hlsl", SHADER), ("wave.hlsli", HEADER)])
}

fn compile(project: &Project, words: &str) -> Container {
    Container::parse(&project.compile(&format!("-T ps_6_0 lit.hlsl {words}"))).unwrap()
}

fn pdb(project: &Project, name: &str) -> Container {
    Container::parse(&dxil::debug::pdb_container(&project.read(name)).unwrap()).unwrap()
}

fn field(module: &Module, node: MetadataId, name: &str) -> MetadataId {
    let Some(DebugField::Node(Some(field))) = module.debug_field(node, name) else { panic!("no {name}") };
    field
}

/// Where the first call of an operation is, and the line of the call that it was inlined at.
fn place(module: &Module, op: Op) -> (String, Option<DebugField>) {
    let call =
        module.functions[0].instructions.iter().find(|it| module.as_op(it).is_some_and(|(other, _)| other == op));
    let location = module.debug_location(call.unwrap()).unwrap();
    let file = module.md_as_str(field(module, field(module, location.scope, "file"), "filename")).unwrap();
    let function = module.debug_name(location.scope).unwrap();
    (
        format!("{file}:{} in {function}", location.line),
        location.inlined_at.and_then(|it| module.debug_field(it, "line")),
    )
}

#[test]
fn instructions_have_their_lines_and_the_calls_that_led_there() {
    let module = compile(&project(), "-Zi -Qembed_debug").module(Part::DEBUG_PROGRAM).unwrap();
    assert_eq!(place(&module, Op::Sin), ("wave.hlsli:2 in wave".into(), Some(DebugField::Number(8))));
    assert_eq!(place(&module, Op::Sqrt), ("lit.hlsl:9 in main".into(), None));
    assert_eq!(place(&module, Op::StoreOutput), ("lit.hlsl:9 in main".into(), None));
}

#[test]
fn the_parts_of_a_variable_are_described() {
    let module = compile(&project(), "-Zi -Qembed_debug").module(Part::DEBUG_PROGRAM).unwrap();
    let is_steps = |call: &dxil::ir::Instruction| {
        let Opcode::Debug { variable, expression, .. } = call.opcode else { return false };
        let dxil::ir::Metadata::Debug { fields, .. } = &module[expression] else { return false };
        module.debug_name(variable) == Some("light")
            && fields[1..] == [DebugField::Number(64), DebugField::Number(32)]
            && module.as_int(call.operands[0]) == Some(2)
    };
    assert!(module.functions[0].instructions.iter().any(is_steps), "{module}");
}

#[test]
fn debug_information_leaves_the_program_and_its_hash_alone() {
    let project = project();
    for level in ["-Od", "-O3"] {
        let plain = compile(&project, level);
        let debug = compile(&project, &format!("{level} -Zi -Qembed_debug"));
        assert!(plain.part(Part::PROGRAM) == debug.part(Part::PROGRAM));
        assert_eq!(plain.shader_hash(), debug.shader_hash());
        project.hlslc("validate compiled.dxil").succeeds();
    }
}

#[test]
fn a_pdb_holds_the_sources_and_arguments_in_place_of_the_container() {
    let project = project();
    let container = compile(&project, "-Zi -D LEVEL=3 -Fd lit.pdb");
    assert!(container.part(Part::DEBUG_PROGRAM).is_none());
    assert_eq!(container.debug_name().as_deref(), Some("lit.pdb"));
    assert_eq!(pdb(&project, "lit.pdb").shader_hash(), container.shader_hash());
    let listing = project.hlslc("-dumpbin lit.pdb").succeeds();
    listing.says(r#"!{!"wave.hlsli", !"float wave(float phase) {\0A"#).says(r#"!"-Zi", !"-D", !"LEVEL=3""#);
}

#[test]
fn a_pdb_in_a_folder_is_named_by_the_hash() {
    let project = project();
    project.write("symbols/keep", "");
    let hash = u128::from_be_bytes(compile(&project, "-Zs -Fd symbols/").shader_hash().unwrap());
    let pdb = pdb(&project, &format!("symbols/{hash:032x}.pdb"));
    assert!(pdb.part(Part::DEBUG_PROGRAM).is_none());
    assert!(pdb.part(Part::SOURCE_INFO).unwrap().windows(HEADER.len()).any(|bytes| bytes == HEADER.as_bytes()));
    project.hlslc("validate compiled.dxil").succeeds();
}

#[test]
fn only_a_hash_of_the_sources_sees_a_comment() {
    let project = project();
    let hashes = || ["-Zi -Zsb", "-Zi -Zss", "-Zs -Zss"].map(|words| compile(&project, words).shader_hash());
    let before = hashes();
    project.edit("wave.hlsli", "}\n", "} // smooth\n");
    assert_eq!(before.iter().zip(hashes()).map(|(old, new)| *old == new).collect::<Vec<_>>(), [true, false, false]);
}

/// For each call that describes `name`: its operand and expression, as the listing has them.
fn descriptions(container: &Container, name: &str) -> Vec<String> {
    let module = container.module(Part::DEBUG_PROGRAM).unwrap();
    let calls =
        module.definitions().flat_map(|(_, function)| function.instructions.iter().map(move |it| (function, it)));
    let describe = |(function, call): (&dxil::ir::Function, &dxil::ir::Instruction)| {
        let Opcode::Debug { variable, expression, .. } = call.opcode else { return None };
        let dxil::ir::Metadata::Debug { fields, .. } = &module[expression] else { return None };
        let value = match call.operands[0] {
            dxil::ir::Value::Instruction(id) if matches!(function[id].opcode, Opcode::Alloca { .. }) => {
                let strides = dxil::debug::Stride::of_call(&module, call);
                format!("memory{}", strides.iter().map(|it| format!(" {}x{}", it.count, it.bits)).collect::<String>())
            }
            dxil::ir::Value::Instruction(id) => {
                module.as_op(&function[id]).map_or("computed".into(), |(op, _)| format!("{op:?}"))
            }
            constant => module.as_int(constant).map_or("unknown".into(), |number| number.to_string()),
        };
        let part = match fields[..] {
            [_, DebugField::Number(offset), DebugField::Number(size)] => format!("{offset}..{}", offset + size),
            _ => "all".into(),
        };
        (module.debug_name(variable) == Some(name)).then(|| format!("{part} = {value}"))
    };
    calls.filter_map(describe).collect()
}

#[test]
fn the_entry_points_parameters_are_described() {
    let source = "struct In { float3 normal : N; float2 uv[2] : UV; };
        float main(In vertex, uint id : ID, float unused : U) : SV_Target { return id ? vertex.normal.y : vertex.uv[1].x; }";
    let container = compile(&Project::new(&[("lit.hlsl", source)]), "-Zi -Od");
    let vertex = descriptions(&container, "vertex");
    assert!(
        ["32..64 = LoadInput", "160..192 = LoadInput"].iter().all(|it| vertex.contains(&it.to_string())),
        "{vertex:?}"
    );
    assert_eq!(descriptions(&container, "id"), ["all = LoadInput"]);
    assert_eq!(descriptions(&container, "unused"), ["all = unknown"]);
}

#[test]
fn arrays_are_described_by_their_values_or_their_memory() {
    let source = "void set(inout int list[2]) { list[1] = 9; }
        struct Step { float size; int counts[3]; };
        float main(uint n : N) : SV_Target {
            const int fixed[2] = { 3, 4 };
            int changed[2] = { 5, 6 };
            set(changed);
            Step steps[2];
            for (uint i = 0; i < n; i++) { steps[i].size = i; steps[i].counts[n] = i; }
            return fixed[1] + changed[1] * steps[n].size + steps[1].counts[n / 2];
        }";
    let project = Project::new(&[("lit.hlsl", source)]);
    let container = compile(&project, "-Zi");
    assert_eq!(descriptions(&container, "fixed"), ["0..32 = 3", "32..64 = 4"]);
    assert_eq!(descriptions(&container, "changed")[..3], ["0..32 = 5", "32..64 = 6", "32..64 = 9"]);
    assert_eq!(descriptions(&container, "steps"), ["0..32 = memory 2x128", "32..128 = memory 2x128"]);
    assert!(container.part(Part::PROGRAM) == compile(&project, "").part(Part::PROGRAM));
}

#[test]
fn lines_calls_variables_and_sources_survive_linking() {
    let shader = "float ripple(float x);\n[shader(\"pixel\")] float main(float x : X) : SV_Target {\n    return sqrt(ripple(x));\n}";
    let helper = "#include \"wave.hlsli\"\nexport float ripple(float x) {\n    float height = wave(x);\n    return cos(height);\n}";
    let project = Project::new(&[("a.hlsl", shader), ("b.hlsl", helper), ("wave.hlsli", HEADER)]);
    project.hlslc("-T lib_6_3 -Zi a.hlsl -Fo a.lib").succeeds();
    project.hlslc("-T lib_6_3 -Zi b.hlsl -Fo b.lib").succeeds();
    let link =
        |words: &str| Container::parse(&project.compile(&format!("-T ps_6_0 -link b.lib;a.lib {words}"))).unwrap();

    let container = link("-Zi -Qembed_debug");
    let module = container.module(Part::DEBUG_PROGRAM).unwrap();
    assert_eq!(place(&module, Op::Sqrt), ("a.hlsl:3 in main".into(), None));
    assert_eq!(place(&module, Op::Cos), ("b.hlsl:4 in ripple".into(), Some(DebugField::Number(3))));
    assert_eq!(place(&module, Op::Sin), ("wave.hlsli:2 in wave".into(), Some(DebugField::Number(3))));
    assert_eq!(descriptions(&container, "height"), ["all = Sin"]);
    assert!(dxil::debug::embedded_files(&module).map(|(name, _)| name).eq(["a.hlsl", "b.hlsl", "wave.hlsli"]));
    assert!(container.part(Part::PROGRAM) == link("").part(Part::PROGRAM));

    assert_eq!(link("-Zi -Fd linked.pdb").shader_hash(), pdb(&project, "linked.pdb").shader_hash());
    project.hlslc("-T lib_6_3 b.hlsl -Fo b.lib").succeeds();
    let module = link("-Zi").module(Part::DEBUG_PROGRAM).unwrap();
    assert_eq!(place(&module, Op::Cos), ("a.hlsl:3 in main".into(), None));
}
