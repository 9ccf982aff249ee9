heat_template_version: 2021-04-16

parameters:
  flavor: {type: string}
  network: {type: string}

resources:
  port:
    type: OS::Neutron::Port
    properties:
      network: {get_param: network}
  server:
    type: OS::Nova::Server
    properties:
      flavor: {get_param: flavor}
      image: debian-12
      networks: [{port: {get_resource: port}}]

outputs:
  port: {value: {get_resource: port}}
