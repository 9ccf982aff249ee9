heat_template_version: queens

description: >
  One storage node, in the manner of a TripleO role. Set BlockedServers to
  {"storage-0": 1} and open the Conditions view to see its deployments turn off.

parameter_groups:
  - label: Node
    parameters: [Hostname, BlockedServers, StorageImage, StorageFlavor, RootPassword]
  - label: Configuration
    parameters: [EnableTLS, TimeServers, ServiceNetworks, UpgradeToken]

parameters:
  Hostname:
    type: string
    default: storage-0
  BlockedServers:
    type: json
    description: Host names that map to 1 get no deployments.
    default: {}
  StorageImage:
    type: string
    default: node-full
  StorageFlavor:
    type: string
    default: baremetal
  RootPassword:
    type: string
    hidden: true
  EnableTLS:
    type: boolean
    default: false
  TimeServers:
    type: comma_delimited_list
    default: [0.time.example.org, 1.time.example.org]
  ServiceNetworks:
    type: json
    description: The network on which each service listens.
    default: {Replication: storage, Metrics: control}
  UpgradeToken:
    type: string
    description: Any new value upgrades the node's packages.
    default: ''

conditions:
  deployable:
    not:
      equals: [{get_param: [BlockedServers, {get_param: Hostname}]}, 1]
  needs_certificate:
    and: [deployable, {get_param: EnableTLS}]
  upgrading:
    and:
      - deployable
      - not: {equals: [{get_param: UpgradeToken}, '']}

resources:
  FirstBoot:
    type: OS::Heat::CloudConfig
    properties:
      cloud_config:
        hostname: {get_param: Hostname}
        password: {get_param: RootPassword}

  Node:
    type: OS::Nova::Server
    properties:
      name: {get_param: Hostname}
      image: {get_param: StorageImage}
      flavor: {get_param: StorageFlavor}
      networks: [{network: control}]
      user_data_format: SOFTWARE_CONFIG
      user_data: {get_resource: FirstBoot}

  StoragePort:
    type: OS::Neutron::Port
    properties:
      network: storage

  Addresses:
    type: OS::Heat::Value
    properties:
      value:
        control: {get_attr: [Node, networks, control, 0]}
        storage: {get_attr: [StoragePort, fixed_ips, 0, ip_address]}

  NetworkConfig:
    type: OS::Heat::StructuredConfig
    properties:
      group: network
      config:
        addresses: {get_attr: [Addresses, value]}

  NetworkDeployment:
    type: OS::Heat::StructuredDeployment
    properties:
      server: {get_resource: Node}
      config: {get_resource: NetworkConfig}
      actions: {if: [deployable, [CREATE], []]}

  ServiceConfig:
    type: OS::Heat::StructuredConfig
    properties:
      group: hiera
      config:
        time_servers: {get_param: TimeServers}
        scheme: {if: [needs_certificate, https, http]}
        replication_address:
          get_attr: [Addresses, value, {get_param: [ServiceNetworks, Replication]}]

  ServiceDeployment:
    type: OS::Heat::StructuredDeployment
    condition: deployable
    depends_on: [NetworkDeployment, CertificateDeployment]
    properties:
      server: {get_resource: Node}
      config: {get_resource: ServiceConfig}

  CertificateScript:
    type: OS::Heat::SoftwareConfig
    condition: needs_certificate
    properties:
      group: script
      config: {list_join: [' ', [request-certificate, {get_param: Hostname}]]}

  CertificateDeployment:
    type: OS::Heat::SoftwareDeployment
    condition: needs_certificate
    depends_on: NetworkDeployment
    properties:
      server: {get_resource: Node}
      config: {get_resource: CertificateScript}

  UpgradeScript:
    type: OS::Heat::SoftwareConfig
    properties:
      group: script
      inputs: [{name: token}]
      config: upgrade-packages

  UpgradeDeployment:
    type: OS::Heat::SoftwareDeployment
    condition: upgrading
    depends_on: ServiceDeployment
    properties:
      server: {get_resource: Node}
      config: {get_resource: UpgradeScript}
      input_values:
        token: {get_param: UpgradeToken}

outputs:
  metrics_address:
    value:
      get_attr: [Addresses, value, {get_param: [ServiceNetworks, Metrics]}]
  upgrade_log:
    condition: upgrading
    value: {get_attr: [UpgradeDeployment, deploy_stdout]}
