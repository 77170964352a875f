"""Cut a photo into regions by normalised cuts, and describe each as Viitaniemi & Laaksonen (2005, 5.1) list."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import linalg, ndimage
from skimage.color import rgb2lab
from skimage.segmentation import slic

from annotator.arrays import Bools, Floats, Indices
from annotator.features.region_layout import FEATURES, KEPT_REGIONS

SIDE = 192
SUPERPIXELS = 160
CUT_REGIONS = 12
COLOUR_SCALE = 12.0  # the L*a*b* distance at which two neighbours stop feeling alike


@dataclass(frozen=True)
class Cut:
    """A way to split a region's superpixels in two."""

    cost: float
    halves: tuple[Indices, Indices]


def describe_regions(image: Image.Image) -> Floats:
    """A row for each region, (KEPT_REGIONS, FEATURES), largest first. Rows beyond the last region are zero."""
    rgb = _reduced(image)
    lab = rgb2lab(rgb)
    total = rgb.sum(axis=2, keepdims=True)
    rgs = np.dstack([rgb[..., :2] / (total + 1e-3), total])
    texture = _texture(lab[..., 0])
    described = np.zeros((KEPT_REGIONS, FEATURES), np.float32)
    for row, mask in enumerate(_largest_regions(lab)):
        colour = []
        for space in (rgb, lab, rgs):
            colour += [space[mask].mean(axis=0), space[mask].std(axis=0)]
        mean_texture = np.log1p(texture[mask].mean(axis=0))
        described[row] = np.concatenate([_geometry(mask), *colour, mean_texture])
    return described


def region_masks(image: Image.Image) -> Bools:
    """The pixels of each region that `describe_regions` describes, (n_regions, height, width), at most SIDE a side."""
    return _largest_regions(rgb2lab(_reduced(image)))


def _reduced(image: Image.Image) -> Floats:
    scale = SIDE / max(image.size)
    size = (max(16, round(image.width * scale)), max(16, round(image.height * scale)))
    return np.asarray(image.resize(size, Image.Resampling.BICUBIC), np.float32) / 255


def _largest_regions(lab: Floats) -> Bools:
    regions = segment(lab)
    largest = np.argsort(-np.bincount(regions.ravel()), kind="stable")[:KEPT_REGIONS]
    return regions == largest[:, None, None]


def segment(lab: Floats) -> Indices:
    """A region number for each pixel. The cuts run on a graph of superpixels, far smaller than one of pixels."""
    # slic rescales its input to 0..1, so this is the usual compactness of 10 on L*a*b*.
    compactness = 10 / max(float(np.ptp(lab)), 1)
    superpixels = slic(lab, SUPERPIXELS, compactness=compactness, convert2lab=False, start_label=0)
    affinity = _affinity(lab, superpixels)
    count = len(affinity)
    cuts = [_best_cut(affinity, np.arange(count))]  # one for each region
    while len(cuts) < min(CUT_REGIONS, count):
        cheapest = int(np.argmin([cut.cost for cut in cuts]))
        halves = cuts.pop(cheapest).halves
        cuts += [_best_cut(affinity, half) for half in halves]
    region = np.empty(count, np.intp)
    for number, cut in enumerate(cuts):
        region[np.concatenate(cut.halves)] = number
    return region[superpixels]


def _affinity(lab: Floats, superpixels: Indices) -> Floats:
    """How strongly two superpixels belong together, by their shared border and their colours: a square matrix."""
    count = superpixels.max() + 1
    channels = [ndimage.mean(lab[..., channel], superpixels, range(count)) for channel in range(3)]
    colour = np.stack(channels, axis=1)
    border = np.zeros((count, count))
    vertical_neighbours = (superpixels[1:], superpixels[:-1])
    horizontal_neighbours = (superpixels[:, 1:], superpixels[:, :-1])
    for first, second in (vertical_neighbours, horizontal_neighbours):
        differ = first != second
        np.add.at(border, (first[differ], second[differ]), 1)
    distance = np.linalg.norm(colour[:, None] - colour, axis=2)
    likeness = np.exp(-((distance / COLOUR_SCALE) ** 2)) + 1e-3
    return (border + border.T) * likeness + np.eye(count)


def _best_cut(affinity: Floats, nodes: Indices) -> Cut:
    """Shi & Malik's normalised cut: the cheapest split along the second eigenvector."""
    if len(nodes) < 2:
        return Cut(np.inf, (nodes, nodes[:0]))
    weights = affinity[np.ix_(nodes, nodes)]
    degree = weights.sum(axis=1)
    normalised = weights / np.sqrt(np.outer(degree, degree))
    second_largest = len(nodes) - 2
    _, vector = linalg.eigh(normalised, subset_by_index=[second_largest, second_largest])
    order = np.argsort(vector[:, 0] / np.sqrt(degree))
    volume = degree[order].cumsum()[:-1]
    within = weights[np.ix_(order, order)].cumsum(axis=0).cumsum(axis=1).diagonal()[:-1]
    cut = volume - within
    cost = cut / volume + cut / (degree.sum() - volume)
    at = int(cost.argmin()) + 1
    # Dividing by the size lets a large region split before a speck does.
    return Cut(float(cost.min()) / len(nodes), (nodes[order[:at]], nodes[order[at:]]))


def _geometry(mask: Bools) -> list[float]:
    """Area, position, and three shape descriptors: compactness, moment of inertia, and how it fills its box."""
    rows, columns = np.nonzero(mask)
    area = len(rows)
    outline = np.count_nonzero(mask & ~ndimage.binary_erosion(mask))
    return [
        np.sqrt(area / mask.size),
        columns.mean() / mask.shape[1],
        rows.mean() / mask.shape[0],
        np.log(outline**2 / area),
        np.log1p((rows.var() + columns.var()) / area),
        area / ((np.ptp(rows) + 1) * (np.ptp(columns) + 1)),
    ]


def _texture(lightness: Floats) -> Floats:
    """Edge energy in 4 directions at 3 scales, and 4 differences of Gaussians: (height, width, 16)."""
    blurred = [lightness, *(ndimage.gaussian_filter(lightness, sigma) for sigma in (1, 2, 4, 8))]
    angles = np.arange(4) * np.pi / 4
    edges = []
    for level, picture in enumerate(blurred[:3]):
        down, across = np.gradient(picture)
        edges += [2**level * (np.cos(angle) * across + np.sin(angle) * down) for angle in angles]
    spots = np.diff(blurred, axis=0)
    return np.abs(np.dstack([*edges, *spots]))
