//! The stages, deployments, authorizers' permissions and usage plans of APIs, and a WebSocket API's routes.

use super::functions::PERMISSION;
use super::nodes::{Fields, Maker};
use super::routes::is_word;
use super::{Sam, domains};
use crate::source::Text;
use crate::yaml::{Entry, Node};

const V2_STAGE: &str = "AWS::ApiGatewayV2::Stage";
const V2_STAGE_KEYS: &str = "StageName StageVariables AccessLogSettings DefaultRouteSettings RouteSettings";
const STAGE_KEYS: &str = "StageName CacheClusterEnabled CacheClusterSize Variables MethodSettings AccessLogSetting \
    CanarySetting TracingEnabled";

pub(super) fn rest_api(sam: &mut Sam, maker: &Maker, properties: &mut Fields) {
    let of_api = || maker.fields().with("RestApiId", maker.reference(&maker.owner));
    let deployment = sam.hashed_name(&maker.name("Deployment"), &[]);
    sam.add(maker, &deployment, "AWS::ApiGateway::Deployment", of_api());
    let stage = stage_name(sam, maker, properties);
    let fields = of_api().with("DeploymentId", maker.reference(&deployment)).taking(properties, STAGE_KEYS);
    sam.add(maker, &stage, "AWS::ApiGateway::Stage", fields.copying(properties, "Tags"));
    if maker.tags.is_none() {
        properties.take("Tags");
    }
    permit_authorizers(sam, maker, properties, "DisableFunctionDefaultPermissions", false);
    if let Some(mut auth) = properties.get("Auth").map(Fields::of)
        && let Some(plan) = auth.take_entry("UsagePlan")
    {
        properties.set("Auth", auth.into_node());
        usage_plan(sam, &maker.at(&plan), &stage, Fields::of(&plan.value));
    }
    domains::expand(sam, maker, properties, &stage, true);
}

pub(super) fn http_api(sam: &mut Sam, maker: &Maker, properties: &mut Fields) {
    let is_default = !properties.is_true("StageName") || properties.text("StageName") == Some("$default");
    let stage = if is_default { maker.name("ApiGatewayDefaultStage") } else { stage_name(sam, maker, properties) };
    let fields = maker.fields().with("ApiId", maker.reference(&maker.owner)).taking(properties, V2_STAGE_KEYS);
    // An HTTP API hands its tags on whether or not it is asked to.
    let maker = &Maker { tags: properties.get("Tags").cloned(), ..maker.clone() };
    sam.add(maker, &stage, V2_STAGE, fields);
    permit_authorizers(sam, maker, properties, "EnableFunctionDefaultPermissions", true);
    domains::expand(sam, maker, properties, &stage, false);
}

fn stage_name(sam: &mut Sam, maker: &Maker, properties: &Fields) -> Text {
    match properties.text("StageName") {
        Some(word) if is_word(word) => maker.name(&[word, "Stage"].concat()),
        Some(_) => sam.hashed_name(&maker.name("Stage"), &[]),
        None => {
            // They may put a parameter's value here before SAM looks.
            if sam.expansion.has_language_extensions() {
                sam.leave_open(&maker.owner);
            }
            maker.name("Stage")
        }
    }
}

/// Lets an API call a function.
fn permit(sam: &mut Sam, maker: &Maker, name: &Text, function: &Node, resource: &str) {
    let fields = maker.fields().with("FunctionName", function.clone());
    let fields = fields.with("Principal", maker.text("apigateway.amazonaws.com"));
    let source = maker.arn("execute-api", resource, maker.reference(&maker.owner));
    sam.add(maker, name, PERMISSION, fields.with("SourceArn", source));
}

/// An authorizer's function gets a permission while its `flag` is as `wanted`.
fn permit_authorizers(sam: &mut Sam, maker: &Maker, properties: &Fields, flag: &str, wanted: bool) {
    let authorizers = properties.get("Auth").and_then(|auth| auth.get("Authorizers"));
    for authorizer in authorizers.map_or(&[][..], Node::entries) {
        let fields = Fields::of(&authorizer.value);
        if let Some(function) = fields.get("FunctionArn")
            && sam.has_flag(&fields, flag, true) == wanted
        {
            let name = maker.name(&[&authorizer.key, "AuthorizerPermission"].concat());
            permit(sam, &maker.at(authorizer), &name, function, "${Id}/authorizers/*");
        }
    }
}

