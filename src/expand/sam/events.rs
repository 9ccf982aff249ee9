//! The events of functions and state machines. Those of APIs are in `routes`.

use super::drafts::{QUEUE, ROLE};
use super::functions::PERMISSION;
use super::nodes::{Fields, Maker};
use super::{Event, Sam, routes};
use crate::diagnostic::{Diagnostic, codes};
use crate::source::Text;
use crate::yaml::{Entry, Node};

pub(super) const MAPPING: &str = "AWS::Lambda::EventSourceMapping";
pub(super) const QUEUE_POLICY: &str = "AWS::SQS::QueuePolicy";

/// What events start: a function, a state machine, or the alias of one.
pub(super) struct Target {
    pub name: Text,
    /// Only a function's own ARN is an attribute.
    pub arn_is_ref: bool,
    pub is_function: bool,
    /// The role that it runs with, if SAM generates that.
    pub role: Option<Text>,
    /// The permissions boundary of the roles that a state machine's events get.
    pub boundary: Option<Node>,
}

/// One event.
pub(super) struct Trigger<'a> {
    pub maker: Maker,
    /// The owner's name and the event's, with which the generated names begin.
    pub name: Text,
    pub kind: &'a str,
    pub target: &'a Target,
    /// Those that have not been moved yet.
    pub properties: Fields,
}

type Expand = fn(&mut Sam, Trigger) -> Option<()>;

/// Each type of event, whether a state machine can have it, and what it generates.
const KINDS: &[(&str, bool, Expand)] = &[
    ("Api", true, routes::rest_route),
    ("HttpApi", false, routes::http_route),
    ("Schedule", true, rule),
    ("CloudWatchEvent", true, rule),
    ("EventBridgeRule", true, rule),
    ("ScheduleV2", true, schedule),
    ("S3", false, bucket),
    ("SNS", false, subscription),
    ("Cognito", false, user_pool),
    ("CloudWatchLogs", false, log_filter),
    ("IoTRule", false, topic_rule),
    ("AlexaSkill", false, skill),
    ("SQS", false, mapping),
    ("Kinesis", false, mapping),
    ("DynamoDB", false, mapping),
    ("MSK", false, mapping),
    ("MQ", false, mapping),
    ("SelfManagedKafka", false, mapping),
    ("DocumentDB", false, mapping),
];

pub(super) fn expand_all(sam: &mut Sam, maker: &Maker, target: &Target, properties: &mut Fields) {
    let mut events = properties.take_all("Events");
    // The default route spares a function's other routes their permissions, so it goes first.
    if let Some(default) = events.iter().position(routes::is_default_route) {
        events[..=default].rotate_right(1);
    }
    let mut unexpanded = maker.fields();
    for event in &events {
        if expand(sam, maker, target, event).is_none() {
            sam.leave_open(&maker.owner);
            sam.leave_open("Serverless");
            unexpanded.set(&event.key, event.value.clone());
        }
    }
    // They wait for nothing, but a comparison should see them.
    if !unexpanded.is_empty() {
        let written = crate::value::python::text(&unexpanded.into_node().to_value());
        properties.set("Events", maker.text(&written));
    }
}

