//! The model of the Architecture view, read as text.

use std::collections::BTreeSet;

use heatscope::internals::Architecture;

use crate::project::{HOT, Project};

const AWS: &str = "AWSTemplateFormatVersion: 2010-09-09\n";

fn outline(project: &mut Project) -> Vec<String> {
    Architecture::of(&project.analyze()).outline()
}

#[track_caller]
fn assert_outline(mut project: Project, expected: &str) {
    assert_eq!(outline(&mut project).join("\n"), expected.trim());
}

fn aws(body: &str) -> Project {
    Project::of(&format!("{AWS}{body}"))
}

#[test]
fn ports_and_trunks_are_links_and_the_rest_sits_on_the_server() {
    let project = Project::hot(
        "resources:
  net: {type: OS::Neutron::Net}
  low: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.0.0.0/24}}
  high: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.0.1.0/24}}
  router: {type: OS::Neutron::Router, properties: {external_gateway_info: {network: public}}}
  inside: {type: OS::Neutron::RouterInterface, properties: {router: {get_resource: router}, subnet: {get_resource: low}}}
  ssh:
    type: OS::Neutron::SecurityGroup
    properties: {rules: [{protocol: tcp, port_range_min: 22, port_range_max: 22}, {direction: egress}]}
  parent:
    type: OS::Neutron::Port
    properties: {network: {get_resource: net}, fixed_ips: [{ip_address: 10.0.1.5}], security_groups: [{get_resource: ssh}]}
  tagged: {type: OS::Neutron::Port, properties: {network: storage}}
  trunk:
    type: OS::Neutron::Trunk
    properties: {port: {get_resource: parent}, sub_ports: [{port: {get_resource: tagged}, segmentation_id: 20}]}
  address: {type: OS::Neutron::FloatingIP, properties: {floating_network: public, port_id: {get_resource: parent}}}
  disk: {type: OS::Cinder::Volume, properties: {size: 20}}
  mount: {type: OS::Cinder::VolumeAttachment, properties: {instance_uuid: {get_resource: web}, volume_id: {get_resource: disk}}}
  setup: {type: OS::Heat::CloudConfig}
  web:
    type: OS::Nova::Server
    properties: {flavor: small, image: debian, networks: [{port: {get_attr: [trunk, port_id]}}], user_data: {get_resource: setup}}
  odd: {type: OS::Odd::Thing, properties: {watches: {get_resource: web}}}",
    );
    assert_outline(
        project,
        "
Network net
Subnet low in net (10.0.0.0/24)
Subnet high in net (10.0.1.0/24)
Router router
Server web (small) (debian) [floating IP] [20 GB] [tcp 22 from anywhere]
Plain odd
Network public existing
Network storage existing
router -Attachment-> public
router -Attachment-> low
web -Attachment-> high 10.0.1.5
web -Attachment-> storage VLAN 20
odd -Reference-> web",
    );
}

fn cluster() -> Project {
    let main = "parameters: {size: {type: number, default: 3}}
resources:
  front: {type: network.yaml}
  back: {type: network.yaml}
  balancer: {type: OS::Octavia::LoadBalancer, properties: {vip_subnet: {get_attr: [front, subnet]}}}
  listener: {type: OS::Octavia::Listener, properties: {loadbalancer: {get_resource: balancer}, protocol: TCP, protocol_port: 443}}
  pool: {type: OS::Octavia::Pool, properties: {listener: {get_resource: listener}}}
  workers:
    type: OS::Heat::ResourceGroup
    properties:
      count: {get_param: size}
      resource_def: {type: worker.yaml, properties: {subnet: {get_attr: [back, subnet]}, pool: {get_resource: pool}}}";
    let network = "resources:
  net: {type: OS::Neutron::Net}
  subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}}}
outputs: {subnet: {value: {get_resource: subnet}}}";
    let worker = "parameters: {subnet: {type: string}, pool: {type: string}}
