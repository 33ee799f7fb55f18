//! Little-endian words, which all parts are made of.

use crate::metadata::Malformed;

pub trait Words {
    fn words(&mut self, words: impl IntoIterator<Item = u32>);
    /// Fills up to a whole word with zeros.
    fn pad(&mut self);
}

impl Words for Vec<u8> {
    fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.extend(words.into_iter().flat_map(u32::to_le_bytes));
    }

    fn pad(&mut self) {
        self.resize(self.len().next_multiple_of(4), 0);
    }
}

/// Reads at byte offsets, and names what is cut short.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    data: &'a [u8],
    name: &'static str,
}

impl<'a> Reader<'a> {
    pub fn new(data: &'a [u8], name: &'static str) -> Self {
        Self { data, name }
    }

    fn cut_short(self) -> Malformed {
        Malformed(format!("{} is cut short", self.name))
    }

    pub fn bytes(self, start: usize, length: usize) -> Result<&'a [u8], Malformed> {
        self.data.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(|| self.cut_short())
    }

    pub fn words<const N: usize>(self, start: usize) -> Result<[u32; N], Malformed> {
        let (words, _) = self.bytes(start, 4 * N)?.as_chunks();
        Ok(std::array::from_fn(|index| u32::from_le_bytes(words[index])))
    }

    pub fn word(self, start: usize) -> Result<u32, Malformed> {
        self.words(start).map(|[word]| word)
    }

    /// A word that is an offset, a size or a count.
    pub fn offset(self, start: usize) -> Result<usize, Malformed> {
        self.word(start).map(|word| word as usize)
    }

    /// A string that ends with a zero byte.
    pub fn text(self, start: usize) -> Result<String, Malformed> {
        let text = self.data.get(start..).and_then(|rest| std::ffi::CStr::from_bytes_until_nul(rest).ok());
        Ok(text.ok_or_else(|| self.cut_short())?.to_string_lossy().into_owned())
    }
}
