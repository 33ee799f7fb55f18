//! The names of library functions: Microsoft's C++ mangling, as DXC applies it to HLSL's types.

use crate::hir::{Direction, FunctionId, Modifiers, Program};
use crate::types::{PathSegment, Scalar, TemplateArgument, Type, TypeId};

/// Only the first names, and the first parameter types, can be referred back to by a digit.
const MOST_REFERENCES: usize = 10;

/// The symbol of a function, were it called `name`.
pub fn mangled_name(program: &Program, id: FunctionId, name: &str) -> String {
    let function = &program[id];
    let mut mangler = Mangler::new(program);
    mangler.text.push_str("\x01?");
    if function.template_arguments.is_empty() {
        mangler.name(name);
    } else {
        let instance = mangler.instance(name, &arguments_of(&function.template_arguments));
        mangler.text.push_str(&instance);
    }
    mangler.path(&function.scope.segments);
    let is_const = function.modifiers.contains(Modifiers::CONST);
    mangler.text.push_str(match function.this {
        Some(_) if is_const => "QBA",
        Some(_) => "QAA",
        None if function.modifiers.contains(Modifiers::STATIC) && is_struct(program, &function.scope.segments) => "SA",
        None => "YA",
    });
    match program.types.get(function.result) {
        _ if is_const && function.this.is_none() => mangler.text.push_str("?B"),
        Type::Void | Type::Scalar(_) => {}
        Type::Array(..) => mangler.text.push_str("$$B"),
        _ => mangler.text.push_str("?A"),
    }
    mangler.ty(function.result);

    let mut seen = vec![];
    for (parameter, local) in function.parameters.iter().zip(&function.locals) {
        let is_output = parameter.direction != Direction::In;
        let is_const = local.modifiers.contains(Modifiers::CONST);
        let mut alone = Mangler::new(program);
        alone.parameter(local.ty, is_output, is_const);
        let key = (alone.text, is_output, is_const);
        if let Some(index) = seen.iter().position(|known| *known == key) {
            mangler.text.push_str(&index.to_string());
            continue;
        }
        mangler.parameter(local.ty, is_output, is_const);
        if key.0.len() > 1 && seen.len() < MOST_REFERENCES {
            seen.push(key);
        }
    }
    mangler.text + if function.parameters.is_empty() { "XZ" } else { "@Z" }
}

fn is_struct(program: &Program, scope: &[PathSegment]) -> bool {
    let name = |segment: &PathSegment| segment.name;
    program.types.structs.iter().any(|declared| declared.path.segments.iter().map(name).eq(scope.iter().map(name)))
}

#[derive(Clone, Copy)]
enum Argument {
    Type(TypeId),
    Const(TypeId),
    Scalar(Scalar),
    Value(i64),
}

fn arguments_of(arguments: &[TemplateArgument]) -> Vec<Argument> {
    let argument = |argument: &TemplateArgument| match *argument {
        TemplateArgument::Type(ty) => Argument::Type(ty),
        TemplateArgument::Const(ty) => Argument::Const(ty),
        TemplateArgument::Value(_, value) => Argument::Value(value),
    };
    arguments.iter().map(argument).collect()
}

struct Mangler<'p> {
    program: &'p Program,
    text: String,
    names: Vec<String>,
}

impl<'p> Mangler<'p> {
    fn new(program: &'p Program) -> Self {
        Self { program, text: String::new(), names: vec![] }
    }

    fn name(&mut self, name: &str) {
        self.refer(format!("{name}@"));
    }

    fn refer(&mut self, spelled: String) {
        if let Some(index) = self.names.iter().position(|known| *known == spelled) {
            return self.text.push_str(&index.to_string());
        }
        self.text.push_str(&spelled);
        if self.names.len() < MOST_REFERENCES {
            self.names.push(spelled);
        }
    }

    /// The name of a template's instance, whose references are its own.
    fn instance(&self, template: &str, arguments: &[Argument]) -> String {
        let mut inner = Self { text: "?$".to_owned(), ..Self::new(self.program) };
        inner.name(template);
        for &argument in arguments {
            match argument {
                Argument::Type(ty) => {
                    if matches!(self.program.types.get(ty), Type::Array(..)) {
                        inner.text.push_str("$$B");
                    }
                    inner.ty(ty);
                }
                Argument::Const(ty) => {
                    inner.text.push_str("$$CB");
                    inner.ty(ty);
                }
                Argument::Scalar(scalar) => inner.text.push_str(scalar_code(scalar)),
                Argument::Value(value) => {
                    inner.text.push_str("$0");
                    inner.number(value);
                }
            }
        }
        inner.text + "@"
    }

    fn segment(&mut self, name: &str, arguments: &[Argument]) {
        if arguments.is_empty() { self.name(name) } else { self.refer(self.instance(name, arguments)) }
    }

