//! Applies a diff to files. Every hunk must match, though not at the line that it names.

use super::{FilePatch, NO_FILE, Patch, Side};
use crate::paste::lines::{Line, is_blank, is_false_space, lines};
use crate::source::{HashMap, Named, resolve_path};

/// Lines compared while looking for the places of a diff's hunks.
const MOST_COMPARISONS: usize = 10_000_000;
const BYTES_PER_COMPARISON: usize = 16;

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
        let places = self.places(open, text_of);
        let attempt = |is_reversed| self.attempt(&places, text_of, is_reversed);
        // Lines added at the end of a file leave its old text whole, so such a diff would apply twice.
        let only_adds = self.files.iter().flat_map(|file| &file.hunks).all(|hunk| {
            let has = |wanted| hunk.lines.iter().any(|(side, _)| *side == wanted);
            !has(Side::Old) && has(Side::Both)
        });
        match attempt(false) {
            Ok(applied) if !only_adds => Ok(applied),
            forwards => attempt(true).or(forwards),
        }
    }

    /// For each file, its path here before and after.
    fn places(&self, open: &str, text_of: &dyn Fn(&str) -> Option<String>) -> Vec<[String; 2]> {
        let mut known: HashMap<&str, Option<String>> = HashMap::default();
        let mut shift = None;
        for path in self.files.iter().flat_map(|file| file.paths).filter(|path| *path != NO_FILE) {
            if let Some(found) = known.entry(path).or_insert_with(|| locate(path, open, text_of)) {
                shift.get_or_insert_with(|| folders(path, found));
            }
        }
        let is_lone = matches!(&self.files[..], [only] if !only.paths.contains(&NO_FILE));
        let (theirs, ours) = shift.unwrap_or_default();
        let placed = |path: &str| resolve_path("", &[&ours, path.strip_prefix(&theirs).unwrap_or(path)].concat());
        let place = |file: &FilePatch| match file.paths.iter().find_map(|path| known.get(path)?.clone()) {
            None if is_lone => [open.to_owned(), open.to_owned()],
            _ if file.is_renamed => file.paths.map(placed),
            found => [(); 2].map(|()| found.clone().unwrap_or_else(|| placed(file.path()))),
        };
        self.files.iter().map(place).collect()
    }

    /// A series of commits may change one file several times. A renamed file keeps its old path too, in case it is the root.
    fn attempt(
        &self,
        places: &[[String; 2]],
        text_of: &dyn Fn(&str) -> Option<String>,
        is_reversed: bool,
    ) -> Result<Applied, String> {
        let (from, to) = if is_reversed { (1, 0) } else { (0, 1) };
        let mut changed = Named::<Option<String>>::default();
        let mut skipped = Vec::new();
        let mut room = MOST_COMPARISONS;
        let mut steps: Vec<_> = self.files.iter().zip(places).collect();
        if is_reversed {
            steps.reverse();
        }
        for (file, places) in steps {
            let path = places[from].as_str();
            let text = match (changed.get(path).cloned().unwrap_or_else(|| text_of(path)), file.paths[from] == NO_FILE)
            {
                (Some(_), true) => return Err(format!("The diff does not apply: `{path}` is already there")),
                (None, false) => {
                    skipped.push(file.path().to_owned());
                    continue;
                }
                (text, _) => text.unwrap_or_default(),
            };
            room = room.checked_sub(text.len() / BYTES_PER_COMPARISON).ok_or("The diff is too large to apply")?;
            let result = file.apply(&text, is_reversed, &mut room).map_err(|(number, line)| {
                format!(
                    "The diff does not apply to `{path}`: the lines of hunk {number} (near line {line}) are not in it"
                )
            })?;
            for path in places {
                changed.insert(path.as_str().into(), (file.paths[to] != NO_FILE).then(|| result.clone()));
            }
        }
        if changed.is_empty() {
            return Err(format!("None of the files that the diff changes is here: {}", crate::paste::named(&skipped)));
        }
        Ok(Applied {
            files: changed.into_iter().map(|(path, text)| (path.to_string(), text)).collect(),
            is_reversed,
            skipped,
        })
    }
}

/// The longest tail of `written` that names a file, in the nearest folder that holds `open`.
fn locate(written: &str, open: &str, text_of: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    const MOST_FOLDERS: usize = 16;
    let starts = |path: &str| {
        Vec::from_iter([0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1)).take(MOST_FOLDERS))
    };
    let holders = starts(open);
    starts(written).into_iter().find_map(|start| {
        holders.iter().rev().find_map(|end| {
            let path = [&open[..*end], &written[start..]].concat();
            text_of(&path).map(|_| path)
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
    fn apply(&self, text: &str, is_reversed: bool, room: &mut usize) -> Result<String, (usize, usize)> {
        let base = lines(text);
        let inserted = if is_reversed { Side::Old } else { Side::New };
        let mut result = String::new();
        let mut done = 0;
        let mut drift = 0isize;
        let ending = |line: &Line| {
            let rest = &text[line.start + line.text.len()..];
            ["\r\n", "\r", "\n"].into_iter().find(|ending| rest.starts_with(ending))
        };
        // As in the editor, a new line ends like the one before it. `passed` counts the old lines above it.
        let usual = |passed: usize| base[..passed.max(1).min(base.len())].iter().rev().find_map(ending).unwrap_or("\n");
        let keep = |result: &mut String, lines: &[Line]| {
            lines.iter().for_each(|line| result.extend([line.text, ending(line).unwrap_or_else(|| usual(base.len()))]))
        };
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
                    *room = room.saturating_sub(1 + own.text.len().min(wanted.text.len()) / BYTES_PER_COMPARISON);
                    *room > 0 && plain(*wanted).eq(plain(*own))
                })
            });
            let start = start.ok_or(failure)?;
            keep(&mut result, &base[done..start]);
            done = start;
            drift = start.wrapping_sub(named) as isize;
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
                        result.push_str(usual(done));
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
