import os
import resource
import subprocess
import sys
from urllib.error import HTTPError

import pytest
from playwright.sync_api import expect

from annotator import Project
from annotator.features.cache import FeatureCache
from tests.conftest import SAMPLE_PHOTOS
from tests.support.driving import Client, Labeller, Server, eventually
from tests.support.helpers import label, label_from_reference
from tests.support.killing import TRIALS

NAMES = [path.name for path in SAMPLE_PHOTOS]


def run(*arguments, before=(), **options):
    command = [*before, sys.executable, "-m", "annotator", *map(str, arguments)]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, **{"stdout": subprocess.PIPE} | options)


def message(result):
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1), result.stderr
    return result.stderr


@pytest.mark.parametrize("trial", TRIALS)
def test_a_kill_at_a_random_moment_loses_no_acknowledged_label(trial, tmp_path, rng):
    assert any(trial(tmp_path / f"try {number}", rng) for number in range(5))


def test_on_a_full_disk_an_answer_waits_in_the_browser_until_there_is_room(make_project, page):
    project = make_project(80)
    with Server("open", project.folder) as server:
        person = Labeller(page, server.url)
        expected = dict([person.label("before")])
        person.wait_until_saved()
        limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        expected |= [person.label("during")]
        expect(page.locator("#problem")).to_contain_text("full")
        expect(page.locator("#saved")).to_have_text("1 not saved yet")
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
        person.wait_until_saved()
    assert project.labels() == expected


def test_on_a_full_disk_commands_say_so_and_leave_what_was_there(project, tmp_path):
    label(project, NAMES[0], "sky")
    (table := tmp_path / "labels.csv").write_text(before := f"image,keywords,source\n{NAMES[1]},sea,human\n")
    no_room = ("prlimit", "--fsize=40")
    assert "full" in message(run("import", project.folder, table, before=no_room))
    assert "Cannot write" in message(run("export", project.folder, "--output", table, before=no_room))
    with open("/dev/full", "w") as full:  # noqa: PTH123
        assert "No space left" in message(run("export", project.folder, stdout=full))
    assert (project.labels(), table.read_text()) == ({NAMES[0]: ["sky"]}, before)


def test_a_read_only_project_is_read_and_refuses_changes(project, tmp_path):
    label_from_reference(project, NAMES[:8])
    (table := tmp_path / "labels.csv").write_text(f"image,keywords\n{NAMES[1]},sea\n")
    for path in (project.directory, *project.directory.rglob("*")):
        path.chmod(0o555 if path.is_dir() else 0o444)
    as_a_user = ("setpriv", "--bounding-set=-dac_override") if os.geteuid() == 0 else ()
    assert len(run("export", project.folder, "--auto", before=as_a_user, check=True).stdout.splitlines()) == 13
    assert "cannot be written" in message(run("import", project.folder, table, before=as_a_user))


@pytest.mark.parametrize("project_is_on_it", [True, False])
def test_labelling_goes_on_when_the_photo_drive_is_back(make_folder, cli, tmp_path, project_is_on_it):
    folder = make_folder(80)
    place = folder / ".annotator" if project_is_on_it else (folder / ".annotator").rename(tmp_path / "project")
    cli("index", folder, "--project", place)
    with Project(folder, place) as project, Server("open", folder, "--project", place) as server:
        answer, path = (client := Client(server, project)).next_answer()
        folder.rename(tmp_path / "unplugged")
        assert "connect that drive" in cli.error("index", folder, "--project", place)
        if project_is_on_it:
            with pytest.raises(HTTPError) as refusal:
                client.sync(answer)
            assert b"connect that drive" in refusal.value.read()
        (tmp_path / "unplugged").rename(folder)
        client.sync(answer)
        assert project.labels() == {path: answer["keywords"]}
    assert cli.json("index", folder, "--project", place)["missing"] == 0


@pytest.mark.parametrize("damage", ["header", "cut short", "one vector", "deleted"])
def test_a_damaged_cache_is_rebuilt(cli, make_folder, damage):
    cli("index", folder := make_folder(6, cached=False))
    with Project(folder) as project:
        label_from_reference(project, NAMES[:3])
    before, file = cli.json("search", folder, "animal"), FeatureCache(project.cache).path
    data = file.read_bytes()
    harmed = {
        "header": b"junk" + data[4:],
        "cut short": data[:9000],
        "one vector": data[:-900] + b"\xff" * 8 + data[-892:],
    }
    file.write_bytes(harmed[damage]) if damage in harmed else file.unlink()
    assert cli.json("search", folder, "animal") == before


def test_commands_run_while_the_app_is_open_and_it_sees_what_they_did(cli, make_project, tmp_path):
    project = make_project(80)
    with Server("open", project.folder) as server:
        answer, path = (client := Client(server, project)).next_answer()
        other = next(name for name in NAMES if name != path)
        (table := tmp_path / "labels.csv").write_text(f"image,keywords\n{other},sea\n")
        cli("import", project.folder, table)
        cli("index", project.folder)
        assert client.sync(answer)["labelled"] == 2
        assert len(cli.json("export", project.folder)) == 2
        eventually(lambda: len(client.call("search", text="sea")["photos"]) == 80)
