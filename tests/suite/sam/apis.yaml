Transform: AWS::Serverless-2016-10-31
Parameters:
  Stage: {Type: String, Default: live}
  Host: {Type: String, Default: api.example.org}
Conditions:
  IsLive: !Equals [!Ref Stage, live]
  IsTest: !Equals [!Ref Stage, test]
Globals:
  Function: {Runtime: python3.13, Handler: app.handle, CodeUri: src}
  HttpApi: {AccessLogSettings: {DestinationArn: !GetAtt Logs.Arn, Format: $context.requestId}}
Resources:
  Logs: {Type: AWS::Logs::LogGroup}
  Pool: {Type: AWS::Cognito::UserPool}
  Certificate: {Type: AWS::SNS::Topic}
  Zone: {Type: AWS::SNS::Topic}
  Endpoint: {Type: AWS::SNS::Topic}
  Guard: {Type: AWS::Serverless::Function, Properties: {Timeout: 3}}
  Rest:
    Type: AWS::Serverless::Api
    Properties:
      StageName: v1
      Variables: {Pool: !Ref Pool}
      Cors: "'*'"
      Auth:
        DefaultAuthorizer: Token
        Authorizers:
          Token: {FunctionArn: !GetAtt Guard.Arn}
          Quiet: {FunctionArn: !GetAtt Guard.Arn, DisableFunctionDefaultPermissions: true}
          Users: {UserPoolArn: !GetAtt Pool.Arn}
        UsagePlan: {CreateUsagePlan: PER_API, Description: !Ref Zone}
      Domain:
        DomainName: !Ref Host
        CertificateArn: !Ref Certificate
        EndpointConfiguration: EDGE
        BasePath: [/one, /two-b]
        Route53: {HostedZoneId: !Ref Zone}
  Dashed:
    Type: AWS::Serverless::Api
    Properties:
      StageName: pre-live
      Auth: {UsagePlan: {CreateUsagePlan: SHARED}}
  Computed:
    Type: AWS::Serverless::Api
    Properties:
      StageName: !Ref Stage
      Auth: {UsagePlan: {CreateUsagePlan: SHARED}}
      Domain:
        DomainName: inner.example.org
        CertificateArn: !Ref Certificate
        EndpointConfiguration: PRIVATE
        AccessAssociation: {VpcEndpointId: !Ref Endpoint}
  Documented:
    Type: AWS::Serverless::Api
    Properties:
      StageName: v1
      DefinitionBody: {swagger: '2.0', info: {title: documented}, paths: {/written: {get: {}}}}
  Merged:
    Type: AWS::Serverless::Api
    Properties:
      StageName: v1
      MergeDefinitions: true
      DefinitionBody: {swagger: '2.0', info: {title: merged}, paths: {/written: {get: {}}}}
  Stored: {Type: AWS::Serverless::HttpApi, Properties: {StageName: v2, DefinitionUri: api.yaml}}
  Handler:
    Type: AWS::Serverless::Function
    Properties:
      Events:
        List: {Type: Api, Properties: {RestApiId: !Ref Rest, Path: /items, Method: get, Auth: {Authorizer: Users}}}
        Bare: {Type: Api, Properties: {RestApiId: Dashed, Path: /items, Method: any}}
        Late: {Type: Api, Properties: {RestApiId: !Ref Computed, Path: /items, Method: post}}
        Written: {Type: Api, Properties: {RestApiId: !Ref Documented, Path: /written, Method: get}}
        Joined: {Type: Api, Properties: {RestApiId: !Ref Merged, Path: /written, Method: get}}
        Stored: {Type: HttpApi, Properties: {ApiId: !Ref Stored, Path: /items, Method: get}}
        Item: {Type: HttpApi, Properties: {Path: '/items/{id}', Method: get, TimeoutInMillis: 3000}}
        Rest: {Type: HttpApi}
  Live:
    Type: AWS::Serverless::Function
    Condition: IsLive
    Properties:
      Events:
        Get: {Type: Api, Properties: {Path: /live, Method: get}}
        Put: {Type: HttpApi, Properties: {Path: /live, Method: put}}
  Test:
    Type: AWS::Serverless::Function
    Condition: IsTest
    Properties:
      Events:
        Get: {Type: Api, Properties: {Path: /test, Method: get}}
  Reader:
    Type: Custom::Reader
    Properties:
      ServiceToken: !Sub '${Rest.Stage} ${Rest.Deployment} ${Rest.ApiKey} ${Rest.DomainName.DistributionDomainName}'
      Others: [!Ref Dashed.Stage, !Ref Computed.UsagePlan, !Ref Computed.DomainNameV2, !Ref ServerlessHttpApi.Stage]
Outputs:
  Address: {Condition: ServerlessRestApiCondition, Value: !Sub '${ServerlessRestApi}/${ServerlessRestApiProdStage}'}
