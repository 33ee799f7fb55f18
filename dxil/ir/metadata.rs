//! Metadata: the strings, values and nodes that describe a program, and its debug information.

use super::{DebugKind, Instruction, MetadataId, Module, TypeId, Value};

/// Data that a module carries beside its code.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    /// Bytes, as embedded sources need not be UTF-8.
    String(Vec<u8>),
    /// A constant, global variable or function.
    Value(Value),
    /// A tuple, in which `None` is `null`. A distinct node equals no other, and may contain itself.
    Node {
        /// They may refer to nodes with higher ids.
        operands: Vec<Option<MetadataId>>,
        /// Whether it is kept apart from equal nodes.
        distinct: bool,
    },
    /// A node of debug information, with a field for each of [`DebugKind::fields`].
    Debug {
        /// Such as `DISubprogram`.
        kind: DebugKind,
        /// In the order of bitcode.
        fields: Vec<DebugField>,
        /// Whether it is kept apart from equal nodes.
        distinct: bool,
    },
}

/// The value of a field in a node of debug information.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugField {
    /// Also a flag, or a DWARF constant.
    Number(u64),
    /// `None` is `null`. Strings are nodes too.
    Node(Option<MetadataId>),
}

impl Metadata {
    /// The metadata that this refers to.
    pub fn references(&self) -> impl Iterator<Item = MetadataId> + '_ {
        let (operands, fields): (&[_], &[_]) = match self {
            Metadata::Node { operands, .. } => (operands, &[]),
            Metadata::Debug { fields, .. } => (&[], fields),
            Metadata::String(_) | Metadata::Value(_) => (&[], &[]),
        };
        let nodes = fields.iter().filter_map(|field| match field {
            DebugField::Node(node) => *node,
            DebugField::Number(_) => None,
        });
        operands.iter().flatten().copied().chain(nodes)
    }

    /// The same for changing them, with the nulls.
    pub fn references_mut(&mut self) -> impl Iterator<Item = &mut Option<MetadataId>> {
        let (operands, fields): (&mut [_], &mut [_]) = match self {
            Metadata::Node { operands, .. } => (operands, &mut []),
            Metadata::Debug { fields, .. } => (&mut [], fields),
            Metadata::String(_) | Metadata::Value(_) => (&mut [], &mut []),
        };
        let nodes = fields.iter_mut().filter_map(|field| match field {
            DebugField::Node(node) => Some(node),
            DebugField::Number(_) => None,
        });
        operands.iter_mut().chain(nodes)
    }
}

/// A place in the source, for debuggers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DebugLocation {
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1; 0 if it is not known.
    pub column: u32,
    /// The function or block around it.
    pub scope: MetadataId,
    /// The location of the call, if that function was inlined.
    pub inlined_at: Option<MetadataId>,
}

impl DebugLocation {
    /// The fields of the [`DebugKind::Location`] node that says the same.
    pub fn fields(self) -> [DebugField; 4] {
        let [line, column] = [self.line, self.column].map(|number| DebugField::Number(number.into()));
        [line, column, DebugField::Node(Some(self.scope)), DebugField::Node(self.inlined_at)]
    }
}

impl Module {
    /// A field of a node of debug information, by its name in [`DebugKind::fields`].
    pub fn debug_field(&self, node: MetadataId, name: &str) -> Option<DebugField> {
        let Metadata::Debug { kind, fields, .. } = &self[node] else { return None };
        fields.get(kind.fields().iter().position(|&(other, _)| other == name)?).copied()
    }

    /// The name of a variable, function or type in debug information.
    pub fn debug_name(&self, node: MetadataId) -> Option<&str> {
        match self.debug_field(node, "name")? {
            DebugField::Node(name) => self.md_as_str(name?),
            DebugField::Number(_) => None,
        }
    }

    /// Where a debugger shows an instruction, if the module has debug information.
    pub fn debug_location(&self, instruction: &Instruction) -> Option<DebugLocation> {
        *self.locations.get(instruction.location? as usize)?
    }

