# Ours
deployments:
  test:
    root: main.yaml
    environments: [env.yaml, ../other.yaml]
    values: {size: 1.10, zones: [a, b], key: 'x y'}  # small

  prod:
    # The real one
    root: ./main.yaml
    roles: roles_data.yaml
    networks: network_data.yaml
    dialect: heat
    config_env: default
    values:
      size: 3
      note: |
        two
        lines
ignore:
- codes: [cycle, unused-parameter]
- paths: [old/, '**/draft-*.yaml']
