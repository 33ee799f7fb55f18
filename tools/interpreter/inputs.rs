//! What a shader reads, made up from a seed at the first read and then kept.
//!
//! The first reader says how it uses the value, so that a loop count is small and a packed pair of halves is two
//! plausible numbers. The seed also picks the ranges, since no one range reaches all the code of a shader.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::code::Usage;
use crate::value::{fraction, scramble};
use crate::{Place, Register, Scalar};

/// The ranges of the values of one seed.
#[derive(Clone, Copy, Debug)]
struct Style {
    integers: (u64, u64),
    floats: (f64, f64),
    /// How many floats in 16 are whole numbers from the range of the integers, as sizes and switches are.
    whole: u64,
    /// The bits that may be set in a word that is taken apart. Few keep the counts that are packed in it small.
    packed: u64,
}

const STYLES: [Style; 6] = [
    Style { integers: (1, 8), floats: (0.0, 1.0), whole: 0, packed: u64::MAX },
    Style { integers: (0, 3), floats: (-1.0, 1.0), whole: 2, packed: 0x0003_0007 },
    Style { integers: (8, 40), floats: (0.0, 1.0), whole: 5, packed: u64::MAX },
    Style { integers: (0, 12), floats: (0.5, 12.0), whole: 1, packed: u64::MAX },
    Style { integers: (0, 1), floats: (0.0, 0.4), whole: 1, packed: 0x0001_0103 },
    Style { integers: (2, 20), floats: (-0.5, 3.0), whole: 3, packed: u64::MAX },
];

#[derive(Clone, Debug)]
pub struct Inputs {
    seed: u64,
    /// Changes the values that are kept, and nothing else, when inputs are varied.
    salt: u64,
    style: Style,
    pub(crate) values: FxHashMap<Place, u64>,
    /// The sizes in bytes of the buffers that were given. Others have no end.
    pub(crate) sizes: FxHashMap<Register, u64>,
}

impl Inputs {
    pub fn new(seed: u64) -> Self {
        let style = STYLES[(seed % STYLES.len() as u64) as usize];
        Inputs { seed, salt: 0, style, values: FxHashMap::default(), sizes: FxHashMap::default() }
    }

    /// Inputs that keep most of the known values of these, and take the others from the ranges of another seed.
    pub fn varied(&self, seed: u64) -> Self {
        let one_in = 2 << (scramble(seed) % 3);
        let mut values = self.values.clone();
        values.retain(|place, _| !scramble((seed, place)).is_multiple_of(one_in));
        Inputs { seed: self.seed, salt: seed, values, sizes: self.sizes.clone(), ..Self::new(scramble((seed, 0))) }
    }

    /// The bits at `place` before any run, if some run has read them.
    pub fn known(&self, place: &Place) -> Option<u64> {
        self.values.get(place).copied()
    }

    pub(crate) fn random(&self, key: impl Hash) -> u64 {
        scramble((self.seed, key))
    }

    pub(crate) fn read(&mut self, place: Place, ty: Scalar, usage: Usage) -> u64 {
        if let Some(bits) = self.known(&place) {
            return bits;
        }
        let bits = self.invent(self.random((self.salt, &place)), ty, usage);
        self.values.insert(place, bits);
        bits
    }

    /// A value of type `ty`; for 16-bit types, a word that holds two.
    pub(crate) fn invent(&self, random: u64, ty: Scalar, usage: Usage) -> u64 {
        let other = scramble(random);
        match (ty, usage) {
            (Scalar::Half, _) | (Scalar::Int(_), Usage::Halves) => {
                Scalar::Half.encode(self.float(random)) | Scalar::Half.encode(self.float(other)) << 16
            }
            (Scalar::Float | Scalar::Double, _) => ty.encode(self.float(random)),
            (Scalar::Int(64), Usage::Float) => Scalar::Double.encode(self.float(random)),
            (_, Usage::Float) => Scalar::Float.encode(self.float(random)),
            (_, Usage::Bits) if !other.is_multiple_of(4) => {
                random & self.style.packed & (ty.mask() | u64::from(u32::MAX))
            }
            (Scalar::Int(16), _) => self.integer(random) | self.integer(other) << 16,
            (_, Usage::ComparedWith(constant)) if other.is_multiple_of(3) => constant.into(),
            _ => self.integer(random),
        }
    }

    fn integer(&self, random: u64) -> u64 {
        let (low, high) = self.style.integers;
        low + (random >> 8) % (high - low + 1)
    }

    fn float(&self, random: u64) -> f64 {
        let (low, high) = self.style.floats;
        if random % 16 < self.style.whole { self.integer(random) as f64 } else { low + (high - low) * fraction(random) }
    }
}
