//! Binds the parameters of an entry point, one after another.

use dxil::Stage;
use dxil::signature::SignaturePoint;

use super::attributes::Attributes;
use super::context::{Context, Result, fail};
use super::description::{Binding, StageFunction, Varying};
use super::flatten::flatten;
use super::parameter::Parameter;
use super::signature::SignatureBuilder;
use crate::hir::{Direction, FunctionId};

/// Where the plain parameters of a function belong.
#[derive(Clone, Copy)]
pub(super) struct Points {
    pub input: SignaturePoint,
    /// None if the stage has no plain outputs.
    pub output: Option<SignaturePoint>,
}

impl Points {
    pub const fn both(input: SignaturePoint, output: SignaturePoint) -> Self {
        Self { input, output: Some(output) }
    }

    pub const fn input_only(input: SignaturePoint) -> Self {
        Self { input, output: None }
    }
}

/// An entry point that is being described.
pub(super) struct EntryBuilder<'c, 'a> {
    pub cx: &'c mut Context<'a>,
    pub id: FunctionId,
    pub stage: Stage,
    pub attributes: Attributes<'a>,
    pub signatures: SignatureBuilder,
}

impl<'c, 'a> EntryBuilder<'c, 'a> {
    pub fn new(cx: &'c mut Context<'a>, id: FunctionId, stage: Stage) -> Self {
        let attributes = Attributes::of(&cx.program[id]);
        Self { cx, id, stage, attributes, signatures: SignatureBuilder::new(stage, attributes.span) }
    }

    /// Binds the result and the parameters of `id`. `special` binds those that are particular to the stage, and gives
    /// none for the others, which are connected to the signatures by their semantics.
    pub fn bind(
        &mut self,
        id: FunctionId,
        points: Points,
        mut special: impl FnMut(&mut Self, &Parameter<'a>) -> Result<Option<Binding>>,
    ) -> Result<StageFunction> {
        let program = self.cx.program;
        let result = Parameter::result(program, id).map(|result| self.plain_output(&result, points)).transpose()?;
        let parameters = Parameter::all(program, id).map(|parameter| match special(self, &parameter)? {
            Some(binding) => Ok(binding),
            None => self.plain(&parameter, points),
        });
        let parameters = parameters.collect::<Result<_>>()?;
        Ok(StageFunction { id, stage: self.stage, result, parameters })
    }

    /// Binds an entry point whose parameters are all plain.
    pub fn bind_plainly(&mut self, points: Points) -> Result<StageFunction> {
        self.bind(self.id, points, |_, _| Ok(None))
    }

    pub fn input(&mut self, parameter: &Parameter<'a>, point: SignaturePoint) -> Result<Varying> {
        flatten(self.cx, &mut self.signatures, parameter, point, Direction::In)
    }

    pub fn output(&mut self, parameter: &Parameter<'a>, point: SignaturePoint) -> Result<Varying> {
        flatten(self.cx, &mut self.signatures, parameter, point, Direction::Out)
    }

    fn plain(&mut self, parameter: &Parameter<'a>, points: Points) -> Result<Binding> {
        let output =
            (parameter.direction != Direction::In).then(|| self.plain_output(parameter, points)).transpose()?;
        let input = (parameter.direction != Direction::Out).then(|| self.input(parameter, points.input)).transpose()?;
        Ok(Binding::Plain { input, output })
    }

    fn plain_output(&mut self, parameter: &Parameter<'a>, points: Points) -> Result<Varying> {
        match points.output {
            Some(point) => self.output(parameter, point),
            None => fail(parameter.span, format!("{} shaders cannot have this output", self.stage.name())),
        }
    }
}
