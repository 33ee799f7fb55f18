//! Expressions of a wanted type. None has an effect, so the order of evaluation does not matter.

use super::Generator;
use crate::general::program::{Binary, Builtin, Direction, Expr, Home, INPUTS, LIMIT, Op, Scalar, Shape, Type};

/// How often a variable and a way into it are tried before a part of the wanted type is given up.
const ATTEMPTS: usize = 8;

impl Generator {
    pub(super) fn whole(&self, variable: usize) -> Expr {
        Expr::new(self.program.variables[variable].ty, Op::Variable(variable), [])
    }

    /// A part of a variable, of the wanted type if there is one.
    pub(super) fn place(&mut self, wanted: Option<Type>, is_written: bool, depth: u32) -> Option<Expr> {
        let is_fixed = |home: Home| home == Home::Counter || home.is_given() || self.frame.is_pure && home.is_global();
        let is_allowed = |home: Home| !is_written || !is_fixed(home);
        let variables: Vec<_> =
            self.scope.iter().copied().filter(|&id| is_allowed(self.program.variables[id].home)).collect();
        (0..ATTEMPTS).take_while(|_| !variables.is_empty()).find_map(|_| {
            let payload = self.program.payload().filter(|_| is_written && self.random.bool());
            let variable = payload.unwrap_or_else(|| self.pick(&variables));
            let mut place = self.whole(variable);
            while wanted.map_or_else(|| !self.one_in(3), |wanted| wanted != place.ty) {
                place = match self.part(place, wanted, depth) {
                    Ok(part) => part,
                    Err(scalar) => return wanted.is_none().then_some(scalar),
                };
            }
            Some(place)
        })
    }

    /// A field, an element or a swizzle, or the expression back if it has no parts.
    fn part(&mut self, whole: Expr, wanted: Option<Type>, depth: u32) -> Result<Expr, Expr> {
        let fields = self.program.fields(whole.ty);
        if !fields.is_empty() {
            let field = self.random.usize(..fields.len());
            return Ok(Expr::new(fields[field], Op::Field(field), [whole]));
        }
        let Some((element, _)) = self.program.elements(whole.ty) else { return Err(whole) };
        if let (Type::Numeric(scalar, shape), true) = (whole.ty, self.random.bool()) {
            let count = match wanted {
                Some(Type::Numeric(_, Shape::Vector(length))) => length,
                Some(_) => 1,
                None => self.random.usize(1..=4),
            };
            let mut positions: Vec<_> = (0..shape.count()).collect();
            self.random.shuffle(&mut positions);
            positions.truncate(count);
            let shape = if positions.len() == 1 { Shape::Single } else { Shape::Vector(positions.len()) };
            return Ok(Expr::new(Type::Numeric(scalar, shape), Op::Swizzle(positions), [whole]));
        }
        let index =
            if depth == 0 || self.random.bool() { self.constant(Type::UINT) } else { self.leaf(Type::UINT, depth - 1) };
        Ok(Expr::new(element, Op::Index, [whole, index]))
    }

    pub(super) fn number(&mut self, scalar: Scalar) -> i64 {
        match scalar {
            _ if scalar.is_limited() => self.random.i64(scalar.least()..=LIMIT),
            Scalar::Bool => self.random.i64(0..=1),
            _ => {
                let power = 1i64 << self.random.u32(..scalar.bits());
                let choices =
                    [self.random.i64(0..9), self.random.i64(-3..4), power, power.wrapping_sub(1), self.random.i64(..)];
                scalar.wrap(self.pick(&choices))
            }
        }
    }

    pub(super) fn constant(&mut self, ty: Type) -> Expr {
        let scalar = if let Type::Numeric(scalar, _) = ty { scalar } else { Scalar::Bool };
        Expr::constant(ty, self.number(scalar))
    }

    /// A cast of some place to another type, where one of the two is an aggregate and no value leaves its range.
    fn flat_cast(&mut self, ty: Type) -> Option<Expr> {
        let source = self.place(None, false, 1)?;
        let from = self.program.scalars(source.ty);
        let to = self.program.scalars(ty);
        let is_defined = from.iter().zip(&to).all(|(&from, &to)| match to {
            _ if from == Scalar::Bool || from == to => true,
            Scalar::MinUnsigned => false,
            Scalar::Unsigned(_) => !from.is_limited(),
            _ => from.is_limited() || !to.is_limited(),
        });
        let has_aggregate = [source.ty, ty].iter().any(|ty| matches!(ty, Type::Aggregate(_)));
        (has_aggregate && is_defined && from.len() >= to.len()).then(|| Expr::new(ty, Op::Flatten, [source]))
    }

