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

    def run(self, lua, develop=None):
        """Run the script, then develop a photo, which gives it a history. Returns what the script showed, by name."""
        (self.home / "script.lua").write_text(f"{_HELPERS}\n{lua}\nprint('finished')", encoding="utf-8")
        photo = self.photos / develop if develop else "blank.jpg"  # darktable-cli must be given one
        command = [*OFFLINE, "darktable-cli", photo, "developed.jpg", "--core", "--disable-opencl"]
        command += ["--configdir", self.home, "--library", self.home / "library.db"]
        command += ["--conf", "write_sidecar_files=on import"]  # the default everywhere but in darktable-cli
        command += ["--luacmd", "dofile('script.lua')"]
        variables = environment(self.home) | {"PHOTOS": str(self.photos), "OMP_NUM_THREADS": "1"}
        result = subprocess.run(command, cwd=self.home, env=variables, capture_output=True, text=True, timeout=180)
        lines = result.stdout.splitlines()
        assert result.returncode == 0 and "finished" in lines, result.stdout + result.stderr
        shown = {}
        for line in lines:
            if line.startswith("photo\t"):
                _, name, rating, title, caption, green, *tags = line.split("\t")
                shown[name] = Shown(int(rating), title, caption, green == "true", set(tags))
        return shown
