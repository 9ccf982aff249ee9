//! A template's outline, from text that has lost all its indentation.
//!
//! Names, types and the uses of names can be told by the language's keywords. What belongs to which value cannot, so
//! every value is unknown: a call that the evaluator cannot answer, whose arguments are the uses.

pub(super) mod definitions;
mod uses;

use std::ops::Range;
use std::rc::Rc;

use self::definitions::{definitions, flow_entries, sections};
use self::uses::{Use, uses, words};
use super::cleaned::Cleaned;
use super::lines::{Line, lines, unquoted};
use super::words::{Section, is, value_of};
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::{Function, VERSION_KEYS};
use crate::source::{File, Named, Span};
use crate::template::{Call, Condition, Declaration, Expr, Field, Output, Reading, Template};
use crate::value::Value;
use crate::yaml::{Document, Entry, Node, NodeKind};

/// Of this many keys, one may keep some indentation, as text inside a script sometimes does.
const KEYS_PER_STRAY: usize = 20;

/// One definition's lines.
struct Found<'a> {
    section: Section,
    declaration: Declaration,
    /// Without the name. For a definition on one line, its entries.
    body: Vec<Line<'a>>,
    /// The line with its `type` or `value`.
    main: Option<Line<'a>>,
}

/// `None` unless the indentation is lost and something is declared.
pub(super) fn recover(file: &Rc<File>, cleaned: &Cleaned, reading: Reading) -> Option<Template> {
    let lines: Vec<Line> = lines(&cleaned.text).into_iter().filter(|line| line.is_significant()).collect();
    // A browser turns a run of spaces into one.
    let (flat, indented): (Vec<Line>, Vec<Line>) =
        lines.iter().filter(|line| line.key().is_some()).partition(|line| line.indentation() <= 1);
    let is_json = lines.first()?.content().starts_with('{');
    let has_keyword = flat.iter().any(|line| value_of(*line, "type").or(value_of(*line, "value")).is_some());
    if is_json || !has_keyword || indented.len() * KEYS_PER_STRAY > flat.len() {
        return None;
    }
    let lines = joined(&cleaned.text, &lines);
    let sections = sections(&lines);
    let header = lines[sections.first()?.1.start - 1];
    let outliner = Outliner { cleaned, is_hot: header.content().starts_with(char::is_lowercase) };
    let found: Vec<Found> =
        sections.into_iter().flat_map(|(section, range)| outliner.find(section, &lines[range])).collect();
    let version = lines.iter().find(|line| line.has_key(VERSION_KEYS)).copied();
    let skeleton = Document { root: Some(outliner.skeleton(version, &found)), ..Document::default() };
    let mut template = Template::of_document(file, skeleton, reading.dialect, &Named::default()).ok()?;
    outliner.fill(&mut template, &found);
    let place = cleaned.span(header.range());
    let cause = "The text has lost all its indentation, so it is no longer a template that the engine can read";
    let result = "This outline is recovered from the language's keywords: names, types and references only";
    template.diagnostics = vec![
        Diagnostic::error(&codes::LOST_INDENTATION, place, cause)
            .with_hint("This happens when text is copied from some web pages. Copy it again from the raw file."),
        Diagnostic::warning(&codes::LOST_INDENTATION, place, result)
            .with_hint("Every value and condition is unknown, and nothing else is checked."),
    ];
    template.is_outline = true;
    if found.is_empty() { None } else { Some(template) }
}

/// Makes one line of each `name: {...}` that runs over several.
fn joined<'a>(text: &'a str, mut lines: &[Line<'a>]) -> Vec<Line<'a>> {
    const MOST_LINES: usize = 30;
    let mut result = Vec::new();
    while let [first, ..] = lines {
        let mut depth = 0;
        let closes = |line: &Line| {
            depth += line.text.matches('{').count() as isize - line.text.matches('}').count() as isize;
            depth <= 0
        };
        let starts_map = first.entry().is_some_and(|(_, value)| value.starts_with('{'));
        let last = if starts_map { lines.iter().take(MOST_LINES).position(closes).unwrap_or(0) } else { 0 };
        result.push(Line { start: first.start, text: &text[first.start..lines[last].range().end] });
        lines = &lines[last + 1..];
    }
    result
}

struct Outliner<'a> {
    cleaned: &'a Cleaned<'a>,
    is_hot: bool,
}

fn unknown() -> Value {
    Value::unknown("not recovered")
}

fn call(function: Function, name: &'static str, span: Span, arguments: Expr) -> Expr {
    Expr::call(span, Call { function, name, name_span: span, arguments, fault: None, fault_stops_parsing: false })
}

