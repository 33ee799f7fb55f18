//! Writes the C++ header.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::Write;

use heck::ToSnakeCase;

use super::cpp_structs::Structs;
use super::names::Language::Cpp;
use super::names::Names;
use super::types::Local;
use super::{Alias, MARK, Permutation, Project, Resource, common_aliases};
use crate::driver::build::cache::Digest;
use crate::driver::build::manifest::ON;

/// What the namespace of each shader has besides the shader's own names.
const IN_EVERY_SHADER: [&str; 5] = ["Permutation", "permutation", "permutations", "find", "shader"];

/// The header, in the `namespace` that is given or else in one named after `stem`.
pub(super) fn header(project: &Project, namespace: Option<&str>, stem: &str) -> String {
    let structs = Structs::of(project);
    let mut writer = Writer { project, structs, objects: HashMap::new(), arrays: String::new() };
    let mut names = Cpp.scope(&[]);
    let shaders: String = project.shaders().map(|it| wrap(&names.add(&it[0].job.name), &writer.shader(it))).collect();
    let types = wrap("types", &writer.structs.definitions(project));
    let support = wrap("support", &format!("\n{}{}", include_str!("support.h"), writer.arrays));

    let namespace = namespace.map_or_else(|| Cpp.scope(&[]).add(stem), str::to_owned);
    let mut body = escape_identifiers(&wrap(&namespace, &format!("{support}{types}{shaders}")));
    let macros = possible_macros([&namespace, &types, &shaders].into_iter().flat_map(|code| code.lines()));
    if !macros.is_empty() {
        let hide: String = macros.iter().map(|it| format!("#pragma push_macro(\"{it}\")\n#undef {it}\n")).collect();
        let restore: String = macros.iter().map(|it| format!("#pragma pop_macro(\"{it}\")\n")).collect();
        body = format!("\n// The shaders have these names, which may be macros here.\n{hide}{body}\n{restore}");
    }
    let guard = format!("HLSLC_{}", Digest::of(body.as_bytes()).to_string().to_uppercase());
    let includes = "#include <cstddef>\n#include <cstdint>\n#include <string_view>";
    format!("{MARK}. It needs C++17.\n#ifndef {guard}\n#define {guard}\n\n{includes}\n{body}\n#endif\n")
}

fn wrap(namespace: &str, items: &str) -> String {
    format!("\nnamespace {namespace} {{\n{items}\n}} // namespace {namespace}\n")
}

/// The identifiers in capitals. Windows alone has thousands of such macros.
fn possible_macros<'a>(lines: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    // The quotes and spaces inside a literal are escaped in octal.
    let code = lines.flat_map(|line| line.split(" // ").take(1)).flat_map(|line| line.split('"').step_by(2));
    let words = code.flat_map(|code| code.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    let is_in_capitals = |word: &&str| word.is_ascii() && !word.contains(|letter: char| letter.is_ascii_lowercase());
    words.filter(is_in_capitals).filter(|word| word.starts_with(|first: char| !first.is_ascii_digit())).collect()
}

/// Makes the header ASCII, which every compiler reads alike whatever its code page. Literals are so already.
fn escape_identifiers(code: &str) -> String {
    let mut escaped = String::with_capacity(code.len());
    for letter in code.chars() {
        if letter.is_ascii() { escaped.push(letter) } else { escaped += &format!("\\U{:08X}", u32::from(letter)) }
    }
    escaped
}

/// A string literal. A `?` could start a trigraph.
fn literal(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"\"\\?".contains(&byte);
    let escape = |byte: u8| if is_plain(byte) { char::from(byte).to_string() } else { format!("\\{byte:03o}") };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

/// A macro of a shader's permutations, as a parameter of `find`.
struct Parameter<'a> {
    macro_name: &'a str,
    name: String,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Switch,
    Number,
    Text,
}

