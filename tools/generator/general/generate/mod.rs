//! Makes a program from a seed: its types, globals and functions.

mod expression;
mod idiom;
mod statement;

use fastrand::Rng;

use crate::general::program::{
    Aggregate, Direction, Expr, Function, Home, INPUTS, Program, Scalar, Shape, Stage, THREADS, Type, Variable,
};

/// The most scalars in one type.
const LARGEST_TYPE: usize = 400;

pub fn generate(seed: u64) -> Program {
    let mut random = Rng::with_seed(seed);
    let inputs = (0..THREADS * INPUTS).map(|_| if random.bool() { random.u32(..8) } else { random.u32(..) }).collect();
    // Buffers are accessed differently from 6.3, handles are made differently from 6.6, and 6.9 has vectors.
    let minor_version = [2, 6, 6, 9][random.usize(..4)];
    let stages = [Stage::Compute, Stage::Compute, Stage::Library, Stage::AnyHit];
    let stage = if minor_version > 2 { stages[random.usize(..stages.len())] } else { Stage::Compute };
    let program = Program {
        aggregates: vec![],
        variables: vec![],
        functions: vec![],
        inputs,
        is_row_major: random.bool(),
        minor_version,
        stage,
        has_minimum_precision: stage != Stage::AnyHit && random.u32(..4) == 0,
    };
    let mut generator = Generator {
        random,
        program,
        scalars: vec![],
        payload_parts: vec![],
        callees: vec![],
        scope: vec![],
        frame: Frame::default(),
    };
    generator.choose_scalars();
    for _ in 0..generator.random.usize(1..6) {
        generator.add_aggregate();
    }
    if stage == Stage::AnyHit {
        generator.add_payload_type();
    }
    for home in [Home::Static, Home::Static, Home::GroupShared, Home::Buffer] {
        if generator.random.bool() && (home != Home::GroupShared || stage != Stage::AnyHit) {
            let ty = generator.any_type();
            generator.declare(ty, home);
        }
    }
    for home in [Home::Table, Home::Uniform, Home::Uniform, Home::Uniform, Home::Source] {
        if generator.one_in(3) {
            let ty = generator.member_type(1);
            generator.declare(ty, home);
        }
    }
    for _ in 0..generator.random.usize(..5) {
        generator.add_function();
    }
    generator.add_entry();
    generator.program
}

struct Generator {
    random: Rng,
    program: Program,
    /// The few element types of this program, so that its values meet often.
    scalars: Vec<Scalar>,
    /// The type of the payload and then those of its parts, which parameters often have.
    payload_parts: Vec<Type>,
    /// The state that each function ended in.
    callees: Vec<Frame>,
    scope: Vec<usize>,
    frame: Frame,
}

/// The function being made.
#[derive(Clone, Default)]
struct Frame {
    result: Option<Type>,
    /// Whether it changes nothing outside itself, so that an expression may call it in any order.
    is_pure: bool,
    /// A bound on the statements that one call runs.
    cost: usize,
    /// The product of the trip counts of the loops around the current statement.
    repeats: usize,
    has_wave_operations: bool,
    /// Whether it is allowed to end the shader, and whether it has a statement that does.
    may_end: bool,
    can_end: bool,
    in_loop: bool,
    in_switch: bool,
}

