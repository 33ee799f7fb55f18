//! A module in LLVM 3.7's text form.

use std::fmt;

use rustc_hash::FxHashSet;

use super::function::FunctionText;
use super::metadata::MetadataText;
use super::values::{address_space, identifier, join, quoted, when};
use crate::bitcode::Numbering;
use crate::ir::{Attribute, Function, GlobalId, InstructionId, Linkage, Module, TRIPLE, TypeId, Value};

fn attribute(attribute: &Attribute) -> String {
    match attribute {
        Attribute::Keyword(keyword) => keyword.text().into(),
        Attribute::Align(bytes) => format!("align {bytes}"),
        Attribute::Dereferenceable(bytes) => format!("dereferenceable({bytes})"),
        Attribute::String(key, value) if value.is_empty() => quoted(key.as_bytes()),
        Attribute::String(key, value) => format!("{}={}", quoted(key.as_bytes()), quoted(value.as_bytes())),
    }
}

/// Each attribute after a space.
fn spaced<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> String {
    attributes.into_iter().map(|item| format!(" {}", attribute(item))).collect()
}

fn linkage(linkage: Linkage) -> String {
    if linkage == Linkage::External { String::new() } else { format!(" {}", linkage.text()) }
}

impl Module {
    /// One instruction, as a disassembly shows it.
    pub fn instruction_text(&self, function: &Function, id: InstructionId) -> String {
        FunctionText::new(self, function).instruction(id, &mut MetadataText::new(self))
    }

    /// In the order of first mention, and wholes before their parts.
    fn types_in_use(&self) -> Vec<TypeId> {
        let code = self.functions.iter().flat_map(|function| {
            let mentioned = function.instructions.iter().flat_map(|instruction| {
                let constants = instruction.operands.iter().filter_map(|&operand| self.as_constant(operand));
                [instruction.ty].into_iter().chain(constants.map(|constant| constant.ty))
            });
            [function.ty].into_iter().chain(mentioned)
        });
        let numbering = Numbering::new(self);
        let described = numbering.metadata.iter().filter_map(|&node| self.constant_type(self.md_as_value(node)?));
        let mut order = Vec::new();
        let mut seen = FxHashSet::default();
        for root in self
            .globals
            .iter()
            .map(|global| global.ty)
            .chain(code)
            .chain(described)
            .chain(numbering.types.iter().copied())
        {
            let mut pending = Vec::from_iter(seen.insert(root).then_some(root));
            while let Some(ty) = pending.pop() {
                order.push(ty);
                let parts: Vec<_> = self.types[ty].parts().collect();
                pending.extend(parts.into_iter().rev().filter(|&part| seen.insert(part)));
            }
        }
        order
    }

    fn global_text(&self, id: GlobalId) -> String {
        let global = &self[id];
        let mut text = format!(
            "{} ={}{}{} {} {}",
            self.constant_text(Value::Global(id)),
            if global.initializer.is_none() { " external".into() } else { linkage(global.linkage) },
            when(global.unnamed_address, " unnamed_addr"),
            address_space(global.address_space),
            if global.constant { "constant" } else { "global" },
            self.type_text(global.ty),
        );
        text.extend(global.initializer.map(|initializer| format!(" {}", self.constant_text(initializer))));
        text.extend((global.align != 0).then(|| format!(", align {}", global.align)));
        text
    }

    fn prototype_text(&self, function: &Function) -> String {
        let (result, parameters) = self.types.signature(function.ty);
        let parameters = parameters.iter().enumerate().map(|(index, &ty)| {
            self.type_text(ty) + &spaced(function.attributes.parameters.get(index).into_iter().flatten())
        });
        format!(
            "{}{}{} {} @{}({})",
            if function.is_declaration() { "declare" } else { "define" },
            linkage(function.linkage),
            spaced(&function.attributes.result),
            self.type_text(result),
            identifier(&function.name),
            join(parameters, ", "),
        )
    }
}

/// Writes lines after a blank one, if there are any.
fn paragraph(out: &mut fmt::Formatter, lines: impl IntoIterator<Item = String>) -> fmt::Result {
    let text = join(lines, "\n");
    if text.is_empty() { Ok(()) } else { writeln!(out, "\n{text}") }
}

impl fmt::Display for Module {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut metadata = MetadataText::new(self);
        let named = self.named_metadata.iter().map(|(name, nodes)| {
            format!("!{name} = !{{{}}}", join(nodes.iter().map(|&node| metadata.reference(node)), ", "))
        });
        let named: Vec<_> = named.collect();

        writeln!(out, "target datalayout = \"{}\"\ntarget triple = \"{TRIPLE}\"", self.data_layout())?;
        let structs = self.types_in_use().into_iter().filter(|&ty| self.types.name(ty).is_some());
        paragraph(out, structs.map(|ty| format!("{} = type {}", self.type_text(ty), self.struct_body(ty))))?;
        paragraph(out, (0..self.globals.len()).map(|index| self.global_text(GlobalId::new(index))))?;

        let mut groups = Vec::new();
        for function in &self.functions {
            let attributes = &function.attributes.function;
            let keywords = spaced(attributes.iter().filter(|it| !matches!(it, Attribute::String(..))));
            writeln!(out)?;
            if !keywords.is_empty() {
                writeln!(out, "; Function Attrs:{keywords}")?;
            }
            write!(out, "{}", self.prototype_text(function))?;
            if !attributes.is_empty() {
                let number = groups.iter().take_while(|&&group| group != attributes).count();
                groups.extend((number == groups.len()).then_some(attributes));
                write!(out, " #{number}")?;
            }
            if !function.is_declaration() {
                write!(out, " {{\n{}}}", FunctionText::new(self, function).body(&mut metadata))?;
            }
            writeln!(out)?;
        }
        paragraph(
            out,
            (0..).zip(groups).map(|(number, group)| format!("attributes #{number} = {{{} }}", spaced(group))),
        )?;
        paragraph(out, named)?;
        write!(out, "\n{}", metadata.definitions())
    }
}
