//! Names what was given in a template's place.

use super::lines::{Line, lines};
use super::words::Section;
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::VERSION_KEYS;
use crate::source::{File, Span};

const TEMPLATES_ONLY: &str = "heatscope reads OpenStack Heat and CloudFormation templates.";
const AS_ENVIRONMENT: &str = "It gives values and types to a template. Open that template and add this file as an \
    environment, or pass it with `-e`.";

const AS_PARAMETER_FILE: &str = "It gives values to a template. Open that template and add this file to it, or pass it \
    with `-e`.";

/// `is_template` if the text could be read as a template that lacks its version.
pub(super) fn identify(file: &File, is_template: bool) -> Option<Diagnostic> {
    let all: Vec<Line> = lines(&file.text).into_iter().filter(|line| line.is_significant()).collect();
    let problem = |line: &Line, message: String, hint: &str| {
        let at = line.undecorated().start;
        let end = at + line.undecorated().key().map_or(0, str::len);
        Some(Diagnostic::error(&codes::NOT_A_TEMPLATE, Span::new(file.id, at..end), message).with_hint(hint))
    };
    if let Some(versioned) = all.iter().find(|line| VERSION_KEYS.iter().any(|key| line.text.contains(key))) {
        let runs_on = ["resources: ", "Resources: "].iter().any(|key| versioned.text.contains(key));
        if runs_on && versioned.has_key(VERSION_KEYS) {
            let message = "The template has lost its line breaks".into();
            let problem = problem(versioned, message, "Copy it again from the raw file.")?;
            return Some(Diagnostic { code: &codes::SYNTAX, ..problem });
        }
        if all.iter().any(|line| line.undecorated().has_key(VERSION_KEYS)) {
            return None;
        }
    }
    let keyed = |keys: &[&str]| {
        let inner =
            |line: &&Line| line.from(line.undecorated().text.trim_start_matches(['{', '[', '-', ' '])).has_key(keys);
        all.iter().find(inner)
    };
    let top = |keys: &[&str]| keyed(keys).filter(|line| line.indentation() <= 4);
    let starting =
        |starts: &[&str]| all.iter().find(|line| starts.iter().any(|start| line.content().starts_with(start)));
    let declares = all.iter().any(|line| line.opening_key().and_then(Section::named) == Some(Section::Resources));
    let environment = top(&["parameter_defaults", "resource_registry", "parameter_merge_strategies"])
        .or_else(|| top(&["parameters"]).filter(|_| !is_template && !declares && keyed(&["type"]).is_none()));
    let aws_values = keyed(&["ParameterKey", "template-file-path"]).filter(|_| !is_template && !declares);
    let terraform = ["resource \"", "provider \"", "variable \"", "module \"", "data \"", "terraform {"];
    let kinds = [
        (
            starting(&["<!DOCTYPE", "<!doctype", "<html"]),
            "a web page",
            "Copy the raw file, not the page that shows it.",
        ),
        (starting(&terraform).filter(|_| !declares), "Terraform configuration", TEMPLATES_ONLY),
        (top(&["contentVersion"]), "an Azure Resource Manager template", TEMPLATES_ONLY),
        (top(&["apiVersion"]).filter(|_| top(&["kind"]).is_some()), "a Kubernetes manifest", TEMPLATES_ONLY),
        (aws_values, "a parameter file", AS_PARAMETER_FILE),
        (environment, "an environment file", AS_ENVIRONMENT),
        (
            top(&["hosts"]).filter(|_| !declares && keyed(&["tasks", "roles"]).is_some()),
            "an Ansible playbook",
            TEMPLATES_ONLY,
        ),
        (
            top(&["services"]).filter(|_| !declares && keyed(&["image", "build"]).is_some()),
            "a Compose file",
            TEMPLATES_ONLY,
        ),
    ];
    kinds.into_iter().find_map(|(line, kind, hint)| problem(line?, format!("This is {kind}, not a template"), hint))
}
