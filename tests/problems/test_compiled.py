"""Loading the kernel. Each test needs an interpreter that has not loaded it yet."""

import os
import subprocess
import sys

import pytest

from sgdviz.problems import compiled

needs_numba = pytest.mark.skipif(not compiled.installed(), reason="needs the extra `fast`")

PRELUDE = """
import subprocess, sys
import numpy as np
from sgdviz.maths.network import Architecture, Network
from sgdviz.problems.training import Examples, Recipe, Trainer

def make(compute):
    return Trainer(Network(Architecture((1, 1), ("tanh",)), np.ones((1, 2))), 0, (0,), compute)

def trained(compute):
    trainer = make(compute)
    trainer.train(Examples(np.ones((1, 3)), np.zeros((1, 3))), Recipe("sgd", 0.1, 1), 0, 5)
    return trainer

children = []
class Noted(subprocess.Popen):
    def __init__(self, command, **options):
        super().__init__(command, **options)
        if command[0] == sys.executable:
            children.append(self)
subprocess.Popen = Noted
"""


def python(program, before="", **environment):
    done = subprocess.run(
        [sys.executable, "-c", before + PRELUDE + program],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split(), done.stderr


def test_numba_is_not_imported_until_the_study_begins():
    program = "make('compiled').studies(); trained('numpy'); print('numba' in sys.modules)"
    assert python(program) == (["False"], "")


SAME_AS_NUMPY = """
trainer = trained("compiled")
same = (trainer.network.rho == trained("numpy").network.rho).all()
print(trainer.engine(), trainer.ready(), same)
"""


def test_without_numba_a_compiled_run_is_the_numpy_run():
    hide = "import sys; sys.modules['numba'] = None"
    assert python(SAME_AS_NUMPY, hide) == (["numpy", "True", "True"], "")


def test_a_numba_that_cannot_be_imported_gives_numpy_and_one_warning(tmp_path):
    (tmp_path / "numba.py").write_text("raise ImportError('Numba needs an older NumPy')")
    words, errors = python(SAME_AS_NUMPY, f"import sys; sys.path.insert(0, {str(tmp_path)!r})")
    assert words == ["numpy", "True", "True"]
    assert errors.count("\n") == 1
    assert "so NumPy is used: Numba needs an older NumPy" in errors


@needs_numba
def test_a_second_launch_compiles_nothing():
    assert compiled.LOADER.study.finish()
    assert python("print(trained('compiled').engine(), len(children))") == (["compiled", "0"], "")


@needs_numba
def test_leaving_during_the_first_compilation_is_quiet_and_ends_the_compiler(tmp_path):
    report = (
        "import atexit; atexit.register(lambda: print(children[0].returncode not in (None, 0)))"
    )
    program = """
trainer = make("compiled")
while not children and not trainer.ready():
    trainer.studies()[0].advance()
print(trainer.ready())
"""
    assert python(program, report, NUMBA_CACHE_DIR=str(tmp_path)) == (["False", "True"], "")
