"""The columns of a region's description."""

import numpy as np

KEPT_REGIONS, FEATURES = 10, 40
AREA, POSITION, SHAPE, RGB, LAB, RGS, EDGES, SPOTS = np.split(np.arange(FEATURES), [1, 3, 6, 12, 18, 24, 36])

WEIGHTS = np.ones(FEATURES, np.float32)
"""For k-means, after standardising."""
WEIGHTS[np.r_[AREA, SHAPE]] = 0.1
WEIGHTS[POSITION] = 0.2
WEIGHTS[np.r_[EDGES, SPOTS]] = 0.6

FEATURE_SETS = [
    np.concatenate(groups)
    for groups in [
        (LAB,),
        (LAB, POSITION),
        (LAB, AREA, SHAPE),
        (LAB, SPOTS),
        (RGS, POSITION),
        (RGS, EDGES),
        (RGB, RGS, SPOTS),
        (EDGES, SPOTS),
        (EDGES, POSITION, LAB[:3]),
        (RGB, LAB, RGS, EDGES, SPOTS),
    ]
]
"""Ten partly overlapping sets, one for each of PicSOM's maps."""
