import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support.driving import Labeller, Server


def test_the_wheel_runs_the_demo_outside_the_checkout_with_no_download(page, tmp_path):
    root = Path(__file__).parents[1]
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=root, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "site")
    where = subprocess.check_output(
        [sys.executable, "-c", "import annotator.locations as l; print(l.SAMPLE_DATA)"], cwd=site, text=True
    )
    assert Path(where.strip()).is_relative_to(site)
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub"), "ANNOTATOR_CACHE": str(tmp_path / "cache")}
    with Server("demo", "--project", tmp_path / "demo", cwd=site, **offline) as server:
        person = Labeller(page, server.url)
        assert person.label("sky")[1] == ["sky"]
        person.wait_until_saved()
    assert (site / "annotator/bundled/sample_data/credits.csv").is_file()
