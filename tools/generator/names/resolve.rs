//! Goes through a program in order, and finds what each probe stands for.

use std::collections::BTreeMap;

use super::lookup::{Entity, GLOBAL, Kind, ScopeId, Scopes, merge};
use super::{Base, Id, Item, Name, Probe, Program, Qualifier, Scope, Storage, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// A probe finds nothing that fits.
    NotFound,
    Ambiguous,
    /// Something other than a probe is wrong, or the rules here do not cover it.
    Malformed,
}

/// The number of each probe that runs, with the number that it stores.
pub fn resolve(program: &Program) -> Result<Vec<(Id, u32)>, Problem> {
    let mut scopes = Scopes(Vec::new());
    scopes.add(Kind::Namespace, None);
    let mut resolver =
        Resolver { program, scopes, structs: BTreeMap::new(), results: vec![], calls: vec![], mistake: None };
    let context = Context { scope: GLOBAL, argument: None, this: None, is_called: true };
    resolver.items(0..program.items.len(), context, &|_| true)?;
    // Templates are instantiated in `main`, after every declaration.
    for (probe, name, argument, mut found) in std::mem::take(&mut resolver.calls) {
        merge(&mut found, resolver.associated(name, argument));
        resolver.results.push((probe, best_overload(&found, argument)?));
    }
    resolver.mistake.map_or(Ok(resolver.results), Err)
}

struct Resolver<'p> {
    program: &'p Program,
    scopes: Scopes,
    /// Those that are no templates.
    structs: BTreeMap<Id, ScopeId>,
    results: Vec<(Id, u32)>,
    /// The calls with a dependent argument, each with what its name found in the template.
    calls: Vec<(Id, Name, Base, Vec<Entity>)>,
    /// What is wrong with the first probe that must be refused.
    mistake: Option<Problem>,
}

#[derive(Clone, Copy)]
struct Context {
    scope: ScopeId,
    /// What `T` stands for.
    argument: Option<Type>,
    /// The struct around, and whether it is a template.
    this: Option<(ScopeId, bool)>,
    is_called: bool,
}

fn require(holds: bool) -> Result<(), Problem> {
    if holds { Ok(()) } else { Err(Problem::Malformed) }
}

