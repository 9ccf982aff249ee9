//! Deployment logs, through the library and `heatscope deployment`.

mod aws;
mod command;
mod heat;
mod random_runs;
mod secrets;

use heatscope::analysis::{Analysis, Analyzer, Request};
use heatscope::deployment::{Diagnosis, Log, State, is_log, masked_log};

/// The first file is the root.
fn analysis(files: &[(&str, &str)]) -> Analysis {
    let mut analyzer = Analyzer::default();
    analyzer.catalog = Some(heatscope::catalog::Catalog::built_in().into());
    for (path, text) in files {
        analyzer.files.set(path, text);
    }
    analyzer.analyze(&Request { root: files[0].0.into(), ..Request::default() })
}

/// Also checks that each text is recognised, and that what a link would hold of it tells the same.
fn diagnose(texts: &[&str], analysis: Option<&Analysis>) -> Diagnosis {
    let read = |texts: &[&str]| {
        assert!(texts.iter().all(|text| is_log(text)), "{texts:?}");
        Log::read(&Vec::from_iter(texts.iter().map(|text| ("log", *text)))).unwrap().diagnose(None, analysis)
    };
    let diagnosis = read(texts);
    let masked = Vec::from_iter(texts.iter().map(|text| masked_log(text, analysis.unwrap_or(&Analysis::default()))));
    assert_eq!(read(&Vec::from_iter(masked.iter().map(String::as_str))), diagnosis);
    diagnosis
}

fn paths(diagnosis: &Diagnosis, state: State) -> Vec<&str> {
    diagnosis.in_state(state).map(|row| row.path.as_str()).collect()
}

fn causes(diagnosis: &Diagnosis) -> Vec<&str> {
    diagnosis.causes.iter().map(|cause| cause.path.as_str()).collect()
}

fn has_note(diagnosis: &Diagnosis, words: &str) -> bool {
    diagnosis.notes.iter().any(|note| note.contains(words))
}

/// Heat's lines, from `SECOND NAME STATUS [REASON]`.
fn event_lines(short: &str) -> String {
    let mut text = String::new();
    for line in short.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let mut words = line.splitn(4, ' ');
        let [second, name, status, reason] = [(); 4].map(|()| words.next().unwrap_or("state changed"));
        text += &format!("2026-03-01 10:00:{second:0>2}Z [{name}]: {status}  {reason}\n");
    }
    text
}
