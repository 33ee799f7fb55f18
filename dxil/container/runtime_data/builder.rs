//! Collects the sections of an RDAT part, sharing equal entries.

use rustc_hash::FxHashMap;

use super::Section;
use crate::container::Words;

const VERSION: u32 = 0x10;

/// In the order in which they are written.
const SECTIONS: [Section; 11] = [
    Section::Strings,
    Section::Resources,
    Section::Functions,
    Section::Arrays,
    Section::Bytes,
    Section::Subobjects,
    Section::NodeIds,
    Section::NodeAttributes,
    Section::PortAttributes,
    Section::Ports,
    Section::Nodes,
];

#[derive(Default)]
struct Pool {
    data: Vec<u8>,
    offsets: FxHashMap<Vec<u8>, usize>,
    /// The size of a record, if the section is a table.
    stride: Option<usize>,
}

pub(super) struct Builder {
    /// By the section's number.
    pools: [Pool; SECTIONS.len() + 1],
    shares_records: bool,
}

impl Builder {
    pub fn new(shares_records: bool) -> Self {
        let mut builder = Self { pools: Default::default(), shares_records };
        builder.string("");
        builder
    }

    fn add(&mut self, section: Section, entry: Vec<u8>, may_share: bool) -> usize {
        let pool = &mut self.pools[section as usize];
        if let Some(&offset) = pool.offsets.get(&entry).filter(|_| may_share) {
            return offset;
        }
        let offset = pool.data.len();
        pool.data.extend(&entry);
        pool.offsets.insert(entry, offset);
        offset
    }

    pub fn string(&mut self, text: &str) -> u32 {
        self.add(Section::Strings, text.bytes().chain([0]).collect(), true) as u32
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> u32 {
        self.add(Section::Bytes, bytes.to_vec(), true) as u32
    }

    pub fn array(&mut self, words: &[u32]) -> u32 {
        let mut entry = Vec::new();
        entry.words([words.len() as u32].into_iter().chain(words.iter().copied()));
        (self.add(Section::Arrays, entry, true) / 4) as u32
    }

    /// Adds a record to a table and returns its row.
    pub fn record(&mut self, table: Section, words: &[u32]) -> u32 {
        let mut entry = Vec::new();
        entry.words(words.iter().copied());
        let stride = *self.pools[table as usize].stride.insert(entry.len());
        (self.add(table, entry, self.shares_records) / stride) as u32
    }

    pub fn finish(self) -> Vec<u8> {
        let pools = SECTIONS.map(|section| (section, &self.pools[section as usize]));
        let filled: Vec<_> = pools.into_iter().filter(|(_, pool)| !pool.data.is_empty()).collect();
        let mut header = Vec::new();
        header.words([VERSION, filled.len() as u32]);
        let start = header.len() + 4 * filled.len();
        let mut body = Vec::new();
        for (section, pool) in filled {
            header.words([(start + body.len()) as u32]);
            let table = pool.stride.map(|stride| [(pool.data.len() / stride) as u32, stride as u32]);
            let size = table.map_or(0, |table| size_of_val(&table)) + pool.data.len().next_multiple_of(4);
            body.words([section as u32, size as u32].into_iter().chain(table.into_iter().flatten()));
            body.extend(&pool.data);
            body.pad();
        }
        header.extend(body);
        header
    }
}
