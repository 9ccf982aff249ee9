//! What a property names: a resource by its id or its name, or else something that exists already.

use super::ThingKind;
use super::builder::{Builder, End, Mention, Target};
use super::origins::Source;
use super::rules::Fact;
use super::slot::Slot;
use crate::trace::{Kind, Selection};

/// AWS's services by their names in ARNs and actions.
const SERVICES: &[(&str, ThingKind)] = &[
    ("s3", ThingKind::Bucket),
    ("dynamodb", ThingKind::Database),
    ("sqs", ThingKind::Queue),
    ("sns", ThingKind::Topic),
    ("kinesis", ThingKind::Stream),
    ("firehose", ThingKind::Stream),
    ("kafka", ThingKind::Queue),
    ("lambda", ThingKind::Function),
    ("states", ThingKind::Workflow),
    ("events", ThingKind::Event),
    ("ssm", ThingKind::Plain),
];

pub(super) fn service_kind(service: &str) -> Option<ThingKind> {
    SERVICES.iter().find(|(name, _)| *name == service).map(|(_, kind)| *kind)
}

/// The service and the resource part of an ARN, which may have holes such as `‹AWS::Region›`.
pub(super) fn split_arn(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0usize;
    let is_separator = |character: char| {
        match character {
            '‹' => depth += 1,
            '›' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ':' && depth == 0
    };
    let parts = Vec::from_iter(text.strip_prefix("arn:")?.splitn(5, is_separator));
    if let [_, service, _, _, resource] = parts[..] { Some((service, resource)) } else { None }
}

/// The kind and the name of the one thing that an ARN means.
fn named_by_arn(text: &str) -> Option<(ThingKind, &str)> {
    let (service, resource) = split_arn(text)?;
    let kinds = ["table/", "stream/", "deliverystream/", "cluster/", "function:", "stateMachine:", "event-bus/"];
    let rest = match service {
        "s3" | "sqs" | "sns" => resource,
        _ => kinds.iter().find_map(|kind| resource.strip_prefix(kind))?,
    };
    let mut name = rest.split('/').next()?;
    // A function's version or alias follows a colon.
    if let Some((function, _)) = name.rsplit_once(':').filter(|(_, qualifier)| !qualifier.contains('›')) {
        name = function;
    }
    (!name.is_empty() && !name.contains('*')).then_some((service_kind(service)?, name))
}

impl<'a> Builder<'a> {
    pub fn learn_names(&mut self, node: usize) {
        for fact in self.tree.nodes[node].rule.facts {
            let Fact::Name(paths) = fact else { continue };
            for slot in self.properties[node].at(paths) {
                if let Some(name) = slot.text(".").filter(|_| !slot.value.holds_secret()) {
                    self.named.entry(name).or_default().push(node);
                }
            }
        }
    }

    /// The resources whose ids or attributes it holds.
    pub fn nodes_in(&self, slot: &Slot) -> Vec<Mention> {
        let mention = |(node, is_undecided)| Mention { target: Target::Node(node), is_undecided };
        slot.resources().into_iter().map(mention).collect()
    }

    /// The one resource that has this name, or the members of a group that share it.
    pub fn by_name(&self, name: &str, kind: ThingKind) -> Option<usize> {
        let nodes = &self.tree.nodes;
        let mut fitting = self.named.get(name)?.iter().filter(|node| nodes[**node].rule.kind == kind);
        let first = *fitting.next()?;
        fitting.all(|other| nodes[*other].first == nodes[first].first).then_some(first)
    }

    /// What a slot names. Only where its `kind` is known can that be told from a bare name.
    pub fn targets(&mut self, slot: &Slot<'a>, kind: Option<ThingKind>) -> Vec<Mention> {
        let nodes = self.nodes_in(slot);
        if !nodes.is_empty() {
            return nodes;
        }
        let target = self.outside_target(slot, kind);
        Vec::from_iter(target.map(|target| Mention { target, is_undecided: slot.is_undecided() }))
    }

    /// The things that the slots at these paths come down to.
    pub fn ends_at(&mut self, slot: &Slot<'a>, paths: &str, kind: Option<ThingKind>) -> Vec<End> {
        let mut ends = Vec::new();
        for slot in slot.at(paths) {
            for mention in self.targets(&slot, kind) {
                ends.extend(self.ends(mention));
            }
        }
        ends
    }

    fn outside_target(&mut self, slot: &Slot<'a>, kind: Option<ThingKind>) -> Option<Target> {
        if slot.value.as_map().is_some() || slot.value.as_str() == Some("") {
            return None;
        }
        if let Some(("ssm", resource)) = slot.value.readable_text().and_then(|text| split_arn(text)) {
            let path = resource.strip_prefix("parameter")?;
            let names = [path, path.trim_start_matches('/')];
            return names.into_iter().find_map(|name| self.by_name(name, ThingKind::Plain)).map(Target::Node);
        }
        let given = self.given_by(slot);
        let arn = slot.value.readable_text().filter(|_| !slot.value.holds_secret()).and_then(|text| named_by_arn(text));
        let text = match arn {
            Some((_, name)) => Some(name.chars().filter(|one| !one.is_control()).take(100).collect()),
            None if slot.value.holds_secret() => None,
            None => slot.text("."),
        };
        let known_kind = arn.map(|(kind, _)| kind).or(kind);
        if let (Some(text), Some(kind)) = (&text, known_kind)
            && let Some(node) = self.by_name(text, kind)
        {
            return Some(Target::Node(node));
        }
        let is_literal = arn.is_some() || slot.value.as_str().is_some() && kind.is_some();
        let literal = text.filter(|text| is_literal && !text.contains('*'));
        let key = literal.clone().or_else(|| given.as_ref().map(|given| given.name.clone()))?;
        let kind = known_kind.unwrap_or(ThingKind::Plain);
        let identity = match &given {
            Some(given) if literal.is_none() => Identity::Given { name: key.clone(), stack: given.stack.clone() },
            _ => Identity::Named(kind, key.clone()),
        };
        if let Some(&thing) = self.existing.get(&identity) {
            // Only some of the properties that name it tell what it is.
            if self.things[thing].kind == ThingKind::Plain {
                self.things[thing].kind = kind;
                self.things[thing].caption = caption(kind).into();
            }
            return Some(Target::Existing(thing));
        }
        let thing = self.add_thing(format!("existing:{key}"), kind, key.clone(), None);
        self.existing.insert(identity, thing);
        let existing = &mut self.things[thing];
        existing.caption = caption(kind).into();
        if let Some(given) = given {
            existing.selection = given.selection;
            existing.details.extend(given.stack.map(|stack| format!("from {stack}")));
            // An id says less than the name of the parameter that holds it.
            if is_id(&key) {
                existing.name = given.name;
                existing.details.push(key);
            }
        }
        Some(Target::Existing(thing))
    }

    pub fn given_by(&self, slot: &Slot) -> Option<Given> {
        let [origin] = &slot.origins[..] else { return None };
        let parameter = |scope: usize, index: usize| {
            let scope = &self.tree.scopes[scope];
            let name = scope.stack.template.parameters[index].declaration.name.to_string();
            (
                scope.exporter.is_none().then(|| Selection {
                    kind: Kind::Parameter,
                    stack: scope.path.clone(),
                    name: name.clone(),
                }),
                name,
            )
        };
        match &origin.source {
            Source::Parameter { scope, index } => {
                let (selection, name) = parameter(*scope, *index);
                Some(Given { name: name + &origin.steps, selection, stack: None })
            }
            Source::Import { scope, outside } => Some(Given {
                name: format!("{}{}", outside.name, origin.steps),
                selection: outside.parameter.and_then(|index| parameter(*scope, index).0),
                stack: Some(outside.stack.clone()).filter(|stack| *stack != outside.name),
            }),
            _ => None,
        }
    }
}

/// What makes two mentions of something outside the tree mean the same thing.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Identity {
    Named(ThingKind, String),
    /// By a parameter, or by an import from a stack.
    Given {
        name: String,
        stack: Option<String>,
    },
}

