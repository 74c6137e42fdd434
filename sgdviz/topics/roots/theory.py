"""What theory expects of one problem under one gain, whatever the steps."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from sgdviz.engine.shared import Shared
from sgdviz.maths import roots
from sgdviz.maths.arrays import Array
from sgdviz.maths.root_problems import Custom, Minimisation, Problem
from sgdviz.maths.root_search import approach, search
from sgdviz.maths.roots import Root
from sgdviz.topics.roots.settings import Gain

SEARCHING = "Both predictions wait for θ*, J and S."
LEFT_OVER = 0.02  # of the transient, in standard deviations, once a method has settled


def gain_matrix(gain: Gain, size: int, root: Root | None) -> Array | None:
    if gain == "newton":
        return roots.newton_gain(root.J) if root else None
    if isinstance(gain, tuple):
        return np.array(gain)
    return np.eye(size) * (1.0 if gain == "identity" else gain)


def find_root(problem: Custom, start: tuple[float, ...], gain: Gain) -> Iterator[Root | str | None]:
    return search(problem, np.array(start), gain_matrix(gain, len(start), None))


class Theory(Shared):
    """`found` is the root, or the reason that there is none. What does not apply is None."""

    def __init__(self, problem: Problem, found: Root | str, gain: Gain, size: int) -> None:
        self.problem = problem
        self.root = found if isinstance(found, Root) else None
        self.reason = found if isinstance(found, str) else ""
        self.Q = gain_matrix(gain, size, self.root)
        self.has_cost = isinstance(problem, Minimisation)
        self.least_cost = np.zeros(())
        if self.root and isinstance(problem, Minimisation):
            self.least_cost = problem.cost(self.root.theta)
        self.batch_kind = "exact" if self.root and self.root.linear else "large-n"
        self.sigma: Array | None = None
        self.C: Array | None = None
        self.eigenvalues = np.empty(0)  # of QJ
        self.limit = 0.0  # on either method's step
        self.other_roots = np.empty((0, size))  # nearest first
        self.attracts = np.empty(0, bool)  # whether each of those draws runs to itself
        if self.root and self.Q is not None:
            J = self.root.J
            S = self.root.S
            self.sigma = roots.batch_covariance(J, S)
            self.eigenvalues = np.linalg.eigvals(self.Q @ J)
            self.limit = roots.step_limit(self.Q @ J)
            self.C = roots.online_covariance(J, S, self.Q) if self.limit else None
            others = self.root.others
            self.other_roots = np.array([other.theta for other in others]).reshape(-1, size)
            self.attracts = np.array([roots.step_limit(self.Q @ o.J) > 0 for o in others], bool)

    def nearest_stable_root(self, theta: Array) -> Array:
        """For each run, its row of `other_roots`, or −1 if θ* is nearer than any that attracts."""
        if self.root is None or not self.attracts.any():
            return np.full(theta.shape[1], -1)
        places = np.vstack([self.root.theta, self.other_roots[self.attracts]])
        rows = np.append(-1, np.flatnonzero(self.attracts))
        distances = ((theta - places[:, :, None]) ** 2).sum(axis=1)
        return np.asarray(rows[distances.argmin(axis=0)])

    def exact(self, step: float) -> Array | None:
        """The online covariance over ε, with nothing neglected."""
        if not (self.root and self.root.linear and self.Q is not None and step < self.limit):
            return None
        return roots.online_covariance(self.root.J, self.root.S, self.Q, step)

    def online(self, step: float, against: str = "best") -> Array | None:
        """The online covariance over ε to draw and to judge by."""
        exact = self.exact(step) if against == "best" else None
        if exact is not None:
            return exact
        return self.C if step < self.limit else None

    def online_kind(self, against: str) -> str:
        """The kind of prediction that `online` gives."""
        return "exact" if self.batch_kind == "exact" and against == "best" else "small-step"

    def settling(self, step: float, theta: Array, covariance: Array | None) -> int | None:
        """The steps in which runs now at `theta` (unknowns, runs) forget where they were."""
        if not self.root or self.Q is None or covariance is None or step >= self.limit:
            return None
        way = approach(self.problem.G, self.Q, self.root, theta.mean(axis=1))
        if way is None:
            return None
        time, distance = way
        sd = float(np.sqrt(np.trace(covariance))) or 1e-9
        reach = distance + np.sqrt(theta.var(axis=1).sum()) + sd
        if self.root.linear and len(covariance) == 2 and roots.has_width(covariance):
            # An exact law is tested across a thin cloud too, where less may be left over.
            across = np.sqrt(np.linalg.det(covariance / sd**2)) * sd
            sd = min(sd, 6 * across)
        steps = roots.steps_to_shrink(self.Q @ self.root.J, step, LEFT_OVER * sd / reach)
        return None if steps is None else ceil(time / step) + steps

    def flows_to_root(self, theta: Array) -> bool:
        """Whether the flow of QG leads from the middle of these runs to θ*."""
        if not self.root or self.Q is None:
            return False
        return approach(self.problem.G, self.Q, self.root, theta.mean(axis=1)) is not None

    def is_nearly_linear(self, covariance: Array | None, scale: float) -> bool:
        """Whether J gives G to within a quarter, one deviation of this cloud away from θ*."""
        if self.root is None or covariance is None:
            return False
        sd = np.sqrt(scale * np.abs(np.diag(covariance)))
        moves = np.hstack([np.diag(sd), -np.diag(sd)])
        found = np.linalg.solve(self.root.J, self.problem.G(self.root.theta[:, None] + moves))
        return self.root.linear or bool((np.abs(found - moves) <= sd[:, None] / 4).all())

    def loss(self, theta: Array) -> Array:
        """Each run's excess cost, or where there is no cost, its squared distance from θ*."""
        if self.root is None:
            return np.full(theta.shape[1:], np.nan)
        if isinstance(self.problem, Minimisation):
            return self.problem.cost(theta) - self.least_cost
        return ((theta - self.root.theta[:, None]) ** 2).sum(axis=0)

    def expected_loss(self, covariance: Array | None, scale: float) -> float | None:
        """The mean `loss` of a cloud whose covariance is `scale` times this one."""
        if self.root is None or covariance is None:
            return None
        return roots.excess_cost(self.hessian(), scale * covariance)

    def deviation(self, covariance: Array | None, scale: float) -> float | None:
        """The typical distance from its centre of a cloud with `scale` times this covariance."""
        return None if covariance is None else float(np.sqrt(scale * np.abs(np.trace(covariance))))

    def hessian(self) -> Array:
        """The second derivatives of `loss` at θ*."""
        assert self.root is not None
        return -self.root.J if self.has_cost else 2 * np.eye(len(self.root.J))
