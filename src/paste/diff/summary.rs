//! What a diff's hunks show on their own.

use std::ops::Range;

use super::{Damage, Hunk, Patch, Side};
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::VERSION_KEYS;
use crate::paste::lines::Line;
use crate::paste::outline::definitions::definitions;
use crate::paste::words::{Section, value_of};
use crate::source::{FileId, HashMap, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Adds,
    Removes,
    Touches,
}

#[derive(Debug, Default)]
pub struct Summary<'a> {
    /// In the order of the diff.
    pub names: Vec<Mention<'a>>,
    /// Hunks that change something whose name stands above the lines shown.
    pub unnamed: usize,
}

#[derive(Debug)]
pub struct Mention<'a> {
    pub edit: Edit,
    /// `None` if the lines shown do not tell.
    pub section: Option<Section>,
    pub name: &'a str,
    pub range: Range<usize>,
}

impl<'a> Summary<'a> {
    /// The names by edit and section, each group under a heading such as "adds 2 parameters".
    pub fn groups(&self) -> Vec<(String, Vec<&Mention<'a>>)> {
        let mut groups = Vec::new();
        for (edit, verb) in [(Edit::Adds, "adds"), (Edit::Removes, "removes"), (Edit::Touches, "touches")] {
            for section in Section::ALL.map(Some).into_iter().chain([None]) {
                let names: Vec<_> =
                    self.names.iter().filter(|name| name.edit == edit && name.section == section).collect();
                let noun = section.map_or("other name", Section::noun);
                let plural = if names.len() == 1 { "" } else { "s" };
                groups.extend((!names.is_empty()).then(|| (format!("{verb} {} {noun}{plural}", names.len()), names)));
            }
        }
        groups
    }

    fn add(&mut self, edit: Edit, section: Option<Section>, line: Line<'a>) {
        self.names.extend(line.key().map(|name| Mention { edit, section, name, range: line.range_of(name) }));
    }

    /// A name that is both removed and added has moved.
    fn merge_from(&mut self, first: usize) {
        let mut seen: HashMap<(Option<Section>, &str), usize> = HashMap::default();
        for mention in self.names.split_off(first) {
            let index = *seen.entry((mention.section, mention.name)).or_insert(self.names.len());
            match self.names.get_mut(index) {
                Some(earlier) if earlier.edit != mention.edit => earlier.edit = Edit::Touches,
                Some(_) => {}
                None => self.names.push(mention),
            }
        }
    }

    /// Without indentation a removed line looks like a list's item, so only additions are certain.
    fn read_flat(&mut self, hunk: &Hunk<'a>, section: &mut Option<Section>) {
        let lines = significant(hunk);
        let opens = |line: Line| line.opening_key().and_then(Section::named);
        for run in lines.chunk_by(|above, below| above.0 == below.0 && opens(above.1).or(opens(below.1)).is_none()) {
            *section = opens(run[0].1).or(*section);
            let added: Vec<Line> = run.iter().filter(|(side, _)| *side == Side::New).map(|(_, line)| *line).collect();
            for kind in Section::ALL {
                for definition in definitions(kind, &added) {
                    let is_described =
                        added.get(definition.name + 1).is_some_and(|next| value_of(*next, "description").is_some());
                    let is_typed_resource = added[definition.main].text.contains("::");
                    let belongs = match kind {
                        Section::Parameters => section.map_or(!is_typed_resource, |section| section == kind),
                        Section::Conditions => *section == Some(kind),
                        Section::Resources => {
                            *section != Some(Section::Parameters) || !added[definition.main].text.contains("AWS::")
                        }
                        Section::Outputs => *section == Some(kind) || is_described,
                    };
                    if belongs {
                        self.add(Edit::Adds, Some(kind), added[definition.name]);
                    }
                }
            }
        }
    }

    /// `depth` is the indentation of names.
    fn read_indented(&mut self, hunk: &Hunk<'a>, depth: usize) {
        let mut section = hunk.heading.and_then(Line::key).and_then(Section::named);
        let is_boundary = |line: Line| line.indentation() <= depth && line.key().is_some();
        for block in significant(hunk).chunk_by(|_, (_, below)| !is_boundary(*below)) {
            let (side, first) = block[0];
            let is_changed = block.iter().any(|(side, _)| *side != Side::Both);
            if !is_boundary(first) {
                self.unnamed += usize::from(is_changed);
            } else if first.indentation() < depth {
                section = first.key().and_then(Section::named);
                if is_changed && (first.has_key(VERSION_KEYS) || section.is_none()) {
                    self.add(Edit::Touches, None, first);
                }
            } else if is_changed {
                let lines: Vec<Line> = block.iter().map(|(_, line)| *line).collect();
                let looks_like =
                    |kind: &Section| definitions(*kind, &lines).first().is_some_and(|found| found.name == 0);
                let guess = || {
                    [Section::Resources, Section::Parameters, Section::Outputs, Section::Conditions]
                        .into_iter()
                        .find(looks_like)
                };
                let edit = match side {
                    Side::New => Edit::Adds,
                    Side::Old => Edit::Removes,
                    Side::Both => Edit::Touches,
                };
                self.add(edit, section.or_else(guess), first);
            }
        }
    }
}

