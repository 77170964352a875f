"""Write the sample photos' test split and vectors. Run it again after a change to an encoder."""

import csv
from typing import Any

import numpy as np

from annotator.evaluation.dataset import held_out_quarter
from annotator.features.kinds import ENCODERS
from annotator.features.siglip import Siglip
from annotator.keywords import described
from annotator.locations import SAMPLE_DATA
from annotator.models.names import prompt
from annotator.workflow.experiments.shipped import SHIPPED_KINDS, packed
from annotator.workflow.indexing.encoding import Examined, examine


def main() -> None:
    reference = SAMPLE_DATA / "reference.csv"
    rows = list(csv.DictReader(reference.read_text(encoding="utf-8").splitlines()))
    with reference.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["image", "keywords", "split"])
        for row, is_test in zip(rows, held_out_quarter(len(rows)), strict=True):
            writer.writerow([row["image"], row["keywords"], "test" if is_test else "train"])
    for kind in SHIPPED_KINDS:
        write_vectors(kind, [examine(SAMPLE_DATA / "images", row["image"], None, [kind]) for row in rows])


def write_vectors(kind: str, photos: list[Examined]) -> None:
    encoder = ENCODERS[kind]
    arrays: dict[str, Any] = {
        "names": [photo.path for photo in photos],
        "contents": [str(photo.content) for photo in photos],
        "vectors": np.array([photo.encoded[kind].vector for photo in photos], np.float16),
        "version": encoder.version,
    }
    if isinstance(encoder, Siglip):
        arrays |= packed(np.array([photo.encoded[kind].windows for photo in photos]))
        arrays |= keyword_vectors(encoder)
    np.savez_compressed(SAMPLE_DATA / f"{kind}.npz", **arrays)


def keyword_vectors(encoder: Siglip) -> dict[str, Any]:
    """The texts of the sample's keywords: by name for experiments, and with their meanings for the demo."""
    vocabulary = list(csv.DictReader((SAMPLE_DATA / "vocabulary.csv").read_text(encoding="utf-8").splitlines()))
    texts = [prompt(row["keyword"]) for row in vocabulary]
    texts += [prompt(described(row["keyword"], row["meaning"])) for row in vocabulary]
    vectors = np.array([encoder.encode_text(text) for text in texts], np.float16)
    return {"texts": texts, "text_vectors": vectors, "text_version": encoder.text_version}


if __name__ == "__main__":
    main()
