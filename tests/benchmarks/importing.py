"""The processor time to import a survey, by its size. It should grow linearly."""

import tempfile
from pathlib import Path
from time import process_time

import numpy as np

from tests.imports import Map


def main():
    with tempfile.TemporaryDirectory() as folder:
        for rows, separator, mark in (
            (25_000, ",", "."),
            (100_000, ",", "."),
            (100_000, ";", ","),
            (250_000, ",", "."),
        ):
            points = np.random.default_rng(0).uniform(0, 1, (rows, 3)) * [5e5, 7e6, 90]
            lines = (separator.join(f"{value:.2f}" for value in point) for point in points)
            path = Path(folder) / "survey.csv"
            path.write_text("\n".join([separator.join("xyv"), *lines]).replace(".", mark))
            start = process_time()
            Map().changed({"data": path})
            print(
                f"{rows:>7,} rows like 1{mark}5{separator}2{mark}5: {process_time() - start:.1f} s"
            )


if __name__ == "__main__":
    main()
