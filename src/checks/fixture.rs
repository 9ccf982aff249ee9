//! For tests of checks: a small template with the expected places marked `«like this»`.

use std::rc::Rc;

use super::edits;
use crate::analysis::{Analysis, Analyzer, Request};
use crate::catalog::{AwsCatalog, Catalog};
use crate::diagnostic::{Code, Diagnostic};

pub const HEAD: &str = "heat_template_version: rocky\n";

thread_local!(static CATALOG: Rc<Catalog> = Rc::new(Catalog::built_in()));

/// Text that declares no version gets [`HEAD`].
fn with_version(text: &str) -> String {
    if text.contains("template_version") || text.contains("FormatVersion") {
        text.into()
    } else {
        format!("{HEAD}{text}")
    }
}

/// Files as `(path, text)`, the root first.
pub fn analyze(files: &[(&str, &str)]) -> Analysis {
    let mut analyzer = Analyzer::default();
    analyzer.catalog = Some(CATALOG.with(Rc::clone));
    analyzer.aws_catalog = AwsCatalog::built_in().into();
    for (path, text) in files {
        analyzer.files.set(path, &with_version(text).replace(['«', '»'], ""));
    }
    let analysis = analyzer.analyze(&Request { root: files[0].0.into(), ..Request::default() });
    assert!(analysis.root.is_some(), "{:?}", analysis.diagnostics);
    analysis
}

/// Asserts that the code is reported at exactly the marked places, and gives those problems.
#[track_caller]
pub fn check(code: &Code, marked: &str) -> Vec<Diagnostic> {
    let analysis = analyze(&[("t.yaml", marked)]);
    let mut found: Vec<_> = analysis.diagnostics.iter().filter(|problem| problem.is(code)).cloned().collect();
    found.sort_by_key(|problem| problem.span);
    let mut text = with_version(marked).replace(['«', '»'], "");
    for problem in found.iter().rev() {
        text.insert(problem.span.end as usize, '»');
        text.insert(problem.span.start as usize, '«');
    }
    assert_eq!(text, with_version(marked), "{:#?}", analysis.diagnostics);
    found
}

/// The text after the first fix of the first problem.
#[track_caller]
pub fn fixed(code: &Code, marked: &str) -> String {
    let problem = check(code, marked).remove(0);
    let analysis = analyze(&[("t.yaml", marked)]);
    let text = edits::apply(analysis.files.iter().next().unwrap(), &problem.fixes.first().expect("a fix").edits);
    text.strip_prefix(HEAD).unwrap_or(&text).to_owned()
}

/// Each problem's witness in words.
#[track_caller]
pub fn witnesses(code: &Code, marked: &str) -> Vec<String> {
    check(code, marked).iter().map(|problem| crate::scenario::describe(&problem.witness).replace('`', "")).collect()
}
