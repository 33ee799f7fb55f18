//! Narrows many overloads or partial specializations down to those that can fit, so that a use need not try them all.
//!
//! Many parameters take nothing but one struct, the instances of one template or the like. Each declaration is filed
//! under one such demand, and arguments look only under what they offer. This is a discrimination tree of one level.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Checker;
use super::record::State;
use super::scope::Entity;
use super::template::TemplateId;
use super::term::Term;
use crate::Version;
use crate::builtins::ObjectKind;
use crate::hir::{Direction, Function};
use crate::types::{EnumId, Scalar, StructId, TemplateArgument, Type, TypeId};

/// Something that a parameter demands, and an argument offers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Tag {
    /// Being this struct, deriving from it, or being a buffer of it.
    Struct(StructId),
    Enum(EnumId),
    /// Being an instance of this template, or deriving from one.
    Template(TemplateId),
    /// The low bits of an integer, which no conversion to another integer changes.
    Value(u16),
    /// Needing no conversion: being so many of this struct, or without one so many numbers.
    Exactly(u32, Option<StructId>),
}

/// Which functions a sieve lets through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    /// Those that may take the arguments at no cost. This also tells apart arrays, long vectors, and structs that
    /// convert to one another.
    Exact,
    /// Those that may take them at all.
    Convertible,
}

/// What a declaration demands, by parameter.
pub(super) type Demands = SmallVec<[Option<Tag>; 4]>;

/// What one argument offers; `None` if it may meet any demand.
pub(super) type Offer = Option<SmallVec<[Tag; 2]>>;

/// The offers that meet just these demands, which find the earlier declarations of the same thing.
pub(super) fn same_as(demands: &Demands) -> Vec<Offer> {
    demands.iter().map(|&demand| Some(demand.into_iter().collect())).collect()
}

/// An index of declarations, which it knows by their order.
#[derive(Clone, Default)]
pub(super) struct Sieve {
    count: u32,
    undemanding: Vec<u32>,
    by_parameter: Vec<FxHashMap<Tag, Vec<u32>>>,
}

impl Sieve {
    /// How many declarations it has.
    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// Files the next declaration under the demand that it shares with the fewest others.
    pub fn push(&mut self, demands: &Demands) {
        self.by_parameter.resize_with(self.by_parameter.len().max(demands.len()), Default::default);
        let made = demands.iter().enumerate().filter_map(|(parameter, &demand)| Some((parameter, demand?)));
        let rarest = made.min_by_key(|(parameter, tag)| self.by_parameter[*parameter].get(tag).map_or(0, Vec::len));
        match rarest {
            Some((parameter, tag)) => self.by_parameter[parameter].entry(tag).or_default().push(self.count),
            None => self.undemanding.push(self.count),
        }
        self.count += 1;
    }

