"""All that a paper needs of some runs: the figure, its numbers, a LaTeX table, and how to repeat them."""

import io
import os
import re
import zipfile
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path

from annotator.evaluation.comparison import BASELINE, Measure, Verdict
from annotator.files import write_file
from annotator.formats.sheet import csv_text
from annotator.outputs import of_another_format, require_harmless, starts_as, zip_starting_with
from annotator.workflow.experiments.repeating import flags
from annotator.workflow.experiments.series import Curves

_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",  # at the start of a row, these two would belong to the line break before it
        "*": "{*}",
        "\n": " ",
    }
)


def bundle(curves: Curves, measure: Measure, level: float | None = None) -> dict[str, bytes]:
    """The files, by name."""
    from annotator.workflow.experiments.figure import figure_files  # Matplotlib is slow to import

    verdicts = curves.verdicts(measure, level)
    rows = curves.rows.astype(object).where(curves.rows.notna(), "")
    texts = {
        "curves.csv": csv_text([rows.columns, *rows.itertuples(index=False)]),
        "table.tex": "\n".join(_latex_table(name, verdict) for name, verdict in verdicts.items()),
        "repeat.txt": _how_to_repeat(curves, measure),
    }
    return figure_files(curves, measure) | {name: text.encode() for name, text in texts.items()}


def zipped(files: Mapping[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def write_bundle(files: Mapping[str, bytes], path: Path) -> None:
    """Write the files into the folder `path`, or as one archive if it ends in .zip."""
    if path.suffix.lower() == ".zip":
        require_harmless(path, zip_starting_with(re.escape(next(iter(files)).encode())))
        write_file(path, zipped(files))
        return
    # A figure cannot be told from somebody's picture, so files are replaced only beside the numbers of earlier runs.
    numbers = path / "curves.csv"
    is_earlier_bundle = os.path.lexists(numbers) and starts_as(
        numbers, re.escape(files[numbers.name].partition(b",")[0] + b",")
    )
    for name in files:
        if os.path.lexists(path / name) and (not is_earlier_bundle or (path / name).is_symlink()):
            raise of_another_format(path / name)
    for name, content in files.items():
        write_file(path / name, content)


def _latex_table(name: str, verdict: Verdict) -> str:
    table = verdict.table()
    caption = (
        f"{verdict.measure.heading}{f' for {name}' if name else ''}. The curve mean is the area under the learning "
        f"curve over its width; its lead over {BASELINE} is paired by seed (n = {verdict.seeds}), with a t interval."
    )
    body = []
    for strategy, *figures in table.itertuples(index=False):
        cells = [strategy.translate(_LATEX), *(figure.replace("-", "$-$") for figure in figures)]
        body.append(_latex_row(cells))
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table*}",
        r"\centering\small",
        rf"\caption{{{caption.translate(_LATEX)}}}",
        rf"\begin{{tabular}}{{l{'r' * (len(table.columns) - 1)}}}",
        r"\toprule",
        _latex_row(heading.translate(_LATEX) for heading in table.columns),
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _latex_row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _how_to_repeat(curves: Curves, measure: Measure) -> str:
    lines = [f"The figure shows {measure.heading} on the test photos. {curves.caption()}"]
    numbers = count(1)
    for name, run in curves.runs.items():
        lines += ["", name]
        simulations = [command for command in run["commands"] if command.startswith("annotator simulate ")]
        for command in simulations:
            lines.append(f"{command} {flags({'measure': measure.key, 'output': f'figure-{next(numbers)}'})}")
        versions = ", ".join(f"{package} {version}" for package, version in run["versions"].items())
        lines.append(f"Versions: {versions}.")
    lines += ["", "Each command writes these files for its own curves, into the folder that it names last."]
    return "\n".join(lines) + "\n"
