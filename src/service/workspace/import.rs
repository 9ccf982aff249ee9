//! Gathers files from outside, within limits, and keeps the reason for each that is left out.

use super::logs::ZIP_FOLDER;
use crate::deployment::{decode_leniently, is_log};
use crate::limits::{FILE_BYTES, IMPORT_BYTES, IMPORT_FILES, LOG_BYTES};
use crate::project::cdk;
use crate::source::{FileMap, Text, decode, inserted};

/// A path that stays inside the workspace, with `/` between its parts.
pub fn safe_path(raw: &str) -> Option<String> {
    let parts: Vec<&str> = raw.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let escapes = raw.starts_with(['/', '\\']) || parts.first()?.ends_with(':') || parts.contains(&"..");
    (!escapes && !raw.contains(char::is_control)).then(|| parts.join("/"))
}

/// False for what tools keep inside a project's folder.
pub fn is_wanted(path: &str) -> bool {
    let clutter = [".git", ".hg", ".svn", ".tox", ".venv", ".DS_Store", "__MACOSX", "__pycache__", "node_modules"];
    !path.split(['/', '\\']).any(|part| clutter.contains(&part) || cdk::is_asset(part))
        && !path.contains("cdk.out/.cache")
}

/// Such a log may be larger than a template, and in another encoding. Only its text tells whether it is one.
fn may_be_log(path: &str) -> bool {
    !path.contains('/') || path.contains(ZIP_FOLDER)
}

#[derive(Debug, Default)]
pub struct Import {
    files: FileMap,
    skipped: Vec<String>,
    count: usize,
    bytes: usize,
}

#[derive(Debug)]
pub struct Imported {
    /// The folder that held everything, which the paths no longer start with.
    pub folder: Option<String>,
    pub files: FileMap,
    /// A sentence on the files left out.
    pub skipped: Option<String>,
    pub is_zip: bool,
}

impl Import {
    /// Whether to read a file of this size. An error refuses the whole import.
    pub fn admits(&mut self, path: &str, size: u64) -> Result<bool, String> {
        if !is_wanted(path) {
            return Ok(false);
        }
        self.count += 1;
        if self.count > IMPORT_FILES {
            return Err(format!("There are more than {IMPORT_FILES} files, the most that a workspace takes."));
        }
        let most = if may_be_log(path) { LOG_BYTES } else { FILE_BYTES };
        if size > most as u64 {
            self.skip_as_large(path);
            return Ok(false);
        }
        self.bytes += size as usize;
        if self.bytes > IMPORT_BYTES {
            let most = IMPORT_BYTES >> 20;
            return Err(format!("The files come to more than {most} MB, the most that a workspace takes."));
        }
        Ok(true)
    }

    pub fn add(&mut self, path: &str, bytes: &[u8]) {
        let mut text = decode(bytes).map(Text::from);
        if text.is_err() && may_be_log(path) {
            let lenient = decode_leniently(bytes);
            if is_log(&lenient) {
                text = Ok(lenient.into());
            }
        }
        if bytes.len() > FILE_BYTES && !text.as_ref().is_ok_and(|text| is_log(text)) {
            return self.skip_as_large(path);
        }
        match (safe_path(path), text) {
            (None, _) => self.skip(path, "leads outside the workspace"),
            (_, Err(reason)) => self.skip(path, &reason),
            (Some(safe), _) if self.files.contains_key(safe.as_str()) => self.skip(path, "is there twice"),
            (Some(safe), Ok(text)) => {
                self.files.insert(safe.into(), text);
            }
        }
    }

    fn skip_as_large(&mut self, path: &str) {
        self.skip(path, &format!("is larger than {} MB", FILE_BYTES >> 20));
    }

    /// `reason` follows the path in a sentence.
    pub fn skip(&mut self, path: &str, reason: &str) {
        self.skipped.push(format!("`{}` {reason}", path.replace(char::is_control, "?")));
    }

    pub fn finish(self) -> Result<Imported, String> {
        const NAMED: usize = 3;
        let skipped = match self.skipped.len() {
            0 => None,
            1..=NAMED => Some(format!("Left out: {}.", self.skipped.join("; "))),
            all => Some(format!("Left out: {}; and {} more.", self.skipped[..NAMED].join("; "), all - NAMED)),
        };
        let Some(first) = self.files.keys().next() else {
            return Err(skipped.unwrap_or_else(|| "There are no files in it.".into()));
        };
        let top = first.find('/').map(|slash| first[..=slash].to_owned());
        let top = top.filter(|top| self.files.keys().all(|path| path.starts_with(top)));
        let cut = top.as_ref().map_or(0, String::len);
        let files = inserted(self.files.into_iter().map(|(path, text)| (path[cut..].into(), text)));
        Ok(Imported { folder: top.map(|top| top[..cut - 1].into()), files, skipped, is_zip: false })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_leaves_the_workspace() {
        for path in ["../a", "a/../../b", "/etc/a", "C:\\a", "a\\..\\..\\b", "https://example.org/a", "a\nb", "."] {
            assert_eq!(safe_path(path), None, "{path}");
        }
        assert_eq!(safe_path("./a\\b//c..yaml").unwrap(), "a/b/c..yaml");
    }

    #[test]
    fn drops_the_top_folder_and_names_what_is_left_out() {
        let mut import = Import::default();
        import.add("shop/main.yaml", b"a");
        import.add("shop/env/prod.yaml", b"b");
        import.add("shop/logo.png", b"\x89PNG");
        assert_eq!(import.admits("shop/.git/config", 1), Ok(false));
        let imported = import.finish().unwrap();
        assert_eq!(imported.folder.unwrap(), "shop");
        assert_eq!(imported.files, crate::source::file_map(&[("main.yaml", "a"), ("env/prod.yaml", "b")]));
        assert_eq!(imported.skipped.unwrap(), "Left out: `shop/logo.png` is not UTF-8 text (line 1).");
    }

    #[test]
    fn only_a_log_may_be_larger_than_a_template() {
        let mut import = Import::default();
        let padding = " ".repeat(FILE_BYTES);
        for (path, start) in [("events.txt", "10:00:00 [a]: CREATE_FAILED  no\n"), ("main.yaml", "resources:\n")] {
            assert_eq!(import.admits(path, FILE_BYTES as u64 + 40), Ok(true));
            import.add(path, format!("{start}{padding}").as_bytes());
        }
        let imported = import.finish().unwrap();
        assert!(imported.files.contains_key("events.txt"));
        assert_eq!(imported.skipped.unwrap(), "Left out: `main.yaml` is larger than 16 MB.");
    }

    #[test]
    fn refuses_too_much_before_reading_it() {
        let mut import = Import::default();
        assert_eq!(import.admits("huge", u64::MAX), Ok(false));
        let answers: Vec<_> = (0..9).map(|_| import.admits("large", FILE_BYTES as u64)).collect();
        assert!(answers[7].is_ok() && answers[8].as_ref().unwrap_err().contains("128 MB"));
    }
}
