//! Heat puts an environment's `parameters` over the values given with `--parameter`.

use std::rc::Rc;

use crate::diagnostic::{Diagnostic, codes};
use crate::environment::{Assignment, Assignments, Environment, Strategy};
use crate::source::{File, Named};
use crate::template::Template;
use crate::value::Value;

/// Takes out of `values` those that an environment replaces, and merges those that it merges with.
pub(super) fn yield_to_environment(
    values: &mut Named<Value>,
    root: &Template,
    environment: &Environment,
    files: &[Rc<File>],
) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    if !root.version.rules().has_environments {
        return warnings;
    }
    for (name, assignments) in &environment.parameters {
        let Some(parameter) = root.parameters.get(name) else { continue };
        let Some(last) = assignments.given.last() else { continue };
        let Some(typed) = values.shift_remove(name) else { continue };
        let file = files.iter().find(|file| file.id == last.span.file).map_or("An environment", |file| &file.path);
        let outcome = match with_first(typed, assignments).combined(parameter.kind) {
            Some(merged) if assignments.strategy != Strategy::Overwrite => {
                values.insert(name.clone(), merged);
                "is merged into"
            }
            _ => "wins over",
        };
        let message = format!("`{file}` sets `{name}`, and that {outcome} the value on the command line");
        warnings.push(Diagnostic::warning(&codes::OVERRIDDEN_VALUE, last.name_span, message).with_hint(
            "Heat does the same. Move this line to `parameter_defaults`, or give your value in a last environment.",
        ));
    }
    warnings
}

fn with_first(value: Value, assignments: &Assignments) -> Assignments {
    let mut given = vec![Assignment { value, is_merged: false, ..assignments.given[0] }];
    for later in &assignments.given {
        given.push(Assignment { value: later.value.clone(), is_merged: true, ..*later });
    }
    Assignments { given, ..*assignments }
}
