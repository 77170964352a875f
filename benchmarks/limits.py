"""The worst files that the stated limits allow, and some just past them, each read with 4 GB of address space."""

import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path

import numpy as np
import openpyxl
from PIL import Image

from annotator.formats import limits, model_file
from benchmarks.places import ROOT, WORK
from benchmarks.projects import peak_megabytes

CAP = 4 * 10**9
MB = 10**6
NEARLY_ALL = limits.FILE_BYTES - 10 * MB
PHOTOS = 20
_HEADER = "image,keywords\n"
_XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><r:Description>'
)
_XMP_END = "</r:Description></r:RDF></x:xmpmeta>"
_SHEET = '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
_SHEET_END = "</sheetData></worksheet>"

Writer = Callable[[Path], None]


@dataclass(frozen=True)
class Case:
    """A file, and the command that reads it."""

    name: str
    """Its path from the case's own folder, which has the photos in `photos`."""
    write: Writer
    command: str = "import photos {}"
    is_slow: bool = False
    """It takes about a minute, and runs only if it is asked for."""


def text(*parts: str | Callable[[], Iterable[str]]) -> Writer:
    def write(path: Path) -> None:
        with path.open("w", encoding="utf-8") as file:
            for part in parts:
                file.writelines([part] if isinstance(part, str) else part())

    return write


