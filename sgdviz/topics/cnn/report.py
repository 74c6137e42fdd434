"""The convolution tab's equations, readouts and verdicts, in both modes."""

from itertools import pairwise

import numpy as np

from sgdviz.engine.explanation import VERDICT, Assumption, Explanation, latex_number
from sgdviz.engine.report import Mood, Readout, Report, Verdict, number, percent
from sgdviz.maths.arrays import Array
from sgdviz.maths.convnet import Design
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.cnn.images import HELD_OUT
from sgdviz.topics.cnn.learner import HeldOutResult, rival_of
from sgdviz.topics.cnn.photo_maps import ROUNDING, PhotoMaps
from sgdviz.topics.cnn.settings import CnnSettings


def _lead(right: Array, other_right: Array) -> int:
    """1 or −1 if one is right more often than chance explains, and otherwise 0."""
    gap = Estimate.of(right.astype(float) - other_right)
    if abs(gap.mean) > gap.allowance() * (gap.stderr or 0):
        return int(np.sign(gap.mean))
    return 0


def _training_verdict(
    design: Design, result: HeldOutResult, guessed_right: Array, finished: bool
) -> Verdict:
    """Both comparisons are paired: each held-out image scores 1, 0 or −1."""
    tally = f"{(~result.right).sum()} of {HELD_OUT} held-out images wrong"
    if result.step == 0:
        return Verdict("waiting", "Press Play to train", f"The kernels are random: {tally}.")
    if _lead(result.right, guessed_right) <= 0:
        mood: Mood = "no" if finished else "waiting"
        detail = f"{tally}, against {(~guessed_right).sum()} for the commonest label every time."
        return Verdict(mood, "No better than guessing", detail)
    if result.rival_right is None:
        return Verdict("caution", "Learns; the rival diverged", f"{tally}.")
    detail = (
        f"{tally}, against {(~result.rival_right).sum()} for a dense network of "
        f"{rival_of(design).parameters:,} parameters, trained the same way."
    )
    lead = _lead(result.right, result.rival_right)
    if lead > 0:
        return Verdict("yes", "Beats the dense rival", detail)
    if lead < 0:
        return Verdict("caution", "Learns, but trails the rival", detail)
    return Verdict("yes", "Learns; no clear winner", detail)


def training_report(
    design: Design, result: HeldOutResult, guessed_right: Array, finished: bool
) -> Report:
    rival = rival_of(design)
    readouts = (
        Readout(
            "Held-out accuracy",
            percent(result.right.mean()),
            "second",
            f"The share right of {HELD_OUT} images that no step has seen.",
            name="accuracy",
        ),
        Readout(
            "Dense rival",
            percent(result.rival_accuracy),
            "third",
            f"The held-out accuracy of a dense {'-'.join(map(str, rival.sizes))} network with "
            f"{rival.parameters:,} parameters, trained on the same batches in the same way.",
            name="rival",
        ),
        Readout(
            "Parameters",
            f"{design.parameters:,}",
            "ink",
            "Every weight and bias in θ.",
            name="parameters",
        ),
        Readout(
            "If fully connected",
            f"{design.full_parameters:,}",
            "ink",
            "The parameters of a full network with the same units: every pixel of every map "
            "with its own bias, and its own weight on each pixel of the stage before.",
            name="full_parameters",
        ),
    )
    output = "softmax" if design.outputs > 1 else "sigmoid"
    equation = (
        r"x_l \leftarrow \mathrm{pool}\;g({\textstyle\sum}_c K_{lc} \,∗\, x_c + b_l)"
        + f"\n\\phi = \\mathrm{{{output}}}(Wx + b)"
    )
    return Report(equation, readouts, _training_verdict(design, result, guessed_right, finished))


def _inspection_verdict(maps: PhotoMaps) -> Verdict:
    before, after = maps.shift_before, maps.shift_after
    if not before > ROUNDING:
        detail = "Away from the rim, no pixel differs from the one beside it."
        return Verdict("caution", "The map is flat", detail)
    detail = (
        f"Moving the photograph one pixel sideways changes the map by {percent(before)} "
        f"before pooling, and by {percent(after)} after it."
    )
    if after < before:
        return Verdict("yes", "Pooling steadies the map", detail)
    return Verdict("no", "Pooling does not steady it", detail)


def inspection_report(
    settings: CnnSettings, design: Design, maps: PhotoMaps, finished: bool
) -> Report:
    side = settings.resolution
    readouts = (
        Readout(
            "Parameters",
            f"{design.parameters}",
            "ink",
            f"Three {design.w}×{design.w} kernels and one bias.",
            name="parameters",
        ),
        Readout(
            "If fully connected",
            f"{design.full_parameters:,}",
            "ink",
            f"A full layer, from 3×{side}×{side} inputs to {side}×{side} units.",
            secret=True,
            name="full_parameters",
        ),
        Readout(
            "Pixels with z > 0",
            percent((maps.z > 0).mean() if finished else None),
            help="The share of the sum's pixels that a ReLU lets through, once all are done.",
            name="positive_share",
        ),
    )
    equation = (
        r"z = K_R \,∗\, R + K_G \,∗\, G + K_B \,∗\, B + b"
        + f"\nx = \\mathrm{{{settings.pooling}}}_{{2 \\times 2}}\\;g(z)"
    )
    return Report(equation, readouts, _inspection_verdict(maps))


