//! A shader's PDB: a multi-stream file with a container in one stream, laid out as DXC does it.

use super::CompilerVersion;
use crate::container::{Container, Part, Reader, Words};
use crate::metadata::Malformed;

const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const BLOCK_SIZE: usize = 512;
/// The list of the directory's blocks follows the header and two maps of free blocks.
const BLOCK_MAP: usize = 3;
const CONTAINER_STREAM: usize = 5;
/// The version of the format in the header stream.
const VC70: u32 = 20000404;

/// Whether the bytes start as a multi-stream file does.
pub fn is_pdb(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// The PDB of a container, if that has a debug module or sources.
pub fn pdb(container: &Container) -> Option<Vec<u8>> {
    let contents = [Part::DEBUG_PROGRAM, Part::SOURCE_INFO].into_iter().find(|&part| container.part(part).is_some())?;
    let mut kept = Container::default();
    // Before shader model 6.5, only the reflection part says which constants are used.
    for part in [contents, Part::REFLECTION, Part::DEBUG_NAME, Part::HASH] {
        container.part(part).inspect(|data| kept.set(part, data.to_vec()));
    }
    kept.set(Part::COMPILER_VERSION, CompilerVersion::own().to_part());
    // The version, a time stamp, an age and the ID; then an empty table of named streams.
    let mut header = Vec::new();
    header.words([VC70, 0, 1]);
    header.extend(container.shader_hash()?);
    header.words([0, 0, 1, 0, 0, 0, 0]);
    Some(write_streams(&[&[], &header, &[], &[], &[], &kept.to_bytes()]))
}

fn write_streams(streams: &[&[u8]]) -> Vec<u8> {
    let blocks = |bytes: usize| bytes.div_ceil(BLOCK_SIZE);
    let data_blocks: usize = streams.iter().map(|stream| blocks(stream.len())).sum();
    let directory_size = 4 * (1 + streams.len() + data_blocks);
    let directory_start = BLOCK_MAP + blocks(4 * blocks(directory_size));
    let data_start = directory_start + blocks(directory_size);
    let end = data_start + data_blocks;

    let mut file = Vec::with_capacity(end * BLOCK_SIZE);
    file.extend(MAGIC);
    file.words([BLOCK_SIZE, 1, end, directory_size, 0, BLOCK_MAP].map(|word| word as u32));
    file.resize(BLOCK_MAP * BLOCK_SIZE, 0);
    file.words(directory_start as u32..data_start as u32);
    file.resize(directory_start * BLOCK_SIZE, 0);
    let sizes = streams.iter().map(|stream| stream.len());
    file.words([streams.len()].into_iter().chain(sizes).chain(data_start..end).map(|word| word as u32));
    file.resize(data_start * BLOCK_SIZE, 0);
    for stream in streams {
        file.extend_from_slice(stream);
        file.resize(file.len().next_multiple_of(BLOCK_SIZE), 0);
    }
    file
}

/// The container inside a PDB.
pub fn pdb_container(pdb: &[u8]) -> Result<Vec<u8>, Malformed> {
    let file = Reader::new(pdb, "the PDB");
    let [block_size, _, _, directory_size, _, block_map] = file.words(MAGIC.len())?.map(|word| word as usize);
    if !is_pdb(pdb) || block_size < BLOCK_SIZE {
        return Err(Malformed::new("not a PDB"));
    }
    // Joins the blocks whose numbers `list` has from `start` on.
    let gather = |list: Reader, start: usize, size: usize| {
        let mut bytes = Vec::with_capacity(file.bytes(0, size)?.len());
        for index in 0..size.div_ceil(block_size) {
            let block = list.offset(start.saturating_add(4 * index))?;
            bytes.extend(file.bytes(block.saturating_mul(block_size), block_size.min(size - bytes.len()))?);
        }
        Ok(bytes)
    };
    let directory = gather(file, block_map.saturating_mul(block_size), directory_size)?;
    let directory = Reader::new(&directory, "the PDB's directory");
    let [count, sizes @ ..] = directory.words::<{ CONTAINER_STREAM + 2 }>(0)?.map(|word| word as usize);
    let earlier_blocks: usize = sizes[..CONTAINER_STREAM].iter().map(|size| size.div_ceil(block_size)).sum();
    gather(directory, count.saturating_add(1 + earlier_blocks).saturating_mul(4), sizes[CONTAINER_STREAM])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pdb_gives_back_the_parts_that_a_debugger_needs() {
        // The largest needs two blocks for the list of its directory's blocks.
        for size in [4, 70_000, 9 << 20] {
            let mut container = Container::of_part(Part::DEBUG_PROGRAM, (0..size).map(|i| (i % 251) as u8).collect());
            container.set_hash(b"code", false);
            container.set(Part::COMPILER_VERSION, CompilerVersion::own().to_part());
            let expected = container.to_bytes();
            container.set(Part::FEATURES, vec![0; 8]);
            assert!(pdb_container(&pdb(&container).unwrap()).unwrap() == expected);
        }
    }

    #[test]
    fn a_cut_pdb_is_refused() {
        let file = write_streams(&[&[], &[1], &[], &[], &[], &[7; BLOCK_SIZE]]);
        assert!((0..file.len()).all(|length| pdb_container(&file[..length]).is_err()));
    }
}
