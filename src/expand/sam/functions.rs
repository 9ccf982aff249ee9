//! A function's role, version, alias, deployment group, URL and destinations.

use super::Sam;
use super::drafts::{QUEUE, ROLE};
use super::events::{self, Target};
use super::nodes::{Fields, Maker, is_no_value};
use crate::source::Text;
use crate::yaml::{Entry, Node};

pub(super) const PERMISSION: &str = "AWS::Lambda::Permission";
const CODE_DEPLOY_CONDITION: &str = "ServerlessCodeDeployCondition";

pub(super) fn function(sam: &mut Sam, maker: &Maker, properties: &mut Fields) {
    let role = function_role(sam, maker, properties);
    let alias = properties.take_entry("AutoPublishAlias").map(|alias| publish(sam, maker, &alias, properties));
    if let Some(preference) = properties.take_entry("DeploymentPreference") {
        deploy_gradually(sam, &maker.at(&preference), alias.as_ref(), Fields::of(&preference.value));
    }
    let target = Target {
        name: alias.clone().unwrap_or_else(|| maker.owner.clone()),
        arn_is_ref: alias.is_some(),
        is_function: true,
        role,
        boundary: None,
    };
    if let Some(queue) = properties.entry("DeadLetterQueue") {
        target.allow_sending(sam, &maker.at(queue), &queue.value, "TargetArn");
    }
    if let Some(config) = properties.take_entry("FunctionUrlConfig") {
        url(sam, &maker.at(&config), &target, Fields::of(&config.value));
    }
    if let Some(config) = properties.take_entry("EventInvokeConfig").filter(|config| !config.value.is_empty()) {
        invoke_config(sam, &maker.at(&config), &target, Fields::of(&config.value));
    }
    events::expand_all(sam, maker, &target, properties);
}

/// Generates the role that a function or a state machine runs with. Its `Policies` stay in SAM's form.
pub(super) fn execution_role(sam: &mut Sam, maker: &Maker, properties: &mut Fields) -> Text {
    let maker = &properties.entry("Policies").map_or_else(|| maker.clone(), |policies| maker.at(policies));
    let mut role = maker
        .fields()
        .taking(properties, "AssumeRolePolicyDocument Policies RolePath>Path PermissionsBoundary")
        .copying(properties, "Tags");
    if let Some(only) = role.get("Policies").filter(|policies| policies.as_list().is_none()) {
        role.set("Policies", maker.list(vec![only.clone()]));
    }
    let name = maker.name("Role");
    sam.add(maker, &name, ROLE, role);
    name
}

fn function_role(sam: &mut Sam, maker: &Maker, properties: &mut Fields) -> Option<Text> {
    let generated = maker.attribute(&maker.name("Role"), "Arn");
    let written = properties.get("Role").cloned();
    let mut condition = None;
    let value = match &written {
        None => generated,
        Some(choice) if choice.get("Fn::If")?.as_list()?.iter().skip(1).all(is_no_value) => generated,
        Some(choice) => {
            let (when_absent, value) = fill_absent_branch(sam, maker, choice, generated)?;
            condition = Some(when_absent);
            value
        }
    };
    properties.set("Role", value);
    let name = execution_role(sam, maker, properties);
    if let Some(condition) = condition {
        sam.drafts[&name].set("Condition", maker.text(&condition));
    }
    Some(name)
}

/// For an `Fn::If` with one branch of `AWS::NoValue`: the condition of that branch, and the call with `filler` there.
fn fill_absent_branch(sam: &mut Sam, maker: &Maker, choice: &Node, filler: Node) -> Option<(Text, Node)> {
    let [test, when_true, when_false] = choice.get("Fn::If")?.as_list()? else { return None };
    let name = test.as_text()?;
    let (condition, branches) = match (is_no_value(when_true), is_no_value(when_false)) {
        (true, false) => (name.clone(), vec![test.clone(), filler, when_false.clone()]),
        (false, true) => {
            let negated = sam.add_condition(maker, &format!("NOT{name}"), "Fn::Not", std::slice::from_ref(name));
            (negated, vec![test.clone(), when_true.clone(), filler])
        }
        _ => return None,
    };
    Some((condition, Fields::of(choice).with("Fn::If", maker.list(branches)).into_node()))
}

/// The resource that `AutoPublishAlias` names. While the alias is not known, neither is the end of the name.
pub(super) fn alias_name(sam: &mut Sam, maker: &Maker, alias: &Node) -> Text {
    let stem = maker.name("Alias");
    let Some(alias) = sam.resolve(alias) else {
        sam.leave_open(&stem);
        return stem;
    };
    let alias = alias.replace('-', "D").replace('_', "U");
    stem.chars().chain(alias.chars().filter(char::is_ascii_alphanumeric)).collect::<String>().into()
}

fn publish(sam: &mut Sam, maker: &Maker, alias: &Entry<Node>, properties: &mut Fields) -> Text {
    let maker = &maker.at(alias);
    let of_function = || maker.fields().with("FunctionName", maker.reference(&maker.owner));
    let version = sam.hashed_name(&maker.name("Version"), &[]);
    let policy = properties.take("VersionDeletionPolicy");
    let fields = of_function().taking(properties, "VersionDescription>Description");
    let draft = sam.add(maker, &version, "AWS::Lambda::Version", fields);
    if let Some(policy) = policy.filter(|_| draft.attributes.get("DeletionPolicy").is_none()) {
        draft.set("DeletionPolicy", policy);
    }
    if properties.get("CapacityProviderConfig").is_none() {
        draft.retain_by_default(maker, "DeletionPolicy");
    }
    let name = alias_name(sam, maker, &alias.value);
    let fields = of_function()
        .with("Name", alias.value.clone())
        .with("FunctionVersion", maker.attribute(&version, "Version"))
        .taking(properties, "ProvisionedConcurrencyConfig");
    sam.add(maker, &name, "AWS::Lambda::Alias", fields);
    name
}

