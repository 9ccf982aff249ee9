//! What OpenStack's types are in an architecture. `rules.rs` explains the words.

use super::BadgeKind::{Address, Alarm, Volume};
use super::ThingKind::*;
use super::rules::Fact::*;
use super::rules::{Rule, left_out, minor, part, thing};

#[rustfmt::skip]
pub(super) static RULES: &[Rule] = &[
    // Networks
    thing("Neutron::Net", Network, "Network", &[Name("name")]),
    thing("Neutron::ProviderNet", Network, "Provider network", &[Name("name"), Show("{network_type} {segmentation_id}|{network_type}")]),
    thing("Neutron::Subnet", Subnet, "Subnet", &[Name("name"), InNetwork("network network_id"), Show("{cidr}|/{prefixlen}")]),
    thing("Neutron::Router", Router, "Router", &[Name("name"), Plugs("external_gateway_info")]),
    minor("Neutron::RouterInterface Neutron::RouterGateway", &[OfA(Router, "router router_id"), Uses("port port_id"), Plugs(".")]),
    minor("Neutron::ExtraRoute Neutron::ExtraRouteSet", &[OfA(Router, "router router_id"), Show("{destination} via {nexthop}")]),
    part("Neutron::Port", Plain, "Port", &[Name("fixed_ips.ip_address"), Plugs(".")]),
    part("Neutron::Trunk", Plain, "Trunk", &[Of("port"), Uses("port sub_ports.port"), Trunk]),
    part("Neutron::FloatingIP Nova::FloatingIP", Plain, "Floating IP", &[Of("port_id"), Badge(Address, "floating {floating_ip_address}|floating IP")]),
    minor("Neutron::FloatingIPAssociation Nova::FloatingIPAssociation", &[Of("port_id server_id"), Uses("floatingip_id floating_ip")]),
    part("Neutron::SecurityGroup", Security, "Security group", &[Name("name"), UsedAs("security_groups"), Opens("rules")]),
    part("Neutron::SecurityGroupRule", Security, "Security group rule", &[Of("security_group"), Opens(".")]),
    thing("Neutron::VPNService", Gateway, "VPN service", &[]),
    minor("Neutron::IPsecSiteConnection", &[Of("vpnservice_id"), Uses("ikepolicy_id ipsecpolicy_id"), Show("to {peer_address}")]),
    minor("Neutron::IKEPolicy Neutron::IPsecPolicy", &[]),
    thing("Designate::Zone Designate::Domain", Edge, "DNS zone", &[Show("{name}")]),
    minor("Designate::RecordSet Designate::Record", &[Of("zone domain"), To("records data", "{name}")]),

    // Machines and storage
    thing("Nova::Server", Server, "Server", &[
        Show("{flavor}"), Show("{image}"), Show("zone {availability_zone}"), Plugs("networks"),
        Uses("networks.port networks.floating_ip key_name scheduler_hints.group"),
        Uses("block_device_mapping.volume_id block_device_mapping_v2.volume_id"),
        BadgeEach("block_device_mapping block_device_mapping_v2", Volume, "{volume_size} GB"),
    ]),
    thing("Heat::DeployedServer", Server, "Deployed server", &[]),
    thing("Heat::InstanceGroup", Server, "Instance group", &[Count("{Size}"), Uses("LaunchConfigurationName")]),
    part("Nova::ServerGroup", Plain, "Server group", &[]),
    part("Nova::KeyPair", Security, "Key pair", &[]),
    thing("Zun::Container", Container, "Container", &[Show("{image}"), Plugs("networks"), Uses("networks.port mounts.volume_id")]),
    thing("Magnum::Cluster", Container, "Cluster", &[Show("{master_count} masters"), Show("{node_count} nodes"), Uses("cluster_template")]),
    part("Magnum::ClusterTemplate", Plain, "Cluster template", &[Show("{coe}")]),
    part("Cinder::Volume", Storage, "Volume", &[Badge(Volume, "{size} GB|volume")]),
    minor("Cinder::VolumeAttachment", &[OfA(Server, "instance_uuid"), Uses("volume_id")]),
    thing("Manila::Share", Storage, "Share", &[Show("{share_protocol}"), Show("{size} GB")]),
    thing("Swift::Container", Bucket, "Swift container", &[]),
    thing("Trove::Instance Trove::Cluster", Database, "Database", &[Show("{datastore_type}"), Show("{flavor}"), Plugs("networks"), Uses("networks.port")]),

    // Load balancers
    thing("Octavia::LoadBalancer Neutron::LBaaS::LoadBalancer", LoadBalancer, "Load balancer", &[Plugs(".")]),
    part("Octavia::Listener Neutron::LBaaS::Listener", LoadBalancer, "Listener", &[OfA(LoadBalancer, "loadbalancer"), Uses("default_pool default_tls_container_ref"), Show("{protocol} {protocol_port}")]),
    part("Octavia::Pool Neutron::LBaaS::Pool", LoadBalancer, "Pool", &[OfA(LoadBalancer, "listener loadbalancer")]),
    minor("Octavia::PoolMember Neutron::LBaaS::PoolMember Neutron::PoolMember", &[OfA(LoadBalancer, "pool pool_id"), ToA(Plain, "address", "port {protocol_port}")]),
    minor("Octavia::HealthMonitor Neutron::LBaaS::HealthMonitor Neutron::HealthMonitor", &[Of("pool")]),
    minor("Octavia::L7Policy Octavia::L7Rule Neutron::LBaaS::L7Policy Neutron::LBaaS::L7Rule", &[Of("listener l7policy")]),
    thing("Neutron::Pool", LoadBalancer, "Load balancer", &[Plugs("."), Uses("monitors"), Show("{protocol} {vip.protocol_port}")]),
    minor("Neutron::LoadBalancer", &[Of("pool_id"), To("members", "port {protocol_port}")]),

    // Scaling, messages and identity
    part("Heat::ScalingPolicy Heat::HARestarter", Monitor, "Scaling policy", &[Of("auto_scaling_group_id InstanceId")]),
    part("Aodh::Alarm Aodh::EventAlarm Aodh::GnocchiAggregationByResourcesAlarm Aodh::GnocchiAggregationByMetricsAlarm \
          Aodh::GnocchiResourcesAlarm Aodh::CompositeAlarm Ceilometer::Alarm Monasca::AlarmDefinition", Monitor, "Alarm",
        &[Of("alarm_actions resource_id query"), Badge(Alarm, "alarm"), To("alarm_queues", "alarm")]),
    minor("Monasca::Notification", &[Of("address")]),
    thing("Zaqar::Queue", Queue, "Queue", &[]),
    minor("Zaqar::Subscription Zaqar::MistralTrigger", &[Of("queue_name"), To("subscriber workflow_id", "")]),
    thing("Mistral::Workflow", Workflow, "Workflow", &[]),
    thing("Mistral::CronTrigger", Event, "Schedule", &[Show("{pattern}"), To("workflow", "")]),
    part("Barbican::Secret Barbican::GenericContainer Barbican::CertificateContainer", Security, "", &[Uses("certificate_ref private_key_ref intermediates_ref secrets")]),
    thing("Barbican::Order Keystone::Role Keystone::Project Keystone::Group Keystone::User Keystone::Domain", Security, "", &[]),
    thing("Heat::Stack", Stack, "Stack", &[Show("{context.region_name}")]),

    left_out("Heat::SoftwareConfig Heat::StructuredConfig Heat::CloudConfig Heat::MultipartMime Heat::SoftwareComponent \
        Heat::SoftwareDeployment Heat::SoftwareDeployments Heat::SoftwareDeploymentGroup Heat::StructuredDeployment \
        Heat::StructuredDeployments Heat::StructuredDeploymentGroup Heat::Value Heat::None Heat::RandomString \
        Heat::WaitCondition Heat::WaitConditionHandle Heat::UpdateWaitConditionHandle Heat::SwiftSignal \
        Heat::SwiftSignalHandle Heat::Delay Heat::AccessPolicy"),
];
