//! What the plug-ins of common types demand of several properties together.

use super::given::Given;
use crate::catalog::{Catalog, ResourceType, is_address, is_placeholder};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::eval::Stack;
use crate::source::Span;
use crate::value::{Truth, Value, python};

pub static CODE: Code = Code {
    name: "property-combination",
    explanation: "Each property is valid alone, but the type refuses them together: two exclude each other, \
        or one of several is needed. A server needs an image or a volume to boot from, for example.

These rules are checked for servers, software configurations and deployments, scaling groups and policies, random strings, volumes, \
and the common types of Neutron and Octavia. Heat checks them before any resource exists, so an attribute counts as empty.",
};

type Rule = fn(&Given, &mut Findings);

fn rule_of(type_name: &str) -> Option<Rule> {
    Some(match type_name {
        "OS::Nova::Server" => server,
        "OS::Cinder::Volume" => volume,
        "OS::Heat::AutoScalingGroup" => scaling_group,
        "AWS::AutoScaling::AutoScalingGroup" => {
            |given, found| sizes(given, found, "MinSize", "DesiredCapacity", "MaxSize")
        }
        "OS::Heat::ScalingPolicy" => scaling_policy,
        "OS::Heat::RandomString" => random_string,
        "OS::Heat::SoftwareConfig" | "OS::Heat::StructuredConfig" => software_inputs,
        "OS::Heat::SoftwareComponent" => software_component,
        "OS::Neutron::Subnet" => subnet,
        "OS::Neutron::Port" => |given, found| found.exclusive(given, Given::is_filled, "fixed_ips", "no_fixed_ips"),
        "OS::Neutron::Router" => router,
        "OS::Neutron::RouterInterface" => |given, found| {
            found.exclusive(given, Given::has, "subnet", "port");
            found.either(given, "subnet", "port");
        },
        "OS::Neutron::FloatingIP" => |given, found| {
            found.add(
                given.has("fixed_ip_address") && given.lacks("port_id"),
                given.span_of("fixed_ip_address"),
                "`fixed_ip_address` needs `port_id`",
            );
        },
        "OS::Neutron::SecurityGroup" => |given, found| {
            found.add(
                given.is("name", &["default"]),
                given.span_of("name"),
                "A security group cannot be named `default`",
            );
        },
        "OS::Neutron::SecurityGroupRule" => security_group_rule,
        "OS::Neutron::ProviderNet" => provider_net,
        "OS::Octavia::Listener" => |given, found| {
            let lacks_certificate =
                given.is("protocol", &["TERMINATED_HTTPS"]) && given.lacks("default_tls_container_ref");
            found.add(
                lacks_certificate,
                given.span_of("protocol"),
                "`TERMINATED_HTTPS` needs `default_tls_container_ref`",
            );
        },
        "OS::Octavia::Pool" => pool,
        _ => return None,
    })
}

pub(in crate::checks) fn has_rule(type_name: &str) -> bool {
    rule_of(type_name).is_some()
}

pub(in crate::checks) fn check(
    stack: &Stack,
    catalog: &Catalog,
    index: usize,
    facts: &ResourceType,
) -> Vec<Diagnostic> {
    let mut found = Findings::default();
    let is_deployment = matches!(&*facts.name, "OS::Heat::SoftwareDeployment" | "OS::Heat::StructuredDeployment");
    let rule = rule_of(&facts.name);
    if rule.is_none() && !is_deployment {
        return found.problems;
    }
    let Some(given) = given(stack, catalog, index, facts) else { return found.problems };
    match rule {
        Some(rule) => rule(&given, &mut found),
        None => deployment(stack, catalog, &given, &mut found),
    }
    found.problems
}

fn given<'a>(stack: &'a Stack, catalog: &Catalog, index: usize, facts: &'a ResourceType) -> Option<Given<'a>> {
    let resource = &stack.template.resources[index];
    let written = resource.properties();
    let values = match written {
        Some(written) if stack.reads_resources(written) => stack.evaluate_before_creation(written, catalog),
        _ => stack.resources[index].properties.clone(),
    };
    values.as_map()?;
    Some(Given { schema: &facts.properties, values, written, span: resource.type_span })
}

