//! Turns the byte offsets of LLVM's pointers back into the indices of fields and elements.

use smallvec::SmallVec;

use crate::ffi::{Address, Builder, Layout, Opcode, Type, TypeKind, Value};

/// Pairs of a value and the number it is multiplied by.
pub type Terms<'a> = SmallVec<[(Value<'a>, i64); 2]>;

/// One index of a typed address: `constant + the sum of terms / divisor`.
pub struct Index<'a> {
    pub constant: i64,
    pub terms: Terms<'a>,
    pub divisor: i64,
}

/// The indices that lead from a `root` to what lies at an address in it, and the type there. The walk stops at
/// a type that is wanted, or else at a scalar.
pub fn find_path<'a>(
    layout: Layout<'a>,
    root: Type<'a>,
    address: Address<'a>,
    is_wanted: impl Fn(Type<'a>) -> bool,
) -> Option<(Vec<Index<'a>>, Type<'a>)> {
    let Address { mut offset, mut terms, .. } = address;
    let mut path = Vec::new();
    let mut ty = root;
    // SROA can split an array that a phi indexes into scalars. Any index into one of those comes to zero.
    if root.member_count() == 0 && !terms.is_empty() && is_wanted(root) {
        return Some((path, root));
    }
    while ty.member_count() > 0 && !(offset == 0 && terms.is_empty() && is_wanted(ty)) {
        if ty.kind() == TypeKind::Struct {
            let field = layout.field_at(ty, offset.try_into().ok()?);
            offset -= layout.offset_of(ty, field) as i64;
            path.push(Index { constant: field.into(), terms: Terms::new(), divisor: 1 });
            ty = ty.member(field);
            continue;
        }
        ty = ty.member(0);
        let size = (layout.size_of(ty) as i64).max(1);
        let (whole, partial): (Terms, Terms) = terms.iter().copied().partition(|&(_, stride)| stride % size == 0);
        path.push(if ty.member_count() == 0 && !partial.is_empty() {
            // Only the sum of these byte offsets is known to be a whole number of elements.
            Index { constant: offset.div_euclid(size), terms: std::mem::take(&mut terms), divisor: size }
        } else {
            terms = partial;
            let terms = whole.into_iter().map(|(value, stride)| (value, stride / size)).collect();
            Index { constant: offset.div_euclid(size), terms, divisor: 1 }
        });
        offset = offset.rem_euclid(size);
    }
    (offset == 0 && terms.is_empty()).then_some((path, ty))
}

/// A pointer's address, with the multiplications that LLVM moved into byte offsets back in the strides.
pub fn scaled_address<'a>(pointer: Value<'a>, layout: Layout<'a>) -> Address<'a> {
    let mut address = pointer.address(layout);
    let mut pending = std::mem::take(&mut address.terms);
    pending.reverse();
    while let Some((index, stride)) = pending.pop() {
        let constant = || index.operand(1).as_signed();
        // Arithmetic that is narrower than a pointer wraps where an address would not.
        let is_in_bytes = stride == 1 && index.ty().bits() >= 32;
        match index.opcode().filter(|_| is_in_bytes) {
            Some(Opcode::Mul) if constant().is_some() => {
                address.terms.extend(constant().map(|factor| (index.operand(0), factor)))
            }
            Some(Opcode::Shl) if constant().is_some_and(|bits| (0..31).contains(&bits)) => {
                address.terms.extend(constant().map(|bits| (index.operand(0), 1 << bits)));
            }
            Some(Opcode::Add) if constant().is_some() => {
                address.offset = address.offset.wrapping_add(constant().unwrap_or_default());
                pending.push((index.operand(0), 1));
            }
            _ => address.terms.push((index, stride)),
        }
    }
    address
}

impl<'a> Builder<'a> {
    /// The address of an element in an array of `ty`.
    pub fn element(&self, ty: Type<'a>, array: Value<'a>, index: Value<'a>) -> Value<'a> {
        if index.is_zero() { array } else { self.gep(ty, array, &[index]) }
    }

    /// An index as an `i32`.
    pub fn narrow_index(&self, index: Value<'a>) -> Value<'a> {
        let is_widened = (index.is(Opcode::SExt) || index.is(Opcode::ZExt)) && index.operand(0).ty().bits() == 32;
        if is_widened { index.operand(0) } else { self.resize(index, self.context().i32(), true) }
    }

    /// `divisor` is a power of two, or divides each stride.
    pub fn index(&self, Index { constant, terms, divisor }: &Index<'a>) -> Value<'a> {
        let word = self.context().i32();
        let total = |terms: Terms<'a>, divisor: i64| {
            let products =
                terms.into_iter().map(|(index, stride)| self.times(self.narrow_index(index), stride / divisor));
            products.fold(word.zero(), |sum, product| self.sum(sum, product))
        };
        let (whole, partial): (Terms, Terms) = terms.iter().copied().partition(|(_, stride)| stride % divisor == 0);
        let whole = total(whole, *divisor);
        let partial = self.shift_by(Opcode::AShr, total(partial, 1), divisor.ilog2());
        self.sum(self.sum(whole, partial), word.const_int(*constant as u64))
    }

    /// How many whole `size`s of bytes an address is from its base.
    pub fn distance(&self, address: &Address<'a>, size: i64) -> Value<'a> {
        self.index(&Index { constant: address.offset.div_euclid(size), terms: address.terms.clone(), divisor: size })
    }
}
