//! IAM policies as arrows from who may act to what they may act on.

use super::builder::{Builder, End, Mention, Target};
use super::facts::Direction;
use super::slot::Slot;
use super::targets::service_kind;
use super::{LinkKind, ThingKind};

pub(super) const READ: &str = "read";
/// Says too little to stand beside another word.
pub(super) const DESCRIBE: &str = "describe";

/// Marks a grant on every resource, which names none.
pub(super) const BY_WILDCARD: &str = "via *";

/// What holds data or messages, by how its actions start.
const DATA_TYPES: &[(&str, &str)] = &[
    ("s3:", "AWS::S3::Bucket"),
    ("dynamodb:", "AWS::DynamoDB::Table"),
    ("sqs:", "AWS::SQS::Queue"),
    ("sns:", "AWS::SNS::Topic"),
    ("kinesis:", "AWS::Kinesis::Stream"),
    ("events:", "AWS::Events::EventBus"),
    ("states:", "AWS::StepFunctions::StateMachine"),
];

const FUNCTIONS: (&str, &str) = ("lambda:", "AWS::Lambda::Function");

/// What an action is called by how its name starts. Any other one writes.
const VERBS: &[(&str, &str)] = &[
    ("Describe List GetQueue GetBucket GetTopic", DESCRIBE),
    (
        "Get BatchGet Query Scan Read Receive ConditionCheck Select PartiQLSelect DeleteMessage ChangeMessage Subscribe Backup",
        READ,
    ),
    ("Send Publish PutEvents PutRecord", "send"),
    ("Invoke Start Run GraphQL ManageConnections", "invoke"),
    ("PassRole", "pass on"),
    ("AssumeRole", "assume"),
    ("Encrypt Decrypt ReEncrypt GenerateData Client connect", "use"),
    ("*", "full access"),
];

/// The same for SAM's policy templates, by a word in the name.
const TEMPLATE_VERBS: &[(&str, &str)] = &[
    ("Crud", "read,write"),
    ("FullAccess", "full access"),
    ("Read Poller Get", READ),
    ("Send Publish PutEvents", "send"),
    ("Invoke Execution RunTask", "invoke"),
    ("Write Put", "write"),
];

fn verb(action: &str) -> &'static str {
    let name = action.rsplit(':').next().unwrap_or_default();
    let fits = |starts: &str| starts.split(' ').any(|start| name.starts_with(&start.to_lowercase()));
    VERBS.iter().find(|(starts, _)| fits(starts)).map_or("write", |(_, verb)| verb)
}

impl<'a> Builder<'a> {
    /// `policy` is a policy, its document, a statement, or one of SAM's policy templates.
    pub fn grant(&mut self, node: usize, policy: &Slot<'a>) {
        if policy.value.get("Resource").is_some() {
            return self.grant_statement(node, policy);
        }
        for inner in policy.at("PolicyDocument Statement") {
            self.grant(node, &inner);
        }
        for (name, arguments) in
            policy.entries().filter(|(name, _)| name.contains("Policy") && !name.starts_with("Policy"))
        {
            let fits = |words: &str| words.split(' ').any(|word| name.contains(word));
            let verbs = TEMPLATE_VERBS.iter().find(|(words, _)| fits(words)).map_or("use", |(_, verbs)| verbs);
            let labels = Vec::from_iter(verbs.split(',').map(String::from));
            for (key, argument) in arguments.entries() {
                let kind = match &**key {
                    "BucketName" => Some(ThingKind::Bucket),
                    "TableName" => Some(ThingKind::Database),
                    "QueueName" => Some(ThingKind::Queue),
                    "TopicName" => Some(ThingKind::Topic),
                    "FunctionName" => Some(ThingKind::Function),
                    "StateMachineName" => Some(ThingKind::Workflow),
                    "EventBusName" => Some(ThingKind::Event),
                    _ => None,
                };
                let ends = self.granted(&argument, kind);
                self.link_owners(node, Direction::Out, &ends, LinkKind::Grant, &labels);
            }
        }
    }

    fn grant_statement(&mut self, node: usize, statement: &Slot<'a>) {
        if !allows(statement) {
            return;
        }
        let actions = actions(statement);
        let service = actions.first().and_then(|action| service_kind(action.split_once(':')?.0));
        for resource in statement.at("Resource") {
            if resource.value.as_str() == Some("*") {
                self.grant_on_any(node, statement);
                continue;
            }
            for end in self.granted(&resource, service) {
                let labels = verbs(statement, |action| self.acts_on(action, end.thing));
                if !labels.is_empty() || actions.is_empty() {
                    self.link_owners(node, Direction::Out, &[end], LinkKind::Grant, &labels);
                }
            }
        }
    }

