"""Times the Heat engine and cfn-lint, in this process, from a template's text to its dependency graph.

Reads a JSON list of {"text", "isAws"}, and prints for each its best processor time in milliseconds, or null if it is refused.
"""

import json
import logging
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

warnings.simplefilter("ignore")
logging.disable(logging.CRITICAL)

from cfnlint.decode.decode import decode_str
from cfnlint.template import Template as AwsTemplate
from heat.common import context, template_format
from heat.engine import environment, resources, stack, template
from heat.engine.resources.openstack.heat.none_resource import NoneResource
from oslo_config import cfg

SECONDS_EACH = 0.15


def prepare_heat() -> Any:
    """Lifts the size limit, and makes every type an inert one, so that no plug-in asks for a cloud or a database."""
    cfg.CONF([], project="heat", default_config_files=[])
    cfg.CONF.set_override("max_template_size", 1 << 28)
    resources.initialise()
    environment.ResourceRegistry.get_class_to_instantiate = lambda *_, **__: NoneResource
    stack.Stack.db_resource_get = lambda *_: None
    return context.RequestContext.from_dict({"project_id": "bench", "username": "bench", "is_admin": False})


def heat_graph(request: Any, text: str) -> object:
    built = stack.Stack(request, "bench", template.Template(template_format.parse(text)))
    return [list(resource.t.dependencies(built)) for resource in built.resources.values()]


def cfn_lint_graph(text: str) -> object:
    parsed, _ = decode_str(text)
    return AwsTemplate(None, parsed).graph.graph


def best_milliseconds(run: Callable[[], object]) -> float | None:
    times: list[float] = []
    while len(times) < 3 or sum(times) < SECONDS_EACH:
        start = time.process_time()
        try:
            run()
        except Exception:
            return None
        times.append(time.process_time() - start)
    return min(times) * 1000


def main() -> None:
    request = prepare_heat()

    def measure(text: str, is_aws: bool) -> float | None:
        return best_milliseconds(lambda: cfn_lint_graph(text) if is_aws else heat_graph(request, text))

    json.dump([measure(job["text"], job["isAws"]) for job in json.load(sys.stdin)], sys.stdout)


if __name__ == "__main__":
    main()
