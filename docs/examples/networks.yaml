heat_template_version: 2021-04-16
description: A web server behind a load balancer, and a database on networks of its own
parameters:
  external: {type: string, default: public}
resources:
  front: {type: OS::Neutron::Net}
  back: {type: OS::Neutron::Net}
  storage: {type: OS::Neutron::Net}
  front_subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: front}, cidr: 10.0.1.0/24}}
  back_subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: back}, cidr: 10.0.2.0/24}}
  storage_subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: storage}, cidr: 10.0.3.0/24}}
  router:
    type: OS::Neutron::Router
    properties: {external_gateway_info: {network: {get_param: external}}}
  interface:
    type: OS::Neutron::RouterInterface
    properties: {router: {get_resource: router}, subnet: {get_resource: front_subnet}}
  balancer:
    type: OS::Octavia::LoadBalancer
    properties: {vip_subnet: {get_resource: front_subnet}, vip_address: 10.0.1.5}
  listener:
    type: OS::Octavia::Listener
    properties: {loadbalancer: {get_resource: balancer}, protocol: HTTP, protocol_port: 80}
  pool:
    type: OS::Octavia::Pool
    properties: {listener: {get_resource: listener}, protocol: HTTP, lb_algorithm: ROUND_ROBIN}
  member:
    type: OS::Octavia::PoolMember
    properties: {pool: {get_resource: pool}, address: {get_attr: [web, first_address]}, protocol_port: 8080}
  web:
    type: OS::Nova::Server
    properties:
      flavor: m1.small
      image: debian-12
      networks: [{network: {get_resource: front}, fixed_ip: 10.0.1.10}, {network: {get_resource: back}, fixed_ip: 10.0.2.10}]
  database_port:
    type: OS::Neutron::Port
    properties: {network: {get_resource: back}, fixed_ips: [{ip_address: 10.0.2.20}]}
  storage_port:
    type: OS::Neutron::Port
    properties: {network: {get_resource: storage}, fixed_ips: [{ip_address: 10.0.3.20}]}
  trunk:
    type: OS::Neutron::Trunk
    properties:
      port: {get_resource: database_port}
      sub_ports: [{port: {get_resource: storage_port}, segmentation_type: vlan, segmentation_id: 30}]
  database:
    type: OS::Nova::Server
    properties: {flavor: m1.large, image: debian-12, networks: [{port: {get_resource: database_port}}]}
  data: {type: OS::Cinder::Volume, properties: {size: 200}}
  mount:
    type: OS::Cinder::VolumeAttachment
    properties: {volume_id: {get_resource: data}, instance_uuid: {get_resource: database}}
