//! What every family of programs gives the checker.

/// A generated program that knows its own result.
pub trait Subject: Sized {
    fn generate(seed: u64) -> Self;

    /// The HLSL, with the inputs in comments.
    fn source(&self) -> String;

    /// The profile and the other options that it needs.
    fn arguments(&self) -> String;

    /// Whether the compiler must report an error.
    fn must_be_refused(&self) -> bool {
        false
    }

    /// Runs its container, and compares with the expected results.
    fn verify(&self, container: &[u8]) -> Result<(), Fault>;

    /// The program after the possible step of this number towards a smaller one, if there are that many.
    fn take_step(&self, step: usize) -> Option<Self>;

    /// Whether a step has left it well defined.
    fn is_defined(&self) -> bool {
        true
    }
}

pub struct Fault {
    /// What a smaller program must share to have the same fault.
    pub kind: String,
    pub details: String,
}

impl From<interpreter::Fault> for Fault {
    fn from(fault: interpreter::Fault) -> Self {
        Self { kind: format!("{:?}", fault.kind), details: fault.to_string() }
    }
}

/// Fails with "wrong `what`" unless the lists are equal.
pub fn compare<T: PartialEq + std::fmt::Debug>(what: &str, expected: &[T], found: &[T]) -> Result<(), Fault> {
    let Some(at) = (0..expected.len()).find(|&at| found.get(at) != Some(&expected[at])) else { return Ok(()) };
    let details = format!("from index {at}\nexpected {:?}\nfound {:?}", &expected[at..], found.get(at..));
    Err(Fault { kind: format!("wrong {what}"), details })
}

/// The 32-bit words of a buffer.
pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// Takes every step after which `still_fails` holds, until there is none.
pub fn shrink<S: Subject>(mut program: S, mut still_fails: impl FnMut(&S) -> bool) -> S {
    loop {
        let mut has_shrunk = false;
        let mut step = 0;
        while let Some(smaller) = program.take_step(step) {
            if smaller.is_defined() && still_fails(&smaller) {
                program = smaller;
                has_shrunk = true;
            } else {
                step += 1;
            }
        }
        if !has_shrunk {
            return program;
        }
    }
}

/// How many possible steps are still to be passed over.
pub struct Steps(pub usize);

impl Steps {
    pub fn is_due(&mut self) -> bool {
        self.0 = self.0.wrapping_sub(1);
        self.0 == usize::MAX
    }
}
