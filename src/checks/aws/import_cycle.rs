//! Stacks that import from each other.

use crate::diagnostic::{Code, Diagnostic};
use crate::stacks::{Joins, Match, ROOT, Source};

pub static CODE: Code = Code {
    name: "import-cycle",
    explanation: "Stacks import from each other in a circle, so none of them can be deployed first. \
        If they got there by updates, none of them can be deleted.",
};

const MOST_NAMED: usize = 8;

pub(super) fn check(joins: &Joins, source: &Source) -> Option<Diagnostic> {
    let exporter = source.exporter()?;
    if exporter == ROOT || !source.active().possible() {
        return None;
    }
    let chain = joins.titles_of(&joins.chain(exporter, ROOT)?);
    let mut message = format!("Stacks import in a circle: `{}` imports from `{}`", joins.titles[ROOT], chain[0]);
    for title in chain[1..].iter().take(MOST_NAMED) {
        message += &format!(", which imports from `{title}`");
    }
    if chain.len() > MOST_NAMED + 1 {
        message += ", and so on";
    }
    if source.certainty == Match::Inferred {
        message += " (inferred)";
    }
    let hint = "Move what both need into a stack of its own, or pass one of the values as a parameter.";
    Some(Diagnostic::warning(&CODE, source.span(), message).with_hint(hint))
}
