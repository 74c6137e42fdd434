"""Getting hold of the compiled kernel without ever making the window wait.

A thread imports Numba and loads the kernel from Numba's cache. If it is not there yet, a child
process compiles it, because compiling holds the interpreter lock for seconds.
"""

import atexit
import logging
import os
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from threading import Event, Lock, Thread
from types import ModuleType
from typing import Any

from platformdirs import user_cache_dir

from sgdviz.engine.report import Verdict
from sgdviz.engine.study import Study
from sgdviz.engine.threads import Blas

LOG = logging.getLogger("sgdviz")
COMPILE = "from sgdviz.problems import kernel; kernel.train.compile(kernel.SIGNATURE)"
LOADING = Verdict(
    "waiting",
    "Loading the compiled engine…",
    "The very first time, it has to be compiled. After that it loads in a moment.",
)


@cache
def installed() -> bool:
    return find_spec("numba") is not None


@cache
def blas() -> Blas:
    """Ask only once the kernel is loaded, as it brings SciPy's BLAS in beside NumPy's."""
    return Blas()


class NotCached(Exception):
    """The kernel would have to be compiled."""


def _find_room_for_cache(usual: Path) -> None:
    """Point Numba elsewhere if the usual folder is read-only: on Windows it would try for ever."""
    probe = usual / f"{os.urandom(6).hex()}.probe"
    try:
        usual.mkdir(exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError:
        os.environ.setdefault("NUMBA_CACHE_DIR", user_cache_dir("sgdviz", appauthor=False))


def _from_cache(module: str, name: str) -> ModuleType:
    _find_room_for_cache(Path(__file__).with_name("__pycache__"))
    from numba.core import config, event

    config.reload_config()  # the user's own program may have imported Numba already
    kernel = import_module(f"sgdviz.problems.{module}")
    function = getattr(kernel, name)

    class Refusal(event.Listener):
        """Numba announces a compilation only after it has looked in its cache."""

        def on_start(self, announcement: Any) -> None:
            if announcement.data["dispatcher"] is function:
                raise NotCached("the kernel is not in Numba's cache")

        def on_end(self, announcement: Any) -> None:
            pass

    with event.install_listener("numba:compile", Refusal()):
        function.compile(kernel.SIGNATURE)
    function.disable_compile()
    return kernel


class Loader:
    """When `study` is done, `kernel` is the module, or None if it cannot be had here."""

    def __init__(self, module: str = "kernel", function: str = "train") -> None:
        """The module lies beside this one, and gives the function's `SIGNATURE`."""
        self._module = module
        self._function = function
        self.kernel: ModuleType | None = None
        self.study: Study[bool] = Study(self._wait)
        self._thread = Thread(target=self._load, name="sgdviz-kernel", daemon=True)
        self._leaving = Event()
        self._starting = Lock()

    def _start(self) -> None:
        with self._starting:
            if self._thread.ident is None:
                self._thread.start()
                atexit.register(self._leave)

    def prepare(self) -> None:
        """Begin now if the kernel has never been compiled, so that no one waits for it later."""
        cached = f"__pycache__/{self._module}.{self._function}-*.nbi"
        if installed() and not any(Path(__file__).parent.glob(cached)):
            self._start()

    def _wait(self) -> Iterator[bool | None]:
        self._start()
        while self._thread.is_alive():
            self._thread.join(0.002)
            yield None
        yield self.kernel is not None

    def _load(self) -> None:
        try:
            try:
                self.kernel = _from_cache(self._module, self._function)
            except NotCached:
                if self._compile_in_child():
                    self.kernel = _from_cache(self._module, self._function)
        except Exception as error:
            LOG.warning("The compiled engine is not available, so NumPy is used: %s", error)

    def _compile_in_child(self) -> bool:
        """False if this program ends first."""
        code = COMPILE.replace("kernel", self._module).replace("train", self._function)
        with subprocess.Popen(
            [sys.executable, "-P", "-c", code],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as child:
            while child.poll() is None:
                if self._leaving.wait(0.05):
                    child.kill()
                    return False
        return not self._leaving.is_set()

    def _leave(self) -> None:
        """Python must not be torn down under a thread that is inside LLVM."""
        self._leaving.set()
        self._thread.join()


LOADER = Loader()
