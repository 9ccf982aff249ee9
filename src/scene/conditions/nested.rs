//! The way to the nested stacks that have conditions.

use crate::cdk::is_boilerplate;
use crate::eval::Stack;
use crate::scene::draft::Draft;
use crate::scene::text::count;
use crate::scene::{Badge, Card, Family, LineStyle, Node, Note, Opening, Shape};
use crate::source::{HashSet, file_name};
use crate::template::Item;
use crate::trace::{self, Kind, Selection};

/// A row for each nested template with conditions, which leads to its first stack. The shallowest come first.
pub(super) fn draw(draft: &mut Draft, has_own: bool) {
    let mut files = HashSet::default();
    let mut rows = Vec::new();
    for (path, stack) in trace::distinct_stacks(draft.stack) {
        let Some((name, holders)) = path.split_last() else { continue };
        let is_first = stack.group.is_none() && files.insert(stack.template.file.id);
        if is_first && let Some(contents) = contents(stack) {
            let holder =
                Selection { kind: Kind::Resource, stack: [&draft.scene.stack, holders].concat(), name: name.clone() };
            rows.push(row(holder, stack, contents));
        }
    }
    if rows.is_empty() {
        return;
    }
    let templates = count(rows.len(), "nested template");
    if has_own {
        draft.scene.summary += &format!(" · more in {templates}");
        draft.add(Node::heading("In nested stacks", "Pick one to see its conditions."));
    } else {
        draft.scene.summary = format!("No conditions here, but in {templates}");
        draft.add(Node::heading("Only nested stacks have conditions", "Pick one to see them."));
    }
    for row in rows {
        draft.add(row);
    }
}

fn contents(stack: &Stack) -> Option<String> {
    let template = &stack.template;
    let named = (0..stack.conditions.len()).filter(|index| !is_boilerplate(template, Item::Condition(*index))).count();
    if named > 0 {
        return Some(count(named, "condition"));
    }
    let mut sites = template.references.iter().map(|reference| &reference.site);
    let has_inline = sites.any(|site| site.in_condition && !is_boilerplate(template, site.owner));
    if has_inline { Some("inline conditions".to_owned()) } else { None }
}

fn row(holder: Selection, stack: &Stack, contents: String) -> Node {
    let file = &stack.template.file.path;
    let path = holder.path();
    let mut card = Card::new(Shape::Card, Family::Stack, Some(holder));
    card = card.line(LineStyle::Title, file_name(file)).line(LineStyle::Caption, &*path);
    card.badge = Some(Badge { text: contents, opening: Opening::Closed });
    let notes = vec![Note::new("File", &**file)];
    Node { span: None, notes, ..Node::new(path, card, Default::default()) }.into_row()
}
