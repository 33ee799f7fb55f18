//! The kinds of debug-information node in LLVM 3.7, and the fields of each.

use super::instruction::spelled_enum;

spelled_enum! {
    /// The discriminant is the code of the node's record in bitcode.
    DebugKind {
        Location = 7 "DILocation", Subrange = 13 "DISubrange", Enumerator = 14 "DIEnumerator",
        BasicType = 15 "DIBasicType", File = 16 "DIFile", DerivedType = 17 "DIDerivedType",
        CompositeType = 18 "DICompositeType", SubroutineType = 19 "DISubroutineType", CompileUnit = 20 "DICompileUnit",
        Subprogram = 21 "DISubprogram", LexicalBlock = 22 "DILexicalBlock", LexicalBlockFile = 23 "DILexicalBlockFile",
        Namespace = 24 "DINamespace", TemplateType = 25 "DITemplateTypeParameter",
        TemplateValue = 26 "DITemplateValueParameter", GlobalVariable = 27 "DIGlobalVariable",
        LocalVariable = 28 "DILocalVariable", Expression = 29 "DIExpression", ImportedEntity = 31 "DIImportedEntity",
    }
}

/// What a field of a debug-information node holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldForm {
    /// Metadata, or null.
    Node,
    /// Metadata that cannot be null.
    Required,
    /// Unsigned, and shown in decimal.
    Number,
    /// A signed number whose sign is in the lowest bit.
    Rotated,
    /// Stored as 0 or 1.
    Bool,
    /// A `DW_TAG` constant.
    Tag,
    /// A `DW_ATE` constant.
    Encoding,
    /// A `DW_LANG` constant.
    Language,
}

impl DebugKind {
    /// The names and forms of the fields, in the order of bitcode. An expression is any count of numbers instead.
    #[rustfmt::skip]
    pub fn fields(self) -> &'static [(&'static str, FieldForm)] {
        use FieldForm::{Bool, Encoding, Language, Node, Number, Required, Rotated, Tag};
        match self {
            Self::Location => &[("line", Number), ("column", Number), ("scope", Required), ("inlinedAt", Node)],
            Self::Subrange => &[("count", Number), ("lowerBound", Rotated)],
            Self::Enumerator => &[("value", Rotated), ("name", Node)],
            Self::BasicType => {
                &[("tag", Tag), ("name", Node), ("size", Number), ("align", Number), ("encoding", Encoding)]
            }
            Self::File => &[("filename", Node), ("directory", Node)],
            Self::DerivedType => &[
                ("tag", Tag), ("name", Node), ("file", Node), ("line", Number), ("scope", Node), ("baseType", Node),
                ("size", Number), ("align", Number), ("offset", Number), ("flags", Number), ("extraData", Node),
            ],
            Self::CompositeType => &[
                ("tag", Tag), ("name", Node), ("file", Node), ("line", Number), ("scope", Node), ("baseType", Node),
                ("size", Number), ("align", Number), ("offset", Number), ("flags", Number), ("elements", Node),
                ("runtimeLang", Number), ("vtableHolder", Node), ("templateParams", Node), ("identifier", Node),
            ],
            Self::SubroutineType => &[("flags", Number), ("types", Node)],
            Self::CompileUnit => &[
                ("language", Language), ("file", Node), ("producer", Node), ("isOptimized", Bool), ("flags", Node),
                ("runtimeVersion", Number), ("splitDebugFilename", Node), ("emissionKind", Number), ("enums", Node),
                ("retainedTypes", Node), ("subprograms", Node), ("globals", Node), ("imports", Node), ("dwoId", Number),
            ],
            Self::Subprogram => &[
                ("scope", Node), ("name", Node), ("linkageName", Node), ("file", Node), ("line", Number),
                ("type", Node), ("isLocal", Bool), ("isDefinition", Bool), ("scopeLine", Number),
                ("containingType", Node), ("virtuality", Number), ("virtualIndex", Number), ("flags", Number),
                ("isOptimized", Bool), ("function", Node), ("templateParams", Node), ("declaration", Node),
                ("variables", Node),
            ],
            Self::LexicalBlock => &[("scope", Node), ("file", Node), ("line", Number), ("column", Number)],
            Self::LexicalBlockFile => &[("scope", Node), ("file", Node), ("discriminator", Number)],
            Self::Namespace => &[("scope", Node), ("file", Node), ("name", Node), ("line", Number)],
            Self::TemplateType => &[("name", Node), ("type", Node)],
            Self::TemplateValue => &[("tag", Tag), ("name", Node), ("type", Node), ("value", Node)],
            Self::GlobalVariable => &[
                ("scope", Node), ("name", Node), ("linkageName", Node), ("file", Node), ("line", Number),
                ("type", Node), ("isLocal", Bool), ("isDefinition", Bool), ("variable", Node), ("declaration", Node),
            ],
            Self::LocalVariable => &[
                ("tag", Tag), ("scope", Node), ("name", Node), ("file", Node), ("line", Number), ("type", Node),
                ("arg", Number), ("flags", Number),
            ],
            Self::Expression => &[],
            Self::ImportedEntity => {
                &[("tag", Tag), ("scope", Node), ("entity", Node), ("line", Number), ("name", Node)]
            }
        }
    }

    /// The form of the field at `index`.
    pub fn form(self, index: usize) -> FieldForm {
        self.fields().get(index).map_or(FieldForm::Number, |&(_, form)| form)
    }
}
