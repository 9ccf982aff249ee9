Resources:
  M:
    Type: AWS::Serverless::StateMachine
    Properties:
      Definition: {StartAt: A, States: {A: {Type: Task, Resource: !GetAtt Q.Arn}}}
      AutoPublishAlias: live
      Events:
        R: {Type: EventBridgeRule, Properties: {Pattern: {source: [a]}}}
        V: {Type: ScheduleV2, Properties: {ScheduleExpression: rate(1 day)}}
  Q: {Type: AWS::SQS::Queue}
  C: {Type: AWS::Serverless::Connector, Properties: {Source: {Id: M}, Destination: [{Id: Q}], Permissions: [Write]}}
  P: {Type: AWS::Serverless::Application, Properties: {Location: child.yaml, Parameters: {A: b}}}
  G:
    Type: AWS::Serverless::GraphQLApi
    Properties:
      SchemaInline: 'type Query {a: String}'
      Auth: {Type: API_KEY}
      ApiKeys: {K: {}}
      DataSources: {DynamoDb: {S: {TableName: t}}, Lambda: {L: {FunctionArn: f}}}
      Functions: {N: {DataSource: S, InlineCode: x, Runtime: {Name: APPSYNC_JS, Version: 1.0.0}}}
      Resolvers: {Query: {a: {Pipeline: [N]}}}
