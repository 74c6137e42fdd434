"""The convolution tab's equations, readouts and verdicts, in both modes."""

import numpy as np

from sgdviz.engine.report import Mood, Readout, Report, Verdict, percent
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
            "Sum above zero",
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