impl<'a> Parameter<'a> {
    fn all(permutations: &[Permutation<'a>], scope: &mut Names) -> Vec<Self> {
        let jobs = || permutations.iter().map(|permutation| permutation.job);
        let macros: BTreeSet<&String> = jobs().flat_map(|job| job.permutation.keys()).collect();
        let is_number = |value: &String| value.parse::<i32>().is_ok_and(|number| number.to_string() == *value);
        let parameter = |name: &'a String| {
            let kind = if jobs().all(|job| job.axes.get(name).is_some_and(|axis| axis.is_switch)) {
                Kind::Switch
            } else if jobs().all(|job| job.permutation.get(name).is_some_and(is_number)) {
                Kind::Number
            } else {
                Kind::Text
            };
            // The host often has the shader's macros too.
            Self { macro_name: name, name: scope.add_styled(name, str::to_snake_case), kind }
        };
        macros.into_iter().map(parameter).collect()
    }

    fn declaration(&self) -> String {
        let ty = match self.kind {
            Kind::Switch => "bool",
            Kind::Number => "int",
            Kind::Text => "std::string_view",
        };
        format!("{ty} {}", self.name)
    }

    /// The value of a macro that the permutation lacks is the empty text.
    fn value(&self, permutation: &Permutation) -> String {
        let value = permutation.job.permutation.get(self.macro_name).map_or("", String::as_str);
        match self.kind {
            Kind::Switch => (value == ON).to_string(),
            Kind::Number => value.to_owned(),
            Kind::Text => literal(value),
        }
    }
}

/// A resource's name, and how many before it have that name too.
type ResourceKey<'a> = (&'a str, usize);

fn keyed_resources<'a>(permutation: &'a Permutation) -> BTreeMap<ResourceKey<'a>, &'a Resource> {
    let mut resources = BTreeMap::new();
    for resource in &permutation.resources {
        let name = resource.name.as_str();
        resources.insert((name, resources.range((name, 0)..(name, usize::MAX)).count()), resource);
    }
    resources
}

struct Writer<'a> {
    project: &'a Project<'a>,
    structs: Structs,
    /// The number of the array that holds each embedded container. Twins share one.
    objects: HashMap<&'a [u8], usize>,
    arrays: String,
}

