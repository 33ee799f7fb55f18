//! Runs a compute shader on buffers whose contents are given.

use dxil::program::ResourceClass;

use crate::{Datum, Fault, Inputs, Launch, Outcome, Place, Register, Shader, Target, unsupported};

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
    let [width, height, depth] = groups;
    let groups =
        (0..width * height * depth).map(|index| [index % width, index / width % height, index / width / height]);
    run_entry(container, Launch { groups: groups.collect(), ..Launch::default() }, buffers, &[]).map(drop)
}

/// Runs a container's first entry point, as [`run_compute`] does. In a hit shader, each lane starts with the scalars
/// of `payload`. Gives what each lane leaves there.
pub fn run_entry(
    container: &[u8],
    launch: Launch,
    buffers: &mut [Buffer],
    payload: &[u64],
) -> Result<Vec<Vec<Datum>>, Fault> {
    let shader = Shader::load(container)?;
    let entry = shader.program.entries.iter().find(|entry| entry.stage() != dxil::Stage::Library);
    let function = Some(entry.ok_or_else(|| unsupported("a library without an entry point"))?.function.clone());
    let mut inputs = Inputs::new(0);
    for lane in 0..launch.wave_size {
        for (index, &bits) in (0..).zip(payload) {
            inputs.values.insert(Place::new(Target::Call("parameter".into()), [lane, 0, index, 1]), bits);
        }
    }
    for buffer in &*buffers {
        inputs.sizes.insert(buffer.binding(), buffer.bytes.len() as u64);
        for (index, bytes) in buffer.bytes.chunks(4).enumerate() {
            let word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            inputs.values.insert(buffer.word(index), word);
        }
    }
    let launch = Launch { function, ..launch };
    let outcome = shader.run(&launch, &mut inputs)?;
    if let Some(hazard) = outcome.hazards.first() {
        return Err(hazard.clone());
    }
    for buffer in buffers {
        for index in 0..buffer.bytes.len().div_ceil(4) {
            if let Some(written) = outcome.outputs.get(&buffer.word(index)) {
                let bytes = buffer.bytes[4 * index..].iter_mut();
                bytes.zip(written.cell.word().to_le_bytes()).for_each(|(byte, new)| *byte = new);
            }
        }
    }
    Ok((0..launch.wave_size).map(|lane| returned(&outcome, lane, payload.len())).collect())
}

/// The first scalars that a lane hands back to its caller.
fn returned(outcome: &Outcome, lane: u32, count: usize) -> Vec<Datum> {
    let target = Target::Call("return".into());
    let is_wanted = |place: &Place| place.at[0] == lane && (place.at[2] as usize) < count && place.target == target;
    let mut scalars: Vec<_> = outcome.outputs.iter().filter(|(place, _)| is_wanted(place)).collect();
    scalars.sort_by_key(|&(place, _)| place);
    scalars.into_iter().map(|(_, &datum)| datum).collect()
}
