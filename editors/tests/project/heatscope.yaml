deployments:
  production:
    root: shop.yaml
    environments: [environments/production.yaml]
