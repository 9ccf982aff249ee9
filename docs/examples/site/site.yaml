heat_template_version: 2021-04-16
description: A pool of web servers and their database

parameters:
  workers: {type: number, default: 2, description: How many web servers there are}
  range: {type: string, default: 10.0.1.0/24, description: The subnet's addresses}
  backups: {type: boolean, default: false, description: Whether the database gets a second volume}
  db_password: {type: string, hidden: true}

conditions:
  keeps_backups: {get_param: backups}

resources:
  network:
    type: OS::Neutron::Net
  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: network}
      cidr: {get_param: range}
  database:
    type: OS::Nova::Server
    properties:
      image: debian-12
      flavor: m1.large
      networks: [{subnet: {get_resource: subnet}}]
      user_data:
        list_join: ["", ["setup-db --password=", {get_param: db_password}]]
  backup:
    type: OS::Cinder::Volume
    condition: keeps_backups
    properties: {size: 500}
  backup_mount:
    type: OS::Cinder::VolumeAttachment
    condition: keeps_backups
    properties:
      instance_uuid: {get_resource: database}
      volume_id: {get_resource: backup}
  web:
    type: OS::Heat::ResourceGroup
    properties:
      count: {get_param: workers}
      resource_def:
        type: web.yaml
        properties:
          subnet: {get_resource: subnet}
          database: {get_attr: [database, first_address]}
