heat_template_version: 2021-04-16

description: A cache for pages and sessions.

parameters:
  subnet:
    type: string
  image:
    type: string

resources:
  server:
    type: OS::Nova::Server
    properties:
      image: {get_param: image}
      flavor: m1.small
      networks:
        - subnet: {get_param: subnet}