    /// A statement may mix services, and an ARN may hold another thing's name, as a function's log group does.
    fn acts_on(&self, action: &str, thing: usize) -> bool {
        let type_name = self.node_of[thing].map_or("", |node| &self.tree.nodes[node].type_name);
        match DATA_TYPES.iter().chain([&FUNCTIONS]).find(|(_, listed)| *listed == type_name) {
            Some((service, _)) => is_of(action, service),
            None => !action.starts_with("logs:") || self.things[thing].kind == ThingKind::Monitor,
        }
    }

    /// `Resource: "*"` covers the template's own buckets or queues. Among many, that would say nothing.
    fn grant_on_any(&mut self, node: usize, statement: &Slot<'a>) {
        const MOST_ENDS: usize = 3;
        for (service, type_name) in DATA_TYPES {
            let mut labels = verbs(statement, |action| is_of(action, service));
            if labels.iter().all(|label| label == DESCRIBE) || statement.value.get("Condition").is_some() {
                continue;
            }
            let is_covered = |thing: &usize| {
                self.node_of[*thing].is_some_and(|own| {
                    &*self.tree.nodes[own].type_name == *type_name && self.tree.scope(own).exporter.is_none()
                })
            };
            let is_undecided = statement.is_undecided();
            let ends =
                Vec::from_iter((0..self.things.len()).filter(is_covered).map(|thing| End { thing, is_undecided }));
            if ends.len() <= MOST_ENDS {
                labels.push(BY_WILDCARD.into());
                self.link_owners(node, Direction::Out, &ends, LinkKind::Grant, &labels);
            }
        }
    }

    /// What is outside the template is drawn only if it is known what kind of thing it is.
    fn granted(&mut self, resource: &Slot<'a>, kind: Option<ThingKind>) -> Vec<End> {
        let is_pattern =
            resource.value.readable_text().is_some_and(|text| text.starts_with("arn:") || text.contains('*'));
        let mentions = match kind {
            Some(_) if is_pattern => self.targets(resource, None),
            Some(_) => self.targets(resource, kind),
            None => self.nodes_in(resource),
        };
        let mut ends = Vec::new();
        for mention in
            mentions.into_iter().filter(|mention| !self.is_identity(*mention) && !self.is_folded_log(*mention))
        {
            ends.extend(self.ends(mention));
        }
        ends
    }

    /// To write to another's log is not to write to that thing.
    fn is_folded_log(&self, mention: Mention) -> bool {
        let Target::Node(node) = mention.target else { return false };
        self.tree.nodes[node].rule.kind == ThingKind::Monitor && self.thing_of(node).is_none()
    }

    /// A policy on a bucket, a queue or a topic names who may use it as a principal, or in a condition.
    pub fn admit(&mut self, node: usize, document: &Slot<'a>) {
        for statement in document.at("Statement").iter().filter(|statement| allows(statement)) {
            let mut sources = statement.at("Principal SourceArn");
            for condition in statement.at("Condition") {
                // `ArnNotEquals` names who is kept out.
                sources.extend(
                    condition.entries().filter(|(operator, _)| !operator.contains("Not")).map(|(_, test)| test),
                );
            }
            let named = Vec::from_iter(sources.iter().flat_map(|slot| self.nodes_in(slot)));
            let ends = Vec::from_iter(named.into_iter().flat_map(|mention| self.ends(mention)));
            self.link_owners(node, Direction::In, &ends, LinkKind::Grant, &verbs(statement, |_| true));
        }
    }
}

fn allows(statement: &Slot) -> bool {
    statement.text("Effect").as_deref() != Some("Deny")
}

/// In lower case, since IAM ignores case.
fn actions(statement: &Slot) -> Vec<String> {
    let Some(actions) = statement.value.get("Action") else { return Vec::new() };
    let actions = actions.as_list().unwrap_or(std::slice::from_ref(&actions));
    actions.iter().filter_map(|action| Some(action.as_str()?.to_lowercase())).collect()
}

fn is_of(action: &str, service: &str) -> bool {
    action == "*" || action.starts_with(service)
}

/// For the actions that count.
fn verbs(statement: &Slot, counts: impl Fn(&str) -> bool) -> Vec<String> {
    let mut verbs = Vec::new();
    for action in actions(statement).iter().filter(|action| counts(action)) {
        verbs.push(verb(action).to_owned());
    }
    // A connector of SAM's has `Read` and `Write` in place of actions.
    verbs.extend(statement.at("Permissions").iter().filter_map(|access| Some(access.text(".")?.to_lowercase())));
    verbs
}
