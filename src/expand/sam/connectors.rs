//! Connectors, on their own or embedded in their source. Each turns into a policy or a permission.

use super::drafts::Draft;
use super::events::{MAPPING, QUEUE_POLICY, queue_policy};
use super::functions::PERMISSION;
use super::nodes::{Fields, Maker, named_by};
use super::{Sam, deployed_type};
use crate::diagnostic::{Diagnostic, codes};
use crate::source::{HashMap, Text};
use crate::yaml::{Entry, Node};

pub(super) const KIND: &str = "Connector";
pub(super) const MANAGED_POLICY: &str = "AWS::IAM::ManagedPolicy";

#[derive(Clone, Copy, PartialEq)]
enum Grant {
    SourceRole,
    /// A function polls the source.
    DestinationRole,
    Invoke,
    Queue,
    Topic,
}

/// The sources and the destinations that each kind of grant joins.
#[rustfmt::skip]
const PROFILES: &[(&str, &str, Grant)] = &[
    ("Lambda::Function StepFunctions::StateMachine",
     "Lambda::Function S3::Bucket DynamoDB::Table SQS::Queue SNS::Topic StepFunctions::StateMachine Events::EventBus",
     Grant::SourceRole),
    ("Lambda::Function", "Location::PlaceIndex", Grant::SourceRole),
    ("Events::Rule", "Events::EventBus StepFunctions::StateMachine", Grant::SourceRole),
    ("AppSync::DataSource", "DynamoDB::Table Lambda::Function Events::EventBus", Grant::SourceRole),
    ("DynamoDB::Table SQS::Queue", "Lambda::Function", Grant::DestinationRole),
    ("Events::Rule SNS::Topic S3::Bucket ApiGateway::RestApi ApiGatewayV2::Api AppSync::GraphQLApi", "Lambda::Function",
     Grant::Invoke),
    ("Events::Rule SNS::Topic", "SQS::Queue", Grant::Queue),
    ("Events::Rule", "SNS::Topic", Grant::Topic),
];

/// A source or a destination.
struct End {
    /// Where it is a resource of this template.
    id: Option<Text>,
    /// Without `AWS::`.
    type_name: String,
    /// `Arn`, `RoleName`, `QueueUrl` and the like, as given or as they follow from the id.
    facts: Fields,
}

/// The event source mappings between each source and function.
type Mappings = HashMap<(Text, Text), Vec<Text>>;

pub(super) fn expand_all(sam: &mut Sam) {
    let mut connectors = Vec::new();
    let mut mappings = Mappings::default();
    for (name, draft) in &sam.drafts {
        if draft.kind() == Some(KIND) {
            connectors.push((name.clone(), draft.full_maker(), draft.properties.clone()));
        }
        for embedded in draft.entry.value.get("Connectors").map_or(&[][..], Node::entries) {
            let mut connector = Draft::written(&Entry { key: name.clone(), ..embedded.clone() });
            let maker = connector.full_maker();
            let given = connector.properties.take("SourceReference").as_ref().map(Fields::of).unwrap_or_default();
            let source = maker.fields().and(given).with("Id", maker.text(name));
            connectors.push((
                maker.name(&embedded.key),
                maker,
                connector.properties.with("Source", source.into_node()),
            ));
        }
        let end = |key| draft.properties.get(key).and_then(named_by).map(Text::from);
        if draft.type_name() == MAPPING
            && let Some(ends) = end("EventSourceArn").zip(end("FunctionName"))
        {
            mappings.entry(ends).or_default().push(name.clone());
        }
    }
    for (name, maker, properties) in connectors {
        match expand(sam, &maker, &name, &properties, &mappings) {
            Some(generated) => drop(sam.connectors.insert(name, generated)),
            None => sam.leave_open(&name),
        }
    }
}

/// Gives the names of what it generates.
fn expand(sam: &mut Sam, maker: &Maker, name: &str, properties: &Fields, mappings: &Mappings) -> Option<Vec<Text>> {
    let source = End::of(sam, maker, properties.get("Source")?)?;
    let destinations = properties.get("Destination")?;
    let mut generated = Vec::new();
    for (index, written) in destinations.one_or_many().iter().enumerate() {
        let destination = End::of(sam, maker, written)?;
        let lists = |types: &str, end: &End| types.split(' ').any(|listed| listed == end.type_name);
        let Some((.., grant)) = PROFILES.iter().find(|(from, to, _)| lists(from, &source) && lists(to, &destination))
        else {
            let (from, to) = (&source.type_name, &destination.type_name);
            let message = format!("heatscope knows no connector from `AWS::{from}` to `AWS::{to}`");
            let problem = Diagnostic::warning(&codes::SAM, written.span, message);
            sam.problems.push(problem.with_hint("Check SAM's list of connectors, or write the policy yourself."));
            return None;
        };
        let (ending, type_name, fields) = grant.resource(sam, maker, &source, &destination, properties);
        let number = if destinations.as_list().is_some() { format!("Destination{index}") } else { String::new() };
        let policy = Text::from([name, ending, &number].concat());
        sam.add(maker, &policy, type_name, fields?);
        if let Some(ends) = source.id.clone().zip(destination.id) {
            match mappings.get(&ends).map(Vec::as_slice) {
                Some([mapping]) if *grant == Grant::DestinationRole => sam.wait_for(maker, mapping, &policy),
                _ => {}
            }
        }
        // A state machine is refused unless it may start the other one already.
        if let Some(id) = &source.id
            && source.type_name == "StepFunctions::StateMachine"
            && destination.type_name == source.type_name
        {
            sam.wait_for(maker, id, &policy);
        }
        generated.push(policy);
    }
    Some(generated)
}

