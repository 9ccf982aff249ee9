//! A comparison for a terminal, or as Markdown for a pull request comment.

use super::model::{Comparison, DRASTIC_EFFECTS, Detail, Effect, Entry, Problem, sign};
use super::review::{Cause, Consequence, Origin, Review, Section};
use super::when::Piece;
use crate::dialect::Dialect;
use crate::export::{code_span, harmless};
use crate::scene::Change;
use crate::scene::text::count;

/// GitHub refuses a comment of more than 65,536 characters.
pub(super) const COMMENT_BYTES: usize = 60_000;
/// Names in the summary, and in one line of the list.
pub(super) const MOST_AFFECTED: usize = 8;
const MOST_NAMES: usize = 3;
/// Consequences of one cause that are shown without being asked for, and details of each.
const OPEN_CONSEQUENCES: usize = 5;
const OPEN_DETAILS: usize = 3;
/// Consequences of one cause in a comment, so that a busy one leaves room for the others.
const FOLDED_CONSEQUENCES: usize = 30;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    /// Plain, with nothing folded away.
    Full,
    Markdown,
}

/// `labels` name the old and the new version.
pub fn text(comparison: &Comparison, labels: [&str; 2], style: Style) -> String {
    let mut writer = Writer::new(style);
    writer.look_at(comparison);
    let [old, new] = labels.map(|label| writer.code(label));
    writer.heading(3, &if old == new { format!("Changes in {new}") } else { format!("Changes from {old} to {new}") });
    writer.summary(comparison);
    // A comment may be cut at its end.
    if style == Style::Markdown {
        writer.problems(&comparison.problems);
    }
    writer.review(&comparison.review);
    if style != Style::Markdown {
        writer.problems(&comparison.problems);
    }
    writer.cut_to(COMMENT_BYTES)
}

pub(super) struct Writer {
    style: Style,
    dialect: Dialect,
    titles: super::Titles,
    pub text: String,
}

impl Writer {
    pub fn new(style: Style) -> Self {
        Self { style, dialect: Dialect::default(), titles: super::Titles::default(), text: String::new() }
    }

    /// Takes up the words and names that a comparison is to be told in.
    pub fn look_at(&mut self, comparison: &Comparison) {
        self.dialect = comparison.dialect;
        self.titles.clone_from(&comparison.titles);
    }

    /// Only Markdown is ever cut.
    pub fn cut_to(self, bytes: usize) -> String {
        const NOTE: &str = "\n\nThe rest does not fit in a comment. `heatscope diff --all` lists every change.\n";
        if self.style != Style::Markdown || self.text.len() <= bytes {
            return self.text;
        }
        // A line that starts an item is outside any fold or picture. So is an empty one before the first item.
        let kept = &self.text[..self.text.floor_char_boundary(bytes - NOTE.len())];
        kept[..kept.rfind("\n- ").or(kept.rfind("\n\n")).unwrap_or_default()].trim_end().to_owned() + NOTE
    }

    pub fn review(&mut self, review: &Review) {
        for section in &review.sections {
            match section.origin.title() {
                Some(title) => self.section(title),
                None => self.section(&self.code(&section.file)),
            }
            self.causes(section);
        }
        if !review.others.is_empty() {
            self.section(if review.sections.is_empty() { "Changes" } else { "Other changes" });
            for other in &review.others {
                self.consequence(0, other, usize::MAX);
            }
        }
    }

    /// The one way in which text from a template is written.
    pub fn code(&self, text: &str) -> String {
        if self.style == Style::Markdown { code_span(text) } else { text.chars().map(harmless).collect() }
    }

    pub fn names(&self, names: &[String], most: usize) -> String {
        let shown: Vec<String> =
            names.iter().take(self.most(most)).map(|name| self.code(&self.titles.of_path(name))).collect();
        let more =
            if names.len() > shown.len() { format!(" and {} more", names.len() - shown.len()) } else { String::new() };
        shown.join(", ") + &more
    }

