//! Random computations in widths that DXIL lacks. None has undefined behaviour.

use crate::case::{Case, check, is_legal, widths};
use crate::shapes::{Shape, Variable};

const WIDTHS: [u32; 16] = [2, 3, 7, 8, 8, 13, 17, 24, 31, 33, 40, 48, 63, 65, 96, 128];
const PREDICATES: [&str; 10] = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];

struct Computation<'a> {
    case: &'a mut Case,
    bits: u32,
    ty: String,
    values: Vec<String>,
}

impl Computation<'_> {
    fn resize(&mut self, value: &str, from: u32, to: u32) -> String {
        let opcode = if to < from { "trunc" } else { self.case.pick(&["zext", "sext"]) };
        if from == to { value.to_owned() } else { self.case.value(format!("{opcode} i{from} {value} to i{to}")) }
    }

    fn input(&mut self) -> String {
        let mut value = "0".to_owned();
        for _ in 0..self.bits.div_ceil(32) {
            let random = self.case.rng.u32(..);
            let word = self.case.pick(&[0, 1, u32::MAX, 1 << 31, random, random, random, random >> 20]);
            let word = self.case.opaque(word);
            let word = self.resize(&word, 32, self.bits);
            let higher = self.case.value(format!("shl {} {value}, {}", self.ty, 32 % self.bits));
            value = self.case.value(format!("xor {} {higher}, {word}", self.ty));
        }
        value
    }

    fn emit(&mut self, value: &str, bits: u32) {
        for start in (0..bits).step_by(32) {
            let shifted = self.case.value(format!("lshr i{bits} {value}, {start}"));
            let word = self.resize(&shifted, bits, 32);
            self.case.line(format!("call void @emit(i32 {word})"));
        }
    }

    fn operand(&mut self) -> String {
        let constant = self.case.rng.i128(..) >> (128 - self.bits);
        if self.case.rng.u32(..5) == 0 { constant.to_string() } else { self.case.pick(&self.values) }
    }

    fn amount(&mut self, from: &str) -> String {
        let constant = self.case.rng.u32(..self.bits).to_string();
        if self.case.rng.bool() { constant } else { self.case.value(format!("urem {} {from}, {}", self.ty, self.bits)) }
    }

    fn step(&mut self) -> String {
        let ty = self.ty.clone();
        let bits = self.bits;
        let a = self.case.pick(&self.values);
        let b = self.operand();
        let instruction = match self.case.rng.u32(..16) {
            0..2 => format!("{} {ty} {a}, {b}", self.case.pick(&["add", "sub", "mul", "and", "or", "xor"])),
            2 => format!("{} {ty} {a}, {}", self.case.pick(&["shl", "lshr", "ashr"]), self.amount(&b)),
            3 => {
                let amount = self.amount(&a);
                let opcode = self.case.pick(&["udiv", "urem", "sdiv", "srem"]);
                let smaller = self.case.value(format!("ashr {ty} {b}, {amount}"));
                let shifted = self.case.value(format!("add {ty} {smaller}, 1"));
                let is_unsafe = self.case.value(format!("icmp ult {ty} {shifted}, 2"));
                format!(
                    "{opcode} {ty} {a}, {}",
                    self.case.value(format!("select i1 {is_unsafe}, {ty} 1, {ty} {smaller}"))
                )
            }
            4 => {
                let predicate = self.case.pick(&PREDICATES);
                format!(
                    "select i1 {}, {ty} {a}, {ty} {}",
                    self.case.value(format!("icmp {predicate} {ty} {a}, {b}")),
                    self.operand()
                )
            }
            5 => {
                let other = self.case.pick(&WIDTHS);
                let there = self.resize(&a, bits, other);
                return self.resize(&there, other, bits);
            }
            6 => return self.case.either(&ty, &a, &b),
            7 => return self.switch(&a, &b),
            8 => return self.repeat(&a, &b),
            9 => return self.through_memory(&a),
            10 => return self.through_float(&a),
            11 => return self.through_vector(&a, &b),
            12 => {
                let name =
                    format!("{}{}.with.overflow", self.case.pick(&["s", "u"]), self.case.pick(&["add", "sub", "mul"]));
                // Not every machine's library has the wide signed multiplication that `lli` would call.
                let name = if bits > 64 { name.replace("smul", "umul") } else { name };
                let pair = self.case.value(format!("call {{{ty}, i1}} @llvm.{name}.{ty}({ty} {a}, {ty} {b})"));
                let flag = self.case.value(format!("extractvalue {{{ty}, i1}} {pair}, 1"));
                self.emit(&flag, 1);
                format!("extractvalue {{{ty}, i1}} {pair}, 0")
            }
            _ => self.intrinsic(&a, &b),
        };
        self.case.value(instruction)
    }

    fn intrinsic(&mut self, a: &str, b: &str) -> String {
        let ty = self.ty.clone();
        let (name, rest) = match self.case.rng.u32(..8) {
            0..3 => (
                self.case.pick(&["smax", "smin", "umax", "umin", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"]),
                format!(", {ty} {b}"),
            ),
            3 => (self.case.pick(&["abs", "ctlz", "cttz"]), ", i1 false".to_owned()),
            4 => (
                self.case.pick(&["ctpop", if self.bits.is_multiple_of(16) { "bswap" } else { "bitreverse" }]),
                String::new(),
            ),
            5 => (self.case.pick(&["fshl", "fshr"]), format!(", {ty} {b}, {ty} {}", self.operand())),
            6 => (self.case.pick(&["sshl.sat", "ushl.sat"]), format!(", {ty} {}", self.amount(b))),
            _ => (self.case.pick(&["scmp", "ucmp"]), format!(", {ty} {b}")),
        };
        let overloads = if name.ends_with("cmp") { format!("{ty}.{ty}") } else { ty.clone() };
        format!("call {ty} @llvm.{name}.{overloads}({ty} {a}{rest})")
    }

    fn switch(&mut self, a: &str, b: &str) -> String {
        let (ty, [first, second, default, join]) = (&self.ty, [(); 4].map(|()| self.case.name()));
        let selector = self.case.value(format!("ashr {ty} {a}, {}", self.bits - 2));
        self.case.line(format!("switch {ty} {selector}, label %{default} [{ty} -2, label %{first} {ty} 0, label %{first} {ty} -1, label %{second}]"));
        self.case.line(format!(
            "{first}: br label %{join}\n  {second}: br label %{join}\n  {default}: br label %{join}\n  {join}:"
        ));
        self.case.value(format!("phi {ty} [{a}, %{first}], [{b}, %{second}], [1, %{default}]"))
    }

    fn repeat(&mut self, a: &str, b: &str) -> String {
        let (ty, [before, body, after, next, sum]) = (&self.ty, [(); 5].map(|()| self.case.name()));
        self.case.line(format!("br label %{before}\n  {before}: br label %{body}\n  {body}:"));
        let counter = self.case.value(format!("phi i3 [0, %{before}], [%{next}, %{body}]"));
        let value = self.case.value(format!("phi {ty} [{a}, %{before}], [%{sum}, %{body}]"));
        self.case.line(format!("%{sum} = add {ty} {value}, {b}\n  %{next} = add i3 {counter}, 3"));
        let again = self.case.value(format!("icmp ne i3 %{next}, 0"));
        self.case.line(format!("br i1 {again}, label %{body}, label %{after}\n  {after}:"));
        format!("%{sum}")
    }

    fn through_memory(&mut self, a: &str) -> String {
        let bits = self.bits.next_multiple_of(8);
        let element = Shape::named(self.case.pick(&["i8", "i8", "i32", "float", "half"]));
        let bits = if matches!(bits, 16 | 64) && bits != self.bits { bits + 8 } else { bits };
        let space = self.case.pick(&[0, 3]);
        let memory = Variable::new(self.case, element.array(27), space);
        let [to, from] = [(); 2].map(|()| {
            let offset = self.case.rng.u32(..8);
            format!("{} {}", memory.pointer_type(), memory.at(self.case, &Shape::named("i8"), offset))
        });
        let stored = self.resize(a, self.bits, bits);
        self.case.line(format!("store i{bits} {stored}, {to}, align 1"));
        memory.dump(self.case);
        let loaded = self.case.value(format!("load i{bits}, {from}, align 1"));
        self.resize(&loaded, bits, self.bits)
    }

    fn through_float(&mut self, a: &str) -> String {
        let ty = self.ty.clone();
        let float = self.case.pick(&["float", "double"]);
        let sign = self.case.pick(&["s", "u"]);
        let number = self.case.value(format!("{sign}itofp {ty} {a} to {float}"));
        let lanes = if float == "float" { 1 } else { 2 };
        let words = self.case.value(format!("bitcast {float} {number} to <{lanes} x i32>"));
        let low = self.case.value(format!("extractelement <{lanes} x i32> {words}, i32 0"));
        self.emit(&low, 32);
        let halved = self.case.value(format!("udiv {ty} {a}, 2"));
        let number = if sign == "s" { number } else { self.case.value(format!("uitofp {ty} {halved} to {float}")) };
        let in_range = self.case.value(format!("fmul {float} {number}, 0.375"));
        self.case.value(format!("fpto{sign}i {float} {in_range} to {ty}"))
    }

    /// `any`, `all` and masks of a vector comparison.
    fn through_vector(&mut self, a: &str, b: &str) -> String {
        let ty = self.ty.clone();
        let lanes = self.case.pick(&[2, 3, 4, 5, 8, 15]);
        let predicate = self.case.pick(&PREDICATES);
        let vector = format!("<{lanes} x {ty}>");
        let [left, right] = [a, b].map(|first| {
            (0..lanes).fold("poison".to_owned(), |so_far, lane| {
                let value = if lane == 0 { first.to_owned() } else { self.operand() };
                self.case.value(format!("insertelement {vector} {so_far}, {ty} {value}, i32 {lane}"))
            })
        });
        let bools = self.case.value(format!("icmp {predicate} {vector} {left}, {right}"));
        let mask = self.case.value(format!("bitcast <{lanes} x i1> {bools} to i{lanes}"));
        let test = self.case.pick(&["eq", "ne"]);
        let against = self.case.pick(&[0, -1, 1]);
        let verdict = self.case.value(format!("icmp {test} i{lanes} {mask}, {against}"));
        self.emit(&verdict, 1);
        let flipped = self.case.value(format!("sub i{lanes} 1, {mask}"));
        let bools = self.case.value(format!("bitcast i{lanes} {flipped} to <{lanes} x i1>"));
        let chosen = self.case.value(format!("select <{lanes} x i1> {bools}, {vector} {left}, {vector} {right}"));
        let lane = self.case.rng.u32(..lanes);
        let lane = self.case.opaque(lane);
        self.case.value(format!("extractelement {vector} {chosen}, i32 {lane}"))
    }
}

fn computation(case: &mut Case, widths: &[u32]) {
    let bits = case.pick(widths);
    let mut computation = Computation { case, bits, ty: format!("i{bits}"), values: Vec::new() };
    computation.values = (0..3).map(|_| computation.input()).collect();
    for _ in 0..5 {
        let value = computation.step();
        computation.emit(&value, bits);
        computation.values.push(value);
    }
}

fn has_only_words(_: &str, after: &str) -> bool {
    let values: Vec<&str> = after.lines().filter(|line| !line.contains("getelementptr")).collect();
    widths(&values.join("\n")).is_subset(&[1, 32].into())
}

#[test]
fn odd_widths_become_words() {
    check(120, |case| computation(case, &WIDTHS), &[("legalize-integers", has_only_words)]);
}

#[test]
fn legal_widths_mix_with_odd_ones() {
    let widths = [&WIDTHS[..], &[16, 32, 64].repeat(3)].concat();
    check(80, |case| computation(case, &widths), &[("legalize", is_legal), ("instcombine,legalize", is_legal)]);
}
