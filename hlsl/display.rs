//! Types and functions as messages spell them.

use crate::hir::{Direction, FunctionId, Program};
use crate::types::{Path, TemplateArgument, Type, TypeId};

/// Template arguments nested deeper than this are left out, since a name can double with each level.
const DEEPEST_ARGUMENTS: u32 = 4;

impl Program {
    /// A type as HLSL spells it.
    pub fn type_name(&self, ty: TypeId) -> String {
        self.spell(ty, 0)
    }

    /// A function's name and parameter types.
    pub fn signature(&self, id: FunctionId) -> String {
        let function = &self[id];
        let parameters = function.parameters.iter().zip(&function.locals).map(|(parameter, local)| {
            let direction = match parameter.direction {
                Direction::In => "",
                Direction::Out => "out ",
                Direction::InOut => "inout ",
                Direction::Place => "groupshared ",
            };
            format!("{direction}{}", self.type_name(local.ty))
        });
        let name = &self.names[function.name];
        let arguments = self.spell_arguments(&function.template_arguments, 0);
        format!("{name}{arguments}({})", parameters.collect::<Vec<_>>().join(", "))
    }

    fn spell(&self, ty: TypeId, depth: u32) -> String {
        match self.types.get(ty) {
            Type::Error => "<error>".to_owned(),
            Type::Void => "void".to_owned(),
            Type::String => "string".to_owned(),
            Type::Scalar(scalar) => scalar.name().to_owned(),
            Type::Vector(scalar, length @ 5..) => format!("vector<{}, {length}>", scalar.name()),
            Type::Vector(scalar, length) => format!("{}{length}", scalar.name()),
            Type::Matrix { scalar, rows, columns, .. } => format!("{}{rows}x{columns}", scalar.name()),
            Type::Array(..) => {
                let mut name = self.spell(self.types.without_arrays(ty), depth);
                let mut rest = ty;
                while let Type::Array(element, length) = self.types.get(rest) {
                    name += &length.map_or("[]".to_owned(), |length| format!("[{length}]"));
                    rest = element;
                }
                name
            }
            Type::Struct(id) => self.spell_path(&self.types.structs[id].path, depth),
            Type::Enum(id) => self.spell_path(&self.types.enums[id].path, depth),
            Type::Object(object) => {
                let values = object.values.iter().filter(|&&value| value != 0);
                let values = values.map(|&value| TemplateArgument::Value(ty, value.into()));
                let arguments: Vec<_> = object.element.map(TemplateArgument::Type).into_iter().chain(values).collect();
                format!("{}{}", object.kind.name(), self.spell_arguments(&arguments, depth))
            }
            Type::Function(_) if depth >= DEEPEST_ARGUMENTS => "...".to_owned(),
            Type::Function(id) => {
                let signature = self.types.signature(id);
                let parameters: Vec<_> =
                    signature.parameters.iter().map(|&(_, ty)| self.spell(ty, depth + 1)).collect();
                format!("{}({})", self.spell(signature.result, depth + 1), parameters.join(", "))
            }
        }
    }

    fn spell_path(&self, path: &Path, depth: u32) -> String {
        let segments = path.segments.iter().map(|segment| {
            let name = segment.name.map_or("(unnamed)", |name| &self.names[name]);
            format!("{name}{}", self.spell_arguments(&segment.template_arguments, depth))
        });
        segments.collect::<Vec<_>>().join("::")
    }

    fn spell_arguments(&self, arguments: &[TemplateArgument], depth: u32) -> String {
        let spell = |argument: &TemplateArgument| match *argument {
            TemplateArgument::Type(ty) => self.spell(ty, depth + 1),
            TemplateArgument::Const(ty) => format!("const {}", self.spell(ty, depth + 1)),
            TemplateArgument::Value(_, value) => value.to_string(),
        };
        match arguments {
            [] => String::new(),
            _ if depth >= DEEPEST_ARGUMENTS => "<...>".to_owned(),
            _ => format!("<{}>", arguments.iter().map(spell).collect::<Vec<_>>().join(", ")),
        }
    }
}
