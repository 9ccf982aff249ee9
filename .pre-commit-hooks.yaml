- id: heatscope
  name: heatscope check
  description: Check the Heat and CloudFormation deployments that the changed files belong to.
  entry: heatscope check
  language: rust
  files: '(\.(ya?ml|json|template|env|hot|j2)|(^|/)samconfig[^/]*\.toml)$'
  # One run for all the files, so that no deployment is checked twice.
  require_serial: true

- id: heatscope-docs
  name: heatscope docs
  description: Keep a template's reference current. Give it `args`, such as [site.yaml, --into, README.md].
  entry: heatscope docs
  language: rust
  files: '\.(ya?ml|json|template|env|hot|j2|md)$'
  pass_filenames: false
