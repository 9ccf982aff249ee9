//! Changes to an export that another stack imports. CloudFormation refuses them for as long as it does.

use std::rc::Rc;

use super::files::FileNames;
use super::listing::Listing;
use super::model::{Detail, Effect, Problem, Remark};
use crate::analysis::Analysis;
use crate::diagnostic::Severity;
use crate::scene::Change;
use crate::source::{HashMap, IndexMap};
use crate::stacks::{Export, Joins, Match, Member, ROOT};
use crate::template::{Field, Item};
use crate::trace::Kind;
use crate::value::{Truth, Value};

const MOST_NAMED: usize = 3;

/// The stacks that import one export.
#[derive(Default)]
struct Importers {
    titles: Vec<String>,
    /// Whether one of them surely does, whatever its values, and goes on doing so.
    is_certain: bool,
}

/// Marks the root's outputs in the listing. What the change does to other stacks' exports is given as problems.
pub(super) fn check([old, new]: [&Analysis; 2], names: &FileNames, listing: &mut Listing) -> Vec<Problem> {
    if old.joins.members.is_empty() || new.joins.members.is_empty() {
        return Vec::new();
    }
    let changed = changed_members(&old.joins, &new.joins);
    // An importer that the same change lets go of must still be deployed first.
    let mut importers = HashMap::default();
    add_importers(&old.joins, false, &mut importers);
    add_importers(&new.joins.with_members(&changed), true, &mut importers);

    let mut problems = Vec::new();
    for (number, before) in &changed {
        let after = &new.joins.members[*number];
        let by_name: IndexMap<Value, &Rc<Export>> =
            after.exports.iter().map(|export| (export.name.revealed(), export)).collect();
        for export in before.exports.iter().filter(|export| export.enabled().possible()) {
            let Some(importers) = importers.get(&Rc::as_ptr(export)) else { continue };
            let successor = by_name.get(&export.name.revealed()).filter(|export| export.enabled().possible());
            let (remark, happens) = match successor {
                None if after.is_complete => (Remark::ExportGoes, export.enabled()),
                None => (Remark::ExportGoes, Truth::Undecided),
                Some(successor) if *number == ROOT && reads_a_replaced_resource(successor, after, listing) => {
                    (Remark::ExportChanges, differs(&export.value, &successor.value).or(Truth::Undecided))
                }
                Some(successor) => (Remark::ExportChanges, differs(&export.value, &successor.value)),
            };
            if !happens.possible() {
                continue;
            }
            let effect =
                if happens == Truth::True && importers.is_certain { Effect::Refused } else { Effect::MayBeRefused };
            let (named, others) = importers.titles.split_at(importers.titles.len().min(MOST_NAMED));
            let mut users = named.join(", ");
            if !others.is_empty() {
                users += &format!(" and {} more", others.len());
            }
            let users = format!("{} by {users}", if importers.is_certain { "imported" } else { "may be imported" });
            let output = &export.output().declaration;
            let span = successor.map(|successor| successor.output().declaration.name_span);
            if *number == ROOT {
                let detail = Detail { path: users, remark: Some(remark), effect: Some(effect), ..Detail::default() };
                listing.refuse_output(&before.path_to(export), &output.name, span.unwrap_or_default(), detail);
                continue;
            }
            let span = span.unwrap_or(after.stack().template.tree.span);
            let file = new.files.get(span.file);
            problems.push(Problem {
                change: Change::Added,
                severity: Severity::Warning,
                code: "export-in-use".into(),
                message: format!(
                    "Output `{}` of `{}`, {users}: {}",
                    output.name,
                    new.joins.titles[*number],
                    remark.text()
                ),
                file: file.map_or("", |file| names.inside_folder(1, &file.path)).into(),
                line: file.map_or(1, |file| file.position(span.start).line),
                span,
                others: 0,
            });
        }
    }
    problems
}

/// The old version of the root and of each other member whose text differs, by its number in the new workspace.
fn changed_members(old: &Joins, new: &Joins) -> Vec<(usize, Rc<Member>)> {
    let texts = |member: &Member| Vec::from_iter(member.parts.iter().map(|part| part.stack.template.file.text.clone()));
    let mut changed = vec![(ROOT, old.members[ROOT].clone())];
    for (title, before) in old.titles.iter().zip(&old.members).skip(1) {
        if let Some(number) = new.find(title)
            && number != ROOT
            && texts(before) != texts(&new.members[number])
        {
            changed.push((number, before.clone()));
        }
    }
    changed
}

fn add_importers(joins: &Joins, is_new: bool, importers: &mut HashMap<*const Export, Importers>) {
    for (member, title) in joins.titles.iter().enumerate() {
        joins.visit_sources(member, &mut |source| {
            for link in &source.links {
                // Another stack's conditions follow from its defaults here, and from its real values in the cloud.
                let is_unconditional = link.import.uses.iter().any(|place| place.is_unconditional);
                let is_certain =
                    is_new && is_unconditional && source.certainty == Match::Named && link.offers.len() == 1;
                for offer in &link.offers {
                    let known = importers.entry(Rc::as_ptr(&offer.export)).or_default();
                    known.is_certain |= is_certain;
                    if !known.titles.contains(title) {
                        known.titles.push(title.clone());
                    }
                }
            }
        });
    }
}

fn differs(old: &Value, new: &Value) -> Truth {
    let [old, new] = [old, new].map(Value::revealed);
    if old == new { Truth::False } else { !old.equals(&new) }
}

/// A resource that is replaced gets a new id and new attributes.
fn reads_a_replaced_resource(export: &Export, member: &Member, listing: &Listing) -> bool {
    let Some(changes) = listing.stacks.get(&member.path_to(export)) else { return false };
    let template = &export.stack.template;
    template.references_from(Item::Output(export.output)).any(|index| {
        let state = export.stack.references[index];
        let Some(resource @ Item::Resource(_)) = state.target else { return false };
        let name = &template.declaration(resource).name;
        let mut entries =
            changes.entries.iter().filter(|entry| entry.kind == Some(Kind::Resource) && *entry.names[0] == **name);
        template.references[index].site.field == Field::Value
            && state.taken.possible()
            && entries.any(|entry| matches!(entry.effect, Some(Effect::Replaced | Effect::MayReplace)))
    })
}
