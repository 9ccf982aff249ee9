//! Phrases that the panels and the editor share.

use crate::eval::{Origin, Setting};
use crate::source::Files;
use crate::value::Truth;

/// Where a value that the user gives comes from, in the page.
pub const FROM_USER: &str = "the form";

/// Follows "from".
pub fn origin_text(files: &Files, setting: &Setting) -> String {
    let file = setting.span.and_then(|span| files.get(span.file)).map_or("an environment", |file| &file.path);
    match setting.origin {
        Origin::User => FROM_USER.into(),
        Origin::Property => "the parent's property".into(),
        Origin::EnvironmentParameters => format!("parameters in {file}"),
        Origin::EnvironmentDefaults => format!("parameter_defaults in {file}"),
        Origin::TemplateDefault => "the template's default".into(),
    }
}

pub fn truth_text(truth: Truth) -> &'static str {
    truth.decided().map_or("undecided", |value| if value { "true" } else { "false" })
}
