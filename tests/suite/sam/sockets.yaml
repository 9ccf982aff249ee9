Transform: AWS::Serverless-2016-10-31
Resources:
  Certificate: {Type: AWS::SNS::Topic}
  Guard: {Type: AWS::Serverless::Function, Properties: {Runtime: python3.13, Handler: a.b, CodeUri: src}}
  Talk: {Type: AWS::Serverless::Function, Properties: {Runtime: python3.13, Handler: a.b, CodeUri: src}}
  Chat:
    Type: AWS::Serverless::WebSocketApi
    Properties:
      RouteSelectionExpression: $request.body.action
      Auth: {AuthType: CUSTOM, AuthArn: !GetAtt Guard.Arn}
      RouteSettings: {$connect: {ThrottlingBurstLimit: 10}}
      Routes:
        $connect: {FunctionArn: !GetAtt Talk.Arn}
        sendMessage: {FunctionArn: !GetAtt Talk.Arn, OperationName: send}
  Feed:
    Type: AWS::Serverless::WebSocketApi
    Properties:
      RouteSelectionExpression: $request.body.action
      StageName: live
      Routes: {$default: {FunctionArn: !GetAtt Talk.Arn}}
  Http:
    Type: AWS::Serverless::HttpApi
    Properties:
      StageName: pre-live
      Tags: {Certificate: !Ref Certificate}
      Auth:
        Authorizers:
          Own: {FunctionArn: !GetAtt Guard.Arn, AuthorizerPayloadFormatVersion: 2.0, EnableFunctionDefaultPermissions: true}
          Quiet: {FunctionArn: !GetAtt Guard.Arn, AuthorizerPayloadFormatVersion: 2.0}
      Domain:
        DomainName: http.example.org
        CertificateArn: !Ref Certificate
        BasePath: [v1/items]
        Route53: {HostedZoneName: example.org.}
