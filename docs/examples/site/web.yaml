heat_template_version: 2021-04-16
description: One web server

parameters:
  subnet: {type: string}
  database: {type: string}
  flavor: {type: string, default: m1.small}

resources:
  config:
    type: OS::Heat::SoftwareConfig
    properties:
      config: {list_join: [" ", [start-app --database, {get_param: database}]]}
  server:
    type: OS::Nova::Server
    properties:
      image: debian-12
      flavor: {get_param: flavor}
      networks: [{subnet: {get_param: subnet}}]
      user_data_format: RAW
      user_data: {get_resource: config}