resources:
  host: {type: OS::Nova::Server, properties: {networks: [{subnet: {get_param: subnet}}], block_device_mapping_v2: [{volume_size: 5}]}}
  member:
    type: OS::Octavia::PoolMember
    properties: {pool: {get_param: pool}, address: {get_attr: [host, first_address]}, protocol_port: 8443}";
    let [main, network, worker] = [main, network, worker].map(|body| format!("{HOT}{body}"));
    Project::new(&[("main.yaml", &main), ("network.yaml", &network), ("worker.yaml", &worker)])
}

#[test]
fn ids_are_followed_through_stacks_that_look_alike_and_through_groups() {
    assert_outline(
        cluster(),
        "
Network front/net
Subnet front/subnet in front/net
Network back/net
Subnet back/subnet in back/net
LoadBalancer balancer (TCP 443)
Server workers ×3 [5 GB]
balancer -Attachment-> front/subnet
workers -Attachment-> back/subnet
balancer -Flow-> workers port 8443",
    );
    assert!(outline(&mut cluster().with("size", "500")).contains(&"Server workers ×500 [5 GB]".into()));
    assert!(!outline(&mut cluster().with("size", "0")).concat().contains("workers"));
}

#[test]
fn no_resource_is_lost() {
    let model = Architecture::of(&cluster().with("size", "2").analyze());
    let mut found = Vec::from_iter(model.left_out.iter().chain(model.links.iter().flat_map(|link| &link.folded)));
    for thing in &model.things {
        found.extend(
            thing.selection.iter().chain(&thing.folded).chain(thing.badges.iter().flat_map(|badge| &badge.folded)),
        );
    }
    let expected = "back back/net back/subnet balancer front front/net front/subnet listener pool workers workers/0 \
        workers/0/host workers/0/member workers/1 workers/1/host workers/1/member";
    assert_eq!(
        BTreeSet::from_iter(found.iter().map(|one| one.path())),
        expected.split(' ').map(String::from).collect()
    );
    assert_eq!(model.things.last().unwrap().id, "workers/0/host");
}

#[test]
fn what_is_undecided_is_marked_until_it_is_decided() {
    let project = || {
        Project::hot(
            "parameters: {mode: {type: string}, size: {type: number}}
conditions: {own: {equals: [{get_param: mode}, own]}}
resources:
  net: {type: OS::Neutron::Net, condition: own}
  hosts:
    type: OS::Heat::ResourceGroup
    properties:
      count: {get_param: size}
      resource_def: {type: OS::Nova::Server, properties: {networks: [{network: {if: [own, {get_resource: net}, shared]}}]}}",
        )
    };
    assert_outline(
        project(),
        "Network net?\nServer hosts ×?\nNetwork shared existing\nhosts -Attachment?-> net\nhosts -Attachment?-> shared",
    );
    assert_outline(
        project().with("mode", "own").with("size", "2"),
        "Network net\nServer hosts ×2\nhosts -Attachment-> net",
    );
}

#[test]
fn hidden_values_stay_masked() {
    let mut project = Project::hot(
        "parameters:
  net: {type: string, hidden: true, default: s3cret-net}
  image: {type: string, hidden: true, default: s3cret-image}
  ports: {type: json, hidden: true, default: [{network: s3cret-other, fixed_ip: 10.9.9.9}]}
resources:
  a: {type: OS::Nova::Server, properties: {image: {get_param: image}, networks: [{network: {get_param: net}}]}}
  b: {type: OS::Nova::Server, properties: {networks: {get_param: ports}, security_groups: [{get_param: net}]}}",
    );
    let model = Architecture::of(&project.analyze());
    assert_eq!(model.outline()[0], "Server a (******)");
    assert!(model.outline().contains(&"a -Attachment-> net".into()));
    let everything = format!("{model:?}");
    assert!(!everything.contains("s3cret") && !everything.contains("10.9"), "{everything}");
}

