//! Makes a program from a seed. Each item is tried out, and kept if the program stays valid.

use fastrand::Rng;

use super::resolve::{Problem, resolve};
use super::{Base, Id, Item, Name, Probe, Program, Qualifier, Scope, Storage, Type};

const NAMESPACES: &[Name] = &['a', 'b', 'c'];
const FUNCTIONS: &[Name] = &['f', 'f', 'g'];
const VARIABLES: &[Name] = &['x', 'x', 'y'];
const SCALARS: &[&str] = &["int", "float", "half", "min16float"];

pub fn generate(seed: u64) -> Program {
    let mut random = Rng::with_seed(seed);
    let types =
        SCALARS.iter().flat_map(|&name| [false, true].map(|is_const| Type { base: Base::Scalar(name), is_const }));
    let program = Program {
        specializations: types.filter(|_| random.u32(..3) == 0).collect(),
        has_partial_specialization: random.bool(),
        has_16_bit_types: random.bool(),
        items: Vec::new(),
    };
    let wanted = [Some(Problem::Ambiguous), Some(Problem::NotFound)].get(random.usize(..10)).copied().flatten();
    let mut generator = Generator { random, program, next: 1, structs: Vec::new(), wanted, mistake: None };
    for _ in 0..3 {
        generator.namespace_items(2);
    }
    let Generator { mut program, mistake, .. } = generator;
    if let Some((position, probe)) = mistake {
        program.items.insert(position, probe);
        if resolve(&program) == Err(Problem::Malformed) {
            program.items.remove(position);
        }
    }
    program
}

struct Generator {
    random: Rng,
    program: Program,
    next: Id,
    /// Those that are complete, and no templates.
    structs: Vec<Id>,
    /// The mistake that the program is to have.
    wanted: Option<Problem>,
    /// A probe that makes it, and its position. It is put in last.
    mistake: Option<(usize, (Id, Item))>,
}

