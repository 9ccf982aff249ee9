//! Names what was given in a template's place.

use super::lines::{Line, lines};
use super::words::Section;
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::VERSION_KEYS;
use crate::project::{AWS_VALUE_KEYS, FileKind};
use crate::source::{File, Span};

const TEMPLATES_ONLY: &str = "heatscope reads OpenStack Heat and CloudFormation templates.";
const TERRAFORM_STARTS: &[&str] = &["resource \"", "provider \"", "variable \"", "module \"", "data \"", "terraform {"];
const AS_ENVIRONMENT: &str = "It gives values and types to a template. Open that template and add this file as an \
    environment, or pass it with `-e`.";

const AS_PARAMETER_FILE: &str = "It gives values to a template. Open that template and add this file to it, or pass it \
    with `-e`.";

/// `is_template` if the text could be read as a template that lacks its version.
pub(super) fn identify<'a>(file: &'a File, is_template: bool) -> Option<Diagnostic> {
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
    let key_of = |line: &Line<'a>| line.from(line.undecorated().text.trim_start_matches(['{', '[', '-', ' '])).key();
    let keyed = |keys: &[&str]| all.iter().find(|line| key_of(line).is_some_and(|key| keys.contains(&key)));
    let top = |key: &str| keyed(&[key]).filter(|line| line.indentation() <= 4);
    let starting =
        |starts: &[&str]| all.iter().find(|line| starts.iter().any(|start| line.content().starts_with(start)));
    let found = |line: &Line, kind: &str, hint: &str| problem(line, format!("This is {kind}, not a template"), hint);
    let declares = all.iter().any(|line| line.opening_key().and_then(Section::named) == Some(Section::Resources));
    let may_be_template = is_template || declares;

    if let Some(line) = starting(&["<!DOCTYPE", "<!doctype", "<html"]) {
        return found(line, "a web page", "Copy the raw file, not the page that shows it.");
    }
    if !declares && let Some(line) = starting(TERRAFORM_STARTS) {
        return found(line, "Terraform configuration", TEMPLATES_ONLY);
    }
    if let Some(line) = top("contentVersion") {
        return found(line, "an Azure Resource Manager template", TEMPLATES_ONLY);
    }
    if let (Some(line), Some(_)) = (top("apiVersion"), top("kind")) {
        return found(line, "a Kubernetes manifest", TEMPLATES_ONLY);
    }
    if !may_be_template && let Some(line) = keyed(AWS_VALUE_KEYS) {
        return found(line, "a parameter file", AS_PARAMETER_FILE);
    }
    let margin = all.iter().filter(|line| key_of(line).is_some()).map(|line| line.indentation()).min()?;
    let sections: Vec<&str> = all.iter().filter(|line| line.indentation() == margin).filter_map(key_of).collect();
    if let Some((FileKind::Environment, key)) = FileKind::told_by(&sections) {
        // Templates have `parameters` too.
        let is_doubtful = key == "parameters" && (may_be_template || keyed(&["type"]).is_some());
        if !is_doubtful {
            return found(keyed(&[key])?, "an environment file", AS_ENVIRONMENT);
        }
    }
    if declares {
        return None;
    }
    if let (Some(line), Some(_)) = (top("hosts"), keyed(&["tasks", "roles"])) {
        return found(line, "an Ansible playbook", TEMPLATES_ONLY);
    }
    keyed(&["image", "build"])?;
    found(top("services")?, "a Compose file", TEMPLATES_ONLY)
}
