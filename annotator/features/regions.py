"""Cut a photo into regions by normalised cuts, and describe each as Viitaniemi & Laaksonen (2005, 5.1) list."""

import numpy as np
from PIL import Image
from scipy import linalg, ndimage
from skimage.color import rgb2lab
from skimage.segmentation import slic

from annotator.arrays import Bools, Floats, Indices
from annotator.features.region_layout import FEATURES, KEPT_REGIONS

SIDE, SUPERPIXELS, CUT_REGIONS = 192, 160, 12
COLOUR_SCALE = 12.0  # the L*a*b* distance at which two neighbours stop feeling alike


def describe_regions(image: Image.Image) -> Floats:
    """(KEPT_REGIONS, FEATURES), largest first. Rows beyond the last region are zero."""
    scale = SIDE / max(image.size)
    size = (max(16, round(image.width * scale)), max(16, round(image.height * scale)))
    rgb = np.asarray(image.resize(size, Image.Resampling.BICUBIC), np.float32) / 255
    lab = rgb2lab(rgb)
    regions = segment(lab)
    total = rgb.sum(axis=2, keepdims=True)
    colours = (rgb, lab, np.dstack([rgb[..., :2] / (total + 1e-3), total]))
    texture = _texture(lab[..., 0])
    described = np.zeros((KEPT_REGIONS, FEATURES), np.float32)
    largest = np.argsort(-np.bincount(regions.ravel()), kind="stable")[:KEPT_REGIONS]
    for row, mask in enumerate(regions == region for region in largest):
        moments = [moment(space[mask], axis=0) for space in colours for moment in (np.mean, np.std)]
        described[row] = np.concatenate([_geometry(mask), *moments, np.log1p(texture[mask].mean(axis=0))])
    return described


def segment(lab: Floats) -> Indices:
    """A region number for each pixel. The cuts run on a graph of superpixels, far smaller than one of pixels."""
    # slic rescales its input to 0..1, so this is the usual compactness of 10 on L*a*b*.
    pieces = slic(lab, SUPERPIXELS, compactness=10 / max(float(np.ptp(lab)), 1), convert2lab=False, start_label=0)
    count = pieces.max() + 1
    colour = np.stack([ndimage.mean(lab[..., channel], pieces, range(count)) for channel in range(3)], axis=1)
    border = np.zeros((count, count))
    for first, second in ((pieces[1:], pieces[:-1]), (pieces[:, 1:], pieces[:, :-1])):
        np.add.at(border, (first[first != second], second[first != second]), 1)
    distance = np.linalg.norm(colour[:, None] - colour, axis=2)
    affinity = (border + border.T) * (np.exp(-((distance / COLOUR_SCALE) ** 2)) + 1e-3) + np.eye(count)

    splits = [_best_cut(affinity, np.arange(count))]
    while len(splits) < min(CUT_REGIONS, count):
        _, *halves = splits.pop(min(range(len(splits)), key=lambda at: splits[at][0]))
        splits += [_best_cut(affinity, half) for half in halves]
    region = np.empty(count, np.intp)
    for number, (_, *halves) in enumerate(splits):
        region[np.concatenate(halves)] = number
    return region[pieces]


def _best_cut(affinity: Floats, nodes: Indices) -> tuple[float, Indices, Indices]:
    """Shi & Malik's normalised cut: the cheapest split along the second eigenvector, with its cost and its halves."""
    if len(nodes) < 2:
        return np.inf, nodes, nodes[:0]
    weights = affinity[np.ix_(nodes, nodes)]
    degree = weights.sum(axis=1)
    _, vector = linalg.eigh(weights / np.sqrt(np.outer(degree, degree)), subset_by_index=[len(nodes) - 2] * 2)
    order = np.argsort(vector[:, 0] / np.sqrt(degree))
    volume = degree[order].cumsum()[:-1]
    cut = volume - weights[np.ix_(order, order)].cumsum(axis=0).cumsum(axis=1).diagonal()[:-1]
    cost = cut / volume + cut / (degree.sum() - volume)
    at = int(cost.argmin()) + 1
    # Dividing by the size lets a large region split before a speck does.
    return float(cost.min()) / len(nodes), nodes[order[:at]], nodes[order[at:]]


def _geometry(mask: Bools) -> list[float]:
    """Area, position, and three shape descriptors: compactness, moment of inertia, and how it fills its box."""
    rows, columns = np.nonzero(mask)
    area, outline = len(rows), np.count_nonzero(mask & ~ndimage.binary_erosion(mask))
    return [
        np.sqrt(area / mask.size),
        columns.mean() / mask.shape[1],
        rows.mean() / mask.shape[0],
        np.log(outline**2 / area),
        np.log1p((rows.var() + columns.var()) / area),
        area / ((np.ptp(rows) + 1) * (np.ptp(columns) + 1)),
    ]


def _texture(lightness: Floats) -> Floats:
    """(height, width, 16): edge energy in 4 directions at 3 scales, and 4 differences of Gaussians."""
    blurred = [lightness, *(ndimage.gaussian_filter(lightness, sigma) for sigma in (1, 2, 4, 8))]
    angles = np.arange(4) * np.pi / 4
    edges = [
        2**level * (np.cos(angle) * across + np.sin(angle) * down)
        for level, (down, across) in enumerate(map(np.gradient, blurred[:3]))
        for angle in angles
    ]
    return np.abs(np.dstack([*edges, *np.diff(blurred, axis=0)]))
