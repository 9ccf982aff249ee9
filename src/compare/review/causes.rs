//! What was edited, and where in the stacks each edit first shows.

use std::rc::Rc;

use super::flow::{Element, Node};
use super::{Cause, Instance, Origin};
use crate::analysis::Analysis;
use crate::compare::definitions::Details;
use crate::compare::environments::{self, ChangedSetting};
use crate::compare::files::{ChangedFiles, ChangedInclude, ChangedTemplate, FileNames};
use crate::compare::model::{Detail, Entry, KINDS, Remark};
use crate::compare::when::{Needs, Piece, guards_of_changes};
use crate::dialect::Function;
use crate::eval::{self, Stack};
use crate::scenario::Solver;
use crate::scene::Change;
use crate::source::{HashMap, Span, resolve_path};
use crate::template::{Guard, Item, Site};
use crate::trace::Kind;
use crate::value::Truth;

pub(super) struct Found<'a> {
    pub origin: Origin,
    pub file: String,
    pub cause: Cause,
    pub seeds: Vec<Node<'a>>,
    /// The entries of instances that are this very change.
    pub own: Vec<Node<'a>>,
}

impl Found<'_> {
    fn new(origin: Origin, file: &str, entry: Entry) -> Self {
        let cause = Cause { entry, stack: None, when: Vec::new(), order: Vec::new(), consequences: Vec::new() };
        Self { origin, file: file.into(), cause, seeds: Vec::new(), own: Vec::new() }
    }
}

struct Search<'a, 's> {
    analyses: [&'s Analysis; 2],
    roots: [&'s Stack; 2],
    names: &'s FileNames,
    instances: &'s [Instance<'a>],
    /// Each entry of each instance, by its kind and name.
    entries: HashMap<Element<'a>, Vec<(usize, &'a Entry)>>,
    found: Vec<Found<'a>>,
}

pub(super) fn find<'a>(
    analyses: [&Analysis; 2],
    roots: [&Stack; 2],
    names: &FileNames,
    files: &'a ChangedFiles,
    instances: &[Instance<'a>],
) -> Vec<Found<'a>> {
    let mut search = Search { analyses, roots, names, instances, entries: HashMap::default(), found: Vec::new() };
    for (index, instance) in instances.iter().enumerate() {
        for entry in &instance.changes.entries {
            search.entries.entry(Element::of(entry)).or_default().push((index, entry));
        }
    }
    search.given_values();
    search.settings();
    for template in &files.templates {
        search.template(template);
    }
    for included in &files.included {
        search.included(included);
    }
    search.on_any_update();
    search.found
}

/// Where the value of a parameter comes from in each version.
fn origins(stacks: [&Rc<Stack>; 2], name: &str) -> [Option<eval::Origin>; 2] {
    stacks.map(|stack| Some(stack.parameters[stack.template.parameters.get_index_of(name)?].settings.first()?.origin))
}

