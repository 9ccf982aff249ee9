//! What SAM deploys for a template: each resource's name, type and condition, and the properties that refer to others.
//!
//! The written tree stays as it is. Written values move to the resources that get them, and keep their spans.

mod apis;
mod connectors;
mod domains;
mod drafts;
mod events;
mod functions;
mod graphql;
mod keys;
mod nodes;
mod others;
mod routes;

use self::drafts::{Addition, Draft, Sharers};
pub(crate) use self::keys::{EventKeys, global_keys, global_sections};
use self::nodes::{Fields, Maker};
use super::globals::is_call;
use super::{Expansion, MACRO_CALL};
use crate::diagnostic::{Diagnostic, codes};
use crate::source::{HashSet, IndexMap, Named, Span, Text};
use crate::value::{Value, python};
use crate::yaml::{Entry, Node};

const PREFIX: &str = "AWS::Serverless::";
const LONGEST_NAME: usize = 255;
const HASH_DIGITS: usize = 10;

type Expand = fn(&mut Sam, &Maker, &mut Fields);

/// Each type, what it is deployed as, and what it generates. Events come first, as they add to the APIs.
#[rustfmt::skip]
const TYPES: &[(&str, &str, Expand)] = &[
    ("Function", "AWS::Lambda::Function", functions::function),
    ("StateMachine", "AWS::StepFunctions::StateMachine", others::state_machine),
    ("Api", "AWS::ApiGateway::RestApi", apis::rest_api),
    ("HttpApi", "AWS::ApiGatewayV2::Api", apis::http_api),
    ("WebSocketApi", "AWS::ApiGatewayV2::Api", apis::web_socket_api),
    ("GraphQLApi", "AWS::AppSync::GraphQLApi", graphql::api),
    ("Application", "AWS::CloudFormation::Stack", others::application),
    ("LayerVersion", "AWS::Lambda::LayerVersion", others::layer),
    ("SimpleTable", "AWS::DynamoDB::Table", |_, _, _| {}),
    ("WebFunction", "AWS::Lambda::WebFunction", others::web_function),
    ("CapacityProvider", "AWS::Lambda::CapacityProvider", others::operated),
    ("NetworkConnector", "AWS::Lambda::NetworkConnector", others::operated),
    ("MicrovmImage", "AWS::Lambda::MicrovmImage", others::microvm_image),
];

/// The type that SAM turns one of its own into.
pub(crate) fn deployed_type(written: &str) -> Option<&'static str> {
    let kind = written.strip_prefix(PREFIX)?;
    TYPES.iter().find(|(name, ..)| *name == kind).map(|(_, deployed, _)| *deployed)
}

/// Why a resource that nobody wrote is there.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The name of the resource that it is generated for. That one may be generated too, as an implicit API is,
    /// or not be deployed at all, as a connector is not.
    pub generated_by: Text,
    /// It serves several resources, as an implicit API does, and `generated_by` is only one of them.
    pub is_shared: bool,
    /// SAM ends the name with a hash, which is left off.
    pub lacks_hash: bool,
}

/// What SAM makes of a template.
#[derive(Debug, Default)]
pub(crate) struct Deployment {
    /// The written ones first.
    pub resources: Vec<Deployed>,
    pub conditions: Vec<Entry<Node>>,
    pub events: Vec<Event>,
    /// Where a resource is named without a function, as by a connector's `Id`.
    pub bare_names: Vec<Node>,
    /// From names such as `Handler.Alias` to the resources that they stand for.
    pub shorthands: Named<Text>,
    /// The resources whose real names end with a hash.
    hashed: HashSet<Text>,
}

#[derive(Debug)]
pub(crate) struct Deployed {
    pub entry: Entry<Node>,
    pub origin: Option<Origin>,
    pub is_as_written: bool,
}

/// An entry of `Events`.
#[derive(Debug)]
pub(crate) struct Event {
    pub owner: Text,
    pub name: Text,
    pub kind: Text,
    pub span: Span,
}

impl Deployment {
    /// The resource that a shorthand, or a name with its hash, stands for.
    pub fn meaning_of(&self, name: &str) -> Option<&Text> {
        self.shorthands.get(name).or_else(|| {
            let (stem, hash) = name.split_at_checked(name.len().checked_sub(HASH_DIGITS)?)?;
            self.hashed.get(stem).filter(|_| hash.bytes().all(|digit| digit.is_ascii_hexdigit()))
        })
    }
}

struct Sam<'a> {
    tree: &'a Node,
    overrides: &'a Named<Value>,
    expansion: &'a mut Expansion,
    drafts: Named<Draft>,
    /// By resource and path. They are joined in at the end, so that many events cost no more than each alone.
    additions: Named<IndexMap<&'static [&'static str], Addition>>,
    sharers: Named<Sharers>,
    /// What the hash of each such name comes from.
    seeds: Named<String>,
    /// The function behind the `$default` route of each HTTP API.
    default_routes: Named<Text>,
    /// What each connector has turned into.
    connectors: Named<Vec<Text>>,
    deployment: Deployment,
    problems: Vec<Diagnostic>,
}

