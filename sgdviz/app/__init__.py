"""The window: its pages, the player, the worker thread, lessons and export."""
