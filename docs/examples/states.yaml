heat_template_version: 2021-04-16
description: One card in each state. It has a cycle on purpose
parameters:
  backups: {type: boolean, default: false}
  public: {type: boolean}
conditions:
  keeps_backups: {get_param: backups}
  is_public: {get_param: public}
resources:
  enabled: {type: OS::Neutron::Net}
  disabled: {type: OS::Cinder::Volume, condition: keeps_backups, depends_on: enabled, properties: {size: 10}}
  undecided:
    type: OS::Neutron::FloatingIP
    condition: is_public
    properties: {floating_network: {get_resource: enabled}}
  chicken: {type: OS::Heat::RandomString, depends_on: [enabled, egg]}
  egg: {type: OS::Heat::RandomString, depends_on: chicken}