#[derive(Default)]
struct Findings {
    problems: Vec<Diagnostic>,
}

impl Findings {
    fn add(&mut self, is_broken: bool, span: Span, message: &str) {
        if is_broken {
            self.problems.push(Diagnostic::error(&CODE, span, message));
        }
    }

    fn exclusive<'a>(&mut self, given: &Given<'a>, counts: fn(&Given<'a>, &str) -> bool, one: &str, other: &str) {
        if counts(given, one) && counts(given, other) {
            let message = format!("`{one}` and `{other}` cannot both be set");
            self.problems
                .push(Diagnostic::error(&CODE, given.span_of(other), message).with_hint("Remove one of them."));
        }
    }

    fn either(&mut self, given: &Given, one: &str, other: &str) {
        self.add(given.lacks(one) && given.lacks(other), given.span, &format!("This needs `{one}` or `{other}`"));
    }
}

fn server(given: &Given, found: &mut Findings) {
    found.exclusive(given, Given::is_filled, "block_device_mapping", "block_device_mapping_v2");
    disks(given, found);
    let networks = given.parts("networks").unwrap_or_default();
    for network in &networks {
        let names_nothing = ["network", "port", "subnet"].iter().all(|name| network.lacks(name));
        let message = "A server's network needs `network`, `port`, `subnet` or `allocate_network`";
        found.add(names_nothing && network.is_empty("allocate_network"), network.span, message);
        let has_company =
            networks.len() > 1 || network.schema.keys().any(|key| &**key != "allocate_network" && network.has(key));
        let message = "`allocate_network` must stand alone in `networks`";
        found.add(network.is_filled("allocate_network") && has_company, network.span_of("allocate_network"), message);
        let message = "`fixed_ip` cannot be set with `port`: set the address on the port";
        found.add(network.is_filled("fixed_ip") && network.has("port"), network.span_of("fixed_ip"), message);
        let has_no_port = network.has("network")
            && network.lacks("port")
            && network.lacks("subnet")
            && network.is_empty("port_extra_properties");
        found.add(
            network.has("floating_ip") && has_no_port,
            network.span_of("floating_ip"),
            "`floating_ip` needs `port` or `subnet`",
        );
    }
    let has_port = networks.iter().any(|network| network.has("port"));
    let message = "`security_groups` cannot be set on a server that is given a `port`: set them on the port";
    found.add(has_port && given.is_filled("security_groups"), given.span_of("security_groups"), message);
}

fn disks(given: &Given, found: &mut Findings) {
    const BOOTABLE: [&str; 3] = ["volume_id", "snapshot_id", "image"];
    let (Some(old_disks), Some(disks)) = (given.parts("block_device_mapping"), given.parts("block_device_mapping_v2"))
    else {
        return;
    };
    let mut may_boot = !given.lacks("image");
    for disk in &old_disks {
        may_boot |= !disk.is_not("device_name", &["vda"]);
        found.exclusive(disk, Given::has, "volume_id", "snapshot_id");
        found.either(disk, "volume_id", "snapshot_id");
    }
    let mut boot_sources = usize::from(given.has("image"));
    for disk in &disks {
        let sources = BOOTABLE.iter().filter(|name| disk.has(name)).count();
        let may_have_source = !BOOTABLE.iter().all(|name| disk.lacks(name));
        let is_ephemeral = disk.is_filled("ephemeral_size") || disk.has("ephemeral_format");
        let is_blank = !may_have_source
            && disk.lacks("swap_size")
            && disk.is_empty("ephemeral_size")
            && disk.lacks("ephemeral_format");
        let kinds = sources + usize::from(disk.has("swap_size")) + usize::from(is_ephemeral);
        let message =
            "A block device needs exactly one of `volume_id`, `snapshot_id`, `image`, `swap_size` and `ephemeral_size`";
        found.add(is_blank || kinds > 1, disk.span, message);
        let is_first = disk.lacks("boot_index") || disk.number("boot_index") == Some(0.0);
        may_boot |= may_have_source && (is_first || disk.value("boot_index").is_unknown());
        boot_sources += usize::from(is_first && sources > 0);
    }
    found.add(!may_boot, given.span, "This server has neither an `image` nor a volume to boot from");
    let message = "This server has several things to boot from: give the others a `boot_index` of -1";
    found.add(boot_sources > 1, given.span_of("block_device_mapping_v2"), message);
}

