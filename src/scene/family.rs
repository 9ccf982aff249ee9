//! Kinds of resource that share an icon and a colour.

use serde::{Deserialize, Serialize};

use crate::expand::SERVERLESS;
use crate::source::{HashMap, Text};

const TYPES_REMEMBERED: usize = 2000;

macro_rules! families {
    ($($family:ident $label:literal $hue:literal $icon:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Family { $($family),* }

        const LOOKS: &[(&str, &str, &str)] = &[$(($label, $hue, $icon)),*];
    };
}

families! {
    Compute "Compute" "blue" "M3 2.5h10a1 1 0 0 1 1 1V7H2V3.5a1 1 0 0 1 1-1zM2 9h12v3.5a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1zM4.5 4.8h.5M4.5 11.2h.5"
    Container "Containers" "blue" "M8 1.8l5.5 3v6.4L8 14.2l-5.5-3V4.8zM2.5 4.8L8 8l5.5-3.2M8 8v6"
    Function "Functions" "orange" "M4 2.5h2.5l5 11H13M8 6.5l-4 7"
    Network "Networks" "teal" "M6 2h4v3.5H6zM1.5 10.5h4V14h-4zM10.5 10.5h4V14h-4zM8 5.5V8M3.5 10.5V8h9v2.5"
    Port "Ports and addresses" "teal" "M5.5 2v3M10.5 2v3M3.5 5h9v2.5a4.5 4.5 0 0 1-9 0zM8 12v2.5"
    Router "Routers and gateways" "teal" "M2 5h11M10.5 2.5L13 5l-2.5 2.5M14 11H3M5.5 8.5L3 11l2.5 2.5"
    Balancer "Load balancers" "teal" "M1.5 8H14M5 8c3 0 2-5 5-5h4M5 8c3 0 2 5 5 5h4"
    Web "DNS and delivery" "teal" "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM2 8h12M8 2c-3.2 3-3.2 9 0 12M8 2c3.2 3 3.2 9 0 12"
    Security "Security" "pink" "M8 1.8l5.2 2v4c0 3.2-2.2 5.3-5.2 6.5C5 13.1 2.8 11 2.8 7.8v-4z"
    Key "Keys and secrets" "pink" "M5 8a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM7.2 8.8L13.5 2.5M11.5 4.5l2 2"
    Identity "Identity" "pink" "M8 2.2a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4zM2.8 14c.4-5 10-5 10.4 0"
    Volume "Volumes and shares" "amber" "M2 9l2-6h8l2 6v4H2zM2 9h12M11 11h.5"
    Bucket "Object storage" "amber" "M2.5 4c0-2.4 11-2.4 11 0s-11 2.4-11 0l1.5 8.5c.5 2 7.5 2 8 0L13.5 4"
    Database "Databases" "amber" "M3 4c0-2.6 10-2.6 10 0S3 6.6 3 4v8c0 2.6 10 2.6 10 0V4M3 8c0 2.6 10 2.6 10 0"
    Config "Configuration" "violet" "M3.5 2H9l3.5 3.5V14h-9zM9 2v3.5h3.5M6 8.7h4M6 11.2h4"
    Deployment "Deployments" "green" "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM6.7 5.6L10.5 8l-3.8 2.4z"
    Messaging "Messaging" "orange" "M2 3.5h12v9H2zM2.3 4L8 8.7 13.7 4"
    Monitoring "Monitoring and scaling" "orange" "M1.5 8.5h3L6.5 3l3 10 2-4.5h3"
    Wait "Waits and signals" "orange" "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 4.8V8l2.3 1.5"
    Group "Groups" "indigo" "M2.2 2.2h4.5v4.5H2.2zM9.3 2.2h4.5v4.5H9.3zM2.2 9.3h4.5v4.5H2.2zM9.3 9.3h4.5v4.5H9.3z"
    Stack "Nested stacks" "indigo" "M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3"
    Value "Values" "slate" "M6 2.5C3 2.5 5.5 8 2.5 8c3 0 .5 5.5 3.5 5.5M10 2.5c3 0 .5 5.5 3.5 5.5-3 0-.5 5.5-3.5 5.5"
    Nothing "Creates nothing" "slate" "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM4.2 11.8l7.6-7.6"
    Other "Other" "slate" "M5 2.8h6A2.2 2.2 0 0 1 13.2 5v6a2.2 2.2 0 0 1-2.2 2.2H5A2.2 2.2 0 0 1 2.8 11V5A2.2 2.2 0 0 1 5 2.8z"
    Cloud "VPCs" "violet" "M4.5 12.5a3 3 0 0 1-.3-6 4 4 0 0 1 7.7.5 2.8 2.8 0 0 1-.4 5.5z"
    PublicSubnet "Public subnets" "green" "M3.5 7.5h9v6h-9zM5.5 7.5V4.7a2.5 2.5 0 0 1 4.9-.7M8 10v1"
    PrivateSubnet "Private subnets" "blue" "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5M8 10v1"
    Gateway "Gateways" "teal" "M3 14V7a5 5 0 0 1 10 0v7M8 13.5v-7M5.8 8.5L8 6.3l2.2 2.2"
    Api "APIs" "violet" "M4.5 4.5L1.5 8l3 3.5M11.5 4.5l3 3.5-3 3.5M9.2 3L6.8 13"
    Queue "Queues" "pink" "M1.5 4.5H10v7H1.5zM4.3 4.5v7M7.2 4.5v7M10 8h4.5M12.7 6l2 2-2 2"
    Topic "Topics" "pink" "M2 6.2h3L11 3v10L5 9.8H2zM13.5 6.5v3M4.5 10l.8 3.5"
    Stream "Streams" "violet" "M2 4c4-3 8 3 12 0M2 8c4-3 8 3 12 0M2 12c4-3 8 3 12 0"
    Event "Events and schedules" "amber" "M9 1.8L3.5 9h4L7 14.2 12.5 7h-4z"
    Workflow "Workflows" "teal" "M2 2h5v4H2zM9 10h5v4H9zM7 4h4.5v6M4.5 6v6H9"
    Parameter "Parameter" "indigo" "M2 5h6M12 5h2M10 3a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM2 11h2M8 11h6M6 9a2 2 0 1 0 0 4 2 2 0 0 0 0-4z"
    Condition "Condition" "amber" "M8 1.7L14.3 8 8 14.3 1.7 8z"
    Output "Output" "green" "M7 2.5H2.5v11H7M6 8h8M11 5l3 3-3 3"
    Import "Another stack's exports" "violet" "M9 2.5h4.5v11H9M2 8h8M7 5l3 3-3 3"
    Template "Stacks" "indigo" "M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3"
    Environment "Environment" "slate" "M2 3.5h4l1.5 2H14V13H2z"
}

/// The first of these whose words a type's name holds. Particular names come before whole services, and last come
/// words that describe the types people make up.
#[rustfmt::skip]
const RULES: &[(Family, &str)] = {
    use Family::*;
    &[
        (Nothing, "OS::Heat::None noop.yaml"),
        (Security, "SecurityGroup NetworkAcl Firewall ::WAF ::Shield:: ::GuardDuty:: ::SecurityHub:: RBACPolicy"),
        (Database, "::RDS:: ::DynamoDB:: ::Trove:: ::ElastiCache:: ::Redshift ::Neptune:: ::DocDB:: ::DMS:: ::Elasticsearch:: ::OpenSearch ::SimpleTable ::Athena:: ::Glue:: ::MemoryDB::"),
        (Identity, "::IAM:: ::Keystone:: ::Cognito:: ::DirectoryService:: ::SSO:: ::Organizations:: AccessPolicy ::Permission"),
        (Key, "KeyPair ::KMS:: ::Barbican:: ::SecretsManager:: ::CertificateManager:: RandomString"),
        (Balancer, "LoadBalanc ::Octavia:: ::LBaaS:: Neutron::Pool HealthMonitor"),
        (Wait, "WaitCondition Signal ::Delay"),
        (Group, "ResourceGroup ResourceChain AutoScalingGroup InstanceGroup ::Senlin::"),
        (Monitoring, "ScalingPolicy AutoScaling::Sch ApplicationAutoScaling Alarm ::Aodh:: ::Ceilometer:: ::Monasca:: ::CloudWatch:: ::Logs:: ::CloudTrail:: AWS::Config:: FlowLog"),
        (Function, "::Lambda:: Serverless::Function ::StepFunctions:: StateMachine ::Mistral:: Custom:: CustomResource ::Macro"),
        (Container, "::ECS:: ::EKS:: ::ECR:: ::Magnum:: ::Zun:: Docker ::Batch:: ::AppRunner::"),
        (Messaging, "::SQS:: ::SNS:: ::Zaqar:: ::Events:: ::Kinesis ::SES:: ::MSK:: ::AmazonMQ:: ::IoT"),
        (Web, "::Route53 ::Designate:: ::CloudFront:: ::ApiGateway ::AppSync:: Serverless::Api HttpApi ::ServiceDiscovery::"),
        (Bucket, "::S3:: ::Swift:: ::Glance:: ::Backup::"),
        (Volume, "Volume ::Cinder:: ::Manila:: ::EFS:: ::FSx::"),
        (Deployment, "Deployment ::Code"),
        (Config, "Config MultipartMime SoftwareComponent UserData LaunchTemplate ::SSM::"),
        (Port, "Port FloatingIP ::EIP NetworkInterface Vip"),
        (Router, "Route Gateway VPN Peering VPCEndpoint"),
        (Network, "::Neutron:: ::VPC Subnet Network DHCP"),
        (Compute, "Server Instance ::Nova:: ::EC2:: ::Sahara:: ::Ironic:: ::EMR:: ::ElasticBeanstalk::"),
        (Value, "::Value"),
        (Stack, "::Stack ::Application .yaml .yml .json .template"),
    ]
};

impl Family {
    /// The written name comes first, because a mapped type is often only a file's name.
    pub fn of(written: &str, resolved: &str) -> Self {
        let find = |name: &str| RULES.iter().find(|(_, words)| words.split(' ').any(|word| name.contains(word)));
        // SAM's types all hold `Server`, so they go by what is deployed.
        let written = if written.starts_with(SERVERLESS) { resolved } else { written };
        let written = find(written).map(|rule| rule.0);
        let resolved = find(resolved).map(|rule| rule.0);
        resolved.filter(|family| *family == Self::Nothing).or(written).or(resolved).unwrap_or(Self::Other)
    }

    /// As in the legend.
    pub fn label(self) -> &'static str {
        LOOKS[self as usize].0
    }

    /// The name of a colour in the palette.
    pub fn hue(self) -> &'static str {
        LOOKS[self as usize].1
    }

    /// An SVG path to stroke, 16 pixels square.
    pub fn icon(self) -> &'static str {
        LOOKS[self as usize].2
    }
}

