heat_template_version: 2021-04-16

description: >
  A shop made of nested stacks. In the Project tab, add
  environments/production.yaml to get a cache and more web servers.

parameters:
  web_count:
    type: number
    default: 1
    constraints:
      - range: {min: 1, max: 50}
  domain:
    type: string
    default: shop.test

resources:
  network:
    type: OS::Neutron::Net

  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: network}
      cidr: 10.30.0.0/24

  database:
    type: Shop::Database
    properties:
      subnet: {get_resource: subnet}

  cache:
    type: Shop::Cache
    properties:
      subnet: {get_resource: subnet}

  web:
    type: OS::Heat::ResourceGroup
    depends_on: cache
    properties:
      count: {get_param: web_count}
      resource_def:
        type: tiers/web.yaml
        properties:
          name: {list_join: [., [web-%index%, {get_param: domain}]]}
          subnet: {get_resource: subnet}
          database_url: {get_attr: [database, url]}

outputs:
  web_addresses:
    value: {get_attr: [web, address]}
