use std::sync::Arc;

use super::{CAPACITY, Known, Precedents};
use crate::{CheckOptions, FileLoader, Group, Interner, PreprocessOptions, SourceText, preprocess};

struct NoFiles;

impl FileLoader for NoFiles {
    fn load(&self, _: &str) -> std::io::Result<Option<Arc<SourceText>>> {
        Ok(None)
    }
}

/// The names of the functions that were checked, and the messages.
fn check(precedents: &Precedents, source: &str, entry: Option<&str>) -> (String, Vec<String>) {
    let mut names = Interner::new();
    let mut diagnostics = Vec::new();
    let text = Arc::new(SourceText::new(source.to_owned()));
    let tokens = preprocess("a", text, &PreprocessOptions::default(), &NoFiles, &mut names, &mut diagnostics).tokens;
    let mut options = CheckOptions { entry: entry.map(str::to_owned), ..CheckOptions::default() };
    options.hidden_groups.push(Group::UnusedValue);
    let program = precedents.check(&tokens, names, &options, &mut diagnostics);
    let functions: Vec<_> = program.functions.iter().map(|function| &program.names[function.name]).collect();
    (functions.join(" "), diagnostics.into_iter().map(|diagnostic| diagnostic.message).collect())
}

/// What is checked of `header` and `rest`, after a program that was only the header.
fn checked_again(header: &str, rest: &str) -> String {
    let precedents = Precedents::default();
    check(&precedents, header, Some("other"));
    check(&precedents, &format!("#define UNUSED 1\n/* moved */ {header}\n{rest}"), Some("main")).0
}

#[test]
fn only_what_is_mentioned_is_checked_again() {
    let header = "int a() { return 1; } int b() { return a(); } int c() { return b(); } int b(int x) { return x; }";
    assert_eq!(checked_again(header, "int main() { return b(); }"), "a b b main");
    assert_eq!(checked_again(header, "int main() { return 0; }"), "main");
    assert_eq!(checked_again(header, "int new_and_unused() { return a(); }"), "a new_and_unused");
    assert_eq!(checked_again("void main() {} void other() {}", ""), "main");
    assert_eq!(checked_again("namespace n { void a() {} void b() {} }", "void main() { n::b(); }"), "b main");
    assert_eq!(checked_again("void a() {} void b() {}", "[patchconstantfunc(\"b\")] void main() {}"), "b main");
}

#[test]
fn structs_methods_and_constants_are_omitted_too() {
    let header = "int f() { return 1; } static const int k = f();
        struct S { int a() { return b(); } int b() { return 2; } int c() { return k; } int operator[](int i) { return i; } };";
    assert_eq!(checked_again(header, "void main() {}"), "main");
    assert_eq!(checked_again(header, "int main() { S s; return s.a(); }"), "a b operator[] main");
    assert_eq!(checked_again(header, "int main() { S s; return s.c(); }"), "f c operator[] main");
}

#[test]
fn what_reaches_beyond_its_name_is_never_omitted() {
    for (header, kept) in [
        ("float2 a(float3 x) { return x; }", "a"),
        ("void a() { struct { int x; } unnamed; }", "a"),
        ("void a(struct Later x);", "a"),
        ("void a() { int b(); }", "a b"),
        ("struct S; void a(StructuredBuffer<S> early) {}", "a"),
        ("[shader(\"pixel\")] void a() {}", "a"),
        ("int a() { return 1; } static int runs = a();", "a"),
        ("int a() { return 1; } struct S { static int runs = a(); };", "a"),
    ] {
        assert_eq!(checked_again(header, ""), kept, "{header}");
    }
    let instantiates = "template<class T> T id(T x) { return x; } int a() { return id(1); }";
    assert!(checked_again(instantiates, "").split(' ').any(|name| name == "a"));
}

#[test]
fn a_warning_that_nobody_sees_keeps_nothing() {
    assert_eq!(checked_again("void a(int x) { x + 1; }", ""), "");
}

#[test]
fn all_is_forgotten_when_the_capacity_is_reached() {
    let precedents = Precedents::default();
    *precedents.known.write().unwrap() = Known { count: CAPACITY - 2, ..Known::default() };
    let source = "void a() {} void b() {} void c() {}";
    check(&precedents, source, Some("main"));
    assert_eq!(precedents.known.read().unwrap().count, 1);
    assert_eq!(check(&precedents, source, Some("main")).0, "a b");
}

#[test]
fn a_library_keeps_what_it_exports() {
    let precedents = Precedents::default();
    let source = "void a() {} void b() {} export void c() { b(); } [numthreads(1, 1, 1)] void d() {}";
    assert_eq!(check(&precedents, source, None).0, "a b c d");
    assert_eq!(check(&precedents, source, None).0, "b c d");
}

#[test]
fn the_same_function_after_other_tokens_is_checked() {
    let precedents = Precedents::default();
    let unused = "void unused() { T x; x.y = 1; }";
    assert!(check(&precedents, &format!("typedef int2 T; {unused}"), Some("main")).1.is_empty());
    assert_eq!(check(&precedents, &format!("typedef int1 T; {unused}"), Some("main")).1.len(), 1);
}
