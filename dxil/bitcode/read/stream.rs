//! Decodes a bitstream into a tree of blocks and records.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{ReadError, Result, ensure};
use crate::bitcode::codes::{MAGIC, abbreviation, block, encoding, info};

/// Modules nest three deep.
const MAX_DEPTH: usize = 8;
/// An abbreviation's literals take no bits, so a long one could make a small file decode to a huge one.
const MAX_ABBREVIATION_LENGTH: u64 = 32;
const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

#[derive(Default)]
pub struct Block {
    pub id: u32,
    pub blocks: Vec<Block>,
    /// The code of each record, and where its operands end.
    records: Vec<(u32, usize)>,
    operands: Vec<u64>,
}

impl Block {
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        let mut start = 0;
        self.records
            .iter()
            .map(move |&(code, end)| Record { code, operands: &self.operands[std::mem::replace(&mut start, end)..end] })
    }

    /// The records of the blocks of one kind that are directly inside this one.
    pub fn records_in(&self, id: u32) -> impl Iterator<Item = Record<'_>> {
        self.blocks.iter().filter(move |block| block.id == id).flat_map(Block::records)
    }
}

/// A record, whose operands are taken from the front.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub code: u32,
    pub operands: &'a [u64],
}

impl Record<'_> {
    pub fn take(&mut self) -> Result<u64> {
        self.operands.split_off_first().copied().ok_or(ReadError("a record is too short"))
    }

    pub fn take_u32(&mut self) -> Result<u32> {
        self.take()?.try_into().map_err(|_| ReadError("a number is too large"))
    }

    /// Takes an index into `table`, and gives the item there.
    pub fn take_from<T: Copy>(&mut self, table: &[T]) -> Result<T> {
        table.get(self.take_u32()? as usize).copied().ok_or(ReadError("an index is out of range"))
    }

    /// Applies `take` until no operand is left.
    pub fn take_all<T>(&mut self, mut take: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.operands.is_empty() {
            items.push(take(self)?);
        }
        Ok(items)
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.operands.iter().map(|&byte| byte as u8).collect()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }
}

#[derive(Clone, Copy)]
enum Operand {
    Literal(u64),
    Fixed(u32),
    Vbr(u32),
    Char6,
    /// A count of the operand that follows.
    Array,
}

type Abbreviation = Rc<[Operand]>;

/// Decodes the module block of a bitcode file.
pub fn parse(bytes: &[u8]) -> Result<Block> {
    let bytes = bytes.strip_prefix(&MAGIC).ok_or(ReadError("the magic number is missing"))?;
    let mut decoder = Decoder { bytes, position: 0, shared: FxHashMap::default() };
    ensure(decoder.fixed(2)? == abbreviation::ENTER_BLOCK, "no block follows the magic number")?;
    let module = decoder.block(0)?;
    ensure(module.id == block::MODULE, "the first block is not a module")?;
    ensure(decoder.position / 8 <= bytes.len(), "the data ends early")?;
    Ok(module)
}

struct Decoder<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: usize,
    /// The abbreviations that every block of a kind starts with.
    shared: FxHashMap<u32, Vec<Abbreviation>>,
}

