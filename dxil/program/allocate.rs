//! Gives registers to the resources that have none, in the way of DXC: engines bind by the result.

use std::collections::BTreeMap;

use super::{Binding, ResourceClass, Resources};

/// Why a resource cannot have its registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BindingError {
    /// Of the resource that found no place.
    pub class: ResourceClass,
    /// Its position in that class.
    pub id: usize,
    /// The ID of the resource that is in the way.
    pub other: Option<usize>,
    /// For the user, without a location.
    pub message: String,
}

/// The registers in use in one space.
#[derive(Default)]
struct Space {
    /// By their first register: the last register and the owner.
    runs: BTreeMap<u32, (u32, Option<usize>)>,
    /// Where a search resumes: the first register of a run, and the end of those before it, which leave no gap.
    searched: (u32, u32),
}

impl Space {
    fn owner_within(&self, binding: Binding) -> Option<usize> {
        let (_, &(last, owner)) = self.runs.range(..=binding.last_register()).next_back()?;
        owner.filter(|_| last >= binding.register)
    }

    fn take(&mut self, binding: Binding, owner: Option<usize>) {
        let run = self.runs.entry(binding.register).or_insert((0, owner));
        run.0 = run.0.max(binding.last_register());
    }

    /// First fit: the lowest gap that is large enough. An unbounded range goes after everything.
    fn find(&mut self, count: u32) -> Option<u32> {
        let (start, mut next) = self.searched;
        let mut is_solid = true;
        for (&first, &(last, _)) in self.runs.range(start..) {
            is_solid &= first <= next;
            if is_solid {
                self.searched = (first, next);
            }
            if count != Binding::UNBOUNDED && first.saturating_sub(next) >= count {
                break;
            }
            next = next.max(last.checked_add(1)?);
        }
        (count == Binding::UNBOUNDED || next.checked_add(count).is_some()).then_some(next)
    }
}

impl Resources {
    /// Checks the registers that are given, then assigns the others, avoiding `reserved` too. A resource
    /// without a space goes to `default_space`.
    pub fn allocate(&mut self, default_space: u32, reserved: &[(ResourceClass, Binding)]) -> Vec<BindingError> {
        let mut errors = Vec::new();
        for &class in ResourceClass::ALL {
            let resources = &mut self[class];
            let letter = class.register_letter();
            let mut spaces = BTreeMap::<u32, Space>::new();
            let mut fail = |id, other, message| errors.push(BindingError { class, id, other, message });
            for (id, resource) in resources.iter().enumerate().filter(|(_, resource)| resource.binding.is_assigned()) {
                let name = &resource.name;
                let binding = resource.binding;
                let space = spaces.entry(binding.space).or_default();
                if binding.last_register() < binding.register {
                    fail(id, None, format!("the registers of `{name}` run past {letter}{}", u32::MAX));
                } else if let Some(other) = space.owner_within(binding) {
                    let shared = binding.register.max(resources[other].binding.register);
                    let first = &resources[other].name;
                    let space = binding.space;
                    fail(id, Some(other), format!("`{name}` and `{first}` both use {letter}{shared} in space {space}"));
                } else {
                    space.take(binding, Some(id));
                }
            }
            for &(_, binding) in reserved.iter().filter(|(other, _)| *other == class) {
                spaces.entry(binding.space).or_default().take(binding, None);
            }
            for (id, resource) in
                resources.iter_mut().enumerate().filter(|(_, resource)| !resource.binding.is_assigned())
            {
                let binding = &mut resource.binding;
                if binding.space == Binding::UNASSIGNED {
                    binding.space = default_space;
                }
                let space = spaces.entry(binding.space).or_default();
                if let Some(register) = space.find(binding.count) {
                    binding.register = register;
                    space.take(*binding, Some(id));
                } else {
                    let last_owner = space.runs.values().next_back().and_then(|&(_, owner)| owner);
                    let name = &resource.name;
                    let space = binding.space;
                    fail(id, last_owner, format!("space {space} has no {letter} registers left for `{name}`"));
                }
            }
        }
        errors
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::{Resource, ResourceKind, ResourceProperties};

    const FREE: u32 = Binding::UNASSIGNED;

    fn allocate(ranges: &[(u32, u32)], reserved: &[u32]) -> (Vec<u32>, Vec<String>) {
        let class = ResourceClass::Srv;
        let mut resources = Resources::default();
        for (id, &(register, count)) in ranges.iter().enumerate() {
            resources.push(Resource {
                name: format!("r{id}"),
                binding: Binding { space: 0, register, count },
                properties: ResourceProperties::new(class, ResourceKind::RawBuffer),
                global: None,
                dimensions: Vec::new(),
                type_name: String::new(),
                contents: None,
                atomic64: false,
            });
        }
        let reserved: Vec<_> =
            reserved.iter().map(|&register| (class, Binding { space: 0, register, count: 1 })).collect();
        let messages = resources.allocate(0, &reserved).into_iter().map(|error| error.message).collect();
        (resources[class].iter().map(|resource| resource.binding.register).collect(), messages)
    }

    #[test]
    fn each_takes_the_lowest_gap_that_fits() {
        let ranges = [(FREE, 3), (FREE, Binding::UNBOUNDED), (2, 2), (FREE, 1)];
        assert_eq!(allocate(&ranges, &[0]), (vec![4, 7, 2, 1], vec![]));
    }

    #[test]
    fn overlaps_and_full_spaces_are_reported() {
        let (_, messages) = allocate(&[(0, Binding::UNBOUNDED), (5, 1), (FREE, 1)], &[]);
        assert_eq!(messages, ["`r1` and `r0` both use t5 in space 0", "space 0 has no t registers left for `r2`"]);
    }
}
