"""What a screen reader is told of a slider: the quantity that it sets, and not its notch."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import shiboken6
from PySide6.QtCore import QObject
from PySide6.QtGui import QAccessible, QAccessibleInterface, QAccessibleValueInterface
from PySide6.QtWidgets import QAccessibleWidget, QSlider

_MARK = "hasQuantity"


@dataclass(frozen=True)
class Quantity:
    value: Callable[[], float]
    limits: Callable[[], tuple[float, float]]
    change: Callable[[float], None]  # as if the user had moved the slider there


class _Interface(QAccessibleWidget, QAccessibleValueInterface):
    def __init__(self, slider: QSlider, quantity: Quantity) -> None:
        QAccessibleWidget.__init__(self, slider, QAccessible.Role.Slider)
        QAccessibleValueInterface.__init__(self)
        self._quantity = quantity

    def interface_cast(self, kind: QAccessible.InterfaceType) -> Any:
        if kind != QAccessible.InterfaceType.ValueInterface:
            return None
        # One address for each base class, in their order.
        return shiboken6.VoidPtr(shiboken6.getCppPointer(self)[1])

    def text(self, kind: QAccessible.Text) -> str:
        if kind == QAccessible.Text.Value:
            return f"{self.currentValue():.10g}"
        return super().text(kind)

    def setText(self, kind: QAccessible.Text, text: str) -> None:
        if kind == QAccessible.Text.Value:
            self.setCurrentValue(text)

    def currentValue(self) -> float:
        return float(self._quantity.value())

    def setCurrentValue(self, value: Any) -> None:
        try:
            number = float(value)
        except (TypeError, ValueError):
            return
        if self.widget().isEnabled() and self.minimumValue() <= number <= self.maximumValue():
            self._quantity.change(number)

    def minimumValue(self) -> float:
        return float(self._quantity.limits()[0])

    def maximumValue(self) -> float:
        return float(self._quantity.limits()[1])

    def minimumStepSize(self) -> float:
        return 0.0  # any


def _interface_for(class_name: str, thing: QObject) -> QAccessibleInterface | None:
    if isinstance(thing, QSlider) and _MARK in vars(thing):
        return _Interface(thing, vars(thing)[_MARK])
    return None


@cache
def _install() -> None:
    QAccessible.installFactory(_interface_for)


def expose(slider: QSlider, quantity: Quantity) -> None:
    """Call this before the slider is shown or named."""
    _install()
    vars(slider)[_MARK] = quantity
