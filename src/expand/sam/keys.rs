//! The keys that SAM takes in an event and in `Globals`. The catalogue has only those of all events together.

/// What one type of event takes under `Properties`, with spaces between the keys.
pub(crate) struct EventKeys {
    pub kind: &'static str,
    /// Without those whose absence the expansion reports.
    required: &'static str,
    optional: &'static str,
    is_polled: bool,
}

const POLLING: &str = "BatchSize BisectBatchOnFunctionError ConsumerGroupId DestinationConfig Enabled FilterCriteria \
    FunctionResponseTypes KafkaBootstrapServers KmsKeyArn LoggingConfig MaximumBatchingWindowInSeconds \
    MaximumRecordAgeInSeconds MaximumRetryAttempts MetricsConfig ParallelizationFactor ProvisionedPollerConfig Queues \
    ScalingConfig SchemaRegistryConfig SecretsManagerKmsKeyId SourceAccessConfigurations StartingPosition \
    StartingPositionTimestamp Topics TumblingWindowInSeconds";
const RULE: &str =
    "DeadLetterConfig Enabled EventBusName Input InputPath InputTransformer Pattern RetryPolicy RuleName State Target";

const fn pushed(kind: &'static str, required: &'static str, optional: &'static str) -> EventKeys {
    EventKeys { kind, required, optional, is_polled: false }
}

const fn polled(kind: &'static str, required: &'static str, optional: &'static str) -> EventKeys {
    EventKeys { kind, required, optional, is_polled: true }
}

#[rustfmt::skip]
const EVENTS: &[EventKeys] = &[
    pushed("Api", "", "Path Method RestApiId Auth RequestModel RequestParameters ResponseTransferMode Stage \
        TimeoutInMillis UnescapeMappingTemplate"),
    pushed("HttpApi", "", "Path Method ApiId Auth PayloadFormatVersion RouteSettings Stage TimeoutInMillis"),
    pushed("Schedule", "Schedule", "DeadLetterConfig Description Enabled Input Name RetryPolicy RoleArn RuleName State \
        Target"),
    pushed("ScheduleV2", "ScheduleExpression", "DeadLetterConfig Description EndDate FlexibleTimeWindow GroupName Input \
        KmsKeyArn Name OmitName PermissionsBoundary RetryPolicy RoleArn ScheduleExpressionTimezone StartDate State"),
    pushed("CloudWatchEvent", "", RULE),
    pushed("EventBridgeRule", "", RULE),
    pushed("S3", "Events", "Bucket Filter"),
    pushed("SNS", "Topic", "FilterPolicy FilterPolicyScope RedrivePolicy Region SqsSubscription"),
    pushed("Cognito", "Trigger", "UserPool"),
    pushed("CloudWatchLogs", "LogGroupName FilterPattern", ""),
    pushed("IoTRule", "Sql", "AwsIotSqlVersion"),
    pushed("AlexaSkill", "", "SkillId"),
    polled("SQS", "Queue", ""),
    polled("Kinesis", "Stream StartingPosition", ""),
    polled("DynamoDB", "Stream StartingPosition", ""),
    polled("MSK", "Stream StartingPosition", ""),
    polled("MQ", "Broker", "DynamicPolicyName"),
    polled("SelfManagedKafka", "", ""),
    polled("DocumentDB", "Cluster DatabaseName", "CollectionName FullDocument"),
];

impl EventKeys {
    pub fn of(kind: &str) -> Option<&'static Self> {
        EVENTS.iter().find(|keys| keys.kind == kind)
    }

    pub fn required(&self) -> impl Iterator<Item = &'static str> {
        self.required.split_ascii_whitespace()
    }

    pub fn all(&self) -> impl Iterator<Item = &'static str> {
        let shared = if self.is_polled { POLLING } else { "" };
        [self.required, self.optional, shared].into_iter().flat_map(str::split_ascii_whitespace)
    }
}

/// Each section of `Globals`, and the properties that may stand in it.
#[rustfmt::skip]
const GLOBALS: &[(&str, &str)] = &[
    ("Function", "Architectures AssumeRolePolicyDocument AutoPublishAlias AutoPublishAliasAllProperties \
        CapacityProviderConfig CodeSigningConfigArn CodeUri DeadLetterQueue DeploymentPreference Description \
        DurableConfig Environment EphemeralStorage EventInvokeConfig FileSystemConfigs FunctionScalingConfig \
        FunctionUrlConfig Handler KmsKeyArn Layers LoggingConfig MemorySize PermissionsBoundary PropagateTags \
        ProvisionedConcurrencyConfig PublishToLatestPublished RecursiveLoop ReservedConcurrentExecutions RolePath \
        Runtime RuntimeManagementConfig SnapStart SourceKMSKeyArn Tags TenancyConfig Timeout Tracing \
        VersionDeletionPolicy VpcConfig"),
    ("Api", "AccessLogSetting AlwaysDeploy Auth BinaryMediaTypes CacheClusterEnabled CacheClusterSize CanarySetting \
        Cors DefinitionUri Domain EndpointAccessMode EndpointConfiguration GatewayResponses MergeDefinitions \
        MethodSettings MinimumCompressionSize Name OpenApiVersion PropagateTags SecurityPolicy TracingEnabled Variables"),
    ("HttpApi", "AccessLogSettings Auth CorsConfiguration DefaultRouteSettings Domain FailOnWarnings PropagateTags \
        RouteSettings StageVariables Tags"),
    ("WebSocketApi", "AccessLogSettings ApiKeySelectionExpression DefaultRouteSettings DisableExecuteApiEndpoint \
        DisableSchemaValidation Domain FailOnWarnings IpAddressType PropagateTags RouteSelectionExpression \
        RouteSettings StageVariables Tags"),
    ("SimpleTable", "SSESpecification"),
    ("StateMachine", "PropagateTags"),
    ("LayerVersion", "PublishLambdaVersion"),
    ("CapacityProvider", "InstanceRequirements KmsKeyArn LoggingConfig ManagedResourceTags OperatorRole PropagateTags \
        ScalingConfig Tags VpcConfig"),
    ("MicrovmImage", "AdditionalOsCapabilities BaseImageArn BaseImageVersion BuildRoleArn CpuConfigurations \
        EgressNetworkConnectors EnvironmentVariables Hooks Logging PropagateTags Resources Tags"),
    ("NetworkConnector", "OperatorRole PropagateTags Tags"),
];

pub(crate) fn global_sections() -> impl Iterator<Item = &'static str> {
    GLOBALS.iter().map(|(section, _)| *section)
}

/// `None` if `Globals` has no such section.
pub(crate) fn global_keys(section: &str) -> Option<Vec<&'static str>> {
    let (_, keys) = GLOBALS.iter().find(|(name, _)| *name == section)?;
    Some(keys.split_ascii_whitespace().collect())
}
