"""Loading a preset without throwing the user's own data away."""

from functools import partial

from sgdviz.app.banner import Banner
from sgdviz.app.player import Player
from sgdviz.engine.scene import Scene
from sgdviz.errors import InputError


def load_preset(player: Player, banner: Banner, preset: Scene) -> None:
    """Run the preset on the user's data if there is any, and say so, with the way back."""
    before = player.scene
    own = (player.frame or before).settings.own_data()
    try:
        scene = preset.with_settings(own)
    except InputError as error:
        player.load(preset)
        message = f"This preset uses data of its own, since yours does not suit it: {error}"
        banner.say("note", message, "Back to my data", partial(player.load, before))
        return
    player.load(scene)
    specs = scene.settings.specs()
    in_use = any(specs[name].applies(scene.settings) for name in own)
    if in_use and scene.settings != preset.settings:
        message = "The preset is running on your own data."
        banner.say("note", message, "Use the preset's data", partial(player.load, preset))
