//! Random buffers, whose generated structs must have every scalar where reflection says it is.
//!
//! The C++ and the Rust program both print the offset and size of each scalar, which they reach by member names and
//! indices as a user would.

use std::fmt::Write;

use dxil::reflect::{Layout, Report, Shape};
use fastrand::Rng;

use crate::bindings::{BUILD, run_cpp, run_rust};
use crate::project::Project;

const SHADERS: u64 = 12;
/// The scalar types with their sizes under `-enable-16bit-types`, and without it.
const NATIVE: &[(&str, u32)] = &[
    ("float", 4),
    ("int", 4),
    ("bool", 4),
    ("half", 2),
    ("int16_t", 2),
    ("uint16_t", 2),
    ("double", 8),
    ("uint64_t", 8),
];
const MINIMUM: &[(&str, u32)] = &[
    ("float", 4),
    ("uint", 4),
    ("bool", 4),
    ("half", 4),
    ("min16float", 4),
    ("min16int", 4),
    ("double", 8),
    ("int64_t", 8),
];

struct Generator {
    random: Rng,
    scalars: &'static [(&'static str, u32)],
    /// Each struct can hold the earlier ones.
    structs: usize,
}

impl Generator {
    fn member(&mut self, name: &str) -> String {
        let random = &mut self.random;
        let (scalar, _) = self.scalars[random.usize(..self.scalars.len())];
        let ty = match random.u8(..6) {
            0 if self.structs > 0 => format!("Inner{}", random.usize(..self.structs)),
            0..=2 => scalar.to_owned(),
            3 | 4 => format!("{scalar}{}", random.u8(1..=4)),
            _ => {
                let order = ["row_major", "column_major"][random.usize(..2)];
                format!("{order} {scalar}{}x{}", random.u8(1..=4), random.u8(1..=4))
            }
        };
        let rank = [0, 0, 0, 0, 1, 1, 2][random.usize(..7)];
        let dimensions: String = (0..rank).map(|_| format!("[{}]", random.u8(1..=3))).collect();
        format!("{ty} {name}{dimensions}")
    }

    fn members(&mut self, prefix: &str, most: usize) -> String {
        (0..self.random.usize(1..=most)).map(|index| self.member(&format!("{prefix}{index}")) + "; ").collect()
    }

    /// Variables in a random order, far enough apart for any size. A scalar can start inside its register.
    fn placed_members(&mut self) -> String {
        let mut registers = [0, 200, 400, 600];
        self.random.shuffle(&mut registers);
        let mut text = String::new();
        for (index, register) in registers.into_iter().enumerate() {
            let register = register + self.random.u32(..3);
            let (member, component) = if self.random.bool() {
                (self.member(&format!("p{index}")), 0)
            } else {
                let (scalar, size) = self.scalars[self.random.usize(..self.scalars.len())];
                (format!("{scalar} p{index}"), self.random.usize(..4) & if size == 8 { 2 } else { 3 })
            };
            text += &format!("{member} : packoffset(c{register}{}); ", ["", ".y", ".z", ".w"][component]);
        }
        text
    }

    fn source(&mut self) -> String {
        let mut text = String::new();
        for index in 0..2 {
            text += &format!("struct Inner{index} {{ {} }};\n", self.members("i", 3));
            self.structs += 1;
        }
        text += &format!("cbuffer Flowing {{ {} float use0; }};\n", self.members("f", 7));
        self.structs = 1;
        text += &format!("cbuffer Placed {{ {} float use1 : packoffset(c800); }};\n", self.placed_members());
        text += &format!("struct Element {{ float use2; {} }};\n", self.members("e", 3));
        text + "StructuredBuffer<Element> elements;\nfloat main() : SV_Target { return use0 + use1 + elements[0].use2; }"
    }
}

/// The way to each scalar of `layout`, with its offset and size. Of a long array, only the ends are taken.
fn scalars(layout: &Layout, path: String, offset: u32, found: &mut Vec<(String, u32, u32)>) {
    let ends = |length: u32| (0..length).filter(move |&index| index == 0 || index == length - 1);
    match layout.shape {
        Shape::Scalar { .. } => found.push((path, offset, layout.size)),
        Shape::Vector { length, .. } => {
            let size = layout.size / length;
            found.extend(ends(length).map(|index| (format!("{path}[{index}]"), offset + index * size, size)));
        }
        Shape::Matrix { component, rows, columns, row_major, stride } => {
            let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
            let vector =
                Layout { size: layout.size - stride * (count - 1), shape: Shape::Vector { component, length } };
            ends(count).for_each(|index| scalars(&vector, format!("{path}[{index}]"), offset + index * stride, found));
        }
        Shape::Array { length, stride, ref element } => {
            ends(length).for_each(|index| scalars(element, format!("{path}[{index}]"), offset + index * stride, found));
        }
        Shape::Struct { ref members, .. } => {
            members.iter().for_each(|it| scalars(&it.layout, format!("{path}.{}", it.name), offset + it.offset, found));
        }
    }
}

