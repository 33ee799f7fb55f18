//! The root of a module's debug information.

use dxil::debug::dwarf;
use dxil::debug_node;
use dxil::ir::{self, MetadataId};

use crate::emit::export::PRODUCER;

const FULL_DEBUG: u64 = 1;

pub fn add_compile_unit(
    module: &mut ir::Module,
    main_file: MetadataId,
    subprograms: Vec<MetadataId>,
    is_optimized: bool,
) {
    let subprograms = module.md_node(subprograms);
    let none = module.md_node([None; 0]);
    let unit = debug_node!(
        module,
        CompileUnit {
            language: dwarf::C_PLUS_PLUS,
            file: main_file,
            producer: PRODUCER,
            isOptimized: is_optimized,
            emissionKind: FULL_DEBUG,
            enums: none,
            subprograms: subprograms,
        }
    );
    module.set_compile_unit(unit);
}