const VPC: &str = "Resources:
  Vpc: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}
  Out: {Type: AWS::EC2::InternetGateway}
  Attached: {Type: AWS::EC2::VPCGatewayAttachment, Properties: {VpcId: !Ref Vpc, InternetGatewayId: !Ref Out}}
  A: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.0.0.0/24, AvailabilityZone: !Select [0, !GetAZs '']}}
  B: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.0.1.0/24, AvailabilityZone: !Select [1, !GetAZs '']}}
  Table: {Type: AWS::EC2::RouteTable, Properties: {VpcId: !Ref Vpc}}
  Default: {Type: AWS::EC2::Route, Properties: {RouteTableId: !Ref Table, GatewayId: !Ref Out, DestinationCidrBlock: 0.0.0.0/0}}
  Routed: {Type: AWS::EC2::SubnetRouteTableAssociation, Properties: {RouteTableId: !Ref Table, SubnetId: !Ref A}}
";

#[test]
fn a_vpc_nests_and_security_groups_join_its_things() {
    let project = aws(&format!(
        "{VPC}  Open:
    Type: AWS::EC2::SecurityGroup
    Properties: {{SecurityGroupIngress: [{{IpProtocol: tcp, FromPort: 80, ToPort: 80, CidrIp: 0.0.0.0/0}}]}}
  Inner:
    Type: AWS::EC2::SecurityGroup
    Properties: {{SecurityGroupIngress: [{{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, SourceSecurityGroupId: !Ref Open}}]}}
  Web: {{Type: AWS::EC2::Instance, Properties: {{SubnetId: !Ref A, SecurityGroupIds: [!Ref Open]}}}}
  Both: {{Type: AWS::RDS::DBSubnetGroup, Properties: {{SubnetIds: [!Ref A, !Ref B]}}}}
  Data: {{Type: AWS::RDS::DBInstance, Properties: {{DBSubnetGroupName: !Ref Both, VPCSecurityGroups: [!Ref Inner]}}}}"
    ));
    assert_outline(
        project,
        "
Vpc Vpc (10.0.0.0/16)
Gateway Out in Vpc
Subnet A Public in Zone 1 (10.0.0.0/24)
Subnet B Private in Zone 2 (10.0.1.0/24)
Server Web in A [tcp 80 from anywhere]
Database Data in Vpc
Zone Zone 1 in Vpc
Zone Zone 2 in Vpc
A -Route-> Out 0.0.0.0/0
Web -Grant-> Data tcp 5432
Data -Attachment-> A
Data -Attachment-> B",
    );
}

#[test]
fn an_import_leads_into_its_stack_or_else_exists_already() {
    let app = format!(
        "{AWS}Resources:
  Web: {{Type: AWS::EC2::Instance, Properties: {{SubnetId: !Select [1, !Split [',', !ImportValue shared-subnets]]}}}}"
    );
    let network = format!(
        "{AWS}{VPC}Outputs:
  Subnets: {{Value: !Join [',', [!Ref A, !Ref B]], Export: {{Name: shared-subnets}}}}"
    );
    assert_outline(
        Project::new(&[("app.yaml", &app), ("network.yaml", &network)]),
        "
Server Web in B
Vpc Vpc existing (10.0.0.0/16) (from network)
Subnet B existing Private in Zone 2 (10.0.1.0/24)
Zone Zone 2 in Vpc",
    );
    let alone = outline(&mut Project::of(&app));
    assert!(alone.len() == 2 && alone[1].starts_with("Subnet ") && alone[1].contains("existing"), "{alone:?}");
}