fn deploy_gradually(sam: &mut Sam, maker: &Maker, alias: Option<&Text>, mut preference: Fields) {
    if preference.is_empty() || sam.has_flag(&preference, "Enabled", false) {
        return;
    }
    let Some(alias) = alias else {
        // A parameter that has no value yet may turn it off.
        if preference.get("Enabled").is_none_or(|flag| sam.resolve(flag).is_some()) {
            let message = format!("`{}` has a `DeploymentPreference`, but no alias to shift", maker.owner);
            sam.refuse(maker.key_span, message, "Add `AutoPublishAlias`, such as `AutoPublishAlias: live`.");
        }
        return;
    };
    let condition = maker.condition().filter(|_| sam.has_flag(&preference, "PassthroughCondition", true));
    let maker = &maker.without_attributes();
    let mut share = |name: &str, type_name: &str| {
        let name = Text::from(name);
        if sam.drafts.get(&name).is_none() {
            sam.add(maker, &name, type_name, maker.fields());
        }
        if sam.drafts[&name].origin.is_some() {
            sam.share(&name, CODE_DEPLOY_CONDITION, condition);
        }
        name
    };
    let application = share("ServerlessDeploymentApplication", "AWS::CodeDeploy::Application");
    let role = preference.take("Role").unwrap_or_else(|| maker.attribute(&share("CodeDeployServiceRole", ROLE), "Arn"));
    let group = maker.name("DeploymentGroup");
    let of_application = || maker.fields().with("ApplicationName", maker.reference(&application));
    let mut hooks = preference.take("Hooks").as_ref().map(Fields::of).unwrap_or_default();
    let update = of_application()
        .with("DeploymentGroupName", maker.reference(&group))
        .taking(&mut hooks, "PreTraffic>BeforeAllowTrafficHook PostTraffic>AfterAllowTrafficHook");
    sam.drafts[alias].set("UpdatePolicy", maker.map("CodeDeployLambdaAliasUpdate", update.into_node()));
    let fields = of_application().with("ServiceRoleArn", role).and(preference);
    let draft = sam.add(maker, &group, "AWS::CodeDeploy::DeploymentGroup", fields);
    if let Some(condition) = condition {
        draft.set("Condition", maker.text(condition));
    }
}

fn url(sam: &mut Sam, maker: &Maker, target: &Target, config: Fields) {
    let is_public = config.text("AuthType") == Some("NONE");
    if config.text("AuthType").is_none() {
        sam.leave_open(&maker.name("U"));
    }
    let fields = maker.fields().with("TargetFunctionArn", maker.reference(&target.name)).and(config);
    sam.add(maker, &maker.name("Url"), "AWS::Lambda::Url", fields);
    if is_public {
        for ending in ["UrlPublicPermissions", "URLInvokeAllowPublicAccess"] {
            let fields = maker.fields().with("FunctionName", maker.reference(&target.name));
            sam.add(maker, &maker.name(ending), PERMISSION, fields.with("Principal", maker.text("*")));
        }
    }
}

fn invoke_config(sam: &mut Sam, maker: &Maker, target: &Target, mut config: Fields) {
    let name = maker.name("EventInvokeConfig");
    let mut destinations = maker.fields();
    for outcome in config.take_all("DestinationConfig") {
        let maker = &maker.at(&outcome);
        let mut destination = Fields::of(&outcome.value);
        generate_destination(sam, maker, &format!("{name}{}", outcome.key), &mut destination);
        let destination = destination.into_node();
        target.allow_sending(sam, maker, &destination, "Destination");
        destinations.set(&outcome.key, destination);
    }
    let fields = maker.fields().with("FunctionName", maker.reference(&maker.owner));
    let fields = fields.with("DestinationConfig", destinations.into_node()).and(config);
    sam.add(maker, &name, "AWS::Lambda::EventInvokeConfig", fields);
    if target.name != maker.owner {
        sam.wait_for(maker, &name, &target.name);
    }
}

/// A queue or a topic, for when no destination is given.
fn generate_destination(sam: &mut Sam, maker: &Maker, stem: &str, destination: &mut Fields) -> Option<()> {
    let (ending, type_name) = match &*sam.resolve_entry(destination, "Type")? {
        "SQS" => ("Queue", QUEUE),
        "SNS" => ("Topic", "AWS::SNS::Topic"),
        _ => return None,
    };
    let name = Text::from([stem, ending].concat());
    let mut arn = if type_name == QUEUE { maker.attribute(&name, "Arn") } else { maker.reference(&name) };
    let mut condition = maker.condition().cloned();
    if let Some(choice) = destination.get("Destination") {
        let (when_absent, filled) = fill_absent_branch(sam, maker, choice, arn)?;
        arn = filled;
        condition = Some(match condition {
            Some(own) => sam.add_condition(maker, &format!("{own}AND{when_absent}"), "Fn::And", &[own, when_absent]),
            None => when_absent,
        });
    }
    destination.set("Destination", arn);
    let draft = sam.add(maker, &name, type_name, maker.fields());
    draft.set("Condition", maker.text(&condition?));
    Some(())
}
