//! Decides whether two shaders compute the same.
//!
//! Both run on the same made-up inputs. Where an output differs, witnesses tell whether the shader itself leaves it
//! open: the reference compiler's unoptimised output, and both of its outputs with other rounding and scheduling.

use std::collections::BTreeSet;

use interpreter::{Datum, FaultKind, Inputs, Launch, Outcome, Place, Scalar, Shader};

/// Floats agree within this much: absolute up to a magnitude of 1/16, relative above.
const TOLERANCE: f64 = 1e-5;
const SMALL: f64 = 0.0625;
/// A witness that strays by `d` excuses a difference of up to this many times `d`.
const WITNESS_FACTOR: f64 = 16.0;
const PERTURBED_WITNESSES: u64 = 32;
/// A seed counts only if at most this share of its outputs needed an excuse.
const MAX_EXCUSED: f64 = 0.25;
/// Outputs are trivial unless they hold more distinct values than one constant vector does.
const MIN_DISTINCT_VALUES: usize = 5;
const STEP_LIMIT: u64 = 20_000_000;

/// The reference compiler's outputs for one job.
pub struct Reference {
    pub optimized: Shader,
    pub unoptimized: Option<Shader>,
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Agrees(Evidence),
    /// It agrees, but its outputs are absent or nearly constant.
    Trivial,
    /// No seed could be judged, for this reason.
    Open(String),
    Differs(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Evidence {
    /// How many outputs agreed.
    pub values: usize,
    /// How many more differed by no more than the witnesses allow.
    pub excused: usize,
    /// The share of the candidate's instructions that ran.
    pub coverage: f64,
}

/// What one seed shows.
enum Trial {
    Agrees { outcome: Outcome, values: usize, excused: usize },
    Open(String),
    Differs(String),
}

pub fn judge(candidate: &Shader, reference: &Reference, seeds: u64) -> Verdict {
    let mut evidence = Evidence::default();
    let (mut distinct, mut reason) = (BTreeSet::new(), None);
    let mut executed_by_function = Vec::new();
    for function in functions(&reference.optimized) {
        let mut executed = Vec::new();
        for seed in 0..seeds {
            let launch = Launch {
                function: function.clone(),
                groups: if seed % 3 == 2 { vec![[0; 3], [1, 2, 0]] } else { vec![[0; 3]] },
                wave_size: if seed % 4 == 3 { 64 } else { 32 },
                step_limit: STEP_LIMIT,
                perturbation: None,
            };
            match trial(candidate, reference, &launch, &mut Inputs::new(seed)) {
                Trial::Agrees { outcome, values, excused } => {
                    evidence.values += values;
                    evidence.excused += excused;
                    let defined = outcome.outputs.values().filter(|datum| datum.cell.is_defined());
                    distinct.extend(defined.map(|datum| datum.cell.bits));
                    executed.resize(outcome.executed.len(), false);
                    executed.iter_mut().zip(outcome.executed).for_each(|(ever, now)| *ever |= now);
                }
                Trial::Open(why) => reason = Some(why),
                Trial::Differs(how) => {
                    let function = function.map_or(String::new(), |name| format!("{}, ", name.escape_debug()));
                    return Verdict::Differs(format!("{function}seed {seed}: {how}"));
                }
            }
        }
        executed_by_function.append(&mut executed);
    }
    evidence.coverage =
        executed_by_function.iter().filter(|&&ran| ran).count() as f64 / executed_by_function.len() as f64;
    match reason {
        _ if distinct.len() >= MIN_DISTINCT_VALUES => Verdict::Agrees(evidence),
        Some(reason) => Verdict::Open(reason),
        None => Verdict::Trivial,
    }
}

/// The functions that can be launched.
fn functions(shader: &Shader) -> Vec<Option<String>> {
    if !shader.program.model.is_library() {
        return vec![None];
    }
    let exported = shader.module.definitions().filter(|(_, function)| function.linkage == dxil::ir::Linkage::External);
    exported.map(|(_, function)| Some(function.name.clone())).collect()
}

fn trial(candidate: &Shader, reference: &Reference, launch: &Launch, inputs: &mut Inputs) -> Trial {
    let expected = match reference.optimized.run(launch, inputs) {
        Ok(outcome) => outcome,
        Err(fault) => return Trial::Open(fault.to_string()),
    };
    let launch = &Launch { step_limit: 10 * expected.steps + STEP_LIMIT / 10, ..launch.clone() };
    let undefined = expected.hazards.iter().find(|hazard| hazard.kind != FaultKind::UndefinedStore);
    let outcome = match (candidate.run(launch, inputs), undefined) {
        (Ok(outcome), _) => outcome,
        (Err(_), Some(hazard)) => return Trial::Open(hazard.to_string()),
        (Err(fault), None) => return Trial::Differs(fault.to_string()),
    };
    let places: BTreeSet<&Place> = expected.outputs.keys().chain(outcome.outputs.keys()).collect();
    let is_defined = |place: &&Place| expected.outputs.get(place).is_none_or(|datum| datum.cell.is_defined());
    let compared: Vec<&Place> = places.into_iter().filter(is_defined).collect();
    let distances = compared.iter().map(|&place| (place, distance(place, &expected, &outcome, inputs)));
    let mut differing: Vec<(&Place, f64)> = distances.filter(|&(_, distance)| distance > TOLERANCE).collect();
    let excused = differing.len();
    if let (Some(hazard), 1..) = (undefined, excused) {
        return Trial::Open(hazard.to_string());
    }
    for (shader, perturbation) in witnesses(reference) {
        if differing.is_empty() {
            break;
        }
        match shader.run(&Launch { perturbation, step_limit: 10 * launch.step_limit, ..launch.clone() }, inputs) {
            Ok(witness) => drop_excused(&mut differing, &expected, &witness, inputs),
            Err(fault) => return Trial::Open(fault.to_string()),
        }
    }
    if let Some(&(place, _)) = differing.first() {
        let show = |outcome: &Outcome| outcome.outputs.get(place).map_or("not written".to_owned(), Datum::to_string);
        let hazards: String = outcome.hazards.iter().map(|hazard| format!("; {hazard}")).collect();
        let (count, total, found, wanted) = (differing.len(), compared.len(), show(&outcome), show(&expected));
        return Trial::Differs(format!("{count} of {total} outputs; {place} is {found}, not {wanted}{hazards}"));
    }
    if excused as f64 > MAX_EXCUSED * compared.len() as f64 {
        return Trial::Open("too sensitive to rounding or races".to_owned());
    }
    let values = compared.len() - excused;
    Trial::Agrees { outcome, values, excused }
}

fn witnesses(reference: &Reference) -> impl Iterator<Item = (&Shader, Option<u64>)> {
    let shaders = reference.unoptimized.iter().chain([&reference.optimized]).cycle();
    let perturbed = shaders.zip((0..PERTURBED_WITNESSES).map(Some));
    reference.unoptimized.iter().map(|shader| (shader, None)).chain(perturbed)
}

fn drop_excused(differing: &mut Vec<(&Place, f64)>, expected: &Outcome, witness: &Outcome, inputs: &Inputs) {
    // Where addresses are open, no number of witnesses reaches them all.
    let is_written_once = |place: &&Place| expected.outputs.contains_key(place) != witness.outputs.contains_key(place);
    let strays = expected.outputs.keys().chain(witness.outputs.keys()).filter(is_written_once);
    let is_changed = |place: &&Place| distance(place, expected, witness, inputs) > 0.0;
    let scattered: BTreeSet<_> = strays.filter(is_changed).map(|place| &place.target).collect();
    differing.retain(|&(place, own)| {
        let is_scattered = own.is_infinite() && scattered.contains(&place.target);
        !is_scattered && own > WITNESS_FACTOR * distance(place, expected, witness, inputs)
    });
}

/// How far `other` is from `expected` at a place. Integers that differ are at least 1 apart.
fn distance(place: &Place, expected: &Outcome, other: &Outcome, inputs: &Inputs) -> f64 {
    let data = [expected, other].map(|outcome| outcome.outputs.get(place));
    // One compiler may store a float where the other stores its bits.
    let Some(ty) = data.iter().flatten().map(|datum| datum.ty).max_by_key(|ty| ty.is_float()) else { return 0.0 };
    let bits = data.map(|datum| match datum {
        Some(datum) => datum.cell.is_defined().then_some(datum.cell.bits),
        None => inputs.known(place).map(|bits| bits & ty.mask()),
    });
    let [Some(a), Some(b)] = bits else { return f64::INFINITY };
    let (x, y) = (ty.number(a), ty.number(b));
    match ty {
        Scalar::Int(_) => ty.signed(a.wrapping_sub(b)).unsigned_abs() as f64,
        _ if x == y || x.is_nan() && y.is_nan() => 0.0,
        _ if !x.is_finite() || !y.is_finite() => f64::INFINITY,
        _ => (x - y).abs() / x.abs().max(SMALL),
    }
}
