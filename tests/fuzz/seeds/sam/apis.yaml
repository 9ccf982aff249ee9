Resources:
  F:
    Type: AWS::Serverless::Function
    Connectors: {C: {Properties: {Destination: {Id: D}, Permissions: [Read, Write]}}}
    Properties:
      InlineCode: x
      Events: {A: {Type: Api, Properties: {RestApiId: !Ref A, Path: /, Method: any, Auth: {Authorizer: Z}}}}
  D: {Type: AWS::Serverless::SimpleTable, Properties: {PrimaryKey: {Name: id, Type: String}}}
  A:
    Type: AWS::Serverless::Api
    Properties:
      StageName: v1
      Auth: {Authorizers: {Z: {FunctionArn: !GetAtt F.Arn}}, UsagePlan: {CreateUsagePlan: PER_API}}
      Domain: {DomainName: a.example, CertificateArn: c, BasePath: [/x], Route53: {HostedZoneId: z, IpV6: true}}
  H: {Type: AWS::Serverless::HttpApi, Properties: {DefinitionBody: {paths: {/a: {get: {}}}}}}
