"""The array type of all the mathematics."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]
