import hashlib
import os
import resource
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub.constants
import numpy as np
import pytest

from annotator.features.download import DownloadError, HubFile
from tests.support.driving import Server, eventually
from tests.support.hub import Hub, dead_address, new_machine

CONTENT = np.random.default_rng(0).bytes(3_000_000)
SOURCE = HubFile("maker/model", "0" * 40, "weights", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture
def aim(tmp_path, monkeypatch):
    """A function that gives the hub's client an address, and perhaps a proxy. Nothing is downloaded yet."""
    monkeypatch.setenv("ANNOTATOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("annotator.features.download._PAUSES_SECONDS", (0, 0))
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)

    def aim(url, proxy=None):
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        if proxy:
            monkeypatch.setenv("all_proxy", proxy)
        huggingface_hub.close_session()

    yield aim
    huggingface_hub.close_session()


@pytest.fixture
def hub(aim):
    with Hub(CONTENT) as hub:
        aim(hub.url)
        yield hub


def failure():
    with pytest.raises(DownloadError) as caught:
        SOURCE.download()
    return str(caught.value)


def fetch_a_third(hub):
    hub.cut_at = 1_000_000
    message = failure()
    hub.cut_at = None
    hub.starts.clear()
    return message


def test_a_download_that_is_cut_off_says_so_and_the_next_asks_only_for_the_rest(hub):
    assert fetch_a_third(hub).endswith(
        "cut off. Check the network. The next try goes on after the 1 of 3 MB that are here."
    )
    assert SOURCE.download().read_bytes() == CONTENT
    assert hub.starts == [1_000_000]


def test_a_shaky_line_gets_through_by_itself(hub):
    hub.most = 1_200_000
    assert SOURCE.download().read_bytes() == CONTENT
    assert hub.starts == [0, 1_200_000, 2_400_000]


def test_the_users_token_is_not_sent(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
    SOURCE.download()
    assert hub.credentials == {None}


def test_a_busy_server_is_asked_again_but_not_for_ever(hub):
    hub.busy = [429] * 4
    assert "429 Too Many Requests. Try again later." in failure()
    hub.busy = [429, 503]
    assert SOURCE.download().read_bytes() == CONTENT


def test_a_blocked_file_host_is_named(hub):
    with dead_address("127.0.0.2") as dead:
        hub.file_host = f"http://{dead}"
        assert "127.0.0.2 (where 127.0.0.1 keeps its files) cannot be reached" in failure()


def test_a_server_that_ignores_the_range_gives_the_right_file(hub):
    hub.knows_ranges = False
    assert "cut off" in fetch_a_third(hub)
    assert SOURCE.download().read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("status", "cause"),
    [(200, "a web page came in its place"), (403, "403 Forbidden. Check any proxy"), (503, "Try again later")],
)
def test_a_proxys_own_page_is_named_and_spoils_nothing(hub, aim, status, cause):
    fetch_a_third(hub)
    with Hub(b"") as proxy:
        proxy.page_status = status
        aim(hub.url, proxy.url)
        assert cause in failure()
    aim(hub.url, hub.url)
    assert SOURCE.download().read_bytes() == CONTENT
    assert hub.starts == [1_000_000]


def test_no_network_and_the_faults_of_a_proxy_are_told_apart(hub, aim):
    with dead_address() as dead:
        aim(f"http://{dead}")
        assert "127.0.0.1 cannot be reached" in failure()
        aim(f"https://{dead}", proxy=hub.url)
        assert "the proxy refuses to connect to 127.0.0.1 (407 Proxy Authentication Required)" in failure()
        aim(hub.url, proxy=f"http://ann:hidden@{dead}")
        assert failure().endswith("the proxy cannot be reached. Check the network, and HTTPS_PROXY.")
        aim(hub.url, proxy=f"gopher://{dead}")
        assert "the proxy's address cannot be used" in failure()


def test_a_server_that_says_nothing_is_given_up(aim, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DOWNLOAD_TIMEOUT", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        aim(f"http://127.0.0.1:{silent.getsockname()[1]}")
        assert "has stopped answering" in failure()


@pytest.mark.parametrize(
    ("served", "cause"),
    [(CONTENT[::-1], "not the published file"), (CONTENT[:-1], "another size")],
    ids=["other", "short"],
)
def test_another_file_is_never_kept(hub, served, cause):
    hub.content = served
    assert cause in failure()
    hub.content = CONTENT
    assert SOURCE.download().read_bytes() == CONTENT
    assert hub.starts == [0, 0]


def test_a_file_is_fetched_once_by_two_callers_and_again_when_it_is_damaged(hub):
    with ThreadPoolExecutor() as threads:
        [path] = set(threads.map(HubFile.download, [SOURCE, SOURCE]))
    assert hub.starts == [0]
    path.write_bytes(CONTENT[:100])
    assert SOURCE.download().read_bytes() == CONTENT


def test_what_the_hubs_client_has_fetched_is_not_fetched_again(hub, tmp_path):
    cached = tmp_path / "hub" / "models--maker--model" / "snapshots" / SOURCE.revision / "weights"
    cached.parent.mkdir(parents=True)
    cached.write_bytes(CONTENT)
    assert SOURCE.download() == cached
    assert not hub.starts


def test_a_disk_with_too_little_room_is_not_filled(hub, monkeypatch, tmp_path):
    nearly_full = shutil.disk_usage(tmp_path)._replace(free=len(CONTENT) - 1)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: nearly_full)
    assert "the disk is full. Free 4 MB" in failure()
    assert not hub.starts


def test_a_new_process_goes_on_where_the_disk_stopped_the_last(tmp_path):
    program = f"from annotator.features.download import HubFile; print({SOURCE!r}.download())"

    def run(**options):
        environment = os.environ | new_machine(tmp_path, hub.url)
        return subprocess.run(
            [sys.executable, "-c", program], env=environment, capture_output=True, text=True, **options
        )

    with Hub(CONTENT) as hub:
        stopped = run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000)))
        assert "cannot be written (File too large)" in stopped.stderr
        assert (tmp_path / run().stdout.strip()).read_bytes() == CONTENT
        assert hub.starts == [0, 2_000_000]


def test_the_command_names_the_cause_and_its_advice_works(make_folder, tmp_path):
    command = [sys.executable, "-m", "annotator", "index", make_folder(2, cached=False)]
    with dead_address() as dead:
        environment = os.environ | new_machine(tmp_path, f"http://{dead}")
        failed = subprocess.run(command, env=environment, capture_output=True, text=True)
        [line] = failed.stderr.splitlines()
        assert failed.returncode == 2
        assert line.startswith("Error: Could not download the encoder facebook/dinov2-small: 127.0.0.1 cannot be")
        assert line.endswith("--features blobs.")
        subprocess.run([*command, "--features", "blobs"], env=environment, check=True)


def test_the_apps_terminal_shows_a_failed_download(make_folder, tmp_path):
    terminal = tmp_path / "terminal"
    with dead_address() as dead, terminal.open("w") as stderr:
        machine = new_machine(tmp_path, f"http://{dead}")
        with Server("open", make_folder(2, cached=False), stderr=stderr, **machine):
            eventually(lambda: "127.0.0.1 cannot be reached" in terminal.read_text())
