heat_template_version: 2021-04-16

description: >
  A web application and its database. Edit this text, paste
  your own template over it, or change a parameter below, and
  watch the picture follow.

parameters:
  stage:
    type: string
    description: Production keeps the database on a volume of its own.
    default: staging
    constraints:
      - allowed_values: [staging, production]
  public:
    type: boolean
    description: Whether the application gets a floating IP address.
    default: true
  volume_size:
    type: number
    description: Gigabytes for the database in production.
    default: 50
    constraints:
      - range: {min: 10, max: 500}
  flavor:
    type: string
    default: m1.small
  image:
    type: string
    default: debian-12
  open_ports:
    type: comma_delimited_list
    default: 80,443

conditions:
  is_production:
    equals: [{get_param: stage}, production]
  is_public: {get_param: public}

resources:
  network:
    type: OS::Neutron::Net

  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: network}
      cidr: 10.20.0.0/24

  firewall:
    type: OS::Neutron::SecurityGroup
    properties:
      rules:
        repeat:
          for_each:
            <%port%>: {get_param: open_ports}
          template:
            protocol: tcp
            port_range_min: <%port%>
            port_range_max: <%port%>

  db_password:
    type: OS::Heat::RandomString

  database:
    type: OS::Nova::Server
    properties:
      image: {get_param: image}
      flavor: {if: [is_production, m1.large, {get_param: flavor}]}
      admin_pass: {get_attr: [db_password, value]}
      networks:
        - subnet: {get_resource: subnet}

  db_volume:
    type: OS::Cinder::Volume
    condition: is_production
    properties:
      size: {get_param: volume_size}

  db_attachment:
    type: OS::Cinder::VolumeAttachment
    condition: is_production
    properties:
      instance_uuid: {get_resource: database}
      volume_id: {get_resource: db_volume}

  web_port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: network}
      fixed_ips:
        - subnet: {get_resource: subnet}
      security_groups:
        - {get_resource: firewall}

  web_server:
    type: OS::Nova::Server
    properties:
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - port: {get_resource: web_port}
      user_data:
        str_replace:
          template: |
            #!/bin/sh
            start-app --stage $STAGE --database $ADDRESS
          params:
            $STAGE: {get_param: stage}
            $ADDRESS: {get_attr: [database, first_address]}

  public_ip:
    type: OS::Neutron::FloatingIP
    condition: is_public
    properties:
      floating_network: public
      port_id: {get_resource: web_port}

outputs:
  url:
    description: Where the application answers.
    value:
      str_replace:
        template: https://$HOST/
        params:
          $HOST:
            if:
              - is_public
              - {get_attr: [public_ip, floating_ip_address]}
              - {get_attr: [web_server, first_address]}
