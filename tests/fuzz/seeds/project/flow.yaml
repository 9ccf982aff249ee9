deployments: {a: &base {root: main.yaml, dialect: aws}, é: *base}
ignore: []
