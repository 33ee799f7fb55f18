//! Finds the shaders that got one name by accident, and escape a clash only because their permutations differ.

use std::collections::HashMap;
use std::path::Path;

use super::Results;
use super::jobs::label;
use crate::driver::{Message, Options};

/// Several `[[shader]]` may make the permutations of one shader, even from several sources, if they are named so.
pub(super) fn report(results: &Results) -> Vec<Message> {
    let mut first_of_name: HashMap<&str, &Options> = HashMap::new();
    let mut last_reported = None;
    let mut messages = Vec::new();
    for (job, options) in results.plan.jobs.iter().zip(&results.plan.options) {
        let Ok(options) = options else { continue };
        let first = *first_of_name.entry(&job.name).or_insert(options);
        let role = |it: &Options| (it.settings.model().map(|model| model.stage), it.settings.entry.clone());
        let has_its_stem = |it: &Options| Path::new(it.input()).file_stem().is_some_and(|stem| *stem == *job.name);
        let is_other_source = first.input() != options.input() && has_its_stem(first) && has_its_stem(options);
        if (role(first) != role(options) || is_other_source) && last_reported.replace(&job.origin) != Some(&job.origin)
        {
            let text = format!("two shaders are named `{}`", label(&job.name));
            messages.extend(results.list.warning(job.origin.clone(), text, "set `name` for one of them".to_owned()));
        }
    }
    messages
}
