//! `Api` and `HttpApi` events, and the APIs that they imply.
//!
//! SAM writes each route into its API's OpenAPI document. Here it becomes an entry of the API's `Routes`.

use super::events::Trigger;
use super::functions::PERMISSION;
use super::nodes::{Fields, inside};
use super::{PREFIX, Sam};
use crate::diagnostic::{Diagnostic, codes};
use crate::source::Text;
use crate::yaml::{Entry, Node};

const DEFAULT_PATH: &str = "$default";
const ANY_METHOD: &str = "x-amazon-apigateway-any-method";
const INTEGRATION: &str = "x-amazon-apigateway-integration";

struct Route {
    api: Text,
    /// How the permission names the API.
    api_id: Node,
    path: String,
    /// In upper case.
    method: String,
}

pub(super) fn is_default_route(event: &Entry<Node>) -> bool {
    let path = inside(&event.value, &["Properties", "Path"]);
    event.value.get("Type").and_then(Node::as_str) == Some("HttpApi")
        && path.is_none_or(|path| path.as_str() == Some(DEFAULT_PATH))
}

pub(super) fn rest_route(sam: &mut Sam, mut event: Trigger) -> Option<()> {
    let route = Route::of(sam, &mut event, "RestApiId", "ServerlessRestApi")?;
    let api = &sam.drafts[&route.api];
    let is_merged = api.properties.is_true("MergeDefinitions") && event.target.is_function;
    let has_document = api.properties.is_true("DefinitionBody") || api.properties.is_true("DefinitionUri");
    let is_integrated = api.kind().is_some() && (is_merged || !has_document);
    let stage = api.properties.get("StageName").cloned();
    let mut integration = event.maker.fields();
    if event.target.is_function {
        let name = match &stage {
            Some(stage) if stage.as_str().is_some_and(is_word) => {
                event.named(&["Permission", stage.as_str()?].concat())
            }
            Some(stage) if stage.as_str().is_some() => sam.hashed_name(&event.named("Permission"), &[]),
            _ => event.named("PermissionStage"),
        };
        sam.add(&event.maker, &name, PERMISSION, event.permission("apigateway", Some(route.arn(&event))));
    } else {
        integration.set("Role", event.starting_role(sam, None));
    }
    if is_integrated {
        if !route.add(sam, &event, integration.with("Target", event.arn())) {
            let message = format!("`{}` has the route `{} {}` twice", route.api, route.method, route.path);
            sam.refuse(event.maker.key_span, message, "Give each event its own path or method.");
        }
    } else if event.properties.get("Auth").is_some_and(|auth| auth.get("OverrideApiAuth").is_some()) {
        route.add(sam, &event, event.maker.fields());
    }
    Some(())
}

pub(super) fn http_route(sam: &mut Sam, mut event: Trigger) -> Option<()> {
    let route = Route::of(sam, &mut event, "ApiId", "ServerlessHttpApi")?;
    let api = &sam.drafts[&route.api];
    let document = api.properties.get("DefinitionBody");
    let written = |path: &str, method: &str| {
        let method = if method == "ANY" { ANY_METHOD.into() } else { method.to_lowercase() };
        inside(document?, &["paths", path, &method, INTEGRATION])
    };
    let is_integrated = api.kind().is_some()
        && !api.properties.is_true("DefinitionUri")
        && written(&route.path, &route.method).is_none();
    let default_uri = written(DEFAULT_PATH, "ANY").and_then(|default| inside(default, &["uri", "Fn::Sub"])?.as_str());
    let serves_default = default_uri.is_some_and(|uri| uri.contains(&format!("${{{}.Arn}}", event.target.name)))
        || sam.default_routes.get(&route.api) == Some(&event.target.name);
    if route.path == DEFAULT_PATH || !serves_default {
        event.permit(sam, "apigateway", Some(route.arn(&event)));
    }
    if is_integrated {
        let is_new = route.add(sam, &event, event.maker.fields().with("Target", event.arn()));
        if is_new && route.path == DEFAULT_PATH && route.method == "ANY" && !event.target.arn_is_ref {
            sam.default_routes.insert(route.api, event.target.name.clone());
        }
    } else if sam.drafts[&route.api].kind().is_some() && !event.properties.is_empty() {
        route.add(sam, &event, event.maker.fields());
    }
    Some(())
}

