//! How a zip keeps the root, the environments and the values: in a project file or, for what that cannot say, in a
//! record. Every later release must read the record's first format. A reader passes over lines that it does not know.

use super::import::{is_wanted, safe_path};
use crate::analysis::Request;
use crate::dialect::Dialect;
use crate::project::{Deployment, PROJECT_FILE, ProjectFile};
use crate::secrets::Withheld;
use crate::service::deployments::{deployment_of, read_projects};
use crate::source::{FileMap, Text, inserted};

const PATH: &str = ".heatscope";
const FIRST_LINE: &str = "format 1";
/// Holds the workspace's own files, where others lie above them.
const INNER_FOLDER: &str = "workspace/";

/// The name of the deployment in a project file that is made for a zip.
const DEPLOYMENT: &str = "default";

/// The files for a zip that opens with this request. The user's own project files stay as they are. Give it no hidden
/// value.
pub fn for_zip(files: &FileMap, request: &Request) -> FileMap {
    let mut zipped = beside(files, request);
    if files.contains_key(PATH) || files.keys().any(|path| !zipped.contains_key(path)) {
        return zipped;
    }
    let mut wanted = deployment_of(request);
    let projects = read_projects(files);
    if projects.iter().all(is_from_a_zip) {
        wanted.name = DEPLOYMENT.into();
        if let Some(text) = project_file(&wanted) {
            zipped.insert(PROJECT_FILE.into(), text.into());
        }
    }
    let first = read_projects(&zipped).into_iter().flat_map(|project| project.deployments).next();
    if first == Some(wanted) && request.withheld == Withheld::default() {
        zipped.remove(PATH);
    }
    zipped
}

fn project_file(deployment: &Deployment) -> Option<String> {
    ProjectFile::read(PROJECT_FILE, "").saving(deployment, &|_| false).ok()
}

/// Whether an earlier zip brought it, and nobody has touched it since.
fn is_from_a_zip(project: &ProjectFile) -> bool {
    let [only] = &project.deployments[..] else { return false };
    project.path == PROJECT_FILE && only.name == DEPLOYMENT && project_file(only).as_ref() == Some(&project.text)
}

/// The files under paths that a zip can hold, with a record of the request. Give it no hidden value.
pub fn beside(files: &FileMap, request: &Request) -> FileMap {
    // Going down as far as any path goes up keeps relative references true once the zip is unpacked.
    let depth = files.keys().map(|path| steps_up(path)).max().unwrap_or(0);
    let mut zipped: FileMap = inserted([(PATH.into(), Text::default())]);
    let mut record = format!("{FIRST_LINE}\n");
    let mut moves = String::new();
    let mut places = FileMap::new();
    for (path, text) in files {
        let mut inside = path_inside(path, depth);
        while zipped.contains_key(&*inside) || (inside != **path && depth == 0 && files.contains_key(&*inside)) {
            inside.push('_');
        }
        if inside != **path {
            moves += &format!("path {}\n", pair(&inside, path));
        }
        zipped.insert(inside.as_str().into(), text.clone());
        places.insert(path.clone(), inside.into());
    }
    let place = |path: &String| places.get(&**path).map_or(path.clone(), |inside| inside.to_string());
    record += &format!("root {}\n", place(&request.root));
    for path in &request.environments {
        record += &format!("environment {}\n", place(path));
    }
    for (name, text) in &request.values {
        record += &format!("value {}\n", pair(name, text));
    }
    if request.withheld != Withheld::default() {
        record += &format!("withheld {}\n", serde_json::json!(request.withheld));
    }
    if !request.deployment.is_empty() {
        record += &format!("deployment {}\n", request.deployment);
    }
    if let Some(dialect) = request.dialect {
        record += &format!("dialect {}\n", dialect.rules().name);
    }
    zipped.insert(PATH.into(), (record + &moves).into());
    zipped
}

fn pair(first: &str, second: &str) -> String {
    serde_json::json!([first, second]).to_string()
}

fn steps_up(path: &str) -> usize {
    path.split('/').take_while(|part| *part == "..").count()
}

/// A file fetched from a URL goes under its scheme and host.
fn path_inside(path: &str, depth: usize) -> String {
    let parts = path.split('/').filter(|part| !matches!(*part, "" | "." | "..")).map(|part| {
        let part = part.trim_end_matches(':').replace(|c: char| c.is_control() || "\\:?*".contains(c), "_");
        if is_wanted(&part) && safe_path(&part).is_some() { part } else { format!("_{part}") }
    });
    INNER_FOLDER.repeat(depth - steps_up(path)) + &Vec::from_iter(parts).join("/")
}

