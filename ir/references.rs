//! The functions and global variables that a function may refer to.
//!
//! Searching the module's short lists is much faster than reading a function's instructions. In a large library those
//! lists are long, and searching them once for each function would be quadratic.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::ffi::{Function, Module, Value, ValueKind};

/// The most functions with a body in a module whose lists are searched.
const FEW_DEFINITIONS: usize = 32;

fn is_large_library(module: &Module) -> bool {
    module.definitions().nth(FEW_DEFINITIONS).is_some()
}

impl<'a> Function<'a> {
    /// The functions that this one calls, and perhaps others that are called in its module.
    pub fn possible_callees(self) -> SmallVec<[Function<'a>; 32]> {
        if !is_large_library(self.module()) {
            return self.module().functions().filter(|callee| callee.as_value().is_used()).collect();
        }
        let mut seen = FxHashSet::default();
        self.instructions().filter_map(Value::callee).filter(|&callee| seen.insert(callee)).collect()
    }

    /// The global variables that this function names, and perhaps others of its module.
    pub fn possible_globals(self) -> Vec<Value<'a>> {
        if !is_large_library(self.module()) {
            return self.module().globals().collect();
        }
        let mut globals = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = Vec::new();
        for instruction in self.instructions() {
            pending.extend(instruction.operands());
            while let Some(operand) = pending.pop() {
                match operand.kind() {
                    ValueKind::Global if seen.insert(operand) => globals.push(operand),
                    ValueKind::Expression => pending.extend(operand.operands()),
                    _ => {}
                }
            }
        }
        globals
    }
}
