//! Unified diffs, whole or damaged by copying.

mod apply;
mod summary;

pub use summary::Edit;

use super::lines::{Line, is_blank, is_false_space, lines};
use super::words::Section;
use crate::dialect::VERSION_KEYS;

/// Unchanged lines that a diff shows on each side of a change, unless told otherwise.
const USUAL_CONTEXT: usize = 3;

pub struct Patch<'a> {
    files: Vec<FilePatch<'a>>,
    damage: Vec<Damage>,
    /// The line that shows it to be a diff.
    sign: Line<'a>,
}

#[derive(Clone, Copy, PartialEq)]
enum Damage {
    NoIndentation,
    NoHunkHeaders,
    CutShort,
}

#[derive(Default)]
struct FilePatch<'a> {
    /// Before and after; empty if the diff does not say.
    paths: [&'a str; 2],
    /// Otherwise two paths are only the names that the versions had when the diff was made.
    is_renamed: bool,
    hunks: Vec<Hunk<'a>>,
}

#[derive(Default)]
struct Hunk<'a> {
    /// Lines above it, before and after.
    starts: [usize; 2],
    /// What follows the header: as git writes it, the nearest line above that is not indented.
    heading: Option<Line<'a>>,
    /// Each without its mark.
    lines: Vec<(Side, Line<'a>)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Old,
    New,
    Both,
}

impl<'a> Patch<'a> {
    /// `None` if the text is no diff.
    pub fn read(text: &'a str) -> Option<Self> {
        let mut lines = lines(text);
        let Some(first) = lines.iter().position(|line| header(line.from(line.text.trim_start())).is_some()) else {
            return Self::without_headers(&lines);
        };
        let sign = lines[first];
        let margin = lines[first].indentation();
        let is_template =
            |line: &Line| line.has_key(VERSION_KEYS) || line.opening_key().and_then(Section::named).is_some();
        if lines[..first].iter().any(is_template) {
            return None;
        }
        for line in &mut lines {
            let blanks = line.text.chars().take_while(|blank| is_blank(*blank)).take(margin);
            *line = line.from(&line.text[blanks.map(char::len_utf8).sum()..]);
        }
        let mut patch = Self { files: Vec::new(), damage: Vec::new(), sign };
        let mut rest = &lines[..];
        while let [line, after @ ..] = rest {
            let renamed =
                || Some([line.text.strip_prefix("rename from ")?, after.first()?.text.strip_prefix("rename to ")?]);
            let is_new =
                |paths: &[&str; 2]| patch.files.last().is_none_or(|last| !last.is_renamed || last.paths != *paths);
            if let Some(paths) = paths(rest).or(renamed()).filter(is_new) {
                patch.files.push(FilePatch { paths, is_renamed: renamed().is_some(), hunks: Vec::new() });
            }
            rest = match header(*line) {
                Some((hunk, counts)) => patch.read_hunk(hunk, counts, after),
                None => after,
            };
        }
        if patch.is_flat() {
            patch.damage = vec![Damage::NoIndentation];
        }
        Some(patch)
    }

