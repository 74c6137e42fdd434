"""Every rule's measured floor against the target: `python -m tests.benchmarks.race_floors`."""

import sgdviz
from sgdviz.maths.noise import LAWS
from sgdviz.topics.race.settings import NEAR

FIELDS = (("lms", "nlms", "momentum"), ("sign", "huber", "custom"))


def main():
    worst = 0.0
    for target in (0.002, 0.01):
        for noise in LAWS:
            misses = {}
            for rules in FIELDS:
                race = sgdviz.run(
                    "race", rules=rules, noise=noise, target_excess=target, start=NEAR
                )
                for name, rule in race.summary["rules"].items():
                    misses[name] = rule["excess_measured"] / target - 1
            worst = max(worst, *map(abs, misses.values()))
            print(
                f"{target:<6} {noise:<9}", *(f"{name} {miss:+.1%}" for name, miss in misses.items())
            )
    print(f"The worst miss is {worst:.1%}.")


if __name__ == "__main__":
    main()