impl Generator {
    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())]
    }

    /// Adds an item if the program stays valid with it.
    fn add(&mut self, item: Item) -> bool {
        let is_probe = matches!(item, Item::Probe(_));
        self.program.items.push((self.next, item));
        self.next += 1;
        let Err(problem) = resolve(&self.program) else { return true };
        let item = self.program.items.pop();
        if is_probe && self.wanted == Some(problem) && (self.mistake.is_none() || self.one_in(4)) {
            self.mistake = item.map(|item| (self.program.items.len(), item));
        }
        false
    }

    fn scope(&mut self, scope: Scope, fill: impl FnOnce(&mut Self)) -> bool {
        let is_valid = self.add(Item::Open(scope));
        if is_valid {
            fill(self);
            self.add(Item::Close);
        }
        is_valid
    }

    fn namespace_items(&mut self, depth: u32) {
        for _ in 0..self.random.usize(3..8) {
            match self.random.u32(..16) {
                0..4 if depth > 0 => {
                    let name = self.pick(NAMESPACES);
                    self.scope(Scope::Namespace(name), |it| it.namespace_items(depth - 1));
                }
                4 | 5 => self.record(),
                6..9 => self.function(true),
                9..12 => self.using(),
                _ => self.declaration(true),
            }
        }
    }

    fn record(&mut self) {
        let id = self.next;
        let argument = self.random.bool().then(|| self.template_argument()).filter(|_| !self.structs.is_empty());
        let base = match self.random.u32(..4) {
            0..3 if argument.is_some_and(|it| !it.is_const && matches!(it.base, Base::Struct(_))) => {
                Some(Base::Parameter)
            }
            0 => self.random.choice(&self.structs).map(|&id| Base::Struct(id)),
            _ => None,
        };
        let is_added = self.scope(Scope::Struct { base: base.map(Type::from), argument }, |it| {
            for _ in 0..it.random.usize(1..6) {
                match (it.random.u32(..6), base) {
                    (0 | 1, _) => it.function(false),
                    (2, Some(base)) => {
                        let name = it.pick(&['f', 'g', 'x', 'y']);
                        it.add(Item::Using(Qualifier::Type(base), name));
                    }
                    _ => it.declaration(true),
                }
            }
        });
        self.structs.extend((is_added && argument.is_none()).then_some(id));
    }

    fn function(&mut self, may_be_template: bool) {
        let argument = (may_be_template && self.random.bool()).then(|| self.template_argument());
        let is_called = argument.is_none() || !self.one_in(6);
        self.scope(Scope::Function { argument, is_called }, |it| it.statements(1));
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..self.random.usize(4..12) {
            match self.random.u32(..12) {
                0 if depth > 0 => drop(self.scope(Scope::Block, |it| it.statements(depth - 1))),
                1 | 2 => self.using(),
                3 if self.random.bool() => self.declaration(false),
                _ => self.probe(),
            }
        }
    }

    fn declaration(&mut self, may_be_function: bool) {
        let item = match self.random.u32(..8) {
            0 => Item::Typedef('S'),
            1..5 if may_be_function => Item::Function(self.pick(FUNCTIONS), self.passed().into()),
            _ => {
                let storage = self.pick(&[Storage::Constant, Storage::Constant, Storage::Static, Storage::Enumerator]);
                Item::Variable(self.pick(VARIABLES), storage)
            }
        };
        self.add(item);
    }

    fn using(&mut self) {
        // Most paths lead nowhere.
        for _ in 0..4 {
            let path = self.namespaces();
            let item = match self.random.u32(..3) {
                0 => Item::Using(path, self.pick(&['f', 'g', 'x', 'y', 'S'])),
                _ if matches!(&path, Qualifier::Namespaces { path, .. } if path.is_empty()) => continue,
                _ => Item::UsingNamespace(path),
            };
            if self.add(item) {
                break;
            }
        }
    }

    fn probe(&mut self) {
        let qualifier = match self.random.u32(..12) {
            0 | 1 => self.namespaces(),
            2 => Qualifier::This,
            3 if self.random.bool() => Qualifier::Type(Base::Parameter),
            3 => Qualifier::Type(self.passed()),
            _ => Qualifier::None,
        };
        let probe = match self.random.u32(..12) {
            0 => {
                let ty = self.template_argument();
                Probe::Kind(if self.random.bool() { Type { base: Base::Parameter, ..ty } } else { ty })
            }
            // `this.S` is no type.
            1 if !matches!(qualifier, Qualifier::This) => Probe::Name(qualifier, 'S'),
            2..5 => Probe::Call(qualifier, self.pick(FUNCTIONS), self.passed()),
            5 | 6 => Probe::Call(qualifier, self.pick(FUNCTIONS), Base::Parameter),
            _ => Probe::Name(qualifier, self.pick(VARIABLES)),
        };
        self.add(Item::Probe(probe));
    }

    fn namespaces(&mut self) -> Qualifier {
        let is_absolute = self.one_in(3);
        let length = self.pick(if is_absolute { &[0, 1, 1, 2] } else { &[1, 1, 2] });
        Qualifier::Namespaces { is_absolute, path: (0..length).map(|_| self.pick(NAMESPACES)).collect() }
    }

    /// The type of a parameter or an argument.
    fn passed(&mut self) -> Base {
        let first_structs = &self.structs[..self.structs.len().min(2)];
        match self.random.choice(first_structs).copied() {
            Some(id) if self.random.bool() => Base::Struct(id),
            _ => Base::Scalar(self.pick(&["int", "int", "float"])),
        }
    }

    fn template_argument(&mut self) -> Type {
        let base = match self.random.choice(&self.structs).copied() {
            _ if self.one_in(5) => Base::Scalar(self.pick(SCALARS)),
            Some(id) if self.random.bool() => Base::Struct(id),
            _ => self.passed(),
        };
        Type { base, is_const: self.one_in(5) }
    }
}