fn usage_plan(sam: &mut Sam, maker: &Maker, stage: &str, settings: Fields) {
    let stem = match sam.resolve_entry(&settings, "CreateUsagePlan").as_deref() {
        Some("PER_API") => &*maker.owner,
        Some("SHARED") => "Serverless",
        Some(_) => return,
        None => {
            sam.leave_open(&maker.owner);
            return sam.leave_open("Serverless");
        }
    };
    let [plan, key, plan_key] =
        ["UsagePlan", "ApiKey", "UsagePlanKey"].map(|ending| Text::from([stem, ending].concat()));
    let link = maker.fields().with("KeyId", maker.reference(&key)).with("UsagePlanId", maker.reference(&plan));
    sam.add(maker, &plan, "AWS::ApiGateway::UsagePlan", maker.fields().and(settings));
    sam.add(maker, &key, "AWS::ApiGateway::ApiKey", maker.fields()).set("DependsOn", maker.text(&plan));
    sam.add(maker, &plan_key, "AWS::ApiGateway::UsagePlanKey", link);
    let staged = |api_key: &str, stage_key: &str| {
        maker.fields().with(api_key, maker.reference(&maker.owner)).with(stage_key, maker.reference(stage)).into_node()
    };
    sam.append(&plan, &["Properties", "ApiStages"], staged("ApiId", "Stage"));
    sam.append(&key, &["Properties", "StageKeys"], staged("RestApiId", "StageName"));
    if stem != &*maker.owner {
        for name in [plan, key, plan_key] {
            sam.share(&name, "SharedUsagePlanCondition", maker.condition());
        }
    }
}

pub(super) fn web_socket_api(sam: &mut Sam, maker: &Maker, properties: &mut Fields) {
    // SAM hands none of this type's attributes on, not even to the API itself.
    let maker = &maker.without_attributes();
    for attribute in ["Condition", "DeletionPolicy", "UpdateReplacePolicy", "Metadata"] {
        sam.drafts[&maker.owner].attributes.take(attribute);
    }
    let stage = match properties.get("StageName").map(Node::as_str) {
        None | Some(Some("default")) => maker.name("DefaultStage"),
        Some(name) => maker.name(&[name.unwrap_or_default(), "Stage"].concat()),
    };
    let waits_for_routes = properties.is_true("RouteSettings");
    let fields = maker.fields().with("ApiId", maker.reference(&maker.owner)).taking(properties, V2_STAGE_KEYS);
    sam.add(maker, &stage, V2_STAGE, fields);
    let auth = properties.take_entry("Auth");
    for written in properties.take_all("Routes") {
        let route = web_socket_route(sam, &maker.at(&written), &written, auth.as_ref());
        if waits_for_routes {
            sam.wait_for(maker, &stage, &route);
        }
    }
    domains::expand(sam, maker, properties, &stage, false);
}

fn web_socket_route(sam: &mut Sam, maker: &Maker, written: &Entry<Node>, auth: Option<&Entry<Node>>) -> Text {
    let mut word = written.key.trim_start_matches('$').to_lowercase();
    if let Some(first) = word.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    let [route, integration, permission] =
        ["Route", "Integration", "Permission"].map(|ending| maker.name(&[&word, ending].concat()));
    let of_api = || maker.fields().with("ApiId", maker.reference(&maker.owner));
    let mut settings = Fields::of(&written.value);
    if let Some(function) = settings.get("FunctionArn") {
        permit(sam, maker, &permission, function, "${Id}/*");
    }
    let fields = of_api().taking(&mut settings, "FunctionArn IntegrationTimeout>TimeoutInMillis");
    sam.add(maker, &integration, "AWS::ApiGatewayV2::Integration", fields);
    let mut fields = of_api().with("RouteKey", maker.text(&written.key)).with("Target", maker.reference(&integration));
    if let Some(auth) = auth.filter(|_| &*written.key == "$connect") {
        let mut config = Fields::of(&auth.value);
        let is_custom = sam.resolve_entry(&config, "AuthType").as_deref() == Some("CUSTOM");
        fields = fields.taking(&mut config, "AuthType>AuthorizationType");
        if is_custom {
            let maker = &maker.at(auth);
            if let (Some(function), None) = (config.get("AuthArn"), config.get("InvokeRole")) {
                permit(sam, maker, &maker.name("AuthorizerPermission"), function, "${Id}/authorizers/*");
            }
            let authorizer = maker.name("ConnectAuthorizer");
            sam.add(maker, &authorizer, "AWS::ApiGatewayV2::Authorizer", of_api().and(config));
            fields.set("AuthorizerId", maker.reference(&authorizer));
        }
    }
    sam.add(maker, &route, "AWS::ApiGatewayV2::Route", fields.and(settings));
    route
}
