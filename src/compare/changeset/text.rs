//! A changeset for a terminal, or as one pull request comment: first what a reviewer must not miss, then the details.

use super::{Changeset, Reached};
use crate::compare::model::{DRASTIC_EFFECTS, DataLoss, Effect, Problem};
use crate::compare::text::{COMMENT_BYTES, MOST_AFFECTED, Style, Writer};
use crate::scene::Change;
use crate::scene::text::count;
use crate::source::{HashMap, HashSet};
use crate::trace::Kind;

/// Items in each list of the summary.
const MOST_ITEMS: usize = 30;
const MOST_PICTURES: usize = 5;
/// Each of the summary's five parts may take this much of a comment.
const SUMMARY_PART_BYTES: usize = 9_000;
/// In less than this, a deployment's details would say little.
const LEAST_DETAIL_BYTES: usize = 5_000;
/// Of those, what a picture must leave for the text.
const SPARE_BYTES: usize = 1_000;

impl Changeset {
    pub fn text(&self, style: Style) -> String {
        let mut writer = Writer::new(style);
        let [old, new] = self.labels.each_ref().map(|label| writer.code(label));
        writer.heading(3, &format!("Changes from {old} to {new}"));
        for write in [Self::losses, Self::effects, Self::problems, Self::not_compared, Self::coverage] {
            let mut part = Writer::new(style);
            write(self, &mut part);
            if !part.text.is_empty() {
                writer.paragraph(part.cut_to(SUMMARY_PART_BYTES).trim_end());
            }
        }
        let details = self.details(style);
        let mut room = COMMENT_BYTES.saturating_sub(writer.text.len());
        let share = fair_share(details.iter().map(|part| part.text.len()).collect(), room).max(LEAST_DETAIL_BYTES);
        let mut left = details.len();
        for part in details {
            let text = part.cut_to(share);
            if style == Style::Markdown && text.len() > room {
                let rest = count(left, "more deployment");
                writer.paragraph(&format!("The details of {rest} do not fit in a comment. `--format text` has them."));
                break;
            }
            room = room.saturating_sub(text.len());
            left -= 1;
            writer.paragraph(text.trim_end());
        }
        writer.text
    }

    /// Those that lose data come first, then those that lose resources.
    fn worst_first(&self) -> Vec<&Reached> {
        let mut deployments = Vec::from_iter(&self.deployments);
        deployments.sort_by_cached_key(|reached| {
            let comparison = &reached.comparison;
            let loss: Option<DataLoss> = comparison.losses().first().map(|loss| loss.certainty);
            std::cmp::Reverse((loss, is_drastic(reached), reached.has_new_errors(), comparison.review.has_changes()))
        });
        deployments
    }

    fn losses(&self, writer: &mut Writer) {
        let mut lines = Vec::new();
        for reached in self.worst_first() {
            for warning in reached.comparison.loss_warnings(&|name| writer.code(name)) {
                lines.push(format!("{}: {}", subject(writer, reached), writer.strong(&warning)));
            }
        }
        list(writer, "Data loss", &lines);
    }

    fn effects(&self, writer: &mut Writer) {
        let mut lines = Vec::new();
        for reached in self.worst_first().into_iter().filter(|reached| is_drastic(reached)) {
            writer.look_at(&reached.comparison);
            let mut effects = DRASTIC_EFFECTS;
            effects.sort_by_key(|effect| *effect != Effect::Deleted);
            let mut said = Vec::new();
            for effect in effects {
                let paths = reached.comparison.with_effect(effect);
                if !paths.is_empty() {
                    said.push(format!(
                        "{} {}",
                        writer.strong(&format!("{}:", effect.text())),
                        writer.names(&paths, MOST_AFFECTED)
                    ));
                }
            }
            lines.push(format!("{}: {}", subject(writer, reached), said.join("; ")));
        }
        list(writer, "Deleted, replaced or refused", &lines);
    }

    /// Deployments share files, whose problems are told once.
    fn problems(&self, writer: &mut Writer) {
        let mut seen = HashSet::default();
        let mut problems: Vec<Problem> = Vec::new();
        for problem in self.deployments.iter().flat_map(Reached::new_problems) {
            if seen.insert((&problem.file, problem.line, &problem.message)) {
                problems.push(problem.clone());
            }
        }
        problems.sort_by_key(|problem| problem.severity);
        writer.problems(&problems);
    }

    fn not_compared(&self, writer: &mut Writer) {
        let mut lines = Vec::new();
        for reached in &self.deployments {
            if let Some(failure) = &reached.failure {
                lines.push(format!("{}: {}", writer.code(&reached.name), writer.code(&failure.replace('`', "'"))));
            }
        }
        lines.extend(self.skipped.iter().map(|file| format!("{} {}", writer.code(&file.path), file.reason)));
        list(writer, "Not compared", &lines);
    }

