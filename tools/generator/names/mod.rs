//! Namespaces, `using`, bases and templates in which a few names are declared again and again.
//!
//! Every declaration has a number of its own, and a probe stores the number of the one that its name finds. The
//! expected numbers come from C++'s rules in `lookup`. Some programs have one probe that must be refused.

mod generate;
mod lookup;
mod print;
mod resolve;

use interpreter::{Buffer, run_compute};

use crate::subject::{Fault, Subject, compare, words};
use resolve::Problem;

#[derive(Clone)]
pub struct Program {
    has_16_bit_types: bool,
    /// The types for which the template `Kind` is specialized. Its `id` is then 2 more than the position here.
    specializations: Vec<Type>,
    /// Whether `Kind<const T>` is specialized too, with the `id` 1. Otherwise that is 0.
    has_partial_specialization: bool,
    /// The text in order. An item's number is unique, and is the value of what it declares.
    items: Vec<(Id, Item)>,
}

type Id = u32;

/// A name tells what it can be: `a` to `c` namespaces, `f` and `g` functions, `x` and `y` variables,
/// and `S` types.
type Name = char;

#[derive(Clone)]
enum Item {
    Open(Scope),
    Close,
    Variable(Name, Storage),
    Function(Name, Type),
    Typedef(Name),
    UsingNamespace(Qualifier),
    Using(Qualifier, Name),
    Probe(Probe),
}

#[derive(Clone, Copy)]
enum Scope {
    Namespace(Name),
    /// If `argument` is given, it is a template with one instance.
    Struct {
        base: Option<Type>,
        argument: Option<Type>,
    },
    /// A function or method of probes. `main` calls it, unless it is a template that is to have no instance.
    Function {
        argument: Option<Type>,
        is_called: bool,
    },
    Block,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Storage {
    Constant,
    Static,
    Enumerator,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Type {
    base: Base,
    is_const: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Base {
    Scalar(&'static str),
    Struct(Id),
    /// `T`, the parameter of the template around.
    Parameter,
}

impl From<Base> for Type {
    fn from(base: Base) -> Self {
        Self { base, is_const: false }
    }
}

/// What stands before a name.
#[derive(Clone)]
enum Qualifier {
    None,
    /// `a::b::`, or with `is_absolute` `::a::b::`.
    Namespaces {
        is_absolute: bool,
        path: Vec<Name>,
    },
    Type(Base),
    This,
}

#[derive(Clone)]
enum Probe {
    /// A variable, or the `id` of a type.
    Name(Qualifier, Name),
    Call(Qualifier, Name, Base),
    /// `Kind<type>::id`
    Kind(Type),
}

impl Subject for Program {
    fn generate(seed: u64) -> Self {
        generate::generate(seed)
    }

    fn source(&self) -> String {
        print::print(self)
    }

    fn arguments(&self) -> String {
        format!("-T cs_6_6{}", if self.has_16_bit_types { " -enable-16bit-types" } else { "" })
    }

    fn must_be_refused(&self) -> bool {
        resolve::resolve(self).is_err()
    }

    fn verify(&self, container: &[u8]) -> Result<(), Fault> {
        let expected = resolve::resolve(self).expect("the program is valid");
        let count = self.items.iter().map(|&(id, _)| id as usize + 1).max().unwrap_or(0);
        let mut buffers = [Buffer::u(0, vec![0xff; count * size_of::<u32>()])];
        run_compute(container, [1; 3], &mut buffers)?;
        let results = words(&buffers[0].bytes);
        let found: Vec<_> = expected.iter().map(|&(probe, _)| (probe, results[probe as usize])).collect();
        compare("bindings", &expected, &found)
    }

    /// Removes an item, with all that it opens.
    fn take_step(&self, step: usize) -> Option<Self> {
        let mut starts = (0..self.items.len()).rev().filter(|&at| !matches!(self.items[at].1, Item::Close));
        let start = starts.nth(step)?;
        let mut program = self.clone();
        program.items.drain(start..self.end_of(start));
        Some(program)
    }

    fn is_defined(&self) -> bool {
        resolve::resolve(self) != Err(Problem::Malformed)
    }
}

impl Program {
    /// The position after an item and all that it opens.
    fn end_of(&self, start: usize) -> usize {
        let mut depth = 0;
        let closes = |(_, item): &(Id, Item)| {
            depth += i32::from(matches!(item, Item::Open(_))) - i32::from(matches!(item, Item::Close));
            depth == 0
        };
        self.items[start..].iter().position(closes).map_or(self.items.len(), |length| start + length + 1)
    }
}
