//! The file in a zip that names the root and the environments. Every later release must read its first format.

use super::archive::path_inside;
use super::{FileMap, Workspace};
use crate::analysis::Request;
use crate::source::Text;

const PATH: &str = ".heatscope";
const FIRST_LINE: &str = "format 1";

/// The files, with a record of the request's choices.
pub fn beside(files: &FileMap, request: &Request) -> FileMap {
    let mut record = format!("{FIRST_LINE}\nroot {}\n", path_inside(&request.root));
    request.environments.iter().for_each(|path| record += &format!("environment {}\n", path_inside(path)));
    let mut files = files.clone();
    if !files.contains_key(PATH) {
        files.insert(PATH.into(), record.into());
    }
    files
}

/// Takes the record out. One in a later format stays, as an ordinary file.
pub fn take(files: &mut FileMap) -> Option<Text> {
    files.get(PATH).filter(|text| text.lines().next() == Some(FIRST_LINE))?;
    files.remove(PATH)
}

/// Without its root, the record is for other files.
pub fn apply(record: &str, Workspace { files, request, .. }: &mut Workspace) {
    let paths = |key: &'static str| {
        let named = record.lines().filter_map(move |line| line.strip_prefix(key));
        named.filter(|path| files.contains_key(*path)).map(String::from)
    };
    if let Some(root) = paths("root ").next() {
        (request.root, request.environments) = (root, paths("environment ").collect());
    }
}

#[cfg(test)]
mod tests {
    use super::super::file_map;
    use super::*;

    #[test]
    fn the_root_and_the_order_of_environments_come_back() {
        let files = file_map(&[("a.yaml", "resources:"), ("b c.yaml", "resources:"), ("x.yaml", ""), ("y.yaml", "")]);
        let environments = vec!["y.yaml".into(), "x.yaml".into()];
        let request = Request { root: "b c.yaml".into(), environments, ..Request::default() };
        let mut zipped = beside(&files, &request);
        let record = take(&mut zipped).unwrap();
        assert_eq!(&*record, "format 1\nroot b c.yaml\nenvironment y.yaml\nenvironment x.yaml\n");
        let mut workspace = Workspace::suggested("", zipped);
        apply(&record, &mut workspace);
        assert_eq!((&*workspace.files, &workspace.request), (&files, &request));
        apply("format 1\nroot gone.yaml\n", &mut workspace);
        assert_eq!(workspace.request, request);
    }
}
