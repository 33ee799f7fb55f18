//! The IR types that stand for resources and their contents.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ir::TypeId;
use crate::op::Slot;
use crate::program::{ComponentType, DataType, FieldLayout, Resource, ResourceKind, StructLayout};
use crate::{Module, ShaderModel};

/// What DXC puts before the name of a struct whose layout in buffers is not the one that the shader computes with.
pub(super) const HOST_LAYOUT_PREFIX: &str = "hostlayout.";

/// The type of the global that stands for a library's resource. An array of any rank is flat.
pub fn symbol_type(module: &mut Module, resource: &Resource, model: ShaderModel) -> TypeId {
    let element = match model.at_least(6) {
        true => module.slot_type(Slot::Handle, TypeId::VOID),
        false => TypeBuilder::new(module).element(resource),
    };
    flat_array(module, element, resource)
}

/// As many of `element` as there are resources in a range, if that is an array.
fn flat_array(module: &mut Module, element: TypeId, resource: &Resource) -> TypeId {
    if resource.dimensions.is_empty() {
        return element;
    }
    module.types.array(element, if resource.binding.is_unbounded() { 0 } else { resource.binding.count.into() })
}

/// Builds types, and remembers the structs so that they can be annotated.
pub(super) struct TypeBuilder<'a> {
    pub module: &'a mut Module,
    /// Each struct after the ones inside it.
    pub structs: Vec<(TypeId, Arc<StructLayout>)>,
    known: FxHashMap<*const StructLayout, (TypeId, bool)>,
}

impl<'a> TypeBuilder<'a> {
    pub fn new(module: &'a mut Module) -> Self {
        Self { module, structs: Vec::new(), known: FxHashMap::default() }
    }

    /// The type that the resource has in HLSL, arrays included.
    pub fn resource(&mut self, resource: &Resource) -> TypeId {
        let element = self.element(resource);
        // The validator looks through only one dimension for the struct of a buffer's variables.
        if matches!(resource.properties.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer) {
            return flat_array(self.module, element, resource);
        }
        resource.dimensions.iter().rev().fold(element, |inner, &length| self.module.types.array(inner, length.into()))
    }

    fn element(&mut self, resource: &Resource) -> TypeId {
        let properties = resource.properties;
        let ty = match (&resource.contents, properties.kind) {
            (Some(variables @ DataType::Struct(_)), ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer) => {
                return self.data(variables).0;
            }
            (Some(element), ResourceKind::StructuredBuffer) => {
                let field = FieldLayout::new("h".into(), element.clone(), 0);
                let size = if let DataType::Struct(layout) = element { layout.size } else { properties.size };
                let wrapper = StructLayout { name: resource.type_name.clone(), size, fields: vec![field] };
                return self.structure(&Arc::new(wrapper)).0;
            }
            (Some(DataType::Scalar(component)), _) => scalar_type(*component),
            (Some(DataType::Vector(component, length)), _) => {
                self.module.types.vector(scalar_type(*component), *length)
            }
            (Some(element), _) => self.data(element).0,
            (None, ResourceKind::StructuredBuffer) => {
                self.module.types.array(TypeId::I32, (properties.size / 4).into())
            }
            (None, _) => TypeId::I32,
        };
        self.module.types.named_struct(&resource.type_name, vec![ty])
    }

    /// The type as it lies in a buffer, and whether that differs from how the shader holds it.
    fn data(&mut self, ty: &DataType) -> (TypeId, bool) {
        let is_native = self.module.native_16_bit;
        let stored = |component: ComponentType| match scalar_type(component) {
            TypeId::F16 if !is_native => (TypeId::F32, true),
            TypeId::I16 if !is_native => (TypeId::I32, true),
            ty => (ty, false),
        };
        match *ty {
            DataType::Scalar(component) => stored(component),
            DataType::Vector(component, length) => {
                let (scalar, differs) = stored(component);
                (self.module.types.vector(scalar, length), differs)
            }
            DataType::Matrix { component, rows, columns, row_major } => {
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                let vector = self.module.types.vector(stored(component).0, length);
                (if count > 1 { self.module.types.array(vector, count.into()) } else { vector }, !is_native)
            }
            DataType::Array(ref element, length) => {
                let (element, differs) = self.data(element);
                (self.module.types.array(element, length.into()), differs)
            }
            DataType::Struct(ref layout) => self.structure(layout),
        }
    }

    fn structure(&mut self, layout: &Arc<StructLayout>) -> (TypeId, bool) {
        if let Some(&known) = self.known.get(&Arc::as_ptr(layout)) {
            return known;
        }
        let (fields, differing): (Vec<_>, Vec<_>) = layout.fields.iter().map(|field| self.data(&field.ty)).unzip();
        let differs = differing.contains(&true);
        let prefix = if differs { HOST_LAYOUT_PREFIX } else { "" };
        let ty = self.module.types.named_struct(format!("{prefix}{}", layout.name), fields);
        self.known.insert(Arc::as_ptr(layout), (ty, differs));
        self.structs.push((ty, Arc::clone(layout)));
        (ty, differs)
    }
}

fn scalar_type(component: ComponentType) -> TypeId {
    match (component.is_float(), component.bits()) {
        (true, 16) => TypeId::F16,
        (true, 32) => TypeId::F32,
        (true, _) => TypeId::F64,
        (false, 16) => TypeId::I16,
        (false, 32) => TypeId::I32,
        (false, _) => TypeId::I64,
    }
}
