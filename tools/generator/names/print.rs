//! A program as HLSL.

use std::collections::BTreeMap;

use super::{Base, Id, Item, Probe, Program, Qualifier, Scope, Storage, Type};

pub fn print(program: &Program) -> String {
    let mut printer = Printer { open: Vec::new(), struct_names: BTreeMap::new(), calls: String::new() };
    let mut text = "RWStructuredBuffer<uint> results : register(u0);\n".to_owned();
    text += "template <uint N> struct Number { static const uint id = N; };\n";
    text += "template <typename T> struct Kind { static const uint id = 0; };\n";
    if program.has_partial_specialization {
        text += "template <typename T> struct Kind<const T> { static const uint id = 1; };\n";
    }
    for (id, &ty) in (2..).zip(&program.specializations) {
        text += &format!("template <> struct Kind<{}> {{ static const uint id = {id}; }};\n", printer.ty(ty));
    }
    for (id, item) in &program.items {
        let depth = printer.open.len() - usize::from(matches!(item, Item::Close));
        text += &format!("{}{}\n", "    ".repeat(depth), printer.item(*id, item));
    }
    text + &format!("[numthreads(1, 1, 1)] void main() {{\n{}}}\n", printer.calls)
}

struct Printer {
    open: Vec<(Id, Scope)>,
    /// The full name of each struct, with its template argument.
    struct_names: BTreeMap<Id, String>,
    /// The body of `main`.
    calls: String,
}

impl Printer {
    fn ty(&self, Type { base, is_const }: Type) -> String {
        format!("{}{}", if is_const { "const " } else { "" }, self.base(base))
    }

    fn base(&self, base: Base) -> String {
        match base {
            Base::Scalar(name) => name.to_owned(),
            Base::Struct(id) => self.struct_names[&id].clone(),
            Base::Parameter => "T".to_owned(),
        }
    }

    /// The full name of a struct or function that is declared here.
    fn full_name(&self, name: String, argument: Option<Type>) -> String {
        let namespaces = self.open.iter().filter_map(|(_, scope)| match scope {
            Scope::Namespace(name) => Some(format!("{name}::")),
            _ => None,
        });
        // The space keeps `<` and `:` from being read as one token.
        let argument = argument.map_or(String::new(), |argument| format!("< {}>", self.ty(argument)));
        format!("::{}{name}{argument}", namespaces.collect::<String>())
    }

    fn qualifier(&self, qualifier: &Qualifier) -> String {
        match *qualifier {
            Qualifier::None => String::new(),
            Qualifier::Namespaces { is_absolute, ref path } => {
                let names: String = path.iter().map(|name| format!("{name}::")).collect();
                if is_absolute { format!("::{names}") } else { names }
            }
            Qualifier::Type(base) => self.base(base) + "::",
            Qualifier::This => "this.".to_owned(),
        }
    }

    fn item(&mut self, id: Id, item: &Item) -> String {
        let around = self.open.last().map(|&(_, scope)| scope);
        let is_local = matches!(around, Some(Scope::Function { .. } | Scope::Block));
        let storage = if is_local { "" } else { "static " };
        match *item {
            Item::Open(scope) => {
                let text = self.opening(id, scope);
                self.open.push((id, scope));
                text
            }
            Item::Close if matches!(self.open.pop(), Some((_, Scope::Struct { .. }))) => "};".to_owned(),
            Item::Close => "}".to_owned(),
            Item::Variable(name, Storage::Constant) => format!("{storage}const uint {name} = {id};"),
            Item::Variable(name, Storage::Static) => format!("{storage}uint {name} = {id};"),
            Item::Variable(name, Storage::Enumerator) => format!("enum {{ {name} = {id} }};"),
            Item::Function(name, parameter) => format!("static uint {name}({}) {{ return {id}; }}", self.ty(parameter)),
            // HLSL has no `typedef` in a struct.
            Item::Typedef(name) if matches!(around, Some(Scope::Struct { .. })) => {
                format!("using {name} = Number<{id}>;")
            }
            Item::Typedef(name) => format!("typedef Number<{id}> {name};"),
            Item::UsingNamespace(ref path) => {
                format!("using namespace {};", self.qualifier(path).trim_end_matches(':'))
            }
            Item::Using(ref qualifier, name) => format!("using {}{name};", self.qualifier(qualifier)),
            Item::Probe(ref probe) => format!("results[{id}] = {};", self.probe(probe)),
        }
    }

    fn opening(&mut self, id: Id, scope: Scope) -> String {
        let template = |argument: Option<Type>| if argument.is_some() { "template <typename T> " } else { "" };
        match scope {
            Scope::Namespace(name) => format!("namespace {name} {{"),
            Scope::Struct { base, argument } => {
                self.struct_names.insert(id, self.full_name(format!("C{id}"), argument));
                let base = base.map_or(String::new(), |base| format!(" : {}", self.ty(base)));
                format!("{}struct C{id}{base} {{ uint m{id};", template(argument))
            }
            Scope::Function { argument, is_called } => {
                self.calls += &match self.open.last() {
                    _ if !is_called => String::new(),
                    Some((owner, Scope::Struct { .. })) => {
                        format!("    {{ {} object; object.p{id}(); }}\n", self.struct_names[owner])
                    }
                    _ => format!("    {}();\n", self.full_name(format!("p{id}"), argument)),
                };
                format!("{}void p{id}() {{", template(argument))
            }
            Scope::Block => "{".to_owned(),
        }
    }

    fn probe(&self, probe: &Probe) -> String {
        match *probe {
            Probe::Name(ref qualifier, name) => {
                format!("{}{name}{}", self.qualifier(qualifier), if name.is_uppercase() { "::id" } else { "" })
            }
            Probe::Call(ref qualifier, name, argument) => {
                format!("{}{name}(({})0)", self.qualifier(qualifier), self.base(argument))
            }
            Probe::Kind(ty) => format!("Kind< {}>::id", self.ty(ty)),
        }
    }
}
