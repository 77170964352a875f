"""Which part of a photo speaks for a keyword, by a text encoder's windows or by the paper's regions."""

from dataclasses import dataclass

import numpy as np
import scipy  # loads its slow parts only when they are used
from scipy.special import logsumexp

from annotator.arrays import Bools, Floats
from annotator.models.names import SHARPNESS

Box = tuple[float, float, float, float]
"""Left, top, right and bottom as fractions of the photo."""

CELLS = 56
LEAST_LOG_ODDS = -5.0
"""Of a keyword against a thousand rivals, in a window that has it."""
MOST_WINDOWS = 0.8
MOST_LIT = 0.6
"""A keyword that is in a larger share of the windows, or lights up more of the photo, is about all of it."""
LEAST_SHARE = 0.4
LEAST_LIFT = 1.5
"""A blob speaks for a keyword that this share of its photos have, and this many times the usual share."""
_PRIOR_PHOTOS = 2
_LEAST_BOX_SIDE = 0.35


@dataclass(frozen=True)
class Place:
    light: Floats
    """From 0 outside to 1 inside, on a grid that is stretched over the photo, (CELLS, CELLS)."""

    @property
    def box(self) -> Box:
        """A frame around the largest lit patch, with enough of its surroundings to recognise it."""
        patches, _ = scipy.ndimage.label(self.light >= self.light.max() / 2)
        largest = np.bincount(patches[patches > 0]).argmax()
        rows, columns = np.nonzero(patches == largest)
        left, right = _span(columns.min() / CELLS, (columns.max() + 1) / CELLS)
        top, bottom = _span(rows.min() / CELLS, (rows.max() + 1) / CELLS)
        return left, top, right, bottom


def among_windows(cosines: Floats, rivals: Floats, boxes: Floats) -> Place | None:
    """The part where a keyword does best against its rivals.

    cosines (n_windows,), rivals (n_windows, n_rivals), boxes (n_windows, 4). The first window is the whole photo.
    """
    log_odds = SHARPNESS * cosines - logsumexp(SHARPNESS * rivals, axis=1)
    share_with_keyword = np.mean(log_odds[1:] >= LEAST_LOG_ODDS)
    if not 0 < share_with_keyword <= MOST_WINDOWS or log_odds.argmax() == 0:
        return None
    covers = _covers(boxes[1:])
    support = np.tensordot(np.exp(log_odds[1:]), covers, axes=1) / covers.sum(axis=0)
    smooth = scipy.ndimage.gaussian_filter(support, CELLS / 16, mode="nearest")
    return _unless_everywhere(np.interp(smooth / smooth.max(), (0.35, 0.65), (0, 1)))


def speaking_blobs(has_blob: Bools, has_keyword: Bools) -> Bools:
    """Which of a photo's blobs go with a keyword in the labelled photos.

    has_blob (n_labelled, n_regions), has_keyword (n_labelled,) -> (n_regions,).
    """
    if not has_keyword.any():
        return np.zeros(has_blob.shape[1], bool)
    usual = has_keyword.mean()
    with_blob = (has_blob[has_keyword].sum(axis=0) + _PRIOR_PHOTOS * usual) / (has_blob.sum(axis=0) + _PRIOR_PHOTOS)
    return with_blob >= max(LEAST_SHARE, LEAST_LIFT * usual)


def of_regions(masks: Bools) -> Place | None:
    """Some regions together, with a soft outline. masks (n_regions, height, width)."""
    inside = masks.any(axis=0).astype(np.float32)
    cells = scipy.ndimage.zoom(inside, CELLS / np.array(inside.shape), order=1)
    return _unless_everywhere(scipy.ndimage.gaussian_filter(cells, 0.6))


def _unless_everywhere(light: Floats) -> Place | None:
    return Place(light) if 0 < light.mean() <= MOST_LIT else None


def _covers(boxes: Floats) -> Bools:
    """The cells of each box, (n_boxes, CELLS, CELLS)."""
    centres = (np.arange(CELLS) + 0.5) / CELLS
    left, top, right, bottom = boxes.T[:, :, None]
    across = (left < centres) & (centres < right)
    down = (top < centres) & (centres < bottom)
    return down[:, :, None] & across[:, None, :]


def _span(start: float, end: float) -> tuple[float, float]:
    """A stretch of 0..1, lengthened on both sides to the least that a box may have."""
    length = max(end - start, _LEAST_BOX_SIDE)
    first = float(np.clip((start + end - length) / 2, 0, 1 - length))
    return first, float(first + length)
