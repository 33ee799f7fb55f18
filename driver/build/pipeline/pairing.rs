//! Finds the permutations of a pipeline's shaders that go together: those that agree in the macros which they share.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::Member;
use super::shader::Shader;
use crate::driver::build::jobs::Job;

/// The permutations of one shader that no check can tell apart.
struct Class<'a> {
    /// The values of those macros that another shader has too.
    shared: Vec<(&'a str, &'a str)>,
    jobs: Vec<usize>,
}

/// One job of each member, for every distinct combination of interfaces. `paired` gets all jobs that these stand for.
pub(super) fn combinations(
    members: &[&Member],
    jobs: &[Job],
    shaders: &HashMap<usize, Arc<Shader>>,
    paired: &mut HashSet<usize>,
) -> Vec<Vec<usize>> {
    let macros_of = |member: &&Member| member.jobs.iter().flat_map(|&job| jobs[job].permutation.keys()).collect();
    let macros: Vec<BTreeSet<&String>> = members.iter().map(macros_of).collect();
    let is_shared = |name: &String| macros.iter().filter(|names| names.contains(name)).count() > 1;
    let classes: Vec<Vec<Class>> = members.iter().map(|member| classes(member, jobs, shaders, is_shared)).collect();

    let mut rows: Vec<Vec<&Class>> = vec![Vec::new()];
    for next in &classes {
        rows = join(&rows, next);
    }
    let mut marked = HashSet::new();
    for class in rows.iter().flatten().filter(|class| marked.insert(class.jobs[0])) {
        paired.extend(&class.jobs);
    }
    let mut seen = HashSet::new();
    let interfaces = |row: &[usize]| row.iter().map(|job| Arc::as_ptr(&shaders[job])).collect::<Vec<_>>();
    let representatives = rows.iter().map(|row| row.iter().map(|class| class.jobs[0]).collect::<Vec<_>>());
    representatives.filter(|row| seen.insert(interfaces(row))).collect()
}

fn classes<'a>(
    member: &Member,
    jobs: &'a [Job],
    shaders: &HashMap<usize, Arc<Shader>>,
    is_shared: impl Fn(&String) -> bool,
) -> Vec<Class<'a>> {
    let mut classes = Vec::new();
    let mut positions = HashMap::new();
    for &job in &member.jobs {
        let values = jobs[job].permutation.iter().filter(|(name, _)| is_shared(name));
        let shared: Vec<_> = values.map(|(name, value)| (name.as_str(), value.as_str())).collect();
        let position = *positions.entry((shared.clone(), Arc::as_ptr(&shaders[&job]))).or_insert_with(|| {
            classes.push(Class { shared, jobs: Vec::new() });
            classes.len() - 1
        });
        classes[position].jobs.push(job);
    }
    classes
}

/// Extends each row by every class that agrees with it, as a hash join.
fn join<'c, 'a>(rows: &[Vec<&'c Class<'a>>], classes: &'c [Class<'a>]) -> Vec<Vec<&'c Class<'a>>> {
    let value =
        |class: &Class<'a>, name: &str| class.shared.iter().find(|(it, _)| *it == name).map(|(_, value)| *value);
    let value_in_row = |row: &[&Class<'a>], name: &str| row.iter().find_map(|class| value(class, name));
    // Several `[[shader]]` can have one name and different macros, so the key is the macros that all have.
    let mut key: Vec<&str> =
        classes.first().into_iter().flat_map(|class| &class.shared).map(|(name, _)| *name).collect();
    key.retain(|name| classes.iter().all(|class| value(class, name).is_some()));
    key.retain(|name| rows.iter().all(|row| value_in_row(row, name).is_some()));
    let mut by_key: HashMap<Vec<_>, Vec<&Class>> = HashMap::new();
    for class in classes {
        by_key.entry(key.iter().map(|name| value(class, name)).collect()).or_default().push(class);
    }

    let mut joined = Vec::new();
    for row in rows {
        let candidates = by_key.get(&key.iter().map(|name| value_in_row(row, name)).collect::<Vec<_>>());
        for &class in candidates.into_iter().flatten() {
            if class.shared.iter().all(|&(name, own)| value_in_row(row, name).is_none_or(|other| other == own)) {
                joined.push([row.as_slice(), &[class]].concat());
            }
        }
    }
    joined
}