fn deployment(stack: &Stack, catalog: &Catalog, given: &Given, found: &mut Findings) {
    // Before a server exists, its id is its name.
    let id = given.value("server");
    let Some((index, name, server)) = id.as_str().and_then(|name| stack.template.resources.get_full(name)) else {
        return;
    };
    let state = &stack.resources[index];
    let default = || Some(catalog.find(&state.resolved_type)?.properties.get("user_data_format")?.default.clone());
    let format = state.properties.get("user_data_format").filter(|format| !format.is_null()).or_else(default);
    let is_other = |format: Value| format.as_str().is_some_and(|format| !matches!(format, "" | "SOFTWARE_CONFIG"));
    let is_created = state.enabled == Truth::True && &*state.resolved_type != crate::eval::NONE_TYPE;
    if is_created && state.properties.as_map().is_some() && format.is_some_and(is_other) {
        let message = format!("`{name}` needs `user_data_format: SOFTWARE_CONFIG` to take a deployment");
        let problem = Diagnostic::error(&CODE, given.span_of("server"), message);
        found.problems.push(problem.with_related(server.declaration.name_span, "The server"));
    }
}

fn volume(given: &Given, found: &mut Findings) {
    if !given.is_empty("backup_id") {
        return;
    }
    let sources = ["snapshot_id", "source_volid", "image"].iter().filter(|name| given.is_filled(name)).count();
    found.add(sources > 1, given.span, "A volume takes only one of `snapshot_id`, `source_volid` and `image`");
    let has_no_size = given.lacks("size") && given.is_empty("snapshot_id") && given.is_empty("source_volid");
    found.add(has_no_size, given.span, "A volume needs a `size`, unless it copies a snapshot, a volume or a backup");
}

fn scaling_group(given: &Given, found: &mut Findings) {
    sizes(given, found, "min_size", "desired_capacity", "max_size");
    let has_no_type = given.value("resource").as_map().is_some_and(|member| !member.contains_key("type"));
    found.add(has_no_type, given.span_of("resource"), "`resource` needs a `type`");
}

fn sizes(given: &Given, found: &mut Findings, least: &str, desired: &str, most: &str) {
    found.add(given.exceeds(least, most), given.span_of(least), &format!("`{least}` is greater than `{most}`"));
    let is_outside = given.exceeds(least, desired) || given.exceeds(desired, most);
    found.add(is_outside, given.span_of(desired), &format!("`{desired}` must be between `{least}` and `{most}`"));
}

fn scaling_policy(given: &Given, found: &mut Findings) {
    let is_misplaced =
        given.has("min_adjustment_step") && given.is_not("adjustment_type", &["percent_change_in_capacity"]);
    let message = "`min_adjustment_step` needs `adjustment_type: percent_change_in_capacity`";
    found.add(is_misplaced, given.span_of("min_adjustment_step"), message);
}

fn random_string(given: &Given, found: &mut Findings) {
    let kinds =
        ["character_classes", "character_sequences"].into_iter().flat_map(|name| given.parts(name).unwrap_or_default());
    let least: f64 = kinds.filter_map(|kind| kind.number("min")).sum();
    let message = "`length` is less than the sum of each `min` of the classes and sequences";
    found.add(given.number("length").is_some_and(|length| length < least), given.span_of("length"), message);
}