impl Resolver<'_> {
    fn items(
        &mut self,
        range: std::ops::Range<usize>,
        context: Context,
        is_due: &dyn Fn(&Item) -> bool,
    ) -> Result<(), Problem> {
        let mut at = range.start;
        while at < range.end {
            let (id, item) = &self.program.items[at];
            let end = self.program.end_of(at);
            match item {
                _ if !is_due(item) => {}
                &Item::Open(scope) => self.open(*id, scope, at + 1..end, context)?,
                Item::Close => return Ok(()),
                Item::Probe(probe) => match self.probe(*id, probe, context) {
                    Err(Problem::Malformed) => return Err(Problem::Malformed),
                    outcome => self.mistake = self.mistake.or(outcome.err()),
                },
                _ => self.declaration(*id, item, context).map_err(|_| Problem::Malformed)?,
            }
            at = end;
        }
        Ok(())
    }

    fn open(&mut self, id: Id, scope: Scope, range: std::ops::Range<usize>, outer: Context) -> Result<(), Problem> {
        let mut inner = outer;
        match scope {
            Scope::Namespace(name) => {
                inner.scope = match self.scopes.own(outer.scope, name)[..] {
                    [Entity::Namespace(known)] => known,
                    _ => {
                        let new = self.scopes.add(Kind::Namespace, Some(outer.scope));
                        self.scopes.0[outer.scope].members.push((name, Entity::Namespace(new)));
                        new
                    }
                };
            }
            Scope::Struct { base, argument } => {
                argument.map(|argument| self.concrete(argument.base, outer)).transpose()?;
                inner.argument = argument;
                inner.scope = self.scopes.add(Kind::Struct, Some(outer.scope));
                inner.this = Some((inner.scope, argument.is_some()));
                if let Some(Type { base, .. }) = base {
                    self.scopes.0[inner.scope].base = Some(self.struct_scope(base, inner)?);
                    self.scopes.0[inner.scope].is_base_dependent = base == Base::Parameter;
                }
                // A method sees the members that follow it.
                self.items(range.clone(), inner, &|item| !matches!(item, Item::Open(_)))?;
                self.items(range, inner, &|item| matches!(item, Item::Open(_) | Item::Close))?;
                self.structs.extend(argument.is_none().then_some((id, inner.scope)));
                return Ok(());
            }
            Scope::Function { argument, is_called } => {
                argument.map(|argument| self.concrete(argument.base, outer)).transpose()?;
                inner.argument = argument.or(outer.argument);
                inner.is_called = is_called;
                inner.scope = self.scopes.add(Kind::Block, Some(outer.scope));
            }
            Scope::Block => inner.scope = self.scopes.add(Kind::Block, Some(outer.scope)),
        }
        self.items(range, inner, &|_| true)
    }

    /// A type with `T` replaced.
    fn concrete(&self, base: Base, context: Context) -> Result<Base, Problem> {
        match base {
            Base::Parameter => context.argument.map(|argument| argument.base).ok_or(Problem::Malformed),
            Base::Struct(id) => require(self.structs.contains_key(&id)).map(|()| base),
            Base::Scalar(_) => Ok(base),
        }
    }

    fn struct_scope(&self, base: Base, context: Context) -> Result<ScopeId, Problem> {
        match self.concrete(base, context)? {
            Base::Struct(id) => Ok(self.structs[&id]),
            _ => Err(Problem::Malformed),
        }
    }

    /// The type of a parameter or argument. Only `int` and `float` convert, to each other.
    fn passed(&self, base: Base, context: Context) -> Result<Base, Problem> {
        let base = self.concrete(base, context)?;
        let is_plain = match base {
            Base::Struct(id) => self.scopes.0[self.structs[&id]].base.is_none(),
            _ => matches!(base, Base::Scalar("int" | "float")),
        };
        require(is_plain).map(|()| base)
    }

    fn declaration(&mut self, id: Id, item: &Item, context: Context) -> Result<(), Problem> {
        let scope = context.scope;
        let (name, entities) = match *item {
            Item::Variable(name, storage) => {
                require(storage != Storage::Static || self.scopes.0[scope].kind != Kind::Struct)?;
                (name, vec![Entity::Value(id)])
            }
            Item::Typedef(name) => (name, vec![Entity::Value(id)]),
            Item::Function(name, parameter) => {
                (name, vec![Entity::Function { id, parameter: self.passed(parameter.base, context)? }])
            }
            Item::Using(ref qualifier, name) => {
                let source = self.scope_of(qualifier, context)?;
                let is_member = self.scopes.0[scope].kind == Kind::Struct;
                require(if is_member { self.scopes.0[scope].base == Some(source) } else { source != scope })?;
                let found = self.scopes.qualified(source, name);
                require(found.len() == 1 || matches!(found[..], [Entity::Function { .. }, ..]))?;
                (name, found)
            }
            Item::UsingNamespace(ref qualifier) => {
                let nominated = self.scope_of(qualifier, context)?;
                self.scopes.0[scope].nominated.push(nominated);
                return Ok(());
            }
            _ => return Ok(()),
        };
        for entity in entities {
            let can_overload = |earlier: &Entity| match (earlier, entity) {
                (Entity::Function { parameter: a, .. }, Entity::Function { parameter: b, .. }) => *a != b,
                _ => false,
            };
            require(self.scopes.own(scope, name).iter().all(can_overload))?;
            self.scopes.0[scope].members.push((name, entity));
        }
        Ok(())
    }

    fn scope_of(&self, qualifier: &Qualifier, context: Context) -> Result<ScopeId, Problem> {
        match *qualifier {
            Qualifier::None => Err(Problem::Malformed),
            Qualifier::This => context.this.map(|(scope, _)| scope).ok_or(Problem::Malformed),
            Qualifier::Type(base) => self.struct_scope(base, context),
            Qualifier::Namespaces { is_absolute, ref path } => {
                let mut scope = is_absolute.then_some(GLOBAL);
                for &name in path {
                    let found = match scope {
                        Some(scope) => self.scopes.qualified(scope, name),
                        None => self.scopes.unqualified(context.scope, name).0,
                    };
                    let Entity::Namespace(inner) = only(&found)? else { return Err(Problem::Malformed) };
                    scope = Some(inner);
                }
                scope.ok_or(Problem::Malformed)
            }
        }
    }

    fn probe(&mut self, id: Id, probe: &Probe, context: Context) -> Result<(), Problem> {
        let (qualifier, name, argument) = match *probe {
            Probe::Kind(ty) => {
                let kind = self.kind(ty, context)?;
                self.results.extend(context.is_called.then_some((id, kind)));
                return Ok(());
            }
            Probe::Name(ref qualifier, name) => (qualifier, name, None),
            Probe::Call(ref qualifier, name, argument) => (qualifier, name, Some(argument)),
        };
        let passed = argument.map(|argument| self.passed(argument, context)).transpose()?;
        let (mut found, searches_argument) = match qualifier {
            Qualifier::None => {
                let (found, kind) = self.scopes.unqualified(context.scope, name);
                // After a `using` in a template's block, DXC looks in the argument's namespace again for the instance.
                let is_fixed_struct = matches!(argument, Some(Base::Struct(_)));
                require(!(kind == Kind::Block && context.argument.is_some() && is_fixed_struct))?;
                (found, kind != Kind::Struct)
            }
            _ => (self.scopes.qualified(self.scope_of(qualifier, context)?, name), false),
        };
        // Whether a compiler reports such a mistake without an instance is its own choice.
        let is_dependent = argument == Some(Base::Parameter)
            || matches!(qualifier, Qualifier::Type(Base::Parameter) | Qualifier::This);
        require(context.is_called || !is_dependent)?;
        let number = match passed {
            Some(passed) if searches_argument && argument == Some(Base::Parameter) => {
                self.calls.push((id, name, passed, found));
                return Ok(());
            }
            Some(passed) => {
                if searches_argument {
                    merge(&mut found, self.associated(name, passed));
                }
                best_overload(&found, passed)?
            }
            None => match only(&found)? {
                Entity::Value(number) => number,
                _ => return Err(Problem::Malformed),
            },
        };
        self.results.extend(context.is_called.then_some((id, number)));
        Ok(())
    }

    /// The functions in the namespace of an argument's type. Its `using` directives do not count.
    fn associated(&self, name: Name, argument: Base) -> Vec<Entity> {
        let Base::Struct(id) = argument else { return Vec::new() };
        self.scopes.0[self.structs[&id]].parent.map_or_else(Vec::new, |namespace| self.scopes.own(namespace, name))
    }

    fn kind(&self, ty: Type, context: Context) -> Result<u32, Problem> {
        let is_const_argument = ty.base == Base::Parameter && context.argument.is_some_and(|it| it.is_const);
        let ty = Type { base: self.concrete(ty.base, context)?, is_const: ty.is_const || is_const_argument };
        Ok(match self.program.specializations.iter().position(|&specialized| specialized == ty) {
            Some(position) => 2 + position as u32,
            None => (ty.is_const && self.program.has_partial_specialization).into(),
        })
    }
}

fn only(found: &[Entity]) -> Result<Entity, Problem> {
    match *found {
        [] => Err(Problem::NotFound),
        [entity] => Ok(entity),
        _ => Err(Problem::Ambiguous),
    }
}

fn best_overload(found: &[Entity], argument: Base) -> Result<u32, Problem> {
    let taking = |is_wanted: &dyn Fn(Base) -> bool| -> Vec<Entity> {
        let fits = |entity: &&Entity| matches!(**entity, Entity::Function { parameter, .. } if is_wanted(parameter));
        found.iter().filter(fits).copied().collect()
    };
    let mut best = taking(&|parameter| parameter == argument);
    if best.is_empty() && matches!(argument, Base::Scalar(_)) {
        best = taking(&|parameter| matches!(parameter, Base::Scalar(_)));
    }
    match only(&best)? {
        Entity::Function { id, .. } => Ok(id),
        _ => Err(Problem::Malformed),
    }
}
