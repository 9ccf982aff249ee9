AWSTemplateFormatVersion: '2010-09-09'

Description: >
  A wiki in CloudFormation style. It has an OS:: type, so Heat's rules apply.

Parameters:
  Size:
    Type: String
    Description: Chooses the flavor and the disk from the Sizes mapping.
    Default: team
    AllowedValues: [trial, team, company]
  KeyName:
    Type: String
    Description: An SSH key pair. Leave it empty to keep port 22 shut.
    Default: ''
  AdminPassword:
    Type: String
    NoEcho: true
    MinLength: 12

Mappings:
  Sizes:
    trial: {Flavor: m1.tiny, Disk: '1'}
    team: {Flavor: m1.small, Disk: '20'}
    company: {Flavor: m1.large, Disk: '200'}

Conditions:
  KeepsPages:
    Fn::Not:
      - Fn::Equals: [{Ref: Size}, trial]
  AllowsLogin:
    Fn::Not:
      - Fn::Equals: [{Ref: KeyName}, '']

Resources:
  Firewall:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: The wiki's open ports
      SecurityGroupIngress:
        Fn::If:
          - AllowsLogin
          - - {IpProtocol: tcp, FromPort: '443', ToPort: '443', CidrIp: 0.0.0.0/0}
            - {IpProtocol: tcp, FromPort: '22', ToPort: '22', CidrIp: 10.0.0.0/8}
          - - {IpProtocol: tcp, FromPort: '443', ToPort: '443', CidrIp: 0.0.0.0/0}

  SessionKey:
    Type: OS::Heat::RandomString

  ReadyHandle:
    Type: AWS::CloudFormation::WaitConditionHandle

  Wiki:
    Type: AWS::EC2::Instance
    Properties:
      ImageId: debian-12
      InstanceType: {'Fn::FindInMap': [Sizes, {Ref: Size}, Flavor]}
      KeyName: {Ref: KeyName}
      SecurityGroups: [{Ref: Firewall}]
      UserData:
        Fn::Base64:
          Fn::Join:
            - ' '
            - - install-wiki
              - {Ref: AdminPassword}
              - {'Fn::GetAtt': [SessionKey, value]}
              - '&& cfn-signal'
              - {Ref: ReadyHandle}

  Ready:
    Type: AWS::CloudFormation::WaitCondition
    DependsOn: Wiki
    Properties:
      Handle: {Ref: ReadyHandle}
      Timeout: 600

  Pages:
    Type: AWS::EC2::Volume
    Condition: KeepsPages
    Properties:
      Size: {'Fn::FindInMap': [Sizes, {Ref: Size}, Disk]}
      AvailabilityZone: {'Fn::GetAtt': [Wiki, AvailabilityZone]}

  PagesAttachment:
    Type: AWS::EC2::VolumeAttachment
    Condition: KeepsPages
    Properties:
      InstanceId: {Ref: Wiki}
      VolumeId: {Ref: Pages}
      Device: /dev/vdb

  Address:
    Type: AWS::EC2::EIP
    DependsOn: Ready
    Properties:
      InstanceId: {Ref: Wiki}

Outputs:
  Url:
    Value: {'Fn::Join': ['', ['https://', {Ref: Address}, /wiki]]}
