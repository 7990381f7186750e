"""Learn an object's landmarks from a few dozen pictures, and fit them in real time on a CPU.

Points are ``(x, y)``, 0-based, with the centre of the top-left pixel at ``(0, 0)``.
"""

import lazy_loader

from shapefit import _core  # noqa: F401  (a broken build should fail here, not at its first use)

__version__ = "0.1.0.dev0"

# Each name in __init__.pyi is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
