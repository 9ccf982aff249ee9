//! The SAM CLI's `samconfig.toml` and `samconfig.yaml`, as files of parameter values.

use std::ops::Range;

use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};
use toml_parser::{ParseError, Source};

use crate::diagnostic::{Diagnostic, codes};
use crate::limits;
use crate::source::{File, Named, Span, Text, file_name};
use crate::value::{Value, python};
use crate::yaml::{self, Entry, Node, NodeKind};

pub const OVERRIDES: &str = "parameter_overrides";
const DEFAULT: &str = "default";
/// An environment, a command, `parameters`, an option, and for overrides that are a map, a parameter.
const LONGEST_PATH: usize = 5;

pub fn is_samconfig(path: &str, text: &str) -> bool {
    let has_version = || text.starts_with("version") || text.contains("\nversion");
    file_name(path).starts_with("samconfig") || text.contains(OVERRIDES) && (path.ends_with(".toml") || has_version())
}

/// A value, or one item of a list, with the keys that lead to it.
struct Setting {
    path: Vec<Text>,
    key_span: Span,
    value: Node,
}

/// What `sam deploy --config-env CHOSEN` gives the stack.
#[inline(never)]
pub fn read(file: &File, chosen: Option<&str>, problems: &mut Vec<Diagnostic>) -> Vec<Entry<Node>> {
    let mut settings = Vec::new();
    if file.path.ends_with(".toml") || file.text.contains(".parameters]") {
        problems.extend(read_toml(file, &mut settings));
    } else {
        let document = yaml::parse(file.id, &file.text);
        problems.extend(document.diagnostics);
        if let Some(tree) = document.root {
            read_yaml(file, &tree, &mut Vec::new(), tree.span, &mut settings);
        }
    }
    settings.retain(|setting| setting.path.len() > 3 && &*setting.path[2] == "parameters");
    let Some(environment) = choose(file, &settings, chosen, problems) else { return Vec::new() };
    let mut values = Vec::new();
    for (option, pseudo_parameter) in [("stack_name", "AWS::StackName"), ("region", "AWS::Region"), (OVERRIDES, "")] {
        let under = |command: &str| -> Vec<&Setting> {
            let is_meant = |path: &[Text]| path[0] == environment && *path[1] == *command && *path[3] == *option;
            settings.iter().filter(|setting| is_meant(&setting.path)).collect()
        };
        let own = under("deploy");
        for Setting { path, key_span, value } in if own.is_empty() { under("global") } else { own } {
            let entry = |key: &str| Entry { key: key.into(), key_span: *key_span, value: value.clone() };
            match path.get(4) {
                _ if option != OVERRIDES => values.push(entry(pseudo_parameter)),
                Some(name) => values.push(entry(name)),
                None => values.extend(overrides(file, value, problems)),
            }
        }
    }
    values
}

/// The chosen environment, or else `default`, or else the first.
fn choose(file: &File, settings: &[Setting], chosen: Option<&str>, problems: &mut Vec<Diagnostic>) -> Option<Text> {
    let mut environments: Named<()> = Named::default();
    environments.extend(settings.iter().map(|setting| (setting.path[0].clone(), ())));
    let names = || Vec::from_iter(environments.keys().map(|name| &**name)).join("`, `");
    let top = Span::new(file.id, 0..0);
    if let Some(chosen) = chosen {
        if !environments.contains_key(chosen) {
            let problem =
                Diagnostic::error(&codes::ENVIRONMENT, top, format!("This file has no environment `{chosen}`"));
            problems.push(problem.with_hint(format!("It has `{}`.", names())));
        }
        return Some(chosen.into());
    }
    let (taken, _) = environments.get_key_value(DEFAULT).or(environments.first())?;
    if environments.len() > 1 {
        let message = format!("Of the environments `{}`, the values come from `{taken}`", names());
        let hint =
            "On the command line, choose another with `--config-env`. In the page, copy it to a file of its own.";
        problems.push(Diagnostic::note(&codes::ENVIRONMENT, top, message).with_hint(hint));
    }
    Some(taken.clone())
}

fn scalar(span: Span, text: &str) -> Node {
    Node { span, kind: NodeKind::Scalar(Value::from(text)) }
}

fn read_yaml(file: &File, node: &Node, path: &mut Vec<Text>, key_span: Span, settings: &mut Vec<Setting>) {
    // Every value is text to AWS, so a number stays as it is written.
    let text = |node: &Node| match node.scalar() {
        Some(value) if value.as_str().is_none() => file.slice(node.span).to_owned(),
        _ => python::text(&node.to_value()),
    };
    if path.len() == LONGEST_PATH || node.scalar().is_some() {
        let items = Vec::from_iter(node.one_or_many().iter().map(text));
        settings.push(Setting { path: path.clone(), key_span, value: scalar(node.span, &items.join(",")) });
        return;
    }
    for item in node.as_list().unwrap_or_default() {
        read_yaml(file, item, path, key_span, settings);
    }
    for entry in node.entries() {
        path.push(entry.key.clone());
        read_yaml(file, &entry.value, path, entry.key_span, settings);
        path.pop();
    }
}