impl Expansion {
    pub(super) fn expand_sam(&mut self, tree: &Node, overrides: &Named<Value>, problems: &mut Vec<Diagnostic>) {
        let may_be_rewritten =
            self.has_unknown_macro() || self.includes_into("Resources") || !self.unexpanded_prefixes.is_empty();
        let written = tree.get("Resources").map_or(&[][..], Node::entries);
        let written = written.iter().filter(|entry| &*entry.key != MACRO_CALL);
        let mut sam = Sam {
            tree,
            overrides,
            expansion: self,
            drafts: written.map(|entry| (entry.key.clone(), Draft::written(entry))).collect(),
            additions: Named::default(),
            sharers: Named::default(),
            seeds: Named::default(),
            default_routes: Named::default(),
            connectors: Named::default(),
            deployment: Deployment::default(),
            problems: Vec::new(),
        };
        sam.warn_of_unknown_types();
        for (kind, _, expand) in TYPES {
            sam.expand_all(kind, *expand);
            if *kind != "Function" {
                sam.settle_shared();
            }
        }
        connectors::expand_all(&mut sam);
        if !may_be_rewritten {
            problems.append(&mut sam.problems);
        }
        match sam.finish() {
            Ok(deployment) => self.sam = Some(deployment.into()),
            Err(problem) => {
                self.unexpanded_prefixes.push("".into());
                problems.push(*problem);
            }
        }
    }
}

impl Sam<'_> {
    fn expand_all(&mut self, kind: &str, expand: Expand) {
        for index in 0..self.drafts.len() {
            let draft = &self.drafts[index];
            if draft.kind() != Some(kind) {
                continue;
            }
            let maker = draft.maker();
            let mut properties = draft.properties.clone();
            let written = draft.entry.value.get("Properties");
            let is_computed = written.is_some_and(is_call) || maker.owner.len() > LONGEST_NAME;
            if is_computed || properties.get(MACRO_CALL).is_some() {
                self.leave_open(&maker.owner);
                self.leave_open("Serverless");
            }
            if !is_computed {
                expand(self, &maker, &mut properties);
                self.drafts[index].properties = properties;
                self.drafts[index].is_changed = true;
            }
        }
    }

    fn warn_of_unknown_types(&mut self) {
        let known = || TYPES.iter().map(|(kind, ..)| *kind).chain([connectors::KIND]);
        for (name, draft) in &self.drafts {
            let Some(written) = draft.entry.value.get("Type") else { continue };
            let Some(kind) = draft.kind().filter(|kind| known().all(|other| other != *kind)) else { continue };
            let message = format!("`{PREFIX}{kind}` is not a type that heatscope knows of SAM");
            let problem = Diagnostic::warning(&codes::SAM, written.span, message)
                .with_hint("It is drawn as written, without anything that it may generate.")
                .suggesting(draft.type_name(), known().map(|kind| [PREFIX, kind].concat()));
            self.problems.push(problem);
            self.expansion.unexpanded_prefixes.push(name.clone());
        }
    }

    /// Names that begin so may be generated, though it cannot be told which.
    fn leave_open(&mut self, prefix: &str) {
        if self.expansion.unexpanded_prefixes.iter().rev().take(2).all(|open| &**open != prefix) {
            self.expansion.unexpanded_prefixes.push(prefix.into());
        }
    }

    fn refuse(&mut self, span: Span, message: String, hint: &str) {
        self.problems.push(Diagnostic::error(&codes::SAM, span, message).with_hint(hint));
    }

    /// The text of a literal, or of a parameter or a mapping that SAM looks up itself. Secrets never become names.
    fn resolve(&mut self, node: &Node) -> Option<String> {
        let value = if let Some(name) = node.get("Ref").and_then(Node::as_text) {
            super::loops::parameter_value(self.tree, self.overrides, name, &mut self.expansion.loop_parameters)?
        } else if let Some([name, outer, inner]) = node.get("Fn::FindInMap").and_then(Node::as_list) {
            let keys = [self.resolve(name)?, self.resolve(outer)?, self.resolve(inner)?];
            nodes::inside(self.tree, &["Mappings", &keys[0], &keys[1], &keys[2]])?.scalar()?.clone()
        } else {
            node.scalar()?.clone()
        };
        Some(python::text(&value)).filter(|text| value.is_known() && !value.is_null() && text.len() <= LONGEST_NAME)
    }

    fn resolve_entry(&mut self, fields: &Fields, key: &str) -> Option<String> {
        self.resolve(fields.get(key)?)
    }

    /// Whether a flag is known to be as given.
    fn has_flag(&mut self, fields: &Fields, key: &str, flag: bool) -> bool {
        let text = self.resolve_entry(fields, key);
        text.is_some_and(|text| text.eq_ignore_ascii_case(if flag { "true" } else { "false" }))
    }
}
