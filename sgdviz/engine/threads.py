"""Keeping BLAS to one thread while sgdviz computes.

The matrices are too small to gain from more, and threads that wait for a busy core make a network
train several times more slowly.
"""

from contextlib import AbstractContextManager, nullcontext

from threadpoolctl import ThreadpoolController


class Blas:
    """The BLAS libraries that are loaded at the moment that this is made."""

    def __init__(self) -> None:
        self._pools = ThreadpoolController().select(user_api="blas")

    def one_thread(self) -> AbstractContextManager[object]:
        """Holds for the whole process, until the context ends."""
        if all(pool.num_threads == 1 for pool in self._pools.lib_controllers):
            return nullcontext()  # which is much quicker
        return self._pools.limit(limits=1)
