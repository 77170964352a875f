"""The real darktable, driven by Lua."""

import subprocess
from pathlib import Path

from PIL import Image

from tests.programs.program import OFFLINE, Shown, environment, require

_HELPERS = Path(__file__).with_suffix(".lua").read_text(encoding="utf-8")


class Darktable:
    def __init__(self, home, photos):
        require("darktable-cli")
        self.home = home
        self.photos = photos
        home.mkdir()
        Image.new("RGB", (64, 48)).save(home / "blank.jpg")

    def develop(self, name):
        """Import a photo and export its picture, which gives it a history."""
        self._start(self.photos / name)

    def run(self, lua):
        """Run a script, and return the photos that it showed, by name."""
        (self.home / "script.lua").write_text(f"{_HELPERS}\n{lua}\nprint('finished')", encoding="utf-8")
        # darktable-cli must develop something, and doing that to a photo that the script edits can undo the edit.
        lines = self._start("blank.jpg", "--luacmd", "dofile('script.lua')").splitlines()
        assert "finished" in lines, lines
        shown = {}
        for line in lines:
            if line.startswith("photo\t"):
                _, name, rating, title, caption, green, *tags = line.split("\t")
                shown[name] = Shown(int(rating), title, caption, green == "true", set(tags))
        return shown

    def _start(self, photo, *options):
        command = [*OFFLINE, "darktable-cli", photo, "developed.jpg", "--core", "--disable-opencl", *options]
        command += ["--configdir", self.home, "--library", self.home / "library.db"]
        command += ["--conf", "write_sidecar_files=on import"]  # the default everywhere but in darktable-cli
        variables = environment(self.home) | {"PHOTOS": str(self.photos), "OMP_NUM_THREADS": "1"}
        result = subprocess.run(command, cwd=self.home, env=variables, capture_output=True, text=True, timeout=180)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout
