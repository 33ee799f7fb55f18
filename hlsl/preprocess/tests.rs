//! Preprocesses small sources and compares the tokens or messages.

use std::io;

use super::*;

struct Headers<'a>(&'a [(&'a str, &'a str)]);

impl FileLoader for Headers<'_> {
    fn load(&self, path: &str) -> io::Result<Option<Arc<SourceText>>> {
        let found = self.0.iter().find(|(name, _)| *name == normalize_path(path));
        Ok(found.map(|(_, text)| Arc::new(SourceText::new((*text).to_owned()))))
    }
}

fn run(
    source: &str,
    headers: &[(&str, &str)],
    options: PreprocessOptions,
) -> (Preprocessed, Interner, Vec<Diagnostic>) {
    let mut interner = Interner::new();
    let mut diagnostics = Vec::new();
    let text = Arc::new(SourceText::new(source.to_owned()));
    let output = preprocess("src/main.hlsl", text, &options, &Headers(headers), &mut interner, &mut diagnostics);
    (output, interner, diagnostics)
}

/// The tokens with a space between each two, and then each message with its line.
fn outcome(source: &str, headers: &[(&str, &str)], options: PreprocessOptions) -> String {
    let (output, interner, diagnostics) = run(source, headers, options);
    let tokens = output.tokens.iter().filter(|token| token.kind != TokenKind::End);
    let line = |span| output.sources.location(span).map_or(0, |location| location.line);
    let messages = diagnostics.iter().map(|diagnostic| format!("[{}: {}]", line(diagnostic.span), diagnostic.message));
    tokens.map(|token| token.spelling(&interner).to_owned()).chain(messages).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(source: &str, expected: &str) {
    for line_end in ["\n", "\r\n", "\r"] {
        assert_eq!(outcome(&source.replace('\n', line_end), &[], PreprocessOptions::default()), expected);
    }
}

#[test]
fn numbers_leave_swizzles_out() {
    check("1.xxx 1.0.rg 1.5e-3f .5 1.#INF 0xE+1 a.b", "1 . xxx 1.0 . rg 1.5e-3f .5 1.#INF 0xE + 1 a . b");
}

#[test]
fn lines_continue_anywhere() {
    check("ab\\\ncd +\\\n= \"x\\\ny\" // z \\\nhidden\nend;\\\n;", "abcd += \"xy\" end ; ;");
    check("#define A 1 \\  \n + 2\nA", "1 + 2");
}

#[test]
fn comments_and_strings_hide_directives() {
    check("/*\n#error no\n*/ #define A 1 /* \n */ + 2\n\"/*\" '\"' /*\n#error no */\nA", "\"/*\" '\"' 1 + 2");
}

#[test]
fn unicode_spaces_can_stand_around_the_hash_of_a_directive() {
    for space in ['\u{A0}', '\u{1680}', '\u{180E}', '\u{2003}', '\u{202F}', '\u{3000}', '\u{FEFF}'] {
        let source = "\n~#define~A~1\n#~if~A~==~2\nno\n/**/~#~else~\nA~+~A\n~#~/**/~endif~\n";
        check(&source.replace('~', &space.to_string()), "1 + 1");
    }
}

#[test]
fn a_comment_that_swallows_a_line_because_of_its_encoding_is_reported() {
    let warning = "this comment swallows the next line, because it is not UTF-8 and its last byte is a backslash";
    check("a // \u{FFFD}\\\nb\nc", &format!("a c [1: {warning}]"));
    check("#define A 1 // \u{FFFD}\\\n // \u{FFFD}Ŕ\\\n#define B 2\nA B", &format!("1 B [2: {warning}]"));
    check("a // \u{FFFD}\\\n\nb // \u{FFFD}\\\n// c\nd // \u{FFFD} \\\ne\n/* // \u{FFFD}\\\nf */", "a b d");
    check("a // 能\\\nb", "a");
}

#[test]
fn macros_do_not_expand_inside_themselves() {
    check("#define A A + B\n#define B A\nA B", "A + A A + B");
    check("#define f(x) x * g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g");
    check("#define id(x) x\n#define loop id(loop)\nloop id (id)(1) id", "loop id ( 1 ) id");
}

#[test]
fn operands_of_paste_and_stringify_are_not_expanded() {
    let macros = "#define N 4\n#define cat(a, b, c) a ## b ## c\n#define str(x) #x\n#define xstr(x) str(x)\n";
    check(&format!("{macros}cat(v, N, ) cat(, , N) x cat(, , ) cat(a b, , c d)"), "vN 4 x a bc d");
    check(&format!("{macros}str(N  + \"\\n\") xstr(a.N N)"), r#""N + \"\\n\"" "a.4 4""#);
    let legacy = PreprocessOptions { legacy_macro_expansion: true, ..Default::default() };
    assert_eq!(outcome(&format!("{macros}cat(v, N, )"), &[], legacy), "v4");
}

#[test]
fn variadic_macros() {
    check("#define f(a, ...) g(a, ## __VA_ARGS__)\nf(1) f(1, (2, 3), 4)", "g ( 1 ) g ( 1 , ( 2 , 3 ) , 4 )");
    check("#define f(rest...) [rest]\nf() f(a,\n#ifdef f\nb\n#endif\n)", "[ ] [ a , b ]");
}

#[test]
fn conditions() {
    check("#if -1 < 0u\na\n#elif 0 && 1 / 0\nb\n#elif (2 + 3 * 4 == 14 ? 'a' : 0) == 0x61\nc\n#else\nd\n#endif", "c");
    check("#define HAS defined(HAS) && !defined NO\n#if HAS && true && !unknown\nyes\n#endif", "yes");
    check("#if 0\n#if ((\ndon't\n#else\n#bad\n#endif\n#else\nlive\n#endif", "live");
}

#[test]
fn computed_macros() {
    let source = "#define L __LINE__\nL __COUNTER__ __COUNTER__\n#line 70 \"a\\\\b\"\nL __FILE__";
    check(source, r#"2 0 1 70 "a\\b""#);
}

#[test]
fn mistakes_are_reported_and_passed() {
    check(
        "#define f(a) a\nf(1, 2) x\n#else\n#if 1 +\n#endif\n#ifdef f\n@",
        concat!(
            "x [2: macro `f` takes 1 argument, not 2] [3: #else has no #if] [4: expected a value in the condition] ",
            "[7: unexpected character `@`] [6: this conditional has no #endif]"
        ),
    );
    check(
        "#define A 1\n#define A  1\n#define A 2\n/* open",
        "[3: macro `A` is redefined] [4: this comment is never closed]",
    );
}

#[test]
fn a_body_is_found_again_after_its_file_has_ended() {
    let header = "#define F(a, b) (a) + (b)\n#define G (1) 2\n#define H() h\n#define S(x) #x\n#define E(x)";
    let source = "#include \"a.h\"\nF(3, 4) G H() S(s) E(5)\n#include \"a.h\"\nG\n#define H() i";
    assert_eq!(
        outcome(source, &[("src/a.h", header)], PreprocessOptions::default()),
        "( 3 ) + ( 4 ) ( 1 ) 2 h \"s\" ( 1 ) 2 [5: macro `H` is redefined]"
    );
}

#[test]
fn mistakes_in_unused_macros_are_reported() {
    check("#define A 1 ##", "[1: `##` needs a token on both sides]");
    check("#define F(a) #b", "[1: `#` must be followed by a parameter of the macro]");
    check("#define F(a, (b) c", "[1: expected a name in the macro's parameter list]");
}

#[test]
fn includes_look_beside_every_includer_and_then_in_the_directories() {
    let headers = [
        ("src/sub/a.h", "#pragma once\na\n#include \"b.h\"\n#include <b.h>"),
        ("src/b.h", "beside_main"),
        ("include/b.h", "in_directory"),
    ];
    let source = "#include \"sub\\a.h\"\n#define NAME \"../src/./sub/a.h\"\n#include NAME\n\
                  #if __has_include(<b.h>) && !__has_include(\"c.h\")\nknown\n#endif";
    let options = PreprocessOptions { include_directories: &["include".to_owned()], ..Default::default() };
    assert_eq!(outcome(source, &headers, options), "a beside_main in_directory known");
}

#[test]
fn runaway_input_meets_a_limit() {
    let fork = [("src/a.h", "#include \"a.h\"\n#include \"a.h\"")];
    assert_eq!(outcome(fork[0].1, &fork, Default::default()), "[1: #include exceeds the limit of 200 nested files]");
    check(
        &format!("#if {}1\n#endif", "!".repeat(999)),
        "[1: nesting in the condition exceeds the limit of 256 levels]",
    );
    let doubling = format!("#define cat(a) a ## a\n#define f(a) cat(a)\n{}x{}", "f(".repeat(40), ")".repeat(40));
    check(&doubling, "[3: a pasted token exceeds the limit of 65535 bytes]");
}

#[test]
fn pack_matrix_marks_the_tokens_after_it() {
    let (output, ..) =
        run("a\n#pragma pack_matrix(row_major)\nb _Pragma(\"pack_matrix(column_major)\") c", &[], Default::default());
    let packing = |token: &Token| token.flags & (TokenFlags::PACK_ROW_MAJOR | TokenFlags::PACK_COLUMN_MAJOR);
    let flags: Vec<_> = output.tokens[..3].iter().map(packing).collect();
    assert_eq!(flags, [TokenFlags::empty(), TokenFlags::PACK_ROW_MAJOR, TokenFlags::PACK_COLUMN_MAJOR]);
}

#[test]
fn printed_text_keeps_lines_pragmas_and_token_borders() {
    let (output, interner, _) =
        run("#define NEG -1\n  x = -NEG;\n#pragma pack_matrix(row_major)\n#line 90\ny", &[], Default::default());
    let expected =
        "#line 2 \"src/main.hlsl\"\n  x = - -1;\n#pragma pack_matrix(row_major)\n#line 90 \"src/main.hlsl\"\ny\n";
    assert_eq!(print_tokens(&output, &interner), expected);
}

#[test]
fn random_input_never_panics() {
    let pieces: Vec<&str> = "\n#define f(x, ...) |\n#define g |\n#if |\n#else|\n#endif|\n#include |\n#line |\n#pragma |\n#undef |\
        f|g|x|(|)|,|#|##|\\|\n|\r| |\"|'|/*|*/|//|<|>|1|.|é|\u{a0}|defined|_Pragma|__has_include|__VA_ARGS__|__LINE__|\"a\""
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let source: String = (0..random.usize(..40)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let (output, interner, diagnostics) = run(&source, &[], Default::default());
        assert_eq!(output.tokens.iter().position(|token| token.kind == TokenKind::End), Some(output.tokens.len() - 1));
        assert!(diagnostics.iter().all(|diagnostic| output.sources.location(diagnostic.span).is_some()), "{source:?}");
        print_tokens(&output, &interner);
    }
}