    pub fn strong(&self, text: &str) -> String {
        if self.style == Style::Markdown { format!("**{text}**") } else { text.into() }
    }

    pub fn paragraph(&mut self, text: &str) {
        self.text.extend([if self.text.is_empty() { "" } else { "\n" }, text, "\n"]);
    }

    pub fn heading(&mut self, level: usize, text: &str) {
        match self.style {
            Style::Plain | Style::Full => self.paragraph(text),
            Style::Markdown => self.paragraph(&format!("{} {text}", "#".repeat(level))),
        }
    }

    pub fn section(&mut self, title: &str) {
        self.paragraph(&self.strong(title));
        self.text += if self.style == Style::Markdown { "\n" } else { "" };
    }

    pub fn most(&self, limit: usize) -> usize {
        if self.style == Style::Full { usize::MAX } else { limit }
    }

    /// At depth 0, a cause; at depth 1, one of its details or consequences.
    pub fn line(&mut self, depth: usize, change: Option<Change>, text: &str) {
        self.text += &match (self.style, change) {
            (Style::Markdown, _) => {
                let word = match change {
                    Some(Change::Added) => "Added: ",
                    Some(Change::Removed) => "Removed: ",
                    Some(Change::Changed) => "Changed: ",
                    None => "",
                };
                format!("{}- {word}{text}\n", "  ".repeat(depth))
            }
            (_, Some(change)) => format!("  {}{} {text}\n", "    ".repeat(depth), sign(change).replace('−', "-")),
            (_, None) => format!("  {}{text}\n", "    ".repeat(depth)),
        };
    }

