Transform: AWS::Serverless-2016-10-31
Resources:
  Boundary: {Type: AWS::SNS::Topic}
  Subnet: {Type: AWS::SNS::Topic}
  Code: {Type: AWS::S3::Bucket}
  Given: {Type: AWS::IAM::Role, Properties: {AssumeRolePolicyDocument: {}}}
  Step: {Type: AWS::Serverless::Function, Properties: {Runtime: python3.13, Handler: a.b, CodeUri: src, Role: !GetAtt Given.Arn}}
  Flow:
    Type: AWS::Serverless::StateMachine
    Properties:
      Definition: {StartAt: A, States: {A: {Type: Task, Resource: !GetAtt Step.Arn, End: true}}}
      Policies: [{LambdaInvokePolicy: {FunctionName: !Ref Step}}]
      PermissionsBoundary: !Ref Boundary
      AutoPublishAlias: live
      UseAliasAsEventTarget: true
      DeploymentPreference: {Type: LINEAR, Interval: 1, Percentage: 50, Alarms: [!Ref Subnet]}
      Events:
        Start: {Type: Api, Properties: {Path: /start, Method: post}}
        Nightly: {Type: Schedule, Properties: {Schedule: rate(1 day), DeadLetterConfig: {Type: SQS}}}
        Order: {Type: EventBridgeRule, Properties: {Pattern: {source: [shop]}}}
        Timer: {Type: ScheduleV2, Properties: {ScheduleExpression: rate(1 hour)}}
  Plain:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: flow.json
      DefinitionSubstitutions: {Step: !GetAtt Step.Arn}
      Role: !GetAtt Given.Arn
      Events:
        Nightly: {Type: Schedule, Properties: {Schedule: rate(1 day), RoleArn: 'arn:aws:iam::111122223333:role/starter'}}
  Fleet:
    Type: AWS::Serverless::CapacityProvider
    Properties: {VpcConfig: {SubnetIds: [!Ref Subnet], SecurityGroupIds: [group]}}
  Egress:
    Type: AWS::Serverless::NetworkConnector
    Properties: {VpcConfig: {SubnetIds: [!Ref Subnet], SecurityGroupIds: [group], NetworkProtocol: IPv4}}
  Image:
    Type: AWS::Serverless::MicrovmImage
    Properties: {Name: image, CodeUri: !Sub 's3://${Code}/image.zip', BaseImageArn: base, BaseImageVersion: '1'}
  Site:
    Type: AWS::Serverless::WebFunction
    Properties:
      Runtime: nodejs24.x
      AuthType: IamAuth
      CodeUri: {Bucket: !Ref Code, Key: site.zip}
      EnvironmentVariables: {FLOW: !Ref Flow}
