// What the modules of all shaders share. This file is copied into the generated code.

/// Where a resource is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    /// The register space.
    pub space: u32,
    /// The first register.
    pub register: u32,
    /// How many registers it takes; `None` for an unbounded array.
    pub count: Option<u32>,
}

/// One compiled permutation of a shader.
#[derive(Clone, Copy, Debug)]
pub struct Permutation {
    /// Each macro and its value, sorted by name.
    pub defines: &'static [(&'static str, &'static str)],
    /// The container.
    pub bytes: &'static [u8],
}

/// Data that can be copied into a buffer.
pub trait Plain: Copy {
    /// The value whose bytes are all zero.
    const ZERO: Self;

    /// Appends the bytes that a shader expects.
    fn write(self, bytes: &mut Vec<u8>);

    /// The bytes that a shader expects.
    fn to_bytes(self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(::core::mem::size_of::<Self>());
        self.write(&mut bytes);
        bytes
    }
}

macro_rules! plain_numbers {
    ($($number:ty)*) => {$(
        impl Plain for $number {
            const ZERO: Self = 0 as $number;

            fn write(self, bytes: &mut Vec<u8>) {
                bytes.extend_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}
plain_numbers!(u8 i16 u16 i32 u32 i64 u64 f32 f64);

impl<T: Plain, const LENGTH: usize> Plain for [T; LENGTH] {
    const ZERO: Self = [T::ZERO; LENGTH];

    fn write(self, bytes: &mut Vec<u8>) {
        for element in self {
            element.write(bytes);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Padded<T, const PADDING: usize>(T, [u8; PADDING]);

/// An array of `LAST + 1` elements with `PADDING` bytes between them. A cbuffer may use the room after the last.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Array<T, const PADDING: usize, const LAST: usize>([Padded<T, PADDING>; LAST], T);

impl<T: Plain, const PADDING: usize, const LAST: usize> Plain for Array<T, PADDING, LAST> {
    const ZERO: Self = Self([Padded(T::ZERO, [0; PADDING]); LAST], T::ZERO);

    fn write(self, bytes: &mut Vec<u8>) {
        for Padded(element, padding) in self.0 {
            element.write(bytes);
            padding.write(bytes);
        }
        self.1.write(bytes);
    }
}

impl<T: Plain, const PADDING: usize, const LAST: usize, const LENGTH: usize> From<[T; LENGTH]>
    for Array<T, PADDING, LAST>
{
    fn from(elements: [T; LENGTH]) -> Self {
        const { assert!(LENGTH == LAST + 1, "the shader's array has another length") };
        Self(::core::array::from_fn(|index| Padded(elements[index], [0; PADDING])), elements[LAST])
    }
}

impl<T, const PADDING: usize, const LAST: usize> ::core::ops::Index<usize> for Array<T, PADDING, LAST> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        if index == LAST { &self.1 } else { &self.0[index].0 }
    }
}

impl<T, const PADDING: usize, const LAST: usize> ::core::ops::IndexMut<usize> for Array<T, PADDING, LAST> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        if index == LAST { &mut self.1 } else { &mut self.0[index].0 }
    }
}
