//! Checks each stage's inputs against the outputs of the stage before it, by the rules of Direct3D 12's runtime.

use dxil::Stage;
use dxil::program::{ComponentType, SemanticKind, SignatureElement, Slot, StageProperties, TessellatorDomain};

use super::mismatch::{Declaration, Mismatch, Signature, Site};
use super::shader::Shader;

pub(super) fn check(stages: &[&Shader]) -> Vec<Mismatch> {
    let link = |position: usize| Link { writer: Side::of(stages, position - 1), reader: Side::of(stages, position) };
    (1..stages.len()).flat_map(|position| link(position).check()).collect()
}

/// A shader, and its position among the stages.
#[derive(Clone, Copy)]
struct Side<'a> {
    shader: &'a Shader,
    position: usize,
}

/// One register's part of a signature element. Stages are linked row by row.
struct Row<'a> {
    element: &'a SignatureElement,
    site: Site,
    index: u32,
    slot: Slot,
    /// The type of a component, as HLSL spells it.
    scalar: &'static str,
}

struct Link<'a> {
    writer: Side<'a>,
    reader: Side<'a>,
}

impl<'a> Side<'a> {
    fn of(stages: &[&'a Shader], position: usize) -> Self {
        Self { shader: stages[position], position }
    }

    fn entry(self) -> Site {
        (self.position, Declaration::Entry)
    }

    /// A value without a register, such as `SV_SampleIndex`, does not pass between stages.
    fn rows(self, signature: Signature) -> Vec<Row<'a>> {
        let mut rows = Vec::new();
        for (id, element) in self.shader.entry().signatures.all()[signature as usize].iter().enumerate() {
            let Some(start) = element.start else { continue };
            rows.extend((start.row..).zip(&element.indices).map(|(row, &index)| Row {
                element,
                site: (self.position, Declaration::Element(signature, id)),
                index,
                slot: Slot { row, ..start },
                scalar: scalar_name(element.component, self.shader.native_16bit),
            }));
        }
        rows
    }
}

/// Types of one name are one type to the runtime.
fn scalar_name(component: ComponentType, native_16bit: bool) -> &'static str {
    let (exact, minimum) = match component {
        _ if component.is_float() && component.bits() == 16 => ("half", "min16float"),
        _ if component.is_float() => return "float",
        ComponentType::I16 => ("int16_t", "min16int"),
        ComponentType::U16 => ("uint16_t", "min16uint"),
        ComponentType::I32 => return "int",
        _ => return "uint",
    };
    if native_16bit { exact } else { minimum }
}

impl Row<'_> {
    fn has_semantic_of(&self, other: &Row) -> bool {
        self.index == other.index && self.element.name.eq_ignore_ascii_case(&other.element.name)
    }

    fn semantic(&self) -> String {
        let SignatureElement { name, kind, .. } = self.element;
        if self.index == 0 && *kind != SemanticKind::Arbitrary { name.clone() } else { format!("{name}{}", self.index) }
    }

    fn type_name(&self) -> String {
        if self.element.columns == 1 {
            self.scalar.to_owned()
        } else {
            format!("{}{}", self.scalar, self.element.columns)
        }
    }

    /// Such as "register 1.zw".
    fn place(&self) -> String {
        let components: String =
            "xyzw".chars().skip(self.slot.column.into()).take(self.element.columns.into()).collect();
        format!("register {}.{components}", self.slot.row)
    }
}

