//! Random trees of scalar arithmetic in branches and loops, in the shapes that the peephole rules and reassociation
//! look for. Each case runs on small, large and nearly wrapping numbers.

use crate::case::{Case, check};

const PREDICATES: [&str; 10] = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];
const FLOAT_PREDICATES: [&str; 8] = ["oeq", "olt", "ole", "ogt", "oge", "une", "ult", "uge"];
const NUMBERS: [i32; 18] = [0, 0, 1, 1, 2, 3, 4, 5, 7, 8, 31, 255, 0xff00, -1, -2, -16, i32::MIN, i32::MAX];
const FLOATS: [&str; 8] = ["0.0", "1.0", "-1.0", "2.0", "0.5", "-4.0", "3.0", "1.0"];
const EXTREMES: [&str; 4] = ["UMin", "UMax", "IMin", "IMax"];

struct Writer<'a> {
    case: &'a mut Case,
    /// The values that dominate what is being written.
    words: Vec<String>,
    flags: Vec<String>,
    block: String,
}

impl Writer<'_> {
    fn chance(&mut self, one_in: u32) -> bool {
        self.case.rng.u32(..one_in) == 0
    }

    fn number(&mut self) -> String {
        self.case.pick(&NUMBERS).to_string()
    }

    fn word_or_number(&mut self, depth: u32) -> String {
        if self.chance(2) { self.number() } else { self.word(depth) }
    }

    fn word(&mut self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1).filter(|_| !self.chance(6)) else { return self.case.pick(&self.words) };
        let instruction = match self.case.rng.u32(..13) {
            0..3 => return self.sum(depth + 1),
            3..5 => format!(
                "{} i32 {}, {}",
                self.case.pick(&["and", "and", "or", "xor"]),
                self.word(depth),
                self.word_or_number(depth)
            ),
            5..7 => {
                let count = self.case.pick(&[1, 1, 2, 3, 8, 16, 29, 31]);
                format!("{} i32 {}, {count}", self.case.pick(&["shl", "lshr", "ashr"]), self.word(depth))
            }
            7 => {
                let divisor = self.case.pick(&[2, 3, 4, 7, 8, -3, 1 << 30]);
                format!("{} i32 {}, {divisor}", self.case.pick(&["udiv", "urem", "sdiv", "srem"]), self.word(depth))
            }
            8 => format!("zext i1 {} to i32", self.flag(depth)),
            9 => format!(
                "call i32 @dx.{}.i32(i32 {}, i32 {})",
                self.case.pick(&EXTREMES),
                self.word(depth),
                self.word_or_number(depth)
            ),
            10 => {
                let [a, b] = [(); 2].map(|()| self.word(0));
                let test = self.case.value(format!("icmp {} i32 {a}, {b}", PREDICATES[self.words.len() % 10]));
                let [yes, no] = if self.chance(2) { [a, b] } else { [b, a] };
                format!("select i1 {test}, i32 {yes}, i32 {no}")
            }
            _ => format!(
                "select i1 {}, i32 {}, i32 {}",
                self.flag(depth),
                self.word_or_number(depth),
                self.word_or_number(depth)
            ),
        };
        let value = self.case.value(instruction);
        if self.chance(6) {
            self.words.push(value.clone());
        }
        value
    }

    /// Sums and products of few values, so that many have terms in common.
    fn sum(&mut self, depth: u32) -> String {
        if depth == 0 || self.chance(8) {
            return if self.chance(4) { self.word(depth / 2) } else { self.case.pick(&self.words[..4]) };
        }
        let variable = self.sum(depth - 1);
        let other = if self.chance(3) { self.number() } else { self.sum(depth - 1) };
        let [a, b] = if self.chance(4) { [other, variable] } else { [variable, other] };
        let opcode = self.case.pick(&["add", "add", "sub", "mul", "mul"]);
        self.case.value(format!("{opcode} i32 {a}, {b}"))
    }

    fn flag(&mut self, depth: u32) -> String {
        if !self.flags.is_empty() && self.chance(6) {
            return self.case.pick(&self.flags);
        }
        let below = depth.saturating_sub(1);
        let instruction = match self.case.rng.u32(..if depth == 0 { 4 } else { 11 }) {
            0..3 => format!("icmp {} i32 {}, {}", self.case.pick(&PREDICATES), self.word(below), self.number()),
            3 => {
                format!("icmp {} i32 {}, {}", self.case.pick(&PREDICATES), self.word_or_number(below), self.word(below))
            }
            4..6 => format!("{} i1 {}, {}", self.case.pick(&["and", "or"]), self.flag(below), self.flag(below)),
            6 => format!("xor i1 {}, true", self.flag(below)),
            7 => {
                let fixed = self.case.pick(&["true", "false"]).to_owned();
                let other = self.flag(below);
                let [yes, no] = if self.chance(2) { [fixed, other] } else { [other, fixed] };
                format!("select i1 {}, i1 {yes}, i1 {no}", self.flag(below))
            }
            8 => {
                let test = format!("icmp {} i32", self.case.pick(&PREDICATES));
                let number = self.number();
                let [a, b] = [(); 2].map(|()| self.word(0)).map(|x| self.case.value(format!("{test} {x}, {number}")));
                format!("{} i1 {a}, {b}", self.case.pick(&["and", "or"]))
            }
            _ => format!(
                "fcmp nsz {} float {}, {}",
                self.case.pick(&FLOAT_PREDICATES),
                self.float(below),
                self.float(below)
            ),
        };
        let value = self.case.value(instruction);
        if self.chance(6) {
            self.flags.push(value.clone());
        }
        value
    }

    /// It stays finite, and nothing divides by a zero, whose sign is free.
    fn float(&mut self, depth: u32) -> String {
        let below = depth.saturating_sub(1);
        let instruction = match self.case.rng.u32(..if depth == 0 { 3 } else { 14 }) {
            0 => return self.case.pick(&FLOATS).to_owned(),
            1..3 => {
                let word = self.word(below);
                let small = self.case.value(format!("srem i32 {word}, 11"));
                format!("sitofp i32 {small} to float")
            }
            3..6 => format!("fneg nsz float {}", self.float(below)),
            6..9 => format!(
                "{} nsz float {}, {}",
                self.case.pick(&["fadd", "fsub", "fmul"]),
                self.float(below),
                self.float(below)
            ),
            9 => format!("fdiv nsz float {}, {}", self.float(below), self.case.pick(&FLOATS[1..])),
            10 => {
                format!("call nsz float @dx.{}.f32(float {})", self.case.pick(&["FAbs", "Saturate"]), self.float(below))
            }
            11..13 => {
                let name = self.case.pick(&["FMin", "FMax"]);
                format!("call nsz float @dx.{name}.f32(float {}, float {})", self.float(below), self.float(below))
            }
            _ => {
                format!("select nsz i1 {}, float {}, float {}", self.flag(below), self.float(below), self.float(below))
            }
        };
        self.case.value(instruction)
    }

    fn start(&mut self, block: &str) {
        self.case.line(format!("{block}:"));
        block.clone_into(&mut self.block);
    }

    fn statement(&mut self, depth: u32) {
        let value = match self.case.rng.u32(..if depth == 0 { 6 } else { 9 }) {
            0..3 => self.word(4),
            3..5 => self.sum(4),
            5 => {
                let float = self.float(4);
                // The sign of a zero is free.
                let is_zero = self.case.value(format!("fcmp oeq float {float}, 0.0"));
                let bits = self.case.value(format!("bitcast float {float} to i32"));
                self.case.value(format!("select i1 {is_zero}, i32 0, i32 {bits}"))
            }
            6..8 => self.branch(depth - 1),
            _ => return self.repeat(|writer, _| (0..2).for_each(|_| writer.statement(depth - 1))),
        };
        self.case.line(format!("call void @emit(i32 {value})"));
    }

    /// Gives a phi, whose two values often come of the same operation.
    fn branch(&mut self, depth: u32) -> String {
        let depth_of_test = self.case.rng.u32(..3);
        let test = self.flag(depth_of_test);
        self.flags.push(test.clone());
        let [yes, no, join] = [(); 3].map(|()| self.case.name());
        let last = format!("{} i32 {}", self.case.pick(&["add", "sub", "xor"]), self.word_or_number(0));
        self.case.line(format!("br i1 {test}, label %{yes}, label %{no}"));
        let counts = (self.words.len(), self.flags.len());
        let entries = [yes, no].map(|arm| {
            self.start(&arm);
            self.statement(depth);
            let inner = self.word_or_number(2);
            let value = if self.chance(3) { inner } else { self.case.value(format!("{last}, {inner}")) };
            self.case.line(format!("br label %{join}"));
            self.words.truncate(counts.0);
            self.flags.truncate(counts.1);
            format!("[{value}, %{}]", self.block)
        });
        self.start(&join);
        let phi = self.case.value(format!("phi i32 {}", entries.join(", ")));
        self.words.push(phi.clone());
        phi
    }

    fn repeat(&mut self, body: impl FnOnce(&mut Self, &str)) {
        let [header, latch, after, next] = [(); 4].map(|()| self.case.name());
        let before = self.block.clone();
        self.case.line(format!("br label %{header}"));
        self.start(&header);
        let first = self.case.pick(&[0, 0, 1, 4]);
        let counter = self.case.value(format!("phi i32 [{first}, %{before}], [%{next}, %{latch}]"));
        self.words.push(counter.clone());
        body(self, &counter);
        self.case.line(format!("br label %{latch}"));
        self.start(&latch);
        let step = self.case.pick(&[1, 1, 2]);
        self.case.line(format!("%{next} = add i32 {counter}, {step}"));
        let predicate = self.case.pick(&["ult", "ule", "slt", "sle"]);
        let again = self.case.value(format!("icmp {predicate} i32 %{next}, 8"));
        self.case.line(format!("br i1 {again}, label %{header}, label %{after}"));
        self.start(&after);
    }
}

