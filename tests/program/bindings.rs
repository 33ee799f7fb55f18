//! `--cpp-header` and `--rust-module`: names, shared types, and the rules for the files themselves.

use crate::project::{PIXEL_SHADER, Project, Run, run};

pub const BUILD: &str = "build shaders.toml --out out --cpp-header shaders.h --rust-module shaders.rs";
const WARNINGS: &str = "-std=c++17 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Werror";

/// Compiles the project's `main.cpp` without a warning, and runs it.
pub fn run_cpp(project: &Project) -> Run {
    run(&mut project.command("clang++-22", &format!("{WARNINGS} -fsyntax-only main.cpp"))).succeeds();
    run(&mut project.command("x86_64-w64-mingw32-g++-posix", &format!("{WARNINGS} -fsyntax-only main.cpp"))).succeeds();
    run(&mut project.command("g++", &format!("{WARNINGS} main.cpp -o cpp"))).succeeds();
    run(&mut project.command(project.path("cpp"), "")).succeeds()
}

/// Does the same for the items of a Rust program, which can use the module `shaders`.
pub fn run_rust(project: &Project, items: &str) -> Run {
    project.write("main.rs", format!("mod shaders {{ include!(\"shaders.rs\"); }}\n{items}"));
    run(&mut project.command("rustc", "--edition 2024 -D warnings -D unsafe-code main.rs -o rust")).succeeds();
    run(&mut project.command(project.path("rust"), "")).succeeds()
}

