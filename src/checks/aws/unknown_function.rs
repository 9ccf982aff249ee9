//! Tags and `Fn::` keys that name no function of AWS's.

use super::is_directive;
use crate::checks::lookalike;
use crate::diagnostic::{Code, Diagnostic, closest};
use crate::dialect::{Availability, Spelling, Version};
use crate::source::Span;
use crate::template::Template;

pub static CODE: Code = Code {
    name: "unknown-function",
    explanation: "AWS has no function of this name, and refuses the template. Text that starts with `!` needs quotes. \
        A packaging tool's own directive, such as `!Rain::Embed`, gets a note, because the tool replaces it.",
};

pub(super) fn check(template: &Template) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    lookalike::visit_maps(template, &mut |map, _| {
        if let [entry] = map.entries()
            && is_unknown(&entry.key)
        {
            problems.push(describe(template, &entry.key, entry.key_span));
        }
    });
    problems
}

fn is_aws(spelling: &Spelling) -> bool {
    [false, true]
        .iter()
        .any(|in_condition| spelling.availability(Version::Aws, *in_condition) == Availability::Available)
}

pub(super) fn is_unknown(key: &str) -> bool {
    key.starts_with("Fn::") && !Spelling::named(key).is_some_and(is_aws)
}

fn describe(template: &Template, key: &str, span: Span) -> Diagnostic {
    let is_tag = template.file.slice(span).starts_with('!');
    let spelt = |name: &str| if is_tag { format!("!{}", name.trim_start_matches("Fn::")) } else { name.to_owned() };
    let written = if is_tag { format!("!{}", &key["Fn::".len()..]) } else { key.to_owned() };
    if is_directive(key) {
        let message = format!("`{written}` is not one of AWS's functions, so a packaging tool must replace it");
        return Diagnostic::note(&CODE, span, message);
    }
    let names: Vec<String> = Spelling::all().filter(|one| is_aws(one)).map(|one| spelt(one.name)).collect();
    let bare = key.trim_start_matches("Fn::");
    let same_name = names.iter().find(|name| name.trim_start_matches("Fn::").trim_start_matches('!') == bare);
    let Some(meant) = same_name.or_else(|| closest(&written, &names)) else {
        // What follows a `!` may be a password that lacks its quotes.
        let message =
            if is_tag { "This tag".into() } else { format!("`{written}`") } + " is not one of AWS's functions";
        return Diagnostic::error(&CODE, span, message).with_hint("If this is meant as text, put it in quotes.");
    };
    let mut problem = Diagnostic::error(&CODE, span, format!("`{written}` is not one of AWS's functions"))
        .with_hint(format!("Did you mean `{meant}`?"));
    if template.file.slice(span) == written {
        problem = problem.with_fix(format!("Change to `{meant}`"), span, meant);
    }
    problem
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, fixed, property};
    use super::CODE;
    use crate::diagnostic::Severity;

    #[test]
    fn suggests_the_function_as_it_was_written() {
        for (value, mended) in [
            ("«!Reff» Text", "!Ref Text"),
            ("«!Fn::Sub» a", "!Sub a"),
            ("«!GetAttr» Queue.Arn", "!GetAtt Queue.Arn"),
            ("{«Fn::Ref»: Text}", "{Ref: Text}"),
            ("{«Fn::join»: [a, [b]]}", "{Fn::Join: [a, [b]]}"),
        ] {
            assert!(fixed(&CODE, &property(value)).ends_with(mended), "{value}");
        }
    }

    #[test]
    fn tells_directives_and_text_from_functions() {
        assert_eq!(check(&CODE, &property("«!Rain::Embed» a.py"))[0].severity, Severity::Note);
        assert_eq!(check(&CODE, &property("«!swordfish»"))[0].message, "This tag is not one of AWS's functions");
    }
}
