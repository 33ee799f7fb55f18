//! The writer and the reader, against each other and against the text of what they carry.

use super::{read, write};
use crate::debug::{VariableValue, dwarf};
use crate::ir::*;
use crate::{Op, debug_node};

const VOID: TypeId = TypeId::VOID;
const I32: TypeId = TypeId::I32;
const F32: TypeId = TypeId::F32;

fn add_global(module: &mut Module, name: &str, initializer: Value, space: u32) -> Value {
    let ty = module.constant_type(initializer).unwrap();
    let global = Global::new(&mut module.types, name, ty, space);
    Value::Global(module.add_global(Global {
        initializer: Some(initializer),
        linkage: Linkage::Internal,
        align: 4,
        ..global
    }))
}

/// A module with a constant of each kind, among them the extremes of each width.
fn constants() -> Module {
    let mut module = Module::new(true);
    let scalars = [
        (TypeId::I1, ConstantKind::Int(1)),
        (TypeId::I16, ConstantKind::Int(0x8000)),
        (I32, ConstantKind::Int(u32::MAX.into())),
        (TypeId::I64, ConstantKind::Int(1 << 63)),
        (TypeId::I64, ConstantKind::Int(i64::MAX as u64)),
        (TypeId::F16, ConstantKind::Float(0x7c01)),
        (F32, ConstantKind::Float(0x8000_0000)),
        (TypeId::F64, ConstantKind::Float(1.5f64.to_bits())),
        (F32, ConstantKind::Undef),
    ];
    let fields = module.types.named_struct("struct.All<\"é\">", scalars.iter().map(|scalar| scalar.0).collect());
    let members = scalars.map(|(ty, kind)| module.constant(ty, kind));
    let all = module.constant(fields, ConstantKind::Aggregate(members.into()));
    add_global(&mut module, "\u{1}?all@@3U", all, 0);

    let array = module.types.array(I32, 3);
    let vector = module.types.vector(F32, 2);
    let table = module.constant(array, ConstantKind::Data(vec![7, 0, u32::MAX.into()]));
    let zeros = module.zero(vector);
    let table = add_global(&mut module, "table", table, address_space::GROUP_SHARED);
    add_global(&mut module, "zeros", zeros, 0);
    let [to_int, to_float] = [I32, F32].map(|ty| module.types.pointer(ty, address_space::GROUP_SHARED));
    let operands = vec![table, module.i32(0), module.i32(2)];
    let element = module.constant(to_int, ConstantKind::GetElementPtr { in_bounds: true, operands });
    let cast = module.constant(to_float, ConstantKind::Cast(CastOp::Bitcast, element));
    add_global(&mut module, "address", cast, 0);
    module
}

/// A module with an instruction of each kind, a loop, and metadata.
fn code() -> Module {
    let mut module = Module::new(false);
    let array = module.types.array(I32, 4);
    let vector = module.types.vector(F32, 2);
    let [to_array, to_int] = [array, I32].map(|ty| module.types.pointer(ty, 0));
    let pair = module.types.unnamed_struct(vec![I32, TypeId::I1]);
    let mask = module.types.vector(I32, 2);
    let mut function = Function::new(&mut module.types, "f", F32, vec![I32, vector]);
    function.attributes.function =
        vec![Attribute::Keyword(Keyword::NoUnwind), Attribute::String("key".into(), "value".into())];
    let id = module.add_function(function);
    let sine = module.declare_op(Op::Sin, F32);
    let [zero, one, code] = [0, 1, Op::Sin as u32].map(|number| module.i32(number));
    let Value::Constant(case) = one else { unreachable!() };
    let swap = module.constant(mask, ConstantKind::Data(vec![1, 2]));
    let count = Value::Argument(0);
    let lanes = Value::Argument(1);
    let result = |index| Value::Instruction(InstructionId(index));
    for (opcode, ty, operands) in [
        (Opcode::Alloca { align: 4 }, to_array, vec![one]),
        (Opcode::Jump(BlockId(1)), VOID, vec![]),
        (Opcode::Phi(vec![BlockId(0), BlockId(1)]), I32, vec![zero, result(9)]),
        (Opcode::GetElementPtr { in_bounds: true }, to_int, vec![result(0), zero, result(2)]),
        (Opcode::Store { align: 4, volatile: false }, VOID, vec![result(3), count]),
        (Opcode::Load { align: 4, volatile: true }, I32, vec![result(3)]),
        (Opcode::Atomic(AtomicOp::UMax), I32, vec![result(3), result(5)]),
        (Opcode::CompareExchange, pair, vec![result(3), result(6), one]),
        (Opcode::ExtractValue(0), I32, vec![result(7)]),
        (Opcode::Binary { op: BinaryOp::Add, flags: 2 }, I32, vec![result(8), one]),
        (Opcode::Compare { predicate: Predicate::Ult, flags: 0 }, TypeId::I1, vec![result(9), count]),
        (Opcode::Branch([BlockId(1), BlockId(2)]), VOID, vec![result(10)]),
        (Opcode::Cast(CastOp::SiToFp), F32, vec![result(9)]),
        (Opcode::InsertElement, vector, vec![lanes, result(12), one]),
        (Opcode::ShuffleVector, vector, vec![result(13), lanes, swap]),
        (Opcode::ExtractElement, F32, vec![result(14), count]),
        (Opcode::Binary { op: BinaryOp::SDiv, flags: Opcode::FAST }, F32, vec![result(15), result(12)]),
        (Opcode::Call(sine), F32, vec![code, result(16)]),
        (Opcode::Select, F32, vec![result(10), result(17), result(16)]),
        (Opcode::Switch { default: BlockId(3), cases: vec![(case, BlockId(4))] }, VOID, vec![count]),
        (Opcode::Return, VOID, vec![result(18)]),
        (Opcode::Unreachable, VOID, vec![]),
    ] {
        module[id].push(Instruction::new(opcode, ty, operands));
    }
    let hint = module.md_string("llvm.loop.unroll.disable");
    let hint = module.md_node([hint]);
    let node = module.md_self_node([hint]);
    module[id].instructions[11].attachments.push((attachment::LOOP.into(), node));
    let operands = [Some(module.md_value(Value::Function(id))), None, Some(module.md_string(b"\0\xff"))];
    let node = module.md_node(operands);
    module.set_named("notes", vec![node]);
    module
}