/// Takes the record out, and gives the files their own paths back. A record in a later format stays, as an ordinary
/// file. Returns the request, unless the record is for other files.
pub fn take(files: &mut FileMap) -> Option<Request> {
    if files.get(PATH)?.lines().next() != Some(FIRST_LINE) {
        return None;
    }
    let record = files.remove(PATH)?;
    let mut request = Request::default();
    let mut moved = Vec::new();
    for (word, rest) in record.lines().filter_map(|line| line.split_once(' ')) {
        match (word, rest) {
            ("root", path) => request.root = path.into(),
            ("environment", path) => request.environments.push(path.into()),
            ("value", pair) => request.values.extend(serde_json::from_str::<(String, String)>(pair)),
            ("withheld", json) => request.withheld = serde_json::from_str(json).unwrap_or_default(),
            ("path", pair) => moved.extend(serde_json::from_str::<(String, String)>(pair)),
            ("deployment", record) => request.deployment = record.into(),
            ("dialect", name) => request.dialect = Dialect::named(name),
            _ => {}
        }
    }
    // A path may name what a Jinja file renders to.
    let is_there = |path: &str| files.contains_key(path) || files.contains_key(&*path.replace(".yaml", ".j2.yaml"));
    let has_root = is_there(&request.root);
    request.environments.retain(|path| is_there(path));

    for chosen in request.environments.iter_mut().chain([&mut request.root]) {
        if let Some((_, own)) = moved.iter().find(|(inside, _)| inside == chosen) {
            *chosen = own.clone();
        }
    }
    let taken = moved.iter().filter_map(|(inside, own)| Some((Text::from(&**own), files.remove(&**inside)?)));
    let taken = Vec::from_iter(taken);
    files.extend(taken);
    has_root.then_some(request)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::service::workspace::archive;
    use crate::service::workspace::archive::tests::read;
    use crate::source::file_map;

    /// Never change the record: zips like it are on people's disks.
    #[test]
    fn opens_the_first_format() {
        let record = "format 1\nroot b c.yaml\nenvironment y.yaml\nenvironment x.yaml\n";
        let mut files = file_map(&[(PATH, record), ("b c.yaml", ""), ("x.yaml", ""), ("y.yaml", "")]);
        let environments = vec!["y.yaml".into(), "x.yaml".into()];
        assert_eq!(take(&mut files), Some(Request { root: "b c.yaml".into(), environments, ..Request::default() }));
        assert_eq!(files.len(), 3);
    }

    #[test]
    fn opens_the_later_lines_of_the_first_format() {
        let record =
            "format 1\nroot w/a.yaml\nvalue [\"size\",\"3\"]\ndialect aws\npath [\"w/a.yaml\",\"../a.yaml\"]\n";
        let mut files = file_map(&[(PATH, record), ("w/a.yaml", "")]);
        let request = take(&mut files).unwrap();
        assert_eq!((&*request.root, &*request.values["size"], request.dialect), ("../a.yaml", "3", Some(Dialect::Aws)));
        assert_eq!(files, file_map(&[("../a.yaml", "")]));
    }

    #[test]
    fn a_project_file_takes_the_place_of_the_record_unless_it_is_the_users_own() {
        let request = |size: &str| Request {
            root: "a.yaml".into(),
            values: [("size".into(), size.into())].into(),
            ..Request::default()
        };
        let mut files = file_map(&[("a.yaml", "")]);
        for size in ["1.10", "two\nlines"] {
            files = for_zip(&files, &request(size));
            assert_eq!(Vec::from_iter(files.keys().map(|path| &**path)), ["a.yaml", PROJECT_FILE]);
            assert_eq!(read_projects(&files)[0].deployments[0].values["size"], size);
        }
        files.insert(PROJECT_FILE.into(), format!("# mine\n{}", files[PROJECT_FILE]).into());
        let mut zipped = for_zip(&files, &request("3"));
        assert_eq!(take(&mut zipped), Some(request("3")));
        assert_eq!(zipped, files);
    }

    #[test]
    fn a_record_without_its_root_is_for_other_files() {
        assert_eq!(take(&mut file_map(&[(PATH, "format 1\nroot gone.yaml\n"), ("a.yaml", "")])), None);
    }

    #[test]
    fn any_path_and_any_value_come_back_from_a_zip() {
        let odd = ["../up.yaml", "../../a/b.yaml", "../workspace/main.yaml", "/etc/x", ".venv/y", PATH, "a\\b\n"];
        for paths in [&odd[..], &odd[3..], &["https://example.org:8/t.yaml", "https/example.org_8/t.yaml"]] {
            let files =
                FileMap::from_iter(paths.iter().chain(&["main.yaml"]).map(|path| ((*path).into(), (*path).into())));
            let request = Request {
                root: paths[0].into(),
                environments: vec!["main.yaml".into(), paths[1].into()],
                values: [("AWS::Region".into(), "eu-west-1".into()), ("a b".into(), "c\r\n\"d\"".into())].into(),
                dialect: Some(Dialect::Aws),
                ..Request::default()
            };
            let mut unzipped = read(archive::write("shop", &for_zip(&files, &request)).unwrap()).unwrap().files;
            assert_eq!(take(&mut unzipped), Some(request));
            assert_eq!(unzipped, files);
        }
    }

    #[test]
    fn relative_references_hold_in_the_unpacked_zip() {
        let zipped = beside(&file_map(&[("main.yaml", ""), ("../common/net.yaml", "")]), &Request::default());
        assert_eq!(Vec::from_iter(zipped.keys().map(|path| &**path)), [PATH, "common/net.yaml", "workspace/main.yaml"]);
    }
}
