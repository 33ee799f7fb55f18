//! Random types for memory, and variables of them.

use crate::case::Case;

#[derive(Clone)]
pub struct Shape {
    pub text: String,
    pub size: u32,
    pub alignment: u32,
}

const SCALARS: [(&str, u32); 6] = [("half", 2), ("i16", 2), ("float", 4), ("i32", 4), ("double", 8), ("i64", 8)];

impl Shape {
    pub fn named(name: &str) -> Self {
        let size = SCALARS.iter().find(|scalar| scalar.0 == name).map_or(1, |scalar| scalar.1);
        Self { text: name.to_owned(), size, alignment: size }
    }

    pub fn scalar(case: &mut Case) -> Self {
        Self::named(case.pick(&SCALARS).0)
    }

    pub fn array(&self, length: u32) -> Self {
        Self { text: format!("[{length} x {}]", self.text), size: self.size * length, ..*self }
    }

    pub fn structure(fields: &[Self]) -> Self {
        let alignment = fields.iter().map(|field| field.alignment).max().unwrap();
        let end = fields.iter().fold(0u32, |end, field| end.next_multiple_of(field.alignment) + field.size);
        let names: Vec<&str> = fields.iter().map(|field| field.text.as_str()).collect();
        Self { text: format!("{{ {} }}", names.join(", ")), size: end.next_multiple_of(alignment), alignment }
    }

    pub fn random(case: &mut Case, depth: u32) -> Self {
        match case.rng.u32(..if depth == 0 { 4 } else { 8 }) {
            0..3 => Self::scalar(case),
            3 => {
                let lane = Self::scalar(case);
                let lanes = case.rng.u32(2..=4);
                let size = lane.size * lanes.next_power_of_two();
                Self { text: format!("<{lanes} x {}>", lane.text), size, alignment: size }
            }
            4..6 => Self::random(case, depth - 1).array(case.pick(&[2, 3, 5, 19])),
            _ => Self::structure(&(0..case.rng.u32(2..=3)).map(|_| Self::random(case, depth - 1)).collect::<Vec<_>>()),
        }
    }
}

/// An alloca, a static or a groupshared variable, filled with random bytes.
#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub shape: Shape,
    pub space: u32,
}

impl Variable {
    pub fn new(case: &mut Case, shape: Shape, space: u32) -> Self {
        let name = if space == 0 && case.rng.bool() {
            case.value(format!("alloca {}", shape.text))
        } else {
            let name = format!("@{}", case.name());
            case.globals += &format!("{name} = internal addrspace({space}) global {} zeroinitializer\n", shape.text);
            name
        };
        let variable = Self { name, shape, space };
        let seed = case.rng.i32(..);
        case.line(format!("call void @fill({}, i32 {}, i32 {seed})", variable.generic(), variable.shape.size));
        variable
    }

    pub fn pointer_type(&self) -> String {
        if self.space == 0 { "ptr".to_owned() } else { format!("ptr addrspace({})", self.space) }
    }

    fn generic(&self) -> String {
        if self.space == 0 {
            format!("ptr {}", self.name)
        } else {
            format!("ptr addrspacecast ({} {} to ptr)", self.pointer_type(), self.name)
        }
    }

    pub fn dump(&self, case: &mut Case) {
        case.line(format!("call void @dump({}, i32 {})", self.generic(), self.shape.size));
    }

    /// A pointer `index` steps of `step` in, where the index may be known only at run time.
    pub fn at(&self, case: &mut Case, step: &Shape, index: u32) -> String {
        let index = if case.rng.bool() { case.opaque(index) } else { index.to_string() };
        if index == "0" {
            self.name.clone()
        } else {
            case.value(format!("getelementptr {}, {} {}, i32 {index}", step.text, self.pointer_type(), self.name))
        }
    }
}
