//! State machines, applications, layers, and the types that generate little but a role.

use super::Sam;
use super::drafts::ROLE;
use super::events::{self, Target};
use super::functions::{alias_name, execution_role};
use super::nodes::{Fields, Maker};
use crate::expand::globals::is_call;

pub(super) fn state_machine(sam: &mut Sam, maker: &Maker, properties: &mut Fields) {
    let boundary = properties.get("PermissionsBoundary").cloned();
    if properties.is_true("Role") {
        properties.take("PermissionsBoundary");
    } else {
        let role = execution_role(sam, maker, properties);
        properties.set("Role", maker.attribute(&role, "Arn"));
    }
    let mut target = Target { name: maker.owner.clone(), arn_is_ref: true, is_function: false, role: None, boundary };
    if let Some(alias) = properties.take_entry("AutoPublishAlias") {
        let maker = &maker.at(&alias);
        let version = maker.name("Version");
        let fields = maker.fields().with("StateMachineArn", maker.reference(&maker.owner));
        let draft = sam.add(maker, &version, "AWS::StepFunctions::StateMachineVersion", fields);
        draft.retain_by_default(maker, "DeletionPolicy");
        draft.retain_by_default(maker, "UpdateReplacePolicy");
        let preference = properties.take("DeploymentPreference").as_ref().map(Fields::of).unwrap_or_default();
        let preference = maker.fields().and(preference).with("StateMachineVersionArn", maker.reference(&version));
        let name = alias_name(sam, maker, &alias.value);
        let fields = maker.fields().with("Name", alias.value).with("DeploymentPreference", preference.into_node());
        sam.add(maker, &name, "AWS::StepFunctions::StateMachineAlias", fields);
        if properties.is_true("UseAliasAsEventTarget") {
            target.name = name;
        }
    }
    events::expand_all(sam, maker, &target, properties);
}

/// One from the Serverless Application Repository has a map as its `Location`, and stays closed.
pub(super) fn application(_: &mut Sam, _: &Maker, properties: &mut Fields) {
    if properties.get("Location").is_some_and(|location| location.as_map().is_none() || is_call(location)) {
        let mut written = std::mem::take(properties);
        properties.span = written.span;
        *properties = properties.clone().taking(&mut written, "Location>TemplateURL").and(written);
    }
}

/// A layer is deployed under its name and a hash, and SAM rewrites the references to it.
pub(super) fn layer(sam: &mut Sam, maker: &Maker, _: &mut Fields) {
    sam.deployment.hashed.insert(maker.owner.clone());
}

/// Gives a property a generated role's ARN, unless it has a value.
fn default_role(sam: &mut Sam, maker: &Maker, properties: &mut Fields, key: &str, ending: &str, role: Fields) {
    if !properties.is_true(key) {
        let name = maker.name(ending);
        sam.add(maker, &name, ROLE, role);
        properties.set(key, maker.attribute(&name, "Arn"));
    }
}

pub(super) fn operated(sam: &mut Sam, maker: &Maker, properties: &mut Fields) {
    default_role(sam, maker, properties, "OperatorRole", "OperatorRole", maker.fields());
}

pub(super) fn microvm_image(sam: &mut Sam, maker: &Maker, properties: &mut Fields) {
    let read_code = properties.get("CodeUri").map(|code| maker.policy(maker.statement("s3:GetObject", code.clone())));
    let role = maker.fields().with("Policies", maker.list(Vec::from_iter(read_code)));
    default_role(sam, maker, properties, "BuildRoleArn", "BuildRole", role);
}

pub(super) fn web_function(sam: &mut Sam, maker: &Maker, properties: &mut Fields) {
    let role = maker.fields().copying(properties, "Tags");
    default_role(sam, maker, properties, "ExecutionRoleArn", "Role", role);
    let mut rest = std::mem::take(properties);
    properties.span = rest.span;
    *properties = properties.clone().copying(&rest, "FunctionName").taking(&mut rest, "Tags");
    let keys = "EndpointName EndpointType AuthType RevisionWeights ReplicaRegions EndpointDescription>Description \
        ScalingConfig ThrottleConfig AutoDeploymentMode";
    let fields = maker.fields().copying(&rest, "FunctionName").taking(&mut rest, keys);
    let revision = maker.name("Revision");
    let endpoint = maker.name("Endpoint");
    sam.add(maker, &revision, "AWS::Lambda::WebFunctionRevision", maker.fields().and(rest));
    sam.add(maker, &endpoint, "AWS::Lambda::WebFunctionEndpoint", fields);
    sam.wait_for(maker, &revision, &maker.owner);
    sam.wait_for(maker, &endpoint, &maker.owner);
    sam.wait_for(maker, &endpoint, &revision);
}
