"""Keeps NumPy's and SciPy's own threads out of training."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

# The limit holds for the process, and threadpoolctl lets only the thread that set it lift it. So of
# trainings that overlap, the first alone does both.
_IS_LIMITED = threading.Lock()


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Our threads share out the work. BLAS's would only compete, and change the rounding."""
    import scipy.linalg  # noqa: F401  (its BLAS must be loaded before it can be limited)
    from threadpoolctl import threadpool_limits

    with ExitStack() as stack:
        if _IS_LIMITED.acquire(blocking=False):
            stack.callback(_IS_LIMITED.release)
            stack.enter_context(threadpool_limits(1, user_api="blas"))
        yield