#[test]
fn a_serverless_application_reads_from_trigger_to_store() {
    let project = aws("Transform: AWS::Serverless-2016-10-31
Parameters: {Uploads: {Type: String}}
Resources:
  Accept:
    Type: AWS::Serverless::Function
    Properties:
      Policies: [SQSSendMessagePolicy: {QueueName: !GetAtt Jobs.QueueName}]
      Events: {Post: {Type: Api, Properties: {Path: /orders, Method: post}}}
  Jobs: {Type: AWS::SQS::Queue}
  Work:
    Type: AWS::Serverless::Function
    Properties:
      Environment: {Variables: {TABLE: !Ref Orders}}
      Policies:
        - SQSPollerPolicy: {QueueName: !GetAtt Jobs.QueueName}
        - Statement:
            - {Effect: Allow, Action: [dynamodb:PutItem, dynamodb:GetItem], Resource: !GetAtt Orders.Arn}
            - {Effect: Allow, Action: s3:GetObject, Resource: !Sub 'arn:${AWS::Partition}:s3:::${Uploads}/*'}
            - {Effect: Allow, Action: sns:Publish, Resource: '*'}
            - {Effect: Deny, Action: lambda:InvokeFunction, Resource: !GetAtt Accept.Arn}
      Events: {Job: {Type: SQS, Properties: {Queue: !GetAtt Jobs.Arn}}}
  Orders: {Type: AWS::Serverless::SimpleTable}
  Done: {Type: AWS::SNS::Topic}
  Files: {Type: AWS::S3::Bucket, Properties: {BucketName: !Ref Uploads}}");
    let lines = outline(&mut { project });
    let links = BTreeSet::from_iter(lines.iter().map(String::as_str).filter(|line| line.contains("->")));
    let expected = [
        "ServerlessRestApi -Flow-> Accept POST /orders",
        "Accept -Grant-> Jobs send",
        "Jobs -Flow-> Work",
        "Work -Grant-> Orders read, write",
        "Work -Grant-> Files read",
        "Work -Grant-> Done send, via *",
    ];
    assert_eq!(links, expected.into());
    assert_eq!(lines.len() - links.len(), 7, "{lines:#?}");
}

#[test]
fn cycles_and_long_chains_end() {
    let mut text = String::from(
        "resources:
  v0: {type: OS::Heat::Value, properties: {value: {get_attr: [v0, value]}}}
  host: {type: OS::Nova::Server, properties: {networks: {get_attr: [v2000, value]}}}\n",
    );
    for number in 1..=2000 {
        let before = format!("{{get_attr: [v{}, value]}}", number - 1);
        text += &format!("  v{number}: {{type: OS::Heat::Value, properties: {{value: {before}}}}}\n");
    }
    let model = Architecture::of(&Project::hot(&text).analyze());
    assert_eq!(model.outline(), ["Server host"]);
    assert!(model.is_partial);
}

#[test]
fn a_group_that_scales_from_none_is_drawn_and_an_index_means_one_member() {
    let project = Project::hot(
        "parameters: {plugs: {type: json}}
resources:
  net: {type: OS::Neutron::Net}
  spare:
    type: OS::Heat::AutoScalingGroup
    properties: {min_size: 0, max_size: 4, resource: {type: OS::Nova::Server, properties: {networks: [{network: {get_resource: net}}]}}}
  ports:
    type: OS::Heat::ResourceGroup
    properties:
      count: 2
      resource_def: {type: OS::Neutron::Port, properties: {network: {get_resource: net}, fixed_ips: [{ip_address: 10.0.0.2%index%}]}}
  left: {type: OS::Nova::Server, properties: {networks: [{port: {get_attr: [ports, refs, 0]}}]}}
  right: {type: OS::Nova::Server, properties: {networks: [{port: {get_attr: [ports, refs, 1]}}]}}
  wall: {type: OS::Neutron::SecurityGroup, properties: {rules: [{protocol: udp, remote_ip_prefix: 10.0.0.0/8}]}}
  ssh: {type: OS::Neutron::SecurityGroupRule, properties: {security_group: {get_resource: wall}, port_range_min: 22, port_range_max: 22}}
  loose: {type: OS::Nova::Server, properties: {networks: {get_param: plugs}, security_groups: [{get_resource: wall}]}}",
    );
    assert_outline(
        project,
        "
Network net
Server spare ×0–4
Server left
Server right
Server loose (network unknown) [tcp 22 from anywhere] [all udp from 10.0.0.0/8]
spare -Attachment-> net
left -Attachment-> net 10.0.0.20
right -Attachment-> net 10.0.0.21",
    );
}

#[test]
fn what_exists_is_one_thing_for_each_parameter_or_stack() {
    let project = aws("Parameters: {Blue: {Type: String}, Green: {Type: String}, Alerts: {Type: String}}
Resources:
  One: {Type: AWS::EC2::Instance, Properties: {SubnetId: {Fn::ImportValue: !Sub '${Blue}-Inner'}}}
  Two: {Type: AWS::EC2::Instance, Properties: {SubnetId: {Fn::ImportValue: !Sub '${Green}-Inner'}}}
  Tick: {Type: AWS::Events::Rule, Properties: {State: DISABLED, Targets: [{Arn: !Ref Alerts}]}}
  Inbox: {Type: AWS::SQS::Queue}
  Feed: {Type: AWS::SNS::Subscription, Properties: {TopicArn: !Ref Alerts, Endpoint: !GetAtt Inbox.Arn}}");
    assert_outline(
        project,
        "
Server One in Inner
Server Two in Inner
Event Tick
Queue Inbox
Subnet Inner existing (from ‹Blue›)
Subnet Inner existing (from ‹Green›)
Topic Alerts existing
Tick -Flow-> Alerts disabled
Alerts -Flow-> Inbox",
    );
}

#[test]
fn an_action_counts_only_for_the_things_of_its_service() {
    let project = aws("Resources:
  Files: {Type: AWS::S3::Bucket}
  Orders: {Type: AWS::DynamoDB::Table}
  News: {Type: AWS::SNS::Topic}
  Other: {Type: AWS::Lambda::Function}
  Job: {Type: AWS::Lambda::Function, Properties: {Role: !GetAtt Role.Arn}}
  Role:
    Type: AWS::IAM::Role
    Properties:
      Policies:
        - PolicyDocument:
            Statement:
              - {Action: [s3:getobject, dynamodb:PutItem], Resource: [!Sub '${Files.Arn}/${News}', !GetAtt Orders.Arn]}
              - {Action: logs:GetLogEvents, Resource: !Sub 'arn:aws:logs:::log-group:/aws/lambda/${Other}'}
  Guard:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Files
      PolicyDocument: {Statement: [{Action: s3:PutObject, Condition: {ArnNotEquals: {aws:SourceArn: !Ref News}}}]}");
    assert_outline(
        project,
        "
Bucket Files
Database Orders
Topic News
Function Other
Function Job
Job -Grant-> Files read
Job -Grant-> Orders write",
    );
}

#[test]
fn a_place_a_source_or_a_route_under_an_open_condition_is_undecided() {
    let project = aws("Parameters: {A: {Type: String}, B: {Type: String}}
Conditions: {IsA: !Equals [!Ref A, 'on'], IsB: !Equals [!Ref B, 'on']}
Resources:
  Vpc: {Type: AWS::EC2::VPC}
  Door: {Type: AWS::EC2::InternetGateway}
  Edge: {Type: AWS::EC2::Subnet, Condition: IsA, Properties: {VpcId: !Ref Vpc}}
  Core: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc}}
  Table: {Type: AWS::EC2::RouteTable}
  Out: {Type: AWS::EC2::Route, Condition: IsB, Properties: {RouteTableId: !Ref Table, GatewayId: !Ref Door}}
  Tie: {Type: AWS::EC2::SubnetRouteTableAssociation, Condition: IsA, Properties: {SubnetId: !Ref Edge, RouteTableId: !Ref Table}}
  Web: {Type: AWS::EC2::SecurityGroup}
  Admin: {Type: AWS::EC2::SecurityGroup}
  Data:
    Type: AWS::EC2::SecurityGroup
    Properties: {SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, SourceSecurityGroupId: !If [IsA, !Ref Web, !Ref Admin]}]}
  Site: {Type: AWS::EC2::Instance, Properties: {SecurityGroupIds: [!Ref Web]}}
  Jump: {Type: AWS::EC2::Instance, Properties: {SecurityGroupIds: [!Ref Admin]}}
  Store: {Type: AWS::EC2::Instance, Properties: {SubnetId: !If [IsB, !Ref Core, !Ref AWS::NoValue], SecurityGroupIds: [!Ref Data]}}");
    assert_outline(
        project,
        "
Vpc Vpc
Gateway Door
Subnet Edge? in Vpc
Subnet Core Private in Vpc
Server Site
Server Jump
Server Store in Vpc
Edge -Route?-> Door
Site -Grant?-> Store tcp 5432
Jump -Grant?-> Store tcp 5432
Store -Attachment?-> Core",
    );
}
