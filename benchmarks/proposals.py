"""How many of a data set's 30 commonest keywords are among the first 60 that are proposed for its photos."""

from pathlib import Path

import click
import numpy as np

from annotator import load_dataset
from annotator.features.common_keywords import common_keywords
from annotator.workflow.vocabulary.coverage import Sightings, covering

COMMONEST = 30
PROPOSED = 60
SYNONYMS = {
    "cell phone": "mobile phone",
    "couch": "sofa",
    "dining table": "table",
    "potted plant": "houseplant",
    "remote": "remote control",
    "sports ball": "ball",
    "tennis racket": "racket",
    "tv": "television",
}
"""What the built-in list calls the keywords of `everyday`. An activity does not count for its equipment."""


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(path_type=Path))
def main(folder: Path) -> None:
    dataset = load_dataset(folder, "siglip2")
    assert dataset.features.text
    everything = np.arange(len(dataset.labels))
    for title, photos in {"all": everything, "training": dataset.train, "test": dataset.test}.items():
        order = np.argsort(-dataset.labels[photos].sum(axis=0), kind="stable")
        commonest = [dataset.keywords[column] for column in order[:COMMONEST]]
        columns = covering(Sightings(dataset.features.text, photos), PROPOSED)
        proposed = [common_keywords()[column].name for column in columns]
        missed = [keyword for keyword in commonest if SYNONYMS.get(keyword, keyword) not in proposed]
        print(f"{title} photos: {len(commonest) - len(missed)} of {len(commonest)}")
        print(f"  proposed: {', '.join(proposed)}\n  missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
