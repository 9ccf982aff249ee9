heat_template_version: wallaby

parameters:
  network: {type: string}
  machine_size: {type: string}

resources:
  port:
    type: OS::Neutron::Port
    properties:
      network: {get_param: network}

  server:
    type: OS::Nova::Server
    properties:
      image: debian
      flavor: {get_param: machine_size}
      networks: [{port: {get_resource: port}}]

outputs:
  address:
    value: {get_attr: [port, fixed_ips, 0, ip_address]}
