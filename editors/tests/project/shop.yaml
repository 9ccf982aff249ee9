heat_template_version: wallaby

parameters:
  stage: {type: string, default: test}

conditions:
  is_live: {equals: [{get_param: stage}, production]}

resources:
  network:
    type: OS::Neutron::Net

  web:
    type: Shop::Server
    properties:
      network: {get_resource: network}
      machine_size: {if: [is_live, m1.large, m1.small]}

  backups:
    type: OS::Swift::Container
    condition: is_live
    depends_on: web

outputs:
  address:
    value: {get_attr: [web, address]}
