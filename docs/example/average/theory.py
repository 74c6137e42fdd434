"""The variance of a running average of unit Gaussian samples."""


def next_variance(variance: float, eta: float) -> float:
    return (1 - eta) ** 2 * variance + eta**2
