"""How often each preset of the roots tab gives each verdict, over seeds.

python -m tests.benchmarks.roots_verdicts [SEEDS]
"""

import sys
from collections import Counter

from sgdviz import catalog


def main(seeds):
    entry = catalog.entry("roots")
    for preset in entry.topic.presets:
        verdicts = Counter()
        for seed in range(seeds):
            run = catalog.start(entry.scene(preset).with_settings({"seed": seed}))
            run.run_to(None)
            verdicts[run.frame().report.verdict.text] += 1
        counts = "; ".join(f"{count} × {text}" for text, count in verdicts.most_common())
        print(f"{preset.name:28} {counts}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10)
