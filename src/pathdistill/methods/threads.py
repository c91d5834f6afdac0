"""Use of the machine's cores. Blocks are fixed, so the number of threads changes no result."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
U = TypeVar("U")

_MOST_THREADS = 8


def in_threads(work: Callable[[T], U], blocks: Iterable[T]) -> Iterator[U]:
    """Work through independent blocks, yielding the results in order. Calls must not nest."""
    with SINGLE_BLAS.held():
        yield from _pool(os.getpid()).map(work, blocks)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Kept, as new threads start with cold memory. A forked process needs its own."""
    return ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))


class _SingleBlas:
    """Keeps BLAS to one thread while anyone holds it.

    BLAS's own threads spin as they wait for each other, which on a busy machine makes many small
    products ten times slower. Their number also shows in a product's last digits.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limit = ExitStack()

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            if not self._holders:
                self._limit.enter_context(_controller().limit(limits=1, user_api="blas"))
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._limit.close()


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


SINGLE_BLAS = _SingleBlas()