impl<'a> Search<'a, '_> {
    /// The file that people edit: for a rendered one, its Jinja source.
    fn file_of(&self, side: usize, span: Span) -> &str {
        let analysis = self.analyses[side];
        analysis.files.get(analysis.origin(span).file).map_or("", |file| self.names.name(side, &file.path))
    }

    fn add_entry(&mut self, origin: Origin, index: usize, entry: &'a Entry) {
        let mut found = Found::new(origin, "", entry.clone());
        found.cause.stack = Some(self.instances[index].path.to_vec());
        found.own = vec![Node(index, Element::of(entry))];
        found.seeds = found.own.clone();
        self.found.push(found);
    }

    fn given_values(&mut self) {
        let [old, new] = self.roots.map(|root| &root.pseudo_parameters);
        for name in new.keys().chain(old.keys().filter(|name| !new.contains_key(*name))) {
            let mut details = Details::new(self.roots, self.names);
            if details.plain("value", [old.get(name).cloned(), new.get(name).cloned()], None, None) {
                let top = Span::new(self.roots[1].template.file.id, 0..0);
                let entry =
                    Entry { details: details.found, ..Entry::new(Some(Kind::Parameter), name, Change::Changed, top) };
                self.found.push(Found::new(Origin::Values, "", entry));
            }
        }
        let Some(root) = self.instances.first() else { return };
        for entry in root.changes.entries.iter().filter(|entry| entry.kind == Some(Kind::Parameter)) {
            let is_given = origins(root.stacks, &entry.names[0]).contains(&Some(eval::Origin::User));
            let only_values = !entry.details.is_empty()
                && entry.details.iter().all(|detail| !detail.is_written && detail.remark != Some(Remark::Unconverted));
            if is_given && only_values {
                self.add_entry(Origin::Values, 0, entry);
            }
        }
    }

    fn settings(&mut self) {
        let mut mapped = HashMap::<(usize, Span), Vec<Node>>::default();
        for (index, instance) in self.instances.iter().enumerate() {
            for entry in instance
                .changes
                .entries
                .iter()
                .filter(|entry| entry.details.iter().any(|detail| detail.path == "mapped to"))
            {
                for (side, stack) in instance.stacks.into_iter().enumerate() {
                    let Some(resource) = stack.template.resources.get_index_of(entry.names[0].as_str()) else {
                        continue;
                    };
                    for span in &stack.resources[resource].mapped_by {
                        mapped.entry((side, *span)).or_default().push(Node(index, Element::of(entry)));
                    }
                }
            }
        }
        for ChangedSetting { section, spans, entry } in environments::differing(self.analyses, self.roots, self.names) {
            let side = usize::from(spans[1].is_some());
            let file = spans[side].map_or(section, |span| self.file_of(side, span));
            let mut found = Found::new(Origin::Environment, file, entry);
            for (side, span) in spans.into_iter().enumerate() {
                found.seeds.extend(span.and_then(|span| mapped.remove(&(side, span))).unwrap_or_default());
            }
            let name = &found.cause.entry.names[0];
            let origin = if section == "parameters" {
                eval::Origin::EnvironmentParameters
            } else {
                eval::Origin::EnvironmentDefaults
            };
            for (index, entry) in self.alike(Some(Kind::Parameter), name) {
                if origins(self.instances[index].stacks, name).contains(&Some(origin)) {
                    found.seeds.push(Node(index, Element::of(entry)));
                }
            }
            self.found.push(found);
        }
    }

    fn alike(&self, kind: Option<Kind>, name: &str) -> Vec<(usize, &'a Entry)> {
        let entries: &HashMap<Element, _> = &self.entries;
        entries.get(&Element::Declaration(kind, name)).cloned().unwrap_or_default()
    }

    fn template(&mut self, template: &'a ChangedTemplate) {
        let file = self.file_of(1, template.stacks[1].template.tree.span).to_owned();
        let is_rendered = self.analyses[1].renderings.contains_key(&template.stacks[1].template.file.id);
        let route = template.route.as_ref().map(|route| Needs::of_route(self.roots[1], route)).unwrap_or_default();
        let mut solvers = HashMap::default();
        let mut entries = Vec::from_iter(&template.entries);
        entries.sort_by_key(|entry| KINDS.iter().position(|kind| *kind == entry.kind));
        let earlier = self.found.len();
        for written in entries {
            let mut live = self.alike(written.kind, &written.names[0]);
            live.retain(|(index, _)| self.instances[*index].file == Some(&template.name));
            let mut found = Found::new(Origin::Template, &file, written.clone());
            for (index, entry) in &live {
                found.own.push(Node(*index, Element::of(entry)));
                found.seeds.extend(Element::all_of(entry, true).into_iter().map(|part| Node(*index, part)));
            }
            found.cause.stack = live.first().map(|(index, _)| self.instances[*index].path.to_vec());
            let mut places: Vec<([&'a Stack; 2], Vec<String>)> = Vec::new();
            places.extend(live.iter().map(|(index, _)| {
                (self.instances[*index].stacks.map(|stack| &**stack), self.instances[*index].path.to_vec())
            }));
            if places.is_empty() {
                places.push(([&template.stacks[0], &template.stacks[1]], template.dormant_path().unwrap_or_default()));
            }
            found.cause.when = self.when(written, &places, route.clone(), &mut solvers);
            // One Jinja source is rendered for each role.
            let is_twin = |other: &&mut Found| other.file == file && says_the_same(&other.cause.entry, written);
            match self.found[..if is_rendered { earlier } else { 0 }].iter_mut().find(is_twin) {
                Some(twin) => {
                    twin.seeds.append(&mut found.seeds);
                    twin.own.append(&mut found.own);
                }
                None => self.found.push(found),
            }
        }
    }

    /// `places` has each pair of stacks with this entry, and the way to it.
    fn when(
        &self,
        entry: &Entry,
        places: &[([&'a Stack; 2], Vec<String>)],
        mut needs: Needs,
        solvers: &mut HashMap<u64, Solver<'a>>,
    ) -> Vec<Piece> {
        let (stacks, path) = &places[0];
        let find = |side: usize| entry.kind?.find(&stacks[side].template, &entry.names[0]);
        let Some(item) = find(1) else { return needs.sentence() };
        let mut ways = find(0).map(|old| guards_of_changes(*stacks, [old, item])).unwrap_or_default();
        if ways.is_empty() {
            ways.push(Vec::new());
        }
        let is_switched_off = |[old, _]: &[&Stack; 2]| {
            let was_on = entry
                .kind
                .and_then(|kind| kind.find(&old.template, &entry.names[0]))
                .is_some_and(|item| old.enabled(item).possible());
            was_on && stacks[1].enabled(item) == Truth::False
        };
        if is_switched_off(stacks) {
            return needs.sentence();
        }
        if let Item::Resource(group) = item
            && is_in_members(entry)
            && places.iter().all(|(stacks, _)| has_no_members(stacks[1], &entry.names[0]))
        {
            needs.add_members(stacks[1], group, path);
        }
        let count = ways.len();
        ways.retain(|guards| !places.iter().any(|(stacks, _)| is_reached(stacks[1], item, guards)));
        if ways.is_empty() {
            return needs.sentence();
        }
        let solver = solvers.entry(stacks[1].id).or_insert_with(|| Solver::new(stacks[1]));
        let goals: Vec<_> = ways.iter().map(|guards| solver.reaching(item, guards)).collect();
        let goal = solver.any(&goals);
        needs.solve(solver, goal, self.roots[1], path);
        let mut sentence = needs.sentence();
        if ways.len() < count && !sentence.is_empty() {
            sentence.insert(0, Piece::Words("part of it ".into()));
        }
        sentence
    }

    fn included(&mut self, included: &ChangedInclude) {
        let contents =
            Detail { path: "contents".into(), remark: Some(Remark::Differs), is_written: true, ..Detail::default() };
        let name = included.name.rsplit('/').next().unwrap_or_default();
        let entry = Entry::new(None, name, Change::Changed, Span::new(included.file.id, 0..0));
        let mut found = Found::new(Origin::Included, &included.name, Entry { details: vec![contents], ..entry });
        for (index, instance) in self.instances.iter().enumerate() {
            let template = &instance.stacks[1].template;
            let sites = readers(instance.stacks[1], &included.file.path);
            if sites.is_empty() {
                continue;
            }
            for entry in &instance.changes.entries {
                let item = entry.kind.and_then(|kind| kind.find(template, &entry.names[0]));
                if sites.iter().any(|site| Some(site.owner) == item) {
                    found.seeds.extend(Element::all_of(entry, false).into_iter().map(|part| Node(index, part)));
                }
            }
        }
        if found.seeds.is_empty() {
            let mut needs =
                included.route.as_ref().map(|route| Needs::of_route(self.roots[1], route)).unwrap_or_default();
            let sites = readers(&included.reader, &included.file.path);
            if !sites.iter().any(|site| is_reached(&included.reader, site.owner, &site.guards)) {
                let mut solver = Solver::new(&included.reader);
                let goals: Vec<_> = sites.iter().map(|site| solver.reaching_site(site)).collect();
                let goal = solver.any(&goals);
                let is_root = included.reader.id == self.roots[1].id;
                let place = self.names.name(1, &included.reader.template.file.path).to_owned();
                needs.solve(&mut solver, goal, self.roots[1], &if is_root { Vec::new() } else { vec![place] });
            }
            found.cause.when = needs.sentence();
        }
        self.found.push(found);
    }

    fn on_any_update(&mut self) {
        for (index, instance) in self.instances.iter().enumerate() {
            for entry in &instance.changes.entries {
                let is_standing = |detail: &Detail| match detail.remark {
                    Some(
                        Remark::Always | Remark::Unconverted | Remark::NoUpdate | Remark::NoReplace | Remark::Inside,
                    ) => true,
                    _ => detail.path == "properties.replacement_policy" && detail.remark == Some(Remark::Unknown),
                };
                if entry.effect.is_some() && !entry.details.is_empty() && entry.details.iter().all(is_standing) {
                    self.add_entry(Origin::AnyUpdate, index, entry);
                }
            }
        }
    }
}

/// Whether only the definition of a group's members has changed.
fn is_in_members(entry: &Entry) -> bool {
    let is_inside =
        |detail: &Detail| detail.is_within("properties.resource_def") || detail.is_within("properties.resource");
    !entry.details.is_empty() && entry.details.iter().all(is_inside)
}

fn has_no_members(stack: &Stack, name: &str) -> bool {
    stack.child(name).and_then(|members| members.group).is_some_and(|group| group.size == 0)
}

fn is_reached(stack: &Stack, item: Item, guards: &[Guard]) -> bool {
    stack.enabled(item).possible() && guards.iter().all(|guard| stack.truth(&guard.condition) != (!guard.branch).into())
}

/// Each `get_file` of this path.
fn readers(stack: &Stack, path: &str) -> Vec<Site> {
    let template = &stack.template;
    let means_it = |written: &str| resolve_path(&template.file.path, written) == path;
    let mut sites = Vec::new();
    if template.included_paths.iter().any(|(written, _)| means_it(written)) {
        for item in template.items() {
            template.visit_calls(item, &mut |cursor, expr, call| {
                if call.function == Function::GetFile && call.arguments.as_str().is_some_and(means_it) {
                    sites.push(cursor.site(expr));
                }
            });
        }
    }
    sites
}

fn says_the_same(left: &Entry, right: &Entry) -> bool {
    let said =
        |entry: &Entry| Vec::from_iter(entry.details.iter().map(|detail| Detail { span: None, ..detail.clone() }));
    (left.kind, &left.names, left.change) == (right.kind, &right.names, right.change) && said(left) == said(right)
}