impl<'a> Found<'a> {
    /// The line with a keyword, and those below it that have no key.
    fn block(&self, keyword: &str) -> Option<&[Line<'a>]> {
        self.blocks(keyword).next()
    }

    fn blocks(&self, keyword: &str) -> impl Iterator<Item = &[Line<'a>]> {
        self.body.chunk_by(|_, next| next.key().is_none()).filter(move |block| value_of(block[0], keyword).is_some())
    }
}

impl Outliner<'_> {
    fn find<'a>(&self, section: Section, lines: &[Line<'a>]) -> Vec<Found<'a>> {
        let definitions = definitions(section, lines);
        let ends = definitions.iter().skip(1).map(|next| next.name).chain([lines.len()]);
        let found = definitions.iter().zip(ends).filter_map(|(definition, end)| {
            let line = lines[definition.name];
            let (name, value) = line.entry()?;
            let name_span = self.cleaned.span(line.range_of(name));
            let span = name_span.through(self.cleaned.span(lines[end - 1].range()));
            let mut body = lines[definition.name + 1..end].to_vec();
            let mut main = Some(lines[definition.main]);
            if section == Section::Conditions {
                body.insert(0, Line { start: line.range_of(value).start, text: value });
            } else if definition.main == definition.name {
                body.splice(0..0, flow_entries(line));
                main = body.iter().copied().find(|entry| value_of(*entry, "type").is_some());
            }
            Some(Found { section, declaration: Declaration { name: name.into(), name_span, span }, body, main })
        });
        found.collect()
    }

    fn entry(&self, keys: [&str; 2], range: Range<usize>, kind: NodeKind) -> Entry<Node> {
        let span = self.cleaned.span(range);
        Entry { key: keys[usize::from(!self.is_hot)].into(), key_span: span, value: Node { span, kind } }
    }

    /// The version, the parameters and the resources' types, as a tree that the ordinary reader takes.
    fn skeleton(&self, version: Option<Line>, found: &[Found]) -> Node {
        let written = |keys: [&str; 2], line: Option<Line>| {
            let text = unquoted(line?.entry()?.1);
            Some(self.entry(keys, line?.range_of(text), NodeKind::Scalar(text.into())))
        };
        let section = |section: Section, keys: [&str; 2]| {
            let entries = found.iter().filter(|found| found.section == section).map(|found| {
                let mut entries = Vec::from_iter(written(["type", "Type"], found.main));
                if section == Section::Parameters {
                    entries.extend(self.parameter_entries(found));
                }
                let Declaration { name, name_span, span } = &found.declaration;
                Entry {
                    key: name.clone(),
                    key_span: *name_span,
                    value: Node { span: *span, kind: NodeKind::Map(entries.into()) },
                }
            });
            self.entry(keys, 0..0, NodeKind::Map(entries.collect()))
        };
        let version = version.and_then(|line| written([line.key()?; 2], version));
        let sections = [
            section(Section::Parameters, ["parameters", "Parameters"]),
            section(Section::Resources, ["resources", "Resources"]),
        ];
        Node {
            span: self.cleaned.span(0..self.cleaned.text.len()),
            kind: NodeKind::Map(version.into_iter().chain(sections).collect()),
        }
    }

    /// A default has a place, so that a hidden one can be masked in excerpts and links, but never a value.
    fn parameter_entries(&self, found: &Found) -> impl Iterator<Item = Entry<Node>> {
        let flags = found.blocks("hidden").chain(found.blocks("no_echo")).filter_map(|block| block[0].entry());
        let hidden = flags.map(|(_, flag)| unquoted(flag)).any(|flag| !flag.eq_ignore_ascii_case("false"));
        let default = found.body.iter().enumerate().find_map(|(index, line)| {
            let start = line.range_of(value_of(*line, "default")?).start;
            let is_keyword = |line: &&Line| line.key().is_some_and(|key| Section::Parameters.has_keyword(key));
            let last = found.body[index + 1..].iter().take_while(|line| !is_keyword(line)).last().unwrap_or(line);
            Some(self.entry(["default", "Default"], start..last.range().end, NodeKind::Scalar(unknown())))
        });
        let description = found.block("description").map(|block| {
            let first = block[0].entry().map(|(_, text)| text).filter(|text| !text.starts_with(['|', '>']));
            let text: Vec<&str> = first.into_iter().chain(block[1..].iter().map(|line| line.content())).collect();
            self.entry(["description", "Description"], block[0].range(), NodeKind::Scalar(text.join(" ").trim().into()))
        });
        let hidden = self.entry(["hidden", "NoEcho"], 0..0, NodeKind::Scalar(hidden.into()));
        [default, description, Some(hidden)].into_iter().flatten()
    }

    fn fill(&self, template: &mut Template, found: &[Found]) {
        let of = |section: Section| found.iter().filter(move |found| found.section == section);
        for Found { declaration, .. } in of(Section::Conditions) {
            let expr = Expr::literal(declaration.span, unknown());
            template.conditions.insert(declaration.name.clone(), Condition { declaration: declaration.clone(), expr });
        }
        for found in of(Section::Conditions) {
            let expr = self.unknown_value(template, found, &found.body);
            template.conditions[&found.declaration.name].expr = expr;
        }
        for found in of(Section::Resources) {
            let properties = self.unknown_value(template, found, &found.body);
            let fields = [
                Some((Field::DependsOn, self.prerequisites(template, found))),
                self.condition(template, found).map(|condition| (Field::Condition, condition)),
                Some((Field::Properties, properties)),
            ];
            let Some(resource) = template.resources.get_mut(&found.declaration.name) else { continue };
            resource.fields = fields.into_iter().flatten().collect();
        }
        for found in of(Section::Outputs) {
            let value = self.unknown_value(template, found, &found.body);
            let condition = self.condition(template, found);
            let output =
                Output { declaration: found.declaration.clone(), description: None, value, condition, export: None };
            template.outputs.insert(found.declaration.name.clone(), output);
        }
        template.collect_references();
    }

    fn prerequisites(&self, template: &Template, found: &Found) -> Expr {
        let lines = found.blocks("depends_on").flatten();
        let names = lines.flat_map(|line| words(line.text).map(|word| (word, line.range_of(word))));
        let declared = names.filter(|(name, _)| template.resources.contains_key(*name));
        let literals = declared.map(|(name, range)| Expr::literal(self.cleaned.span(range), name.into()));
        Expr::list(found.declaration.span, literals.collect())
    }

    fn condition(&self, template: &Template, found: &Found) -> Option<Expr> {
        found.body.iter().enumerate().find_map(|(index, line)| {
            let name = unquoted(value_of(*line, "condition")?);
            let span = self.cleaned.span(line.range_of(name));
            if template.conditions.contains_key(name) {
                return Some(call(Function::Condition, "condition", span, Expr::literal(span, name.into())));
            }
            // A policy's statement has a `Condition` too, but without a function.
            let first = words(name).chain(found.body.get(index + 1).and_then(|next| next.key())).next()?;
            (self.is_hot && Section::Conditions.has_keyword(first)).then(|| Expr::literal(span, unknown()))
        })
    }

    fn unknown_value(&self, template: &Template, found: &Found, lines: &[Line]) -> Expr {
        let is_condition = found.section == Section::Conditions;
        let is_guard = |line: &Line| !is_condition && line.key().is_some_and(|key| is(key, "condition"));
        let lines: Vec<Line> = lines.iter().copied().filter(|line| !is_guard(line)).collect();
        let read = uses(&lines, is_condition)
            .into_iter()
            .filter(|used| !is_condition || *used.name != *found.declaration.name);
        let span = found.declaration.span;
        let arguments = read.filter_map(|used| self.reference(template, used)).chain([Expr::literal(span, unknown())]);
        call(Function::External, "not recovered", span, Expr::list(span, arguments.collect()))
    }

    fn reference(&self, template: &Template, Use { function, name, range }: Use) -> Option<Expr> {
        let name = match name.split_once('.') {
            Some((resource, _)) if function == Function::GetAttr && !self.is_hot => resource,
            _ => name,
        };
        let is_resource = template.resources.contains_key(name);
        let is_parameter = template.parameters.contains_key(name);
        let (function, spellings) = match function {
            Function::GetAttr if is_resource => (function, ["get_attr", "Fn::GetAtt"]),
            Function::GetResource | Function::ParameterRef if is_resource => {
                (Function::GetResource, ["get_resource", "Ref"])
            }
            Function::GetParam | Function::ParameterRef if is_parameter => (function, ["get_param", "Ref"]),
            Function::Condition if template.conditions.contains_key(name) => (function, ["condition", "Condition"]),
            _ => return None,
        };
        let span = self.cleaned.span(range.start..range.start + name.len());
        let mut arguments = Expr::literal(span, name.into());
        if function == Function::GetAttr {
            arguments = Expr::list(span, [arguments, Expr::literal(span, unknown())].into());
        }
        Some(call(function, spellings[usize::from(!self.is_hot)], span, arguments))
    }
}
