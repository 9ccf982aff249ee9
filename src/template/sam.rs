//! Reads what SAM deploys in place of what is written, and keeps track of the names in the written text.

use super::calls::Place;
use super::read::Reader;
use super::{Expr, Field, Item, ReferenceKind, Resource, Template};
use crate::dialect::Function;
use crate::expand::{Deployment, deployed_type};
use crate::source::Text;
use crate::yaml::Node;

impl Reader<'_> {
    /// `template` has the resources as written.
    pub(super) fn read_deployed(&mut self, template: &mut Template, deployment: &Deployment, keys: &[&str]) {
        // The written text has had its problems reported.
        let reported = self.problems.len();
        let written = std::mem::take(&mut template.resources);
        for deployed in &deployment.resources {
            let resource = match written.get(&deployed.entry.key) {
                Some(resource) if deployed.is_as_written => resource.clone(),
                _ => Resource { origin: deployed.origin.clone(), ..self.resource(&deployed.entry, keys) },
            };
            template.resources.insert(deployed.entry.key.clone(), resource);
        }
        for entry in &deployment.conditions {
            let condition = self.condition(entry);
            template.conditions.entry(entry.key.clone()).or_insert(condition);
        }
        let declared = template.tree.get("Resources").map_or(&[][..], Node::entries);
        let embedded = declared.iter().filter_map(|resource| resource.value.get("Connectors")).flat_map(Node::entries);
        let connectors: Vec<Resource> = embedded.map(|connector| self.resource(connector, keys)).collect();
        self.problems.truncate(reported);

        let mut names = Vec::new();
        for (field, expr) in written.values().chain(&connectors).flat_map(|resource| &resource.fields) {
            names.extend(template.names_in(expr));
            if *field == Field::DependsOn {
                let find = |name: &Expr| Some((name.span, template.find(ReferenceKind::DependsOn, name.as_str()?)?));
                names.extend(expr.items().iter().filter_map(find));
            }
        }
        if let Some(globals) = template.tree.get("Globals") {
            names.extend(template.names_in(&self.expr(globals, Place::Value)));
        }
        let find = |name: &Node| Some((name.span, template.find(ReferenceKind::Resource, name.as_str()?)?));
        names.extend(deployment.bare_names.iter().filter_map(find));
        template.written_names = names;
    }

    /// The resource that a shorthand such as `Handler.Alias`, or a name with a hash, stands for.
    pub(super) fn generated_name(&self, written: &str) -> Option<&Text> {
        self.deployment.as_ref()?.meaning_of(written)
    }

    /// A call's arguments with such a name resolved. Only in `Fn::Sub` is `Handler.Alias` a `Ref` with a dot.
    pub(super) fn with_generated_name(&self, function: Function, arguments: Expr, is_in_sub: bool) -> (Function, Expr) {
        if self.deployment.is_none() {
            return (function, arguments);
        }
        let literal = |written: &Expr, name: &Text| Expr::literal(written.span, name.clone().into());
        if matches!(function, Function::ParameterRef | Function::GetResource)
            && let Some(name) = arguments.as_str().and_then(|written| self.generated_name(written))
        {
            return (Function::GetResource, literal(&arguments, name));
        }
        let (Function::GetAttr, [first, .., last]) = (function, arguments.items()) else {
            return (function, arguments);
        };
        let Some(parts) = arguments.items().iter().map(Expr::as_str).collect::<Option<Vec<_>>>() else {
            return (function, arguments);
        };
        let path = parts.join(".");
        if is_in_sub && let Some(name) = self.generated_name(&path) {
            return (Function::GetResource, literal(&arguments, name));
        }
        for (dot, _) in path.match_indices('.').take(2) {
            if let Some(name) = self.generated_name(&path[..dot]) {
                let pair = [literal(first, name), literal(last, &path[dot + 1..].into())];
                return (function, Expr::list(arguments.span, pair.into()));
            }
        }
        (function, arguments)
    }
}

impl Template {
    /// The type that the engine gets, before any registry maps it.
    pub(crate) fn deployed_type(&self, resource: &Resource) -> Text {
        match self.expansion.sam.as_ref().and_then(|_| deployed_type(&resource.type_name)) {
            Some(deployed) => deployed.into(),
            None => resource.type_name.clone(),
        }
    }

    /// What to call a resolved type that is not the written one.
    pub(crate) fn mapping_label(&self) -> &'static str {
        if self.expansion.sam.is_some() { "Deployed as" } else { "Mapped to" }
    }

    /// What each reference names, those in text that SAM leaves out included.
    pub(crate) fn named_items(&self) -> impl Iterator<Item = Item> {
        let deployed = self.references.iter().filter_map(|reference| reference.target);
        deployed.chain(self.written_names.iter().map(|(_, item)| *item))
    }

    /// Whether SAM makes it, so that its name is written in no declaration.
    pub(crate) fn is_generated(&self, item: Item) -> bool {
        match item {
            Item::Resource(index) => self.resources[index].origin.is_some(),
            Item::Condition(_) => self.expansion.sam.is_some() && self.declaration(item).name_span.range().is_empty(),
            _ => false,
        }
    }

    /// The resource that a generated one is made for.
    pub(crate) fn generator_of(&self, item: Item) -> Option<Item> {
        let Item::Resource(index) = item else { return None };
        self.find(ReferenceKind::Resource, &self.resources[index].origin.as_ref()?.generated_by)
    }

    /// The names of what SAM generates for a resource.
    pub(crate) fn generated_for<'a>(&'a self, owner: &'a str) -> impl Iterator<Item = &'a str> {
        let is_owned =
            move |resource: &&Resource| resource.origin.as_ref().is_some_and(|by| &*by.generated_by == owner);
        self.resources.values().filter(is_owned).map(|resource| &*resource.declaration.name)
    }

    /// A hint for an undeclared name that looks like one of SAM's.
    pub(super) fn what_sam_generates(&self, name: &str) -> Option<String> {
        const MOST_LISTED: usize = 6;
        let deployment = self.expansion.sam.as_ref()?;
        for kind in ["Rest", "Http"] {
            let api = format!("Serverless{kind}Api");
            if name.starts_with(&api) && !self.resources.contains_key(&*api) {
                let (event, key) = if kind == "Rest" { ("Api", "RestApiId") } else { ("HttpApi", "ApiId") };
                return Some(format!("SAM generates `{api}` only for an `{event}` event without `{key}`."));
            }
        }
        let is_sams =
            |owner: &&str| self.resources.get(*owner).is_some_and(|one| deployed_type(&one.type_name).is_some());
        let owner = name.char_indices().take(255).map(|(end, _)| &name[..end]).filter(is_sams).last()?;
        let mut names: Vec<&str> = if name[owner.len()..].starts_with('.') {
            let is_owned = |shorthand: &&str| shorthand.split_once('.').is_some_and(|(start, _)| start == owner);
            deployment.shorthands.keys().map(|shorthand| &**shorthand).filter(is_owned).collect()
        } else {
            self.generated_for(owner).collect()
        };
        let more = if names.len() > MOST_LISTED { " and more" } else { "" };
        names.truncate(MOST_LISTED);
        Some(match &names[..] {
            [] => format!("SAM generates nothing of this name for `{owner}`."),
            _ => format!("For `{owner}`, SAM generates `{}`{more}.", names.join("`, `")),
        })
    }
}
