Transform: AWS::Serverless-2016-10-31
Globals:
  Function: {Runtime: python3.13, Handler: app.handle, CodeUri: src}
Resources:
  Table: {Type: AWS::Serverless::SimpleTable}
  Bucket: {Type: AWS::S3::Bucket}
  Bus: {Type: AWS::Events::EventBus, Properties: {Name: orders}}
  Given: {Type: AWS::IAM::Role, Properties: {AssumeRolePolicyDocument: {}}}
  Queue:
    Type: AWS::SQS::Queue
    Connectors:
      Feed: {Properties: {Destination: {Id: Worker}, Permissions: [Read, Write]}}
  Topic:
    Type: AWS::SNS::Topic
    Connectors:
      Send: {DependsOn: Bus, Properties: {Destination: [{Id: Queue}, {Id: Worker}], Permissions: [Write]}}
  Worker:
    Type: AWS::Serverless::Function
    Properties:
      Events:
        Poll: {Type: SQS, Properties: {Queue: !GetAtt Queue.Arn}}
        Get: {Type: HttpApi}
    Connectors:
      Store: {Properties: {Destination: [{Id: Table}, {Id: Bucket}, {Id: Inner}], Permissions: [Read]}}
  Inner:
    Type: AWS::Serverless::StateMachine
    Properties: {DefinitionUri: inner.json}
  Outer:
    Type: AWS::Serverless::StateMachine
    Properties: {DefinitionUri: outer.json}
    Connectors:
      Start: {Properties: {Destination: {Id: Inner}, Permissions: [Read, Write]}}
  Rule:
    Type: AWS::Events::Rule
    Properties:
      ScheduleExpression: rate(1 day)
      Targets: [{Id: bus, Arn: !GetAtt Bus.Arn, RoleArn: !GetAtt Given.Arn}]
  Fan:
    Type: AWS::Serverless::Connector
    Properties: {Source: {Id: Rule}, Destination: [{Id: Bus}, {Id: Topic}, {Id: Queue}], Permissions: [Write]}
  Front:
    Type: AWS::Serverless::Connector
    Properties: {Source: {Id: ServerlessHttpApi, Qualifier: '*/GET/*'}, Destination: {Id: Worker}, Permissions: [Write]}
  Outside:
    Type: AWS::Serverless::Connector
    Properties:
      Source: {Type: AWS::Serverless::Function, RoleName: !Ref Given}
      Destination: {Type: AWS::S3::Bucket, Arn: !GetAtt Bucket.Arn}
      Permissions: [Write]
  Last: {Type: AWS::SNS::Topic, DependsOn: [Fan, TopicSend, Table]}
