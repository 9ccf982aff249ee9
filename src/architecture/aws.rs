//! What AWS's types are in an architecture. `rules.rs` explains the words.
//!
//! Subnets, VPCs, roles and security groups need no mention in a row: they are known by the keys that name them.

use super::BadgeKind::{Address, Alarm, Volume};
use super::ThingKind::*;
use super::rules::Fact::*;
use super::rules::{Rule, left_out, minor, part, thing};

pub(super) const INTERNET_GATEWAY: &str = "Internet gateway";
const INSTANCE_PORT: &str = "{Listeners.InstanceProtocol} {Listeners.InstancePort}|port {Listeners.InstancePort}";
const FAILED: &str = "on failure";

#[rustfmt::skip]
pub(super) static RULES: &[Rule] = &[
    // Networks
    thing("EC2::VPC", Vpc, "VPC", &[Show("{CidrBlock}")]),
    minor("EC2::VPCCidrBlock EC2::SubnetCidrBlock", &[Of("VpcId SubnetId"), Show("{CidrBlock}")]),
    thing("EC2::Subnet", Subnet, "Subnet", &[Show("{CidrBlock}|{Ipv6CidrBlock}")]),
    thing("EC2::InternetGateway", Gateway, INTERNET_GATEWAY, &[]),
    thing("EC2::EgressOnlyInternetGateway", Gateway, "Egress-only gateway", &[]),
    thing("EC2::NatGateway", Gateway, "NAT gateway", &[Uses("AllocationId")]),
    thing("EC2::VPNGateway EC2::CustomerGateway EC2::VPNConnection", Gateway, "", &[]),
    thing("EC2::TransitGateway", Router, "Transit gateway", &[]),
    thing("EC2::VPCPeeringConnection", Gateway, "VPC peering", &[]),
    thing("EC2::VPCEndpoint", Gateway, "VPC endpoint", &[Show("{ServiceName}"), RoutedFrom("RouteTableIds")]),
    minor("EC2::VPCGatewayAttachment", &[OfA(Gateway, "InternetGatewayId VpnGatewayId")]),
    part("EC2::RouteTable", Router, "Route table", &[]),
    part("EC2::Route", Router, "Route", &[Of("RouteTableId"), Route(
        "GatewayId NatGatewayId EgressOnlyInternetGatewayId TransitGatewayId VpcPeeringConnectionId VpcEndpointId InstanceId NetworkInterfaceId",
        "{DestinationCidrBlock}|{DestinationIpv6CidrBlock}")]),
    minor("EC2::SubnetRouteTableAssociation EC2::SubnetNetworkAclAssociation", &[OfA(Subnet, "SubnetId"), Uses("RouteTableId NetworkAclId")]),
    part("EC2::NetworkAcl", Security, "Network ACL", &[]),
    minor("EC2::NetworkAclEntry", &[Of("NetworkAclId")]),
    minor("EC2::FlowLog", &[OfA(Vpc, "ResourceId"), Uses("LogGroupName"), To("LogDestination", "flow logs")]),
    minor("EC2::VPCDHCPOptionsAssociation", &[Of("VpcId"), Uses("DhcpOptionsId")]),
    minor("EC2::DHCPOptions", &[]),
    part("EC2::SecurityGroup", Security, "Security group", &[UsedAs("SecurityGroup Groups GroupSet"), Opens("SecurityGroupIngress")]),
    part("EC2::SecurityGroupIngress", Security, "Security group rule", &[Of("GroupId GroupName"), Opens(".")]),
    minor("EC2::SecurityGroupEgress", &[Of("GroupId")]),
    part("EC2::EIP", Plain, "Elastic IP", &[Of("InstanceId"), Badge(Address, "elastic IP")]),
    minor("EC2::EIPAssociation", &[Of("InstanceId NetworkInterfaceId"), Uses("AllocationId EIP")]),
    part("EC2::NetworkInterface", Plain, "Network interface", &[Show("{PrivateIpAddress}")]),
    minor("EC2::NetworkInterfaceAttachment EC2::VolumeAttachment", &[OfA(Server, "InstanceId"), Uses("NetworkInterfaceId VolumeId")]),

    // What faces the world
    thing("ElasticLoadBalancing::LoadBalancer", LoadBalancer, "Classic load balancer", &[
        ShowEach("Listeners", "{Protocol} {LoadBalancerPort}"), Show("{Scheme}"), To("Instances", INSTANCE_PORT), Label(INSTANCE_PORT),
    ]),
    thing("ElasticLoadBalancingV2::LoadBalancer", LoadBalancer, "Load balancer", &[Show("{Scheme}")]),
    part("ElasticLoadBalancingV2::Listener", LoadBalancer, "Listener", &[OfA(LoadBalancer, "LoadBalancerArn"), Uses("DefaultActions.TargetGroupArn DefaultActions.ForwardConfig"), Show("{Protocol} {Port}")]),
    minor("ElasticLoadBalancingV2::ListenerRule ElasticLoadBalancingV2::ListenerCertificate", &[OfA(LoadBalancer, "ListenerArn"), Uses("Actions.TargetGroupArn Actions.ForwardConfig")]),
    part("ElasticLoadBalancingV2::TargetGroup", LoadBalancer, "Target group", &[Label("{Protocol} {Port}"), To("Targets", "{Protocol} {Port}")]),
    thing("CloudFront::Distribution", Edge, "CloudFront", &[
        To("DistributionConfig.Origins.DomainName", ""),
        To("DistributionConfig.DefaultCacheBehavior.LambdaFunctionAssociations DistributionConfig.DefaultCacheBehavior.FunctionAssociations", ""),
    ]),
    thing("CloudFront::Function", Function, "CloudFront function", &[]),
    minor("CloudFront::OriginAccessControl CloudFront::CloudFrontOriginAccessIdentity CloudFront::CachePolicy \
           CloudFront::OriginRequestPolicy CloudFront::ResponseHeadersPolicy", &[UsedAs("OriginAccess PolicyId")]),
    thing("Route53::HostedZone", Edge, "DNS zone", &[Show("{Name}")]),
    part("Route53::RecordSet", Edge, "DNS record", &[Of("AliasTarget.DNSName ResourceRecords"), Badge(Address, "{Name}|DNS name")]),
    part("Route53::RecordSetGroup", Edge, "DNS records", &[Of("RecordSets.AliasTarget.DNSName RecordSets.ResourceRecords"), BadgeEach("RecordSets", Address, "{Name}|DNS name")]),
    part("CertificateManager::Certificate ApiGateway::ClientCertificate", Security, "Certificate", &[UsedAs("Certificate")]),
    thing("WAFv2::WebACL", Security, "Web firewall", &[]),
    minor("WAFv2::WebACLAssociation", &[Of("ResourceArn"), FromA(Security, "WebACLArn", "protects")]),

    // APIs
    thing("ApiGateway::RestApi", Api, "REST API", &[Routes]),
    thing("ApiGatewayV2::Api", Api, "API", &[Show("{ProtocolType}"), Routes, To("Target", "")]),
    minor("ApiGateway::Method", &[OfA(Api, "RestApiId"), Method]),
    minor("ApiGatewayV2::Route", &[OfA(Api, "ApiId"), Via("Target", "IntegrationUri FunctionArn RequestParameters", "{RouteKey}")]),
    minor("ApiGatewayV2::Integration", &[OfA(Api, "ApiId"), Uses("ConnectionId"), To("IntegrationUri FunctionArn", "")]),
    minor("ApiGateway::Authorizer ApiGatewayV2::Authorizer", &[Of("RestApiId ApiId"), To("AuthorizerUri ProviderARNs JwtConfiguration", "authorizer")]),
    minor("ApiGateway::Resource ApiGateway::Deployment ApiGateway::Stage ApiGateway::Model ApiGateway::RequestValidator \
           ApiGateway::GatewayResponse ApiGateway::UsagePlan ApiGateway::ApiKey ApiGateway::UsagePlanKey ApiGateway::BasePathMapping \
           ApiGatewayV2::Stage ApiGatewayV2::Deployment ApiGatewayV2::ApiMapping ApiGatewayV2::RouteResponse ApiGatewayV2::IntegrationResponse",
        &[Of("RestApiId ApiId ApiStages.ApiId StageKeys.RestApiId UsagePlanId"), Uses("KeyId DomainName")]),
    minor("ApiGateway::Account", &[OfFirst(Api)]),
    part("ApiGateway::DomainName ApiGatewayV2::DomainName", Edge, "API domain", &[Badge(Address, "{DomainName}")]),
    thing("ApiGateway::VpcLink", Gateway, "VPC link", &[To("TargetArns", "")]),
    part("ApiGatewayV2::VpcLink", Gateway, "VPC link", &[]),
    thing("AppSync::GraphQLApi", Api, "GraphQL API", &[]),
    minor("AppSync::DataSource", &[
        OfA(Api, "ApiId"), ToA(Database, "DynamoDBConfig.TableName TableName", ""), To("LambdaConfig.LambdaFunctionArn FunctionArn", ""),
        To("EventBridgeConfig.EventBusArn HttpConfig.Endpoint RelationalDatabaseConfig OpenSearchServiceConfig", ""),
    ]),
    minor("AppSync::Resolver AppSync::FunctionConfiguration AppSync::GraphQLSchema AppSync::ApiKey AppSync::ApiCache \
           AppSync::DomainNameApiAssociation", &[OfA(Api, "ApiId")]),

    // Machines, containers and functions
    thing("EC2::Instance", Server, "EC2 instance", &[
        Show("{InstanceType}"), Show("{PrivateIpAddress}"), Uses("LaunchTemplate NetworkInterfaces.NetworkInterfaceId Volumes.VolumeId KeyName"),
        BadgeEach("BlockDeviceMappings", Volume, "{Ebs.VolumeSize} GB"),
    ]),
    thing("AutoScaling::AutoScalingGroup", Server, "Auto Scaling group", &[
        Count("{MinSize}–{MaxSize}|?"), Uses("LaunchTemplate LaunchConfigurationName MixedInstancesPolicy"),
        FromA(LoadBalancer, "LoadBalancerNames TargetGroupARNs", ""),
    ]),
    part("AutoScaling::LaunchConfiguration", Plain, "Launch configuration", &[Show("{InstanceType}"), BadgeEach("BlockDeviceMappings", Volume, "{Ebs.VolumeSize} GB")]),
    part("EC2::LaunchTemplate", Plain, "Launch template", &[Show("{LaunchTemplateData.InstanceType}"), BadgeEach("LaunchTemplateData.BlockDeviceMappings", Volume, "{Ebs.VolumeSize} GB")]),
    minor("AutoScaling::ScalingPolicy AutoScaling::ScheduledAction AutoScaling::LifecycleHook", &[Of("AutoScalingGroupName"), To("NotificationTargetARN", "")]),
    minor("ApplicationAutoScaling::ScalableTarget ApplicationAutoScaling::ScalingPolicy", &[Of("ResourceId ScalingTargetId")]),
    part("EC2::KeyPair", Security, "Key pair", &[]),
    thing("ECS::Service", Container, "ECS service", &[
        Count("{DesiredCount}"), Show("{LaunchType}"), Uses("TaskDefinition Cluster"),
        FromA(LoadBalancer, "LoadBalancers.TargetGroupArn LoadBalancers.LoadBalancerName", ""),
    ]),
    part("ECS::TaskDefinition", Container, "ECS task", &[ShowEach("ContainerDefinitions", "{Image}"), Refers]),
    part("ECS::Cluster", Container, "ECS cluster", &[]),
    thing("EKS::Cluster EKS::Nodegroup EMR::Cluster AppRunner::Service ElasticBeanstalk::Environment Batch::ComputeEnvironment", Container, "", &[]),
    thing("Lambda::Function", Function, "Lambda function", &[
        Name("FunctionName"), Show("{Runtime}"), Uses("Layers"), To("DeadLetterConfig.TargetArn DeadLetterQueue.TargetArn", FAILED), To("FileSystemConfigs.Arn", "mounts"),
    ]),
    minor("Lambda::Permission", &[OfA(Function, "FunctionName"), Permits]),
    minor("Lambda::EventSourceMapping", &[OfA(Function, "FunctionName"), From("EventSourceArn", ""), To("DestinationConfig.OnFailure.Destination", FAILED)]),
    minor("Lambda::EventInvokeConfig", &[Of("FunctionName"), To("DestinationConfig.OnSuccess.Destination", "on success"), To("DestinationConfig.OnFailure.Destination", FAILED)]),
    minor("Lambda::Url", &[Of("TargetFunctionArn"), Badge(Address, "function URL")]),
    minor("Lambda::Version Lambda::Alias StepFunctions::StateMachineVersion StepFunctions::StateMachineAlias", &[Of("FunctionName StateMachineArn DeploymentPreference RoutingConfiguration")]),
    part("Lambda::LayerVersion", Plain, "Lambda layer", &[]),
    thing("StepFunctions::StateMachine", Workflow, "State machine", &[Name("StateMachineName"), To("Definition DefinitionString DefinitionSubstitutions", "")]),
    thing("CodePipeline::Pipeline CodeBuild::Project DataPipeline::Pipeline Glue::Job Glue::Crawler Batch::JobQueue", Workflow, "", &[]),
    thing("CodeDeploy::Application", Workflow, "CodeDeploy", &[]),
    minor("CodeDeploy::DeploymentGroup", &[Of("ApplicationName"), Refers]),
    thing("CloudFormation::StackSet", Stack, "Stack set", &[]),
    thing("CloudFormation::CustomResource", Plain, "", &[To("ServiceToken", "")]),
    minor("Custom::S3BucketNotifications Custom::S3AutoDeleteObjects", &[OfA(Bucket, "BucketName"), To("NotificationConfiguration", ""), Refers]),
    minor("CloudFormation::Macro", &[Of("FunctionName"), Show("macro {Name}")]),

    // Events and messages
    thing("SQS::Queue", Queue, "SQS queue", &[Name("QueueName"), To("RedrivePolicy.deadLetterTargetArn", FAILED)]),
    thing("SNS::Topic", Topic, "SNS topic", &[Name("TopicName"), To("Subscription.Endpoint", "")]),
    minor("SNS::Subscription", &[OfA(Topic, "TopicArn"), To("Endpoint", "")]),
    minor("SQS::QueuePolicy SNS::TopicPolicy S3::BucketPolicy SecretsManager::ResourcePolicy", &[
        OfA(Queue, "Queues"), OfA(Topic, "Topics"), OfA(Bucket, "Bucket"), Of("SecretId"), Admits("PolicyDocument ResourcePolicy"),
    ]),
    thing("Events::EventBus", Event, "Event bus", &[Name("Name")]),
    minor("Events::EventBusPolicy Events::Archive", &[OfA(Event, "EventBusName SourceArn")]),
    thing("Events::Rule", Event, "Event rule", &[
        Show("{ScheduleExpression}"), Show("{EventPattern.source}"), FromA(Event, "EventBusName", ""), From("EventPattern.detail EventPattern.resources", ""),
        To("Targets.Arn Targets.EcsParameters.TaskDefinitionArn", ""), To("Targets.DeadLetterConfig.Arn", FAILED),
    ]),
    thing("Scheduler::Schedule", Event, "Schedule", &[Show("{ScheduleExpression}"), To("Target.Arn", ""), To("Target.DeadLetterConfig.Arn", FAILED)]),
    thing("Pipes::Pipe", Event, "Pipe", &[From("Source", ""), To("Enrichment", "enrich"), To("Target", "")]),
    thing("Events::ApiDestination", Api, "API destination", &[Show("{InvocationEndpoint}"), Uses("ConnectionArn")]),
    minor("Events::Connection", &[]),
    thing("IoT::TopicRule", Event, "IoT rule", &[To("TopicRulePayload.Actions", "")]),
    thing("Kinesis::Stream", Stream, "Kinesis stream", &[Name("Name")]),
    minor("Kinesis::StreamConsumer", &[OfA(Stream, "StreamARN")]),
    thing("KinesisFirehose::DeliveryStream", Stream, "Firehose stream", &[
        From("KinesisStreamSourceConfiguration.KinesisStreamARN", ""), To("S3DestinationConfiguration.BucketARN ExtendedS3DestinationConfiguration.BucketARN", ""),
        To("ExtendedS3DestinationConfiguration.ProcessingConfiguration", "transform"),
    ]),
    thing("AmazonMQ::Broker MSK::Cluster MSK::ServerlessCluster", Queue, "", &[Show("{EngineType}")]),

    // Storage and databases
    thing("S3::Bucket", Bucket, "S3 bucket", &[
        Name("BucketName"), To("NotificationConfiguration", ""), ToA(Bucket, "LoggingConfiguration.DestinationBucketName", "access logs"),
        To("ReplicationConfiguration.Rules.Destination.Bucket", "replica"),
    ]),
    part("EC2::Volume", Storage, "EBS volume", &[Badge(Volume, "{Size} GB|volume")]),
    thing("EFS::FileSystem", Storage, "EFS file system", &[]),
    minor("EFS::MountTarget EFS::AccessPoint", &[OfA(Storage, "FileSystemId")]),
    thing("ECR::Repository CodeCommit::Repository Backup::BackupVault", Storage, "", &[]),
    part("Backup::BackupPlan", Storage, "Backup plan", &[Of("BackupPlan.BackupPlanRule.TargetBackupVault")]),
    minor("Backup::BackupSelection", &[Of("BackupPlanId"), From("BackupSelection.Resources", "backup")]),
    thing("DynamoDB::Table DynamoDB::GlobalTable", Database, "DynamoDB table", &[Name("TableName"), To("KinesisStreamSpecification.StreamArn", "")]),
    thing("RDS::DBCluster", Database, "RDS cluster", &[Show("{Engine}")]),
    thing("DocDB::DBCluster", Database, "DocumentDB cluster", &[]),
    thing("Neptune::DBCluster", Database, "Neptune cluster", &[]),
    part("RDS::DBInstance DocDB::DBInstance Neptune::DBInstance", Database, "Database", &[Of("DBClusterIdentifier"), Show("{Engine}"), Show("{DBInstanceClass}"), From("SourceDBInstanceIdentifier", "replica")]),
    thing("RDS::DBProxy", Database, "RDS proxy", &[]),
    minor("RDS::DBProxyTargetGroup", &[Of("DBProxyName"), To("DBInstanceIdentifiers DBClusterIdentifiers", "")]),
    minor("RDS::EventSubscription", &[Of("SourceIds"), To("SnsTopicArn", "events")]),
    thing("ElastiCache::CacheCluster ElastiCache::ReplicationGroup ElastiCache::ServerlessCache", Database, "ElastiCache", &[Show("{Engine}"), Show("{CacheNodeType}")]),
    thing("Redshift::Cluster OpenSearchService::Domain Elasticsearch::Domain OpenSearchServerless::Collection DAX::Cluster DMS::ReplicationInstance", Database, "", &[]),
    thing("DMS::ReplicationTask", Workflow, "Replication task", &[From("SourceEndpointArn", ""), To("TargetEndpointArn", "")]),
    thing("DMS::Endpoint", Database, "DMS endpoint", &[Show("{EngineName}")]),
    minor("RDS::DBSubnetGroup DocDB::DBSubnetGroup Neptune::DBSubnetGroup ElastiCache::SubnetGroup Redshift::ClusterSubnetGroup \
           DMS::ReplicationSubnetGroup DAX::SubnetGroup", &[UsedAs("SubnetGroup")]),
    minor("RDS::DBParameterGroup RDS::DBClusterParameterGroup RDS::OptionGroup DocDB::DBClusterParameterGroup Neptune::DBParameterGroup \
           Neptune::DBClusterParameterGroup ElastiCache::ParameterGroup Redshift::ClusterParameterGroup", &[UsedAs("ParameterGroup OptionGroup")]),

    // Identity and keys
    part("IAM::Role", Security, "IAM role", &[UsedAs("Role role Credentials credentials"), Grants("Policies")]),
    minor("IAM::InstanceProfile", &[UsedAs("InstanceProfile JobFlowRole")]),
    part("IAM::Policy IAM::ManagedPolicy IAM::RolePolicy IAM::UserPolicy", Security, "IAM policy", &[Of("Roles RoleName Users UserName Groups"), UsedAs("ManagedPolicyArns Policies"), Grants("PolicyDocument")]),
    thing("IAM::User IAM::Group", Security, "", &[Grants("Policies")]),
    minor("IAM::AccessKey", &[Of("UserName")]),
    thing("KMS::Key", Security, "KMS key", &[]),
    minor("KMS::Alias", &[Of("TargetKeyId")]),
    thing("SecretsManager::Secret", Security, "Secret", &[]),
    minor("SecretsManager::SecretTargetAttachment SecretsManager::RotationSchedule", &[Of("SecretId"), To("RotationLambdaARN", "rotation"), Refers]),
    thing("SSM::Parameter", Plain, "SSM parameter", &[Name("Name")]),
    thing("AppConfig::Application", Plain, "", &[]),
    minor("AppConfig::Environment AppConfig::ConfigurationProfile AppConfig::HostedConfigurationVersion AppConfig::Deployment \
           AppConfig::DeploymentStrategy", &[Of("ApplicationId"), Uses("DeploymentStrategyId")]),
    thing("Cognito::UserPool", Security, "User pool", &[To("LambdaConfig", "")]),
    minor("Cognito::UserPoolClient Cognito::UserPoolDomain Cognito::UserPoolGroup Cognito::UserPoolResourceServer", &[Of("UserPoolId")]),
    thing("DirectoryService::SimpleAD DirectoryService::MicrosoftAD Cognito::IdentityPool", Security, "", &[]),

    // Watching
    part("CloudWatch::Alarm", Monitor, "Alarm", &[Of("Dimensions Metrics"), Badge(Alarm, "alarm"), To("AlarmActions", "alarm")]),
    part("Logs::LogGroup", Monitor, "Log group", &[Of("LogGroupName"), UsedAs("Log")]),
    minor("Logs::SubscriptionFilter", &[OfA(Monitor, "LogGroupName"), To("DestinationArn", "logs")]),
    part("Logs::QueryDefinition Logs::MetricFilter Logs::LogStream", Monitor, "", &[Of("LogGroupNames LogGroupName")]),
    minor("Logs::ResourcePolicy", &[Of("PolicyDocument")]),
    thing("CloudWatch::Dashboard CloudTrail::Trail Config::ConfigRule Config::ConfigurationRecorder Config::DeliveryChannel", Monitor, "", &[]),

    // Devices and catalogues
    thing("IoT::Thing Greengrass::Group", Plain, "", &[Uses("InitialVersion")]),
    minor("IoT::Policy Greengrass::FunctionDefinition Greengrass::CoreDefinition Greengrass::SubscriptionDefinition", &[Refers]),
    minor("Greengrass::CoreDefinitionVersion", &[Uses("CoreDefinitionId"), Refers]),
    minor("IoT::PolicyPrincipalAttachment IoT::ThingPrincipalAttachment", &[Of("PolicyName ThingName")]),
    minor("ServiceCatalog::TagOption", &[]),
    minor("ServiceCatalog::TagOptionAssociation ServiceCatalog::PortfolioProductAssociation ServiceCatalog::PortfolioShare", &[Of("ResourceId PortfolioId"), Uses("TagOptionId"), Refers]),

    left_out("CloudFormation::WaitCondition CloudFormation::WaitConditionHandle CDK::Metadata SSM::Document SSM::Association"),
];