const MANIFEST: &str = r#"
[defaults]
profile = "cs_6_0"
[[shader]]
source = "a.hlsl"
switches = ["FOG"]
permutations = { LIGHTS = [-1, 4], MODE = ["fast", '"??/\'] }
exclude = [{ FOG = 1, LIGHTS = -1 }]
[[shader]]
name = "types"
source = "b.hlsl"
[[shader]]
name = "new/2 é"
source = "b.hlsl"
"#;

const COMMON: &str = "
struct Light { float3 color; };
cbuffer Frame { float time; Light Light0; };
RWStructuredBuffer<float> result;
";

const A: &str = r#"
#include "common.h"
cbuffer Extra {
    float always;
#ifdef FOG
    float density;
#endif
};
#ifdef FOG
Texture2D<float> noise : register(t3, space2);
#endif
[numthreads(8, 4, 1)] void main() {
    result[0] = time + always + LIGHTS;
#ifdef FOG
    result[1] = noise[uint2(0, 0)] * density;
#endif
}"#;

/// Names that are keywords or macros on the host, that the generated code has too, or that differ only in case.
const B: &str = r#"
#include "common.h"
struct std { float std; };
struct Self { float type, self, fooBar, foo_bar; };
struct Permutation { int find; };
namespace inner { struct Light { int other; }; }
struct Array { float2 support[2]; };
cbuffer find {
    float near, far, small, min, max, errno, linux, OPAQUE, ERROR, NULL, EOF, and, _padding60, _Bool, __int64, offsetof;
    std types; Self Vec; Permutation permutations; Array Binding; float find_;
};
ConstantBuffer<Permutation> BYTES;
StructuredBuffer<inner::Light> shader[] : register(t0, space1);
struct Both { float a; float4 b; };
ConstantBuffer<Both> constant;
StructuredBuffer<Both> structured;
float loose;
[numthreads(1, 1, 1)] void main() {
    result[0] = time + near + BYTES.find + shader[0][0].other + constant.a + structured[0].a + loose;
}
"#;

fn project() -> Project {
    Project::new(&[("shaders.toml", MANIFEST), ("common.h", COMMON), ("a.hlsl", A), ("b.hlsl", B)])
}

#[test]
#[ignore = "needs C++ compilers; `./x test` runs it"]
fn the_header_finds_permutations_and_shares_types() {
    let project = project();
    project.hlslc(&format!("{BUILD} --cpp-embed -- -Qstrip_reflect")).succeeds();
    let program = r#"
#ifdef _WIN32
#include <windows.h>
#endif
#include <cerrno>
#include <cstdio>
#include <type_traits>
#define FOG 1
#include "shaders.h"
#include "shaders.h"
using namespace shaders;
static_assert(FOG == 1 && EOF < 0);
static_assert(std::is_same_v<a::Frame, types_::Frame> && std::is_same_v<a::Frame, types::Frame>);
static_assert(!std::is_same_v<a::fog_0_lights_4_mode_fast::Extra, a::fog_1_lights_4_mode_fast::Extra>);
static_assert(std::is_trivially_copyable_v<types_::find2> && sizeof(types_::find2().near_) == 4);
static_assert(a::find(true, -1, "fast") == nullptr && a::find(false, -1, "\"?\?/\\") != nullptr);
static_assert(a::find(false, 4, "fast")->bindings.noise.count == 0);
static_assert(types_::shader.bindings.shader.count == 0xFFFFFFFF);
static_assert(sizeof(types_::Both_constant) == 32 && sizeof(types_::Both_structured) == 20);
constexpr types_::Array listed = {{{{1, 2}, {3, 4}}}};
static_assert(listed.support_[1][0] == 3);
// A list that forgets the padding must not compile.
template <class T, class = void> constexpr bool takes_two_numbers = false;
template <class T> constexpr bool takes_two_numbers<T, std::void_t<decltype(T{1, 2})>> = true;
static_assert(!takes_two_numbers<types_::Both_constant> && !takes_two_numbers<support::Array<int, 2, 12>>);
int main() {
    const a::Permutation& found = *a::find(true, 4, "fast");
    const support::Binding noise = found.bindings.noise;
    std::printf("%s t%u space%u %ux%u ", found.file, noise.register_, noise.space, found.threads[0], found.threads[1]);
    for (std::size_t at = 0; at < found.size; at++) std::printf("%02x", found.bytes[at]);
}"#;
    project.write("main.cpp", program);
    let file = "a.FOG-1.LIGHTS-4.MODE-fast.dxil";
    let bytes: String = project.read(&format!("out/{file}")).iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(run_cpp(&project).stdout, format!("{file} t3 space2 8x4 {bytes}"));
    assert!(project.read("shaders.h").is_ascii());
}

#[test]
#[cfg_attr(windows, ignore = "needs rustc for the same system")]
fn the_module_shares_types() {
    let project = project();
    project.hlslc(BUILD).succeeds();
    let program = "
use shaders::{Plain, a, types, types2};
fn main() {
    let frames: [types2::Frame; 4] = [
        a::Frame { time: 1.0, ..Plain::ZERO },
        a::fog_0_lights_minus_1_mode_fast::Frame::default(),
        a::fog_1_lights_4_mode_fast::Frame::default(),
        types::Frame::default(),
    ];
    let extra = a::fog_1_lights_4_mode_fast::Extra { density: 2.0, ..Plain::ZERO };
    let keywords = types::Self2 { type2: 1.0, self2: 2.0, foo_bar: 3.0, foo_bar2: 4.0 };
    // A `ConstantBuffer` is named as its variable, and a second layout of a struct gets a number.
    assert_eq!([size_of::<types::Both>(), size_of::<types::Both2>()], [32, 20]);
    let _ = types::Bytes { bytes: types::Permutation { find: 1 }, ..Plain::ZERO };
    let _ = (types::Light { color: [0.0; 3] }, types::InnerLight { other: 1 }, types::Globals::ZERO.loose);
    assert!(types::BYTES.starts_with(b\"DXBC\") && types::BYTES2.count == Some(1));
    print!(\"{} {} {}\", frames.to_bytes().len(), extra.to_bytes()[7], keywords.to_bytes().len());
}";
    assert_eq!(run_rust(&project, program).stdout, "128 64 16");
}

#[test]
fn bindings_are_rewritten_only_when_they_change_and_stay_after_a_failure() {
    let project = project();
    let written = |more: &str| {
        let mut names = project.written_by("", || drop(project.hlslc(&format!("{BUILD} {more}"))));
        names.retain(|name| !name.starts_with("out/"));
        names
    };
    assert_eq!(written(""), ["shaders.h", "shaders.rs"]);
    assert_eq!(written("-j 1 --cache other/.cache"), [""; 0]);
    project.edit("a.hlsl", "time + always", "time - always");
    assert_eq!(written(""), [""; 0]);
    assert_eq!(written("--cpp-namespace game::fx"), ["shaders.h"]);
    project.edit("common.h", "float time;", "float time, more;");
    project.edit("b.hlsl", "float loose;", "float lost;");
    assert_eq!(written(""), [""; 0]);
    project.edit("b.hlsl", "float lost;", "float loose;");
    project.write("shaders.h", "damaged");
    assert_eq!(written(""), ["shaders.h", "shaders.rs"]);
    project.hlslc("build shaders.toml --out out").succeeds();
    assert!(project.text("shaders.h").contains("float more"));
}

#[test]
fn bindings_replace_nothing_else() {
    let manifest =
        |name: &str| format!("[[shader]]\nname = '{name}'\nsource = 'a.hlsl'\nprofile = 'ps_6_0'\nheader = true");
    let files = [("one.toml", manifest("one")), ("two.toml", manifest("two")), ("three.toml", manifest("all"))];
    let project = Project::new(&[("a.hlsl", &format!("#include \"empty.h\"\n{PIXEL_SHADER}")), ("empty.h", "")]);
    files.iter().for_each(|(name, text)| project.write(name, text));
    project.write("mine.h", "// mine");
    let build = |name: &str, header: &str| project.hlslc(&format!("build {name}.toml --out out --cpp-header {header}"));
    build("one", "mine.h").fails_with("`mine.h` is not a file that hlslc wrote");
    build("one", "one.toml").fails_with("is not a file that hlslc wrote");
    build("one", "empty.h").fails_with("is the source or another input");
    build("one", "out/INDEX.json").fails_with("two outputs would be written to");
    build("one", "out/one.h").fails_with("`one` would overwrite");
    assert!(project.text("mine.h") == "// mine" && project.text("empty.h").is_empty());

    build("one", "out/all.h").succeeds();
    build("two", "out/all.h").fails_with("give the bindings another name, or use --take-over");
    build("three", "out/three.h").fails_with("`all` would overwrite");
    assert!(project.text("out/all.h").contains("namespace one"));
}
