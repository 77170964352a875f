"""Models by name. Arrays in, arrays out."""

from collections.abc import Callable

from annotator.features.vectors import Features
from annotator.models.base import Model
from annotator.models.detectors import Detectors
from annotator.models.language import CLM, CLMFL, RLM
from annotator.models.picsom import PicSOM

MODELS: dict[str, Callable[[Features], Model]] = {
    "clmfl": CLMFL,
    "clm": CLM,
    "rlm": RLM,
    "picsom": PicSOM,
    "detectors": Detectors,
}
