AWSTemplateFormatVersion: '2010-09-09'

Description: Makes a thumbnail of each picture named on a queue.

Parameters:
  Stage:
    Type: String
    Default: test
    AllowedValues: [test, live]
  AlarmEmail:
    Type: String
    Description: In the live stage, who hears of failed jobs.
    Default: ''
  MemorySize:
    Type: Number
    Default: 512
    MinValue: 128
    MaxValue: 4096

Conditions:
  IsLive: !Equals [!Ref Stage, live]
  HasEmail: !Not [!Equals [!Ref AlarmEmail, '']]
  SendsAlarms: !And [!Condition IsLive, !Condition HasEmail]

Resources:
  Pictures:
    Type: AWS::S3::Bucket
    Properties:
      BucketName: !Sub pictures-${Stage}-${AWS::Region}

  FailedJobs:
    Type: AWS::SQS::Queue
    Condition: IsLive

  Jobs:
    Type: AWS::SQS::Queue
    Properties:
      RedrivePolicy: !If
        - IsLive
        - deadLetterTargetArn: !GetAtt FailedJobs.Arn
          maxReceiveCount: 3
        - !Ref AWS::NoValue

  WorkerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: '2012-10-17'
        Statement:
          - Effect: Allow
            Principal: {Service: lambda.amazonaws.com}
            Action: sts:AssumeRole
      Policies:
        - PolicyName: thumbnails
          PolicyDocument:
            Version: '2012-10-17'
            Statement:
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource: !Sub ${Pictures.Arn}/*
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: !GetAtt Jobs.Arn

  Worker:
    Type: AWS::Lambda::Function
    Properties:
      Role: !GetAtt WorkerRole.Arn
      Runtime: python3.13
      Handler: thumbnails.handle
      MemorySize: !Ref MemorySize
      Code: {S3Bucket: example-builds, S3Key: thumbnails.zip}
      Environment:
        Variables:
          BUCKET: !Ref Pictures

  Trigger:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt Jobs.Arn
      FunctionName: !Ref Worker

  AlarmTopic:
    Type: AWS::SNS::Topic
    Condition: SendsAlarms
    Properties:
      Subscription:
        - {Protocol: email, Endpoint: !Ref AlarmEmail}

  FailureAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: SendsAlarms
    Properties:
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions:
        - {Name: QueueName, Value: !GetAtt FailedJobs.QueueName}
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      AlarmActions: [!Ref AlarmTopic]

Outputs:
  QueueUrl:
    Value: !Ref Jobs
    Export:
      Name: !Sub ${AWS::StackName}-jobs
