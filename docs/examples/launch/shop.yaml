heat_template_version: 2021-04-16
description: A database and a web server

parameters:
  flavor: {type: string, default: m1.huge}

resources:
  network:
    type: OS::Neutron::Net
  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: network}
      cidr: 10.0.0.0/24
  uploads:
    type: OS::Cinder::Volume
    properties: {size: 100}
  database:
    type: OS::Trove::Instance
    properties:
      flavor: m1.small
      size: 20
      networks: [{network: {get_attr: [subnet, network_id]}}]
  web:
    type: web.yaml
    depends_on: database
    properties:
      flavor: {get_param: flavor}
      network: {get_attr: [subnet, network_id]}
  address:
    type: OS::Neutron::FloatingIP
    properties:
      floating_network: public
      port_id: {get_attr: [web, port]}
