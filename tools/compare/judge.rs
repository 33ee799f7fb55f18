//! Decides whether two shaders compute the same.
//!
//! Both run on the same made-up inputs. An output must equal the reference compiler's, or the one that it computes in
//! the source's order. Otherwise witnesses tell whether the shader itself leaves the output open: they vary the
//! scheduling, and the rounding of built-in functions and of arithmetic with constants. A regrouped sum or product of
//! run-time values has no excuse.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use interpreter::{Datum, Fault, FaultKind, Inputs, Launch, Outcome, Perturbation, Place, Scalar, Shader, Target};

use crate::search::{Coverage, Scene, Search};

/// Floats agree within this much: absolute up to a magnitude of 1/16, relative above.
const TOLERANCE: f64 = 1e-5;
const SMALL: f64 = 0.0625;
/// A witness that strays by `d` excuses a difference of up to this many times `d`.
const WITNESS_FACTOR: f64 = 16.0;
const PERTURBED_WITNESSES: u64 = 32;
/// A scene counts only if at most this share of its outputs needed an excuse.
const MAX_EXCUSED: f64 = 0.25;
/// Outputs are trivial unless they hold more distinct values than one constant vector does.
const MIN_DISTINCT_VALUES: usize = 5;
/// Beyond ten times the steps of the reference, a run may take this many.
const SPARE_STEPS: u64 = 50_000_000;

/// The reference compiler's outputs for one job.
pub struct Reference<'a> {
    pub optimized: Shader,
    /// It keeps the source's order. Compiled only if something differs.
    pub unoptimized: LazyCell<Option<Shader>, Box<dyn FnOnce() -> Option<Shader> + 'a>>,
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Agrees(Evidence),
    /// It agrees, but its outputs are absent or nearly constant.
    Trivial,
    /// No scene could be judged, for this reason.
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

/// What one scene shows.
enum Trial {
    Agrees { outcome: Outcome, values: usize, excused: usize },
    Open(String),
    Differs(String),
}

