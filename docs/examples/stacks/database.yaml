Resources:
  Clients:
    Type: AWS::EC2::SecurityGroup
    Properties: {GroupDescription: May use the database, VpcId: !ImportValue network-Vpc}
Outputs:
  Clients: {Value: !Ref Clients, Export: {Name: database-Clients}}
