//! Coverage-guided fuzzing of everything that reads untrusted text. `FUZZ_TARGET` chooses the target.
#![no_main]

mod logs;
mod lsp;
mod project;
mod worker;

use std::rc::Rc;
use std::sync::LazyLock;

use base64::Engine;
use heatscope::analysis::{Analysis, Analyzer, Request};
use heatscope::catalog::Catalog;
use heatscope::export::report::report;
use heatscope::internals::{Caret, Patch, Redacted, Snapshot, link, yaql};
use heatscope::scene::{Composer, Pane, View, ViewOptions};
use heatscope::value::{Secrets, Value};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_TARGET").unwrap_or_default());
    let text = String::from_utf8_lossy(bytes);
    match TARGET.as_str() {
        "analysis" => analysis(&text),
        "yaql" => query(&text),
        "outline" => outline(&text),
        "link" => shared_link(&text),
        "sam" => sam(&text),
        "project" => project::fuzz(&text),
        "logs" => logs::fuzz(&text),
        "lsp" => lsp::fuzz(bytes),
        "worker" => worker::fuzz(bytes),
        _ => panic!("FUZZ_TARGET must be one of the targets that tests/fuzz/run lists"),
    }
});

fn analyze<'a>(files: impl Iterator<Item = (&'a str, &'a str)>, request: &Request) -> Analysis {
    thread_local! {
        static CATALOG: Rc<Catalog> = Rc::new(Catalog::built_in());
    }
    let mut analyzer = Analyzer::default();
    analyzer.catalog = Some(CATALOG.with(Rc::clone));
    files.for_each(|(path, text)| drop(analyzer.files.set(path, text)));
    let analysis = analyzer.analyze(request);
    for problem in &analysis.diagnostics {
        let file = analysis.files.get(problem.span.file).expect("a problem has a file");
        assert!(file.text.get(problem.span.range()).is_some(), "{} lies outside its file", problem.message);
    }
    report(&analysis, Secrets::Masked);
    analysis
}

/// Up to three files, with a form feed between them: the root, a nested template and an environment.
fn analysis(text: &str) {
    let files = ["main.yaml", "child.yaml", "env.yaml"].into_iter().zip(text.split('\x0c'));
    let request = Request { root: "main.yaml".into(), environments: vec!["env.yaml".into()], ..Request::default() };
    let analysis = analyze(files, &request);
    let view = View::ALL[text.len() % View::ALL.len()];
    Composer::default().scene(&analysis, &ViewOptions { view, ..ViewOptions::default() }, Pane::default());
    let root = analysis.files.find("main.yaml").expect("the root was added");
    if let Some(caret) =
        Caret::new(&analysis, root.id, root.text.floor_char_boundary(root.text.len() * 3 / 4) as u32, None)
    {
        let _ = (caret.hover(), caret.references(), caret.completions(), caret.rename("renamed"));
    }
}

/// The transform is added, so that no mutation turns the expansion off.
fn sam(text: &str) {
    let template = format!("Transform: AWS::Serverless-2016-10-31\n{}", text.replace("\nTransform:", "\nDescription:"));
    let request = Request { root: "main.yaml".into(), ..Request::default() };
    analyze([("main.yaml", template.as_str())].into_iter(), &request);
}

fn query(expression: &str) {
    let known =
        Value::from(&serde_json::json!({"list": [3, "b", null, [1.5]], "map": {"é": {"k": true}}, "text": "a,b c"}));
    let partly = [("open".into(), Value::list([Value::unknown("x"), Value::from("pin").sealed()]))];
    let data =
        Value::map(known.as_map().into_iter().flatten().map(|(key, value)| (key.clone(), value.clone())).chain(partly));
    let _ = yaql::evaluate(expression, &data).map(|value| value.to_string());
}

fn outline(text: &str) {
    let flat: String = text.lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
    analyze([("main.yaml", flat.as_str())].into_iter(), &Request { root: "main.yaml".into(), ..Request::default() });
    if let Some(patch) = Patch::read(text) {
        let _ = (patch.summary(), patch.apply("main.yaml", &|_| Some(flat.as_str().into())));
    }
}

/// Mutations rarely survive compression, so the text is tried both as a link and as a link's content.
fn shared_link(text: &str) {
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 0);
    let wrapped = format!("1.{}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packed));
    for snapshot in [link::decode(text), link::decode(&wrapped)].into_iter().flatten() {
        let Snapshot { files, request, view, .. } = &snapshot;
        let analysis = analyze(files.iter().map(|(path, text)| (&**path, &**text)), request);
        Composer::default().scene(&analysis, view, Pane::default());
        link::encode(&Redacted::new(snapshot, &analysis, &Default::default()));
    }
}
