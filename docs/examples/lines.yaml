heat_template_version: 2021-04-16
description: One line of each kind
resources:
  network: {type: OS::Neutron::Net}
  subnet:
    type: OS::Neutron::Subnet
    properties: {network: {get_resource: network}, cidr: 10.0.0.0/24}
  port:
    type: OS::Neutron::Port
    properties: {network: {get_resource: network}}
  password: {type: OS::Heat::RandomString}
  logs: {type: OS::Swift::Container}
  server:
    type: OS::Nova::Server
    depends_on: logs
    properties:
      image: debian-12
      flavor: m1.small
      networks: [{port: {get_resource: port}}]
      admin_pass: {get_attr: [password, value]}
