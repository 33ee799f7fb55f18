//! The bitstream below bitcode: bits, blocks and records.

use crate::bitcode::codes::{MAGIC, abbreviation, encoding};

/// The width of abbreviation ids inside our blocks.
const ID_WIDTH: u32 = 3;
/// The width outside any block, which the format fixes.
const TOP_ID_WIDTH: u32 = 2;

pub struct Stream {
    bytes: Vec<u8>,
    /// Bits that do not fill a 32-bit word yet.
    pending: u64,
    pending_count: u32,
    /// Where the length of each open block goes.
    open_blocks: Vec<usize>,
}

impl Stream {
    pub fn new() -> Self {
        Stream { bytes: MAGIC.to_vec(), pending: 0, pending_count: 0, open_blocks: Vec::new() }
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }

    /// Writes up to 32 bits.
    #[inline(always)]
    fn fixed(&mut self, value: u64, width: u32) {
        self.pending |= value << self.pending_count;
        self.pending_count += width;
        if self.pending_count >= 32 {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_count -= 32;
        }
    }

    #[inline(always)]
    fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_count) % 32);
    }

    pub fn enter(&mut self, block: u32) {
        self.fixed(abbreviation::ENTER_BLOCK, if self.open_blocks.is_empty() { TOP_ID_WIDTH } else { ID_WIDTH });
        self.vbr(block.into(), 8);
        self.vbr(ID_WIDTH.into(), 4);
        self.align();
        self.open_blocks.push(self.bytes.len());
        self.fixed(0, 32);
    }

    pub fn exit(&mut self) {
        self.fixed(abbreviation::END_BLOCK, ID_WIDTH);
        self.align();
        let length_at = self.open_blocks.pop().expect("a block is open");
        let words = (self.bytes.len() - length_at) / 4 - 1;
        self.bytes[length_at..length_at + 4].copy_from_slice(&(words as u32).to_le_bytes());
    }

    fn start_record(&mut self, code: u32, length: usize) {
        self.fixed(abbreviation::NONE, ID_WIDTH);
        self.vbr(code.into(), 6);
        self.vbr(length as u64, 6);
    }

    pub fn record(&mut self, code: u32, operands: &[u64]) {
        self.start_record(code, operands.len());
        for &operand in operands {
            self.vbr(operand, 6);
        }
    }

    /// Writes a record of some numbers and then text.
    pub fn text_record(&mut self, code: u32, numbers: &[u64], text: &str) {
        self.start_record(code, numbers.len() + text.len());
        numbers.iter().copied().chain(text.bytes().map(u64::from)).for_each(|operand| self.vbr(operand, 6));
    }

    /// Defines the open block's only abbreviation, which [`Stream::bytes_record`] uses: `code` and an array of bytes.
    pub fn define_bytes_record(&mut self, code: u32) {
        self.fixed(abbreviation::DEFINE, ID_WIDTH);
        self.vbr(3, 5);
        self.fixed(1, 1);
        self.vbr(code.into(), 8);
        self.fixed(encoding::ARRAY << 1, 4);
        self.fixed(encoding::FIXED << 1, 4);
        self.vbr(8, 5);
    }

    pub fn bytes_record(&mut self, bytes: &[u8]) {
        self.fixed(abbreviation::FIRST_DEFINED, ID_WIDTH);
        self.vbr(bytes.len() as u64, 6);
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.fixed(u32::from_le_bytes(word).into(), 32));
        rest.iter().for_each(|&byte| self.fixed(byte.into(), 8));
    }
}