impl Link<'_> {
    fn check(&self) -> Vec<Mismatch> {
        let mut found = self.check_properties();
        let inputs = self.reader.rows(Signature::Input);
        let mut outputs = self.writer.rows(Signature::Output);
        match self.writer.shader.stage() {
            Stage::Mesh => outputs.extend(self.writer.rows(Signature::PatchOrPrimitive)),
            // Other numbers of tessellation factors follow from another domain.
            Stage::Hull if found.is_empty() => {
                let [read, written] = [self.reader, self.writer].map(|side| side.rows(Signature::PatchOrPrimitive));
                found.extend(self.check_rows(&read, &written.iter().collect::<Vec<_>>()));
            }
            _ => {}
        }
        // The host chooses which of a geometry shader's streams is rasterised, so the one that fits best is taken.
        let streams = 0..=outputs.iter().map(|row| row.element.stream).max().unwrap_or(0);
        let check_stream = |stream| {
            let outputs: Vec<&Row> = outputs.iter().filter(|row| row.element.stream == stream).collect();
            let mut found = self.check_rows(&inputs, &outputs);
            found.extend(self.check_position(&inputs, &outputs));
            found
        };
        found.extend(streams.map(check_stream).min_by_key(Vec::len).unwrap_or_default());
        found
    }

    fn check_rows(&self, inputs: &[Row], outputs: &[&Row]) -> Vec<Mismatch> {
        let mut found = Vec::new();
        let mut displaced = None;
        for input in inputs {
            match outputs.iter().find(|output| output.has_semantic_of(input)) {
                None if self.is_generated(input) => {}
                None => found.push(self.missing(input, outputs)),
                Some(output) if !self.types_agree(input, output) => {
                    found.push(self.difference(input, output, "is", |row| format!("`{}`", row.type_name())));
                }
                Some(output) if input.slot != output.slot && self.goes_by_registers() => {
                    displaced.get_or_insert((input, *output));
                }
                Some(_) => {}
            }
        }
        if self.reader.shader.stage() == Stage::Domain {
            let is_unread = |output: &&&Row| !inputs.iter().any(|input| input.has_semantic_of(output));
            found.extend(outputs.iter().filter(is_unread).map(|output| self.unread(output)));
        }
        // One wrong element moves all after it, so only the first that has moved for no other reason is shown.
        if let Some((input, output)) = displaced.filter(|_| found.is_empty()) {
            let advice = "declare the inputs in the order of the outputs, and leave out only the last ones";
            found.push(self.difference(input, output, "is in", Row::place).advise(advice));
        }
        found
    }

    /// A mesh shader is linked by semantics alone.
    fn goes_by_registers(&self) -> bool {
        self.writer.shader.stage() != Stage::Mesh
    }

    /// Whether the hardware supplies an input that the stage before does not.
    fn is_generated(&self, input: &Row) -> bool {
        let is_pixel = self.reader.shader.stage() == Stage::Pixel;
        match input.element.kind {
            SemanticKind::IsFrontFace | SemanticKind::ShadingRate => is_pixel,
            SemanticKind::PrimitiveId => !matches!(self.writer.shader.stage(), Stage::Geometry | Stage::Mesh),
            _ => false,
        }
    }

    /// Most stages may read only the first components of an output.
    fn types_agree(&self, input: &Row, output: &Row) -> bool {
        let must_be_equal = matches!(self.writer.shader.stage(), Stage::Hull | Stage::Mesh);
        let [read, written] = [input, output].map(|row| row.element.columns);
        input.scalar == output.scalar && if must_be_equal { read == written } else { read <= written }
    }

    fn difference<'r>(
        &self,
        input: &Row<'r>,
        output: &Row<'r>,
        verb: &str,
        show: impl Fn(&Row<'r>) -> String,
    ) -> Mismatch {
        let [reader, writer] = self.titles();
        let text =
            format!("`{}` {verb} {} in {reader}, but {} in {writer}", input.semantic(), show(input), show(output));
        Mismatch::new(input.site, text).against(output.site, format!("{writer}'s output"))
    }

    fn missing(&self, input: &Row, outputs: &[&Row]) -> Mismatch {
        let [reader, writer] = self.titles();
        let text = format!("{reader} reads `{}`, which {writer} does not write", input.semantic());
        let written: Vec<String> = outputs.iter().map(|output| output.semantic()).collect();
        let written = if written.is_empty() { "nothing".to_owned() } else { written.join(", ") };
        let mismatch = Mismatch::new(input.site, text).advise(format!("{writer} writes {written}"));
        match outputs.iter().find(|output| output.slot == input.slot && self.goes_by_registers()) {
            Some(output) => mismatch.against(output.site, format!("{writer} has this in its place")),
            None => mismatch.against(self.writer.entry(), writer),
        }
    }

    fn unread(&self, output: &Row) -> Mismatch {
        let [reader, writer] = self.titles();
        let text = format!("{writer} writes `{}`, which {reader} does not take", output.semantic());
        let advice = "a domain shader must take all outputs of the hull shader";
        Mismatch::new(output.site, text).against(self.reader.entry(), reader).advise(advice)
    }

    /// The rasteriser needs a position. A pixel shader that reads it has been told already.
    fn check_position(&self, inputs: &[Row], outputs: &[&Row]) -> Option<Mismatch> {
        let is_position = |row: &Row| row.element.kind == SemanticKind::Position;
        if self.reader.shader.stage() != Stage::Pixel || inputs.iter().chain(outputs.iter().copied()).any(is_position) {
            return None;
        }
        let [reader, writer] = self.titles();
        let text = format!("{writer} does not write `SV_Position`, so nothing reaches {reader}");
        Some(Mismatch::new(self.writer.entry(), text).against(self.reader.entry(), reader))
    }

    /// What the stages must agree in besides their signatures. A reader that declares no patch or payload has 0.
    fn check_properties(&self) -> Vec<Mismatch> {
        let mut facts: Vec<(&str, String, String)> = Vec::new();
        match (&self.reader.shader.entry().properties, &self.writer.shader.entry().properties) {
            (&StageProperties::Domain { domain, input_control_points }, StageProperties::Hull(hull)) => {
                facts.push(("the domain", domain_name(domain), domain_name(hull.domain)));
                if input_control_points != 0 {
                    let written = hull.output_control_points.to_string();
                    facts.push(("the number of control points", input_control_points.to_string(), written));
                }
            }
            (StageProperties::Mesh(mesh), StageProperties::Amplification { payload_size, .. })
                if mesh.payload_size != 0 =>
            {
                facts.push(("the payload", format!("{} bytes", mesh.payload_size), format!("{payload_size} bytes")));
            }
            _ => {}
        }
        let [reader, writer] = self.titles();
        let mismatch = |(what, read, written)| {
            let text = format!("{what} is {read} in {reader}, but {written} in {writer}");
            Mismatch::new(self.reader.entry(), text).against(self.writer.entry(), &writer)
        };
        facts.into_iter().filter(|(_, read, written)| read != written).map(mismatch).collect()
    }

    fn titles(&self) -> [String; 2] {
        [self.reader, self.writer].map(|side| side.shader.title())
    }
}

fn domain_name(domain: TessellatorDomain) -> String {
    format!("{domain:?}").to_lowercase()
}
