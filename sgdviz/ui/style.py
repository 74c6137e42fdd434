"""The theme as a Qt style sheet and palette."""

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from sgdviz.ui.theme import Theme


def dress(widget: QWidget, theme: Theme) -> None:
    """Style a top-level widget and all that it holds."""
    palette, role = QPalette(theme.colour("panel"), theme.colour("paper")), QPalette.ColorRole
    for name, parts in {
        "ink": (role.WindowText, role.Text, role.ButtonText),
        "paper": (role.Base, role.HighlightedText),
        "panel": (role.AlternateBase,),
        "measured": (role.Highlight, role.Link),
        "muted": (role.PlaceholderText,),
    }.items():
        for part in parts:
            palette.setColor(part, theme.colour(name))
    widget.setPalette(palette)
    widget.setStyleSheet(_sheet(theme))


def _sheet(theme: Theme) -> str:
    paper, panel, line, guide, muted, ink, accent, no = map(
        theme.hex, ("paper", "panel", "line", "guide", "muted", "ink", "measured", "no")
    )
    px, soft = theme.px, theme.tint("measured")
    return f"""
    QWidget {{ font-size: {theme.em}px; color: {ink}; }}
    QWidget:disabled {{ color: {theme.hex("ghost")}; }}
    QMainWindow, QDialog, #page {{ background: {paper}; }}
    #bar {{ background: {paper}; border-bottom: 1px solid {line}; }}
    #strip {{ background: {paper}; border-top: 1px solid {line}; }}
    #sidebar {{ background: {panel}; border-right: 1px solid {line}; }}
    #card {{ background: {paper}; border: 1px solid {line}; border-radius: 6px; }}
    QScrollArea, #inside {{ background: transparent; border: none; }}
    QLineEdit, QComboBox, QPushButton, QPlainTextEdit, QAbstractSpinBox {{
        background: {paper}; border: 1px solid {line}; border-radius: 5px;
        padding: {px(0.24)}px {px(0.5)}px; selection-background-color: {accent};
        selection-color: {paper}; }}
    QPushButton {{ padding: {px(0.28)}px {px(0.8)}px; }}
    QPushButton:hover, QComboBox:hover {{ border-color: {guide}; }}
    QPushButton:pressed, QPushButton:checked {{ background: {soft}; }}
    QPushButton:default {{ border-color: {accent}; }}
    #choice {{ border: none; background: transparent; color: {muted}; font-size: {px(0.92)}px;
        padding: {px(0.2)}px {px(0.5)}px; }}
    #choice:hover, #choice:focus {{ background: {panel}; }}
    #choice:checked {{ background: {theme.tint("measured", 0.16)}; color: {ink}; }}
    QPushButton::menu-indicator, QToolButton::menu-indicator {{ image: none; width: 0; }}
    QLineEdit:focus, QComboBox:focus, QPushButton:focus {{ border-color: {accent}; }}
    *[refused="true"], *[refused="true"]:focus {{ border-color: {no}; }}
    QComboBox::drop-down {{ border: none; width: {px(1.2)}px; }}
    QComboBox QLineEdit {{ border: none; padding: 0; }}
    QAbstractItemView, QTextBrowser, QMenu {{ background: {paper}; border: 1px solid {line};
        alternate-background-color: {panel}; gridline-color: {line};
        selection-background-color: {soft}; selection-color: {ink}; }}
    QComboBox QAbstractItemView::item {{ padding: {px(0.25)}px; }}
    QHeaderView::section, QTableCornerButton::section {{ background: {panel}; color: {muted};
        border: none; border-bottom: 1px solid {line}; padding: 2px {px(0.3)}px; }}
    QMenu::item {{ padding: {px(0.3)}px {px(2)}px {px(0.3)}px {px(1.2)}px; }}
    QMenu::item:selected {{ background: {soft}; }}
    QMenu::separator {{ height: 1px; background: {line}; margin: 4px 0; }}
    QToolButton {{ background: transparent; border: 1px solid transparent; border-radius: 5px; }}
    QToolButton:hover {{ background: {panel}; }}
    QToolButton:focus {{ border-color: {accent}; }}
    #fold {{ color: {muted}; border-top-color: {line}; border-radius: 0; text-align: left;
        padding: {px(0.4)}px 0; }}
    #fold:focus {{ color: {accent}; }}
    #tab {{ color: {muted}; border: none; border-bottom: 3px solid transparent; border-radius: 0;
        padding: {px(0.55)}px 0 {px(0.4)}px 0; }}
    #tab:checked {{ color: {accent}; border-bottom-color: {accent}; }}
    #tab:focus {{ background: {panel}; }}
    QCheckBox {{ spacing: {px(0.5)}px; }}
    QCheckBox:focus {{ color: {accent}; }}
    QCheckBox::indicator {{ width: {theme.em}px; height: {theme.em}px; border-radius: 3px;
        border: 1px solid {guide}; background: {paper}; }}
    QCheckBox::indicator:checked {{ background: {accent}; border-color: {accent}; }}
    QScrollBar {{ background: transparent; width: 9px; height: 9px; }}
    QScrollBar::handle {{ background: {guide}; border-radius: 4px; min-height: 24px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QProgressBar {{ background: {panel}; border: 1px solid {line}; text-align: center; }}
    QProgressBar::chunk {{ background: {theme.tint("measured", 0.4)}; }}
    QToolTip {{ background: {paper}; color: {ink}; border: 1px solid {guide}; padding: 4px; }}
    """
