parameters:
  workers: 4
  backups: true
parameter_defaults:
  flavor: m1.medium