/// Whether SAM takes a stage's name into the names that it generates, rather than a hash of it.
pub(super) fn is_word(text: &str) -> bool {
    (1..=super::LONGEST_NAME).contains(&text.len()) && text.bytes().all(|letter| letter.is_ascii_alphanumeric())
}

impl Route {
    /// `key` is the property that names the API, and `implicit` the API that is meant without it.
    fn of(sam: &mut Sam, event: &mut Trigger, key: &str, implicit: &str) -> Option<Self> {
        let (path, method) = match (event.properties.take("Path"), event.properties.take("Method")) {
            (Some(path), Some(method)) => (sam.resolve(&path), sam.resolve(&method)),
            (None, None) if event.kind == "HttpApi" => (Some(DEFAULT_PATH.into()), Some("ANY".into())),
            _ if event.properties.get(crate::expand::MACRO_CALL).is_some() => return None,
            _ => {
                let message = format!("This {} event needs both `Path` and `Method`", event.kind);
                sam.refuse(event.maker.key_span, message, "Write, for example, `Path: /orders` and `Method: get`.");
                return None;
            }
        };
        let path = path.unwrap_or_else(|| format!("‹path of {}›", event.name));
        let method = method.unwrap_or_default().replace(ANY_METHOD, "any").to_uppercase();
        let api_id = event.properties.take(key).unwrap_or_else(|| event.maker.reference(implicit));
        if api_id.get("Ref").unwrap_or(&api_id).as_str() == Some(implicit) {
            imply_api(sam, event, &implicit.into());
        }
        Some(Self { api: event.linked(sam, key, Some(&api_id))?, api_id, path, method })
    }

    fn arn(&self, event: &Trigger) -> Node {
        let method = if self.method == "ANY" { "*" } else { &self.method };
        let path = if self.path == DEFAULT_PATH { "" } else { &self.path };
        let resource = format!("${{Id}}/*/{}", [method, path].concat().replace("${", "${!"));
        event.maker.arn("execute-api", &resource, self.api_id.clone())
    }

    /// Returns false if the API has this route already.
    fn add(&self, sam: &mut Sam, event: &Trigger, integration: Fields) -> bool {
        let route = event.maker.while_enabled(integration.and(event.properties.clone()).into_node());
        sam.insert(&self.api, &["Properties", "Routes"], &format!("{} {}", self.method, self.path), route)
    }
}

fn imply_api(sam: &mut Sam, event: &Trigger, name: &Text) {
    let maker = &event.maker;
    if !sam.sharers.contains_key(name) {
        let globals = inside(sam.tree, &["Globals", event.kind]).map(Fields::of).unwrap_or_default();
        let stage = (event.kind == "Api").then(|| maker.text("Prod"));
        let mut properties = maker.fields().and(globals).with_any("StageName", stage);
        if let Some(tags) = &maker.tags {
            properties = properties.with("Tags", tags.clone()).with("PropagateTags", maker.text("true"));
        }
        if let Some(written) = sam.drafts.get_mut(name) {
            written.properties = properties;
            let message = format!("SAM puts its implicit API in the place of `{name}`, and ignores these properties");
            let problem = Diagnostic::warning(&codes::SAM, written.entry.key_span, message);
            sam.problems.push(problem.with_hint("Give the API another name, and refer to it from each event."));
        } else {
            sam.add(maker, name, &[PREFIX, event.kind].concat(), properties);
        }
    }
    for policy in ["DeletionPolicy", "UpdateReplacePolicy"] {
        if maker.attributes.text(policy) == Some("Retain") {
            sam.drafts[name].set(policy, maker.text("Retain"));
        }
    }
    sam.share(name, &format!("{name}Condition"), maker.condition());
}
