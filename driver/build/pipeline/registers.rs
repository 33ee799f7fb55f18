//! Finds the registers at which two stages expect different resources, and would get the same one.

use dxil::program::{ResourceClass, ResourceKind};
use dxil::reflect::{Layout, Member, Shape};
use dxil::root_signature::RootSignature;

use super::mismatch::{Allowance, Declaration, Mismatch, Verdict};
use super::shader::{Bound, Shader};

/// A resource, and the stage that uses it.
#[derive(Clone, Copy)]
struct Use<'a> {
    position: usize,
    shader: &'a Shader,
    bound: &'a Bound,
}

/// Without a root signature that says otherwise, a register is taken to be one for all stages.
pub(super) fn check(stages: &[&Shader], root_signature: Option<&RootSignature>) -> Vec<Mismatch> {
    let mut uses = Vec::new();
    for (position, &shader) in stages.iter().enumerate() {
        uses.extend(shader.resources.iter().map(|bound| Use { position, shader, bound }));
    }
    let mut found = Vec::new();
    for &later in &uses {
        let earlier = uses.iter().take_while(|earlier| earlier.position < later.position);
        found.extend(earlier.filter_map(|&earlier| clash(earlier, later, root_signature)));
    }
    found
}

fn clash(earlier: Use, later: Use, root_signature: Option<&RootSignature>) -> Option<Mismatch> {
    let register = common_register(earlier.bound, later.bound)?;
    let class = later.bound.resource.properties.class;
    let space = later.bound.resource.binding.space;
    if root_signature.is_some_and(|it| !it.is_shared(class, space, register)) {
        return None;
    }
    let difference = difference(earlier.bound, later.bound)?;
    let [here, there] = [later, earlier].map(|it| it.shader.title());
    let [name, other_name] = [later, earlier].map(|it| &it.bound.resource.name);
    let place = format!("{}{register} in space {space}", class.register_letter());
    let text = match &difference {
        _ if name != other_name => format!("{place} is `{name}` in {here}, but `{other_name}` in {there}"),
        Difference::Variable(variable) => {
            format!("`{name}` at {place} has another layout in {here} than in {there}, from `{variable}` on")
        }
        _ => format!("`{name}` at {place} has another type in {here} than in {there}"),
    };
    let advice = match root_signature {
        _ if name == other_name && name != "$Globals" => "declare it once, in a file that both stages include",
        Some(_) => "the root signature gives all stages the same descriptor there",
        None => "if the stages have registers of their own, name a `root_signature` or set `separate_registers = true`",
    };
    let site = |it: Use| (it.position, Declaration::Resource(class, it.bound.id));
    let mut mismatch = Mismatch::new(site(later), text).against(site(earlier), format!("{there}'s resource"));
    if matches!(difference, Difference::Name) {
        // Engines bind by register, and each shader calls what it finds there as it likes.
        mismatch.allowance = Allowance { in_one_file: Verdict::Accepted, in_two_files: Verdict::Accepted };
    } else if root_signature.is_none() && name != other_name {
        // Whoever writes one register twice in a file most likely binds it for each stage.
        let is_plain = is_named_for_stage(earlier) && is_named_for_stage(later);
        mismatch.allowance.in_one_file = if is_plain { Verdict::Accepted } else { Verdict::Warning };
    }
    Some(mismatch.advise(advice))
}

/// As in `VSConstants` and `PSConstants`.
fn is_named_for_stage(Use { shader, bound, .. }: Use) -> bool {
    shader.stage().prefix().is_some_and(|prefix| bound.resource.name.starts_with(&prefix.to_uppercase()))
}

/// The first register that both resources take.
fn common_register(first: &Bound, second: &Bound) -> Option<u32> {
    let [one, other] = [first, second].map(|bound| bound.resource.binding);
    let is_same_space = first.resource.properties.class == second.resource.properties.class && one.space == other.space;
    // Unbounded arrays are views of a whole descriptor heap, which are laid over one another on purpose.
    let are_views = one.is_unbounded() && other.is_unbounded();
    let register = one.register.max(other.register);
    (is_same_space && !are_views && register <= one.last_register().min(other.last_register())).then_some(register)
}

enum Difference<'a> {
    /// Only the names differ.
    Name,
    Type,
    /// The first of the second buffer's variables that lies over another of the first's.
    Variable(&'a str),
}

/// `None` if both are declarations of one resource.
fn difference<'a>(first: &Bound, second: &'a Bound) -> Option<Difference<'a>> {
    let [one, other] = [first, second].map(|bound| &bound.resource);
    if one.properties.class == ResourceClass::ConstantBuffer {
        let earlier = variables(first);
        let later = variables(second);
        let clash = later.iter().find(|variable| earlier.iter().any(|other| clashes(variable, other)));
        // The name of a cbuffer means nothing to the code, so one with the same variables is the same.
        let has_common_variable = later.iter().any(|variable| earlier.iter().any(|other| overlaps(variable, other)));
        return match clash {
            Some(variable) if !variable.name.is_empty() => Some(Difference::Variable(&variable.name)),
            None if one.name == other.name || has_common_variable => None,
            _ => Some(Difference::Type),
        };
    }
    let has_same_elements = match (&first.layout, &second.layout) {
        (Some(one), Some(other)) if first.resource.properties.kind == ResourceKind::StructuredBuffer => {
            is_same(one, other)
        }
        // A stage may read fewer channels of a texture than another.
        _ => one.properties.component.is_float() == other.properties.component.is_float(),
    };
    let view = |resource: &dxil::program::Resource| (resource.properties.kind, resource.properties.comparison);
    if view(one) != view(other) || !has_same_elements {
        return Some(Difference::Type);
    }
    (one.name != other.name).then_some(Difference::Name)
}

/// The variables of a cbuffer, or the members of a `ConstantBuffer`'s struct.
fn variables(buffer: &Bound) -> &[Member] {
    fn members(layout: &Layout) -> Option<&[Member]> {
        if let Shape::Struct { members, .. } = &layout.shape { Some(members) } else { None }
    }
    match buffer.layout.as_ref().and_then(members).unwrap_or_default() {
        all @ [only] if only.offset == 0 => members(&only.layout).unwrap_or(all),
        all => all,
    }
}

fn overlaps(one: &Member, other: &Member) -> bool {
    one.offset < other.offset + other.layout.size && other.offset < one.offset + one.layout.size
}

/// A stage may declare only some of a buffer's variables, but those it must declare alike.
fn clashes(one: &Member, other: &Member) -> bool {
    // A word of bit-fields has no name.
    let is_namesake = one.name == other.name && !one.name.is_empty();
    (is_namesake || overlaps(one, other)) && !is_same_member(one, other)
}

fn is_same_member(one: &Member, other: &Member) -> bool {
    (&one.name, one.offset, &one.bit_fields) == (&other.name, other.offset, &other.bit_fields)
        && is_same(&one.layout, &other.layout)
}

/// Equality, but for the names of structs.
fn is_same(one: &Layout, other: &Layout) -> bool {
    one.size == other.size
        && match (&one.shape, &other.shape) {
            (Shape::Struct { members: one, .. }, Shape::Struct { members: other, .. }) => {
                one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_same_member(one, other))
            }
            (Shape::Array { element: one, .. }, Shape::Array { element: other, .. }) => is_same(one, other),
            (one, other) => one == other,
        }
}
