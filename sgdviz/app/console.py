"""What the speaker sees on the laptop while the projector shows the stage."""

from collections.abc import Sequence
from time import monotonic, strftime

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QListWidget, QScrollArea, QWidget

from sgdviz.app.banner import Banner
from sgdviz.app.card import page_names
from sgdviz.app.mirror import LargePointer, Mirror
from sgdviz.app.teacher import Teacher
from sgdviz.app.transport import Transport
from sgdviz.app.window import Window
from sgdviz.errors import InputError
from sgdviz.ui.form import Form
from sgdviz.ui.prose import Prose
from sgdviz.ui.style import dress
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, Combo, column, describe, label, row


class _Scroller(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def hold(self, content: QBoxLayout) -> None:
        if old := self.takeWidget():
            old.hide()
            old.deleteLater()
        inside = QWidget()
        inside.setObjectName("inside")
        inside.setLayout(content)
        self.setWidget(inside)
        inside.setAutoFillBackground(False)


class _Words(_Scroller):
    def __init__(self, theme: Theme, size: float) -> None:
        super().__init__()
        self.theme = theme
        self.text = ""
        self._size = size

    def say(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.hold(column(Prose(self.theme, text, size=self._size), None))


class _TabControls(QFrame):
    """Every control of the tab now shown."""

    def __init__(self, theme: Theme, window: Window, locked: Sequence[str]) -> None:
        super().__init__()
        page = window.page
        self.player = page.player
        self.presets = Combo(theme)
        self.presets.addItems([preset.name for preset in page.entry.topic.presets])
        self.presets.setPlaceholderText("Presets")
        self.presets.setCurrentIndex(-1)
        describe(self.presets, "Preset")
        self.presets.activated.connect(page.choose_preset)
        self.form = Form(theme, page.entry.topic.settings, page.view.buttons(), locked=locked)
        self.form.edited.connect(lambda name, value: self.player.edit({name: value}))
        self.transport = Transport(theme, self.player)
        self.setLayout(column(self.presets, self.form, None, gap=theme.px(0.6)))
        self._links = [
            self.player.framed.connect(self._refresh),
            self.player.changed.connect(self.transport.refresh),
            self.player.refused.connect(self._refused),
        ]
        self.form.display((self.player.frame or self.player.scene).settings)

    def _refresh(self) -> None:
        if self.player.frame and self.player.up_to_date:
            self.form.display(self.player.frame.settings)
            self.form.mark(self.player.frame.report.limits)

    def _refused(self, error: InputError, names: Sequence[str]) -> None:
        self.form.refuse(error, names)

    def detach(self) -> None:
        for link in self._links:
            QObject.disconnect(link)
        self.transport.hide()
        self.transport.deleteLater()


class Console(QFrame):
    """It has the window's own keys. `began` is when the talk did, by the monotonic clock."""

    swap_wanted = Signal()
    closed = Signal()

    def __init__(self, window: Window, teacher: Teacher, theme: Theme, began: float) -> None:
        super().__init__()
        self._window = window
        self._teacher = teacher
        self.theme = theme
        self.began = began
        self.setObjectName("page")
        self.setWindowTitle("sgdviz: the speaker's console")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.addActions(window.actions())
        dress(self, theme)
        self.pointer = LargePointer(window)
        self.mirror = Mirror(window, self.pointer)
        self.banner = Banner(theme)
        self._tab_banner: Banner | None = None  # the one whose messages it shows
        self.notes = _Words(theme, 1.2)
        self.next_click = _Words(theme, 1.05)
        self.place = label(theme, role="muted")
        self.clock = label(theme, size=1.7, bold=True)
        self.clock.setAccessibleName("Time since the talk began")
        self.time_of_day = label(theme, role="muted", size=1.2)
        self.pages = QListWidget()
        self.pages.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.pages.setWordWrap(True)
        describe(self.pages, "Pages", "Click a page to turn to it")
        self.pages.clicked.connect(lambda item: teacher.turn_to(item.row()))
        self.swap = Button("Swap screens", self.swap_wanted.emit, "Also the S key")
        self.controls: _TabControls | None = None
        self._controls_area = _Scroller()
        self._transport_place = column()
        self._lay_out()
        self._controls_for: tuple[object, ...] = ()
        self._links = [
            teacher.moved.connect(self.refresh),
            window.switched.connect(self.refresh),
            window.rebuilt.connect(self.refresh),
        ]
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        self._tick()
        self.refresh()

    def _lay_out(self) -> None:
        theme = self.theme

        def heading(text: str) -> QWidget:
            return label(theme, text, "muted", 0.92, bold=True)

        left = column(self.mirror, self._transport_place, self.banner, heading("Notes"), self.notes)
        left.setStretchFactor(self.mirror, 3)
        left.setStretchFactor(self.notes, 2)
        restart = Button("Restart clock", self._restart_clock)
        middle = column(
            row(self.clock, None, self.time_of_day),
            row(restart, self.swap),
            heading("The next click"),
            self.next_click,
            self.place,
            self.pages,
            gap=theme.px(0.5),
        )
        self.pages.setFixedWidth(theme.px(18))
        self.next_click.setFixedWidth(theme.px(18))
        self._controls_area.setFixedWidth(theme.px(18))
        whole = row(left, middle, self._controls_area, gap=theme.px(1))
        whole.setStretch(0, 1)
        whole.setContentsMargins(*[theme.px(0.8)] * 4)
        self.setLayout(whole)

    def _restart_clock(self) -> None:
        self.began = monotonic()
        self._tick()

    def _tick(self) -> None:
        minutes, seconds = divmod(int(monotonic() - self.began), 60)
        self.clock.setText(f"{minutes}:{seconds:02}")
        self.time_of_day.setText(strftime("%H:%M"))

    def refresh(self) -> None:
        teacher = self._teacher
        self._show_controls()
        self._take_messages_from(self._window.page.banner)
        self.next_click.say(teacher.next_click())
        names = page_names(teacher.lesson) if teacher.lesson else []
        if names != [self.pages.item(at).text() for at in range(self.pages.count())]:
            self.pages.clear()
            self.pages.addItems(names)
        notes = [teacher.page.notes] if teacher.page else ["No lesson is open."]
        place = "Pages"
        if teacher.plans:
            notes.append(teacher.plans[teacher.stage].stage.notes)
            place = f"Stage {teacher.stage + 1} of {len(teacher.plans)} on this page"
        self.pages.setCurrentRow(teacher.index if teacher.lesson else -1)
        self.place.setText(place)
        self.notes.say("\n\n".join(filter(None, notes)) or "This page has no notes.")
        self.mirror.hurry()

    def _take_messages_from(self, banner: Banner | None) -> None:
        if banner is self._tab_banner:
            return
        if self._tab_banner:
            self._tab_banner.send_to_console(None)
        self._tab_banner = banner
        if banner:
            banner.send_to_console(self.banner)

    def _show_controls(self) -> None:
        page = self._window.page
        if (page, page.locked) == self._controls_for:
            return
        self._controls_for = (page, page.locked)
        if self.controls:
            self.controls.detach()
        self.controls = _TabControls(self.theme, self._window, page.locked)
        self._controls_area.hold(column(self.controls))
        self._transport_place.addWidget(self.controls.transport)

    def discard(self) -> None:
        for link in self._links:
            QObject.disconnect(link)
        if self.controls:
            self.controls.detach()
        self._take_messages_from(None)
        self.pointer.hide()
        self.pointer.deleteLater()
        self.hide()
        self.deleteLater()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
