resource_registry:
  Shop::Cache: ../tiers/cache.yaml

parameters:
  web_count: 6
  domain: shop.example.org

parameter_defaults:
  flavor: m1.large
  replicated: true
