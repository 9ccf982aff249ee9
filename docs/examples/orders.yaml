Description: A table of orders, and a function that fills it from a queue
Resources:
  Orders:
    Type: AWS::DynamoDB::Table
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: id, AttributeType: S}]
      KeySchema: [{AttributeName: id, KeyType: HASH}]
  Pending:
    Type: AWS::SQS::Queue
  Store:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: app.handler
      Code: src
      Role: !Sub arn:aws:iam::${AWS::AccountId}:role/orders
      Environment:
        Variables: {TABLE: !Ref Orders}
  Trigger:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt Pending.Arn
      FunctionName: !Ref Store
