//! The DWARF constants in the debug information of shaders.

use crate::ir::FieldForm;

macro_rules! constants {
    ($($form:ident { $($constant:ident = $value:literal $name:literal,)+ })+) => {
        $($(#[doc = concat!("`", $name, "`")] pub const $constant: u64 = $value;)+)+

        /// The name that DWARF gives a number in a field of this form.
        pub fn name(form: FieldForm, value: u64) -> Option<&'static str> {
            match (form, value) { $($((FieldForm::$form, $constant) => Some($name),)+)+ _ => None }
        }
    };
}

constants! {
    Tag {
        TAG_ARRAY = 0x01 "DW_TAG_array_type", TAG_CLASS = 0x02 "DW_TAG_class_type",
        TAG_ENUMERATION = 0x04 "DW_TAG_enumeration_type", TAG_MEMBER = 0x0d "DW_TAG_member",
        TAG_POINTER = 0x0f "DW_TAG_pointer_type", TAG_REFERENCE = 0x10 "DW_TAG_reference_type",
        TAG_STRUCTURE = 0x13 "DW_TAG_structure_type", TAG_TYPEDEF = 0x16 "DW_TAG_typedef",
        TAG_INHERITANCE = 0x1c "DW_TAG_inheritance", TAG_BASE = 0x24 "DW_TAG_base_type",
        TAG_CONST = 0x26 "DW_TAG_const_type", TAG_TEMPLATE_VALUE = 0x30 "DW_TAG_template_value_parameter",
        TAG_RESTRICT = 0x37 "DW_TAG_restrict_type", TAG_LOCAL = 0x100 "DW_TAG_auto_variable",
        TAG_ARGUMENT = 0x101 "DW_TAG_arg_variable",
    }
    Encoding {
        BOOLEAN = 2 "DW_ATE_boolean", FLOAT = 4 "DW_ATE_float", SIGNED = 5 "DW_ATE_signed",
        UNSIGNED = 7 "DW_ATE_unsigned",
    }
    Language { C_PLUS_PLUS = 4 "DW_LANG_C_plus_plus", }
}

/// In an expression: the value is only a part of its variable. The part's offset and size follow, in bits.
pub const OP_BIT_PIECE: u64 = 0x9d;
