//! Comments that silence a code.

use super::edits;
use crate::diagnostic::{Code, Diagnostic, Fix, codes};
use crate::source::{File, FileId, Files, HashMap, HashSet, Span};
use crate::template::Template;
use crate::yaml;

pub static CODE: Code = Code {
    name: "unknown-code",
    explanation: "A `heatscope: ignore` comment names a code that does not exist, so it silences nothing.",
};

const MARK: &str = "# heatscope: ignore";

/// One code named by one comment.
struct Silence<'f> {
    code: &'f str,
    span: Span,
    /// `None` for the whole file.
    line: Option<u32>,
}

fn silences(file: &File) -> Vec<Silence<'_>> {
    let mut found = Vec::new();
    // A search for one character is several times quicker than for the whole mark.
    for (at, _) in file.text.match_indices('#').filter(|(at, _)| file.text[*at..].starts_with(MARK)) {
        let rest = file.text[at + MARK.len()..].split(['\n', '\r', '#']).next().unwrap_or_default();
        let stands_alone = edits::indentation(file, at as u32).is_some();
        let (list, line) = match rest.strip_prefix("-file") {
            Some(list) => (list, None),
            None => (rest, Some(file.position(at as u32).line + u32::from(stands_alone))),
        };
        // A reason may follow the codes.
        for code in list.split(',').filter_map(|part| part.split_whitespace().next()) {
            let start = code.as_ptr().addr() - file.text.as_ptr().addr();
            found.push(Silence { code, span: Span::new(file.id, start..start + code.len()), line });
        }
    }
    found
}

/// Without the file's contents there is nothing else to report, so a pass would mislead.
pub fn can_ignore(code: &Code) -> bool {
    ![&codes::SYNTAX, &codes::NOT_A_TEMPLATE, &codes::LIMIT, &codes::PROJECT_FILE]
        .iter()
        .any(|vital| vital.name == code.name)
}

pub(super) fn apply(files: &Files, problems: &mut Vec<Diagnostic>) {
    let mut by_file: HashMap<FileId, HashSet<(&str, Option<u32>)>> = HashMap::default();
    problems.retain(|problem| {
        let Some(file) = files.get(problem.span.file) else { return true };
        let silenced =
            by_file.entry(file.id).or_insert_with(|| silences(file).iter().map(|one| (one.code, one.line)).collect());
        let is_silenced = |line| silenced.contains(&(problem.code.name, line));
        silenced.is_empty()
            || !can_ignore(problem.code)
            || !is_silenced(None) && !is_silenced(Some(file.position(problem.span.start).line))
    });
}

pub(super) fn check(template: &Template) -> Vec<Diagnostic> {
    let names = || super::all_codes().map(|code| code.name);
    let unknown = silences(&template.file).into_iter().filter(|silence| names().all(|name| name != silence.code));
    let describe = |Silence { code, span, .. }| {
        Diagnostic::note(&CODE, span, format!("There is no problem code `{code}`")).suggesting(code, names())
    };
    unknown.map(describe).collect()
}

/// Adds a comment above the problem, where one can stand without changing any value.
pub fn comment_fix(file: &File, problem: &Diagnostic) -> Option<Fix> {
    if problem.is_error() || edits::is_json(file) {
        return None;
    }
    let start = edits::line_start(file, problem.span.start);
    let line = &file.text[start..];
    let indent = &line[..line.len() - line.trim_start_matches(' ').len()];
    let comment = format!("{indent}{MARK} {}{}", problem.code.name, edits::line_break(file));
    let edits = vec![(Span::new(file.id, start..start), comment)];
    let contents = |text: &str| yaml::parse(file.id, text).root.map(|root| root.to_value());
    let is_harmless = contents(&file.text) == contents(&edits::apply(file, &edits));
    is_harmless.then(|| Fix { title: format!("Ignore `{}` here", problem.code.name), edits })
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{HEAD, check};
    use super::*;
    use crate::analysis::Analysis;

    #[test]
    fn silences_a_line_the_next_line_or_the_file() {
        let unused = &super::super::unused_condition::CODE;
        check(unused, "conditions:\n  a: true # heatscope: ignore cycle, unused-condition for later\n  «b»: true");
        check(
            unused,
            "conditions:\n  # heatscope: ignore unused-condition\n  a: true\n  «b»: true # heatscope: ignore cycle",
        );
        check(unused, "conditions: {a: true}\n\n# heatscope: ignore-file unused-condition");
    }

    #[test]
    fn reports_a_misspelt_code() {
        let found = check(&CODE, "# heatscope: ignore «unused-conditon»");
        assert_eq!(found[0].hint.as_deref(), Some("Did you mean `unused-condition`?"));
    }

    #[test]
    fn the_offered_comment_works() {
        let analysis = Analysis::of_text(&format!("{HEAD}conditions:\n  a: true\n"), &[]);
        let file = analysis.files.iter().next().unwrap();
        let fix = comment_fix(file, &analysis.diagnostics[0]).unwrap();
        assert!(Analysis::of_text(&edits::apply(file, &fix.edits), &[]).diagnostics.is_empty());
    }
}
