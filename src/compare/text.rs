//! A comparison for a terminal, or as Markdown for a pull request comment.

use super::model::{Changes, Comparison, Detail, Effect, Entry, Instances, KINDS, sign, title};
use crate::export::harmless;
use crate::scene::Change;

/// GitHub refuses a comment of more than 65,536 characters.
const COMMENT_BYTES: usize = 60_000;
const MOST_NAMES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    Markdown,
}

/// `labels` name the old and the new version.
pub fn text(comparison: &Comparison, labels: [&str; 2], style: Style) -> String {
    let mut writer = Writer { style, text: String::new() };
    let [old, new] = labels.map(|label| writer.code(label));
    writer.heading(3, &if old == new { format!("Changes in {new}") } else { format!("Changes from {old} to {new}") });
    writer.totals(comparison);
    if let Some(warning) = comparison.warning() {
        writer.paragraph(&writer.strong(&warning));
    }
    comparison.notices.iter().for_each(|notice| writer.paragraph(notice));
    comparison.stacks.iter().for_each(|stack| writer.stack(stack));
    let mut text = writer.text;
    if style == Style::Markdown && text.len() > COMMENT_BYTES {
        text.truncate(text[..text.floor_char_boundary(COMMENT_BYTES)].rfind('\n').unwrap_or_default());
        text += "\n\nThe rest does not fit in a comment. `heatscope diff` lists every change.\n";
    }
    text
}

struct Writer {
    style: Style,
    text: String,
}

impl Writer {
    /// The one way in which text from a template is written. In Markdown, nothing in a code span is markup.
    fn code(&self, text: &str) -> String {
        let text: String = text.chars().map(harmless).collect();
        if self.style == Style::Plain {
            return text;
        }
        let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or_default();
        let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 || text.is_empty() { " " } else { "" });
        format!("{fence}{gap}{text}{gap}{fence}")
    }

    fn names(&self, names: &[String]) -> String {
        let shown: Vec<String> = names.iter().take(MOST_NAMES).map(|name| self.code(name)).collect();
        let more =
            if names.len() > MOST_NAMES { format!(" and {} more", names.len() - MOST_NAMES) } else { String::new() };
        shown.join(", ") + &more
    }

    fn strong(&self, text: &str) -> String {
        if self.style == Style::Markdown { format!("**{text}**") } else { text.into() }
    }

    fn paragraph(&mut self, text: &str) {
        self.text.extend([if self.text.is_empty() { "" } else { "\n" }, text, "\n"]);
    }

    fn heading(&mut self, level: usize, text: &str) {
        match self.style {
            Style::Plain => self.paragraph(text),
            Style::Markdown => self.paragraph(&format!("{} {text}", "#".repeat(level))),
        }
    }

    fn section(&mut self, title: &str) {
        self.paragraph(&self.strong(title));
        self.text += if self.style == Style::Markdown { "\n" } else { "" };
    }

    fn item(&mut self, change: Change, text: &str) {
        let word = match change {
            Change::Added => "Added",
            Change::Removed => "Removed",
            Change::Changed => "Changed",
        };
        self.text += &match self.style {
            Style::Plain => format!("  {} {text}\n", sign(change).replace('−', "-")),
            Style::Markdown => format!("- {word}: {text}\n"),
        };
    }

    fn sub_item(&mut self, text: &str) {
        self.text.extend([if self.style == Style::Plain { "      " } else { "  - " }, text, "\n"]);
    }

    fn totals(&mut self, comparison: &Comparison) {
        let totals = comparison.totals();
        if totals.is_empty() {
            return self.paragraph(if comparison.notices.is_empty() {
                "No change in meaning."
            } else {
                "No change was found."
            });
        }
        let rows = totals.iter().map(|(title, counts)| {
            let [added, removed, changed] =
                counts.map(|count| if count > 0 { count.to_string() } else { String::new() });
            match self.style {
                Style::Plain => format!("\n  {title:<10} {added:>7} {removed:>8} {changed:>8}").trim_end().to_owned(),
                Style::Markdown => format!("\n| {title} | {added} | {removed} | {changed} |"),
            }
        });
        let head = match self.style {
            Style::Plain => "               added  removed  changed",
            Style::Markdown => "| | Added | Removed | Changed |\n|---|--:|--:|--:|",
        };
        self.paragraph(&[head.to_owned()].into_iter().chain(rows).collect::<String>());
    }

    fn stack(&mut self, Instances { paths, changes }: &Instances) {
        if !paths[0].is_empty() {
            let paths: Vec<String> = paths.iter().map(|path| path.join("/")).collect();
            self.heading(4, &format!("Inside {}", self.names(&paths)));
        }
        for kind in KINDS {
            let entries = changes.of_kind(kind);
            if !entries.is_empty() {
                self.section(title(kind));
                entries.iter().for_each(|entry| self.entry(entry));
            }
        }
        self.order(changes);
    }

    fn effect(&self, effect: Option<Effect>) -> String {
        effect.map(|effect| format!(" [{}]", self.strong(effect.text()))).unwrap_or_default()
    }

    fn entry(&mut self, entry: &Entry) {
        let caption =
            if entry.caption.is_empty() { String::new() } else { format!(" ({})", self.code(&entry.caption)) };
        self.item(entry.change, &format!("{}{caption}{}", self.names(&entry.names), self.effect(entry.effect)));
        for detail in &entry.details {
            // With one detail, the cause of the entry's effect is plain.
            self.sub_item(&(self.detail(detail) + &self.effect(detail.effect.filter(|_| entry.details.len() > 1))));
        }
        if !entry.also_replaces.is_empty() {
            self.sub_item(&format!("its new id also replaces {}", self.names(&entry.also_replaces)));
        }
    }

    fn detail(&self, Detail { path, before, after, remark, .. }: &Detail) -> String {
        let (path, remark) = (self.code(path), remark.map(|remark| remark.text()));
        let sides = match [before, after].map(|side| side.as_deref().map(|text| self.code(text))) {
            [Some(before), Some(after)] if before == after => format!("changed, shown as {after}"),
            [Some(before), Some(after)] => format!("{before} → {after}"),
            [Some(before), None] => format!("removed {before}"),
            [None, Some(after)] => format!("added {after}"),
            [None, None] => return format!("{path}: {}", remark.unwrap_or_default()),
        };
        format!("{path}: {sides}{}", aside(remark))
    }

    fn order(&mut self, changes: &Changes) {
        if !changes.edges.is_empty() {
            self.section("Edges");
        }
        for edge in &changes.edges {
            let (dependent, prerequisite) = (self.code(&edge.dependent), self.code(&edge.prerequisite));
            self.item(edge.change, &format!("{dependent} {} {prerequisite}{}", edge.verb(), aside(edge.remark())));
        }
        if !changes.moves.is_empty() {
            self.section("Creation order");
        }
        for moved in &changes.moves {
            let [before, after] = moved.waves;
            self.item(Change::Changed, &format!("{} moves from wave {before} to wave {after}", self.code(&moved.name)));
        }
    }
}

fn aside(remark: Option<&str>) -> String {
    remark.map(|remark| format!(" ({remark})")).unwrap_or_default()
}