fn significant<'a>(hunk: &Hunk<'a>) -> Vec<(Side, Line<'a>)> {
    hunk.lines.iter().copied().filter(|(_, line)| line.is_significant()).collect()
}

/// The indentation of names: that of the least indented one that shows what it is.
fn depth_of_names(hunks: &[Hunk]) -> usize {
    let lines: Vec<Line> = hunks.iter().flat_map(significant).map(|(_, line)| line).collect();
    let after_section = lines.windows(2).filter(|pair| {
        pair[0].opening_key().and_then(Section::named).is_some() && pair[1].indentation() > pair[0].indentation()
    });
    let typed = [Section::Resources, Section::Parameters].into_iter().flat_map(|kind| definitions(kind, &lines));
    let depths =
        after_section.map(|pair| pair[1].indentation()).chain(typed.map(|found| lines[found.name].indentation()));
    let is_json = lines.iter().any(|line| line.content().ends_with("\": {"));
    let keys = lines.iter().filter(|line| line.key().is_some()).map(|line| line.indentation());
    let usual = if is_json { 4 } else { 2 };
    let depth = depths.filter(|depth| *depth > 0).min().unwrap_or(usual);
    if depth > 2 * usual || (!is_json && keys.clone().any(|indentation| indentation == usual)) { usual } else { depth }
}

impl<'a> Patch<'a> {
    pub fn summary(&self) -> Summary<'a> {
        let mut summary = Summary::default();
        let is_template = |path: &str| {
            path.is_empty()
                || [".yaml", ".yml", ".json", ".template", ".txt", ".j2"].iter().any(|end| path.ends_with(end))
        };
        for file in self.files.iter().filter(|file| self.files.len() == 1 || is_template(file.path())) {
            let first = summary.names.len();
            let depth = depth_of_names(&file.hunks);
            let mut section = None;
            for hunk in &file.hunks {
                if self.damage.contains(&Damage::NoIndentation) {
                    section = hunk.heading.and_then(Line::key).and_then(Section::named).or(section);
                    summary.read_flat(hunk, &mut section);
                } else {
                    summary.read_indented(hunk, depth);
                }
            }
            summary.merge_from(first);
        }
        summary
    }

    /// What it is, and what to do about it.
    pub fn explanation(&self) -> (String, String) {
        match (self.damage(), &self.paths()[..]) {
            (Some(damage), _) => (damage, "Copy the raw diff, or compare the two versions of the file.".into()),
            (None, []) => (
                "This is a diff, not a template".into(),
                "Give the file that it changes, to compare the two versions.".into(),
            ),
            (None, paths) => (
                "This is a diff, not a template".into(),
                format!("Give the base, {}, to compare the two versions.", crate::paste::named(paths)),
            ),
        }
    }

    /// For a diff that was given as the template.
    pub(in crate::paste) fn problems(&self, file: FileId) -> Vec<Diagnostic> {
        let (message, hint) = self.explanation();
        let place = Span::new(file, self.sign.range_of(self.sign.text.split(": ").next().unwrap_or_default()));
        let hint =
            if self.damage.is_empty() { hint + " On the command line: `heatscope diff BASE DIFF`." } else { hint };
        let mut problems = vec![Diagnostic::error(&codes::DIFF, place, message).with_hint(hint)];
        let summary = self.summary();
        for (heading, names) in summary.groups() {
            let list = crate::paste::named(&names.iter().map(|mention| mention.name).collect::<Vec<_>>());
            problems.push(Diagnostic::warning(
                &codes::DIFF,
                Span::new(file, names[0].range.clone()),
                format!("The diff {heading}: {list}"),
            ));
        }
        problems.extend(summary.remark().map(|remark| Diagnostic::note(&codes::DIFF, place, remark)));
        problems
    }
}

impl Summary<'_> {
    /// What the names leave out.
    pub fn remark(&self) -> Option<String> {
        let subject = if self.unnamed == 1 { "hunk changes" } else { "hunks change" };
        (self.unnamed > 0).then(|| format!("{} {subject} something whose name the diff does not show", self.unnamed))
    }
}