#[test]
#[ignore = "needs C++ compilers and rustc; `./x test` runs it"]
fn generated_structs_have_the_offsets_of_reflection_in_both_languages() {
    let seeds = std::env::var("LAYOUTS_SEEDS").map_or(1, |count| count.parse().unwrap());
    (0..seeds).for_each(check_seed);
}

fn check_seed(seed: u64) {
    let project = Project::new(&[]);
    let mut manifest = "[defaults]\nprofile = 'ps_6_2'\n".to_owned();
    for index in 0..SHADERS {
        let (scalars, args) = if index % 3 == 0 { (MINIMUM, "") } else { (NATIVE, "'-enable-16bit-types'") };
        let mut generator = Generator { random: Rng::with_seed(seed * SHADERS + index), scalars, structs: 0 };
        project.write(&format!("s{index}.hlsl"), generator.source());
        manifest += &format!("[[shader]]\nsource = 's{index}.hlsl'\nargs = [{args}]\n");
    }
    project.write("shaders.toml", manifest);
    project.hlslc(&format!("{BUILD} --reflect-json")).succeeds();

    let [mut cpp, mut rust, mut expected] = [const { String::new() }; 3];
    for index in 0..SHADERS {
        let report: Report = serde_json::from_slice(&project.read(&format!("out/s{index}.reflect.json"))).unwrap();
        for (binding, name) in report.bindings.iter().zip(["Flowing", "Placed", "Element"]) {
            let layout = binding.contents.as_ref().unwrap();
            let size = if name == "Element" { layout.size } else { layout.size.next_multiple_of(16) };
            let mut found = vec![("it".to_owned(), 0, size)];
            scalars(layout, "it".to_owned(), 0, &mut found);
            let _ = writeln!(cpp, "{{ static shaders::s{index}::{name} it;");
            let _ = writeln!(rust, "{{ let it = shaders::s{index}::{name}::default(); check_size(&it);");
            for (path, offset, size) in found {
                let _ = writeln!(cpp, "show(\"s{index} {path}\", &it, &{path}, sizeof {path});");
                let steps = path.replace('[', ";[").replace('.', ";.").replace(';', ") (");
                let _ = writeln!(rust, "show(\"s{index} {path}\", locate!(({steps})));");
                let _ = writeln!(expected, "s{index} {path} {offset} {size}");
            }
            cpp += "}\n";
            rust += "}\n";
        }
    }
    project.write("main.cpp", format!("{CPP}\nint main() {{\n{cpp}}}"));
    assert!(run_cpp(&project).stdout.lines().eq(expected.lines()), "C++, seed {seed}");
    assert!(run_rust(&project, &format!("{RUST}\nfn main() {{\n{rust}}}")).stdout == expected, "Rust, seed {seed}");
}

const CPP: &str = r#"
#include <cstdio>
#include "shaders.h"
static void show(const char* path, const void* whole, const void* part, std::size_t size) {
    std::printf("%s %d %d\n", path, int(static_cast<const char*>(part) - static_cast<const char*>(whole)), int(size));
}"#;

const RUST: &str = r#"
fn check_size<T: shaders::Plain>(whole: &T) {
    assert_eq!(whole.to_bytes().len(), size_of::<T>());
}
fn show(path: &str, (offset, size): (usize, usize)) {
    println!("{path} {offset} {size}");
}
// Each step is taken in a copy, since Rust gives no reference into a packed struct.
macro_rules! locate {
    (($whole:ident)) => { (0, size_of_val(&$whole)) };
    (($whole:ident) ($($step:tt)*) $($rest:tt)*) => {{
        let part = $whole $($step)*;
        let (offset, size) = locate!((part) $($rest)*);
        ((&raw const $whole $($step)*).addr() - (&raw const $whole).addr() + offset, size)
    }};
}"#;