    pub(super) fn expression(&mut self, ty: Type, depth: u32) -> Expr {
        let composed = match (depth.checked_sub(1), ty) {
            (None, _) => None,
            (Some(depth), _) if self.one_in(8) => self.call(Some(ty), depth),
            (Some(_), _) if self.one_in(if matches!(ty, Type::Aggregate(_)) { 3 } else { 12 }) => self.flat_cast(ty),
            (Some(depth), Type::Numeric(Scalar::Signed(_) | Scalar::Unsigned(_), _)) if self.one_in(8) => {
                Some(self.idiom(ty, depth))
            }
            (Some(depth), Type::Numeric(scalar, shape)) if self.one_in(10) => self.builtin(scalar, shape, depth),
            (Some(depth), Type::Numeric(scalar, shape)) if !self.one_in(5) => self.operation(scalar, shape, depth),
            _ => None,
        };
        composed.unwrap_or_else(|| self.leaf(ty, 1 + depth.min(1)))
    }

    /// A place, an input or a constant. `depth` is how far run-time indices may nest.
    pub(super) fn leaf(&mut self, ty: Type, depth: u32) -> Expr {
        let place = if self.one_in(6) { None } else { self.place(Some(ty), false, depth) };
        place.unwrap_or_else(|| match ty {
            Type::Numeric(scalar, shape) if self.random.bool() => self.input(scalar, shape),
            _ => self.constant(ty),
        })
    }

    fn input(&mut self, scalar: Scalar, shape: Shape) -> Expr {
        let ty = Type::Numeric(scalar, shape);
        if shape != Shape::Single {
            return self.construct(ty, 0);
        }
        let input = Expr::new(Type::UINT, Op::Input(self.random.usize(..INPUTS)), []);
        if ty == Type::UINT { input } else { Expr::new(ty, Op::Convert, [input]) }
    }

    /// A vector or matrix from its components and rows, or an initialiser list with every member.
    pub(super) fn construct(&mut self, ty: Type, depth: u32) -> Expr {
        let members =
            self.program.elements(ty).map_or_else(|| self.program.fields(ty).to_vec(), |(ty, count)| vec![ty; count]);
        let operands = members.into_iter().map(|member| match member {
            Type::Aggregate(_) if self.program.size(member) <= 16 && self.random.bool() => {
                self.construct(member, depth)
            }
            _ => self.expression(member, depth),
        });
        Expr::new(ty, Op::Construct, operands.collect::<Vec<_>>())
    }

    /// A call for a value of the wanted type, or of any function for its effects.
    pub(super) fn call(&mut self, wanted: Option<Type>, depth: u32) -> Option<Expr> {
        let fits = |id: &usize| {
            let callee = &self.callees[*id];
            (callee.is_pure || wanted.is_none() && !self.frame.is_pure)
                && wanted.is_none_or(|wanted| Some(wanted) == callee.result)
                && !(callee.has_wave_operations && self.frame.in_switch)
                && (self.frame.may_end || !callee.can_end)
                && self.can_afford(callee.cost)
        };
        let id = self.random.choice((0..self.callees.len()).filter(fits).collect::<Vec<_>>())?;
        let function = &self.program.functions[id];
        let ty = function.result.ty;
        let is_method = function.is_method;
        let parameters = function.parameters.clone();
        let arguments = parameters.into_iter().map(|(direction, variable)| {
            let ty = self.program.variables[variable].ty;
            if direction == Direction::In { Some(self.expression(ty, depth)) } else { self.place(Some(ty), true, 1) }
        });
        let arguments: Vec<_> = arguments.collect::<Option<_>>()?;
        // Whether the object of a method is a copy of shared data or that data itself is not defined.
        if is_method && self.home(&arguments[0]).is_global() {
            return None;
        }
        // Nor is which of two copies of a place lasts when the shader ends.
        let directions = self.program.functions[id].parameters.iter().map(|&(direction, _)| direction);
        let outputs = arguments.iter().zip(directions).filter(|&(_, direction)| direction != Direction::In);
        if self.callees[id].can_end && may_overlap(&outputs.map(|(place, _)| place).collect::<Vec<_>>()) {
            return None;
        }
        self.frame.can_end |= self.callees[id].can_end;
        self.frame.cost += self.callees[id].cost * self.frame.repeats;
        self.frame.has_wave_operations |= self.callees[id].has_wave_operations;
        Some(Expr::new(ty, Op::Call(id), arguments))
    }

    fn home(&self, place: &Expr) -> Home {
        if let Op::Variable(id) = place.op { self.program.variables[id].home } else { self.home(&place.operands[0]) }
    }

    pub(super) fn operator(&mut self, scalar: Scalar) -> Binary {
        use Binary::*;
        match scalar {
            Scalar::Bool => self.pick(&[And, Or]),
            Scalar::MinUnsigned => self.pick(&[Add, Multiply, Min, Max]),
            _ if scalar.is_limited() => self.pick(&[Add, Subtract, Multiply, Min, Max]),
            _ => self.pick(&[
                Add, Add, Subtract, Multiply, Divide, Remainder, And, Or, Xor, ShiftLeft, ShiftRight, Min, Max,
            ]),
        }
    }