    fn sentence(&self, pieces: &[Piece]) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Words(words) => words.clone(),
            Piece::Code(text) => self.code(&self.titles.of_path(text)),
        };
        pieces.iter().map(piece).collect()
    }

    /// Says so, if nothing differs.
    pub fn no_change(&mut self, comparison: &Comparison) {
        if !comparison.review.has_changes() {
            let is_whole = comparison.notices.is_empty();
            self.paragraph(if is_whole {
                "No change in meaning."
            } else {
                "No change was found in what could be compared."
            });
        }
    }

    fn summary(&mut self, comparison: &Comparison) {
        for warning in comparison.loss_warnings(&|name| self.code(name)) {
            self.paragraph(&self.strong(&warning));
        }
        self.no_change(comparison);
        if let Some(warning) = comparison.warning() {
            self.section(&warning);
            for effect in DRASTIC_EFFECTS {
                let paths = comparison.with_effect(effect);
                if !paths.is_empty() {
                    self.line(0, None, &format!("{}: {}", effect.text(), self.names(&paths, MOST_AFFECTED)));
                }
            }
        }
        for sentence in comparison.problems_in_words().iter().chain(&comparison.notices) {
            self.paragraph(sentence);
        }
    }

    pub fn problems(&mut self, problems: &[Problem]) {
        for (change, title) in [(Change::Added, "New problems"), (Change::Removed, "Problems that are gone")] {
            let own: Vec<&Problem> = problems.iter().filter(|problem| problem.change == change).collect();
            if own.is_empty() {
                continue;
            }
            self.section(title);
            let shown = own.len().min(self.most(FOLDED_CONSEQUENCES));
            for Problem { severity, code, message, file, line, others, .. } in &own[..shown] {
                let place = self.code(&format!("{file}:{line}"));
                let more = if *others > 0 { format!(" and {}", count(*others, "more place")) } else { String::new() };
                // In a code span, the backticks around names would only be in the way.
                let message = if self.style == Style::Markdown { message.replace('`', "'") } else { message.clone() };
                self.line(0, None, &format!("{} ({code}) at {place}{more}: {}", severity.name(), self.code(&message)));
            }
            self.rest(0, own.len() - shown, "more problem");
        }
    }

    pub fn rest(&mut self, depth: usize, number: usize, noun: &str) {
        if number > 0 {
            self.line(depth, None, &format!("and {}, which {} lists", count(number, noun), self.code("--all")));
        }
    }

    pub fn causes(&mut self, Section { origin, causes, .. }: &Section) {
        for Cause { entry, stack, when, order, consequences } in causes {
            let name = match (origin, stack) {
                (Origin::AnyUpdate, Some(stack)) => super::model::path_of(stack, &entry.names[0]),
                _ => entry.names[0].clone(),
            };
            self.entry(0, &[name], entry, usize::MAX);
            for sentence in order.iter().chain([when]).filter(|sentence| !sentence.is_empty()) {
                self.line(1, None, &self.sentence(sentence));
            }
            self.consequences(consequences);
        }
    }

    fn consequences(&mut self, consequences: &[Consequence]) {
        if consequences.is_empty() {
            return;
        }
        let number = |part: &[Consequence]| part.iter().map(|consequence| consequence.paths.len()).sum::<usize>();
        let title = format!("leads to {}", count(number(consequences), "change"));
        let is_folded = self.style == Style::Markdown && consequences.len() > OPEN_CONSEQUENCES;
        let most = if is_folded { FOLDED_CONSEQUENCES } else { self.most(OPEN_CONSEQUENCES) };
        let (shown, rest) = consequences.split_at(consequences.len().min(most));
        if is_folded {
            self.line(1, None, &format!("<details><summary>{title}</summary>\n"));
        } else {
            self.line(1, None, &format!("{title}:"));
        }
        for consequence in shown {
            self.consequence(2, consequence, self.most(OPEN_DETAILS));
        }
        self.rest(2, number(rest), "more change");
        if is_folded {
            self.text += "\n    </details>\n";
        }
    }

    fn consequence(
        &mut self,
        depth: usize,
        Consequence { paths, entry, sentence, .. }: &Consequence,
        most_details: usize,
    ) {
        if sentence.is_empty() {
            return self.entry(depth, paths, entry, most_details);
        }
        self.line(depth, Some(entry.change), &format!("{} {}", self.names(paths, MOST_NAMES), self.sentence(sentence)));
    }

    fn effect(&self, effect: &str) -> String {
        if effect.is_empty() { String::new() } else { format!(" [{}]", self.strong(effect)) }
    }

    fn entry(&mut self, depth: usize, names: &[String], entry: &Entry, most_details: usize) {
        let kind = entry.kind_word().map(|word| format!("{word} ")).unwrap_or_default();
        let caption =
            if entry.caption.is_empty() { String::new() } else { format!(" ({})", self.code(&entry.caption)) };
        self.line(
            depth,
            Some(entry.change),
            &format!("{kind}{}{caption}{}", self.names(names, MOST_NAMES), self.effect(&entry.effect_text())),
        );
        let mut details = Vec::from_iter(&entry.details);
        if details.len() > most_details {
            details.sort_by_key(|detail| std::cmp::Reverse(detail.effect));
        }
        for detail in details.iter().take(most_details) {
            // With one detail, the cause of the entry's effect is plain.
            let effect = if details.len() > 1 { detail.effect } else { None };
            self.line(depth + 1, None, &(self.detail(detail) + &self.effect(effect.map_or("", Effect::text))));
        }
        self.rest(depth + 1, details.len().saturating_sub(most_details), "more difference");
    }

    fn detail(&self, detail: &Detail) -> String {
        let path = self.code(&detail.label(self.dialect));
        let remark = detail.remark.map(|remark| remark.text());
        let sides = match [&detail.before, &detail.after].map(|side| side.as_deref().map(|text| self.code(text))) {
            [Some(before), Some(after)] if before == after => format!("changed, shown as {after}"),
            [Some(before), Some(after)] => format!("{before} → {after}"),
            [Some(before), None] => format!("removed {before}"),
            [None, Some(after)] => format!("added {after}"),
            [None, None] => return format!("{path}: {}", remark.unwrap_or_default()),
        };
        format!("{path}: {sides}{}", aside(remark))
    }
}

fn aside(remark: Option<&str>) -> String {
    remark.map(|remark| format!(" ({remark})")).unwrap_or_default()
}
