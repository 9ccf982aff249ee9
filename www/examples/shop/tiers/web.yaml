heat_template_version: 2021-04-16

description: One web server.

parameters:
  name:
    type: string
  subnet:
    type: string
  database_url:
    type: string
  image:
    type: string
  flavor:
    type: string
    default: m1.small

resources:
  install:
    type: OS::Heat::SoftwareConfig
    properties:
      config:
        str_replace:
          template: {get_file: ../scripts/install.sh}
          params:
            DATABASE_URL: {get_param: database_url}

  server:
    type: OS::Nova::Server
    properties:
      name: {get_param: name}
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - subnet: {get_param: subnet}
      user_data_format: RAW
      user_data: {get_resource: install}

outputs:
  address:
    value: {get_attr: [server, first_address]}
