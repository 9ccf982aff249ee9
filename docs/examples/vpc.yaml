Description: A load balancer, web servers and a database, across two zones
Resources:
  Shop: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}
  Internet: {Type: AWS::EC2::InternetGateway}
  Attachment: {Type: AWS::EC2::VPCGatewayAttachment, Properties: {VpcId: !Ref Shop, InternetGatewayId: !Ref Internet}}
  PublicA: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Shop, CidrBlock: 10.0.0.0/24, AvailabilityZone: eu-west-1a}}
  PublicB: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Shop, CidrBlock: 10.0.1.0/24, AvailabilityZone: eu-west-1b}}
  PrivateA: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Shop, CidrBlock: 10.0.2.0/24, AvailabilityZone: eu-west-1a}}
  PrivateB: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Shop, CidrBlock: 10.0.3.0/24, AvailabilityZone: eu-west-1b}}
  Routes: {Type: AWS::EC2::RouteTable, Properties: {VpcId: !Ref Shop}}
  WayOut:
    Type: AWS::EC2::Route
    Properties: {RouteTableId: !Ref Routes, DestinationCidrBlock: 0.0.0.0/0, GatewayId: !Ref Internet}
  RoutesA: {Type: AWS::EC2::SubnetRouteTableAssociation, Properties: {RouteTableId: !Ref Routes, SubnetId: !Ref PublicA}}
  RoutesB: {Type: AWS::EC2::SubnetRouteTableAssociation, Properties: {RouteTableId: !Ref Routes, SubnetId: !Ref PublicB}}
  Open:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: The web
      VpcId: !Ref Shop
      SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 80, ToPort: 80, CidrIp: 0.0.0.0/0}]
  Front:
    Type: AWS::ElasticLoadBalancingV2::LoadBalancer
    Properties: {Subnets: [!Ref PublicA, !Ref PublicB], SecurityGroups: [!Ref Open]}
  Listener:
    Type: AWS::ElasticLoadBalancingV2::Listener
    Properties:
      LoadBalancerArn: !Ref Front
      Protocol: HTTP
      Port: 80
      DefaultActions: [{Type: forward, TargetGroupArn: !Ref Targets}]
  Targets: {Type: AWS::ElasticLoadBalancingV2::TargetGroup, Properties: {VpcId: !Ref Shop, Protocol: HTTP, Port: 8080}}
  WebGroup: {Type: AWS::EC2::SecurityGroup, Properties: {GroupDescription: Web servers, VpcId: !Ref Shop}}
  Launch:
    Type: AWS::EC2::LaunchTemplate
    Properties: {LaunchTemplateData: {InstanceType: t3.small, SecurityGroupIds: [!Ref WebGroup]}}
  Web:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties:
      MinSize: "2"
      MaxSize: "6"
      LaunchTemplate: {LaunchTemplateId: !Ref Launch, Version: !GetAtt Launch.LatestVersionNumber}
      VPCZoneIdentifier: [!Ref PrivateA, !Ref PrivateB]
      TargetGroupARNs: [!Ref Targets]
  OrdersGroup:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: The database
      VpcId: !Ref Shop
      SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, SourceSecurityGroupId: !Ref WebGroup}]
  OrdersSubnets:
    Type: AWS::RDS::DBSubnetGroup
    Properties: {DBSubnetGroupDescription: Private, SubnetIds: [!Ref PrivateA, !Ref PrivateB]}
  Orders:
    Type: AWS::RDS::DBInstance
    Properties:
      Engine: postgres
      DBInstanceClass: db.t4g.medium
      DBSubnetGroupName: !Ref OrdersSubnets
      VPCSecurityGroups: [!Ref OrdersGroup]
