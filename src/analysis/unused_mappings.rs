//! Types that an environment maps in vain, because the templates spell them another way.

use std::rc::Rc;

use crate::diagnostic::{Diagnostic, closest, codes};
use crate::environment::Environment;
use crate::eval::Stack;
use crate::sorting::Sorting;
use crate::source::{FileId, HashMap, HashSet, Text};

const MOST_EDITS: usize = 2;

/// A shared registry maps many types that one tree does not use, so only a near miss is reported.
pub(super) fn check(stacks: &[Rc<Stack>], environment: &Environment) -> Vec<Diagnostic> {
    let written = environment.registry.written_names();
    let mut problems = Vec::new();
    if written.is_empty() {
        return problems;
    }
    let mut used: HashSet<&Text> = environment.registry.mappings().map(|(_, target)| target).collect();
    used.extend(stacks.iter().flat_map(|stack| stack.template.resources.values()).map(|resource| &resource.type_name));
    let mut files_of: HashMap<&Text, Vec<FileId>> = HashMap::default();
    for (name, span) in written {
        files_of.entry(name).or_default().push(span.file);
    }
    // By file: the types in use that it does not map. One that maps both spellings means both.
    let mut others: HashMap<FileId, Vec<&Text>> = HashMap::default();
    for (name, span) in written {
        if used.contains(name) || files_of[name].len() > 1 || name.ends_with('*') {
            continue;
        }
        let candidates = others.entry(span.file).or_insert_with(|| {
            let is_other = |other: &&Text| {
                other.contains("::") && !files_of.get(other).is_some_and(|files| files.contains(&span.file))
            };
            let mut names: Vec<&Text> = used.iter().copied().filter(is_other).collect();
            names.order();
            names
        });
        if let Some(meant) = closest(name, candidates.iter().copied()).filter(|meant| is_slip(name, meant)) {
            let message = format!("No resource has the type `{name}`, so this mapping has no effect");
            problems.push(Diagnostic::warning(&codes::UNUSED_MAPPING, *span, message).suggesting(name, [meant]));
        }
    }
    problems
}

/// Names that differ only in a number are siblings, such as two roles.
fn is_slip(written: &str, meant: &str) -> bool {
    let letters = |name: &str| name.replace(|character: char| character.is_ascii_digit(), "");
    letters(written) != letters(meant)
        && strsim::osa_distance(&written.to_lowercase(), &meant.to_lowercase()) <= MOST_EDITS
}
