heat_template_version: 2021-04-16
description: Eight nodes, each with a port and a volume, and the servers that manage them
resources:
  network: {type: OS::Neutron::Net}
  subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network}, cidr: 10.0.0.0/24}}
  firewall: {type: OS::Neutron::SecurityGroup}
  key: {type: OS::Nova::KeyPair, properties: {name: cluster}}

  manager_port:
    type: OS::Neutron::Port
    properties: {network: {get_resource: network}, security_groups: [{get_resource: firewall}]}
  manager:
    type: OS::Nova::Server
    properties: {image: debian-12, flavor: m1.large, key_name: {get_resource: key}, networks: [{port: {get_resource: manager_port}}]}
  manager_disk: {type: OS::Cinder::Volume, properties: {size: 100}}
  manager_mount:
    type: OS::Cinder::VolumeAttachment
    properties: {instance_uuid: {get_resource: manager}, volume_id: {get_resource: manager_disk}}

  node1_port:
    type: OS::Neutron::Port
    properties: {network: {get_resource: network}, security_groups: [{get_resource: firewall}]}
  node1:
    type: OS::Nova::Server
    depends_on: manager
    properties: {image: debian-12, flavor: m1.large, key_name: {get_resource: key}, networks: [{port: {get_resource: node1_port}}]}
  node1_disk: {type: OS::Cinder::Volume, properties: {size: 100}}
  node1_mount:
    type: OS::Cinder::VolumeAttachment
    properties: {instance_uuid: {get_resource: node1}, volume_id: {get_resource: node1_disk}}

  node2_port:
    type: OS::Neutron::Port
    properties: {network: {get_resource: network}, security_groups: [{get_resource: firewall}]}
  node2:
    type: OS::Nova::Server
    depends_on: manager
    properties: {image: debian-12, flavor: m1.large, key_name: {get_resource: key}, networks: [{port: {get_resource: node2_port}}]}
  node2_disk: {type: OS::Cinder::Volume, properties: {size: 100}}
  node2_mount:
    type: OS::Cinder::VolumeAttachment
    properties: {instance_uuid: {get_resource: node2}, volume_id: {get_resource: node2_disk}}

  node3_port:
    type: OS::Neutron::Port
    properties: {network: {get_resource: network}, security_groups: [{get_resource: firewall}]}
  node3:
    type: OS::Nova::Server
    depends_on: manager
    properties: {image: debian-12, flavor: m1.large, key_name: {get_resource: key}, networks: [{port: {get_resource: node3_port}}]}
  node3_disk: {type: OS::Cinder::Volume, properties: {size: 100}}
  node3_mount:
    type: OS::Cinder::VolumeAttachment
    properties: {instance_uuid: {get_resource: node3}, volume_id: {get_resource: node3_disk}}

  node4_port:
    type: OS::Neutron::Port
    properties: {network: {get_resource: network}, security_groups: [{get_resource: firewall}]}
  node4:
    type: OS::Nova::Server
    depends_on: manager
    properties: {image: debian-12, flavor: m1.large, key_name: {get_resource: key}, networks: [{port: {get_resource: node4_port}}]}
  node4_disk: {type: OS::Cinder::Volume, properties: {size: 100}}
  node4_mount:
    type: OS::Cinder::VolumeAttachment
    properties: {instance_uuid: {get_resource: node4}, volume_id: {get_resource: node4_disk}}

  node5_port:
    type: OS::Neutron::Port
    properties: {network: {get_resource: network}, security_groups: [{get_resource: firewall}]}
  node5:
    type: OS::Nova::Server
    depends_on: manager
    properties: {image: debian-12, flavor: m1.large, key_name: {get_resource: key}, networks: [{port: {get_resource: node5_port}}]}
  node5_disk: {type: OS::Cinder::Volume, properties: {size: 100}}
  node5_mount:
    type: OS::Cinder::VolumeAttachment
    properties: {instance_uuid: {get_resource: node5}, volume_id: {get_resource: node5_disk}}

  node6_port:
    type: OS::Neutron::Port
    properties: {network: {get_resource: network}, security_groups: [{get_resource: firewall}]}
  node6:
    type: OS::Nova::Server
    depends_on: manager
    properties: {image: debian-12, flavor: m1.large, key_name: {get_resource: key}, networks: [{port: {get_resource: node6_port}}]}
  node6_disk: {type: OS::Cinder::Volume, properties: {size: 100}}
  node6_mount:
    type: OS::Cinder::VolumeAttachment
    properties: {instance_uuid: {get_resource: node6}, volume_id: {get_resource: node6_disk}}

  node7_port:
    type: OS::Neutron::Port
    properties: {network: {get_resource: network}, security_groups: [{get_resource: firewall}]}
  node7:
    type: OS::Nova::Server
    depends_on: manager
    properties: {image: debian-12, flavor: m1.large, key_name: {get_resource: key}, networks: [{port: {get_resource: node7_port}}]}
  node7_disk: {type: OS::Cinder::Volume, properties: {size: 100}}
  node7_mount:
    type: OS::Cinder::VolumeAttachment
    properties: {instance_uuid: {get_resource: node7}, volume_id: {get_resource: node7_disk}}

  node8_port:
    type: OS::Neutron::Port
    properties: {network: {get_resource: network}, security_groups: [{get_resource: firewall}]}
  node8:
    type: OS::Nova::Server
    depends_on: manager
    properties: {image: debian-12, flavor: m1.large, key_name: {get_resource: key}, networks: [{port: {get_resource: node8_port}}]}
  node8_disk: {type: OS::Cinder::Volume, properties: {size: 100}}
  node8_mount:
    type: OS::Cinder::VolumeAttachment
    properties: {instance_uuid: {get_resource: node8}, volume_id: {get_resource: node8_disk}}

  monitor_port:
    type: OS::Neutron::Port
    properties: {network: {get_resource: network}, security_groups: [{get_resource: firewall}]}
  monitor:
    type: OS::Nova::Server
    depends_on: [node1, node2, node3, node4, node5, node6, node7, node8]
    properties: {image: debian-12, flavor: m1.large, key_name: {get_resource: key}, networks: [{port: {get_resource: monitor_port}}]}
  monitor_disk: {type: OS::Cinder::Volume, properties: {size: 100}}
  monitor_mount:
    type: OS::Cinder::VolumeAttachment
    properties: {instance_uuid: {get_resource: monitor}, volume_id: {get_resource: monitor_disk}}
