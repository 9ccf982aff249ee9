//! A module uses only those above it in the code map of docs/architecture.md.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn documented_order() -> Vec<String> {
    let page = fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let map = page.split("## Code map").nth(1).unwrap().split("\n## ").next().unwrap();
    let first_cells = map.lines().filter(|line| line.starts_with("| `")).map(|line| line.split('|').nth(1).unwrap());
    first_cells.flat_map(|cell| cell.split(',')).map(|name| name.trim_matches([' ', '`']).to_owned()).collect()
}

fn sources(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect();
    }
    if path.extension().is_some_and(|ending| ending == "rs") { vec![path.to_owned()] } else { Vec::new() }
}

/// The first name after each `crate::`, or all those in its braces.
fn modules_used(code: &str) -> Vec<&str> {
    let mut used = Vec::new();
    for path in code.split("crate::").skip(1) {
        match path.strip_prefix('{') {
            Some(list) => used.extend(list.split('}').next().unwrap().split(',').map(str::trim)),
            None => used.extend(path.split(|letter: char| !letter.is_alphanumeric()).next()),
        }
    }
    used
}

#[test]
fn no_module_uses_a_later_one() {
    let order = documented_order();
    let rank = |module: &str| order.iter().position(|listed| listed == module);
    let src = Path::new(ROOT).join("src");
    let mut faults = Vec::new();
    for file in sources(&src) {
        let path = file.strip_prefix(&src).unwrap().with_extension("");
        let module = path.iter().next().unwrap().to_str().unwrap();
        if matches!(module, "bin" | "lib") || path.iter().any(|name| name == "tests" || name == "fixture") {
            continue;
        }
        assert!(rank(module).is_some(), "the code map lacks `{module}`");
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|line| !line.ends_with("mod tests {"));
        let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        for used in modules_used(&code) {
            if rank(used) > rank(module) || (module == "web" && used == "cli") {
                faults.push(format!("{} uses {used}", file.display()));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}