    /// Adds metadata, or finds its equal.
    pub(crate) fn intern_metadata(&mut self, metadata: Metadata) -> MetadataId {
        MetadataId(self.metadata.intern(metadata))
    }

    /// Adds metadata that is never shared, so that [`Module::redefine_metadata`] can close a cycle through it.
    pub fn reserve_metadata(&mut self) -> MetadataId {
        self.metadata.items.push(Metadata::Node { operands: Vec::new(), distinct: true });
        MetadataId::new(self.metadata.items.len() - 1)
    }

    /// Fills in what [`Module::reserve_metadata`] gave.
    pub fn redefine_metadata(&mut self, id: MetadataId, metadata: Metadata) {
        self.metadata.items[id.index()] = metadata;
    }

    /// One more than the highest [`MetadataId`].
    pub(crate) fn metadata_count(&self) -> usize {
        self.metadata.items.len()
    }

    /// `!"text"`
    pub fn md_string(&mut self, text: impl AsRef<[u8]>) -> MetadataId {
        self.intern_metadata(Metadata::String(text.as_ref().to_vec()))
    }

    /// A constant, global variable or function as an operand of nodes.
    pub fn md_value(&mut self, value: Value) -> MetadataId {
        self.intern_metadata(Metadata::Value(value))
    }

    /// An integer constant as an operand of nodes.
    pub fn md_int(&mut self, ty: TypeId, value: u64) -> MetadataId {
        let constant = self.int(ty, value);
        self.md_value(constant)
    }

    /// As [`Module::md_int`], for the type that most fields have.
    pub fn md_i32(&mut self, value: u32) -> MetadataId {
        self.md_int(TypeId::I32, value.into())
    }

    /// A tuple of ids, or of optional ids.
    pub fn md_node(&mut self, operands: impl IntoIterator<Item = impl Into<Option<MetadataId>>>) -> MetadataId {
        let operands = operands.into_iter().map(Into::into).collect();
        self.intern_metadata(Metadata::Node { operands, distinct: false })
    }

    /// A distinct tuple whose first operand is itself, as loop and branch hints are.
    pub fn md_self_node(&mut self, rest: impl IntoIterator<Item = MetadataId>) -> MetadataId {
        let id = self.reserve_metadata();
        let operands = [id].into_iter().chain(rest).map(Some).collect();
        self.redefine_metadata(id, Metadata::Node { operands, distinct: true });
        id
    }

    /// The operands of a tuple.
    pub fn md_operands(&self, id: MetadataId) -> Option<&[Option<MetadataId>]> {
        match &self[id] {
            Metadata::Node { operands, .. } => Some(operands),
            _ => None,
        }
    }

    pub(crate) fn md_as_bytes(&self, id: MetadataId) -> Option<&[u8]> {
        match &self[id] {
            Metadata::String(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The text of a string, if it is UTF-8.
    pub fn md_as_str(&self, id: MetadataId) -> Option<&str> {
        str::from_utf8(self.md_as_bytes(id)?).ok()
    }

    pub(crate) fn md_as_value(&self, id: MetadataId) -> Option<Value> {
        match self[id] {
            Metadata::Value(value) => Some(value),
            _ => None,
        }
    }

    /// The zero-extended value of an integer constant.
    pub fn md_as_int(&self, id: MetadataId) -> Option<u64> {
        self.as_int(self.md_as_value(id)?)
    }

    /// The nodes of named metadata, such as `dx.entryPoints`; none if there is no such name.
    pub fn named(&self, name: &str) -> &[MetadataId] {
        self.named_metadata.iter().find(|(other, _)| other == name).map_or(&[], |(_, nodes)| nodes)
    }

    /// Sets named metadata. A name that is already there keeps its place.
    pub fn set_named(&mut self, name: &str, nodes: Vec<MetadataId>) {
        match self.named_metadata.iter_mut().find(|(other, _)| other == name) {
            Some((_, old)) => *old = nodes,
            None => self.named_metadata.push((name.to_owned(), nodes)),
        }
    }
}
