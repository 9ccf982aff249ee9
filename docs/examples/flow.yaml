Transform: AWS::Serverless-2016-10-31
Description: An API that queues orders, and a function that stores them
Globals:
  Function: {Runtime: python3.13, Handler: app.handler, CodeUri: src}
Resources:
  Shop: {Type: AWS::Serverless::HttpApi}
  Accept:
    Type: AWS::Serverless::Function
    Properties:
      Events:
        Order: {Type: HttpApi, Properties: {ApiId: !Ref Shop, Method: post, Path: /orders}}
      Policies: [{SQSSendMessagePolicy: {QueueName: !GetAtt Pending.QueueName}}]
  Pending: {Type: AWS::SQS::Queue}
  Store:
    Type: AWS::Serverless::Function
    Properties:
      Events:
        Next: {Type: SQS, Properties: {Queue: !GetAtt Pending.Arn}}
      Policies: [{DynamoDBWritePolicy: {TableName: !Ref Orders}}]
  Orders: {Type: AWS::Serverless::SimpleTable}
