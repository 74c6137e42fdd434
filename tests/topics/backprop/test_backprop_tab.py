"""The backprop tab, in the real window."""

from PySide6.QtCore import Qt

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