/// Remembers the families of types between scenes, because finding one takes hundreds of searches.
#[derive(Default)]
pub(super) struct Families(HashMap<(Text, Text), Family>);

impl Families {
    pub fn of(&mut self, written: &Text, resolved: &Text) -> Family {
        if self.0.len() > TYPES_REMEMBERED {
            self.0.clear();
        }
        *self.0.entry((written.clone(), resolved.clone())).or_insert_with(|| Family::of(written, resolved))
    }
}

/// The last two parts of a type if they fit a card, or else the last. Of a template's path, the file's name.
pub fn short_type(name: &str) -> &str {
    let name = name.rsplit('/').next().unwrap_or(name);
    let last = |parts: usize| name.rmatch_indices("::").nth(parts - 1).map_or(name, |(at, _)| &name[at + 2..]);
    if last(2).len() <= 29 { last(2) } else { last(1) }
}

#[cfg(test)]
mod tests {
    use super::Family::{self, *};

    #[test]
    fn types_of_both_clouds_share_families() {
        for (name, family) in [
            ("OS::Nova::Server", Compute),
            ("AWS::EC2::Instance", Compute),
            ("AWS::RDS::DBInstance", Database),
            ("AWS::EC2::SecurityGroupIngress", Security),
            ("OS::Neutron::RouterInterface", Router),
            ("OS::Heat::StructuredDeploymentGroup", Deployment),
            ("OS::TripleO::Compute::Ports::TenantPort", Port),
            ("AWS::Serverless::Function", Function),
            ("lib/web.yaml", Stack),
            ("Acme::Widget", Other),
        ] {
            assert_eq!(Family::of(name, name), family, "{name}");
        }
        assert_eq!(Family::of("OS::TripleO::NodeExtraConfig", "OS::Heat::None"), Nothing);
        assert_eq!(Family::of("AWS::Serverless::GraphQLApi", "AWS::AppSync::GraphQLApi"), Web);
    }
}
