"""The algorithms and the theory of both lectures, in NumPy. Read them in this order.

1. The algorithms, each a few lines in the lecture's symbols

    root_finding   A root of G(θ) = E[H(x, θ)], from a batch and online
    finite         Gradient descent on a sample cost, SGD on reused samples, and the law c/n
    lms            LMS, the ψ rule, normalised LMS and momentum
    adaptive       The same along a signal, and recursive least squares
    composite      SGD on a function of expectations
    shallow        One hidden layer of steps, sigmoids or ReLUs, as knots and levels
    depth          What more layers can represent
    convolution    Filtering and pooling; `convnet` stacks them
    backprop       The forward and the backward pass for one point
    network        The same for a batch, with `activations` and `losses`
    optimisers     SGD, momentum, Nesterov, RMSprop and Adam; `marquardt` is Levenberg–Marquardt
    schedules      Step sizes that fall with time

2. The theory that predicts what they do

    roots          The batch law Σ, and the online law C from a Lyapunov equation
    near_minimum   The scatter of SGD, of momentum and of the average round a minimum
    density        The whole density of one weight under SGD, step by step
    linear         The floor of LMS and of any ψ rule
    forecast       The mean and the spread of LMS at every step
    stability      The step sizes at which LMS fails
    tuning         The step size that gives a chosen floor, for a fair race
    composite_bias Where the composite method comes to rest
    fitting        The error of L units, and how it falls with L

3. Supporting numerics, which the lectures do not need

    Examples       root_problems, targets, maps, noise
    Signals        signals
    Many runs      rules, response
    Integrals      law_grids, gains, tails, singularities
    Searches       bisection, root_search, other_roots, knots, minima, basins
    Training       objective, sparsity, starts, features, scores, validation, cost_slices
    Error bars     statistics, scatter, variance_scatter, comparison
    Types          arrays
"""