/// Gives the first fault, if there is one.
fn read_toml(file: &File, settings: &mut Vec<Setting>) -> Option<Diagnostic> {
    let source = Source::new(&file.text);
    let mut events: Vec<Event> = Vec::new();
    let mut fault: Option<ParseError> = None;
    let mut guard = RecursionGuard::new(&mut events, limits::YAML_DEPTH as u32);
    parse_document(&source.lex().into_vec(), &mut guard, &mut fault);
    let span_of = |span: toml_parser::Span| Span::new(file.id, span.start()..span.end());
    let mut path: Vec<Text> = Vec::new();
    // How much of the path belongs to the table, and to each list or inline table that is open.
    let mut open = vec![0];
    let mut key_span = Span::new(file.id, 0..0);
    for event in &events {
        let Some(raw) = source.get(event) else { continue };
        let mut text = String::new();
        match event.kind() {
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => path.clear(),
            EventKind::StdTableClose | EventKind::ArrayTableClose => open = vec![path.len()],
            EventKind::ArrayOpen | EventKind::InlineTableOpen => open.push(path.len()),
            EventKind::ArrayClose | EventKind::InlineTableClose => {
                open.pop();
                path.truncate(open.last().copied().unwrap_or_default());
            }
            EventKind::SimpleKey => {
                raw.decode_key(&mut text, &mut fault);
                key_span = span_of(event.span());
                path.push(text.into());
            }
            EventKind::Scalar => {
                let _ = raw.decode_scalar(&mut text, &mut fault);
                if path.len() <= LONGEST_PATH {
                    settings.push(Setting {
                        path: path.clone(),
                        key_span,
                        value: scalar(span_of(event.span()), &text),
                    });
                }
                path.truncate(open.last().copied().unwrap_or_default());
            }
            _ => {}
        }
    }
    let fault = fault?;
    settings.clear();
    let span = fault.unexpected().or(fault.context()).map_or(key_span, span_of);
    Some(Diagnostic::error(&codes::SYNTAX, span, format!("This is not valid TOML: {}", fault.description())))
}

/// The values in a text such as `Stage=live Title="My shop"`.
fn overrides(file: &File, node: &Node, problems: &mut Vec<Diagnostic>) -> Vec<Entry<Node>> {
    let text = node.as_str().unwrap_or_default();
    // Quotes and escapes shift the source against the text, so the source is searched for the same names.
    let source = file.slice(node.span);
    let start = node.span.start as usize;
    let place = |range: Range<usize>| Span::new(file.id, start + range.start..start + range.end);
    let mut written = pairs(source).into_iter();
    let mut values = Vec::new();
    for Pair { name, value } in pairs(text) {
        let name = &text[name];
        let (key_span, span) = match written.next().filter(|pair| source[pair.name.clone()] == *name) {
            Some(pair) => (place(pair.name), place(pair.value)),
            None => (node.span, node.span),
        };
        let value = text[value].replace("\\ ", " ").replace("\\\"", "\"").replace("\\'", "'");
        values.push(Entry { key: name.into(), key_span, value: scalar(span, &value) });
    }
    if values.is_empty() && !text.trim().is_empty() {
        let problem = Diagnostic::warning(&codes::ENVIRONMENT, node.span, "No value is taken from this");
        problems.push(problem.with_hint("Write `Name=value`. A file that is named here is not read."));
    }
    values
}

/// Where a `Name=value` stands. The value is without its quotes.
pub struct Pair {
    pub name: Range<usize>,
    pub value: Range<usize>,
}

/// Each `Name=value` and `ParameterKey=Name,ParameterValue=value`, in a text or in a file's source, however broken.
pub fn pairs(text: &str) -> Vec<Pair> {
    const LONG_FORM: &str = ",ParameterValue";
    let mut pairs = Vec::new();
    let mut at = 0;
    while let Some(sign) = text[at..].find('=').map(|offset| at + offset) {
        let before = text[at..sign].trim_end_matches(' ');
        let before = before.strip_suffix(LONG_FORM).unwrap_or(before).trim_end_matches(['"', '\'', '\\']);
        let stem = before.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
        // The `n` of an escaped line break is no part of the name.
        let start = at + (stem.len() + usize::from(stem.ends_with('\\'))).min(before.len());
        let name = start..at + before.len();
        let is_spaced = text[..sign].ends_with(' ');
        at = sign + 1;
        if name.is_empty() || matches!(&text[name.clone()], OVERRIDES | "ParameterKey") {
            continue;
        }
        let value = value_from(text, if is_spaced { text.len() - text[at..].trim_start().len() } else { at });
        at = value.end;
        pairs.push(Pair { name, value });
    }
    pairs
}

fn value_from(text: &str, start: usize) -> Range<usize> {
    let is_unescaped = |at: &usize| !text[start..*at].ends_with('\\');
    let first = |from: usize, end: &str| text[from..].match_indices(end).map(|(at, _)| from + at).find(is_unescaped);
    if let Some(quote) = ["\\\"", "\"", "'"].into_iter().find(|quote| text[start..].starts_with(quote)) {
        let inner = start + quote.len();
        return inner..first(inner, quote).or_else(|| first(inner, "\n")).unwrap_or(text.len());
    }
    let mut ends = text[start..].match_indices([' ', '\t', '\r', '\n', '"']).map(|(at, _)| start + at);
    let word = &text[start..ends.find(is_unescaped).unwrap_or(text.len())];
    // In a source, the quote that ends the whole text may follow.
    let bare = word.trim_end_matches([',', ']']).strip_suffix('\'').map(|bare| bare.trim_end_matches('\''));
    start..start + bare.unwrap_or(word).len()
}
