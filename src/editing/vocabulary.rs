//! The names that completion can offer: those in the text being typed, in other files and in the catalogue.

use std::rc::Rc;

use super::draft::Draft;
use super::{Caret, Completion, CompletionKind as Kind};
use crate::catalog::{ResourceType, Status};
use crate::dialect::aws::ACCOUNT_TYPES;
use crate::dialect::heat::RELEASES;
use crate::dialect::{Availability, Release, Spelling, Version};
use crate::expand::{EventKeys, SERVERLESS, global_keys};
use crate::project::FileKind;
use crate::sorting::Sorting;
use crate::source::{File, resolve_path};
use crate::template::Resource;
use crate::value::python;
use crate::yaml::outline::Outline;

pub(super) struct Vocabulary<'a> {
    pub caret: &'a Caret<'a>,
    pub root: Draft<'a>,
    pub here: Draft<'a>,
    pub version: Version,
}

fn plain(kind: Kind, words: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Completion> {
    words.into_iter().map(|word| Completion::new(kind, word.as_ref(), "")).collect()
}

fn declared<'o>(kind: Kind, parts: impl Iterator<Item = Draft<'o>>) -> Vec<Completion> {
    parts.map(|part| Completion::new(kind, part.key(), part.text("type"))).collect()
}

pub(super) fn is_template(file: &File) -> bool {
    FileKind::of(&file.path, &file.text) == FileKind::Template
}

impl<'a> Vocabulary<'a> {
    pub fn version(caret: &Caret, root: Draft) -> Version {
        match (&caret.stack, Release::named(root.text("heat_template_version"))) {
            (Some(stack), _) => stack.template.version,
            (None, Some(release)) => Version::Hot(release),
            _ if root.get("HeatTemplateFormatVersion").is_some() => Version::HeatCfn,
            _ if root.children().any(|part| matches!(part.key(), "AWSTemplateFormatVersion" | "Resources")) => {
                Version::Aws
            }
            _ => Version::NEWEST_HOT,
        }
    }

    pub fn is_environment(&self) -> bool {
        let is_root = self.caret.analysis.root.as_ref().is_none_or(|root| root.template.file.id == self.caret.file.id);
        let sections: Vec<&str> = self.root.children().map(Draft::key).collect();
        match FileKind::told_by(&sections) {
            // Both have `parameters`.
            None | Some((_, "parameters")) => !is_root,
            Some((kind, _)) => kind == FileKind::Environment,
        }
    }

    pub fn versions(&self) -> Vec<Completion> {
        RELEASES
            .iter()
            .rev()
            .map(|(_, date, name)| Completion::new(Kind::Value, date, name.unwrap_or_default()))
            .collect()
    }

    pub fn parameter_types(&self) -> Vec<Completion> {
        let mut types = plain(Kind::Type, self.version.parameter_types().iter().map(|(_, name)| name));
        if !self.version.rules().has_plugins {
            types.extend(plain(Kind::Type, ACCOUNT_TYPES));
        }
        types
    }

    pub fn functions(&self, in_condition: bool) -> Vec<Completion> {
        let available =
            Spelling::all().filter(|one| one.availability(self.version, in_condition) == Availability::Available);
        available.map(|one| Completion::new(Kind::Function, one.name, one.usage)).collect()
    }

    /// A section's declarations, but for the one being written.
    fn others(&self, section: &str, kind: Kind) -> Vec<Completion> {
        let path = self.here.path();
        let own = match &path[..] {
            [top, own, ..] if top.key().eq_ignore_ascii_case(section) => Some(own.key()),
            _ => None,
        };
        declared(kind, self.root.under(section).filter(|part| Some(part.key()) != own))
    }

    pub fn declared_parameters(&self) -> Vec<Completion> {
        self.others("parameters", Kind::Parameter)
    }

    pub fn parameters(&self) -> Vec<Completion> {
        let pseudo = self
            .version
            .pseudo_parameters()
            .iter()
            .map(|name| Completion::new(Kind::Parameter, name, "pseudo parameter"));
        self.declared_parameters().into_iter().chain(pseudo).collect()
    }

    pub fn resources(&self) -> Vec<Completion> {
        let offer =
            |resource: &Resource| Completion::new(Kind::Resource, &resource.declaration.name, &*resource.type_name);
        self.others("resources", Kind::Resource).into_iter().chain(self.generated().map(offer)).collect()
    }

