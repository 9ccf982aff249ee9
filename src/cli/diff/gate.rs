//! `--fail-on`: what an update may not do.

use crate::cli::output;
use crate::compare::{Comparison, Effect};
use crate::paste;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Forbidden {
    /// A resource is replaced, or may be
    Replace,
    /// A resource is deleted
    Delete,
    /// The update is refused, or may be
    Refuse,
}

impl Forbidden {
    fn effects(self) -> &'static [Effect] {
        match self {
            Self::Replace => &[Effect::Replaced, Effect::MayReplace],
            Self::Delete => &[Effect::Deleted],
            Self::Refuse => &[Effect::Refused, Effect::MayBeRefused],
        }
    }
}

/// Says what stands in the way, if anything does.
pub fn passes(forbidden: &[Forbidden], name: &str, comparison: &Comparison) -> bool {
    // What Heat replaces on every update is not the doing of an edit that changes nothing.
    if !comparison.review.has_changes() {
        return true;
    }
    let mut passes = true;
    for effect in forbidden.iter().flat_map(|forbidden| forbidden.effects()) {
        let paths = Vec::from_iter(comparison.with_effect(*effect).iter().map(|path| comparison.titles.of_path(path)));
        if !paths.is_empty() {
            passes = false;
            let message = format!("error: --fail-on: in {name}, {}: {}", effect.text(), paste::named(&paths));
            output::say(&message);
        }
    }
    passes
}

/// A changed file that was not compared may do anything.
pub fn passes_unseen(forbidden: &[Forbidden], paths: &[&str], advice: &str) -> bool {
    if forbidden.is_empty() || paths.is_empty() {
        return true;
    }
    output::say(&format!("error: --fail-on: changed, but not compared: {}. {advice}", paste::named(paths)));
    false
}
