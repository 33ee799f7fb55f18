//! The attributes of entry points and their parameters, read as typed values.

use std::ops::RangeInclusive;

use dxil::program::WaveSize;
use dxil::program::limits::{ThreadLimits, WAVE_SIZES, is_wave_size};
use dxil::{ShaderModel, Stage};

use super::context::{Context, Result, fail, require};
use crate::attribute::{Misplaced, Subject};
use crate::hir::{Attribute, AttributeArgument, AttributeKind, Function};
use crate::{Diagnostic, Group, Span};

/// The attributes of one declaration.
#[derive(Clone, Copy)]
pub(super) struct Attributes<'a> {
    pub list: &'a [Attribute],
    /// The declaration.
    pub span: Span,
}

impl<'a> Attributes<'a> {
    pub fn of(function: &'a Function) -> Self {
        Self { list: &function.attributes, span: function.span }
    }

    fn all(self, kind: AttributeKind) -> impl DoubleEndedIterator<Item = &'a Attribute> {
        self.list.iter().filter(move |attribute| attribute.kind == kind)
    }

    /// Of several, the last counts.
    pub fn find(self, kind: AttributeKind) -> Option<&'a Attribute> {
        self.all(kind).next_back()
    }

    pub fn has(self, kind: AttributeKind) -> bool {
        self.find(kind).is_some()
    }

    pub fn required(self, kind: AttributeKind, stage: Stage) -> Result<&'a Attribute> {
        match self.find(kind) {
            Some(attribute) => Ok(attribute),
            None => fail(self.span, format!("this {} shader needs `[{}]`", stage.name(), kind.name())),
        }
    }

    /// The value of an attribute with one integer argument, if it is there.
    pub fn number(self, kind: AttributeKind, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        self.find(kind).map(|attribute| attribute.number(range)).transpose()
    }

    /// The stage that `[shader]` names.
    pub fn stage(self) -> Result<Option<(Stage, Span)>> {
        let mut found: Option<(Stage, Span)> = None;
        for attribute in self.all(AttributeKind::Shader) {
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

    /// Those that count and that only some stages take, with these stages.
    fn of_stages(self) -> impl Iterator<Item = (&'a Attribute, &'static [Stage], Misplaced)> {
        let kinds = if self.list.is_empty() { &[] } else { AttributeKind::ALL };
        kinds.iter().filter_map(move |&kind| match kind.subject() {
            Subject::Entry(stages, misplaced) => Some((self.find(kind)?, stages, misplaced)),
            Subject::Statement | Subject::Declaration => None,
        })
    }

    /// Reports the attributes that belong to other stages.
    pub fn check_stage(self, cx: &mut Context, stage: Stage, in_library: bool) {
        for (attribute, stages, misplaced) in self.of_stages().filter(|(_, stages, _)| !stages.contains(&stage)) {
            let name = attribute.kind.name();
            let stages = stages.iter().map(|stage| stage.name()).collect::<Vec<_>>().join(" or ");
            let message = format!("`[{name}]` is for {stages} shaders, not for {} shaders", stage.name());
            match misplaced {
                Misplaced::ErrorOutsideLibraries | Misplaced::WarningOutsideLibraries if in_library => {}
                Misplaced::WarningOutsideLibraries => {
                    cx.report(Diagnostic::warning(Group::IgnoredAttributes, attribute.span, message))
                }
                Misplaced::Error | Misplaced::ErrorOutsideLibraries => {
                    cx.report(Diagnostic::error(attribute.span, message))
                }
            }
        }
    }

    /// Warns about the attributes of a library function that only an entry point can use.
    pub fn warn_without_stage(self, cx: &mut Context) {
        for (attribute, ..) in self.of_stages() {
            let message = format!("`[{}]` is ignored, since the function has no `[shader]`", attribute.kind.name());
            cx.report(Diagnostic::warning(Group::MisplacedAttributes, attribute.span, message));
        }
    }

    /// `[numthreads]`, within the limits of the stage.
    pub fn threads(self, stage: Stage) -> Result<[u32; 3]> {
        let ThreadLimits { total: most, depth: deepest } = ThreadLimits::of(stage);
        let attribute = self.required(AttributeKind::NumThreads, stage)?;
        let threads = attribute.triple()?;
        let total = threads.into_iter().fold(1, u32::saturating_mul);
        require(
            (1..=most).contains(&total),
            attribute.span,
            format_args!("the thread groups of {} shaders have 1 to {most} threads, not {total}", stage.name()),
        )?;
        require(threads[2] <= deepest, attribute.span, format_args!("a thread group is at most {deepest} deep"))?;
        Ok(threads)
    }

    /// `[WaveSize]`, as the shader model allows it.
    pub fn wave_size(self, model: ShaderModel) -> Result<Option<WaveSize>> {
        let Some(attribute) = self.find(AttributeKind::WaveSize) else { return Ok(None) };
        let span = attribute.span;
        let sizes = attribute.numbers(1..=3)?;
        for other in self.all(AttributeKind::WaveSize) {
            if other.numbers(1..=3)? != sizes {
                let error = Diagnostic::error(other.span, "a shader has only one `[WaveSize]`");
                return Err(error.with_label(span, "the other is here").into());
            }
        }
        require(model.at_least(6), span, "`[WaveSize]` needs shader model 6.6")?;
        require(model.at_least(8) || sizes.len() == 1, span, "a range of wave sizes needs shader model 6.8")?;
        require(
            sizes.iter().copied().all(is_wave_size),
            span,
            format_args!("a wave size is a power of two from {} to {}", WAVE_SIZES.start(), WAVE_SIZES.end()),
        )?;

        let min = sizes[0];
        let max = sizes.get(1).copied().unwrap_or(min);
        let preferred = sizes.get(2).copied();
        require(min <= max, span, "the least wave size must not exceed the greatest")?;
        let is_in_range = preferred.is_none_or(|size| (min..=max).contains(&size));
        require(is_in_range, span, "the preferred wave size is out of range")?;
        Ok(Some(if min == max {
            WaveSize { min, max: 0, preferred: 0 }
        } else {
            WaveSize { min, max, preferred: preferred.unwrap_or(0) }
        }))
    }
}

impl Attribute {
    fn takes<T>(&self, what: impl std::fmt::Display) -> Result<T> {
        fail(self.span, format!("`[{}]` takes {what}", self.kind.name()))
    }

    /// The arguments, which are `count` unsigned integers.
    fn numbers(&self, count: RangeInclusive<usize>) -> Result<Vec<u32>> {
        match self.arguments.iter().map(unsigned).collect::<Option<Vec<_>>>() {
            Some(numbers) if count.contains(&numbers.len()) => Ok(numbers),
            _ if *count.end() == 1 => self.takes("one constant unsigned integer"),
            _ if count.start() == count.end() => self.takes(format_args!("{} constant unsigned integers", count.end())),
            _ => self.takes(format_args!("up to {} constant unsigned integers", count.end())),
        }
    }

    pub(super) fn number(&self, range: RangeInclusive<u32>) -> Result<u32> {
        match self.numbers(1..=1)?[0] {
            number if range.contains(&number) => Ok(number),
            number => self.takes(format_args!("a number from {} to {}, not {number}", range.start(), range.end())),
        }
    }

    pub(super) fn triple(&self) -> Result<[u32; 3]> {
        self.numbers(3..=3).map(|numbers| [numbers[0], numbers[1], numbers[2]])
    }

    pub(super) fn float(&self) -> Result<f32> {
        match *self.arguments {
            [AttributeArgument::Float(value)] => Ok(value as f32),
            [AttributeArgument::Int(value)] => Ok(value as f32),
            _ => self.takes("one constant number"),
        }
    }

    pub(super) fn string(&self) -> Result<&str> {
        match &self.arguments[..] {
            [AttributeArgument::String(text, _)] => Ok(text),
            _ => self.takes("one string"),
        }
    }

    /// A string, and an index that is 0 if it is left out.
    pub(super) fn indexed_string(&self) -> Result<(&str, u32)> {
        match &self.arguments[..] {
            [AttributeArgument::String(text, _)] => Ok((text, 0)),
            [AttributeArgument::String(text, _), index] if let Some(index) = unsigned(index) => Ok((text, index)),
            _ => self.takes("a string and optionally a constant index"),
        }
    }

    /// What the one string argument stands for.
    pub(super) fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.string()?;
        if let Some(&(_, value)) = choices.iter().find(|(name, _)| *name == text) {
            return Ok(value);
        }
        let names: Vec<_> = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect();
        self.takes(format_args!("one of {} here", names.join(", ")))
    }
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
