//! Gives each struct in the resources a name of its own.
//!
//! A module tells structs apart by their names and their members' types alone, and has one annotation for each. Two
//! that agree in those would share their members' names, signs and orientations in reflection.

use std::sync::Arc;

use dxil::program::{DataType, ResourceKind, Resources, StructLayout};
use rustc_hash::FxHashMap;

/// A later struct of a name gets a number after it, as in DXC.
pub fn distinguish_structs(resources: &mut Resources) {
    let mut names = Names::default();
    for resource in resources.iter_mut() {
        match (resource.properties.kind, &mut resource.contents) {
            (ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer, Some(DataType::Struct(variables))) => {
                let variables = Arc::make_mut(variables);
                variables.fields.iter_mut().for_each(|field| names.visit(&mut field.ty));
                // Even equal buffers differ in which variables are used.
                variables.name = names.claim(&variables.name, None);
                resource.type_name.clone_from(&variables.name);
            }
            (kind, Some(element)) => {
                names.visit(element);
                if kind == ResourceKind::StructuredBuffer {
                    resource.type_name = names.claim(&resource.type_name, Some(element.clone()));
                }
            }
            (_, None) => {}
        }
    }
}

#[derive(Default)]
struct Names {
    /// What each name stands for; none if nothing may share it.
    owners: FxHashMap<String, Option<DataType>>,
    /// For each name that was asked for twice, those that were given in its place.
    substitutes: FxHashMap<String, Vec<String>>,
    next_number: u32,
    /// Each struct as it was, which keeps its address from being reused, and as it is now.
    visited: FxHashMap<*const StructLayout, [Arc<StructLayout>; 2]>,
}

impl Names {
    fn visit(&mut self, ty: &mut DataType) {
        match ty {
            DataType::Array(element, _) => self.visit(element),
            DataType::Struct(layout) => *layout = self.structure(layout),
            _ => {}
        }
    }

    fn structure(&mut self, original: &Arc<StructLayout>) -> Arc<StructLayout> {
        if let Some([_, known]) = self.visited.get(&Arc::as_ptr(original)) {
            return Arc::clone(known);
        }
        let mut layout = Arc::clone(original);
        for (index, field) in original.fields.iter().enumerate().filter(|(_, field)| field.ty.component().is_none()) {
            let mut ty = field.ty.clone();
            self.visit(&mut ty);
            if ty != field.ty {
                Arc::make_mut(&mut layout).fields[index].ty = ty;
            }
        }
        let name = self.claim(&original.name, Some(DataType::Struct(Arc::clone(&layout))));
        if name != original.name {
            Arc::make_mut(&mut layout).name = name;
        }
        self.visited.insert(Arc::as_ptr(original), [Arc::clone(original), Arc::clone(&layout)]);
        layout
    }

    /// The name that `owner` gets when it asks for `wanted`.
    fn claim(&mut self, wanted: &str, owner: Option<DataType>) -> String {
        let substitutes = self.substitutes.get(wanted).into_iter().flatten().map(String::as_str);
        let is_own = |name: &&str| owner.is_some() && self.owners.get(*name) == Some(&owner);
        if let Some(name) = std::iter::once(wanted).chain(substitutes).find(is_own) {
            return name.to_owned();
        }
        let mut name = wanted.to_owned();
        while self.owners.contains_key(&name) {
            name = format!("{wanted}.{}", self.next_number);
            self.next_number += 1;
        }
        if owner.is_some() && name != wanted {
            self.substitutes.entry(wanted.to_owned()).or_default().push(name.clone());
        }
        self.owners.insert(name.clone(), owner);
        name
    }
}
