//! From an `Fn::ImportValue` to the outputs that it can read.

use super::{Caret, Hover};
use crate::source::Span;
use crate::stacks::{IMPORT, Link, Source};

const MOST_OFFERS: usize = 6;
const VALUE_CHARACTERS: usize = 120;

impl Caret<'_> {
    pub(super) fn describe_import(&self) -> Option<Hover> {
        let joins = &self.analysis.joins;
        self.with_import_here(|call, source, link| {
            let (label, origin) = joins.origin(source);
            let mut facts = vec![(label.to_owned(), origin)];
            for offer in link.offers.iter().take(MOST_OFFERS) {
                let output = &offer.export.output().declaration.name;
                let caveat = source.caveat(offer).map(|caveat| format!(" ({caveat})")).unwrap_or_default();
                let value = offer.export.value.preview(VALUE_CHARACTERS);
                facts.push((format!("{output} of {}", joins.titles[offer.member]), value + &caveat));
            }
            let description = match &link.offers[..] {
                [only] => only.export.output().description.as_deref().map(|text| text.trim().into()),
                _ => None,
            };
            Hover {
                span: call,
                title: link.import.shown(),
                subtitle: "import".into(),
                facts,
                description,
                ..Hover::default()
            }
        })
    }

    pub(super) fn export_definitions(&self) -> Option<Vec<Span>> {
        self.with_import_here(|_, _, link| {
            link.offers.iter().map(|offer| offer.export.output().declaration.name_span).collect()
        })
    }

    fn with_import_here<T>(&self, answer: impl FnOnce(Span, &Source, &Link) -> T) -> Option<T> {
        let stack = self.stack.as_ref()?;
        let around = self.expressions_here(stack);
        let call = around.iter().rev().find(|expr| expr.as_call().is_some_and(|call| call.name == IMPORT))?;
        self.analysis.joins.with_link(stack, call.span, |source, link| answer(call.span, source, link))
    }
}