impl Generator {
    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())]
    }

    fn choose_scalars(&mut self) {
        self.scalars = vec![Scalar::Unsigned(32)];
        for _ in 0..self.random.usize(1..4) {
            let bits = self.pick(if self.program.has_minimum_precision { &[32, 32, 64] } else { &[16, 32, 32, 64] });
            let signed = Scalar::Signed(bits);
            let float = Scalar::Float(bits);
            let scalar = self.pick(&[Scalar::Bool, signed, signed, Scalar::Unsigned(bits), float, float]);
            self.scalars.push(scalar);
        }
        if self.program.has_minimum_precision {
            let integer = self.pick(&[Scalar::MinSigned, Scalar::MinUnsigned]);
            self.scalars.extend([integer, Scalar::MinFloat]);
        }
    }

    fn scalar(&mut self) -> Scalar {
        self.scalars[self.random.usize(..self.scalars.len())]
    }

    fn numeric_type(&mut self) -> Type {
        let shape = match self.random.u32(..8) {
            0..4 => Shape::Single,
            4..7 => Shape::Vector(self.random.usize(2..=4)),
            _ => Shape::Matrix(self.random.usize(2..=4), self.random.usize(2..=3)),
        };
        Type::Numeric(self.scalar(), shape)
    }

    fn any_type(&mut self) -> Type {
        let count = self.program.aggregates.len();
        if !self.payload_parts.is_empty() && !self.one_in(3) {
            return self.payload_parts[self.random.usize(..self.payload_parts.len())];
        }
        if count > 0 && self.random.bool() { Type::Aggregate(self.random.usize(..count)) } else { self.numeric_type() }
    }

    /// A type that fits `count` times into the largest.
    fn member_type(&mut self, count: usize) -> Type {
        let ty = self.any_type();
        if self.program.size(ty) * count <= LARGEST_TYPE / 4 { ty } else { Type::Numeric(self.scalar(), Shape::Single) }
    }

    fn add_aggregate(&mut self) {
        let aggregate = if self.random.bool() {
            let length = self.pick(&[1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 18, LARGEST_TYPE * 3 / 4]);
            Aggregate::Array(self.member_type(length), length)
        } else {
            let fields = (0..self.random.usize(1..=4)).map(|_| self.member_type(2)).collect();
            Aggregate::Struct { fields, is_template: self.one_in(4) }
        };
        self.program.aggregates.push(aggregate);
    }

    fn add_payload_type(&mut self) {
        let fields = (0..self.random.usize(1..=3)).map(|_| self.member_type(4)).collect();
        self.payload_parts = vec![Type::Aggregate(self.program.aggregates.len())];
        self.program.aggregates.push(Aggregate::Struct { fields, is_template: false });
        let mut next = 0;
        while let Some(&ty) = self.payload_parts.get(next) {
            self.payload_parts.extend(self.program.fields(ty));
            self.payload_parts.extend(self.program.elements(ty).map(|(element, _)| element));
            next += 1;
        }
    }

    /// Adds a variable to the current scope.
    fn declare(&mut self, ty: Type, home: Home) -> usize {
        let id = self.program.variables.len();
        // An element of a structured buffer has at most 2,048 bytes.
        let home = if home == Home::Buffer && self.program.size(ty) > 128 { Home::Static } else { home };
        let scalars = if home.is_given() || home == Home::Payload { self.program.scalars(ty) } else { vec![] };
        let values = scalars.into_iter().map(|scalar| self.number(scalar)).collect();
        self.program.variables.push(Variable { ty, home, values });
        self.scope.push(id);
        id
    }

    fn add_function(&mut self) {
        let outer = self.scope.len();
        let result = self.any_type();
        let is_pure = self.one_in(3);
        let mut parameters = vec![];
        // A method is declared inside its struct, where only earlier types are known.
        let owner = self.any_type();
        let types = [self.any_type(), self.any_type(), self.any_type()];
        let is_method = match owner {
            Type::Aggregate(id) => {
                matches!(self.program.aggregates[id], Aggregate::Struct { is_template: false, .. })
                    && !is_pure
                    && types.iter().chain([&result]).all(|ty| !matches!(*ty, Type::Aggregate(other) if other > id))
            }
            Type::Numeric(..) => false,
        };
        if is_method {
            parameters.push((Direction::InOut, self.declare(owner, Home::This)));
        }
        for &ty in &types[..self.random.usize(..=3)] {
            let direction =
                self.pick(&[Direction::In, Direction::In, Direction::Out, Direction::InOut, Direction::InOut]);
            parameters.push((if is_pure { Direction::In } else { direction }, self.declare(ty, Home::Local)));
        }
        let may_end = self.program.stage == Stage::AnyHit && !is_pure;
        self.frame = Frame { result: Some(result), is_pure, may_end, repeats: 1, ..Frame::default() };
        let length = self.random.usize(1..6);
        let mut body = self.statements(length, 2);
        if let Some(&(_, output)) = parameters.iter().find(|&&(direction, _)| may_end && direction != Direction::In) {
            body.extend(self.write_and_end(output));
        }
        // DXC refuses a template that returns an array.
        let returns_array = matches!(result, Type::Aggregate(_)) && self.program.elements(result).is_some();
        let generic = (!is_method && !returns_array && self.one_in(3)).then_some(types[0]);
        let function = Function { parameters, is_method, generic, body, result: self.expression(result, 2) };
        self.program.functions.push(function);
        self.callees.push(self.frame.clone());
        self.scope.truncate(outer);
    }

    fn add_entry(&mut self) {
        let payload = self.payload_parts.first().copied().map(|ty| self.declare(ty, Home::Payload));
        let parameters = payload.map(|payload| (Direction::InOut, payload)).into_iter().collect();
        self.frame = Frame { may_end: payload.is_some(), repeats: 1, ..Frame::default() };
        let length = self.random.usize(4..12);
        let mut body = self.statements(length, 3);
        for variable in self.scope.clone() {
            let whole = self.whole(variable);
            self.observe_all(whole, &mut body);
        }
        let result = Expr::constant(Type::UINT, 0);
        self.program.functions.push(Function { parameters, is_method: false, generic: None, body, result });
    }
}