    fn builtin(&mut self, scalar: Scalar, shape: Shape, depth: u32) -> Option<Expr> {
        use Builtin::*;
        let name = self.pick(&[CountBits, FirstBitHigh, FirstBitLow, ReverseBits, Sign, Mad]);
        let other = self.scalar();
        let (name, from, count) = match (name, scalar, other) {
            (_, Scalar::Bool | Scalar::Float(64), _) => return None,
            (Mad, ..) => (Mad, scalar, 3),
            (_, Scalar::Float(_) | Scalar::MinFloat, _) => {
                self.pick(&[(Saturate, scalar, 1), (Step, scalar, 2), (Lerp, scalar, 3)])
            }
            (ReverseBits, Scalar::Unsigned(_), _) => (ReverseBits, scalar, 1),
            (Sign, Scalar::Signed(32), Scalar::Signed(_) | Scalar::Float(_)) => (Sign, other, 1),
            (CountBits | FirstBitHigh | FirstBitLow, Scalar::Unsigned(32), Scalar::Signed(_) | Scalar::Unsigned(_)) => {
                (name, other, 1)
            }
            _ => return None,
        };
        let operands: Vec<_> = (0..count).map(|_| self.expression(Type::Numeric(from, shape), depth)).collect();
        Some(Expr::new(Type::Numeric(scalar, shape), Op::Builtin(name), operands))
    }

    fn operation(&mut self, scalar: Scalar, shape: Shape, depth: u32) -> Option<Expr> {
        let ty = Type::Numeric(scalar, shape);
        let other = self.scalar();
        let inner = self.random.usize(2..=4);
        let of = |shape| Type::Numeric(scalar, shape);
        let multiplies = scalar != Scalar::Bool && scalar != Scalar::Float(64);
        let (op, operands) = match (self.random.u32(..16), scalar, shape) {
            (0..5, Scalar::Bool, _) => {
                let op = self.pick(&[Binary::Equal, Binary::NotEqual, Binary::Less, Binary::GreaterEqual]);
                (Op::Binary(op), vec![Type::Numeric(other, shape); 2])
            }
            (5, Scalar::Bool, Shape::Single) => (Op::ShortCircuit(self.random.bool()), vec![ty; 2]),
            (6, Scalar::Bool, Shape::Single) => {
                (if self.random.bool() { Op::Any } else { Op::All }, vec![Type::Numeric(other, Shape::Vector(inner))])
            }
            (0..8, ..) => (Op::Binary(self.operator(scalar)), vec![ty; 2]),
            (8, Scalar::Signed(_) | Scalar::Float(_) | Scalar::MinFloat | Scalar::MinSigned, _) => {
                (if self.random.bool() { Op::Negate } else { Op::Abs }, vec![ty])
            }
            (8 | 9, Scalar::Bool | Scalar::Signed(_) | Scalar::Unsigned(_), _) => (Op::Not, vec![ty]),
            (10, ..) => (Op::Convert, vec![Type::Numeric(other, shape)]),
            (11, ..) => (Op::Convert, vec![Type::Numeric(other, Shape::Single)]),
            (12, ..) => (Op::Choose, vec![Type::Numeric(Scalar::Bool, self.pick(&[shape, Shape::Single])), ty, ty]),
            (13, _, Shape::Vector(_) | Shape::Matrix(..)) => return Some(self.construct(ty, depth / 2)),
            (14, _, Shape::Matrix(rows, columns)) => (Op::Transpose, vec![of(Shape::Matrix(columns, rows))]),
            (15, _, Shape::Single) if multiplies => (Op::Dot, vec![of(Shape::Vector(inner)); 2]),
            (15, _, Shape::Vector(rows)) if multiplies => {
                (Op::Product, vec![of(Shape::Matrix(rows, inner)), of(Shape::Vector(inner))])
            }
            (15, _, Shape::Matrix(rows, columns)) if multiplies => {
                (Op::Product, vec![of(Shape::Matrix(rows, inner)), of(Shape::Matrix(inner, columns))])
            }
            _ => return None,
        };
        Some(Expr::new(ty, op, operands.into_iter().map(|ty| self.expression(ty, depth)).collect::<Vec<_>>()))
    }
}

/// Whether two of the places lie in the same variable, and not in different fields of it.
fn may_overlap(places: &[&Expr]) -> bool {
    let path = |place: &&Expr| {
        let mut path: Vec<_> =
            std::iter::successors(Some(*place), |part| part.operands.first()).map(|part| part.op.clone()).collect();
        path.reverse();
        path
    };
    let paths: Vec<_> = places.iter().map(path).collect();
    let diverge = |(a, b): (&Op, &Op)| matches!(a, Op::Variable(_) | Op::Field(_)) && a != b;
    (0..paths.len()).any(|i| paths[..i].iter().any(|earlier| !earlier.iter().zip(&paths[i]).any(diverge)))
}
