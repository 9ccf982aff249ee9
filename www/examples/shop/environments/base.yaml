resource_registry:
  Shop::Database: ../tiers/database.yaml
  Shop::Cache: OS::Heat::None

parameters:
  web_count: 2

# These reach every nested template that declares them.
parameter_defaults:
  image: debian-12
