//! The names that DXC gives types and variables in a module. Reflection shows them.

use crate::hir::{BufferId, Global, Program};
use crate::types::{Path, PathSegment, Scalar, TemplateArgument, Type, TypeId};

/// `$Globals`
pub(super) const GLOBALS: BufferId = BufferId(0);

/// The name of the IR type of a struct or an object, such as `struct.Light` or `class.Buffer<float>`.
pub fn type_symbol(program: &Program, ty: TypeId) -> String {
    let (is_class, anonymous) = match program.types.get(ty) {
        Type::Struct(id) => (program.types.structs[id].is_class, anonymous_name(program, id.0 as usize)),
        Type::Object(object) => (object.kind.is_template(), None),
        _ => (true, None),
    };
    let name = anonymous.unwrap_or_else(|| type_spelling(program, ty));
    format!("{}.{name}", if is_class { "class" } else { "struct" })
}

/// Structs without a name are `anon`, `anon.0` and so on, in the order of their declarations.
fn anonymous_name(program: &Program, index: usize) -> Option<String> {
    let is_anonymous =
        |&index: &usize| program.types.structs[index].path.segments.last().is_none_or(|last| last.name.is_none());
    is_anonymous(&index).then(|| match (0..index).filter(is_anonymous).count() {
        0 => "anon".to_owned(),
        earlier => format!("anon.{}", earlier - 1),
    })
}

/// The name of a variable that the host gives: with its namespaces, unless it is declared in a buffer.
pub(super) fn uniform_name(program: &Program, global: &Global, buffer: BufferId) -> String {
    let scopes = global.scope.segments.iter().filter(|_| buffer == GLOBALS);
    let scopes = scopes.map(|segment| segment_spelling(program, segment) + "::");
    scopes.chain([program.names[global.name].to_owned()]).collect()
}

fn segment_spelling(program: &Program, segment: &PathSegment) -> String {
    let arguments = segment.template_arguments.iter().map(|&argument| match argument {
        TemplateArgument::Type(ty) => type_spelling(program, ty),
        TemplateArgument::Const(ty) => format!("const {}", type_spelling(program, ty)),
        TemplateArgument::Value(ty, value) if program.types.get(ty) == Type::Scalar(Scalar::Bool) => {
            (value != 0).to_string()
        }
        TemplateArgument::Value(_, value) => value.to_string(),
    });
    instance(segment.name.map_or("(anonymous namespace)", |name| &program.names[name]), arguments)
}

fn instance(template: &str, arguments: impl IntoIterator<Item = String>) -> String {
    let arguments = arguments.into_iter().collect::<Vec<_>>().join(", ");
    match arguments.chars().last() {
        None => template.to_owned(),
        Some('>') => format!("{template}<{arguments} >"),
        Some(_) => format!("{template}<{arguments}>"),
    }
}

/// The type as C++ would write it.
pub fn type_spelling(program: &Program, ty: TypeId) -> String {
    let types = &program.types;
    let path = |path: &Path| {
        path.segments.iter().map(|segment| segment_spelling(program, segment)).collect::<Vec<_>>().join("::")
    };
    match types.get(ty) {
        Type::Scalar(scalar) => scalar_spelling(scalar),
        Type::Vector(scalar, length) => instance("vector", [scalar_spelling(scalar), length.to_string()]),
        Type::Matrix { scalar, rows, columns, .. } => {
            instance("matrix", [scalar_spelling(scalar), rows.to_string(), columns.to_string()])
        }
        Type::Array(element, length) => format!("{} [{}]", type_spelling(program, element), length.unwrap_or(0)),
        Type::Struct(id) => path(&types.structs[id].path),
        Type::Enum(id) => path(&types.enums[id].path),
        Type::Object(object) => {
            let values = object.values[..object.kind.value_parameters().1].iter().map(u32::to_string);
            instance(
                object.kind.name(),
                object.element.map(|element| type_spelling(program, element)).into_iter().chain(values),
            )
        }
        Type::Function(_) => program.type_name(ty),
        Type::Error | Type::Void | Type::String => "void".to_owned(),
    }
}

fn scalar_spelling(scalar: Scalar) -> String {
    match scalar {
        Scalar::I16 => "short",
        Scalar::U16 => "unsigned short",
        Scalar::U32 => "unsigned int",
        Scalar::I64 => "long long",
        Scalar::U64 => "unsigned long long",
        _ => scalar.name(),
    }
    .to_owned()
}
