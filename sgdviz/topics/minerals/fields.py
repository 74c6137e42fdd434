"""The mineral map's settings, declared one by one. `settings.py` relates them to each other."""

from typing import Literal

from sgdviz.engine.settings import seed_setting, setting
from sgdviz.maths.features import FEATURES
from sgdviz.maths.maps import MAPS
from sgdviz.problems.training import Compute, compute_setting
from sgdviz.topics.minerals.district import DISTRICT
from sgdviz.topics.minerals.survey_fields import SurveyFields

DATA = "Data and split"
NETWORK = "Network"
COST = "Cost and regularisation"
RESTARTS = STOP = "Restarts and stopping"
SHOW = "Show"
MOST_LAYERS = 8
MOST_UNITS = 64
BUILT_IN = (*MAPS, "higham", "blank", DISTRICT)
USUAL_STEP = {"sgd": 0.5, "gd": 2.0, "momentum": 0.05, "adam": 0.01}
INPUTS = dict(zip(FEATURES, ("x₁", "x₂", "x₁²", "x₂²", "x₁x₂", "sin x₁", "sin x₂"), strict=True))
ACTIVATION_NAMES = {"tanh": "tanh", "sigmoid": "sigmoid", "relu": "ReLU", "linear": "linear"}

Triples = tuple[tuple[float, float, float], ...]


def _generated(s: "MineralsFields") -> bool:
    return s.data in MAPS


def _classifying(s: "MineralsFields") -> bool:
    return s.task == "class"


