heat_template_version: 2021-04-16

description: The database, with a replica if asked for.

parameters:
  subnet:
    type: string
  image:
    type: string
  flavor:
    type: string
    default: m1.medium
  replicated:
    type: boolean
    default: false

conditions:
  has_replica: {get_param: replicated}

resources:
  primary:
    type: OS::Nova::Server
    properties:
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - subnet: {get_param: subnet}

  replica:
    type: OS::Nova::Server
    condition: has_replica
    properties:
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - subnet: {get_param: subnet}
      metadata:
        follows: {get_attr: [primary, first_address]}

outputs:
  url:
    value:
      make_url:
        scheme: postgresql
        host: {get_attr: [primary, first_address]}
        path: /shop