    fn coverage(&self, writer: &mut Writer) {
        if !self.deployments.is_empty() {
            writer.paragraph(&format!("The change reaches {}.", count(self.deployments.len(), "deployment")));
        } else if self.skipped.is_empty() && self.other_files.is_empty() {
            writer.paragraph("No file differs.");
        } else {
            writer.paragraph("No deployment was compared.");
        }
        let unchanged = self.deployments.iter().filter(|reached| reached.is_unchanged());
        let names = Vec::from_iter(unchanged.map(|reached| reached.name.clone()));
        if !names.is_empty() {
            writer.paragraph(&format!("No change in meaning: {}.", writer.names(&names, MOST_AFFECTED)));
        }
        let partial = self.deployments.iter().filter(|reached| reached.may_do_more());
        let names = Vec::from_iter(partial.map(|reached| reached.name.clone()));
        if !names.is_empty() {
            let names = writer.names(&names, MOST_AFFECTED);
            writer.paragraph(&format!("An update may do more than is listed, for the reasons under {names}."));
        }
        if !self.other_files.is_empty() {
            let files = count(self.other_files.len(), "other changed file");
            writer.paragraph(&format!("Not looked at: {files}, {}.", writer.names(&self.other_files, 3)));
        }
    }

    fn details(&self, style: Style) -> Vec<Writer> {
        let mut parts = Vec::new();
        let mut first_with = HashMap::<String, &str>::default();
        let mut pictures = 0;
        for reached in self.worst_first() {
            if reached.failure.is_some() || reached.is_unchanged() {
                continue;
            }
            let mut part = Writer::new(style);
            part.heading(4, &title(&part, reached));
            let changes = changes(style, reached);
            match first_with.get(&changes) {
                Some(first) if reached.comparison.review.has_changes() && reached.change == Change::Changed => {
                    part.paragraph(&format!("The same changes as in {}.", part.code(first)));
                }
                _ => {
                    if let Some(picture) = &reached.picture
                        && pictures < MOST_PICTURES
                        && picture.len() < LEAST_DETAIL_BYTES - SPARE_BYTES
                    {
                        pictures += 1;
                        part.paragraph(&format!("```mermaid\n{picture}```"));
                    }
                    part.paragraph(changes.trim_end());
                    first_with.insert(changes, &reached.name);
                }
            }
            parts.push(part);
        }
        parts
    }
}

/// What Heat replaces on every update counts only if there is something to update.
fn is_drastic(reached: &Reached) -> bool {
    reached.comparison.review.has_changes() && reached.comparison.warning().is_some()
}

/// Removing a template deletes nothing until someone deletes its stack.
fn subject(writer: &Writer, reached: &Reached) -> String {
    let name = writer.code(&reached.name);
    if reached.change == Change::Removed { format!("{name}, if its stack is removed with it") } else { name }
}

fn title(writer: &Writer, reached: &Reached) -> String {
    let mut title = writer.code(&reached.name);
    if reached.change != Change::Changed {
        title += &format!(" is {}", reached.change.name());
    }
    if let Some(old_name) = &reached.old_name {
        title += &format!(", which was {}", writer.code(old_name));
    }
    if reached.is_part {
        title += " (a nested template, compared on its own)";
    }
    title
}

fn changes(style: Style, reached: &Reached) -> String {
    let comparison = &reached.comparison;
    let mut writer = Writer::new(style);
    writer.look_at(comparison);
    if reached.change == Change::Changed {
        writer.no_change(comparison);
    } else {
        let outermost = comparison.stacks.iter().filter(|stacks| stacks.paths[0].is_empty());
        let entries = outermost.flat_map(|stacks| &stacks.changes.entries);
        let resources = entries.filter(|entry| entry.kind == Some(Kind::Resource));
        let names = Vec::from_iter(resources.flat_map(|entry| entry.names.clone()));
        let verb = if reached.change == Change::Added { "has" } else { "had" };
        let listed = if names.is_empty() { String::new() } else { format!(": {}", writer.names(&names, MOST_ITEMS)) };
        writer.paragraph(&format!("It {verb} {}{listed}.", count(names.len(), "resource")));
    }
    for notice in &comparison.notices {
        writer.paragraph(notice);
    }
    if reached.change == Change::Changed {
        match &comparison.review.sections[..] {
            // The heading has named the file already.
            [only] if only.file == reached.name && comparison.review.others.is_empty() => {
                writer.text += if writer.text.is_empty() { "" } else { "\n" };
                writer.causes(only);
            }
            _ => writer.review(&comparison.review),
        }
        let gone = comparison.problems.iter().filter(|problem| problem.change == Change::Removed);
        writer.problems(&Vec::from_iter(gone.cloned()));
    }
    writer.text
}

fn list(writer: &mut Writer, title: &str, lines: &[String]) {
    if lines.is_empty() {
        return;
    }
    writer.section(title);
    let shown = lines.len().min(writer.most(MOST_ITEMS));
    for line in &lines[..shown] {
        writer.line(0, None, line);
    }
    writer.rest(0, lines.len() - shown, "more line");
}

/// The most that each part may take, if the short ones keep their length and all are to fit.
fn fair_share(mut lengths: Vec<usize>, mut room: usize) -> usize {
    lengths.sort_unstable();
    for (done, length) in lengths.iter().enumerate() {
        let share = room / (lengths.len() - done);
        if *length > share {
            return share;
        }
        room -= length;
    }
    usize::MAX
}