fn generate(case: &mut Case) {
    if case.number == 0 {
        let integers = EXTREMES.map(|name| format!("i32 @dx.{name}.i32(i32, i32)"));
        let binary = ["FMin", "FMax"].map(|name| format!("float @dx.{name}.f32(float, float)"));
        let unary = ["FAbs", "Saturate"].map(|name| format!("float @dx.{name}.f32(float)"));
        let all = integers.into_iter().chain(binary).chain(unary);
        case.globals.extend(all.map(|it| format!("declare {it} speculatable nounwind willreturn memory(none)\n")));
    }
    let large = case.rng.u32(..);
    let words = vec![case.opaque(large), case.opaque(large % 7)];
    let entry = case.name();
    case.line(format!("br label %{entry}"));
    let mut writer = Writer { case, words, flags: Vec::new(), block: String::new() };
    writer.start(&entry);
    writer.repeat(|writer, counter| {
        for step in [
            format!("add i32 {counter}, -3"),
            format!("add i32 {counter}, 2147483644"),
            format!("mul i32 {counter}, {}", large as i32),
        ] {
            let input = writer.case.value(step);
            let hidden = writer.case.value(format!("call i32 @opaque(i32 {input})"));
            writer.words.push(hidden);
        }
        (0..4).for_each(|_| writer.statement(2));
    });
}

#[test]
fn rewritten_arithmetic_gives_the_same_values() {
    let is_no_longer = |before: &str, after: &str| after.matches("\n  %").count() <= before.matches("\n  %").count();
    let all = "share-values,remove-dead-code,flatten,combine,reassociate-integers,hoist-values,flatten,combine,\
               remove-dead-code";
    check(
        60,
        generate,
        &[("combine,remove-dead-code", is_no_longer), ("reassociate-integers", is_no_longer), (all, |_, _| true)],
    );
}
