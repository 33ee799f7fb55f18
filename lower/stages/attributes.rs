//! The attributes of entry points and their parameters, read as typed values.

use std::ops::RangeInclusive;

use dxil::Stage;
use dxil::program::WaveSize;
use hlsl::hir::{self, AttributeArgument, Function};
use hlsl::{Diagnostic, Group, Interner, Span};

use super::{Codegen, Result, fail, require};

/// What happens to an attribute on a stage that has no use for it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Misplaced {
    Error,
    /// An error, except in a library.
    ErrorAlone,
    Warning,
}

#[rustfmt::skip]
const STAGE_ATTRIBUTES: &[(&str, &[Stage], Misplaced)] = {
    use Misplaced::*;
    use Stage::*;
    &[
        ("clipplanes", &[Vertex], Error),
        ("domain", &[Hull, Domain], Error),
        ("earlydepthstencil", &[Pixel], Error),
        ("instance", &[Geometry], Error),
        ("maxtessfactor", &[Hull], ErrorAlone),
        ("maxvertexcount", &[Geometry], Error),
        ("NodeDispatchGrid", &[Node], Error),
        ("NodeID", &[Node], Error),
        ("NodeIsProgramEntry", &[Node], Error),
        ("NodeLaunch", &[Node], Error),
        ("NodeLocalRootArgumentsTableIndex", &[Node], Error),
        ("NodeMaxDispatchGrid", &[Node], Error),
        ("NodeMaxRecursionDepth", &[Node], Error),
        ("NodeShareInputOf", &[Node], Error),
        ("numthreads", &[Compute, Mesh, Amplification, Node], ErrorAlone),
        ("outputcontrolpoints", &[Hull], ErrorAlone),
        ("outputtopology", &[Hull, Mesh], Warning),
        ("partitioning", &[Hull], Warning),
        ("patchconstantfunc", &[Hull], Error),
        ("WaveSize", &[Compute, Node], Error),
    ]
};

/// The attributes of one declaration.
#[derive(Clone, Copy)]
pub struct Attributes<'a> {
    names: &'a Interner,
    list: &'a [hir::Attribute],
    /// The declaration.
    pub span: Span,
}

/// One attribute, with its name as messages spell it.
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    pub name: &'static str,
    pub span: Span,
    pub arguments: &'a [AttributeArgument],
}

impl<'a> Attributes<'a> {
    pub fn new(cx: &Codegen<'a>, list: &'a [hir::Attribute], span: Span) -> Self {
        Self { names: &cx.program.names, list, span }
    }

    pub fn of(cx: &Codegen<'a>, function: &'a Function) -> Self {
        Self::new(cx, &function.attributes, function.span)
    }

    /// The attributes of a struct type; none for any other.
    pub fn of_type(cx: &Codegen<'a>, ty: hlsl::types::TypeId) -> Self {
        let hlsl::types::Type::Struct(id) = cx.types.get(ty) else { return Self::new(cx, &[], Span::default()) };
        let declared = &cx.types.structs[id.0 as usize];
        Self::new(cx, &declared.attributes, declared.span)
    }