    /// Those that arguments with these offers may fit, in order. A parameter without an argument may have a default.
    pub fn candidates(&self, offers: &[Offer]) -> Vec<u32> {
        let mut found = self.undemanding.clone();
        for (parameter, filed) in self.by_parameter.iter().enumerate() {
            match offers.get(parameter) {
                Some(Some(tags)) => found.extend(tags.iter().filter_map(|tag| filed.get(tag)).flatten()),
                _ => found.extend(filed.values().flatten()),
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}

impl Checker<'_> {
    /// The demands by which a redeclaration is found.
    pub(super) fn demands_of_function(&self, function: &Function) -> Demands {
        self.demands_for_fit(function, Fit::Exact)
    }

    pub(super) fn demands_for_fit(&self, function: &Function, fit: Fit) -> Demands {
        let parameters = function.parameters.iter().zip(&function.locals);
        let demand = |direction, ty| match fit {
            Fit::Exact => self.exact_tag(ty).or_else(|| self.demand_of_type(ty)),
            Fit::Convertible if direction == Direction::Out => self.demand_of_output(ty),
            Fit::Convertible => self.demand_of_type(ty),
        };
        parameters.map(|(parameter, local)| demand(parameter.direction, local.ty)).collect()
    }

    /// Two types that have such a tag convert at no cost only if it is the same.
    fn exact_tag(&self, mut ty: TypeId) -> Option<Tag> {
        let mut count = 1u32;
        loop {
            match self.kind(ty) {
                Type::Array(element, length) => {
                    count = count.wrapping_mul(length.unwrap_or(0));
                    ty = element;
                }
                Type::Struct(id) => return Some(Tag::Exactly(count, Some(id))),
                Type::Enum(_) => return None,
                _ => {
                    let (_, shape) = self.program.types.shape(ty)?;
                    return Some(Tag::Exactly(count.wrapping_mul(shape.count()), None));
                }
            }
        }
    }

    /// What an argument of a call offers.
    pub(super) fn offer_for_fit(&self, ty: TypeId, fit: Fit) -> Offer {
        let offer = self.offer_of(TemplateArgument::Type(ty));
        match (fit, self.kind(ty), offer) {
            (Fit::Convertible, _, offer) => offer,
            // An unnamed struct may meet any demand, but only its own at no cost.
            (Fit::Exact, Type::Struct(id), None) => Some(self.lineage_tags(id).chain(self.exact_tag(ty)).collect()),
            (Fit::Exact, _, offer) => Some(offer?.into_iter().chain(self.exact_tag(ty)).collect()),
        }
    }

    /// Of the parameters of a function template, or of the arguments of a partial specialization.
    pub(super) fn demands_of_form(&self, form: &Term) -> Demands {
        match form {
            Term::Function(_, parameters) => {
                let demand = |(direction, term): &_| self.demand_of_term(term).filter(|_| *direction != Direction::Out);
                parameters.iter().map(demand).collect()
            }
            Term::Instance(_, arguments) => arguments.iter().map(|term| self.demand_of_term(term)).collect(),
            _ => Demands::new(),
        }
    }

    fn demand_of_term(&self, term: &Term) -> Option<Tag> {
        match *term {
            Term::Known(TemplateArgument::Value(_, value)) => Some(Tag::Value(value as u16)),
            Term::Known(argument) => self.demand_of_type(argument.as_type()?),
            Term::Instance(ref template, _) => {
                let Term::Known(TemplateArgument::Type(passed)) = **template else { return None };
                let Entity::Template(template) = self.passed_template(passed)? else { return None };
                Some(Tag::Template(template))
            }
            _ => None,
        }
    }

    fn demand_of_type(&self, ty: TypeId) -> Option<Tag> {
        let types = &self.program.types;
        match types.get(ty) {
            Type::Enum(id) => Some(Tag::Enum(id)),
            // Any other struct takes whatever has the same leaves.
            Type::Struct(id) if self.options.version >= Version::V2021 => {
                types.record_name(id).map(|_| Tag::Struct(id))
            }
            Type::Object(object) => types.struct_in(object.element?).map(Tag::Struct),
            _ => None,
        }
    }

    /// The argument for an `out` struct can also be one of its bases, so the two share only the last base.
    fn demand_of_output(&self, ty: TypeId) -> Option<Tag> {
        let Type::Struct(id) = self.kind(ty) else { return None };
        let has_known_bases = self.records[id].state == State::Complete;
        self.demand_of_type(ty).filter(|_| has_known_bases)?;
        self.program.types.lineage(id).last().map(Tag::Struct)
    }

    pub(super) fn offer_of(&self, argument: TemplateArgument) -> Offer {
        let types = &self.program.types;
        let ty = match argument {
            TemplateArgument::Type(ty) | TemplateArgument::Const(ty) => ty,
            // Any number but zero is written for `true`.
            TemplateArgument::Value(ty, _) if matches!(types.shape(ty), Some((Scalar::Bool, _))) => return None,
            TemplateArgument::Value(_, value) => return Some([Tag::Value(value as u16)].into_iter().collect()),
        };
        let class = match types.get(ty) {
            Type::Enum(id) => return Some([Tag::Enum(id)].into_iter().collect()),
            Type::Object(object) if matches!(object.kind, ObjectKind::HeapEntry { .. }) => return None,
            // It takes the value of any `out` struct that has the same leaves.
            Type::Struct(id) if types.record_name(id).is_none() => return None,
            Type::Object(object) => object.element,
            _ => Some(ty),
        };
        let class = class.and_then(|ty| types.struct_in(ty));
        Some(class.into_iter().flat_map(|id| self.lineage_tags(id)).collect())
    }

    /// For a struct and each of its bases: being that, and being an instance of its template.
    fn lineage_tags(&self, id: StructId) -> impl Iterator<Item = Tag> {
        self.program.types.lineage(id).flat_map(|id| {
            let template = self.records[id].origin.as_ref().map(|origin| Tag::Template(origin.template));
            [Tag::Struct(id)].into_iter().chain(template)
        })
    }
}
