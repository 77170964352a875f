import json
import shutil
import subprocess

from tests.conftest import missing


def exiftool(*arguments):
    if not shutil.which("exiftool"):
        missing("exiftool")
    return subprocess.run(["exiftool", *map(str, arguments)], capture_output=True, text=True, check=True).stdout


def fields(path):
    """Every field by group and name, without those about the file itself."""
    [found] = json.loads(
        exiftool("-json", "-G1", "-a", "-struct", "-n", "-b", "--System:all", "--Composite:all", path), parse_int=str
    )
    return {name: value for name, value in found.items() if name != "SourceFile"}