    /// The segments from the innermost out, and the end of the name.
    fn path(&mut self, segments: &[PathSegment]) {
        for segment in segments.iter().rev() {
            let name = segment.name.map_or("<unnamed-tag>", |name| &self.program.names[name]);
            self.segment(name, &arguments_of(&segment.template_arguments));
        }
        self.text.push('@');
    }

    fn number(&mut self, value: i64) {
        if value < 0 {
            self.text.push('?');
        }
        match value.unsigned_abs() {
            small @ 1..=10 => self.text.push_str(&(small - 1).to_string()),
            large => {
                let digits = format!("{large:x}");
                self.text.extend(digits.chars().filter_map(|digit| Some(char::from(b'A' + digit.to_digit(16)? as u8))));
                self.text.push('@');
            }
        }
    }

    /// An output is a `__restrict` reference, except that structs and arrays are passed by address anyway.
    fn parameter(&mut self, ty: TypeId, is_output: bool, is_const: bool) {
        let types = &self.program.types;
        match types.get(ty) {
            Type::Array(..) => {
                self.dimensions(ty);
                self.text.push_str(if is_const {
                    "$$CB"
                } else if is_output {
                    "$$CA"
                } else {
                    ""
                });
            }
            Type::Object(_) => {}
            _ if is_output && !types.is_aggregate(ty) => self.text.push_str("AIA"),
            _ => {}
        }
        self.ty(types.without_arrays(ty));
    }

    fn dimensions(&mut self, mut ty: TypeId) {
        let mut lengths = vec![];
        while let Type::Array(element, length) = self.program.types.get(ty) {
            lengths.push(length.unwrap_or(0));
            ty = element;
        }
        self.text.push('Y');
        self.number(lengths.len() as i64);
        lengths.into_iter().for_each(|length| self.number(length.into()));
    }

    fn builtin(&mut self, name: &str, arguments: &[Argument]) {
        // `U` is a struct and `V` a class. DXC declares its templates as classes, but for these two.
        let is_struct = arguments.is_empty() || matches!(name, "ConstantBuffer" | "TextureBuffer");
        self.text.push(if is_struct { 'U' } else { 'V' });
        self.segment(name, arguments);
        self.text.push('@');
    }

    fn ty(&mut self, ty: TypeId) {
        let types = &self.program.types;
        let value = |value: u32| Argument::Value(value.into());
        match types.get(ty) {
            Type::Scalar(scalar) => self.text.push_str(scalar_code(scalar)),
            Type::Vector(scalar, length) => self.builtin("vector", &[Argument::Scalar(scalar), value(length)]),
            Type::Matrix { scalar, rows, columns, .. } => {
                self.builtin("matrix", &[Argument::Scalar(scalar), value(rows), value(columns)]);
            }
            Type::Array(..) => {
                self.dimensions(ty);
                self.ty(types.without_arrays(ty));
            }
            Type::Struct(id) => {
                let declared = &types.structs[id];
                self.text.push(if declared.is_class { 'V' } else { 'U' });
                self.path(&declared.path.segments);
            }
            Type::Enum(id) => {
                self.text.push_str("W4");
                self.path(&types.enums[id].path.segments);
            }
            Type::Object(object) => {
                let values = object.values[..object.kind.value_parameters().1].iter().copied().map(value);
                let arguments: Vec<_> = object.element.map(Argument::Type).into_iter().chain(values).collect();
                self.builtin(object.kind.name(), &arguments);
            }
            Type::Function(id) => {
                let signature = types.signature(id);
                self.text.push_str("$$A6A");
                self.ty(signature.result);
                for &(direction, ty) in &signature.parameters {
                    self.parameter(ty, direction != Direction::In, false);
                }
                self.text.push_str(if signature.parameters.is_empty() { "XZ" } else { "@Z" });
            }
            Type::Void | Type::String | Type::Error => self.text.push('X'),
        }
    }
}

fn scalar_code(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "_N",
        Scalar::I16 => "F",
        Scalar::U16 => "G",
        Scalar::I32 => "H",
        Scalar::U32 => "I",
        Scalar::I64 | Scalar::LiteralInt => "_J",
        Scalar::U64 => "_K",
        Scalar::F16 => "$f16@",
        Scalar::F32 => "M",
        Scalar::F64 | Scalar::LiteralFloat => "N",
        Scalar::Half => "$halff@",
        Scalar::Min12Int => "$min12i@",
        Scalar::Min16Int => "$min16i@",
        Scalar::Min16Uint => "$min16ui@",
        Scalar::Min10Float => "$min10f@",
        Scalar::Min16Float => "$min16f@",
        Scalar::PackedI8 => "$i8_4pk@",
        Scalar::PackedU8 => "$ui8_4pk@",
    }
}
