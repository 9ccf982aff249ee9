//! Values that can be applied with one click.

use serde::{Deserialize, Serialize};

use crate::analysis::Analysis;
use crate::checks::edits;
use crate::eval::{Origin, Stack};
use crate::scenario::{self, Lifted};
use crate::source::{Named, Text, resolve_path};
use crate::value::{Secrets, Truth, Value, python};
use crate::yaml::{self, Node};

const HEADING: &str = "# Values tried in heatscope. Delete this file to drop them.\nparameter_defaults:\n";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The values for reading, with names in backticks and secrets masked.
    pub summary: String,
    pub apply: Apply,
}

/// Not masked: this is for the request, never for display.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Apply {
    /// Text for the form, or `None` where taking the form's value away gives the value.
    Values(Vec<(String, Option<String>)>),
    /// The form does not reach nested stacks, so their values go into this environment file, applied last.
    Environment { path: String, text: String },
    /// A parent template fixes or computes the values.
    Impossible,
}

impl Change {
    /// `values` are for the parameters of the stack at `path`.
    pub fn of(analysis: &Analysis, path: &[String], values: &[(Text, Value)]) -> Self {
        match analysis.root.as_ref().map(|root| scenario::lift(root, path, values)) {
            Some(Lifted::Root(values)) => Self::of_root(analysis, &values),
            Some(Lifted::Defaults(values)) => Self::of_defaults(analysis, &values),
            _ => Self { summary: summary(values), apply: Apply::Impossible },
        }
    }

    pub fn of_root(analysis: &Analysis, values: &[(Text, Value)]) -> Self {
        let typed = |root: &Stack, name: &str, value: &Value| {
            let Some((index, _, parameter)) = root.template.parameters.get_full(name) else {
                return Some(python::text(value));
            };
            let underneath = root.parameters[index].settings.iter().find(|setting| setting.origin != Origin::User);
            let held = underneath.and_then(|setting| root.admit(parameter, &setting.value).ok());
            let is_held = held.is_some_and(|held| held.revealed().equals(&value.revealed()) == Truth::True);
            if is_held { None } else { Some(parameter.input_text(root.template.version, value)) }
        };
        let form = match &analysis.root {
            Some(root) => values.iter().map(|(name, value)| (name.to_string(), typed(root, name, value))).collect(),
            None => Vec::new(),
        };
        Self { summary: summary(values), apply: Apply::Values(form) }
    }

    /// Adds to the file that an earlier click wrote, unless it has been edited since.
    pub fn of_defaults(analysis: &Analysis, values: &[(Text, Value)]) -> Self {
        let root = analysis.root.as_ref().map_or("", |root| &root.template.file.path);
        let usable = |number: usize| {
            let name = if number > 1 { format!("tried-{number}.yaml") } else { "tried.yaml".into() };
            let path = resolve_path(root, &name);
            let Some(file) = analysis.files.find(&path) else { return Some((path, Named::default())) };
            let earlier =
                yaml::parse(file.id, &file.text).root?.get("parameter_defaults").map(Node::to_value)?.as_map()?.clone();
            (environment(&earlier) == *file.text).then_some((path, earlier))
        };
        let (path, mut all) = (1..).find_map(usable).unwrap_or_default();
        all.extend(values.iter().cloned());
        Self { summary: summary(values), apply: Apply::Environment { path, text: environment(&all) } }
    }
}

fn summary(values: &[(Text, Value)]) -> String {
    let shown: Vec<_> =
        values.iter().map(|(name, value)| format!("`{name}` = `{}`", value.preview(60).replace('`', "'"))).collect();
    shown.join(", ")
}

fn environment(values: &Named<Value>) -> String {
    let line =
        |(name, value): (&Text, &Value)| format!("  {}: {}\n", edits::scalar(name), value.to_json(Secrets::Revealed));
    HEADING.to_owned() + &values.iter().map(line).collect::<String>()
}
