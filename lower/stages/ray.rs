//! The access qualifiers of the ray payloads in a library.

use dxil::program::PayloadAccess;
use hlsl::hir::AttributeKind;
use hlsl::interface::payload_access;
use hlsl::types::Type;
use hlsl::{Diagnostic, Group};

use crate::lower::context::{Context, Form};
use crate::lower::function_builder::ModuleState;

/// Describes the `[raypayload]` structs that the module uses. As in DXC, no others count.
pub fn payloads(cx: &Context, module: &mut ModuleState) -> Vec<PayloadAccess> {
    let types = cx.types;
    let mut used: Vec<_> = (cx.record_types.borrow().iter())
        .filter(|&(&(ty, form), _)| form == Form::Vectors && types.has_attribute(ty, AttributeKind::RayPayload))
        .map(|(&(ty, _), &lowered)| (ty, lowered))
        .collect();
    used.sort_by_key(|&(ty, _)| ty);
    if !cx.settings.payload_qualifiers {
        if let Some(Type::Struct(first)) = used.first().map(|&(ty, _)| types.get(ty)) {
            let message =
                "payload qualifiers are ignored; they need lib_6_7, or lib_6_6 and -enable-payload-qualifiers";
            module.report(Diagnostic::warning(Group::PayloadAccessQualifier, types.structs[first].span, message));
        }
        return Vec::new();
    }
    let mut payloads = Vec::new();
    for (ty, lowered) in used {
        let mut fields = Vec::new();
        for field in types.fields(ty) {
            match payload_access(cx.program, field) {
                Ok(bits) => fields.push(bits),
                Err(error) => module.report(*error),
            }
        }
        payloads.push(PayloadAccess { type_name: lowered.name().unwrap_or_default().to_owned(), fields });
    }
    payloads
}