fn expand(sam: &mut Sam, maker: &Maker, target: &Target, event: &Entry<Node>) -> Option<()> {
    if event.key.starts_with("Fn::") || event.value.get(crate::expand::MACRO_CALL).is_some() {
        return None;
    }
    let Some(written) = event.value.get("Type").filter(|kind| !kind.is_null()) else {
        sam.refuse(event.key_span, format!("The event `{}` has no `Type`", event.key), "Add one, such as `Type: Api`.");
        return None;
    };
    let kind = written.as_text()?;
    let kinds = || KINDS.iter().filter(|(_, starts_machines, _)| target.is_function || *starts_machines);
    let Some((.., expand)) = kinds().find(|(name, ..)| *name == &**kind) else {
        let names: Vec<&str> = kinds().map(|(name, ..)| *name).collect();
        let message = format!("`{kind}` is not a type of event that heatscope knows for `{}`", maker.owner);
        let problem = Diagnostic::warning(&codes::SAM, written.span, message);
        sam.problems.push(problem.with_hint(format!("SAM has: {}.", names.join(", "))).suggesting(kind, names));
        return None;
    };
    let owner = maker.owner.clone();
    sam.deployment.events.push(Event { owner, name: event.key.clone(), kind: kind.clone(), span: event.span() });
    let properties = event.value.get("Properties").map(Fields::of).unwrap_or_default();
    expand(sam, Trigger { maker: maker.at(event), name: maker.name(&event.key), kind, target, properties })
}

impl Target {
    pub fn arn(&self, maker: &Maker) -> Node {
        if self.arn_is_ref { maker.reference(&self.name) } else { maker.attribute(&self.name, "Arn") }
    }

    fn allow(&self, sam: &mut Sam, maker: &Maker, action: &str, resource: Option<&Node>) {
        if let (Some(role), Some(resource)) = (&self.role, resource) {
            sam.append(role, &["Properties", "Policies"], maker.policy(maker.statement(action, resource.clone())));
        }
    }

    /// Lets the role reach a destination that has a `Type`, and its ARN under `key`.
    pub fn allow_sending(&self, sam: &mut Sam, maker: &Maker, destination: &Node, key: &str) {
        let action = match destination.get("Type").and_then(|kind| sam.resolve(kind)).as_deref() {
            Some("SQS") => "sqs:SendMessage",
            Some("SNS") => "sns:Publish",
            Some("EventBridge") => "events:PutEvents",
            Some("Lambda") => "lambda:InvokeFunction",
            Some("S3" | "S3Bucket") => "s3:PutObject",
            _ => return,
        };
        self.allow(sam, maker, action, destination.get(key));
    }
}

