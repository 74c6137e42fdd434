"""sgdviz computes with one BLAS thread, and gives the caller's own number back."""

import gc
import sys
from types import SimpleNamespace

import pytest
from threadpoolctl import ThreadpoolController, threadpool_info, threadpool_limits

import sgdviz
from sgdviz.cli import main
from sgdviz.engine.run import Run
from sgdviz.problems import compiled
from sgdviz.problems.training import Trainer


def threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def two_threads():
    sgdviz.run("minerals", 1)  # loads the compiled engine's BLAS too
    with threadpool_limits(2, "blas"):
        if threads() != {2}:
            pytest.skip("this BLAS has no threads to set")
        yield


def watch(monkeypatch, owner, name):
    seen, method = set(), getattr(owner, name)
    pools = ThreadpoolController().select(user_api="blas").lib_controllers  # slow to find

    def watched(*given):
        seen.update(pool.num_threads for pool in pools)
        return method(*given)

    monkeypatch.setattr(owner, name, watched)
    return seen


@pytest.mark.parametrize(
    "words", [None, ["run", "lms", "--steps", "3"], ["check", "backprop"]], ids=str
)
def test_runs_with_no_window(monkeypatch, words):
    seen = watch(monkeypatch, Run, "pursue")
    main(words) if words else sgdviz.run("lms", 3)
    assert (seen, threads()) == ({1}, {2})


@pytest.mark.skipif(not compiled.installed(), reason="needs Numba")
def test_the_compiled_engine_limits_the_library_that_it_loads_late(monkeypatch):
    seen = watch(monkeypatch, Trainer, "_train_compiled")
    sgdviz.catalog.start(sgdviz.catalog.ENTRIES["minerals"].scene()).run_to(3)
    assert (seen, threads()) == ({1}, {2})


def test_the_window_holds_the_limit_until_it_closes(qapp):
    window = sgdviz.show("lms", runs=7)
    while_open = threads()
    window.close()
    window.deleteLater()
    assert (while_open, threads()) == ({1}, {2})


@pytest.mark.parametrize("first", [0, 1])
def test_two_windows_hold_the_interpreter_until_both_have_closed(qapp, first):
    def state():
        return threads(), gc.isenabled(), sys.getswitchinterval()

    before = state()
    windows = [sgdviz.show("lms", runs=7) for _ in range(2)]
    held, seen = state(), []
    for window in (windows[first], windows[1 - first]):
        window.close()
        window.deleteLater()
        seen.append(state())
    assert held[:2] == ({1}, False)
    assert seen == [held, before]


def test_a_notebooks_cells_get_the_interpreter_back(qapp, monkeypatch):
    hooks = {}
    events = SimpleNamespace(register=hooks.__setitem__, unregister=lambda name, _: hooks.pop(name))
    ipython = SimpleNamespace(get_ipython=lambda: SimpleNamespace(events=events))
    monkeypatch.setitem(sys.modules, "IPython", ipython)
    window = sgdviz.show("lms", runs=7)
    seen = [(threads(), gc.isenabled())]
    for happen in (hooks["post_run_cell"], hooks["pre_run_cell"], qapp.processEvents, window.close):
        happen()
        seen.append((threads(), gc.isenabled()))
    window.deleteLater()
    free, held = ({2}, True), ({1}, False)
    assert seen == [free, held, free, held, free]
    assert not hooks
