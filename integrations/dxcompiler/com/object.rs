//! Reference-counted objects with several interfaces.

use std::ptr::NonNull;
use std::sync::Arc;

use super::method::{Table, This};
use super::{Code, Guid, Out};

const UNKNOWN: Guid = Guid::new(0x00000000_0000_0000_c000_000000000046);

/// A Rust type that callers reach through interfaces.
pub trait Class: Sized + Send + Sync + 'static {
    /// The first that has an ID answers for it, and the first of all is the object's identity.
    const INTERFACES: &[Interface];

    /// Whether this object has an interface that its class lists.
    fn offers(&self, _id: Guid) -> bool {
        true
    }
}

/// A table, and the interfaces whose methods are a prefix of it.
pub struct Interface {
    pub ids: &'static [Guid],
    pub table: Table,
}

/// An [`Interface`] of `Self` with these IDs, and these methods after the three of `IUnknown`.
macro_rules! interface {
    ($ids:expr => $($method:expr),* $(,)?) => {
        $crate::com::Interface {
            ids: &$ids,
            table: $crate::com::Table::new(const { &[
                $crate::com::method::<$crate::com::Facet<Self>, _, _, _>($crate::com::query::<Self>),
                $crate::com::method::<$crate::com::Facet<Self>, _, _, _>($crate::com::add_reference::<Self>),
                $crate::com::release::<Self>(),
                $($crate::com::method::<$crate::com::Facet<Self>, Self, _, _>($method)),*
            ] }),
        }
    };
}
pub(crate) use interface;

/// What the pointer to one of an object's interfaces points to.
#[repr(C)]
pub struct Facet<T> {
    table: Table,
    object: *const Object<T>,
}

// SAFETY: the pointer stands for a shared reference to the object, which is `Send` and `Sync`.
unsafe impl<T: Class> Send for Facet<T> {}
// SAFETY: as above.
unsafe impl<T: Class> Sync for Facet<T> {}

/// Lives in an [`Arc`], whose count is the object's.
struct Object<T> {
    facets: Box<[Facet<T>]>,
    value: T,
}

impl<T> Facet<T> {
    fn object(&self) -> &Object<T> {
        // SAFETY: the object owns its facets.
        unsafe { &*self.object }
    }
}

impl<T> This<T> for Facet<T> {
    fn receiver(&self) -> &T {
        &self.object().value
    }
}

/// `QueryInterface`
pub fn query<T: Class>(this: &Facet<T>, id: Option<&Guid>, out: Out<Option<Unknown>>) -> super::Outcome {
    let Object { facets, value } = this.object();
    let find = |&id: &Guid| {
        let answers = |interface: &Interface| id == UNKNOWN || interface.ids.contains(&id) && value.offers(id);
        let index = T::INTERFACES.iter().position(answers).ok_or(Code::NO_INTERFACE)?;
        add_reference(this);
        Ok(Unknown(NonNull::from(&facets[index]).cast()))
    };
    out.give(id.ok_or(Code::POINTER).and_then(find))
}

/// `AddRef`. The result is as wide as the widest `ULONG`.
pub fn add_reference<T: Class>(this: &Facet<T>) -> usize {
    // SAFETY: the caller holds a reference, which this borrows. The clone's is left to the caller.
    let object = std::mem::ManuallyDrop::new(unsafe { Arc::from_raw(this.object) });
    std::mem::forget(Arc::clone(&object));
    Arc::strong_count(&object)
}

/// The entry for `Release`, which cannot borrow `this` because it may free it.
pub const fn release<T: Class>() -> super::method::Entry {
    unsafe extern "system" fn call<T: Class>(this: *const Facet<T>) -> usize {
        // SAFETY: the caller gives up a reference.
        let object = unsafe { Arc::from_raw((*this).object) };
        Arc::strong_count(&object) - 1
    }
    super::method::Entry(call::<T> as *const ())
}

/// One counted reference to some interface of an object, ours or a caller's.
#[repr(transparent)]
pub struct Unknown(NonNull<Table>);

// SAFETY: the objects of `dxcapi.h` belong to no thread.
unsafe impl Send for Unknown {}
// SAFETY: as above.
unsafe impl Sync for Unknown {}

/// Calls the method at `index` in the table of an [`Unknown`]. The caller vouches for the types.
macro_rules! call {
    ($object:expr, $index:literal, fn($($argument:expr => $ty:ty),*) -> $result:ty) => {{
        let (this, entry) = $object.entry($index);
        std::mem::transmute::<*const (), unsafe extern "system" fn(*const Table, $($ty),*) -> $result>(entry)(
            this, $($argument),*
        )
    }};
}
pub(super) use call;

impl Unknown {
    /// The first interface of a new object.
    pub fn new<T: Class>(value: T) -> Self {
        let object = Arc::new_cyclic(|object: &std::sync::Weak<Object<T>>| {
            let facet = |interface: &Interface| Facet { table: interface.table, object: object.as_ptr() };
            Object { facets: T::INTERFACES.iter().map(facet).collect(), value }
        });
        let first = Self(NonNull::from(&object.facets[0]).cast());
        std::mem::forget(object);
        first
    }

    /// Another interface of the same object.
    pub fn cast(&self, id: Option<&Guid>) -> Result<Self, Code> {
        let mut found = None;
        // SAFETY: this is `QueryInterface`.
        unsafe { call!(self, 0, fn(id => Option<&Guid>, &mut found => &mut Option<Self>) -> Code) }.outcome()?;
        found.ok_or(Code::NO_INTERFACE)
    }

    /// `this`, and the address of a method.
    ///
    /// # Safety
    /// The interface has a method at `index`.
    pub(super) unsafe fn entry(&self, index: usize) -> (*const Table, *const ()) {
        // SAFETY: an interface starts with its table.
        (self.0.as_ptr(), unsafe { self.0.as_ref().0.add(index).read().0 })
    }
}

impl Clone for Unknown {
    fn clone(&self) -> Self {
        // SAFETY: this is `AddRef`.
        unsafe { call!(self, 1, fn() -> u32) };
        Self(self.0)
    }
}

impl Drop for Unknown {
    fn drop(&mut self) {
        // SAFETY: this is `Release`.
        unsafe { call!(self, 2, fn() -> u32) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::com::Outcome;

    const FIRST: Guid = Guid::new(1);
    const SECOND: Guid = Guid::new(2);

    struct Sample(Arc<u32>);

    impl Class for Sample {
        const INTERFACES: &[Interface] = &[
            interface!([FIRST] => |_: &Self| -> Outcome { panic!("a bug") }),
            interface!([SECOND] => |this: &Self, addend: u32| *this.0 + addend),
        ];
    }

    #[test]
    fn a_panic_becomes_an_error() {
        let object = Unknown::new(Sample(Arc::new(0)));
        // SAFETY: these are the types of the method above.
        assert_eq!(unsafe { call!(object, 3, fn() -> Code) }, Code::INTERNAL_ERROR);
    }

    #[test]
    fn an_object_lives_as_long_as_any_of_its_interfaces() {
        let witness = Arc::new(40);
        let second = Unknown::new(Sample(Arc::clone(&witness))).cast(Some(&SECOND)).unwrap();
        assert_eq!(second.cast(Some(&Guid::new(3))).err(), Some(Code::NO_INTERFACE));
        // SAFETY: these are the types of the method above.
        assert_eq!(unsafe { call!(second, 3, fn(2 => u32) -> u32) }, 42);
        drop(second);
        assert_eq!(Arc::strong_count(&witness), 1);
    }
}