    /// What SAM generates under a name that can be written.
    fn generated(&self) -> impl Iterator<Item = &'a Resource> {
        let resources = self.caret.stack.iter().flat_map(|stack| stack.template.resources.values());
        resources.filter(|resource| resource.origin.as_ref().is_some_and(|origin| !origin.lacks_hash))
    }

    pub fn conditions(&self) -> Vec<Completion> {
        self.others("conditions", Kind::Condition)
    }

    /// The keys below a parameter's name and the keys after it: those of its value, or else of its default.
    pub fn parameter_keys(&self, path: &[&str]) -> Vec<Completion> {
        let Some((name, keys)) = path.split_first() else { return Vec::new() };
        let Some(definition) = self.root.get("parameters").and_then(|all| all.get(name)) else { return Vec::new() };
        let evaluated = self
            .caret
            .stack
            .as_ref()
            .and_then(|stack| Some(&stack.parameters[stack.template.parameters.get_index_of(*name)?]));
        if let Some(state) = evaluated {
            let value = keys
                .iter()
                .try_fold(state.value.clone(), |value, key| value.get(key))
                .filter(|value| !value.holds_secret());
            let entries = value.as_ref().and_then(|value| value.as_map()).into_iter().flatten();
            return entries.map(|(key, value)| Completion::new(Kind::Value, key, value.preview(40))).collect();
        }
        let is_hidden = !matches!(&*definition.text("hidden").to_lowercase(), "" | "false");
        let default = if is_hidden { None } else { definition.get("default") };
        let holder = default.and_then(|default| keys.iter().try_fold(default, |part, key| part.get(key)));
        plain(Kind::Value, holder.into_iter().flat_map(Draft::children).map(Draft::key))
    }

    /// The keys of `Mappings` below these; a computed one stands for its first sibling.
    pub fn mapping_keys(&self, keys: &[&str]) -> Vec<Completion> {
        let step = |part: Draft<'a>, key: &&str| if key.is_empty() { part.children().next() } else { part.get(key) };
        let holder = self.root.get("Mappings").and_then(|mappings| keys.iter().try_fold(mappings, step));
        plain(Kind::Value, holder.into_iter().flat_map(Draft::children).map(Draft::key))
    }

    /// Built-in types, those that the workspace's registries map, and the templates beside or below this one.
    pub fn types(&self) -> Vec<Completion> {
        let analysis = self.caret.analysis;
        let own = &self.caret.file;
        let mut types = self.built_in_types();
        types.extend(plain(Kind::Type, self.root.under("resources").map(|resource| resource.text("type"))));
        if !self.version.rules().has_plugins {
            return distinct(types);
        }
        for file in analysis.files.iter().filter(|file| file.id != own.id) {
            if is_template(file) {
                let folder = &own.path[..own.path.rfind('/').map_or(0, |at| at + 1)];
                types.extend(file.path.strip_prefix(folder).map(|path| Completion::new(Kind::Type, path, "template")));
            } else if file.text.contains("resource_registry") {
                let outline = Outline::read(&file.text);
                let entries =
                    Draft::root(&outline).under("resource_registry").filter(|entry| !entry.value().is_empty());
                types.extend(entries.map(|entry| Completion::new(Kind::Type, entry.key(), entry.value())));
            }
        }
        distinct(types)
    }

    /// For an environment: the parameters of the root, or of every template in the tree.
    pub fn tree_parameters(&self, root_only: bool) -> Vec<Completion> {
        let stacks = self.caret.stacks.iter().take(if root_only { 1 } else { usize::MAX });
        let parameters = stacks.flat_map(|stack| &stack.template.parameters);
        distinct(
            parameters.map(|(name, parameter)| Completion::new(Kind::Parameter, name, &*parameter.type_name)).collect(),
        )
    }

    pub fn tree_types(&self) -> Vec<Completion> {
        let resources = self.caret.stacks.iter().flat_map(|stack| stack.template.resources.values());
        distinct(plain(Kind::Type, resources.map(|resource| &*resource.type_name).filter(|name| name.contains("::"))))
    }

    /// The template that a type means: by its path, by the analysis, or by any registry in the workspace.
    fn template_of(&self, type_name: &str) -> Option<&'a Rc<File>> {
        let files = &self.caret.analysis.files;
        let analysed = || {
            let stack = self.caret.stack.as_ref()?;
            let index = stack.template.resources.values().position(|resource| &*resource.type_name == type_name)?;
            files.find(&stack.resources[index].resolved_type)
        };
        let mapped = |file: &Rc<File>| {
            let outline = Outline::read(&file.text);
            files.find(&resolve_path(
                &file.path,
                Draft::root(&outline).get("resource_registry")?.get(type_name)?.value(),
            ))
        };
        let mut registries =
            files.iter().filter(|file| file.text.contains("resource_registry") && file.text.contains(type_name));
        files
            .find(&resolve_path(&self.caret.file.path, type_name))
            .or_else(analysed)
            .or_else(|| registries.find_map(mapped))
    }

    fn built_in_types(&self) -> Vec<Completion> {
        let analysis = self.caret.analysis;
        if !self.version.rules().has_plugins {
            return plain(Kind::Type, analysis.aws_catalog.names().into_iter().flatten());
        }
        let all = analysis.catalog.iter().flat_map(|catalog| catalog.types.values());
        let offered = all.filter(|facts| facts.status != Status::Hidden);
        offered.map(|facts| Completion::new(Kind::Type, &facts.name, status(facts.status))).collect()
    }

    fn built_in(&self, type_name: &str) -> Option<&'a ResourceType> {
        self.caret.analysis.type_facts(self.version, type_name)
    }

    /// A section of the template that a type means.
    fn nested(&self, type_name: &str, section: &str, kind: Kind) -> Option<Vec<Completion>> {
        let outline = Outline::read(&self.template_of(type_name)?.text);
        Some(declared(kind, Draft::root(&outline).under(section)))
    }

    /// What may follow `Db.`, or `Db.Endpoint.`.
    pub fn attributes_after(&self, lead: &str) -> Vec<Completion> {
        let Some((resource, outer)) = lead.split_once('.') else { return Vec::new() };
        let inside = |item: Completion| Some(Completion::new(item.kind, item.label.strip_prefix(outer)?, &item.detail));
        self.attributes(resource).into_iter().filter_map(inside).collect()
    }

    pub fn attributes(&self, resource: &str) -> Vec<Completion> {
        let written = self.root.get("resources").and_then(|all| all.get(resource));
        let generated = || Some(&*self.generated().find(|one| *one.declaration.name == *resource)?.type_name);
        let Some(type_name) = written.map(|one| one.text("type")).or_else(generated) else { return Vec::new() };
        let member = written.and_then(|one| one.get("properties")?.get("resource_def"));
        let own = self.built_in(type_name).into_iter().flat_map(ResourceType::offered_attributes);
        let outputs = self.nested(member.map_or(type_name, |member| member.text("type")), "outputs", Kind::Attribute);
        outputs
            .into_iter()
            .flatten()
            .chain(own.map(|(name, facts)| Completion::new(Kind::Attribute, name, facts.kind.name())))
            .collect()
    }

    /// The type whose properties `part` is among, and the keys from `properties` down to it.
    fn property_path(&self, part: Draft<'a>) -> Option<(String, Vec<&'a str>)> {
        let path = part.path();
        let is_key = |step: &&Draft| step.index().is_none() && !matches!(step.key(), "If" | "Fn::If" | "if");
        let keys = |steps: &[Draft<'a>]| steps.iter().filter(is_key).map(|step| step.key()).collect();
        if let [section, kind, inside @ ..] = &path[..]
            && section.key() == "Globals"
        {
            return Some(([SERVERLESS, kind.key()].join("::"), keys(inside)));
        }
        let is_start = |step: &Draft| {
            step.key().eq_ignore_ascii_case("properties")
                && step.parent().is_some_and(|holder| holder.get("type").is_some())
        };
        // A group's members have types of their own. In AWS's templates, such as under SAM's `Events`, none has.
        let start = if self.version.rules().has_plugins {
            path.iter().rposition(is_start)?
        } else {
            path.iter().position(is_start)?
        };
        Some((path[start].parent()?.text("type").into(), keys(&path[start + 1..])))
    }

    pub fn properties(&self, holder: Draft<'a>) -> Vec<Completion> {
        let Some((type_name, keys)) = self.property_path(holder) else { return Vec::new() };
        if let Some(parameters) = self.nested(&type_name, "parameters", Kind::Property) {
            return if keys.is_empty() { parameters } else { Vec::new() };
        }
        let known = self.built_in(&type_name).and_then(|facts| match keys.is_empty() {
            true => Some(&facts.properties),
            false => facts.property_at(&keys).map(|property| property.keys()),
        });
        let offered =
            known.into_iter().flatten().filter(|(_, facts)| facts.status != Status::Hidden && !facts.unimplemented);
        let mut offered =
            Vec::from_iter(offered.map(|(name, facts)| Completion::new(Kind::Property, name, facts.summary())));
        if let Some(taken) = sam_keys(holder) {
            offered.retain(|item| taken.contains(&&*item.label));
        }
        offered
    }

    pub fn allowed_values(&self, part: Draft<'a>) -> Vec<Completion> {
        let property =
            self.property_path(part).and_then(|(type_name, keys)| self.built_in(&type_name)?.property_at(keys));
        let property = property
            .map(|property| property.item.as_deref().filter(|item| !item.allowed.is_null()).unwrap_or(property));
        plain(
            Kind::Value,
            property.into_iter().flat_map(|property| property.allowed.items()).map(|value| python::text(&value)),
        )
    }
}

/// The few of the catalogue's keys that SAM takes in a section of `Globals`, or in one type of event.
fn sam_keys(holder: Draft) -> Option<Vec<&'static str>> {
    match &holder.path()[..] {
        [section, kind] if section.key() == "Globals" => global_keys(kind.key()),
        [_, _, _, events, event, _] if events.key() == "Events" => {
            Some(EventKeys::of(event.text("Type"))?.all().collect())
        }
        _ => None,
    }
}

fn status(status: Status) -> &'static str {
    if status == Status::Supported { "" } else { status.name() }
}

fn distinct(mut items: Vec<Completion>) -> Vec<Completion> {
    items.order_by(|left, right| left.label.cmp(&right.label));
    items.dedup_by(|later, first| later.label == first.label);
    items
}
