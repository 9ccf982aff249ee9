//! The manual's commands work, and print what it shows. `tests/browser/manual.test.mjs` checks its links.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<PathBuf> {
    let mut pages = vec![Path::new(ROOT).join("README.md")];
    for entry in fs::read_dir(Path::new(ROOT).join("docs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
    pages
}

/// Runs a line as a shell does. Returns its exit status, and what a terminal would show.
fn shell(folder: &Path, line: &str) -> (i32, String) {
    let programs = Path::new(env!("CARGO_BIN_EXE_heatscope")).parent().unwrap();
    let output = Command::new("sh")
        .args(["-c", &format!("exec 2>&1\n{line}")])
        .current_dir(folder)
        .env_clear()
        .env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .output()
        .unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

/// A copy of `docs/examples`, committed to git as it is in a reader's clone.
fn examples() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let commit = "git -c user.name=test -c user.email=test@example.org commit -qm Examples";
    let (status, printed) =
        shell(folder.path(), &format!("cp -R '{ROOT}/docs/examples/.' . && git init -q && git add . && {commit}"));
    assert_eq!(status, 0, "{printed}");
    folder
}

/// The page, with what each `$` line of its `console` blocks prints today.
fn with_real_output(page: &str) -> String {
    let folder = examples();
    let mut result = String::new();
    let mut is_console = false;
    for line in page.split_inclusive('\n') {
        if line.starts_with("```") {
            is_console = line.trim_end() == "```console";
            result += line;
        } else if !is_console {
            result += line;
        } else if let Some(command) = line.strip_prefix("$ ") {
            let (status, printed) = shell(folder.path(), command);
            assert!(status <= 1, "{command}{printed}");
            result += line;
            result += &printed;
        }
    }
    result
}

#[test]
fn commands_print_what_the_manual_shows() {
    let mut checked = 0;
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        if !page.contains("```console") {
            continue;
        }
        checked += 1;
        let real = with_real_output(&page);
        if env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&path, &real).unwrap();
        } else if real != page {
            let difference = page.lines().zip(real.lines()).find(|(shown, printed)| shown != printed);
            panic!("{} is stale: run the tests with UPDATE_DOCS=1\n{difference:#?}", path.display());
        }
    }
    assert!(checked > 0);
}

/// Those outside `console` blocks need the reader's own files, so only their options are tried.
#[test]
fn other_commands_have_options_that_exist() {
    let folder = tempfile::tempdir().unwrap();
    let mut checked = 0;
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        let mut is_shell = false;
        for line in page.lines() {
            if line.starts_with("```") {
                is_shell = line == "```sh";
            }
            if !(is_shell || line.starts_with("    ")) || !line.trim_start().starts_with("heatscope ") {
                continue;
            }
            let command = line.split(['#', '|', '>', '<']).next().unwrap();
            let (status, printed) = shell(folder.path(), &format!("{command} --help"));
            assert_eq!(status, 0, "{}: {line}\n{printed}", path.display());
            checked += 1;
        }
    }
    assert!(checked > 0);
}