impl Decoder<'_> {
    /// Reads up to 32 bits.
    fn fixed(&mut self, width: u32) -> Result<u64> {
        let end = self.position + width as usize;
        let bytes = self.bytes.get(self.position / 8..end.div_ceil(8)).ok_or(ReadError("the data ends early"))?;
        let window = bytes.iter().rfold(0, |window, &byte| window << 8 | u64::from(byte));
        Ok(window >> (std::mem::replace(&mut self.position, end) % 8) & ((1 << width) - 1))
    }

    fn vbr(&mut self, width: u32) -> Result<u64> {
        let more = 1 << (width - 1);
        let mut value = 0;
        for shift in (0..64).step_by(width as usize - 1) {
            let chunk = self.fixed(width)?;
            value |= (chunk & (more - 1)) << shift;
            if chunk & more == 0 {
                return Ok(value);
            }
        }
        Err(ReadError("a number is too large"))
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    fn block(&mut self, depth: usize) -> Result<Block> {
        ensure(depth < MAX_DEPTH, "blocks nest too deeply")?;
        let mut block = Block { id: self.vbr(8)? as u32, ..Block::default() };
        let id_width = self.vbr(4)?;
        ensure((2..=32).contains(&id_width), "a block's abbreviation width is out of range")?;
        self.align();
        let _length = self.fixed(32)?;
        let mut own = Vec::new();
        let mut described_block = None;
        loop {
            let code = match self.fixed(id_width as u32)? {
                abbreviation::END_BLOCK => {
                    self.align();
                    return Ok(block);
                }
                abbreviation::ENTER_BLOCK => {
                    block.blocks.push(self.block(depth + 1)?);
                    continue;
                }
                abbreviation::DEFINE => {
                    let abbreviation = self.abbreviation()?;
                    described_block.map_or(&mut own, |id| self.shared.entry(id).or_default()).push(abbreviation);
                    continue;
                }
                abbreviation::NONE => {
                    let code = self.vbr(6)?;
                    self.array(Operand::Vbr(6), &mut block.operands)?;
                    code
                }
                id => {
                    let index = (id - abbreviation::FIRST_DEFINED) as usize;
                    let shared = self.shared.get(&block.id).map_or(&[][..], Vec::as_slice);
                    let abbreviation = shared.get(index).or_else(|| own.get(index - shared.len())).cloned();
                    self.abbreviated(&abbreviation.ok_or(ReadError("an abbreviation is undefined"))?, &mut block)?
                }
            } as u32;
            block.records.push((code, block.operands.len()));
            if block.id == block::INFO && code == info::SET_BLOCK {
                described_block = block.operands.last().map(|&id| id as u32);
            }
        }
    }

    fn abbreviation(&mut self) -> Result<Abbreviation> {
        let length = self.vbr(5)?;
        ensure((1..=MAX_ABBREVIATION_LENGTH).contains(&length), "an abbreviation's length is out of range")?;
        (0..length).map(|_| self.operand_form()).collect()
    }

    fn operand_form(&mut self) -> Result<Operand> {
        if self.fixed(1)? == 1 {
            return self.vbr(8).map(Operand::Literal);
        }
        match self.fixed(3)? {
            encoding::ARRAY => Ok(Operand::Array),
            encoding::CHAR6 => Ok(Operand::Char6),
            form @ (encoding::FIXED | encoding::VBR) => match (form, self.vbr(5)?) {
                (_, 0) => Ok(Operand::Literal(0)),
                (encoding::FIXED, width @ 1..=32) => Ok(Operand::Fixed(width as u32)),
                (encoding::VBR, width @ 2..=32) => Ok(Operand::Vbr(width as u32)),
                _ => Err(ReadError("an operand's width is out of range")),
            },
            _ => Err(ReadError("an abbreviation uses an unknown encoding")),
        }
    }

    /// Appends a record's operands to the block, and gives its code.
    fn abbreviated(&mut self, abbreviation: &[Operand], block: &mut Block) -> Result<u64> {
        let code = self.scalar(abbreviation[0])?;
        let (scalars, element) = match &abbreviation[1..] {
            [scalars @ .., Operand::Array, element] => (scalars, Some(*element)),
            scalars => (scalars, None),
        };
        for &form in scalars {
            block.operands.push(self.scalar(form)?);
        }
        if let Some(element) = element {
            self.array(element, &mut block.operands)?;
        }
        Ok(code)
    }

    fn array(&mut self, element: Operand, operands: &mut Vec<u64>) -> Result<()> {
        ensure(!matches!(element, Operand::Literal(_)), "an array's elements take no bits")?;
        for _ in 0..self.vbr(6)? {
            operands.push(self.scalar(element)?);
        }
        Ok(())
    }

    fn scalar(&mut self, form: Operand) -> Result<u64> {
        match form {
            Operand::Literal(value) => Ok(value),
            Operand::Fixed(width) => self.fixed(width),
            Operand::Vbr(width) => self.vbr(width),
            Operand::Char6 => Ok(CHAR6[self.fixed(6)? as usize].into()),
            Operand::Array => Err(ReadError("an array is not at the end of its abbreviation")),
        }
    }
}
