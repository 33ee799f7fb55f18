//! Decides which of the declarations that were checked later compiles may omit.

use super::Omittable;
use super::prefix::{Boundary, Key};
use crate::ast::{Attribute, BaseType, Decl};
use crate::attribute::AttributeKind;
use crate::parse::Extent;
use crate::{CheckOptions, Interner, Symbol, Token, sym};

/// A declaration that has one of these after its first token may reach beyond its own name. It may declare a type
/// around itself, name or number an unnamed struct, or change how the `<` after some member is parsed.
const FAR_REACHING: [Symbol; 7] =
    [sym::STRUCT, sym::CLASS, sym::INTERFACE, sym::ENUM, sym::TYPEDEF, sym::USING, sym::TEMPLATE];

/// Those of the `inert` declarations that end at an `unknown` boundary and can be omitted, each with its methods.
pub(super) fn omittable(
    tokens: &[Token],
    inert: &[Extent],
    unknown: &[Boundary],
    names: &Interner,
    options: &CheckOptions,
) -> Vec<(Key, Box<[Omittable]>)> {
    let rules = Rules { tokens, names, is_library: options.entry.is_none(), dispatch_mesh: names.get("DispatchMesh") };
    let learn = |outer: &Extent| {
        let at = unknown.binary_search_by_key(&outer.tokens.end, |boundary| boundary.position).ok()?;
        let own = rules.omittable(outer).filter(|_| rules.keeps_to_itself(outer))?;
        let methods = outer.members.iter().filter(|member| matches!(member.declaration, Decl::Function(_)));
        let methods = methods.filter_map(|method| rules.omittable(method));
        Some((unknown[at].key, std::iter::once(own).chain(methods).collect()))
    };
    inert.iter().filter_map(learn).collect()
}

struct Rules<'r> {
    tokens: &'r [Token],
    names: &'r Interner,
    is_library: bool,
    dispatch_mesh: Option<Symbol>,
}

impl Rules<'_> {
    /// `None` unless the name is one that its uses must spell, which an operator's is not.
    fn omittable(&self, extent: &Extent) -> Option<Omittable> {
        let name = extent.declaration.sole_name()?;
        let is_spelled = self.tokens.get(name.position.0 as usize)?.is_word(name.symbol);
        is_spelled.then(|| Omittable { tokens: extent.tokens.clone(), name: name.position.0 })
    }

    fn keeps_to_itself(&self, extent: &Extent) -> bool {
        let tokens = &self.tokens[extent.tokens.start as usize..extent.tokens.end as usize];
        // A call of `DispatchMesh` decides the layout of a groupshared payload, whether or not it is reached.
        let counts_unused = |token: &Token| token.symbol == sym::EXPORT || Some(token.symbol) == self.dispatch_mesh;
        let is_struct = |declaration| match declaration {
            Decl::Variables(it) => matches!(it.specifier.base, BaseType::Record(_)) && it.declarators.is_empty(),
            _ => false,
        };
        let after_keyword = &tokens[usize::from(is_struct(extent.declaration))..];
        !after_keyword.iter().any(|token| FAR_REACHING.contains(&token.symbol) || counts_unused(token))
            && !extent.members.iter().chain([extent]).any(|it| self.concerns_interface(it.declaration))
    }

    /// Whether the check of the interface looks at a function even if it is not compiled.
    fn concerns_interface(&self, declaration: Decl) -> bool {
        let is_stage =
            |it: &Attribute| AttributeKind::named(&self.names[it.name.symbol]) == Some(AttributeKind::Shader);
        match declaration {
            Decl::Function(function) => function.attributes.iter().any(|it| self.is_library || is_stage(it)),
            Decl::Group(group) => group.iter().any(|&member| self.concerns_interface(member)),
            _ => false,
        }
    }
}
