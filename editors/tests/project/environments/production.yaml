resource_registry:
  Shop::Server: ../parts/server.yaml
parameters:
  stage: production
