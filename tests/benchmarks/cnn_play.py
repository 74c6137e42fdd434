"""How long the convolution tab takes to reach its end after Play. An argument names the data."""

import sys
from time import perf_counter, process_time

from PySide6.QtWidgets import QApplication

from sgdviz import api
from sgdviz.app.window import Window
from sgdviz.topics.cnn.experiment.training import ENDS


def main(data: str) -> None:
    app = QApplication([])
    window = Window(api.compose("cnn", {"data": data}), (1280, 720))
    player, steps = window.player, []

    def framed() -> None:
        steps.append(player.frame.step)
        if steps[-1] >= ENDS[data]:
            player.pause()
            app.exit()

    window.show()
    player.framed.connect(framed)
    wall, processor = perf_counter(), process_time()
    player.play()
    app.exec()
    print(
        f"{steps[-1]} steps in {len(steps)} frames: {perf_counter() - wall:.1f} s, with "
        f"{process_time() - processor:.1f} s of processor time. "
        f"Held-out accuracy {player.frame.report.readouts[0].text}."
    )
    window.close()


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "digits")