def _parameters_explained(design: Design) -> Explanation:
    terms = [
        rf"{maps} \times ({reads} \times {w}^2 + 1)" for maps, reads, w, _ in design.kernel_shapes
    ]
    derivation = [
        "A map has one $w \\times w$ kernel for each of the $L$ channels it reads, and a bias.",
        "A stage makes $L'$ such maps. Every pixel uses the same weights, so the side $N$ of the "
        "image does not enter.",
    ]
    if design.outputs:
        terms.append(rf"{design.outputs} \times ({design.sizes[-1]} + 1)")
        derivation.append("Each output then has a weight on every number that is left, and a bias.")
    return Explanation(
        "The number of parameters",
        r"\text{each stage has}\;\, L'\,(L\,w^2 + 1)",
        " + ".join(terms),
        design.parameters,
        tuple(derivation),
    )


def _full_parameters_explained(design: Design) -> Explanation:
    terms = [rf"{4 * pooled} \times ({before} + 1)" for before, pooled in pairwise(design.sizes)]
    if design.outputs:
        terms.append(rf"{design.outputs} \times ({design.sizes[-1]} + 1)")
    return Explanation(
        "The parameters of a full network with the same units",
        r"\text{each stage has}\;\, L'N^2\,(L\,N^2 + 1)",
        " + ".join(terms),
        design.full_parameters,
        (
            "A stage reads $L$ channels of $N \\times N$ pixels, and makes $L'$ maps of that size.",
            "In a full layer, each of those $L'N^2$ pixels would have its own weight on all "
            "$L\\,N^2$ pixels before it, and its own bias.",
            "So doubling the side of the image takes 16 times as many weights.",
        ),
    )


def _comparison_explained(result: HeldOutResult, guessed_right: Array) -> Explanation:
    other, other_right = "always giving the commonest label", guessed_right
    if result.rival_right is not None and _lead(result.right, guessed_right) > 0:
        other, other_right = "the dense rival", result.rival_right
    won = int((result.right & ~other_right).sum())
    lost = int((~result.right & other_right).sum())
    gap = Estimate.of(result.right.astype(float) - other_right)
    error = gap.stderr or 0.0
    return Explanation(
        f"The network against {other}",
        r"\text{lead} = \frac{\text{images won} - \text{images lost}}{n}",
        rf"\frac{{{won} - {lost}}}{{{HELD_OUT}}}",
        gap.mean,
        (
            f"Both are tested on the same $n = {HELD_OUT}$ held-out images.",
            "An image counts 1 if only the network gets it right, −1 if only the other does, and "
            "otherwise 0. The lead is the mean of these.",
            f"Its standard error is {number(error, 2)}. A winner needs a lead of over "
            f"{gap.allowance():.1f} standard errors, or {number(gap.allowance() * error, 2)}.",
            "That allows for the choice of held-out images, but not for the random start.",
        ),
        (
            Assumption("No step has trained on a held-out image.", True),
            Assumption("The network has been trained.", result.step > 0),
        ),
    )


def training_explanations(
    design: Design, result: HeldOutResult, guessed_right: Array
) -> dict[str, Explanation]:
    return {
        VERDICT: _comparison_explained(result, guessed_right),
        "parameters": _parameters_explained(design),
        "full_parameters": _full_parameters_explained(design),
    }


def inspection_explanations(design: Design, maps: PhotoMaps) -> dict[str, Explanation]:
    before, after = maps.shift_before, maps.shift_after
    varies = bool(before > ROUNDING and np.isfinite(after))
    steadiness = Explanation(
        "Whether pooling steadies the map",
        r"\text{ratio} = \frac{\text{change after pooling}}{\text{change before pooling}}",
        rf"\frac{{{latex_number(after)}}}{{{latex_number(before)}}}" if varies else "",
        after / before if varies else None,
        (
            "The photograph is moved one pixel sideways, and its map is made again.",
            "A change is the mean size of the difference between the two maps, over the mean size "
            "of their pixels. The rim is left out.",
            "A feature that moves by one pixel often stays in its $2 \\times 2$ block, so the "
            "ratio is usually below 1. This is measured on one photograph, and is not a theorem.",
        ),
        (Assumption("The map is not the same at every pixel.", varies),),
    )
    return {
        VERDICT: steadiness,
        "parameters": _parameters_explained(design),
        "full_parameters": _full_parameters_explained(design),
    }
