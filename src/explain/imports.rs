//! Where an import comes from, and what a stack among several imports and exports.

use std::rc::Rc;

use super::Instance;
use super::derivation::{self, Source};
use super::details::Details;
use super::row::{Node, Tone};
use crate::analysis::Analysis;
use crate::source::Span;
use crate::stacks::{self, Link, Offer};
use crate::template::Item;
use crate::trace::{Kind, Selection};
use crate::value::Truth;

/// The outputs that the call at this place can read, each open to further tracing in its own template.
pub(super) fn exports_read(instance: &Instance, call: Span) -> Vec<Node> {
    instance.joins.with_link(&instance.stack, call, |source, link| offers(instance, source, link)).unwrap_or_default()
}

fn offers(instance: &Instance, source: &stacks::Source, link: &Link) -> Vec<Node> {
    let describe = |offer: &Offer| {
        let output = offer.export.output();
        let title = offer.export.stack.title(Item::Output(offer.export.output));
        let label = format!("output {title} of {}", instance.joins.titles[offer.member]);
        let node = derivation::expression(&label, &instance.beside(&offer.export.stack), &output.value, &[]);
        node.at(output.declaration.name_span).noted(source.caveat(offer).unwrap_or_default())
    };
    link.offers.iter().map(describe).collect()
}

pub(super) fn details(analysis: &Analysis, selection: &Selection) -> Option<(Details, Vec<Node>)> {
    let instance = Instance::at(analysis, &selection.stack)?;
    match selection.kind {
        Kind::Import => of_source(&instance, selection),
        Kind::Template => of_template(&instance, &selection.name),
        _ => None,
    }
}

fn of_source(instance: &Instance, selection: &Selection) -> Option<(Details, Vec<Node>)> {
    let joins = &instance.joins;
    let sources = joins.sources(&instance.stack);
    let source = sources.iter().find(|source| source.name == selection.name)?;
    let (label, origin) = joins.origin(source);
    let mut description = format!("{label}: {origin}.");
    if source.certainty != stacks::Match::Named && source.parameter.is_some() && !source.candidates.is_empty() {
        description += &format!(" To settle it, give {} the name of a template.", source.name);
    }
    let details = Details {
        kind: "import".into(),
        title: selection.path(),
        description,
        span: Some(source.span()),
        ..Details::default()
    };
    let parameter = source.parameter.map(|index| {
        let value = Source::Data(instance.stack.parameters[index].value.clone());
        Node::new(&source.name, value).linked(instance.select(Item::Parameter(index)))
    });
    let mut users =
        Vec::from_iter(source.links.iter().flat_map(|link| &link.import.uses).map(|place| place.site.owner));
    users.sort_unstable();
    users.dedup();
    let user = |item: Item| Node::new(&**instance.stack.title(item), Source::Nothing).linked(instance.select(item));
    let sections = [
        Node::section("Imports", imports(instance, source)),
        Node::section("Stack's name", Vec::from_iter(parameter)),
        Node::section("Templates", source.candidates.iter().map(|member| template_row(instance, *member)).collect()),
        Node::section("Used by", users.into_iter().map(user).collect()),
    ];
    Some((details, sections.into_iter().flatten().collect()))
}

fn imports(instance: &Instance, source: &stacks::Source) -> Vec<Node> {
    let describe = |link: &Link| {
        let name = match &link.offers[..] {
            [only] if only.export.stack.constructs.export_title(only.export.output).is_some() => only.export.label(),
            _ => link.import.shown(),
        };
        let node = Node::new(name, Source::Nodes(offers(instance, source, link)));
        let node = node.at(link.import.span()).opened(link.offers.len() == 1);
        if link.offers.is_empty() && !source.candidates.is_empty() {
            node.noted("no such export was found")
        } else if link.import.active() == Truth::False {
            node.noted("not with these values").toned(Tone::Idle)
        } else {
            node
        }
    };
    source.links.iter().map(describe).collect()
}

fn template_row(instance: &Instance, member: usize) -> Node {
    let file = instance.joins.members[member].file();
    Node::new(&*file.path, Source::Nothing).at(Span::new(file.id, 0..0))
}

fn of_template(root: &Instance, title: &str) -> Option<(Details, Vec<Node>)> {
    let joins = &root.joins;
    let number = joins.find(title)?;
    let member = &joins.members[number];
    let mut sources = Vec::new();
    for part in &member.parts {
        let instance = root.beside(&part.stack);
        for source in joins.sources(&part.stack).iter() {
            let (label, origin) = joins.origin(source);
            let node = Node::new(&source.name, Source::Nodes(imports(&instance, source))).at(source.span());
            let tone = if source.active() == Truth::False { Tone::Idle } else { Tone::Plain };
            sources.push(node.noted(format!("{}: {origin}", label.to_lowercase())).toned(tone));
        }
    }
    let mut importers = Vec::new();
    for importer in 0..joins.members.len() {
        joins.visit_sources(importer, &mut |source| {
            if source.candidates.contains(&number) {
                let other = &joins.titles[importer];
                let node = Node::new(other, Source::Nothing).linked(Some(Selection::new(Kind::Template, other)));
                let note = if source.certainty == stacks::Match::Ambiguous { "perhaps as" } else { "as" };
                let tone = if source.active() == Truth::False { Tone::Idle } else { Tone::Plain };
                importers.push(node.noted(format!("{note} {}", source.name)).toned(tone));
            }
        });
    }
    let export = |export: &Rc<stacks::Export>| {
        let output = export.output();
        let node = derivation::expression(&export.label(), &root.beside(&export.stack), &output.value, &[]);
        let is_by_default = export.follows_parameters && number != stacks::ROOT;
        node.at(output.declaration.name_span).noted(if is_by_default { "with its defaults" } else { "" })
    };
    let details = Details {
        kind: "template".into(),
        title: title.into(),
        subtitle: member.file().path.to_string(),
        description: member.stack().template.description.as_deref().unwrap_or_default().trim().into(),
        span: Some(Span::new(member.file().id, 0..0)),
        ..Details::default()
    };
    let sections = [
        Node::section("Imports from", sources),
        Node::section("Imported by", importers),
        Node::section("Exports", member.exports.iter().map(export).collect()),
    ];
    Some((details, sections.into_iter().flatten().collect()))
}
