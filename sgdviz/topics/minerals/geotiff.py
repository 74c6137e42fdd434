"""A grid of numbers as a GeoTIFF: a TIFF with three more tags, which Pillow can write."""

import io

import numpy as np

from sgdviz.maths.arrays import Array

_PIXEL_SCALE = 33550
_TIE_POINT = 33922
_GEO_KEYS = 34735
_NO_DATA = 42113  # GDAL's own tag
_MODEL_TYPE = 1024
_RASTER_TYPE = 1025
_GEOGRAPHIC_SYSTEM = 2048
_PROJECTED_SYSTEM = 3072


def geotiff(grid: Array, box: Array, epsg: int, degrees: bool) -> bytes:
    """The grid has its rows from the bottom and its nodes on the box's edges. NaN is no data."""
    from PIL import Image, TiffImagePlugin, TiffTags

    (left, right), (bottom, top) = box.tolist()
    width = (right - left) / (grid.shape[1] - 1)
    height = (top - bottom) / (grid.shape[0] - 1)
    keys = {
        _MODEL_TYPE: 2 if degrees else 1,
        _RASTER_TYPE: 1,  # a pixel is an area, with its node in the middle
        _GEOGRAPHIC_SYSTEM if degrees else _PROJECTED_SYSTEM: epsg,
    }
    directory = [1, 1, 0, len(keys)]
    for key, value in keys.items():
        directory += [key, 0, 1, value]
    tags = TiffImagePlugin.ImageFileDirectory_v2()
    for tag, kind, content in (
        (_PIXEL_SCALE, TiffTags.DOUBLE, (width, height, 0.0)),
        (_TIE_POINT, TiffTags.DOUBLE, (0.0, 0.0, 0.0, left - width / 2, top + height / 2, 0.0)),
        (_GEO_KEYS, TiffTags.SHORT, tuple(directory)),
        (_NO_DATA, TiffTags.ASCII, "nan"),
    ):
        tags.tagtype[tag] = kind
        tags[tag] = content
    file = io.BytesIO()
    largest = np.finfo(np.float32).max
    pixels = np.ascontiguousarray(np.clip(grid[::-1], -largest, largest), np.float32)
    Image.fromarray(pixels).save(file, "TIFF", tiffinfo=tags)
    return file.getvalue()
