//! Paths as the rows of a file tree.

use std::collections::BTreeSet;

#[derive(Debug, PartialEq)]
pub struct Row<'a> {
    /// A folder's ends with `/`.
    pub path: &'a str,
    pub name: &'a str,
    pub depth: usize,
}

impl Row<'_> {
    pub fn is_folder(&self) -> bool {
        self.path.ends_with('/')
    }
}

/// Where the part of `path` that starts at `from` ends, if it is a folder. A URL's scheme and host are one part.
fn folder_end(path: &str, from: usize) -> Option<usize> {
    let from = if from == 0 { path.find("://").map_or(0, |at| at + 3) } else { from };
    path[from..].find('/').map(|slash| from + slash + 1)
}

/// The folders that hold `path`, outermost first.
pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(folder_end(path, 0), move |from| folder_end(path, *from)).map(|end| &path[..end])
}

/// What shows when these folders are open, folders before files. `paths` must be sorted.
pub fn rows<'a>(paths: &[&'a str], open: &BTreeSet<String>) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    // Each is a row to show and the paths inside it; the top of the stack comes next.
    let mut pending = vec![(Row { path: "", name: "", depth: 0 }, paths)];
    while let Some((row, inside)) = pending.pop() {
        let from = row.path.len();
        let top = row.path.is_empty();
        if top || open.contains(row.path) {
            let depth = row.depth + usize::from(!top);
            let head = |path: &'a str| &path[..folder_end(path, from).unwrap_or(path.len())];
            for folders in [false, true] {
                for group in inside.chunk_by(|a, b| head(a) == head(b)).rev() {
                    let path = head(group[0]);
                    if path.len() > from && path.ends_with('/') == folders {
                        pending.push((Row { path, name: path[from..].trim_end_matches('/'), depth }, group));
                    }
                }
            }
        }
        if !top {
            rows.push(row);
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_folders_first_and_only_the_open_ones_contents() {
        let paths = ["a.yaml", "env/b.yaml", "env/x/c.yaml", "https://example.org/d.yaml", "z/e.yaml"];
        let open = folders("env/b.yaml").map(String::from).collect();
        let shown: Vec<_> = rows(&paths, &open).iter().map(|row| (row.depth, row.name)).collect();
        assert_eq!(shown, [(0, "env"), (1, "x"), (1, "b.yaml"), (0, "https://example.org"), (0, "z"), (0, "a.yaml")]);
    }
}
