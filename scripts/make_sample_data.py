"""Write the sample photos' test split and dinov2 vectors. Run it again after a change to the encoder."""

import csv

import numpy as np

from annotator.evaluation.dataset import held_out_quarter
from annotator.features.kinds import ENCODERS
from annotator.locations import SAMPLE_DATA
from annotator.workflow.indexing.encoding import examine


def main() -> None:
    reference = SAMPLE_DATA / "reference.csv"
    rows = list(csv.DictReader(reference.read_text(encoding="utf-8").splitlines()))
    with reference.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["image", "keywords", "split"])
        for row, is_test in zip(rows, held_out_quarter(len(rows)), strict=True):
            writer.writerow([row["image"], row["keywords"], "test" if is_test else "train"])
    photos = [examine(SAMPLE_DATA / "images", row["image"], None, ["dinov2"]) for row in rows]
    np.savez_compressed(
        SAMPLE_DATA / "dinov2.npz",
        names=[photo.path for photo in photos],
        contents=[str(photo.content) for photo in photos],
        vectors=np.array([photo.vectors["dinov2"] for photo in photos], np.float16),
        version=ENCODERS["dinov2"].version,
    )


if __name__ == "__main__":
    main()
