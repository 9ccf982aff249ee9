//! Applies a diff to files. Every hunk must match, though not at the line that it names.

use super::{FilePatch, NO_FILE, Patch, Side};
use crate::paste::lines::{Line, is_blank, is_false_space, lines};
use crate::source::resolve_path;

/// Lines compared while looking for the places of one file's hunks.
const MOST_COMPARISONS: usize = 20_000_000;

#[derive(Debug, Default, PartialEq)]
pub struct Applied {
    /// Each path with its text in the other version, or none if that version lacks the file.
    pub files: Vec<(String, Option<String>)>,
    /// The files had the changes already, so the other version is the older one.
    pub is_reversed: bool,
    /// Paths in the diff that are not among the files.
    pub skipped: Vec<String>,
}

impl Patch<'_> {
    /// `text_of` gives the file at a path. The diff's paths may start with folders that those lack, or lack the
    /// folders of `open`; a diff of one file that matches no path is for `open`.
    pub fn apply(&self, open: &str, text_of: &dyn Fn(&str) -> Option<String>) -> Result<Applied, String> {
        if let Some(damage) = self.damage() {
            return Err(damage);
        }
        let (mut targets, mut skipped, mut place) = (Vec::new(), Vec::new(), None);
        for file in self.files.iter().filter(|file| !file.hunks.is_empty()) {
            let found = locate(file.path(), open, text_of);
            if let Some((path, _)) = &found {
                place.get_or_insert_with(|| folders(file.path(), path));
            }
            targets.push((file, found));
        }
        if let [(file, found @ None)] = &mut targets[..]
            && !file.paths.contains(&NO_FILE)
        {
            *found = text_of(open).map(|text| (open.to_owned(), text));
        }
        let (theirs, ours) = place.unwrap_or_default();
        let placed = |path: &str| resolve_path("", &[&ours, path.strip_prefix(&theirs).unwrap_or(path)].concat());
        let mut changes = Vec::new();
        for (file, found) in targets {
            match found {
                Some((path, text)) => changes.push((file, path, Some(text))),
                None if file.paths.contains(&NO_FILE) => changes.push((file, placed(file.path()), None)),
                None => skipped.push(file.path().to_owned()),
            }
        }
        if changes.is_empty() {
            return Err(format!("None of the files that the diff changes is here: {}", crate::paste::named(&skipped)));
        }
        let attempt = |is_reversed: bool| {
            let mut files = Vec::new();
            for (file, path, text) in &changes {
                let [from, to] = if is_reversed { [file.paths[1], file.paths[0]] } else { file.paths };
                if (from == NO_FILE) != text.is_none() {
                    return Err(format!(
                        "The diff does not apply: `{path}` is {} there",
                        if text.is_some() { "already" } else { "not" }
                    ));
                }
                let result = file.apply(text.as_deref().unwrap_or_default(), is_reversed).map_err(|(number, line)| {
                    format!("The diff does not apply to `{path}`: the lines of hunk {number} (near line {line}) are not in it")
                })?;
                files.push((path.clone(), (to != NO_FILE).then_some(result)));
            }
            Ok(Applied { files, is_reversed, skipped: skipped.clone() })
        };
        // Lines added at the end of a file leave its old text whole, so such a diff would apply twice.
        let hunks = || changes.iter().flat_map(|(file, ..)| &file.hunks);
        let only_adds = hunks().all(|hunk| {
            hunk.lines.iter().all(|(side, _)| *side != Side::Old)
                && hunk.lines.iter().any(|(side, _)| *side == Side::Both)
        });
        match attempt(false) {
            Ok(applied) if !only_adds => Ok(applied),
            forwards => attempt(true).or(forwards),
        }
    }
}

/// The longest tail of `written` that names a file, in a folder that holds `open`.
fn locate(written: &str, open: &str, text_of: &dyn Fn(&str) -> Option<String>) -> Option<(String, String)> {
    const MOST_FOLDERS: usize = 16;
    let starts = |path: &str| {
        Vec::from_iter([0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1)).take(MOST_FOLDERS))
    };
    let holders = starts(open);
    starts(written).into_iter().find_map(|start| {
        holders.iter().find_map(|end| {
            let path = [&open[..*end], &written[start..]].concat();
            text_of(&path).map(|text| (path, text))
        })
    })
}

/// What stands before the part that two paths of one file have in common.
fn folders(theirs: &str, ours: &str) -> (String, String) {
    let shared = theirs.rsplit('/').zip(ours.rsplit('/')).take_while(|(a, b)| a == b).map(|(part, _)| part.len() + 1);
    let length = shared.sum::<usize>().saturating_sub(1);
    (theirs[..theirs.len() - length].to_owned(), ours[..ours.len() - length].to_owned())
}

/// Copying drops spaces at the ends of lines, and makes others non-breaking.
fn plain(line: Line<'_>) -> impl Iterator<Item = char> {
    line.text
        .trim_end_matches(is_blank)
        .chars()
        .map(|character| if is_false_space(character) { ' ' } else { character })
}

impl FilePatch<'_> {
    /// Fails with the number of a hunk and the line that it names, both from 1.
    fn apply(&self, text: &str, is_reversed: bool) -> Result<String, (usize, usize)> {
        let (base, inserted) = (lines(text), if is_reversed { Side::Old } else { Side::New });
        let (mut result, mut done, mut drift, mut room) = (String::new(), 0, 0isize, MOST_COMPARISONS);
        let keep = |result: &mut String, lines: &[Line]| lines.iter().for_each(|line| result.extend([line.text, "\n"]));
        for (index, hunk) in self.hunks.iter().enumerate() {
            let wanted: Vec<Line> =
                hunk.lines.iter().filter(|(side, _)| *side != inserted).map(|(_, line)| *line).collect();
            let named = hunk.starts[usize::from(is_reversed)];
            let failure = (index + 1, named.saturating_add(1));
            let last = base.len().checked_sub(wanted.len()).filter(|last| *last >= done).ok_or(failure)?;
            let expected = named.saturating_add_signed(drift).clamp(done, last);
            let mut outwards = (0..=last - done)
                .flat_map(|distance| [Some(expected + distance), expected.checked_sub(distance + 1)])
                .flatten()
                .filter(|at| (done..=last).contains(at));
            let start = outwards.find(|at| {
                wanted.iter().zip(&base[*at..]).all(|(wanted, own)| {
                    room = room.saturating_sub(1 + own.text.len().min(wanted.text.len()) / 16);
                    room > 0 && plain(*wanted).eq(plain(*own))
                })
            });
            let start = start.ok_or(failure)?;
            keep(&mut result, &base[done..start]);
            (done, drift) = (start, start.wrapping_sub(named) as isize);
            for (side, line) in &hunk.lines {
                match side {
                    Side::Both => keep(&mut result, &base[done..=done]),
                    _ if *side == inserted => {
                        let copied_from_page = line.text.trim_start_matches(' ').starts_with(is_false_space);
                        result.extend(
                            line.text
                                .chars()
                                .map(|own| if copied_from_page && is_false_space(own) { ' ' } else { own }),
                        );
                        result.push('\n');
                        continue;
                    }
                    _ => {}
                }
                done += 1;
            }
        }
        keep(&mut result, &base[done..]);
        Ok(result)
    }
}