    /// As the coloured view of a review tool is copied: marks, but no headers.
    fn without_headers(lines: &[Line<'a>]) -> Option<Self> {
        let marks_key =
            |line: &&Line, mark: char| line.text.strip_prefix(mark).is_some_and(|rest| line.from(rest).key().is_some());
        let first = lines.iter().find(|line| marks_key(line, '+'))?;
        // Messages quote this line, and a value may be a secret.
        let sign = *lines
            .iter()
            .find(|line| marked(**line).map_or(**line, |(_, rest)| rest).opening_key().is_some())
            .unwrap_or(first);
        let added = lines.iter().filter(|line| line.text.starts_with('+')).count();
        if added < 2 && !lines.iter().any(|line| marks_key(&line, '-')) {
            return None;
        }
        let hunk = Hunk {
            lines: lines.iter().map(|line| marked(*line).unwrap_or((Side::Both, *line))).collect(),
            ..Hunk::default()
        };
        let files = vec![FilePatch { hunks: vec![hunk], ..FilePatch::default() }];
        let mut patch = Self { files, damage: vec![Damage::NoHunkHeaders], sign };
        if patch.is_flat() {
            patch.damage.insert(0, Damage::NoIndentation);
        }
        Some(patch)
    }

    /// Returns the lines after it.
    fn read_hunk<'l>(&mut self, mut hunk: Hunk<'a>, mut due: [usize; 2], mut rest: &'l [Line<'a>]) -> &'l [Line<'a>] {
        let mut blank_tail = 0;
        while let [line, after @ ..] = rest {
            let is_complete = due == [0, 0];
            if header(*line).is_some()
                || line.text.starts_with("diff --git ")
                || line.text.starts_with("```")
                || paths(rest).is_some()
            {
                break;
            }
            // Counts are often wrong after an edit by hand, so marked lines still belong to the hunk. A mail ends in `-- `.
            let (side, text) = match marked(*line) {
                _ if line.text.starts_with("\\ ") => {
                    rest = after;
                    continue;
                }
                Some(marked) if !(is_complete && line.text.trim_end() == "--") => marked,
                _ if is_complete => break,
                _ => (Side::Both, *line),
            };
            due[0] = due[0].saturating_sub(usize::from(side != Side::New));
            due[1] = due[1].saturating_sub(usize::from(side != Side::Old));
            blank_tail = if is_complete && line.text.trim().is_empty() { blank_tail + 1 } else { 0 };
            hunk.lines.push((side, text));
            rest = after;
        }
        // Blank lines after the counted ones are not context.
        hunk.lines.truncate(hunk.lines.len() - blank_tail);
        if (due[0] != due[1] || due[0] > USUAL_CONTEXT) && self.damage.is_empty() {
            self.damage.push(Damage::CutShort);
        }
        if self.files.is_empty() {
            self.files.push(FilePatch::default());
        }
        self.files.last_mut().into_iter().for_each(|file| file.hunks.push(std::mem::take(&mut hunk)));
        rest
    }

    /// Whether keys that are never at the top of a file stand at the margin, and none is indented.
    fn is_flat(&self) -> bool {
        let all = || self.files.iter().flat_map(|file| &file.hunks).flat_map(|hunk| &hunk.lines).map(|(_, line)| *line);
        let is_inner = |key: &str| {
            key != "description"
                && [Section::Parameters, Section::Resources].iter().any(|section| section.has_keyword(key))
        };
        all().any(|line| line.key().is_some_and(is_inner))
            && all().all(|line| line.key().is_none() || line.indentation() <= 1)
    }

    /// Why it cannot be applied to any file, as a sentence without its full stop.
    pub fn damage(&self) -> Option<String> {
        let reasons = self.damage.iter().map(|damage| match damage {
            Damage::NoIndentation => "it has lost its indentation".to_owned(),
            Damage::NoHunkHeaders => "it has no hunk headers (`@@ … @@`) to say where each change goes".to_owned(),
            Damage::CutShort => "a hunk has fewer lines than its header counts".to_owned(),
        });
        (!self.damage.is_empty())
            .then(|| format!("This is a diff that cannot be applied: {}", super::listed(reasons.collect())))
    }

    /// The files that it changes, as it names them.
    pub fn paths(&self) -> Vec<&'a str> {
        self.files.iter().map(FilePatch::path).filter(|path| !path.is_empty()).collect()
    }
}

const NO_FILE: &str = "/dev/null";

impl<'a> FilePatch<'a> {
    fn path(&self) -> &'a str {
        self.paths[usize::from(self.paths[0] == NO_FILE)]
    }
}

fn marked(line: Line<'_>) -> Option<(Side, Line<'_>)> {
    let mark = line.text.chars().next()?;
    let side = match mark {
        '+' => Side::New,
        '-' => Side::Old,
        _ if mark == ' ' || is_false_space(mark) => Side::Both,
        _ => return None,
    };
    Some((side, line.from(&line.text[mark.len_utf8()..])))
}

/// From the `---` and `+++` lines, if the lines start with them.
fn paths<'a>(lines: &[Line<'a>]) -> Option<[&'a str; 2]> {
    let path = |line: &Line<'a>, mark: &str, folder: &str| {
        let path = line.text.strip_prefix(mark)?.split('\t').next()?.trim().trim_matches('"');
        Some(path.strip_prefix(folder).unwrap_or(path))
    };
    Some([path(lines.first()?, "--- ", "a/")?, path(lines.get(1)?, "+++ ", "b/")?])
}

/// An empty hunk from `@@ -3,4 +3,5 @@`, and how many lines it has before and after.
fn header(line: Line<'_>) -> Option<(Hunk<'_>, [usize; 2])> {
    let (numbers, heading) = line.text.strip_prefix("@@")?.split_once("@@")?;
    let mut sides = numbers.split_whitespace();
    let mut side = |mark: char| {
        let side = sides.next()?.strip_prefix(mark)?;
        let (start, count) = side.split_once(',').unwrap_or((side, "1"));
        let start = start.parse::<u32>().ok()? as usize;
        let count = count.parse::<u32>().ok()? as usize;
        Some((start.saturating_sub(usize::from(count > 0)), count))
    };
    let (old, new) = (side('-')?, side('+')?);
    Some((Hunk { starts: [old.0, new.0], heading: Some(line.from(heading)), lines: Vec::new() }, [old.1, new.1]))
}
