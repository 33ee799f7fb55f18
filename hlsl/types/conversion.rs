//! Which conversions exist.

use super::{Type, TypeId, Types};
use crate::Version;
use crate::builtins::ObjectKind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// As in an assignment or an argument.
    Implicit,
    /// A cast.
    Explicit,
}

/// Equal leaves in a row of a flattened type: a scalar or object type, and how many.
pub(crate) type Run = (TypeId, u64);

/// Flattened types are compared over at most this many runs, and beyond that by their counts alone.
const MOST_RUNS: usize = 4096;

/// The rules of one version of the language. Leaves are interned on the way, so the types can grow.
pub(crate) struct Conversions<'t> {
    pub types: &'t mut Types,
    pub version: Version,
}

impl Conversions<'_> {
    pub fn can_convert(&mut self, from: TypeId, to: TypeId, style: Style) -> bool {
        if self.types.is_same_type(from, to) {
            return true;
        }
        if let (Some((_, source)), Some((_, target))) = (self.types.shape(from), self.types.shape(to)) {
            let needs_cast = self.types.is_scoped_enum(from) || matches!(self.types.get(to), Type::Enum(_));
            return source.converts_to(target) && (style == Style::Explicit || !needs_cast);
        }
        match (self.types.get(from), self.types.get(to)) {
            (_, Type::Void) => style == Style::Explicit,
            (Type::Void | Type::String, _) | (_, Type::String) => false,
            (Type::Object(source), Type::Object(target)) => {
                matches!(source.kind, ObjectKind::HeapEntry { .. }) && target.kind.class().is_some()
            }
            (Type::Array(source, _), Type::Array(target, None))
            | (Type::Array(source, None), Type::Array(target, _)) => self.types.is_same_type(source, target),
            (_, Type::Struct(base)) if self.types.derives_from(from, base) => true,
            (Type::Object(_), Type::Struct(_)) if self.types.struct_in(from).is_some() => false,
            _ => self.can_flatten(from, to, style),
        }
    }

    /// Whether a conversion that involves an array or a struct exists, leaf by leaf.
    fn can_flatten(&mut self, from: TypeId, to: TypeId, style: Style) -> bool {
        let source = self.types.contents(from);
        let target = self.types.contents(to);
        let aggregates = [from, to].map(|ty| self.types.is_aggregate(ty));
        match style {
            Style::Explicit if aggregates == [false; 2] => false,
            // A splat, as in `(Light)0`.
            Style::Explicit if self.types.shape(from).is_some() && source.count() == 1 => target.objects == 0,
            Style::Explicit => source.count() >= target.count() && self.leaves_convert(&[from], to),
            Style::Implicit => {
                aggregates == [true; 2]
                    && !self.needs_cast_for_name(from, to)
                    && source.count() == target.count()
                    && self.runs(&[from]) == self.runs(&[to])
            }
        }
    }

    /// From HLSL 2021 on, equal leaves are not enough to reach a named struct, or to turn one into an array.
    fn needs_cast_for_name(&self, from: TypeId, to: TypeId) -> bool {
        let is_named = |ty| matches!(self.types.get(ty), Type::Struct(id) if self.types.record_name(id).is_some());
        let loses_name = is_named(from) && !matches!(self.types.get(to), Type::Struct(_));
        self.version >= Version::V2021 && (is_named(to) || loses_name)
    }

    /// Whether each leaf of `to` can be set from the leaf of `sources` at its position.
    pub fn leaves_convert(&mut self, sources: &[TypeId], to: TypeId) -> bool {
        if sources.iter().chain([&to]).all(|&ty| self.types.contents(ty).objects == 0) {
            return true;
        }
        let mut given = self.runs(sources).into_iter();
        // The rest of a run that was longer than the last target.
        let mut left = None;
        for (target, mut needed) in self.runs(&[to]) {
            while needed > 0 {
                let Some((source, count)) = left.take().or_else(|| given.next()) else { return true };
                if !self.can_convert(source, target, Style::Explicit) {
                    return false;
                }
                left = (count > needed).then(|| (source, count - needed));
                needed = needed.saturating_sub(count);
            }
        }
        true
    }

    /// The leaves of some types in a row.
    pub fn runs(&mut self, types: &[TypeId]) -> Vec<Run> {
        let mut runs = Vec::new();
        types.iter().for_each(|&ty| self.push_runs(ty, 1, &mut runs));
        runs
    }

    fn push_runs(&mut self, ty: TypeId, times: u64, runs: &mut Vec<Run>) {
        let contents = self.types.contents(ty);
        let (leaf, count) = match (self.types.get(ty), contents.only_scalar()) {
            _ if contents.count() == 0 || runs.len() > MOST_RUNS => return,
            (_, Some(scalar)) if contents.objects == 0 => {
                (self.types.scalar_type(scalar), contents.numbers.saturating_mul(times))
            }
            (Type::Array(element, length), _) => {
                return self.push_runs(element, times.saturating_mul(length.unwrap_or(1).into()), runs);
            }
            (Type::Struct(_), _) => {
                let fields = self.types.fields(ty).iter();
                let fields: Vec<_> = fields.map(|field| (field.ty, field.bit_fields.len().max(1) as u64)).collect();
                for _ in 0..times.min(MOST_RUNS as u64) {
                    fields.iter().for_each(|&(field, count)| self.push_runs(field, count, runs));
                }
                return;
            }
            _ => (self.types.canonical(ty), times),
        };
        match runs.last_mut() {
            Some((last, known)) if *last == leaf => *known = known.saturating_add(count),
            _ => runs.push((leaf, count)),
        }
    }
}
