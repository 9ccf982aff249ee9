heat_template_version: 2021-04-16
description: Every role is installed before any is started
resources:
  install_api: {type: OS::Heat::SoftwareConfig}
  install_database: {type: OS::Heat::SoftwareConfig}
  install_queue: {type: OS::Heat::SoftwareConfig}
  install_worker: {type: OS::Heat::SoftwareConfig}
  start_api:
    type: OS::Heat::SoftwareConfig
    depends_on: &installed [install_api, install_database, install_queue, install_worker]
  start_database: {type: OS::Heat::SoftwareConfig, depends_on: *installed}
  start_queue: {type: OS::Heat::SoftwareConfig, depends_on: *installed}
  start_worker: {type: OS::Heat::SoftwareConfig, depends_on: *installed}
