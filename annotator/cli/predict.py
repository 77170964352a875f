"""predict: keywords from an exported model."""

from pathlib import Path

import click

from annotator.cli.shared import json_option, progress_bar, show, warn
from annotator.errors import AnnotatorError


@click.command()
@click.argument("model", type=click.Path(path_type=Path))
@click.argument("photos", type=click.Path(path_type=Path, readable=False), nargs=-1, required=True)
@click.option(
    "--precision", type=click.FloatRange(0, 1), help="The share of guesses that should be right, such as 0.95."
)
@click.option("--min-probability", type=click.FloatRange(0, 1), help="Only keywords this sure, such as 0.9.")
@json_option
def predict(
    model: Path, photos: tuple[Path, ...], precision: float | None, min_probability: float | None, as_json: bool
) -> None:
    """Keyword files or folders with a model from `export --format model`. It needs no project, and prints CSV."""
    from annotator.formats import table
    from annotator.formats.record import Record
    from annotator.sources import Source
    from annotator.workflow.transfer.trained_model import load_model

    trained = load_model(model)
    with progress_bar("Predicting") as report:
        predictions = trained.predict(photos, min_probability, report, precision=precision)
    for prediction in predictions:
        if prediction.problem:
            warn(f"{prediction.image}: {prediction.problem}")
    read = [prediction for prediction in predictions if not prediction.problem]
    if not read:
        raise AnnotatorError("There is no photo that can be read. Check the paths.")
    rows = [{"image": each.image, "keywords": each.keywords, "probabilities": each.probabilities} for each in read]
    text = table.write(Record(each.image, tuple(each.keywords), Source.MODEL) for each in read)
    show(rows, as_json, text.rstrip("\r\n").encode(errors="backslashreplace"))


COMMANDS = [predict]
