//! The resources while SAM works on them: adding one, adding to one, and giving them all out.

use sha1::{Digest, Sha1};

use super::nodes::{Fields, Maker, extended};
use super::{Deployed, Deployment, HASH_DIGITS, Origin, PREFIX, Sam, deployed_type};
use crate::diagnostic::{Diagnostic, codes};
use crate::limits;
use crate::source::{HashSet, Span, Text};
use crate::value::python;
use crate::yaml::{Entry, Node, NodeKind};

pub(super) const ROLE: &str = "AWS::IAM::Role";
pub(super) const QUEUE: &str = "AWS::SQS::Queue";
const INHERITED: &str = "Condition DeletionPolicy UpdateReplacePolicy";
const MOST_OPERANDS: usize = 10;

/// The types that a shorthand such as `Handler.Alias` names.
const SHORTHANDS: &[(&str, &str)] = &[
    ("AWS::Lambda::Alias", "Alias"),
    ("AWS::Lambda::Version", "Version"),
    ("AWS::SNS::Topic", "DestinationTopic"),
    (QUEUE, "DestinationQueue"),
    ("AWS::ApiGateway::Stage", "Stage"),
    ("AWS::ApiGateway::Deployment", "Deployment"),
    ("AWS::ApiGateway::DomainName", "DomainName"),
    ("AWS::ApiGateway::DomainNameV2", "DomainNameV2"),
    ("AWS::ApiGateway::UsagePlan", "UsagePlan"),
    ("AWS::ApiGateway::UsagePlanKey", "UsagePlanKey"),
    ("AWS::ApiGateway::ApiKey", "ApiKey"),
    ("AWS::ApiGatewayV2::Stage", "Stage"),
    ("AWS::ApiGatewayV2::DomainName", "DomainName"),
];

/// How the types end that `PropagateTags` reaches.
#[rustfmt::skip]
const TAGGED: &[&str] = &[
    "::Role", "::Queue", "::Topic", "::TopicRule", "::Stage", "::DomainName", "::DomainNameV2", "::UsagePlan", "::ApiKey",
    "AccessAssociation", "::DeploymentGroup", "::Application",
];

pub(super) struct Draft {
    /// As written, or else the place that asks for it.
    pub entry: Entry<Node>,
    /// `Type`, `Condition` and the like.
    pub attributes: Fields,
    pub properties: Fields,
    pub origin: Option<Origin>,
    pub is_changed: bool,
}

/// Items for a list, or entries for a map.
#[derive(Default)]
pub(super) struct Addition {
    items: Vec<Node>,
    entries: Fields,
}

/// Those that one resource serves. It exists while any of them does.
pub(super) struct Sharers {
    condition_name: Text,
    conditions: Vec<Option<Text>>,
}

impl Draft {
    pub fn written(entry: &Entry<Node>) -> Self {
        let empty = || Fields::of(&Node { span: entry.key_span, kind: NodeKind::Map([].into()) });
        let properties = entry.value.get("Properties").map_or_else(empty, Fields::of);
        Self { entry: entry.clone(), attributes: Fields::of(&entry.value), properties, origin: None, is_changed: false }
    }

    pub fn type_name(&self) -> &str {
        self.attributes.text("Type").unwrap_or_default()
    }

    /// Which of SAM's types it has, if any.
    pub fn kind(&self) -> Option<&str> {
        self.type_name().strip_prefix(PREFIX)
    }

    pub fn maker(&self) -> Maker {
        Maker {
            owner: self.entry.key.clone(),
            key_span: self.entry.key_span,
            value_span: self.entry.value.span,
            attributes: Fields::default().copying(&self.attributes, INHERITED),
            tags: self.properties.get("Tags").filter(|_| self.properties.is_true("PropagateTags")).cloned(),
        }
    }

    /// For the resources that get `DependsOn` and `Metadata` too.
    pub fn full_maker(&self) -> Maker {
        let maker = self.maker();
        Maker { attributes: maker.attributes.clone().copying(&self.attributes, "DependsOn Metadata"), ..maker }
    }

    pub fn set(&mut self, attribute: &str, value: Node) {
        self.attributes.set(attribute, value);
    }

    /// Unless the owner says otherwise.
    pub fn retain_by_default(&mut self, maker: &Maker, policy: &str) {
        if self.attributes.get(policy).is_none() {
            self.set(policy, maker.text("Retain"));
        }
    }
}