impl Trigger<'_> {
    pub fn named(&self, ending: &str) -> Text {
        [&self.name, ending].concat().into()
    }

    pub fn arn(&self) -> Node {
        self.target.arn(&self.maker)
    }

    /// The properties of a permission for a service to call the function.
    pub fn permission(&self, service: &str, source: Option<Node>) -> Fields {
        let maker = &self.maker;
        let fields = maker.fields().with("FunctionName", maker.reference(&self.target.name));
        fields.with("Principal", maker.text(&format!("{service}.amazonaws.com"))).with_any("SourceArn", source)
    }

    pub fn permit(&self, sam: &mut Sam, service: &str, source: Option<Node>) -> Text {
        let name = self.named("Permission");
        sam.add(&self.maker, &name, PERMISSION, self.permission(service, source));
        name
    }

    /// The ARN of the role with which the event starts its target. It is generated unless `RoleArn` gives it.
    pub fn starting_role(&mut self, sam: &mut Sam, dead_letters: Option<&Node>) -> Node {
        if let Some(given) = self.properties.take("RoleArn") {
            return given;
        }
        let maker = &self.maker;
        let action = if self.target.is_function { "lambda:InvokeFunction" } else { "states:StartExecution" };
        let mut policies = vec![maker.policy(maker.statement(action, self.arn()))];
        policies.extend(dead_letters.map(|queue| maker.policy(maker.statement("sqs:SendMessage", queue.clone()))));
        let boundary = match self.kind {
            "ScheduleV2" => self.properties.take("PermissionsBoundary"),
            _ => self.target.boundary.clone(),
        };
        let name = self.named("Role");
        let fields = maker.fields().with("Policies", maker.list(policies)).with_any("PermissionsBoundary", boundary);
        sam.add(maker, &name, ROLE, fields);
        maker.attribute(&name, "Arn")
    }

    /// The ARN of the queue for events that fail. It is generated unless given; a rule needs a policy on it then.
    fn dead_letter_queue(&mut self, sam: &mut Sam, rule: Option<&Node>) -> Option<Node> {
        let config = self.properties.take("DeadLetterConfig")?;
        if let Some(given) = config.get("Arn") {
            return Some(given.clone());
        }
        let queue =
            config.get("QueueLogicalId").and_then(Node::as_text).cloned().unwrap_or_else(|| self.named("Queue"));
        let maker = &self.maker;
        sam.add(maker, &queue, QUEUE, maker.fields());
        let arn = maker.attribute(&queue, "Arn");
        if let Some(rule) = rule {
            let policy = queue_policy(maker, maker.reference(&queue), arn.clone(), rule.clone());
            sam.add(maker, &self.named("QueuePolicy"), QUEUE_POLICY, policy);
        }
        Some(arn)
    }

    /// The resource of this template that a property must name. SAM changes that resource.
    pub fn linked(&self, sam: &mut Sam, key: &str, written: Option<&Node>) -> Option<Text> {
        let name = written.and_then(|written| written.get("Ref").or(written.scalar().map(|_| written)));
        let takes_bare_name = key.ends_with("ApiId");
        let is_in_form = takes_bare_name || written.is_some_and(|written| written.get("Ref").is_some());
        if let Some(found) = name.and_then(Node::as_text).filter(|name| is_in_form && sam.drafts.contains_key(*name)) {
            sam.deployment.bare_names.extend(written.filter(|written| written.scalar().is_some()).cloned());
            return Some(found.clone());
        }
        // The language extensions may turn another function into a `Ref`.
        if name.is_some() || !sam.expansion.has_language_extensions() {
            let span = name.or(written).map_or(self.maker.key_span, |node| node.span);
            let message =
                format!("The `{key}` of this {} event must be a `Ref` to a resource of this template", self.kind);
            let mut problem = Diagnostic::error(&codes::SAM, span, message)
                .with_hint("SAM adds the event to that resource, so it cannot be one that exists elsewhere.");
            if let Some(name) = name.and_then(Node::as_str).filter(|_| is_in_form) {
                problem = problem.suggesting(name, sam.drafts.keys());
            }
            sam.problems.push(problem);
        }
        None
    }
}

pub(super) fn queue_policy(maker: &Maker, url: Node, arn: Node, sender: Node) -> Fields {
    let statement = maker.statement("sqs:SendMessage", arn).with("SourceArn", sender);
    maker.fields().with("Queues", maker.list(vec![url])).with("PolicyDocument", maker.policy(statement))
}

fn rule(sam: &mut Sam, mut event: Trigger) -> Option<()> {
    let rule = event.maker.attribute(&event.name, "Arn");
    let mut target = event.maker.fields().with("Arn", event.arn());
    if let Some(queue) = event.dead_letter_queue(sam, Some(&rule)) {
        target.set("DeadLetterConfig", event.maker.map("Arn", queue));
    }
    if event.target.is_function {
        event.permit(sam, "events", Some(rule));
    } else {
        target.set("RoleArn", event.starting_role(sam, None));
    }
    let Trigger { maker, name, mut properties, .. } = event;
    let target = target.taking(&mut properties, "Input InputPath InputTransformer RetryPolicy");
    let fields =
        maker.fields().taking(&mut properties, "Schedule>ScheduleExpression Pattern>EventPattern RuleName>Name");
    let fields = fields.and(properties).with("Targets", maker.list(vec![target.into_node()]));
    sam.add(&maker, &name, "AWS::Events::Rule", fields);
    Some(())
}

