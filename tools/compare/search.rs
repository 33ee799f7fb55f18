//! Looks for inputs that reach all of a shader, as a fuzzer does: inputs that reached new code are varied further.

use interpreter::{Fault, Inputs, Launch, Outcome, Shader};

/// The first scenes are compared whatever they reach. Each has other ranges of values.
const FIRST_ROUNDS: u64 = 6;
const STEP_LIMIT: u64 = 10_000_000;
/// After the first rounds, the search ends once it has cost this many steps.
const STEP_BUDGET: u64 = 15_000_000;
/// What it costs to prepare one instruction for a run, in steps.
const SETUP_STEPS: u64 = 40;

/// Inputs that are worth comparing on, and what the shader makes of them.
pub struct Scene {
    pub round: u64,
    pub launch: Launch,
    pub inputs: Inputs,
    pub outcome: Outcome,
}

/// The instructions that some run has executed.
#[derive(Default)]
pub struct Coverage(Vec<bool>);

impl Coverage {
    /// Whether the run reached anything new.
    pub fn add(&mut self, outcome: &Outcome) -> bool {
        let before = self.share();
        self.0.resize(outcome.executed.len(), false);
        self.0.iter_mut().zip(&outcome.executed).for_each(|(ever, now)| *ever |= now);
        self.share() > before
    }

    pub fn share(&self) -> f64 {
        self.0.iter().filter(|&&executed| executed).count() as f64 / self.0.len().max(1) as f64
    }
}

pub struct Search<'a> {
    shader: &'a Shader,
    function: Option<String>,
    rounds: std::ops::Range<u64>,
    steps: u64,
    coverage: Coverage,
    /// What reached new code, the latest last.
    fruitful: Vec<(Launch, Inputs)>,
}

impl<'a> Search<'a> {
    pub fn new(shader: &'a Shader, function: Option<String>, rounds: u64) -> Self {
        Search { shader, function, rounds: 0..rounds, steps: 0, coverage: Coverage::default(), fruitful: Vec::new() }
    }

    fn propose(&self, round: u64) -> (Launch, Inputs) {
        let mut random = fastrand::Rng::with_seed(round);
        let latest = &self.fruitful[self.fruitful.len().saturating_sub(3)..];
        match random.choice(latest) {
            Some((launch, inputs)) if round >= FIRST_ROUNDS && random.u8(..4) > 0 => {
                (launch.clone(), inputs.varied(round))
            }
            _ => {
                let launch = Launch {
                    function: self.function.clone(),
                    groups: if round % 3 == 2 { vec![[0; 3], [1, 2, 0]] } else { vec![[0; 3]] },
                    wave_size: if round % 4 == 3 { 64 } else { 32 },
                    step_limit: STEP_LIMIT,
                    ..Launch::default()
                };
                (launch, Inputs::new(round))
            }
        }
    }
}

impl Iterator for Search<'_> {
    type Item = Result<Scene, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let is_open = self.steps < STEP_BUDGET && self.coverage.share() < 1.0;
            let round = self.rounds.next().filter(|&round| round < FIRST_ROUNDS || is_open)?;
            let (launch, mut inputs) = self.propose(round);
            let outcome = match self.shader.run(&launch, &mut inputs) {
                Ok(outcome) => outcome,
                Err(fault) => {
                    self.steps += STEP_LIMIT / 4;
                    return Some(Err(fault));
                }
            };
            self.steps += outcome.steps + SETUP_STEPS * outcome.executed.len() as u64;
            let is_fruitful = self.coverage.add(&outcome);
            if is_fruitful {
                self.fruitful.push((launch.clone(), inputs.clone()));
            }
            if is_fruitful || round < FIRST_ROUNDS {
                return Some(Ok(Scene { round, launch, inputs, outcome }));
            }
        }
    }
}