impl Sam<'_> {
    /// Generates a resource. As in SAM, it takes the place of an earlier generated one of that name.
    pub(super) fn add(&mut self, maker: &Maker, name: &Text, type_name: &str, mut properties: Fields) -> &mut Draft {
        if let Some((_, shorthand)) = SHORTHANDS.iter().find(|(named, _)| *named == type_name) {
            self.deployment.shorthands.insert(format!("{}.{shorthand}", maker.owner).into(), name.clone());
        }
        let is_plain = |name: &str| name.bytes().all(|letter| letter.is_ascii_alphanumeric());
        if !is_plain(name) && is_plain(&maker.owner) {
            let message = "SAM names resources after this, so it can have only letters and digits".into();
            self.refuse(maker.key_span, message, "Rename it.");
        }
        if let Some(tags) = &maker.tags
            && TAGGED.iter().any(|ending| type_name.ends_with(ending))
        {
            properties.set("Tags", tags.clone());
        }
        let lacks_hash = self.deployment.hashed.contains(name);
        let origin = Origin { generated_by: maker.owner.clone(), is_shared: false, lacks_hash };
        let mut attributes = maker.attributes.clone().with("Type", maker.text(type_name));
        attributes.span = maker.value_span;
        let place = Node { span: maker.value_span, kind: NodeKind::Map([].into()) };
        let entry = Entry { key: name.clone(), key_span: maker.key_span, value: place };
        let draft = Draft { entry, attributes, properties, origin: Some(origin), is_changed: true };
        let mut key = name.clone();
        if let Some(written) = self.drafts.get(name).filter(|other| other.origin.is_none()) {
            let message =
                format!("SAM generates a resource named `{name}` for `{}`, but that name is taken", maker.owner);
            let problem = Diagnostic::error(&codes::SAM, written.entry.key_span, message);
            self.problems
                .push(problem.with_hint("Rename one of them.").with_related(maker.key_span, "This generates it"));
            // Kept under no name, so that the caller can finish it. It is not given out.
            key = Text::default();
        }
        self.drafts.entry(key).insert_entry(draft).into_mut()
    }

    /// A name that SAM ends with a hash of `seed`. The hash is left off, unless the name is in use for something else.
    pub(super) fn hashed_name(&mut self, stem: &str, seed: &[Option<&Node>]) -> Text {
        let seed: String = seed.iter().flatten().map(|part| python::text(&part.to_value())).collect();
        let is_written = self.drafts.get(stem).is_some_and(|draft| draft.origin.is_none());
        if !is_written && *self.seeds.entry(stem.into()).or_insert_with(|| seed.clone()) == seed {
            self.deployment.hashed.insert(stem.into());
            return stem.into();
        }
        let name: Text = [stem, &format!("{:x}", Sha1::digest(&seed))[..HASH_DIGITS]].concat().into();
        self.deployment.shorthands.insert(name.clone(), name.clone());
        name
    }

    fn addition(&mut self, resource: &str, path: &'static [&'static str]) -> &mut Addition {
        self.additions.entry(resource.into()).or_default().entry(path).or_default()
    }

    /// Adds an item to a list in a resource, written or generated.
    pub(super) fn append(&mut self, resource: &str, path: &'static [&'static str], item: Node) {
        self.addition(resource, path).items.push(item);
    }

    /// Adds an entry to a map in a resource. Returns false if an earlier one has the key.
    pub(super) fn insert(&mut self, resource: &str, path: &'static [&'static str], key: &str, value: Node) -> bool {
        let entries = &mut self.addition(resource, path).entries;
        if entries.is_empty() {
            entries.span = value.span;
        }
        let is_new = entries.get(key).is_none();
        if is_new {
            entries.set(key, value);
        }
        is_new
    }

    pub(super) fn wait_for(&mut self, maker: &Maker, dependent: &str, prerequisite: &str) {
        self.append(dependent, &["DependsOn"], maker.text(prerequisite));
    }

    /// Notes that a generated resource serves one more owner, which has this condition.
    pub(super) fn share(&mut self, name: &Text, condition_name: &str, condition: Option<&Text>) {
        let none_yet = Sharers { condition_name: condition_name.into(), conditions: Vec::new() };
        self.sharers.entry(name.clone()).or_insert(none_yet).conditions.push(condition.cloned());
    }

    pub(super) fn settle_shared(&mut self) {
        for (name, Sharers { condition_name, conditions }) in std::mem::take(&mut self.sharers) {
            let Some(draft) = self.drafts.get_mut(&name) else { continue };
            let maker = draft.maker();
            draft.attributes.take("Condition");
            if let Some(origin) = &mut draft.origin {
                origin.is_shared = true;
            }
            let Some(mut conditions) = conditions.into_iter().collect::<Option<Vec<Text>>>() else { continue };
            let mut seen = HashSet::default();
            conditions.retain(|condition| seen.insert(condition.clone()));
            let condition = match &conditions[..] {
                [only] => only.clone(),
                several => self.add_condition(&maker, &condition_name, "Fn::Or", several),
            };
            self.drafts[&name].set("Condition", maker.text(&condition));
        }
    }

    /// Generates a condition that applies a function to others.
    pub(super) fn add_condition(&mut self, maker: &Maker, name: &str, function: &str, operands: &[Text]) -> Text {
        let place = maker.text("").span;
        let call = |operands: &[Node]| match operands {
            [only] if function != "Fn::Not" => only.clone(),
            _ => maker.map(function, maker.list(operands.to_vec())),
        };
        let mut operands: Vec<Node> = operands.iter().map(|name| maker.map("Condition", maker.text(name))).collect();
        while operands.len() > MOST_OPERANDS {
            operands = operands.chunks(MOST_OPERANDS).map(call).collect();
        }
        self.deployment.conditions.push(Entry { key: name.into(), key_span: place, value: call(&operands) });
        name.into()
    }

    pub(super) fn finish(mut self) -> Result<Deployment, Box<Diagnostic>> {
        let mut room = limits::YAML_NODES;
        for (name, mut draft) in std::mem::take(&mut self.drafts) {
            if name != draft.entry.key
                || draft.kind() == Some(super::connectors::KIND) && self.connectors.contains_key(&name)
            {
                continue;
            }
            if let Some(deployed) = deployed_type(draft.type_name()).filter(|_| draft.origin.is_some()) {
                draft.set("Type", draft.maker().text(deployed));
            }
            let additions = self.additions.swap_remove(&name).unwrap_or_default();
            let mut is_as_written = !draft.is_changed && additions.is_empty();
            let mut value = draft.entry.value.clone();
            if draft.is_changed {
                value = draft.attributes.with("Properties", draft.properties.into_node()).into_node();
            }
            for (path, Addition { items, entries }) in additions {
                let added = match items.first() {
                    Some(first) => Node { span: first.span, kind: NodeKind::List(items.into()) },
                    None => entries.into_node(),
                };
                value = extended(Some(&value), path, added);
            }
            if let Some(prerequisites) = value.get("DependsOn").and_then(|list| self.past_connectors(list)) {
                value = Fields::of(&value).with("DependsOn", prerequisites).into_node();
                is_as_written = false;
            }
            if !is_as_written && !fits(&value, &mut room) {
                let message = format!("SAM generates more than {} values", limits::YAML_NODES);
                return Err(Diagnostic::error(&codes::LIMIT, draft.entry.key_span, message).into());
            }
            let entry = Entry { value, ..draft.entry };
            self.deployment.resources.push(Deployed { entry, origin: draft.origin, is_as_written });
        }
        Ok(self.deployment)
    }

    /// `DependsOn` with what each connector generates in its place. `None` if it names no connector.
    fn past_connectors(&self, list: &Node) -> Option<Node> {
        let generated = |name: &Node| self.connectors.get(name.as_str()?);
        list.one_or_many().iter().find_map(generated)?;
        let mut names = Vec::new();
        let mut seen = HashSet::default();
        for name in list.one_or_many().iter().filter(|name| seen.insert(name.as_str())) {
            let span = Span { end: name.span.start, ..name.span };
            let text = |name: &Text| Node { span, kind: NodeKind::Scalar(name.clone().into()) };
            match generated(name) {
                Some(generated) => names.extend(generated.iter().map(text)),
                None => names.push(name.clone()),
            }
        }
        Some(Node { span: list.span, kind: NodeKind::List(names.into()) })
    }
}

/// Counts a node and all inside it against the room that is left.
fn fits(node: &Node, room: &mut usize) -> bool {
    *room = room.saturating_sub(1);
    let mut children = node.as_list().unwrap_or_default().iter().chain(node.entries().iter().map(|entry| &entry.value));
    *room > 0 && children.all(|child| fits(child, room))
}
