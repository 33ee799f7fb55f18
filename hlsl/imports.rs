//! The order in which a scope and those that it imports are searched, which the parser and the checker must share.

use smallvec::{SmallVec, smallvec};

/// `scope` and all that it imports, nearest first.
pub(crate) fn closure<'a, Id: Copy + PartialEq + 'a>(scope: Id, imports: impl Fn(Id) -> &'a [Id]) -> SmallVec<[Id; 4]> {
    let mut found: SmallVec<[Id; 4]> = smallvec![scope];
    let mut next = 0;
    while let Some(&scope) = found.get(next) {
        for import in imports(scope) {
            if !found.contains(import) {
                found.push(*import);
            }
        }
        next += 1;
    }
    found
}
