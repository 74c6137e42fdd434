"""Count false rejections, verdicts withheld and wrong predictions caught.

python -m tests.benchmarks.calibration [TAB ...] [--count SETTINGS] [--seed SEED] [--reasons]
"""

import argparse
import pkgutil
import sys
import time
from collections import Counter, defaultdict
from importlib import import_module
from pathlib import Path

import numpy as np

from sgdviz import catalog

WRONG_BY_ERRORS, WRONG_BY_SHARE = 6, 0.2
MANY_RUNS = 100
COLUMNS = (
    "Tab",
    "Law",
    "Trials",
    "Withheld",
    "Rejected",
    "Wrong law caught",
    f"Caught with {MANY_RUNS} runs or more",
)


def count_trial(trial, counts, reasons):
    verdict = trial.verdict(1.0)
    counts["trials"] += 1
    if verdict.mood not in ("yes", "no"):
        counts["withheld"] += 1
        reasons[verdict.text if verdict.mood == "caution" else verdict.detail[:24]] += 1
        return
    counts["judged"] += 1
    if verdict.mood == "no":
        counts["rejected"] += 1
        if trial.exact:
            print(f"{trial.runs} runs, {trial.settings}: {verdict.in_words()}", file=sys.stderr)
    shift = max(WRONG_BY_ERRORS * (trial.error or 0), WRONG_BY_SHARE)
    for factor in (1 + shift, 1 - shift):
        if factor > 0:  # a cost or a variance cannot be predicted to be negative
            caught = trial.verdict(factor).mood == "no"
            counts.update(wrong=1, caught=caught)
            if trial.runs >= MANY_RUNS:
                counts.update(wrong_of_many=1, caught_of_many=caught)


def share(part, whole, decimals=1):
    return f"{100 * part / whole:.{decimals}f} % ({part:,} of {whole:,})" if whole else "—"


def measure(tab, settings, seed, show_reasons):
    module = import_module(f"{__package__}.{tab}")
    laws, reasons, began = defaultdict(Counter), Counter(), time.process_time()
    for index in range(settings or module.COUNT):
        for trial in module.trials(np.random.default_rng([seed, index])):
            law = f"{trial.law}, {'exact' if trial.exact else 'approximate'}"
            count_trial(trial, laws[law], reasons)
    for law, counts in sorted(laws.items(), key=lambda row: row[0].lower()):
        cells = (
            catalog.entry(tab).title,
            law[0].upper() + law[1:],
            f"{counts['trials']:,}",
            share(counts["withheld"], counts["trials"]),
            share(counts["rejected"], counts["judged"], 2),
            share(counts["caught"], counts["wrong"]),
            share(counts["caught_of_many"], counts["wrong_of_many"]),
        )
        print("|", " | ".join(cells), "|", flush=True)
    if show_reasons:
        seconds = time.process_time() - began
        print(f"{tab}: {seconds:.0f} s. Withheld: {reasons.most_common(8)}", file=sys.stderr)


def main():
    files = {module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])}
    tabs = [name for name in catalog.ENTRIES if name in files]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tabs", nargs="*", default=tabs, help=", ".join(tabs))
    parser.add_argument("--count", type=int, help="settings to draw, in place of each tab's COUNT")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--reasons", action="store_true", help="say why verdicts were withheld")
    arguments = parser.parse_args()
    print("|", " | ".join(COLUMNS), "|")
    print("|---" * len(COLUMNS) + "|")
    for tab in arguments.tabs:
        measure(tab, arguments.count, arguments.seed, arguments.reasons)


if __name__ == "__main__":
    main()