/// The parameter or the import that names something.
pub(super) struct Given {
    pub name: String,
    selection: Option<Selection>,
    stack: Option<String>,
}

/// Such as `subnet-0a1b2c3d`, or a UUID.
fn is_id(text: &str) -> bool {
    let tail = text.rsplit('-').next().unwrap_or_default();
    text.contains('-') && tail.len() >= 8 && tail.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn caption(kind: ThingKind) -> &'static str {
    match kind {
        ThingKind::Network => "Network",
        ThingKind::Vpc => "VPC",
        ThingKind::Subnet => "Subnet",
        ThingKind::Router => "Router",
        ThingKind::Gateway => "Gateway",
        ThingKind::Server => "Server",
        ThingKind::LoadBalancer => "Load balancer",
        ThingKind::Database => "Database",
        ThingKind::Storage => "File system",
        ThingKind::Bucket => "S3 bucket",
        ThingKind::Function => "Lambda function",
        ThingKind::Workflow => "State machine",
        ThingKind::Queue => "Queue",
        ThingKind::Topic => "SNS topic",
        ThingKind::Stream => "Stream",
        ThingKind::Event => "Event bus",
        ThingKind::Api => "API",
        ThingKind::Monitor => "Log group",
        _ => "Outside the stack",
    }
}
