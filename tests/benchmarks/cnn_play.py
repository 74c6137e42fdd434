"""How long the convolution tab's defaults take to reach their end after Play, in the window."""

from time import perf_counter, process_time

from PySide6.QtWidgets import QApplication

from sgdviz import catalog
from sgdviz.app.window import Window
from sgdviz.topics.cnn.experiment.training import ENDS


def main() -> None:
    app = QApplication([])
    window = Window(catalog.entry("cnn").scene(), (1280, 720))
    player, steps = window.player, []

    def framed() -> None:
        steps.append(player.frame.step)
        if steps[-1] >= ENDS["digits"]:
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
    main()