fn schedule(sam: &mut Sam, mut event: Trigger) -> Option<()> {
    let queue = event.dead_letter_queue(sam, None);
    let role = event.starting_role(sam, queue.as_ref());
    let target = event.maker.fields().with("Arn", event.arn()).with("RoleArn", role);
    let Trigger { maker, name, mut properties, .. } = event;
    let target = target.with_any("DeadLetterConfig", queue.map(|queue| maker.map("Arn", queue)));
    let target = target.taking(&mut properties, "Input RetryPolicy").into_node();
    sam.add(&maker, &name, "AWS::Scheduler::Schedule", maker.fields().and(properties).with("Target", target));
    Some(())
}

fn bucket(sam: &mut Sam, event: Trigger) -> Option<()> {
    let Trigger { maker, properties, .. } = &event;
    let bucket = event.linked(sam, "Bucket", properties.get("Bucket"))?;
    let permission = event.permit(sam, "s3", None);
    // SAM counts the bucket among what it generates here, and replaces its tags.
    if let Some(tags) = &maker.tags {
        let pair =
            |tag: &Entry<Node>| maker.fields().with("Key", maker.text(&tag.key)).with("Value", tag.value.clone());
        let tags = tags.entries().iter().map(|tag| pair(tag).into_node()).collect();
        sam.drafts[&bucket].properties.set("Tags", maker.list(tags));
        sam.drafts[&bucket].is_changed = true;
    }
    match maker.condition() {
        None => sam.wait_for(maker, &bucket, &permission),
        Some(_) if maker.tags.is_some() => {}
        // `DependsOn` cannot be conditional, so SAM makes the bucket wait through a tag.
        Some(condition) => {
            let value = maker.choice(condition, maker.reference(&permission), maker.text("no dependency"));
            let tag = maker.fields().with("Key", maker.text(&format!("sam:ConditionalDependsOn:{permission}")));
            sam.append(&bucket, &["Properties", "Tags"], tag.with("Value", value).into_node());
        }
    }
    for kind in properties.get("Events").map_or(&[][..], Node::one_or_many) {
        let notification = maker.fields().with("Function", event.arn()).with("Event", kind.clone());
        let notification = maker.while_enabled(notification.copying(properties, "Filter").into_node());
        sam.append(&bucket, &["Properties", "NotificationConfiguration", "LambdaConfigurations"], notification);
    }
    Some(())
}

fn user_pool(sam: &mut Sam, event: Trigger) -> Option<()> {
    let Trigger { maker, properties, .. } = &event;
    let pool = event.linked(sam, "UserPool", properties.get("UserPool"))?;
    let name = format!("{}CognitoPermission", event.target.name).into();
    sam.add(maker, &name, PERMISSION, event.permission("cognito-idp", Some(maker.attribute(&pool, "Arn"))));
    for trigger in properties.get("Trigger").map_or(&[][..], Node::one_or_many).iter().filter_map(Node::as_str) {
        sam.insert(&pool, &["Properties", "LambdaConfig"], trigger, event.arn());
    }
    Some(())
}

fn subscription(sam: &mut Sam, mut event: Trigger) -> Option<()> {
    let topic = event.properties.take("Topic")?;
    let through_queue = event.properties.take("SqsSubscription").filter(|queue| !queue.is_empty());
    let maker = &event.maker;
    let mut endpoint = event.arn();
    if let Some(given) = &through_queue {
        let mut queue = Fields::of(given);
        if given.as_map().is_none() {
            let name = event.named("Queue");
            sam.add(maker, &name, QUEUE, maker.fields());
            queue = queue.with("QueueArn", maker.attribute(&name, "Arn")).with("QueueUrl", maker.reference(&name));
        }
        endpoint = queue.take("QueueArn")?;
        let policy = queue_policy(maker, queue.take("QueueUrl")?, endpoint.clone(), topic.clone());
        let name = queue.take("QueuePolicyLogicalId").and_then(|name| name.as_text().cloned());
        sam.add(maker, &name.unwrap_or_else(|| event.named("QueuePolicy")), QUEUE_POLICY, policy);
        let fields = maker.fields().with("FunctionName", maker.reference(&event.target.name));
        let fields = fields.with("EventSourceArn", endpoint.clone()).and(queue);
        sam.add(maker, &event.named("EventSourceMapping"), MAPPING, fields);
    } else {
        event.permit(sam, "sns", Some(topic.clone()));
    }
    let protocol = maker.text(if through_queue.is_some() { "sqs" } else { "lambda" });
    let fields = maker.fields().with("TopicArn", topic).with("Protocol", protocol).with("Endpoint", endpoint);
    sam.add(maker, &event.name, "AWS::SNS::Subscription", fields.and(event.properties));
    Some(())
}

