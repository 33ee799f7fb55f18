//! A program as HLSL, with the guards that keep each operation defined.

use super::program::{
    Aggregate, Binary, Builtin, Direction, Expr, Function, Home, INPUTS, Kind, LIMIT, LoopForm, Op, Program, Scalar,
    Shape, Stage, Statement, THREADS, Type,
};

pub fn print(program: &Program) -> String {
    let mut printer = Printer { program, generic: None, text: String::new(), depth: 0 };
    printer.line(if program.is_row_major {
        "#pragma pack_matrix(row_major)"
    } else {
        "#pragma pack_matrix(column_major)"
    });
    printer.line("StructuredBuffer<uint> inputs : register(t0);");
    printer.line("RWStructuredBuffer<uint> results : register(u0);");
    printer.line(&format!("groupshared uint hashes[{THREADS}];"));
    printer.line("static uint thread, hash;");
    (0..program.aggregates.len()).for_each(|id| printer.aggregate(id));
    printer.globals();
    program.functions.iter().enumerate().for_each(|(id, function)| printer.function(id, function));
    printer.entry();
    printer.text
}

struct Printer<'p> {
    program: &'p Program,
    /// The type that `T` stands for.
    generic: Option<Type>,
    text: String,
    depth: usize,
}

impl Printer<'_> {
    fn line(&mut self, line: &str) {
        self.depth -= usize::from(line.starts_with('}'));
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
        self.depth += usize::from(line.ends_with('{'));
    }

    fn ty(&self, ty: Type) -> String {
        let (scalar, shape) = match ty {
            _ if self.generic == Some(ty) => return "T".into(),
            Type::Aggregate(id) => return format!("A{id}"),
            Type::Numeric(scalar, shape) => (scalar, shape),
        };
        let element = match scalar {
            Scalar::Bool => "bool".into(),
            Scalar::Signed(bits) => format!("int{bits}_t"),
            Scalar::Unsigned(bits) => format!("uint{bits}_t"),
            Scalar::Float(bits) => format!("float{bits}_t"),
            Scalar::MinFloat => "min16float".into(),
            Scalar::MinSigned => "min16int".into(),
            Scalar::MinUnsigned => "min16uint".into(),
        };
        match shape {
            Shape::Single => element,
            Shape::Vector(length) => format!("{element}{length}"),
            Shape::Matrix(rows, columns) => format!("{element}{rows}x{columns}"),
        }
    }

    fn aggregate(&mut self, id: usize) {
        let (fields, is_template) = match &self.program.aggregates[id] {
            Aggregate::Array(element, length) => {
                return self.line(&format!("typedef {} A{id}[{length}];", self.ty(*element)));
            }
            Aggregate::Struct { fields, is_template } => (fields, *is_template),
        };
        self.generic = is_template.then_some(fields[0]);
        self.line(&if is_template {
            format!("template <typename T> struct G{id} {{")
        } else {
            format!("struct A{id} {{")
        });
        for (i, &field) in fields.iter().enumerate() {
            self.line(&format!("{} m{i};", self.ty(field)));
        }
        for (i, function) in self.program.functions.iter().enumerate() {
            if self.owner(function) == Some(Type::Aggregate(id)) {
                self.line(&format!("{} f{i}({});", self.ty(function.result.ty), self.parameters(function)));
            }
        }
        self.line("};");
        self.generic = None;
        if is_template {
            self.line(&format!("typedef G{id}<{}> A{id};", self.ty(fields[0])));
        }
    }

    fn globals(&mut self) {
        let mut uniforms = String::new();
        for (id, variable) in self.program.variables.iter().enumerate() {
            let ty = self.ty(variable.ty);
            match variable.home {
                Home::Static => self.line(&format!("static {ty} v{id};")),
                Home::GroupShared => self.line(&format!("groupshared {ty} v{id}[{THREADS}];")),
                Home::Buffer => self.line(&format!("RWStructuredBuffer<{ty}> v{id} : register(u1);")),
                Home::Table => {
                    let scalars = self.program.scalars(variable.ty).into_iter().zip(&variable.values);
                    let values = scalars.map(|(ty, &value)| Expr::constant(Type::Numeric(ty, Shape::Single), value));
                    self.line(&format!("static const {ty} v{id} = {{ {} }};", self.list(&values.collect::<Vec<_>>())));
                }
                Home::Uniform => uniforms += &format!("{ty} v{id}; "),
                Home::Source => {
                    self.line(&format!("struct Source {{ {ty} m; }}; StructuredBuffer<Source> v{id} : register(t1);"));
                }
                Home::Local | Home::Counter | Home::This | Home::Payload => {}
            }
        }
        self.line(&format!("cbuffer Uniforms : register(b0) {{ {uniforms}}};"));
    }

    fn owner(&self, function: &Function) -> Option<Type> {
        function.is_method.then(|| self.program.variables[function.parameters[0].1].ty)
    }

    fn parameters(&self, function: &Function) -> String {
        let parameters = function.parameters[usize::from(function.is_method)..].iter().map(|&(direction, id)| {
            let keyword = match direction {
                Direction::In => "",
                Direction::Out => "out ",
                Direction::InOut => "inout ",
            };
            format!("{keyword}{} v{id}", self.ty(self.program.variables[id].ty))
        });
        parameters.collect::<Vec<_>>().join(", ")
    }

    fn function(&mut self, id: usize, function: &Function) {
        self.generic = function.generic;
        let template = if function.generic.is_some() { "template <typename T> " } else { "" };
        let scope = self.owner(function).map(|owner| self.ty(owner) + "::").unwrap_or_default();
        let attribute = if self.program.stage == Stage::Library { "[noinline] " } else { "" };
        self.line(&format!(
            "{template}{attribute}{} {scope}f{id}({}) {{",
            self.ty(function.result.ty),
            self.parameters(function)
        ));
        for &(_, id) in function.parameters.iter().filter(|(direction, _)| *direction == Direction::Out) {
            self.clear(id);
        }
        self.block(&function.body);
        self.line(&format!("return {};", self.expr(&function.result)));
        self.line("}");
        self.generic = None;
    }

    fn clear(&mut self, id: usize) {
        self.line(&format!("{} = ({})0;", self.variable(id), self.ty(self.program.variables[id].ty)));
    }

    fn entry(&mut self) {
        let payload = self.program.payload().map(|id| self.ty(self.program.variables[id].ty));
        if let Some(ty) = &payload {
            let attributes = "BuiltInTriangleIntersectionAttributes hit";
            self.line(&format!("[shader(\"anyhit\")] void main(inout {ty} p, {attributes}) {{"));
            self.line("thread = DispatchRaysIndex().x;");
        } else {
            let attributes = format!("[shader(\"compute\")] [numthreads({THREADS}, 1, 1)]");
            self.line(&format!("{attributes} void main(uint index : SV_GroupIndex) {{"));
            self.line("thread = index;");
        }
        for (id, variable) in self.program.variables.iter().enumerate() {
            if matches!(variable.home, Home::GroupShared | Home::Buffer) {
                self.clear(id);
            }
        }
        let last = self.program.functions.len() - 1;
        if payload.is_some() {
            self.line(&format!("f{last}(p);"));
            self.line("results[thread] = hash;");
        } else {
            self.line(&format!("f{last}();"));
            self.line("hashes[index] = hash;");
            self.line("GroupMemoryBarrierWithGroupSync();");
            self.line(&format!("results[index] = hashes[(index + 1) % {THREADS}];"));
        }
        self.line("}");
    }

    fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, Statement { kind, attribute, exprs, blocks }: &Statement) {
        let last = exprs.last().map(|expr| self.expr(expr)).unwrap_or_default();
        let line = match *kind {
            Kind::Declare(id) => format!("{} v{id} = {last};", self.ty(exprs[0].ty)),
            Kind::Assign(None) => format!("{} = {last};", self.expr(&exprs[0])),
            Kind::Assign(Some(op)) => {
                format!("{} {}= {};", self.expr(&exprs[0]), spelling(op), self.right_side(op, &exprs[1]))
            }
            Kind::Observe => match exprs[0].ty.scalar() {
                Scalar::Signed(64) | Scalar::Unsigned(64) => format!("hash = hash * 31 + uint({last} ^ {last} >> 32);"),
                _ => format!("hash = hash * 31 + uint(int({last}));"),
            },
            Kind::ObserveWave(operation) => format!("hash = hash * 31 + Wave{operation:?}({last});"),
            Kind::If => {
                self.line(&format!("{attribute}if ({last}) {{"));
                self.block(&blocks[0]);
                if let [next @ Statement { kind: Kind::If, .. }] = &blocks[1][..] {
                    self.line("} else");
                    return self.statement(next);
                }
                if !blocks[1].is_empty() {
                    self.line("} else {");
                    self.block(&blocks[1]);
                }
                "}".into()
            }
            Kind::Loop { counter: i, most, form } => {
                self.line(&format!("const uint n{i} = {last} % {};", most + 1));
                self.line(&match form {
                    LoopForm::For => format!("{attribute}for (uint v{i} = 0; v{i} < n{i}; v{i}++) {{"),
                    LoopForm::Backwards => format!("{attribute}for (uint v{i} = n{i}; v{i}-- > 0;) {{"),
                    LoopForm::Endless => format!("{attribute}for (uint v{i} = 0;; ++v{i}) {{"),
                    LoopForm::While => format!("uint v{i} = 0; {attribute}while (v{i}++ < n{i}) {{"),
                    LoopForm::DoWhile => format!("uint v{i} = 0; {attribute}do {{"),
                });
                match form {
                    LoopForm::DoWhile => self.line(&format!("++v{i};")),
                    LoopForm::Endless => self.line(&format!("if (v{i} == n{i}) break;")),
                    _ => {}
                }
                self.block(&blocks[0]);
                if form == LoopForm::DoWhile { format!("}} while (v{i} < n{i});") } else { "}".into() }
            }
            Kind::Switch { mask, ref labels } => {
                self.line(&format!("{attribute}switch ({last} & {mask}) {{"));
                for (label, block) in labels.iter().zip(blocks) {
                    self.line(&label.map_or("default: {".into(), |label| format!("case {label}: {{")));
                    self.block(block);
                    self.line("}");
                }
                "}".into()
            }
            Kind::Break => "break;".into(),
            Kind::Continue => "continue;".into(),
            Kind::Return => format!("return {last};"),
            Kind::EndShader(function) => format!("results[thread] = hash; {function}();"),
        };
        self.line(&line);
    }

    fn variable(&self, id: usize) -> String {
        match self.program.variables[id].home {
            Home::This => "this".into(),
            Home::GroupShared | Home::Buffer => format!("v{id}[thread]"),
            Home::Source => format!("v{id}[1].m"),
            _ => format!("v{id}"),
        }
    }

    fn list(&self, exprs: &[Expr]) -> String {
        exprs.iter().map(|expr| self.expr(expr)).collect::<Vec<_>>().join(", ")
    }

    /// An expression that needs no parentheses around it.
    fn expr(&self, expr: &Expr) -> String {
        let ty = self.ty(expr.ty);
        let operands = &expr.operands;
        let operand = |i: usize| self.expr(&operands[i]);
        let call = |name: &str| format!("{name}({})", self.list(operands));
        let in_range = |text: String| match expr.ty {
            Type::Numeric(scalar, _) if scalar.is_limited() => {
                format!("clamp({text}, ({ty}){}, ({ty}){LIMIT})", scalar.least())
            }
            _ => text,
        };
        match expr.op {
            Op::Constant(value) if expr.ty == Type::UINT => format!("({value}u)"),
            Op::Constant(value) if i32::try_from(value).is_ok() => format!("(({ty}){value})"),
            Op::Constant(value) => format!("(({ty}){value:#x}ull)"),
            Op::Input(index) => format!("inputs[thread * {INPUTS} + {index}]"),
            Op::Variable(id) => self.variable(id),
            Op::Field(field) => format!("{}.m{field}", operand(0)),
            Op::Index => {
                let length = self.program.size(operands[0].ty) / self.program.size(expr.ty);
                match operands[1].op {
                    Op::Constant(index) => format!("{}[{}]", operand(0), index as usize % length),
                    _ => format!("{}[{} % {length}]", operand(0), operand(1)),
                }
            }
            Op::Swizzle(ref positions) => {
                let name = |&position: &usize| match operands[0].ty.numeric().1 {
                    Shape::Matrix(_, columns) => format!("_m{}{}", position / columns, position % columns),
                    _ => "xyzw"[position..=position].into(),
                };
                format!("{}.{}", operand(0), positions.iter().map(name).collect::<String>())
            }
            Op::Convert => self.conversion(&operands[0], expr.ty),
            Op::Flatten => format!("(({ty}){})", operand(0)),
            Op::Builtin(name @ (Builtin::Mad | Builtin::Lerp)) => in_range(call(&format!("{name:?}").to_lowercase())),
            // The types of the results vary with the signs of the operands.
            Op::Builtin(name) => format!("(({ty}){})", call(&format!("{name:?}").to_lowercase())),
            Op::Construct if matches!(expr.ty, Type::Aggregate(_)) => format!("{{ {} }}", self.list(operands)),
            Op::Construct => call(&ty),
            Op::Negate => format!("(-{})", operand(0)),
            Op::Not => format!("({}{})", if expr.ty.scalar() == Scalar::Bool { '!' } else { '~' }, operand(0)),
            Op::Binary(op @ (Binary::Min | Binary::Max)) => call(spelling(op)),
            Op::Binary(Binary::And) if expr.ty.scalar() == Scalar::Bool => call("and"),
            Op::Binary(Binary::Or) if expr.ty.scalar() == Scalar::Bool => call("or"),
            Op::Binary(op) => {
                in_range(format!("({} {} {})", operand(0), spelling(op), self.right_side(op, &operands[1])))
            }
            Op::ShortCircuit(goes_on) => {
                format!("({} {} {})", operand(0), if goes_on { "&&" } else { "||" }, operand(1))
            }
            Op::Choose if operands[0].ty == Type::BOOL => format!("({} ? {} : {})", operand(0), operand(1), operand(2)),
            Op::Choose => call("select"),
            Op::Abs => call("abs"),
            Op::Any => call("any"),
            Op::All => call("all"),
            Op::Transpose => call("transpose"),
            Op::Product => in_range(call("mul")),
            Op::Dot => in_range(call("dot")),
            Op::Call(id) => match &self.program.functions[id] {
                Function { is_method: true, .. } => format!("{}.f{id}({})", operand(0), self.list(&operands[1..])),
                Function { generic: Some(generic), .. } => call(&format!("f{id}<{}>", self.ty(*generic))),
                _ => call(&format!("f{id}")),
            },
        }
    }

    fn right_side(&self, op: Binary, expr: &Expr) -> String {
        let text = self.expr(expr);
        let ty = self.ty(expr.ty);
        if matches!(op, Binary::Divide | Binary::Remainder) {
            format!("(({text} & ({ty})127) + ({ty})1)")
        } else {
            text
        }
    }

    fn conversion(&self, operand: &Expr, to: Type) -> String {
        let (from, shape) = operand.ty.numeric();
        let text = self.expr(operand);
        let integer = self.ty(Type::Numeric(Scalar::Signed(32), shape));
        let text = match (from, to.scalar()) {
            (Scalar::Signed(_) | Scalar::Unsigned(_), to) if to.is_limited() => {
                format!("({text} & ({})7)", self.ty(operand.ty))
            }
            (_, Scalar::MinUnsigned) if from.is_limited() => format!("(({integer}){text} & 7)"),
            (_, Scalar::Unsigned(_)) if from.is_limited() => format!("({integer}){text}"),
            _ => text,
        };
        format!("(({}){text})", self.ty(to))
    }
}

fn spelling(op: Binary) -> &'static str {
    match op {
        Binary::Add => "+",
        Binary::Subtract => "-",
        Binary::Multiply => "*",
        Binary::Divide => "/",
        Binary::Remainder => "%",
        Binary::And => "&",
        Binary::Or => "|",
        Binary::Xor => "^",
        Binary::ShiftLeft => "<<",
        Binary::ShiftRight => ">>",
        Binary::Min => "min",
        Binary::Max => "max",
        Binary::Equal => "==",
        Binary::NotEqual => "!=",
        Binary::Less => "<",
        Binary::GreaterEqual => ">=",
    }
}
