heat_template_version: 2021-04-16
parameters:
  flavor: {type: string, default: m1.small}
resources:
  server:
    type: OS::Nova::Server
    properties:
      image: debian-12
      flavor: {get_param: flavour}
      networks: [{network: private}]
