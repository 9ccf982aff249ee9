Parameters: {Stage: {Type: String, Default: live}}
Conditions: {On: !Equals [!Ref Stage, live]}
Globals:
  Function: {Runtime: python3.13, Handler: a.b, Environment: {Variables: {A: !Ref Stage}}, Layers: [!Ref L]}
Resources:
  L: {Type: AWS::Serverless::LayerVersion, Properties: {ContentUri: ., RetentionPolicy: Retain}}
  B: {Type: AWS::S3::Bucket}
  T: {Type: AWS::SNS::Topic}
  F:
    Type: AWS::Serverless::Function
    Condition: On
    Properties:
      CodeUri: s3://b/k
      AutoPublishAlias: !Ref Stage
      DeploymentPreference: {Type: AllAtOnce, Alarms: [a]}
      FunctionUrlConfig: {AuthType: NONE}
      EventInvokeConfig: {DestinationConfig: {OnFailure: {Type: SQS}}}
      Policies: [{S3ReadPolicy: {BucketName: !Ref B}}]
      Events:
        A: {Type: Api, Properties: {Path: '/{id}', Method: get}}
        H: {Type: HttpApi}
        S: {Type: S3, Properties: {Bucket: !Ref B, Events: 's3:ObjectCreated:*'}}
        N: {Type: SNS, Properties: {Topic: !Ref T, SqsSubscription: true}}
        C: {Type: Schedule, Properties: {Schedule: rate(1 day), DeadLetterConfig: {Type: SQS}}}
Outputs: {U: {Value: !Sub '${F.Alias} ${ServerlessRestApi}'}}
