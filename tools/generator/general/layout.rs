//! The bytes of the buffers that hold given variables, by Direct3D's rules and without the compiler's code.

use super::program::{Home, Program, Scalar, Shape, Type, Variable};

/// The size of a constant buffer's row.
const ROW: usize = 16;

/// The constant buffer, with every uniform in it.
pub fn constant_buffer(program: &Program) -> Vec<u8> {
    let mut writer = Writer { program, has_rows: true, bytes: vec![] };
    let mut row_is_minimum = false;
    for variable in program.variables.iter().filter(|variable| variable.home == Home::Uniform) {
        // Members of minimum precision share no row with others. DXC counts matrices of bools, and overlooks arrays.
        let is_minimum = match variable.ty {
            Type::Numeric(Scalar::Bool, Shape::Matrix(..)) => program.has_minimum_precision,
            Type::Numeric(scalar, _) => matches!(scalar, Scalar::MinFloat | Scalar::MinSigned | Scalar::MinUnsigned),
            _ => program.elements(variable.ty).is_some() && row_is_minimum,
        };
        if is_minimum != std::mem::replace(&mut row_is_minimum, is_minimum) {
            writer.start_row();
        }
        writer.value(variable.ty, &variable.values);
    }
    writer.bytes
}

/// A structured buffer with an element of zeros and then the variable, so that the stride matters.
pub fn structured_buffer(program: &Program, variable: &Variable) -> Vec<u8> {
    let mut writer = Writer { program, has_rows: false, bytes: vec![] };
    writer.value(variable.ty, &vec![0; variable.values.len()]);
    writer.value(variable.ty, &variable.values);
    writer.bytes
}

/// The scalars of a value in the order in which a payload holds them.
pub fn in_memory_order(program: &Program, ty: Type, values: &[i64]) -> Vec<i64> {
    let members = match (ty, program.elements(ty)) {
        (Type::Numeric(_, Shape::Matrix(_, columns)), _) if !program.is_row_major => {
            return (0..columns).flat_map(|first| values[first..].iter().copied().step_by(columns)).collect();
        }
        (Type::Numeric(..), _) => return values.to_vec(),
        (_, Some((element, length))) => vec![element; length],
        (_, None) => program.fields(ty).to_vec(),
    };
    let mut rest = values;
    let ordered = members.into_iter().flat_map(|member| {
        in_memory_order(program, member, rest.split_off(..program.size(member)).expect("each scalar has a value"))
    });
    ordered.collect()
}

struct Writer<'p> {
    program: &'p Program,
    has_rows: bool,
    bytes: Vec<u8>,
}

impl Writer<'_> {
    fn align(&mut self, alignment: usize) {
        self.bytes.resize(self.bytes.len().next_multiple_of(alignment), 0xcd);
    }

    fn start_row(&mut self) {
        if self.has_rows {
            self.align(ROW);
        }
    }

    fn value(&mut self, ty: Type, mut values: &[i64]) {
        let program = self.program;
        match (ty, program.elements(ty)) {
            (Type::Numeric(scalar, Shape::Matrix(_, columns)), _) => {
                let column = |first: usize| values[first..].iter().copied().step_by(columns).collect();
                let vectors: Vec<Vec<i64>> = if program.is_row_major {
                    values.chunks(columns).map(Vec::from).collect()
                } else {
                    (0..columns).map(column).collect()
                };
                for vector in &vectors {
                    self.start_row();
                    self.vector(scalar, vector);
                }
                // DXC reserves four bytes for each component, although it packs them into two.
                if self.has_rows && scalar.bits() == 16 {
                    self.vector(scalar, &vec![0; vectors[0].len()]);
                }
            }
            (Type::Numeric(scalar, _), _) => self.vector(scalar, values),
            (_, Some((element, _))) => {
                for values in values.chunks(program.size(element)) {
                    self.start_row();
                    self.value(element, values);
                }
            }
            (_, None) => {
                let alignment = program.scalars(ty).iter().map(|scalar| scalar.bits() as usize / 8).fold(1, usize::max);
                self.start_row();
                self.align(alignment);
                for &field in program.fields(ty) {
                    let own;
                    (own, values) = values.split_at(program.size(field));
                    self.value(field, own);
                }
                if !self.has_rows {
                    self.align(alignment);
                }
            }
        }
    }

    fn vector(&mut self, scalar: Scalar, values: &[i64]) {
        let size = scalar.bits() as usize / 8;
        self.align(size);
        if self.bytes.len() % ROW + size * values.len() > ROW {
            self.start_row();
        }
        for &value in values {
            self.bytes.extend(&scalar.encode(value).to_le_bytes()[..size]);
        }
    }
}
