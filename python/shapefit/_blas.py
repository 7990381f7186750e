"""Keeps NumPy's and SciPy's own threads out of training."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


class _SharedLimit:
    """The limit holds for the process. Of trainings that overlap, the last one to end lifts it."""

    def __init__(self) -> None:
        self._lock, self._limit, self._users = threading.Lock(), ExitStack(), 0

    @contextmanager
    def __call__(self) -> Iterator[None]:
        import scipy.linalg  # noqa: F401  (its BLAS must be loaded before it can be limited)
        from threadpoolctl import threadpool_limits

        with self._lock:
            if self._users == 0:
                self._limit.enter_context(threadpool_limits(1, user_api="blas"))
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if self._users == 0:
                    self._limit.close()


# Our threads share out the work. BLAS's would only compete, and change the rounding.
single_threaded_blas = _SharedLimit()
