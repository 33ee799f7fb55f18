//! Programs with many types, kinds of storage, calls and control flow, whose arithmetic is exact.

mod arithmetic;
mod evaluate;
mod generate;
mod layout;
mod print;
mod program;
mod shrink;

use interpreter::{Buffer, Datum, Launch, run_entry};

use crate::subject::{Fault, Subject, compare, words};
pub use program::Program;
use program::{Home, Scalar, Stage, THREADS};

/// The most bytes in an element of a structured buffer.
const LARGEST_ELEMENT: usize = 2048;

impl Subject for Program {
    fn generate(seed: u64) -> Self {
        generate::generate(seed)
    }

    fn source(&self) -> String {
        let mut text = format!("// inputs: {:?}\n", self.inputs);
        for (id, variable) in self.variables.iter().enumerate() {
            if matches!(variable.home, Home::Uniform | Home::Source | Home::Payload) {
                text += &format!("// v{id}: {:?}\n", variable.values);
            }
        }
        text + &print::print(self)
    }

    fn arguments(&self) -> String {
        let types = if self.has_minimum_precision { "" } else { " -enable-16bit-types" };
        let stage = if self.stage == Stage::Compute { "cs" } else { "lib" };
        let payloads = if self.stage == Stage::AnyHit { " -disable-payload-qualifiers" } else { "" };
        format!("-T {stage}_6_{}{types}{payloads}", self.minor_version)
    }

    fn verify(&self, container: &[u8]) -> Result<(), Fault> {
        let expected = evaluate::evaluate(self);
        let start = self.payload().map_or_else(Vec::new, |id| self.payload_scalars(&self.variables[id].values));
        let start: Vec<u64> = start.into_iter().map(|(scalar, value)| scalar.encode(value)).collect();
        let widths: &[bool] = if self.has_minimum_precision { &[false, true] } else { &[false] };
        for &widens_minimum_precision in widths {
            let wave_size = if self.stage == Stage::AnyHit { THREADS as u32 } else { 32 };
            let launch = Launch { wave_size, widens_minimum_precision, ..Launch::default() };
            let mut buffers = self.buffers();
            let payloads = run_entry(container, launch, &mut buffers, &start)?;
            let what = if widens_minimum_precision { "values where minimum precision has 32 bits" } else { "values" };
            compare(what, &expected.hashes, &words(&buffers[0].bytes))?;
            for (expected, found) in expected.payloads.iter().zip(&payloads) {
                let expected = self.payload_scalars(expected);
                let found: Vec<_> = expected.iter().zip(found).map(|(&(scalar, _), &it)| decode(scalar, it)).collect();
                compare("payload", &expected.iter().map(|&(_, value)| Some(value)).collect::<Vec<_>>(), &found)?;
            }
        }
        Ok(())
    }

    fn take_step(&self, step: usize) -> Option<Self> {
        shrink::take_step(self, step)
    }
}

impl Program {
    /// The buffer of results, and then the others.
    fn buffers(&self) -> Vec<Buffer> {
        let mut buffers = vec![
            Buffer::u(0, vec![0; THREADS * size_of::<u32>()]),
            Buffer::u(1, vec![0; THREADS * LARGEST_ELEMENT]),
            Buffer::t(0, self.inputs.iter().flat_map(|input| input.to_le_bytes()).collect()),
            Buffer::b(0, layout::constant_buffer(self)),
        ];
        let source = self.variables.iter().find(|variable| variable.home == Home::Source);
        buffers.extend(source.map(|variable| Buffer::t(1, layout::structured_buffer(self, variable))));
        buffers
    }

    /// The values of the payload, if there is one, with their types and in their order in memory.
    fn payload_scalars(&self, values: &[i64]) -> Vec<(Scalar, i64)> {
        let Some(ty) = self.payload().map(|id| self.variables[id].ty) else { return Vec::new() };
        self.scalars(ty).into_iter().zip(layout::in_memory_order(self, ty, values)).collect()
    }
}

fn decode(scalar: Scalar, Datum { ty, cell }: Datum) -> Option<i64> {
    let value = if scalar.is_float() { ty.number(cell.bits) as i64 } else { scalar.wrap(cell.bits as i64) };
    cell.is_defined().then_some(value)
}