fn software_inputs(given: &Given, found: &mut Findings) {
    for input in given.parts("inputs").unwrap_or_default() {
        let default = input.value("default");
        let Some(text) = default.as_str().filter(|text| !text.is_empty()) else { continue };
        let is_no_boolean = input.is("type", &["Boolean"]) && text.to_lowercase().parse::<bool>().is_err();
        let is_no_number = input.is("type", &["Number"]) && python::to_number(&default).is_none();
        found.add(
            is_no_boolean || is_no_number,
            input.span_of("default"),
            "This input's `default` is not of its `type`",
        );
    }
}

fn software_component(given: &Given, found: &mut Findings) {
    software_inputs(given, found);
    let mut taken: Vec<Value> = Vec::new();
    for config in given.parts("configs").unwrap_or_default() {
        let actions: Vec<Value> = config.value("actions").items().filter(Value::is_known).collect();
        let is_repeated = actions.iter().any(|action| taken.contains(action));
        found.add(is_repeated, config.span_of("actions"), "An earlier configuration has one of these actions too");
        taken.extend(actions);
    }
}

fn subnet(given: &Given, found: &mut Findings) {
    found.add(
        given.has("subnetpool") && given.is_filled("cidr"),
        given.span_of("cidr"),
        "`subnetpool` and `cidr` cannot both be set",
    );
    let message = "A subnet needs `subnetpool`, or a `cidr` that is known before any resource exists";
    found.add(given.lacks("subnetpool") && given.is_empty("cidr"), given.span_of("cidr"), message);
    found.exclusive(given, Given::is_filled, "cidr", "prefixlen");
    for mode in ["ipv6_ra_mode", "ipv6_address_mode"] {
        let is_misplaced = given.is_filled(mode) && given.number("ip_version") == Some(4.0);
        found.add(is_misplaced, given.span_of(mode), &format!("`{mode}` needs `ip_version: 6`"));
    }
    let differ = given.is_filled("ipv6_ra_mode")
        && given.is_filled("ipv6_address_mode")
        && given.value("ipv6_ra_mode") != given.value("ipv6_address_mode");
    found.add(differ, given.span_of("ipv6_address_mode"), "`ipv6_ra_mode` and `ipv6_address_mode` must be the same");
    let gateway = given.value("gateway_ip");
    if gateway.as_str().is_some_and(|text| !matches!(text, "" | "~" | "auto") && !is_address(text)) {
        let severity = if is_placeholder(&gateway) { Severity::Warning } else { Severity::Error };
        let message = format!("`gateway_ip` must be an IP address, but is {}", gateway.preview(60));
        found.problems.push(Diagnostic::new(severity, &CODE, given.span_of("gateway_ip"), message));
    }
}

fn router(given: &Given, found: &mut Findings) {
    found.exclusive(given, Given::is_filled, "distributed", "ha");
    found.exclusive(given, Given::is_filled, "distributed", "l3_agent_ids");
    let has_several = given.value("l3_agent_ids").items().filter(|agent| !agent.may_be_absent()).count() > 1;
    found.add(has_several && given.is_empty("ha"), given.span_of("l3_agent_ids"), "Several agents need `ha: true`");
}

fn security_group_rule(given: &Given, found: &mut Findings) {
    found.exclusive(given, Given::has, "remote_group", "remote_ip_prefix");
    // For ICMP, the two numbers are a type and a code.
    let is_reversed =
        given.is_not("protocol", &["icmp", "icmpv6", "ipv6-icmp"]) && given.exceeds("port_range_min", "port_range_max");
    found.add(is_reversed, given.span_of("port_range_min"), "`port_range_min` is greater than `port_range_max`");
}

fn provider_net(given: &Given, found: &mut Findings) {
    for (name, types) in
        [("segmentation_id", &["local", "flat"][..]), ("physical_network", &["local", "vxlan", "gre", "geneve"])]
    {
        let message = format!("`{name}` cannot be set for this `network_type`");
        found.add(given.is_filled(name) && given.is("network_type", types), given.span_of(name), &message);
    }
}

