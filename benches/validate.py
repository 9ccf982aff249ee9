"""Validates templates with AWS's cloudformation-validate: validate.py ENGINE TEMPLATE...

The package has no command of its own, so this is the least that one would do. It prints each problem.
"""

import sys

import cloudformation_validate as aws


def main() -> None:
    engine = getattr(aws, sys.argv[1])()
    config = aws.ValidateConfig(detail_level=aws.DetailLevel.STANDARD)
    for path in sys.argv[2:]:
        try:
            for problem in engine.validate_template(path, config).diagnostics:
                print(path, problem.rule_id, problem.message)
        except aws.ValidationError as error:
            print(path, error)


if __name__ == "__main__":
    main()
