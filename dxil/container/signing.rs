//! The signature in a container's header: MD5 with its own last block.

use std::ops::Range;

use md5::block_api::compress;

const SIGNATURE: Range<usize> = 4..20;
const MD5_START: [u32; 4] = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];
const BLOCK: usize = 64;

/// Signs a container, as the runtime demands before it loads one. Anything shorter than a header is left alone.
pub fn sign(container: &mut [u8]) {
    if let Some(signature) = container.get(SIGNATURE.end..).map(digest) {
        container[SIGNATURE].copy_from_slice(&signature);
    }
}

/// Whether the digest in the header is that of the bytes after it.
pub fn is_signed(container: &[u8]) -> bool {
    container.get(SIGNATURE.end..).is_some_and(|body| digest(body) == container[SIGNATURE])
}

/// Signs a changed container if the `earlier` one was signed. Otherwise it gets the same mark, such as that of a
/// preview.
pub fn sign_like(container: &mut [u8], earlier: &[u8]) {
    if is_signed(earlier) {
        sign(container);
    } else {
        container[SIGNATURE].copy_from_slice(&earlier[SIGNATURE]);
    }
}

fn digest(body: &[u8]) -> [u8; 16] {
    let mut state = MD5_START;
    let (blocks, rest) = body.as_chunks::<BLOCK>();
    compress(&mut state, blocks);

    // The last block starts with the length in bits and ends with a second form of it. The rest of the
    // data lies between the two if it fits, and otherwise in a block of its own.
    let mut last = [0; BLOCK];
    let start = if rest.len() < BLOCK - 8 { 4 } else { 0 };
    last[start..][..rest.len()].copy_from_slice(rest);
    last[start + rest.len()] = 0x80;
    if start == 0 {
        compress(&mut state, &[std::mem::replace(&mut last, [0; BLOCK])]);
    }
    let length = body.len() as u32;
    last[..4].copy_from_slice(&(length << 3).to_le_bytes());
    last[BLOCK - 4..].copy_from_slice(&(length << 1 | 1).to_le_bytes());
    compress(&mut state, &[last]);
    std::array::from_fn(|index| state[index / 4].to_le_bytes()[index % 4])
}