fn log_filter(sam: &mut Sam, event: Trigger) -> Option<()> {
    let maker = &event.maker;
    let group = maker.arn("logs", "log-group:${Id}:*", event.properties.get("LogGroupName")?.clone());
    let permission = event.permit(sam, "logs", Some(group));
    let fields = maker.fields().with("DestinationArn", event.arn());
    sam.add(maker, &event.name, "AWS::Logs::SubscriptionFilter", fields.and(event.properties));
    sam.wait_for(maker, &event.name, &permission);
    Some(())
}

fn topic_rule(sam: &mut Sam, event: Trigger) -> Option<()> {
    let maker = &event.maker;
    event.permit(sam, "iot", Some(maker.arn("iot", "rule/${Id}", maker.reference(&event.name))));
    let actions = maker.list(vec![maker.map("Lambda", maker.map("FunctionArn", event.arn()))]);
    let payload = maker.fields().and(event.properties).with("Actions", actions).into_node();
    sam.add(maker, &event.name, "AWS::IoT::TopicRule", maker.fields().with("TopicRulePayload", payload));
    Some(())
}

fn skill(sam: &mut Sam, mut event: Trigger) -> Option<()> {
    let fields = event.permission("", None).with("Principal", event.maker.text("alexa-appkit.amazon.com"));
    let fields = fields.taking(&mut event.properties, "SkillId>EventSourceToken");
    sam.add(&event.maker, &event.named("Permission"), PERMISSION, fields);
    Some(())
}

/// The sources that Lambda polls.
fn mapping(sam: &mut Sam, event: Trigger) -> Option<()> {
    const READ_SECRET: &str = "secretsmanager:GetSecretValue";
    let Trigger { maker, name, kind, target, mut properties } = event;
    let maker = &maker;
    for access in properties.get("SourceAccessConfigurations").map_or(&[][..], Node::one_or_many) {
        let access_kind = access.get("Type").and_then(Node::as_str).unwrap_or_default();
        let is_secret = match kind {
            "MSK" => access_kind == "CLIENT_CERTIFICATE_TLS_AUTH",
            "SelfManagedKafka" => access_kind.ends_with("_AUTH") || access_kind.ends_with("_CERTIFICATE"),
            _ => access_kind == "BASIC_AUTH",
        };
        if is_secret {
            target.allow(sam, maker, READ_SECRET, access.get("URI"));
        }
    }
    let registry = properties.get("SchemaRegistryConfig").and_then(|registry| registry.get("AccessConfigs"));
    for access in registry.map_or(&[][..], Node::one_or_many) {
        target.allow(sam, maker, READ_SECRET, access.get("URI"));
    }
    target.allow(sam, maker, "mq:DescribeBroker", properties.get("Broker"));
    target.allow(sam, maker, "rds:DescribeDBClusters", properties.get("Cluster"));
    if let Some(destination) = properties.get("DestinationConfig").and_then(|config| config.get("OnFailure")) {
        target.allow_sending(sam, maker, destination, "Destination");
    }
    let sources = "Queue>EventSourceArn Stream>EventSourceArn Broker>EventSourceArn Cluster>EventSourceArn";
    let fields = maker.fields().with("FunctionName", maker.reference(&target.name)).taking(&mut properties, sources);
    sam.add(maker, &name, MAPPING, fields.and(properties));
    Some(())
}
