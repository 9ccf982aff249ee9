deployments:
  staging:
    root: site.yaml
  production:
    root: site.yaml
    environments: [production.yaml]
