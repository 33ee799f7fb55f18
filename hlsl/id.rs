//! Typed indices.

/// Lets an id index the lists of the given items, so that it cannot be used on any other list.
macro_rules! indexes {
    ($id:ty => $($item:ident$(<$lifetime:lifetime>)?),+) => {$(
        impl$(<$lifetime>)? std::ops::Index<$id> for Vec<$item$(<$lifetime>)?> {
            type Output = $item$(<$lifetime>)?;

            fn index(&self, id: $id) -> &Self::Output {
                &self[id.0 as usize]
            }
        }

        impl$(<$lifetime>)? std::ops::IndexMut<$id> for Vec<$item$(<$lifetime>)?> {
            fn index_mut(&mut self, id: $id) -> &mut Self::Output {
                &mut self[id.0 as usize]
            }
        }
    )+};
}

pub(crate) use indexes;
