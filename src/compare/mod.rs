//! Two analyses to what differs between them in meaning. Spelling, layout and the order of keys make no difference.

mod changeset;
mod constructs;
mod definitions;
mod environments;
mod exports;
mod files;
mod json;
mod listing;
mod model;
mod order;
mod pairs;
mod picture;
mod problems;
mod review;
#[cfg(test)]
mod tests;
mod text;
mod update;
mod values;
mod when;
mod written;

use std::rc::Rc;

pub use changeset::{Changeset, Reached, Skipped, sketch};
pub use constructs::Titles;
pub use json::json;
pub use model::*;
pub use picture::draft;
pub use problems::errors;
pub use review::{Cause, Consequence, Origin};
pub use text::{Style, text};
pub use when::Piece;

use self::files::FileNames;
use self::listing::Listing;
use self::pairs::{Pair, Pairing};
use self::update::Creation;
use crate::analysis::Analysis;
use crate::eval::Stack;
use crate::scene::text::count;
use crate::source::HashMap;

/// Remembers the pairs of stacks that it has compared, so that after an edit only those it reaches are compared again.
#[derive(Default)]
pub struct Comparer {
    earlier: HashMap<[u64; 2], Rc<Pair>>,
    creation: Option<Creation>,
}

impl Comparer {
    /// The catalogue must be the same as in earlier calls. Each analysis should come from an analyzer that
    /// [finds dormant templates](crate::analysis::Analyzer::finds_dormant).
    pub fn compare(&mut self, old: &Analysis, new: &Analysis) -> Comparison {
        let resealed = [old.hiding_secrets_of(new), new.hiding_secrets_of(old)];
        let old = resealed[0].as_ref().unwrap_or(old);
        let new = resealed[1].as_ref().unwrap_or(new);
        let mut comparison = Comparison::default();
        let (Some(old_root), Some(new_root)) = (&old.root, &new.root) else {
            let side = if new.root.is_some() { "old" } else { "new" };
            comparison.notices.push(format!("The {side} version cannot be read, so nothing is compared."));
            return comparison;
        };
        comparison.dialect = new_root.template.version.dialect();
        let analyses = [old, new];
        comparison.titles = Titles::of(analyses);
        comparison.notices.extend(constructs::metadata_notice(old_root, new_root));
        let names = FileNames::of([old_root, new_root]);
        let mut listing = self.list(analyses, [old_root, new_root], &names);
        if !listing.is_whole {
            comparison
                .notices
                .push("The versions are too large to compare in full, so changes are missing here.".into());
        }
        if old_root.template.is_outline || new_root.template.is_outline {
            let notice = "A version is only a recovered outline, so only names, types and edges are compared.";
            comparison.notices.push(notice.into());
        } else {
            self.creation.take_if(|creation| !creation.is_of(old_root));
            let creation = self.creation.get_or_insert_with(|| Creation::of(old, old_root));
            let is_unchanged = |ids| self.earlier.get(&ids).is_some_and(|pair| pair.changes.is_empty());
            let update = creation.update(new, new_root, &is_unchanged);
            listing.add_fates(update.fates);
            comparison.notices.extend(update.notices.into_iter().map(String::from));
            comparison.problems = problems::differing(analyses, &names);
            comparison.problems.splice(0..0, exports::check(analyses, &names, &mut listing));
            comparison.notices.extend(error_notice(analyses).map(String::from));
        }
        let files = files::compare(analyses, &names);
        if files.unread > 0 {
            let unread = count(files.unread, "file");
            comparison
                .notices
                .push(format!("Not compared: {unread} that a version names and that cannot be found or read."));
        }
        comparison.review = review::of(analyses, &names, &files, &listing);
        for template in &files.templates {
            listing.add_dormant(template);
        }
        comparison.stacks = listing.into_instances();
        comparison
    }

    /// Only what differs with the values given: nothing of an update, of causes, or of what is turned off.
    pub fn differing_stacks(&mut self, old: &Analysis, new: &Analysis) -> Vec<Instances> {
        let (Some(old_root), Some(new_root)) = (&old.root, &new.root) else { return Vec::new() };
        self.list([old, new], [old_root, new_root], &FileNames::of([old_root, new_root])).into_instances()
    }

    fn list<'a>(&mut self, analyses: [&'a Analysis; 2], roots: [&Stack; 2], names: &FileNames) -> Listing<'a> {
        let mut pairing = Pairing::new(analyses, names, &mut self.earlier);
        let root = pairing.pair(roots);
        let has_room = pairing.has_room();
        let mut listing = Listing::of(analyses, &root);
        listing.is_whole &= has_room;
        self.earlier.clear();
        let mut pending = if listing.is_whole { vec![&root] } else { Vec::new() };
        while let Some(pair) = pending.pop() {
            if self.earlier.insert(pair.ids, pair.clone()).is_none() {
                pending.extend(pair.inner.iter().map(|(_, inner)| inner));
            }
        }
        listing
    }
}

/// What an error spoils is not compared, whether or not the change brings it.
fn error_notice(analyses: [&Analysis; 2]) -> Option<&'static str> {
    match analyses.map(Analysis::has_errors) {
        [true, true] => Some("Both versions have errors, which may hide changes."),
        [true, false] => Some("The old version's errors may hide changes."),
        [false, true] => Some("The new version's errors may hide changes."),
        [false, false] => None,
    }
}
