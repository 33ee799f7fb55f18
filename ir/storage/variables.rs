//! Gives a variable another type of the same bytes. Pointers have no types, so its users need not change.

use crate::ffi::{Builder, Module, Type, TypeKind, Value};

/// Whether `ty` is, or has inside it, a scalar that `matches`.
pub fn holds(ty: Type, matches: &impl Fn(Type) -> bool) -> bool {
    match ty.kind() {
        TypeKind::Array(element, _) | TypeKind::Vector(element, _) => holds(element, matches),
        TypeKind::Struct => ty.members().any(|field| holds(field, matches)),
        _ => matches(ty),
    }
}

/// Replaces an alloca or a global by an array of `element`. Fails if the bytes of an initialiser are not known.
pub fn retype<'a>(module: &'a Module, variable: Value<'a>, element: Type<'a>) -> Option<Value<'a>> {
    let layout = module.layout();
    let old = variable.allocated_type()?;
    let size = layout.size_of(element);
    let ty = element.array(layout.size_of(old).div_ceil(size));
    let new = if variable.is_instruction() {
        let new = Builder::before(variable).alloca(ty);
        new.set_operand(0, variable.operand(0).is_constant().then(|| variable.operand(0))?);
        new
    } else {
        let contents = |old: Value| {
            if old.is_undef() || old.is_zero() {
                return Some(if old.is_zero() { ty.zero() } else { ty.undef() });
            }
            let elements = (0..ty.member_count()).map(|index| module.fold_load(old, element, (index * size) as i64));
            Some(ty.const_aggregate(&elements.collect::<Option<Vec<_>>>()?))
        };
        let initializer = match variable.initializer() {
            Some(old) => Some(contents(old)?),
            None => None,
        };
        let TypeKind::Pointer(space) = variable.ty().kind() else { return None };
        let new = module.add_global("", ty, space, variable.linkage(), initializer);
        new.set_read_only(variable.is_read_only());
        new
    };
    let name = variable.name().to_owned();
    new.set_alignment(variable.alignment().max(layout.alignment_of(old)).max(layout.alignment_of(element)));
    variable.replace_with(new);
    new.set_name(&name);
    Some(new)
}
