Transform: AWS::Serverless-2016-10-31
Parameters:
  Alias: {Type: String, Default: blue-one}
  Tier: {Type: String, Default: live}
  GivenRole: {Type: String, Default: ''}
Mappings:
  Tiers: {live: {Gradual: false}}
Conditions:
  IsLive: !Equals [!Ref Tier, live]
  HasRole: !Not [!Equals [!Ref GivenRole, '']]
Globals:
  Function: {Runtime: python3.13, Handler: app.handle, CodeUri: src, Layers: [!Ref Layer]}
Resources:
  Layer: {Type: AWS::Serverless::LayerVersion, Properties: {ContentUri: layer}}
  Table: {Type: AWS::Serverless::SimpleTable}
  Queue: {Type: AWS::SQS::Queue}
  Topic: {Type: AWS::SNS::Topic}
  Boundary: {Type: AWS::SNS::Topic}
  Label: {Type: AWS::SNS::Topic}
  Alarm: {Type: AWS::SNS::Topic}
  Uploads: {Type: AWS::S3::Bucket, DependsOn: Queue}
  Archive: {Type: AWS::S3::Bucket}
  Pool: {Type: AWS::Cognito::UserPool}
  Logs: {Type: AWS::Logs::LogGroup}
  Bus: {Type: AWS::Events::EventBus, Properties: {Name: orders}}
  Secret: {Type: AWS::SecretsManager::Secret}
  Certificate: {Type: AWS::SecretsManager::Secret}
  Source: {Type: AWS::SNS::Topic}
  Hook:
    Type: AWS::Serverless::Function
    Properties:
      Environment: {Variables: {NEW: !Ref Shifted.Version}}
  Shifted:
    Type: AWS::Serverless::Function
    Properties:
      AutoPublishAlias: !Ref Alias
      VersionDescription: !Ref Label
      ProvisionedConcurrencyConfig: {ProvisionedConcurrentExecutions: 2}
      DeploymentPreference: {Type: AllAtOnce, Alarms: [!Ref Alarm], Hooks: {PreTraffic: !Ref Hook}}
      FunctionUrlConfig: {AuthType: NONE}
      PermissionsBoundary: !Ref Boundary
      Policies: [{DynamoDBReadPolicy: {TableName: !Ref Table}}]
      DeadLetterQueue: {Type: SQS, TargetArn: !GetAtt Queue.Arn}
      EventInvokeConfig:
        MaximumRetryAttempts: 1
        DestinationConfig:
          OnSuccess: {Type: SNS}
          OnFailure: {Type: SQS, Destination: !If [IsLive, !GetAtt Queue.Arn, !Ref AWS::NoValue]}
      Events:
        Upload: {Type: S3, Properties: {Bucket: !Ref Uploads, Events: ['s3:ObjectCreated:*', 's3:ObjectRemoved:*']}}
        SignUp: {Type: Cognito, Properties: {UserPool: !Ref Pool, Trigger: [PreSignUp, PostConfirmation]}}
        Get: {Type: Api, Properties: {Path: /shifted, Method: get}}
        Poll: {Type: SQS, Properties: {Queue: !GetAtt Queue.Arn, BatchSize: 5}}
  Steady:
    Type: AWS::Serverless::Function
    Properties:
      AutoPublishAlias: live
      DeploymentPreference: {Type: AllAtOnce, Enabled: !FindInMap [Tiers, !Ref Tier, Gradual]}
      FunctionUrlConfig: {AuthType: AWS_IAM}
      Role: !If [HasRole, !Ref GivenRole, !Ref AWS::NoValue]
  Pushed:
    Type: AWS::Serverless::Function
    Condition: IsLive
    Properties:
      Tags: {Label: !Ref Label}
      PropagateTags: true
      Events:
        Upload: {Type: S3, Properties: {Bucket: !Ref Archive, Events: 's3:ObjectCreated:*'}}
        Direct: {Type: SNS, Properties: {Topic: !Ref Topic, FilterPolicy: {kind: [order]}}}
        Queued: {Type: SNS, Properties: {Topic: !Ref Topic, SqsSubscription: true}}
        Given:
          Type: SNS
          Properties:
            Topic: !Ref Topic
            SqsSubscription: {QueueArn: !GetAtt Queue.Arn, QueueUrl: !Ref Queue, QueuePolicyLogicalId: Letters}
        Nightly: {Type: Schedule, Properties: {Schedule: rate(1 day), DeadLetterConfig: {Type: SQS}}}
        Order:
          Type: EventBridgeRule
          Properties: {EventBusName: !Ref Bus, Pattern: {source: [shop]}, DeadLetterConfig: {Arn: !GetAtt Queue.Arn}}
        Old: {Type: CloudWatchEvent, Properties: {Pattern: {source: [old]}, DeadLetterConfig: {Type: SQS, QueueLogicalId: Lost}}}
        Timer:
          Type: ScheduleV2
          Properties: {ScheduleExpression: rate(1 hour), DeadLetterConfig: {Type: SQS}, PermissionsBoundary: !Ref Boundary}
        Line: {Type: CloudWatchLogs, Properties: {LogGroupName: !Ref Logs, FilterPattern: ERROR}}
        Sensor: {Type: IoTRule, Properties: {Sql: "SELECT * FROM 'sensors'"}}
        Voice: {Type: AlexaSkill, Properties: {SkillId: skill}}
  Optional:
    Type: AWS::Serverless::Function
    Condition: HasRole
    Properties:
      Events:
        Upload: {Type: S3, Properties: {Bucket: !Ref Uploads, Events: 's3:ObjectTagging:*'}}
  Streams:
    Type: AWS::Serverless::Function
    Properties:
      Events:
        Shard:
          Type: Kinesis
          Properties:
            Stream: !Ref Source
            StartingPosition: LATEST
            DestinationConfig: {OnFailure: {Type: SNS, Destination: !Ref Topic}}
        Item:
          Type: DynamoDB
          Properties:
            Stream: !GetAtt Table.StreamArn
            StartingPosition: LATEST
            DestinationConfig: {OnFailure: {Destination: !GetAtt Queue.Arn}}
        Managed:
          Type: MSK
          Properties:
            Stream: !Ref Source
            StartingPosition: LATEST
            Topics: [orders]
            SourceAccessConfigurations: [{Type: CLIENT_CERTIFICATE_TLS_AUTH, URI: !Ref Certificate}]
  Kafka:
    Type: AWS::Serverless::Function
    Properties:
      Events:
        Own:
          Type: SelfManagedKafka
          Properties:
            KafkaBootstrapServers: ['broker:9092']
            Topics: [orders]
            SourceAccessConfigurations:
              - {Type: SASL_SCRAM_512_AUTH, URI: !Ref Secret}
              - {Type: SERVER_ROOT_CA_CERTIFICATE, URI: !Ref Certificate}
              - {Type: VPC_SUBNET, URI: !Ref Label}
              - {Type: VPC_SECURITY_GROUP, URI: !Ref Alarm}
  Rabbit:
    Type: AWS::Serverless::Function
    Properties:
      Events:
        Message:
          Type: MQ
          Properties: {Broker: !Ref Source, Queues: [orders], SourceAccessConfigurations: [{Type: BASIC_AUTH, URI: !Ref Secret}]}
  Documents:
    Type: AWS::Serverless::Function
    Properties:
      Events:
        Change:
          Type: DocumentDB
          Properties:
            Cluster: !Ref Source
            DatabaseName: shop
            StartingPosition: LATEST
            SourceAccessConfigurations: [{Type: BASIC_AUTH, URI: !Ref Secret}]
  Reader:
    Type: Custom::Reader
    Properties:
      ServiceToken: !Ref Shifted.Alias
      Number: !GetAtt [Steady.Version, Version]
      Text: !Sub '${Shifted.DestinationTopic} ${Steady.Alias} ${Shifted.Version.Version} ${SteadyUrl.FunctionUrl}'
