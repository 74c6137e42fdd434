"""The backprop tab, in the real window."""

from itertools import combinations

from PySide6.QtCore import Qt

from sgdviz.topics.backprop.diagram_numbers import unit_values
from sgdviz.topics.backprop.topic import ON_PAPER
from sgdviz.topics.backprop.view.matrices import SMALLEST


def type_over(tab, setting, row, column, text):
    matrices = tab.view.matrices
    (cell,) = (
        c[3] for c in matrices.editable() if (c[0].setting, *c[1:3]) == (setting, row, column)
    )
    tab.click(matrices, cell.center().toPoint())
    tab.type_into(matrices.editor, text)


def test_the_arrow_keys_step_through_legible_lines(open_tab):
    tab = open_tab("backprop")
    lit = []
    for _ in range(21):
        tab.key(Qt.Key.Key_Right)
        tab.view.matrices.grab()
        assert tab.view.matrices.size_drawn >= 1
        lit.append((*tab.view.listing.line, *tab.view.diagram.lit()))
    assert (lit[0], lit[10], lit[13]) == (("z", 2, 2, 2), ("delta", 3, 4, 3), ("W", 4, 4, None))
    tab.key(Qt.Key.Key_Left)
    assert tab.view.listing.line == ("W", 2)
    assert tab.view.network.title == "16 + 7 = 23 parameters"

    tab.type("layers", "16, 16, 16, 2")
    assert tab.view.network.title == "544 + 34 = 578 parameters"
    for step in (1, 12, 17):
        tab.run_to(step)
        tab.view.matrices.grab()
        assert tab.view.matrices.size_drawn >= SMALLEST
    tab.page.conceal(True)
    assert tab.view.network.title == "The network"


def test_numbers_are_typed_in_place_and_parameters_picked_by_clicking(open_tab):
    tab = open_tab("backprop")
    type_over(tab, "input", 1, 0, "2")
    tab.key(Qt.Key.Key_Right)
    type_over(tab, "weights", 0, 1, "-1.5")
    traced = tab.frame.picture.trace
    assert (tab.frame.step, traced.a[1][1, 0], traced.W[2][0, 1]) == (1, 2, -1.5)
    type_over(tab, "biases", 0, 0, "many")
    assert tab.frame.picture.trace.b[2][0, 0] == traced.b[2][0, 0]
    assert "not 'many'" in tab.page.banner.message.text()

    diagram = tab.view.diagram
    tab.click(diagram, diagram.edge(4, 1, 1).center().toPoint())
    assert tab.frame.report.readouts[0].label == "∂C/∂W4[1,1]"
    tab.click(diagram, diagram.centre(3, 2).toPoint())
    assert (tab.settings.parameter, tab.frame.step) == ("b3[2]", 1)
    for name in ("check", "cost"):
        tab.click(tab.view.switch.buttons[name])
        assert tab.view.panels[2] is getattr(tab.view, name)
        assert tab.view.panels[2].series()


def test_each_value_appears_when_its_line_has_run(open_tab):
    tab = open_tab("backprop", **ON_PAPER)
    seen = []
    for _ in range(14):
        tab.view.diagram.grab()
        hidden = unit_values(tab.frame.picture, 2)
        slope, _, _, cost = (readout.text for readout in tab.frame.report.readouts)
        edges = " ".join(text for text, _ in tab.view.diagram.written)
        seen.append((hidden and (hidden[0], *hidden[1]), edges, slope, cost))
        tab.key(Qt.Key.Key_Right)
    assert seen[0] == (None, "", "—", "—")
    assert seen[1] == (("z", 1, 0.5), "0.5 0.25 −1 1", "—", "—")
    assert seen[7] == (("a", 1, 0.5), "", "—", "0.1250")
    assert seen[8] == (("δ", 0.5, 0.25), "1 0.5", "—", "0.1250")
    assert seen[12] == (("δ", 0.5, 0.25), "0.5 1 0.25 0.5", "0.50000", "0.1250")
    assert seen[13][1] == "0.45 0.15 −1.025 0.95"


def test_the_plot_of_delta_fills_in_from_the_output(open_tab):
    tab = open_tab("backprop", plot="deltas", steps=10)
    assert tab.view.deltas.dots.data[0].tolist() == [4]
    assert tab.frame.report.verdict.mood == "waiting"
    tab.run_to(12)
    assert tab.view.deltas.dots.data[0].tolist() == [2, 3, 4]
    assert tab.frame.report.verdict.mood != "waiting"


def test_the_numbers_on_crowded_edges_do_not_overlap(open_tab):
    tab = open_tab("backprop", size=(1366, 768), steps=8, layers=[2, 5, 2])
    tab.view.diagram.grab()
    boxes = [box for _, box in tab.view.diagram.written]
    assert len(boxes) == 10
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_a_plot_that_was_out_of_view_is_up_to_date_when_it_returns(open_tab):
    tab = open_tab("backprop", plot="cost")
    tab.view.enlarge(tab.view.network)
    tab.run_to(3 * 22)
    tab.view.enlarge(None)
    updates, _ = tab.view.cost.now.data
    assert updates.tolist() == [3]
