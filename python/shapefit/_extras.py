"""Libraries that only some users install."""

from importlib import import_module
from typing import Any


def extra(module: str, name: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f'this needs {module.partition(".")[0]}, which shapefit\'s extra "{name}" installs: '
            f'pip install ".[{name}]" in a clone'
        ) from error
