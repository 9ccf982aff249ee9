Transform: AWS::Serverless-2016-10-31
Resources:
  Posts: {Type: AWS::Serverless::SimpleTable}
  Certificate: {Type: AWS::SNS::Topic}
  Given: {Type: AWS::IAM::Role, Properties: {AssumeRolePolicyDocument: {}}}
  Search: {Type: AWS::Serverless::Function, Properties: {Runtime: python3.13, Handler: a.b, CodeUri: src}}
  Blog:
    Type: AWS::Serverless::GraphQLApi
    DependsOn: Certificate
    Properties:
      SchemaInline: 'type Query { post: String }'
      Auth:
        Type: API_KEY
        Additional: [{Type: AWS_LAMBDA, LambdaAuthorizer: {AuthorizerUri: !GetAtt Search.Arn}}]
      ApiKeys: {Public: {Description: public}}
      Cache: {ApiCachingBehavior: FULL_REQUEST_CACHING, Type: SMALL, Ttl: 60}
      DomainName: {DomainName: blog.example.org, CertificateArn: !Ref Certificate}
      DataSources:
        DynamoDb:
          Posts: {TableName: !Ref Posts, Permissions: [Read]}
          Drafts: {TableName: drafts, TableArn: !GetAtt Posts.Arn}
          Old: {TableName: old, ServiceRoleArn: !GetAtt Given.Arn}
        Lambda:
          Finder: {FunctionArn: !GetAtt Search.Arn}
      Functions:
        Check: {DataSource: NONE, InlineCode: code, Runtime: {Name: APPSYNC_JS, Version: 1.0.0}}
        Load: {DataSource: Posts, InlineCode: code, Runtime: {Name: APPSYNC_JS, Version: 1.0.0}}
        Outside: {Id: !Ref Given}
      Resolvers:
        Query:
          post: {Pipeline: [Check, Load, Outside]}
  Quiet:
    Type: AWS::Serverless::GraphQLApi
    Properties: {SchemaUri: schema.graphql, Auth: {Type: AWS_IAM}, Logging: false}