fn pool(given: &Given, found: &mut Findings) {
    found.either(given, "listener", "loadbalancer");
    for persistence in given.parts("session_persistence").unwrap_or_default() {
        let span = persistence.span_of("cookie_name");
        found.add(
            persistence.is("type", &["APP_COOKIE"]) && persistence.is_empty("cookie_name"),
            span,
            "`APP_COOKIE` needs a `cookie_name`",
        );
        found.add(
            persistence.is("type", &["SOURCE_IP"]) && persistence.is_filled("cookie_name"),
            span,
            "`SOURCE_IP` takes no `cookie_name`",
        );
    }
}

#[cfg(test)]
mod tests {
    use super::super::problems_of;
    use super::CODE;

    fn problems(type_name: &str, properties: &str) -> String {
        let others = "net: {type: OS::Neutron::Net}, box: {type: OS::Nova::Server, properties: {image: i, flavor: f}}";
        problems_of(&CODE, &format!("r: {{type: 'OS::{type_name}', properties: {{{properties}}}}}, {others}"))
            .join("; ")
    }

    #[test]
    fn refuses_what_plug_ins_do() {
        for (type_name, properties, expected) in [
            ("Nova::Server", "flavor: f", "neither an `image`"),
            ("Nova::Server", "block_device_mapping_v2: [{volume_id: v, boot_index: 1}]", "neither an `image`"),
            ("Nova::Server", "image: i, block_device_mapping_v2: [{volume_id: v}]", "several things to boot"),
            ("Nova::Server", "image: i, security_groups: [a], networks: [{port: {get_resource: net}}]", "on the port"),
            ("Nova::Server", "image: i, networks: [{fixed_ip: 192.0.2.1}]", "needs `network`"),
            ("Heat::SoftwareDeployment", "server: {get_resource: box}", "SOFTWARE_CONFIG"),
            ("Heat::AutoScalingGroup", "resource: {properties: {}}", "needs a `type`"),
            ("Heat::AutoScalingGroup", "min_size: '3', max_size: 2", "greater than"),
            ("Heat::AutoScalingGroup", "min_size: 1, max_size: 2, desired_capacity: 3", "between"),
            ("Heat::RandomString", "length: 1, character_classes: [{class: digits}, {class: letters}]", "less than"),
            ("Heat::SoftwareConfig", "inputs: [{name: a, type: Number, default: few}]", "not of its `type`"),
            ("Cinder::Volume", "image: i", "needs a `size`"),
            ("Neutron::Subnet", "network: n, cidr: {get_attr: [net, name]}", "before any resource exists"),
            ("Neutron::RouterInterface", "router: r", "`subnet` or `port`"),
        ] {
            let found = problems(type_name, properties);
            assert!(found.starts_with("error") && found.contains(expected), "{properties}: {found}");
        }
    }

    #[test]
    fn accepts_old_names_unknowns_and_ids_to_come() {
        for (type_name, properties) in [
            ("Nova::Server", "image: {get_param: open}, networks: [{uuid: {get_resource: net}}]"),
            ("Nova::Server", "block_device_mapping: [{device_name: vda, volume_id: {get_attr: [net, name]}}]"),
            ("Nova::Server", "block_device_mapping_v2: [{image_id: i}, {swap_size: 1}]"),
            ("Heat::SoftwareDeployment", "server: {get_param: open}"),
            (
                "Heat::SoftwareConfig",
                "inputs: [{name: a, type: Boolean, default: 'True'}, {name: b, type: Number, default: ''}]",
            ),
            ("Neutron::Subnet", "network: n, cidr: {get_param: open}"),
            ("Neutron::RouterInterface", "router: r, subnet_id: {get_resource: net}"),
        ] {
            assert_eq!(problems(type_name, properties), "", "{properties}");
        }
    }
}