/// [`code`], with a location on most instructions and the value of a variable.
fn debug_information() -> Module {
    let mut module = code();
    let file = debug_node!(module, File { filename: "a.hlsl", directory: "" });
    let scope = debug_node!(module, Subprogram { name: "f", file: file, line: 3u32, isDefinition: true });
    let inlined_at = Some(debug_node!(module, Location { line: 9u32, column: 2u32, scope: scope }));
    let variable = debug_node!(module, LocalVariable { tag: dwarf::TAG_LOCAL, name: "i", scope: scope });
    module.locations = [4, 70_000].map(|line| Some(DebugLocation { line, column: 5, scope, inlined_at })).into();
    (0..).zip(&mut module.functions[0].instructions[1..]).for_each(|(index, it)| it.location = Some(index / 3 % 2));
    let values =
        [(3, Value::Instruction(InstructionId(2))), (12, module.i32(5))].map(|(before, value)| VariableValue {
            before: InstructionId(before),
            value,
            variable,
            part: Some([32, 32]),
            memory: None,
            location: 0,
        });
    module.describe_values(FunctionId(0), &values);
    let unit = debug_node!(module, CompileUnit { language: dwarf::C_PLUS_PLUS, file: file });
    module.set_compile_unit(unit);
    module
}

#[test]
fn a_module_reads_back_as_it_was_written() {
    for module in [Module::new(false), constants(), code(), debug_information()] {
        let bytes = write(&module);
        assert!(bytes.starts_with(b"BC\xc0\xde") && bytes.len().is_multiple_of(4));
        assert_eq!(read(&bytes).unwrap().to_string(), module.to_string());
    }
}

#[test]
fn the_text_is_that_of_llvm_3_7() {
    let text: String =
        [constants(), debug_information()].map(|module| read(&write(&module)).unwrap().to_string()).concat();
    for expected in [
        "{ i1 true, i16 -32768, i32 -1, i64 -9223372036854775808, i64 9223372036854775807, half 0xH7C01, \
         float -0.000000e+00, double 1.500000e+00, float undef }",
        "@table = internal addrspace(3) global [3 x i32] [i32 7, i32 0, i32 -1], align 4",
        "%5 = phi i32 [ 0, %2 ], [ %11, %4 ]",
        "call void @llvm.dbg.value(metadata i32 %5, i64 0,",
        "= add nsw i32 %10, 1",
        "= fdiv fast float %17, %14",
        "!DILocation(line: 70000, column: 5,",
        "attributes #0 = { nounwind \"key\"=\"value\" }",
    ] {
        assert!(text.contains(expected), "no `{expected}` in\n{text}");
    }
}

#[test]
fn only_what_is_used_is_written() {
    let mut module = code();
    let bytes = write(&module);
    let unused = module.types.array(F32, 99);
    let unused = module.zero(unused);
    module.md_value(unused);
    assert!(write(&module) == bytes);
}

#[test]
fn cut_bitcode_is_refused() {
    let bytes = write(&debug_information());
    assert!((0..bytes.len()).all(|length| read(&bytes[..length]).is_err()));
}

#[test]
fn damaged_bitcode_is_refused_or_gives_a_module_that_can_be_printed() {
    let mut random = fastrand::Rng::with_seed(1);
    for bytes in [write(&constants()), write(&debug_information())] {
        let is_refused = |_: &u32| {
            let mut damaged = bytes.clone();
            damaged[random.usize(..bytes.len())] ^= 1 << random.u8(..8);
            read(&damaged).map(|module| module.to_string()).is_err()
        };
        assert!((0..1000).filter(is_refused).count() > 300);
    }
}
