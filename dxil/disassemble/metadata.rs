//! The text of metadata.

use rustc_hash::FxHashMap;

use super::values::{join, quoted, when};
use crate::debug::dwarf;
use crate::ir::{DebugField, DebugKind, DebugLocation, FieldForm, Metadata, MetadataId, Module};

/// What has a number in the text. An instruction's location has one, though it is no node in bitcode.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Numbered {
    Node(MetadataId),
    Location(DebugLocation),
}

/// The text of a field that is zero or null, if DXC's assembler demands it even so.
fn empty_field(kind: DebugKind, name: &str) -> Option<&'static str> {
    use DebugKind::*;
    match (kind, name) {
        (File, _) | (Enumerator | GlobalVariable, "name") => Some("\"\""),
        (Subrange, "count") | (Enumerator, "value") | (LexicalBlockFile, "discriminator") => Some("0"),
        (DerivedType, "baseType") | (SubroutineType, "types") | (Namespace, "scope") => Some("null"),
        (TemplateType, "type") | (TemplateValue, "value") => Some("null"),
        _ => None,
    }
}

/// Numbers nodes as the text first mentions them, and then defines them.
pub(super) struct MetadataText<'a> {
    module: &'a Module,
    order: Vec<Numbered>,
    numbers: FxHashMap<Numbered, usize>,
}

impl<'a> MetadataText<'a> {
    pub fn new(module: &'a Module) -> Self {
        MetadataText { module, order: Vec::new(), numbers: FxHashMap::default() }
    }

    fn number(&mut self, root: Numbered) -> String {
        let mut stack = vec![root];
        while let Some(item) = stack.pop() {
            if self.numbers.contains_key(&item) {
                continue;
            }
            self.numbers.insert(item, self.order.len());
            self.order.push(item);
            let references: Vec<_> = match item {
                Numbered::Node(id) => self.module[id].references().collect(),
                Numbered::Location(location) => [location.scope].into_iter().chain(location.inlined_at).collect(),
            };
            let is_node = |id: &MetadataId| matches!(self.module[*id], Metadata::Node { .. } | Metadata::Debug { .. });
            stack.extend(references.into_iter().rev().filter(is_node).map(Numbered::Node));
        }
        format!("!{}", self.numbers[&root])
    }

    pub fn location(&mut self, location: DebugLocation) -> String {
        self.number(Numbered::Location(location))
    }

    pub fn reference(&mut self, id: impl Into<Option<MetadataId>>) -> String {
        let Some(id) = id.into() else { return "null".into() };
        match &self.module[id] {
            Metadata::String(bytes) => format!("!{}", quoted(bytes)),
            Metadata::Value(value) => self.module.typed_constant_text(*value),
            Metadata::Node { .. } | Metadata::Debug { .. } => self.number(Numbered::Node(id)),
        }
    }

    /// A line for each node that has a number.
    pub fn definitions(mut self) -> String {
        let lines = std::mem::take(&mut self.order).into_iter().enumerate().map(|(number, item)| {
            let body = match item {
                Numbered::Node(id) => self.body(id),
                Numbered::Location(location) => self.debug_body(DebugKind::Location, &location.fields()),
            };
            format!("!{number} = {body}\n")
        });
        lines.collect()
    }

    pub fn body(&mut self, id: MetadataId) -> String {
        let (distinct, body) = match &self.module[id] {
            Metadata::Node { operands, distinct } => {
                (*distinct, format!("!{{{}}}", join(operands.iter().map(|&operand| self.reference(operand)), ", ")))
            }
            Metadata::Debug { kind, fields, distinct } => (*distinct, self.debug_body(*kind, fields)),
            _ => (false, self.reference(id)),
        };
        format!("{}{body}", when(distinct, "distinct "))
    }

    fn debug_body(&mut self, kind: DebugKind, fields: &[DebugField]) -> String {
        let texts = fields.iter().enumerate().filter_map(|(index, &field)| {
            let value = match (field, kind.form(index)) {
                (DebugField::Number(number), FieldForm::Bool) => (number != 0).to_string(),
                (DebugField::Number(dwarf::OP_BIT_PIECE), _) if kind == DebugKind::Expression && index == 0 => {
                    "DW_OP_bit_piece".into()
                }
                (DebugField::Number(0) | DebugField::Node(None), _) if kind != DebugKind::Expression => {
                    empty_field(kind, kind.fields().get(index)?.0)?.into()
                }
                // An array without a bound has a count of -1.
                (DebugField::Number(count), _) if kind == DebugKind::Subrange && index == 0 => {
                    (count as i64).to_string()
                }
                (DebugField::Number(number), FieldForm::Rotated) => {
                    ((number >> 1) as i64 ^ -((number & 1) as i64)).to_string()
                }
                (DebugField::Number(number), form) => dwarf::name(form, number).map_or(number.to_string(), Into::into),
                (DebugField::Node(node), _) => match node.and_then(|id| self.module.md_as_bytes(id)) {
                    Some(text) => quoted(text),
                    None => self.reference(node),
                },
            };
            Some(kind.fields().get(index).map_or(value.clone(), |(name, _)| format!("{name}: {value}")))
        });
        format!("!{}({})", kind.text(), join(texts, ", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::debug_node;

    #[test]
    fn empty_fields_are_left_out_unless_the_assembler_demands_them() {
        let mut module = Module::default();
        let nodes = [
            (debug_node!(module, File { filename: "a" }), r#"!DIFile(filename: "a", directory: "")"#),
            (debug_node!(module, Enumerator { name: "A" }), r#"!DIEnumerator(value: 0, name: "A")"#),
            (debug_node!(module, Subrange { count: u64::MAX }), "!DISubrange(count: -1)"),
            (debug_node!(module, SubroutineType {}), "!DISubroutineType(types: null)"),
        ];
        for (node, text) in nodes {
            assert_eq!(MetadataText::new(&module).body(node), text);
        }
    }
}
