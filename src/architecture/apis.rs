//! From an API to what serves it, labelled with the route.

use super::LinkKind;
use super::builder::Builder;
use super::facts::Direction;
use super::slot::Slot;
use super::targets::split_arn;

const MOST_PATH_PARTS: usize = 32;

impl<'a> Builder<'a> {
    fn serve(&mut self, node: usize, route: String, integration: &Slot<'a>, paths: &str) {
        let ends = self.ends_at(integration, paths, None);
        self.link_owners(node, Direction::Out, &ends, LinkKind::Flow, &[route]);
    }

    pub fn add_routes(&mut self, node: usize) {
        let properties = self.properties[node].clone();
        for routes in properties.at("Routes") {
            for (route, integration) in routes.entries() {
                self.serve(node, route.replace("ANY $default", "$default"), &integration, "Target");
            }
        }
        for paths in properties.at("Body.paths DefinitionBody.paths") {
            for (path, methods) in paths.entries() {
                for (method, operation) in methods.entries() {
                    let method = if method.ends_with("any-method") { "ANY".into() } else { method.to_uppercase() };
                    for integration in operation.at("x-amazon-apigateway-integration") {
                        self.serve(
                            node,
                            format!("{method} {path}"),
                            &integration,
                            "uri connectionId requestParameters requestTemplates",
                        );
                    }
                }
            }
        }
    }

    pub fn add_method(&mut self, node: usize) {
        let properties = self.properties[node].clone();
        let parent = |slot: &Slot, key| Some(slot.get(key)?.resources().first()?.0);
        let resources = std::iter::successors(parent(&properties, "ResourceId"), |node| {
            parent(&self.properties[*node], "ParentId")
        });
        let mut parts =
            Vec::from_iter(resources.take(MOST_PATH_PARTS).filter_map(|node| self.properties[node].text("PathPart")));
        parts.reverse();
        let route = format!("{} /{}", properties.text("HttpMethod").unwrap_or_default(), parts.join("/"));
        self.serve(node, route, &properties, "Integration.Uri Integration.RequestTemplates Integration.ConnectionId");
    }

    /// Whoever may invoke a function triggers it. An API's ARN may tell the route.
    pub fn permit(&mut self, node: usize) {
        for source in self.properties[node].at("SourceArn Source") {
            let arn = source.value.readable_text().and_then(|text| split_arn(text));
            let route =
                arn.filter(|(service, _)| *service == "execute-api").and_then(|(_, resource)| route_in(resource));
            let mut callers = self.targets(&source, None);
            // An ARN names its API first, and then perhaps a stage.
            callers.truncate(if arn.is_some() { 1 } else { callers.len() });
            let ends = Vec::from_iter(callers.into_iter().flat_map(|caller| self.ends(caller)));
            self.link_owners(node, Direction::In, &ends, LinkKind::Flow, route.as_slice());
        }
    }
}

/// From `API/STAGE/METHOD/PATH`, unless that is a pattern.
fn route_in(resource: &str) -> Option<String> {
    match Vec::from_iter(resource.splitn(4, '/'))[..] {
        [_, "authorizers", ..] => Some("authorizer".into()),
        [_, _, method, path] if method != "*" && !path.contains('*') => Some(format!("{method} /{path}")),
        _ => None,
    }
}