class MineralsFields(SurveyFields):
    BUILT_IN = BUILT_IN
    ORDER = (
        "data",
        "threshold",
        "step_size",
        "batch_size",
        "optimizer",
        "activation",
        "task",
        "samples",
    )

    data: str = setting(
        "bay",
        "Data",
        "A built-in map, or the path of a survey file.",
        choices={
            "Bay": "bay",
            "Island": "island",
            "Veins": "veins",
            "Higham's ten": "higham",
            "Circle": "circle",
            "Xor": "xor",
            "Two clusters": "clusters",
            "Spiral": "spiral",
            "Gold district": DISTRICT,
            "Blank": "blank",
        },
        control="menu",
    )
    step_size: float = setting(
        USUAL_STEP["sgd"],
        "Step size η",
        "Multiplies the mean gradient of the batch. Until you change it, it suits the optimiser.",
        effect="live",
        low=1e-7,
        high=1e4,
        slider=(1e-3, 10),
        log=True,
        when=lambda s: s.optimizer != "lm",
        is_step_size=True,
    )
    batch_size: int = setting(
        10,
        "Batch size",
        "The points picked at random, with replacement, for each step.",
        effect="live",
        low=1,
        high=1024,
        slider=(1, 256),
        log=True,
        when=lambda s: s.optimizer not in ("gd", "lm"),
    )
    optimizer: Literal["sgd", "gd", "momentum", "adam", "lm"] = setting(
        "sgd",
        "Optimiser",
        "The update rule. Adam divides each parameter's step by the recent size of its gradient. "
        "The full gradient and Levenberg–Marquardt use every point in each step.",
        effect="live",
        choices={
            "SGD": "sgd",
            "Full gradient": "gd",
            "Momentum": "momentum",
            "Adam": "adam",
            "Levenberg–M.": "lm",
        },
    )
    activation: str | tuple[str, ...] = setting(
        "tanh",
        "Activation",
        "One name, or a list with one for each hidden layer. Click a name in the drawing to "
        "change that layer alone.",
        choices={"tanh": "tanh", "Sigmoid": "sigmoid", "ReLU": "relu", "Linear": "linear"},
        control="menu",
        when=lambda s: bool(s.hidden),
    )

    task: Literal["class", "grade"] = setting(
        "class",
        "Predict",
        "Rich or poor, or the grade itself. The grade needs a linear output and the squared error.",
        choices={"Rich or poor": "class", "The grade": "grade"},
        group=DATA,
    )
    samples: int = setting(
        300,
        "Points",
        "The size of the survey, held-out points included.",
        low=2,
        high=100_000,
        slider=(10, 5000),
        log=True,
        group=DATA,
        when=lambda s: _generated(s) or s.data == DISTRICT,
    )
    noise: float = setting(
        0.0,
        "Noise σ",
        "How far a sample's true origin strays from its recorded place. The map is 2 wide.",
        low=0,
        high=2,
        slider=(0, 0.5),
        group=DATA,
        when=_generated,
    )
    wrong_labels: int = setting(
        0,
        "Wrong labels",
        "Training points deep in poor ground that are recorded as rich. They are ringed.",
        low=0,
        high=20,
        group=DATA,
        when=_generated,
    )
    test_fraction: float = setting(
        0.25,
        "Held-out share",
        "The share of each class that is kept from training, to score the network on. Samples "
        "at one place stay together.",
        low=0,
        high=0.9,
        group=DATA,
    )
    scaling: Literal["range", "standard", "none"] = setting(
        "range",
        "Scaling",
        "How places or predictors are scaled. It is fitted to the training points only.",
        choices={"To [−1, 1]": "range", "Standardised": "standard", "None": "none"},
        group=DATA,
    )

    hidden: tuple[int, ...] = setting(
        (2, 3),
        "Units in each hidden layer",
        f"A number for each of up to {MOST_LAYERS} hidden layers. With none it is a single neuron.",
        low=1,
        high=MOST_UNITS,
        group=NETWORK,
    )
    inputs: tuple[str, ...] = setting(
        ("x1", "x2"),
        "Inputs",
        "Functions of the scaled place. A sine makes two waves across the map: sin 2πx.",
        choices={text: name for name, text in INPUTS.items()},
        control="checks",
        group=NETWORK,
        when=lambda s: not s.predictors,
    )
    output: Literal["sigmoid", "linear", "pair"] = setting(
        "sigmoid",
        "Output",
        "One sigmoid with targets 1 and 0; one linear unit with targets ±1, as in MATLAB; or two "
        "sigmoids with targets (1, 0) and (0, 1), as in the lecture's 2-2-3-2 network.",
        choices={"Sigmoid": "sigmoid", "Linear": "linear", "Two sigmoids": "pair"},
        group=NETWORK,
        when=_classifying,
    )
    start: Literal["glorot", "normal", "nguyen_widrow"] = setting(
        "glorot",
        "Start",
        "How the first weights are drawn. Glorot's are uniform within ±√(6 / (inputs + units)), "
        "with zero biases. Nguyen and Widrow's spread the units' edges evenly over the map.",
        choices={"Glorot": "glorot", "0.5 · N(0, 1)": "normal", "Nguyen–Widrow": "nguyen_widrow"},
        control="none",
    )
    compute: Compute = compute_setting(NETWORK)

    loss: Literal["squared", "cross_entropy"] = setting(
        "squared",
        "Cost",
        "The cost of one point: ½‖f − y‖², or the cross-entropy −y ln f − (1 − y) ln(1 − f), which "
        "needs sigmoid outputs.",
        effect="live",
        choices={"Squared error": "squared", "Cross-entropy": "cross_entropy"},
        group=COST,
    )
    l1: float = setting(
        0.0,
        "L1 penalty",
        "Adds this × Σ|W| to the cost, which makes some weights exactly zero.",
        effect="live",
        low=0,
        high=10,
        slider=(1e-6, 0.1),
        log=True,
        group=COST,
    )
    l2: float = setting(
        0.0,
        "L2 penalty λ",
        "Adds this × ½ΣW² to the cost, which keeps all the weights small.",
        effect="live",
        low=0,
        high=10,
        slider=(1e-6, 0.1),
        log=True,
        group=COST,
    )
    balance: bool = setting(
        False,
        "Weight the classes equally",
        "Gives rich and poor points half of the cost each, however few one class has.",
        effect="live",
        group=COST,
    )

    runs: int = setting(
        1,
        "Restarts",
        "Networks trained at once on the same points, each with its own start and batches.",
        low=1,
        high=64,
        log=True,
        group=RESTARTS,
    )
    selected: int = setting(
        1,
        "Inspect restart",
        "Which of the restarts the map, the drawing and the scores describe. Click its dot in "
        "the chart of the restarts.",
        effect="display",
        low=1,
        high=64,
        control="none",
    )
    first_restart: int = setting(
        1,
        "First restart",
        "Restarts are numbered from this one. A restart is the same alone or among others.",
        low=1,
        high=10**6,
        control="none",
    )
    measure_floor: bool = setting(
        False,
        "Measure the noise floor",
        "Measures how far the jitter of the weights holds the cost up, beside "
        "the small-step theory.",
        group=RESTARTS,
    )

    stop_cost: float = setting(
        0.0,
        "Stop at cost",
        "Stops when the training cost is this low, checked once an epoch. 0 never stops.",
        effect="live",
        low=0,
        high=10,
        slider=(1e-5, 0.3),
        log=True,
        group=STOP,
    )
    patience: int = setting(
        0,
        "Stop on validation",
        "Sets some points aside, stops after this many epochs in a row with no new best cost on "
        "them, and goes back to the best weights. 0 never stops.",
        low=0,
        high=10_000,
        slider=(0, 50),
        group=STOP,
    )
    validation_fraction: float = setting(
        0.15,
        "Validation share",
        "The share of each class that is set aside to decide when to stop.",
        low=0.01,
        high=0.9,
        control="none",
    )
    stop_step: int = setting(
        0,
        "Stop at step",
        "The last step allowed. 0 never stops.",
        effect="live",
        low=0,
        high=10**9,
        slider=(10, 10**6),
        log=True,
        group=STOP,
        when=lambda s: s.stop_step > 0,  # only to lift a preset's limit
    )
    planned_steps: int = setting(
        0,
        "Planned steps",
        "The length of the time axis, and of a run with no window. 0 suits data and optimiser.",
        low=0,
        high=10**9,
        control="none",
    )

    show_truth: bool = setting(
        True, "True boundary", "Where it is known.", effect="display", group=SHOW, when=_generated
    )
    show_edges: bool = setting(
        False,
        "The units' edges",
        "The line on which each unit of the first hidden layer turns on: where its z is 0.",
        effect="display",
        group=SHOW,
        when=lambda s: bool(s.hidden),
    )
    show_sites: bool = setting(
        False,
        "Best sites to drill",
        "Marks the most promising undrilled site, and the most uncertain one.",
        effect="display",
        group=SHOW,
    )
    show_fog: bool = setting(
        True,
        "Grey out far ground",
        "Far from every sample, the network's answer rests on no evidence.",
        effect="display",
        group=SHOW,
    )
    show_held_out: bool = setting(
        True, "Held-out points", "They are drawn hollow.", effect="display", group=SHOW
    )
    discretise: bool = setting(
        False,
        "Two flat colours",
        "Shows only the answer, rich or poor, and not how sure it is.",
        effect="display",
        group=SHOW,
    )
    cost_axis: Literal["steps", "gradients"] = setting(
        "steps",
        "Cost against",
        "Steps, or the gradients of single points that they took, which is the fair price.",
        effect="display",
        choices={"Steps": "steps", "Gradients": "gradients"},
        group=SHOW,
    )
    show_descent: bool = setting(
        False,
        "Full gradient beside it",
        "Also trains the same start with the full gradient, at the best of ten step sizes, and "
        "draws both costs against the gradients spent.",
        effect="display",
        group=SHOW,
    )
    chart: Literal[
        "cost", "confusion", "restarts", "floor", "hidden", "surface", "roc", "importance"
    ] = setting(
        "cost",
        "Chart",
        "What is drawn beside the map.",
        effect="display",
        choices={
            "Cost": "cost",
            "Confusion": "confusion",
            "Hidden layer": "hidden",
            "Surface": "surface",
            "ROC": "roc",
            "Importance": "importance",
            "Restarts": "restarts",
            "Floor": "floor",
        },
        control="none",
    )
    plane_layer: int = setting(
        2,
        "Layer to draw",
        "The hidden layer whose view of the map is drawn. The input is layer 1.",
        effect="display",
        low=2,
        high=MOST_LAYERS + 1,
        group=SHOW,
        when=lambda s: s.chart == "hidden" and len(s.hidden) > 1,
    )
    plane_units: tuple[int, ...] = setting(
        (1, 2),
        "Its two units",
        "The two units of that layer whose outputs are the axes.",
        effect="display",
        low=1,
        high=MOST_UNITS,
        group=SHOW,
        when=lambda s: s.chart == "hidden" and bool(s.hidden),
    )
    compared: int = setting(
        0,
        "Compare with restart",
        "The cost is drawn along the line from the inspected restart's end to this one's. 0 is "
        "the next one.",
        effect="display",
        low=0,
        high=64,
        group=SHOW,
        when=lambda s: s.chart == "surface" and s.runs > 1,
    )
    tool: Literal["rich", "poor", "drill", "erase", "look"] = setting(
        "rich",
        "Click or drag",
        "What a click or a drag on the map does. A click on a point removes it, and the right "
        "button adds the other class. Look changes nothing, and is where a file begins.",
        effect="display",
        choices={
            "Look": "look",
            "Rich": "rich",
            "Poor": "poor",
            "Drill": "drill",
            "Erase": "erase",
        },
        control="none",
    )

    drawn: Triples = setting(
        (),
        "Drawn points",
        "Training points added on the map, each [x, y, grade].",
        effect="live",
        low=-1e15,
        high=1e15,
        control="none",
    )
    erased: Triples = setting(
        (),
        "Erased points",
        "Circles [x, y, radius] whose surveyed points are left out. The map's side is 1.",
        effect="live",
        low=-1e15,
        high=1e15,
        control="none",
    )
    weight_edits: tuple[tuple[int, int, int, int, float], ...] = setting(
        (),
        "Weights set by hand",
        "Each is [restart, layer, unit, source, value], and is made once, when it joins the list. "
        "The input is layer 1, and source 0 is the bias.",
        effect="live",
        low=-1e6,
        high=1e6,
        control="none",
    )
    seed: int = seed_setting()