impl<'a> Writer<'a> {
    fn shader(&mut self, permutations: &[Permutation<'a>]) -> String {
        let mut scope = Cpp.scope(&IN_EVERY_SHADER);
        let aliases = self.aliases(permutations, &mut scope);
        let parameters = Parameter::all(permutations, &mut scope);
        let resources: BTreeSet<ResourceKey> =
            permutations.iter().flat_map(|it| keyed_resources(it).into_keys()).collect();
        let rows: String = permutations.iter().map(|it| self.row(it, &parameters, &resources)).collect();

        let values: String = parameters.iter().map(|it| format!("        {};\n", it.declaration())).collect();
        let mut members = Cpp.scope(&[]);
        let bindings: String =
            resources.iter().map(|(name, _)| format!("        support::Binding {};\n", members.add(name))).collect();
        let bytes = permutations[0].bytes.map_or("", |_| "    const unsigned char* bytes;\n    std::size_t size;\n");
        format!(
            "{aliases}
struct Permutation {{
    struct {{
{values}    }} values;
    const char* file;
{bytes}    std::uint32_t threads[3];
    struct {{
{bindings}    }} bindings;
}};

inline constexpr Permutation permutations[] = {{
{rows}}};

{}",
            finder(&parameters)
        )
    }

    /// The shader's names for its structs. Those that differ between permutations are in a namespace for each.
    fn aliases(&self, permutations: &[Permutation], scope: &mut Names) -> String {
        let all: Vec<Vec<Alias>> = permutations.iter().map(|it| self.name_structs(it, scope.clone())).collect();
        all.iter().flatten().for_each(|(name, _)| scope.reserve(name));
        let declare = |(name, id): &Alias| format!("using {name} = {};\n", self.structs.path(*id));
        let common = common_aliases(&all);
        let mut text: String = common.iter().map(declare).collect();
        if !text.is_empty() {
            text.insert(0, '\n');
        }
        for (permutation, aliases) in permutations.iter().zip(&all) {
            let own: String = aliases.iter().filter(|alias| !common.contains(alias)).map(declare).collect();
            if !own.is_empty() {
                text += &format!(
                    "\nnamespace {} {{\n{own}}}\n",
                    scope.add_styled(&permutation.words(), str::to_snake_case)
                );
            }
        }
        text
    }

    /// A struct can have one layout in a cbuffer and another in a structured buffer. Each then gets its resource's name.
    fn name_structs(&self, permutation: &Permutation, mut scope: Names) -> Vec<Alias> {
        let mut seen = HashSet::new();
        let locals: Vec<_> = permutation.structs.iter().filter(|it| !it.is_wrapper && seen.insert(it.id)).collect();
        let name_of = |local: &Local| &self.project.types[local.id].name;
        let alias = |local: &&Local| {
            let name = name_of(local);
            let is_ambiguous = locals.iter().any(|other| other.id != local.id && name_of(other) == name);
            let name = if is_ambiguous { format!("{name}_{}", local.resource) } else { name.clone() };
            (scope.add_type(&name), local.id)
        };
        locals.iter().map(alias).collect()
    }

    fn row(
        &mut self,
        permutation: &Permutation<'a>,
        parameters: &[Parameter],
        resources: &BTreeSet<ResourceKey>,
    ) -> String {
        let values: Vec<String> = parameters.iter().map(|parameter| parameter.value(permutation)).collect();
        let bytes = permutation.bytes.map(|bytes| format!(" support::object{}, {},", self.embed(bytes), bytes.len()));
        let [x, y, z] = permutation.threads.unwrap_or_default();
        let own = keyed_resources(permutation);
        let binding = |key| match own.get(key) {
            Some(Resource { space, register, count, .. }) => {
                format!("{{{space}u, {register}u, {}u}}", count.unwrap_or(u32::MAX))
            }
            None => "{}".to_owned(),
        };
        let bindings: Vec<String> = resources.iter().map(binding).collect();
        format!(
            "    {{{{{}}}, {},{} {{{x}, {y}, {z}}}, {{{}}}}},\n",
            values.join(", "),
            literal(permutation.file),
            bytes.unwrap_or_default(),
            bindings.join(", ")
        )
    }

    /// The number of the array with these bytes.
    fn embed(&mut self, bytes: &'a [u8]) -> usize {
        const BYTES_PER_LINE: usize = 32;
        let next = self.objects.len();
        *self.objects.entry(bytes).or_insert_with(|| {
            let _ = writeln!(self.arrays, "\nalignas(4) inline constexpr unsigned char object{next}[] = {{");
            for line in bytes.chunks(BYTES_PER_LINE) {
                for byte in line {
                    let _ = write!(self.arrays, "{byte},");
                }
                self.arrays.push('\n');
            }
            self.arrays += "};\n";
            next
        })
    }
}

/// The way from the values of macros to their permutation.
fn finder(parameters: &[Parameter]) -> String {
    if parameters.is_empty() {
        return "inline constexpr const Permutation& shader = permutations[0];\n".to_owned();
    }
    let declarations: Vec<String> = parameters.iter().map(Parameter::declaration).collect();
    let tests: Vec<String> = parameters.iter().map(|it| format!("permutation.values.{0} == {0}", it.name)).collect();
    format!(
        "// Null if there is no such permutation.
constexpr const Permutation* find({}) {{
    for (const Permutation& permutation : permutations) {{
        if ({}) return &permutation;
    }}
    return nullptr;
}}
",
        declarations.join(", "),
        tests.join(" && ")
    )
}
