//! Calls that are misspelt, or that belong to another dialect or place.

use super::lookalike;
use crate::diagnostic::{Code, Diagnostic, closest};
use crate::dialect::{Availability, Spelling};
use crate::template::{Expr, Template};

pub static CODE: Code = Code {
    name: "not-a-function",
    explanation: "This looks like a call, but the engine knows no such function here and keeps it as a plain map. \
        The name is misspelt (`get_parm`), is from the other template format (`Fn::GetAtt` in HOT), \
        or works only in conditions (`equals`).",
};

pub(super) fn check(template: &Template, map: &Expr, in_condition: bool) -> Option<Diagnostic> {
    let (version, [entry]) = (template.version, map.entries()) else { return None };
    let key = &*entry.key;
    if super::aws::refuses_function(template, key) {
        return None;
    }
    let mut available =
        Spelling::all().filter(|one| one.availability(version, in_condition) == Availability::Available);
    let problem = |reason: &str| {
        Diagnostic::warning(&CODE, entry.key_span, format!("`{key}` {reason}, so here it is plain data"))
    };
    match Spelling::named(key) {
        Some(spelling) if !lookalike::is_meant(spelling, &entry.value) => None,
        Some(spelling) if version.is_hot() && spelling.hot_release_for(in_condition).is_some() => None,
        Some(spelling) if spelling.availability(version, true) == Availability::Available => {
            Some(problem("works only in conditions"))
        }
        Some(spelling) => {
            let twin = available.find(|twin| twin.function == spelling.function);
            let hint = twin.map(|twin| format!("Write `{}: {}`.", twin.name, twin.usage));
            Some(Diagnostic { hint, ..problem("is not a function of this template format") })
        }
        None if ["get", "str_", "list_", "map_", "Fn:", "fn:"].iter().any(|start| key.starts_with(start)) => {
            let meant = closest(key, available.map(|one| one.name))?;
            let is_near =
                strsim::osa_distance(&meant.to_lowercase(), &key.to_lowercase()) <= 1 + usize::from(key.len() > 9);
            is_near.then(|| problem("is not a function").suggesting(key, [meant]))
        }
        None => None,
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, fixed};
    use super::CODE;

    #[test]
    fn corrects_a_misspelling() {
        assert_eq!(fixed(&CODE, "outputs: {o: {value: {«get_parm»: a}}}"), "outputs: {o: {value: {get_param: a}}}");
    }

    #[test]
    fn knows_the_place_and_the_format() {
        check(
            &CODE,
            "outputs: {o: {value: [{«equals»: [1, 2]}, {«Fn::GetAtt»: [a, b]}, {get_url: x}, {if: [{equals: [1, 2]}, 1, 2]}]}}",
        );
    }
}