impl Grant {
    /// How the generated name ends, the type, and the properties unless an end lacks something.
    fn resource(
        self,
        sam: &Sam,
        maker: &Maker,
        source: &End,
        destination: &End,
        properties: &Fields,
    ) -> (&'static str, &'static str, Option<Fields>) {
        let fact = |end: &End, key: &str| end.facts.get(key).cloned();
        let on_role = |holder: &End, other: &End| {
            let resource = fact(other, "Arn").or_else(|| fact(other, "Name"));
            let policy =
                role_policy(maker, holder.role(sam, maker, other)?, properties.get("Permissions").cloned(), resource);
            Some(policy.copying(&other.facts, "Name"))
        };
        let ends = fact(source, "ResourceId").or_else(|| fact(source, "Arn")).zip(fact(destination, "Arn"));
        match self {
            Self::SourceRole => ("Policy", MANAGED_POLICY, on_role(source, destination)),
            Self::DestinationRole => ("Policy", MANAGED_POLICY, on_role(destination, source)),
            Self::Invoke => {
                let permission = ends.map(|(caller, function)| {
                    let fields = maker.fields().with("FunctionName", function).with("Source", caller);
                    fields.copying(&source.facts, "Qualifier")
                });
                ("WriteLambdaPermission", PERMISSION, permission)
            }
            Self::Queue => {
                let ends = ends.zip(fact(destination, "QueueUrl"));
                ("QueuePolicy", QUEUE_POLICY, ends.map(|((sender, arn), url)| queue_policy(maker, url, arn, sender)))
            }
            Self::Topic => {
                let policy = ends.map(|(sender, topic)| {
                    let statement = maker.statement("sns:Publish", topic.clone()).with("SourceArn", sender);
                    maker
                        .fields()
                        .with("Topics", maker.list(vec![topic]))
                        .with("PolicyDocument", maker.policy(statement))
                });
                ("TopicPolicy", "AWS::SNS::TopicPolicy", policy)
            }
        }
    }
}

/// `access` is the connector's `Read` or `Write`, in place of the actions that they stand for.
pub(super) fn role_policy(maker: &Maker, role: Node, access: Option<Node>, resource: Option<Node>) -> Fields {
    let statement = maker.fields().with_any("Permissions", access).with_any("Resource", resource);
    maker.fields().with("Roles", maker.list(vec![role])).with("PolicyDocument", maker.policy(statement))
}

impl End {
    fn of(sam: &mut Sam, maker: &Maker, written: &Node) -> Option<Self> {
        let short = |name: &str| deployed_type(name).unwrap_or(name).trim_start_matches("AWS::").to_owned();
        let facts = Fields::of(written);
        let Some(written_id) = written.get("Id") else {
            return Some(Self { id: None, type_name: short(facts.text("Type")?), facts });
        };
        let id = written_id.as_text()?;
        let Some(draft) = sam.drafts.get(id) else {
            let problem =
                Diagnostic::error(&codes::SAM, written_id.span, format!("The resource `{id}` is not declared"));
            let problem =
                problem.with_hint("For a resource outside this template, give `Type` and `Arn` instead of `Id`.");
            sam.problems.push(problem.suggesting(id, sam.drafts.keys()));
            return None;
        };
        let type_name = short(draft.type_name());
        sam.deployment.bare_names.push(written_id.clone());
        let facts = match &*type_name {
            "ApiGateway::RestApi" | "ApiGatewayV2::Api" => facts.with("ResourceId", maker.reference(id)),
            "SQS::Queue" => facts.with("Arn", maker.attribute(id, "Arn")).with("QueueUrl", maker.reference(id)),
            "SNS::Topic" | "StepFunctions::StateMachine" | "AppSync::DataSource" | "AppSync::GraphQLApi" => {
                facts.with("Arn", maker.reference(id))
            }
            _ => facts.with("Arn", maker.attribute(id, "Arn")),
        };
        Some(Self { id: Some(id.clone()), type_name, facts })
    }

    /// The name of the role that it acts with. A rule has one for each target.
    fn role(&self, sam: &Sam, maker: &Maker, other: &End) -> Option<Node> {
        let Some(id) = &self.id else { return self.facts.get("RoleName").cloned() };
        let properties = &sam.drafts[id].properties;
        let is_other = |target: &&Node| {
            let Some(arn) = target.get("Arn") else { return false };
            match &other.id {
                Some(id) => named_by(arn) == Some(id),
                None => other.facts.get("Arn").is_some_and(|given| given.to_value() == arn.to_value()),
            }
        };
        let of_target = || properties.get("Targets")?.one_or_many().iter().find(is_other)?.get("RoleArn");
        let own = ["Role", "RoleArn", "ServiceRoleArn"].into_iter().find_map(|key| properties.get(key));
        Some(maker.reference(named_by(of_target().or(own)?)?))
    }
}
