//! A comparison as the rows of the Changes panel: each cause, with what follows from it folded under it.

use super::{Role, Row};
use crate::compare::{Cause, Comparison, Consequence, Effect, Entry, Origin, Piece, Problem, Remark, Titles, path_of};
use crate::diagnostic::Severity;
use crate::dialect::Dialect;
use crate::scene::Change;
use crate::scene::text::count;
use crate::trace::Selection;

const MOST_NAMES: usize = 3;
/// A fold with no more consequences than this starts open.
const OPEN_CONSEQUENCES: usize = 3;

/// About `limit` rows, and whether there are more.
pub(super) fn rows(comparison: &Comparison, limit: usize) -> (Vec<Row>, bool) {
    let mut list = List { rows: Vec::new(), limit, has_more: false, dialect: comparison.dialect };
    list.problems("New problems", &comparison.problems, Change::Added);
    for section in &comparison.review.sections {
        list.rows.push(Row::new(Role::Heading, section.origin.title().unwrap_or(&section.file)));
        for cause in &section.causes {
            if list.rows.len() > limit {
                break;
            }
            list.cause(cause, section.origin);
        }
    }
    if !comparison.review.others.is_empty() {
        let title = if comparison.review.sections.is_empty() { "Changes" } else { "Other changes" };
        list.rows.push(Row::new(Role::Heading, title));
        for other in comparison.review.others.iter().take(limit) {
            add_consequence(other, list.dialect, &mut list.rows);
        }
    }
    list.problems("Problems that are gone", &comparison.problems, Change::Removed);
    let has_more = list.has_more || list.rows.len() > limit;
    list.rows.truncate(limit);
    name_constructs(&mut list.rows, &comparison.titles);
    (list.rows, has_more)
}

/// A row's effect is shown in red.
fn is_alarming(effect: &Effect) -> bool {
    *effect != Effect::Updated
}

fn name_constructs(rows: &mut [Row], titles: &Titles) {
    for row in rows {
        if let Role::Thing(_) = row.role {
            row.label = Vec::from_iter(row.label.split(", ").map(|path| titles.of_path(path))).join(", ");
        }
        name_constructs(&mut row.inner, titles);
    }
}

struct List {
    rows: Vec<Row>,
    limit: usize,
    has_more: bool,
    dialect: Dialect,
}

impl List {
    fn problems(&mut self, title: &str, problems: &[Problem], change: Change) {
        let own: Vec<&Problem> = problems.iter().filter(|problem| problem.change == change).collect();
        if !own.is_empty() {
            self.rows.push(Row::new(Role::Heading, title));
        }
        let mut notes = Vec::new();
        for Problem { severity, message, file, line, span, others, .. } in own {
            let more = if *others > 0 { format!(" and {}", count(*others, "more place")) } else { String::new() };
            let row = Row::new(Role::Problem(*severity, change), message);
            let rows = if *severity == Severity::Note { &mut notes } else { &mut self.rows };
            rows.push(Row { remark: format!("{file}:{line}{more}"), span: Some(*span), ..row });
        }
        // They would push the changes out of sight.
        if !notes.is_empty() {
            let fold = Row::new(Role::Fold { is_open: false }, &count(notes.len(), "note"));
            self.rows.push(Row { inner: notes, ..fold });
        }
    }

    fn cause(&mut self, Cause { entry, stack, when, order, consequences }: &Cause, origin: Origin) {
        let name = match (origin, stack) {
            (Origin::AnyUpdate, Some(stack)) => path_of(stack, &entry.names[0]),
            _ => entry.names[0].clone(),
        };
        add_entry(entry, &name, stack.as_deref(), self.dialect, &mut self.rows);
        for note in order.iter().chain([when]).filter(|note| !note.is_empty()) {
            self.rows.push(Row::new(Role::Note, &sentence(note)));
        }
        if consequences.is_empty() {
            return;
        }
        let mut inner = Vec::new();
        for consequence in consequences {
            if inner.len() >= self.limit / 4 {
                self.has_more = true;
                inner.push(Row::new(Role::Note, "“Show more” lists the rest."));
                break;
            }
            add_consequence(consequence, self.dialect, &mut inner);
        }
        let number = consequences.iter().map(|consequence| consequence.paths.len()).sum();
        let role = Role::Fold { is_open: consequences.len() <= OPEN_CONSEQUENCES };
        let worst = consequences.iter().filter_map(|consequence| consequence.entry.effect.filter(is_alarming)).max();
        let with_worst = consequences.iter().filter(|consequence| consequence.entry.effect == worst);
        let effect = match worst {
            Some(effect) => format!("{} {}", with_worst.map(|alike| alike.paths.len()).sum::<usize>(), effect.text()),
            None => String::new(),
        };
        self.rows.push(Row { inner, effect, ..Row::new(role, &format!("leads to {}", count(number, "change"))) });
    }
}

fn joined(names: &[String]) -> String {
    let shown = names[..names.len().min(MOST_NAMES)].join(", ");
    if names.len() > MOST_NAMES { format!("{shown} and {} more", names.len() - MOST_NAMES) } else { shown }
}

fn sentence(pieces: &[Piece]) -> String {
    pieces.iter().map(Piece::text).collect()
}

fn add_consequence(consequence: &Consequence, dialect: Dialect, rows: &mut Vec<Row>) {
    let first = rows.len();
    add_entry(&consequence.entry, &joined(&consequence.paths), Some(&consequence.stack), dialect, rows);
    if !consequence.sentence.is_empty() {
        rows[first].remark = sentence(&consequence.sentence);
    }
}

fn add_entry(entry: &Entry, label: &str, stack: Option<&[String]>, dialect: Dialect, rows: &mut Vec<Row>) {
    let selection = entry.kind.zip(stack).map(|(kind, stack)| Selection {
        kind,
        stack: stack.to_vec(),
        name: entry.names[0].clone(),
    });
    let effect = |effect: Option<Effect>| effect.filter(is_alarming).map_or("", Effect::text).to_owned();
    let in_place = entry.effect.filter(|effect| !is_alarming(effect)).map(Effect::text);
    let caption = (!entry.caption.is_empty()).then_some(entry.caption.as_str());
    rows.push(Row {
        remark: Vec::from_iter(entry.kind_word().into_iter().chain(caption).chain(in_place)).join(", "),
        effect: if in_place.is_some() { String::new() } else { entry.effect_text() },
        span: Some(entry.span),
        selection: selection.clone(),
        ..Row::new(Role::Thing(entry.change), label)
    });
    for detail in &entry.details {
        // The editor has no place for what only the old version has.
        let span = if entry.change == Change::Removed { None } else { detail.span.or(Some(entry.span)) };
        rows.push(Row {
            before: detail.before.clone(),
            after: detail.after.clone(),
            remark: detail.remark.map_or("", Remark::text).into(),
            effect: effect(if entry.details.len() > 1 { detail.effect } else { None }),
            span,
            selection: selection.clone(),
            ..Row::new(Role::Detail, &detail.label(dialect))
        });
    }
}
