//! Runs a compute shader on buffers whose contents are given.

use dxil::program::ResourceClass;

use crate::{Fault, Inputs, Launch, Place, Register, Shader, Target, unsupported};

/// A constant, raw or structured buffer in register space 0. Reads past its end give zero, and writes are dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Buffer {
    pub class: ResourceClass,
    pub register: u32,
    pub bytes: Vec<u8>,
}

impl Buffer {
    /// The buffer at `register(tN)`.
    pub fn t(register: u32, bytes: Vec<u8>) -> Self {
        Buffer { class: ResourceClass::Srv, register, bytes }
    }

    /// The buffer at `register(uN)`.
    pub fn u(register: u32, bytes: Vec<u8>) -> Self {
        Buffer { class: ResourceClass::Uav, register, bytes }
    }

    /// The buffer at `register(bN)`.
    pub fn b(register: u32, bytes: Vec<u8>) -> Self {
        Buffer { class: ResourceClass::ConstantBuffer, register, bytes }
    }

    fn binding(&self) -> Register {
        Register::Bound { class: self.class, space: 0, index: self.register }
    }

    fn word(&self, index: usize) -> Place {
        Place::new(Target::Words(self.binding()), [0, 4 * index as u32])
    }
}

/// Dispatches `groups` thread groups in waves of 32, and leaves the results in `buffers`.
///
/// It is a fault to branch on an undefined value, to store one in a buffer, or to reach outside a variable.
pub fn run_compute(container: &[u8], groups: [u32; 3], buffers: &mut [Buffer]) -> Result<(), Fault> {
    let shader = Shader::load(container)?;
    let entry = shader.program.entries.iter().find(|entry| entry.stage() == dxil::Stage::Compute);
    let function = Some(entry.ok_or_else(|| unsupported("a dispatch of another stage than compute"))?.function.clone());
    let mut inputs = Inputs::new(0);
    for buffer in &*buffers {
        inputs.sizes.insert(buffer.binding(), buffer.bytes.len() as u64);
        for (index, bytes) in buffer.bytes.chunks(4).enumerate() {
            let word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            inputs.values.insert(buffer.word(index), word);
        }
    }
    let [width, height, depth] = groups;
    let groups =
        (0..width * height * depth).map(|index| [index % width, index / width % height, index / width / height]);
    let outcome = shader.run(&Launch { function, groups: groups.collect(), ..Launch::default() }, &mut inputs)?;
    if let Some(hazard) = outcome.hazards.into_iter().next() {
        return Err(hazard);
    }
    for buffer in buffers {
        for index in 0..buffer.bytes.len().div_ceil(4) {
            if let Some(written) = outcome.outputs.get(&buffer.word(index)) {
                let bytes = buffer.bytes[4 * index..].iter_mut();
                bytes.zip(written.cell.word().to_le_bytes()).for_each(|(byte, new)| *byte = new);
            }
        }
    }
    Ok(())
}