def filling(size: int, unit: str) -> Callable[[], Iterable[str]]:
    """About `size` bytes of one unit."""
    piece = unit * max(1, MB // len(unit.encode()))
    return lambda: repeat(piece, size // len(piece.encode()))


def numbered(count: int, row: str) -> Callable[[], Iterable[str]]:
    """Rows in which each # is the row's number."""
    return lambda: (row.replace("#", str(number)) for number in range(count))


def table(rows: int, size: int, letter: str = "x") -> Writer:
    """A table of about `size` bytes whose rows match no photo."""
    row = "elsewhere/#.jpg,sky; sea; tree; grass,"
    padding = letter.ljust(size // rows - len(row) - 6 - len(letter.encode()), "x")
    return text("image,keywords,notes\n", numbered(rows, f"{row}{padding}\n"))


def ticks(rows: int, columns: int, cell: str = "0") -> Writer:
    header = ",".join(["image", *(f"keyword {column}" for column in range(columns))])
    return text(f"{header}\n", numbered(rows, f"#.jpg,1{f',{cell}' * (columns - 1)}\n"))


def coco() -> Writer:
    """The size and shape of COCO's instances_train2017.json."""
    outline = ",".join(["123.45"] * 62)
    shapes = f'"segmentation":[[{outline}]],"area":702.1,"iscrowd":0,"bbox":[473.07,395.93,38.65,28.67]'
    image = '{"id":#,"file_name":"#.jpg","width":640,"height":480}'
    objects = (numbered(118_000, f'{{{shapes},"image_id":#,"category_id":{kind}}},') for kind in range(7))
    categories = json.dumps([{"id": kind, "name": f"thing {kind}"} for kind in range(7)])
    images = ['{"images":[', numbered(118_000, f"{image},"), '{"id":-1,"file_name":"last.jpg"}],']
    annotations = ['"annotations":[', lambda: chain.from_iterable(each() for each in objects)]
    return text(*images, *annotations, '{"image_id":0,"category_id":0}],', f'"categories":{categories}}}')  # type: ignore[arg-type]


def archive(members: dict[str, Writer], start: Writer | None = None) -> Writer:
    """A zip file: that of `start`, with these members in place of its own."""

    def write(path: Path) -> None:
        scratch = path.with_suffix(".part")
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
            if start:
                start(scratch)
                with zipfile.ZipFile(scratch) as original:
                    for name in set(original.namelist()) - members.keys():
                        packed.writestr(name, original.read(name))
            for name, write_member in members.items():
                write_member(scratch)
                packed.write(scratch, name)

    return write


def workbook(*rows: str | Callable[[], Iterable[str]]) -> Writer:
    sheet = text(_SHEET, f"<row>{cell('image')}{cell('keywords')}</row>", *rows, _SHEET_END)
    return archive({"xl/worksheets/sheet1.xml": sheet}, openpyxl.Workbook().save)


def cell(content: str) -> str:
    return f'<c t="inlineStr"><is><t>{content}</t></is></c>'


def model(path: Path) -> None:
    """A file of the largest size, which is read whole before its arrays are found to be no model."""
    description = model_file.Description([], {}, {}, {}, None, [])
    path.write_bytes(model_file.write(description, {"weights": np.zeros(model_file.MOST_BYTES - MB, np.uint8)}))


def arff(*rows: str | Callable[[], Iterable[str]]) -> Writer:
    def write(path: Path) -> None:
        text('<labels><label name="a0"/></labels>')(path.with_suffix(".xml"))
        text(numbered(5000, "@attribute a# numeric\n"), "@data\n", *rows)(path)

    return write


def cases() -> dict[str, Case]:
    most_rows = limits.ROWS - 1
    task = '{"data":{"image":"#.jpg"},"annotations":[{"result":[{"value":{"choices":["sky"]}}]}],"notes":"NOTES"},\n'
    tasks = numbered(100_000, task.replace("NOTES", "🌊" + "x" * 4700))
    tagged = numbered(100_000, f'{{"SourceFile":"#.jpg","Subject":["sky"],"Notes":"{"x" * 4800}"}},\n')
    line = '{"file_name":"#.jpg","keywords":["sky"]}\n'
    subject = '<subject xmlns="http://purl.org/dc/elements/1.1/"><r:Bag>'
    return {
        "CSV, 50 MB, 500,000 rows": Case("a.csv", table(500_000, 50 * MB)),
        "CSV, 490 MB, 4,900,000 rows": Case("a.csv", text(_HEADER, filling(NEARLY_ALL, "x" * 95 + ",sky\n"))),
        "CSV, 490 MB, most rows, emoji": Case(
            "a.csv", table(most_rows, NEARLY_ALL, "🌊"), "import photos {} --json", is_slow=True
        ),
        "CSV, one cell": Case("a.csv", text("image,keywords\n0.jpg,", filling(NEARLY_ALL, "x"))),
        "CSV, one row over many lines": Case("a.csv", text(_HEADER, filling(NEARLY_ALL, f'"{"x" * 300}\n",'))),
        "CSV, ticks, 100,000 by 998": Case("a.csv", ticks(100_000, 998), is_slow=True),
        "CSV, ticks, 100,000 by 100": Case("a.csv", ticks(100_000, 100)),
        "CSV, ticks, all set": Case("a.csv", ticks(12_000, 19_000, "1"), is_slow=True),
        "CSV, new keywords in each row": Case("a.csv", text(_HEADER, numbered(most_rows, "0.jpg,a#;b#\n"))),
        "CSV, one photo in 100,000 folders": Case("a.csv", text(_HEADER, numbered(100_000, "#/0.jpg,sky\n"))),
        "Excel, 100,000 rows": Case("a.xlsx", workbook(numbered(100_000, f"<row>{cell('#.jpg')}{cell('sky')}</row>"))),
        "Excel, one row of 100 MB": Case("a.xlsx", workbook("<row>", filling(100 * MB, "<c/>"), "</row>")),
        "Excel, tiny rows": Case("a.xlsx", workbook(filling(100 * MB, "<row><c/></row>"))),
        "Excel, cells far to the right": Case("a.xlsx", workbook(filling(MB, '<row><c r="XFD1"/></row>'))),
        "JSON Lines, 100,000 rows": Case("a.jsonl", text(numbered(100_000, line))),
        "JSON Lines, one row": Case("a.jsonl", text('{"keywords":{"a":[', filling(NEARLY_ALL, "[],"))),
        "COCO, like train2017": Case("a.json", coco()),
        "Label Studio, 100,000 tasks, 480 MB": Case("a.json", text("[", tasks, task.rstrip(",\n"), "]")),
        "exiftool, 100,000 photos, 490 MB": Case("a.json", text("[", tagged, '{"SourceFile":"0.jpg"}]')),
        "keyword list, 490 MB": Case("a.txt", text(filling(NEARLY_ALL, "sky\n")), "import photos {} --as vocabulary"),
        "XMP, most tags": Case("photos/0.xmp", text(_XMP, filling(24 * MB, "<a/>x"), _XMP_END), "import photos"),
        "XMP, 490 MB": Case("photos/0.xmp", text(_XMP, filling(NEARLY_ALL, "<a/>"), _XMP_END), "import photos"),
        "XMP, most keywords": Case(
            "photos/0.xmp",
            text(_XMP, subject, numbered(limits.PHOTO_KEYWORDS, "<r:li>k#</r:li>"), "</r:Bag></subject>", _XMP_END),
            "import photos",
        ),
        "caption, 490 MB": Case("photos/0.txt", text(filling(NEARLY_ALL, "a,")), "import photos --from captions"),
        "ARFF, sparse rows": Case("set/a.arff", arff(numbered(1_000_000, "{0 1}\n")), "evaluate set"),
        "model, 1 GB": Case("a.model", model, "predict {} photos"),
    }


def measure(case: Case, folder: Path) -> tuple[float, float, str]:
    """Seconds, peak megabytes, and the end of what the command said. It needs Linux's prlimit."""
    (folder / "photos").mkdir()
    for number in range(PHOTOS):
        Image.new("RGB", (32, 32), (12 * number, 0, 0)).save(folder / "photos" / f"{number}.jpg")
    (folder / case.name).parent.mkdir(exist_ok=True)
    case.write(folder / case.name)
    command = ["prlimit", f"--as={CAP}", sys.executable, "-m", "annotator", *case.command.format(case.name).split()]
    started = time.perf_counter()
    peak = 0.0
    with (folder / "out").open("w") as out, (folder / "err").open("w") as err:
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=out, stderr=err) as process:
            while process.poll() is None:
                peak = max(peak, peak_megabytes(process.pid))
                time.sleep(0.01)
    return time.perf_counter() - started, peak, _outcome(process.returncode, (folder / "err").read_text())


def _outcome(status: int, errors: str) -> str:
    lines = errors.strip().splitlines() or [""]
    if "Traceback" in errors or "not enough memory" in errors or status not in (0, 2):
        return f"FAILED: {lines[-1]}"
    if status or "Cannot read" in errors:
        return f"refused: {next(line for line in lines if line.startswith(('Error', 'Cannot')))}"
    return f"read, with {errors.count(chr(10)):,} lines of warnings"


def main(*words: str) -> None:
    """Run all cases but the slow ones, or else those with one of these words in their title, such as CSV."""
    WORK.mkdir(exist_ok=True)
    print(f"{'With 4 GB of address space':<38}{'Seconds':>8}{'Peak MB':>9}  Outcome")
    for title, case in cases().items():
        if any(word in title for word in words) or not (words or case.is_slow):
            with tempfile.TemporaryDirectory(dir=WORK) as folder:
                seconds, peak, outcome = measure(case, Path(folder))
            print(f"{title:<38}{seconds:>8.1f}{peak:>9.0f}  {outcome[:150]}", flush=True)
