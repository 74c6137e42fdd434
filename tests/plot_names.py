"""The names of every tab's panels and series, which saved scenes and lessons use.

`python -m tests.plot_names` locks the present ones.
"""

import json
import os
from pathlib import Path

LOCK = Path(__file__).parent / "fixtures" / "plot_names.json"


def present_names(topic):
    """Each panel's name, and `panel.series` for each of its series."""
    from sgdviz import catalog
    from sgdviz.ui.plot import Plot
    from sgdviz.ui.theme import Theme

    view = catalog.entry(topic).view(Theme())
    view.adopt()
    names = set(view.named_panels())
    for name, panels in view.named_panels().items():
        for panel in panels:
            if isinstance(panel, Plot):
                names |= {f"{name}.{series}" for series in panel.named_series()}
    view.deleteLater()
    return names


def locked_names():
    return {topic: set(names.split()) for topic, names in json.loads(LOCK.read_text()).items()}


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from sgdviz import catalog
    from sgdviz.app.system import application

    application()
    before = locked_names() if LOCK.exists() else {}
    now = {topic: present_names(topic) for topic in catalog.ENTRIES}
    for topic, names in before.items():
        if lost := names - now.get(topic, set()):
            print(f"{topic} no longer has: {' '.join(sorted(lost))}")
    written = {topic: " ".join(sorted(names)) for topic, names in now.items()}
    LOCK.write_text(json.dumps(written, indent=1) + "\n")


if __name__ == "__main__":
    main()
