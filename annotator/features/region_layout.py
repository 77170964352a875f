"""The columns of a region's description."""

import numpy as np

KEPT_REGIONS = 10
FEATURES = 40

AREA = np.arange(0, 1)
POSITION = np.arange(1, 3)
SHAPE = np.arange(3, 6)
RGB = np.arange(6, 12)
LAB = np.arange(12, 18)
RGS = np.arange(18, 24)
EDGES = np.arange(24, 36)
SPOTS = np.arange(36, FEATURES)

WEIGHTS = np.ones(FEATURES, np.float32)
"""How much each column counts in k-means, after standardising."""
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