pub fn judge(candidate: &Shader, reference: &Reference, rounds: u64) -> Verdict {
    let mut evidence = Evidence::default();
    let mut distinct = BTreeSet::new();
    let mut reason = None;
    let mut coverages = Vec::new();
    for function in functions(&reference.optimized) {
        let mut coverage = Coverage::default();
        for scene in Search::new(&reference.optimized, function.clone(), rounds) {
            match scene.map_or_else(|fault| Trial::Open(fault.to_string()), |it| trial(candidate, reference, it)) {
                Trial::Agrees { outcome, values, excused } => {
                    evidence.values += values;
                    evidence.excused += excused;
                    let defined = outcome.outputs.values().filter(|datum| datum.cell.is_defined());
                    distinct.extend(defined.map(|datum| datum.cell.bits));
                    coverage.add(&outcome);
                }
                Trial::Open(why) => reason = Some(why),
                Trial::Differs(how) => {
                    let function = function.map_or(String::new(), |name| format!("in {}, ", name.escape_debug()));
                    return Verdict::Differs(function + &how);
                }
            }
        }
        coverages.push(coverage.share());
    }
    evidence.coverage = coverages.iter().sum::<f64>() / coverages.len() as f64;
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

fn trial(candidate: &Shader, reference: &Reference, scene: Scene) -> Trial {
    let Scene { round, launch, mut inputs, outcome: expected } = scene;
    let inputs = &mut inputs;
    let launch = &Launch { step_limit: 10 * expected.steps + SPARE_STEPS, ..launch };
    let undefined = expected.hazards.iter().find(|hazard| hazard.kind != FaultKind::UndefinedStore);
    let outcome = match (candidate.run(launch, inputs), undefined) {
        (Ok(outcome), _) => outcome,
        (Err(_), Some(hazard)) => return Trial::Open(hazard.to_string()),
        (Err(fault), None) => return Trial::Differs(fault.to_string()),
    };
    let places: BTreeSet<&Place> = expected.outputs.keys().chain(outcome.outputs.keys()).collect();
    // Memory that is not written keeps its value, but a semantic has none.
    let is_defined = |place: &&Place| match expected.outputs.get(place) {
        Some(datum) => datum.cell.is_defined(),
        None => !matches!(place.target, Target::Semantic(_)),
    };
    let compared: Vec<&Place> = places.into_iter().filter(is_defined).collect();
    let mut differing = differences(&compared, &expected, &outcome, inputs);
    if let (Some(hazard), 1..) = (undefined, differing.len()) {
        return Trial::Open(hazard.to_string());
    }
    let mut excused = 0;
    let mut expected = expected.clone();
    if !differing.is_empty() {
        match call_witnesses(reference, launch, inputs, &outcome, &mut expected, &mut differing) {
            Ok(count) => excused = count,
            Err(fault) => return Trial::Open(fault.to_string()),
        }
    }
    if let Some(&(place, _)) = differing.first() {
        let show = |outcome: &Outcome| outcome.outputs.get(place).map_or("unwritten".to_owned(), Datum::to_string);
        let hazards: String = outcome.hazards.iter().map(|hazard| format!("; {hazard}")).collect();
        let count = differing.len();
        let total = compared.len();
        let found = show(&outcome);
        let wanted = show(&expected);
        return Trial::Differs(format!(
            "round {round}: {count} of {total} outputs; {place} is {found}, not {wanted}{hazards}"
        ));
    }
    if excused as f64 > MAX_EXCUSED * compared.len() as f64 {
        return Trial::Open("too sensitive to rounding or races".to_owned());
    }
    let values = compared.len() - excused;
    Trial::Agrees { outcome, values, excused }
}

/// The places where `found` is too far from `expected`, and how far.
fn differences<'p>(
    places: &[&'p Place],
    expected: &Outcome,
    found: &Outcome,
    inputs: &Inputs,
) -> Vec<(&'p Place, f64)> {
    let distances = places.iter().map(|&place| (place, distance(place, expected, found, inputs)));
    distances.filter(|&(_, distance)| distance > TOLERANCE).collect()
}

/// Removes from `differing` what is right in the source's order, whose outcome becomes the `expected` one. Then removes
/// what the witnesses excuse, and gives how much that is.
fn call_witnesses(
    reference: &Reference,
    launch: &Launch,
    inputs: &mut Inputs,
    found: &Outcome,
    expected: &mut Outcome,
    differing: &mut Vec<(&Place, f64)>,
) -> Result<usize, Fault> {
    let in_order = reference.unoptimized.as_ref();
    if let Some(shader) = in_order {
        *expected = shader.run(launch, inputs)?;
        let places: Vec<_> = differing.iter().map(|&(place, _)| place).collect();
        *differing = differences(&places, expected, found, inputs);
    }
    let before = differing.len();
    for seed in 0..PERTURBED_WITNESSES {
        if differing.is_empty() {
            break;
        }
        // Optimised code does not tell the source's order, so any of its roundings may vary.
        let perturbation = Some(Perturbation { seed, keeps_source_order: in_order.is_some() });
        let witness =
            in_order.unwrap_or(&reference.optimized).run(&Launch { perturbation, ..launch.clone() }, inputs)?;
        drop_excused(differing, [expected, found, &witness], inputs);
    }
    Ok(before - differing.len())
}

fn drop_excused(differing: &mut Vec<(&Place, f64)>, [expected, found, witness]: [&Outcome; 3], inputs: &Inputs) {
    // Where addresses are open, no number of witnesses reaches them all.
    let is_written_once = |place: &&Place| expected.outputs.contains_key(place) != witness.outputs.contains_key(place);
    let strays = expected.outputs.keys().chain(witness.outputs.keys()).filter(is_written_once);
    let is_changed = |place: &&Place| distance(place, expected, witness, inputs) > 0.0;
    let scattered: BTreeSet<_> = strays.filter(is_changed).map(|place| &place.target).collect();
    differing.retain(|&(place, own)| {
        let is_stray = expected.outputs.contains_key(place) != found.outputs.contains_key(place);
        let is_scattered = is_stray && scattered.contains(&place.target);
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
    let x = ty.number(a);
    let y = ty.number(b);
    match ty {
        Scalar::Int(_) => ty.signed(a.wrapping_sub(b)).unsigned_abs() as f64,
        _ if x == y || x.is_nan() && y.is_nan() => 0.0,
        _ if !x.is_finite() || !y.is_finite() => f64::INFINITY,
        _ => (x - y).abs() / x.abs().max(SMALL),
    }
}