    fn all(self, name: &'static str) -> impl Iterator<Item = Attribute<'a>> {
        let named = self.list.iter().filter(move |attribute| self.names[attribute.name].eq_ignore_ascii_case(name));
        named.map(move |attribute| Attribute { name, span: attribute.span, arguments: &attribute.arguments })
    }

    /// Of several, the last counts.
    pub fn find(self, name: &'static str) -> Option<Attribute<'a>> {
        self.all(name).last()
    }

    pub fn has(self, name: &'static str) -> bool {
        self.find(name).is_some()
    }

    pub fn required(self, name: &'static str, stage: Stage) -> Result<Attribute<'a>> {
        self.find(name).map_or_else(|| fail(self.span, format!("this {} shader needs `[{name}]`", stage.name())), Ok)
    }

    /// The value of an attribute with one integer argument, if it is there.
    pub fn number(self, name: &'static str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        self.find(name).map(|attribute| attribute.number(range)).transpose()
    }

    /// The stage that `[shader]` names.
    pub fn stage(self) -> Result<Option<(Stage, Span)>> {
        let mut found: Option<(Stage, Span)> = None;
        for attribute in self.all("shader") {
            let name = attribute.string()?;
            let Some(stage) = Stage::from_name(name) else {
                return fail(attribute.span, format!("`{name}` is not a shader stage"));
            };
            if let Some((_, other)) = found.filter(|(other, _)| *other != stage) {
                let error = Diagnostic::error(attribute.span, "a function can be only one kind of shader");
                return Err(error.with_label(other, "it is already this kind").into());
            }
            found = Some((stage, attribute.span));
        }
        Ok(found)
    }

    /// Reports the attributes that belong to other stages.
    pub fn check_stage(self, cx: &mut Codegen, stage: Stage, in_library: bool) {
        for &(name, stages, misplaced) in STAGE_ATTRIBUTES.iter().filter(|row| !row.1.contains(&stage)) {
            let Some(attribute) = self.find(name) else { continue };
            let stages: Vec<_> = stages.iter().map(|stage| stage.name()).collect();
            let message =
                format!("`[{name}]` is for {} shaders, not for {} shaders", stages.join(" or "), stage.name());
            match misplaced {
                Misplaced::ErrorAlone | Misplaced::Warning if in_library => {}
                Misplaced::Warning => cx.report(Diagnostic::warning(Group::IgnoredAttributes, attribute.span, message)),
                _ => cx.report(Diagnostic::error(attribute.span, message)),
            }
        }
    }

    /// Warns about the attributes of a library function that only an entry point can use.
    pub fn warn_without_stage(self, cx: &mut Codegen) {
        for attribute in STAGE_ATTRIBUTES.iter().filter_map(|row| self.find(row.0)) {
            let message = format!("`[{}]` is ignored, since the function has no `[shader]`", attribute.name);
            cx.report(Diagnostic::warning(Group::MisplacedAttributes, attribute.span, message));
        }
    }

    /// `[numthreads]`, within the limits of the stage.
    pub fn threads(self, stage: Stage) -> Result<[u32; 3]> {
        let (most, deepest) = if stage.is_graphics() { (128, 128) } else { (1024, 64) };
        let attribute = self.required("numthreads", stage)?;
        let threads = attribute.triple()?;
        let total = threads.iter().fold(1u32, |total, &size| total.saturating_mul(size));
        require(
            (1..=most).contains(&total),
            attribute.span,
            format_args!("the thread groups of {} shaders have 1 to {most} threads, not {total}", stage.name()),
        )?;
        require(threads[2] <= deepest, attribute.span, format_args!("a thread group is at most {deepest} deep"))?;
        Ok(threads)
    }

    /// `[WaveSize]`, as shader model 6.`minor` allows it.
    pub fn wave_size(self, minor: u8) -> Result<Option<WaveSize>> {
        let Some(attribute) = self.find("WaveSize") else { return Ok(None) };
        let (span, sizes) = (attribute.span, attribute.numbers(1..=3)?);
        for other in self.all("WaveSize") {
            if other.numbers(1..=3)? != sizes {
                let error = Diagnostic::error(other.span, "a shader has only one `[WaveSize]`");
                return Err(error.with_label(span, "the other is here").into());
            }
        }
        require(minor >= 6, span, "`[WaveSize]` needs shader model 6.6")?;
        require(minor >= 8 || sizes.len() == 1, span, "a range of wave sizes needs shader model 6.8")?;
        let is_valid = |size: &u32| size.is_power_of_two() && (4..=128).contains(size);
        require(sizes.iter().all(is_valid), span, "a wave size is a power of two from 4 to 128")?;
        let (min, max, preferred) = (sizes[0], *sizes.get(1).unwrap_or(&sizes[0]), sizes.get(2).copied());
        require(min <= max, span, "the least wave size must not exceed the greatest")?;
        require(
            preferred.is_none_or(|size| (min..=max).contains(&size)),
            span,
            "the preferred wave size is out of range",
        )?;
        let (max, preferred) = if min == max { (0, 0) } else { (max, preferred.unwrap_or(0)) };
        Ok(Some(WaveSize { min, max, preferred }))
    }
}

impl<'a> Attribute<'a> {
    fn takes<T>(self, what: impl std::fmt::Display) -> Result<T> {
        fail(self.span, format!("`[{}]` takes {what}", self.name))
    }

    /// The arguments, which are `count` unsigned integers.
    fn numbers(self, count: RangeInclusive<usize>) -> Result<Vec<u32>> {
        match self.arguments.iter().map(unsigned).collect::<Option<Vec<_>>>() {
            Some(numbers) if count.contains(&numbers.len()) => Ok(numbers),
            _ if *count.end() == 1 => self.takes("one constant unsigned integer"),
            _ if count.start() == count.end() => self.takes(format_args!("{} constant unsigned integers", count.end())),
            _ => self.takes(format_args!("up to {} constant unsigned integers", count.end())),
        }
    }

    pub fn number(self, range: RangeInclusive<u32>) -> Result<u32> {
        match self.numbers(1..=1)?[0] {
            number if range.contains(&number) => Ok(number),
            number => self.takes(format_args!("a number from {} to {}, not {number}", range.start(), range.end())),
        }
    }

    pub fn triple(self) -> Result<[u32; 3]> {
        self.numbers(3..=3).map(|numbers| [numbers[0], numbers[1], numbers[2]])
    }

    pub fn float(self) -> Result<f32> {
        match *self.arguments {
            [AttributeArgument::Float(value)] => Ok(value as f32),
            [AttributeArgument::Int(value)] => Ok(value as f32),
            _ => self.takes("one constant number"),
        }
    }

    pub fn string(self) -> Result<&'a str> {
        match self.arguments {
            [AttributeArgument::String(text, _)] => Ok(text),
            _ => self.takes("one string"),
        }
    }

    /// A string, and an index that is 0 if it is left out.
    pub fn indexed_string(self) -> Result<(&'a str, u32)> {
        match self.arguments {
            [AttributeArgument::String(text, _)] => Ok((text, 0)),
            [AttributeArgument::String(text, _), index] if let Some(index) = unsigned(index) => Ok((text, index)),
            _ => self.takes("a string and optionally a constant index"),
        }
    }

    /// What the one string argument stands for.
    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.string()?;
        let found = choices.iter().find(|(name, _)| *name == text);
        found.map(|&(_, value)| Ok(value)).unwrap_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect();
            self.takes(format_args!("one of {} here", names.join(", ")))
        })
    }
}

/// Checks the attributes of every function that says what shader it is, whether or not it is compiled.
pub fn check_all_stages(cx: &mut Codegen) -> Result<()> {
    for function in &cx.program.functions {
        let attributes = Attributes::of(cx, function);
        if let Some((stage, _)) = attributes.stage()? {
            attributes.check_stage(cx, stage, true);
        }
    }
    Ok(())
}

/// As in DXC, a whole float counts, and -1 is the largest number.
fn unsigned(argument: &AttributeArgument) -> Option<u32> {
    match *argument {
        AttributeArgument::Int(-1) => Some(u32::MAX),
        AttributeArgument::Int(value) => value.try_into().ok(),
        AttributeArgument::Float(value) => Some(value as u32).filter(|&whole| f64::from(whole) == value),
        _ => None,
    }
}
