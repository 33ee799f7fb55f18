//! Lists of typed numbers, such as `f32 1.5 2 u16 0xffff 7*3`, and their comparison with memory.

use half::f16;

#[derive(Clone, Copy)]
pub struct Value {
    /// `i`, `u` or `f`.
    class: char,
    size: usize,
    /// None for `_`, which is zero as an input and anything as an output.
    bits: Option<u64>,
}

impl Value {
    pub fn bytes(&self) -> impl Iterator<Item = u8> + use<> {
        self.bits.unwrap_or(0).to_le_bytes().into_iter().take(self.size)
    }

    fn encode(&self, word: &str) -> Option<u64> {
        if let Some(digits) = word.strip_prefix("0x") {
            return u64::from_str_radix(digits, 16).ok();
        }
        Some(match (self.class, self.size) {
            ('f', 2) => f16::from_f64(word.parse().ok()?).to_bits().into(),
            ('f', 4) => word.parse::<f32>().ok()?.to_bits().into(),
            ('f', _) => word.parse::<f64>().ok()?.to_bits(),
            _ => word.parse::<i128>().ok()? as u64 & u64::MAX >> (64 - 8 * self.size),
        })
    }

    fn float(&self, bits: u64) -> f64 {
        match self.size {
            2 => f16::from_bits(bits as u16).into(),
            4 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    fn show(&self, bits: u64) -> String {
        let unused = 64 - 8 * self.size;
        match self.class {
            'f' => self.float(bits).to_string(),
            'i' => ((bits << unused) as i64 >> unused).to_string(),
            _ => bits.to_string(),
        }
    }

    fn accepts(&self, actual: u64, tolerance: f64) -> bool {
        self.bits.is_none_or(|expected| {
            let a = self.float(expected);
            let b = self.float(actual);
            let is_close = a.is_nan() && b.is_nan() || a.is_finite() && (a - b).abs() <= tolerance * a.abs().max(1.0);
            expected == actual || self.class == 'f' && is_close
        })
    }
}

/// A type applies to the numbers after it; the first is `u32`. `x*n` is `x`, `n` times.
pub fn parse(text: &str) -> Result<Vec<Value>, String> {
    let mut ty = Value { class: 'u', size: 4, bits: None };
    let mut values = Vec::new();
    for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
        let bad = || format!("`{word}` is no {}{} value", ty.class, 8 * ty.size);
        if let Some((class @ ("i" | "u" | "f"), width @ ("16" | "32" | "64"))) = word.split_at_checked(1) {
            ty = Value { class: class.parse().unwrap(), size: width.parse::<usize>().unwrap() / 8, bits: None };
            continue;
        }
        let (number, count) = word.split_once('*').unwrap_or((word, "1"));
        let bits = if number == "_" { None } else { Some(ty.encode(number).ok_or_else(bad)?) };
        values.extend(std::iter::repeat_n(Value { bits, ..ty }, count.parse().map_err(|_| bad())?));
    }
    Ok(values)
}

pub fn compare(expected: &[Value], mut memory: &[u8], tolerance: f64) -> Result<(), String> {
    let mut shown = Vec::new();
    let mut faults = String::new();
    for (index, value) in expected.iter().enumerate() {
        let bytes = memory.split_off(..value.size).unwrap_or_default();
        let actual = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        shown.push(value.show(actual));
        if !value.accepts(actual, tolerance) {
            faults += &format!("\n  value {index} is {}, not {}", shown[index], value.show(value.bits.unwrap_or(0)));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(shown.join(" ") + &faults) }
}
