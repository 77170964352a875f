"""The real digiKam, on a screen and a message bus of its own. Its library is read from its SQLite file."""

import sqlite3
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager

from lxml import etree

from tests.programs.program import OFFLINE, Shown, environment, require

_SCHEMA = "/usr/share/digikam/database/dbconfig.xml"
_SCHEMA_VERSION = 15  # digiKam 7.9's
_FIRST_ALBUM = ("87", "120")  # where the sidebar shows it
_INTERNAL = "_Digikam_Internal_Tags_|"
_CAPTION = 1
_TITLE = 3
_SETTINGS = """
[General Settings]
Version=7.9.0
Show Splash=false
[Album Settings]
Album Monitoring=false
[Database Settings]
Database Type=QSQLITE
Database Name={home}/
Database Name Face={home}/
Database Name Similarity={home}/
Database Name Thumbnails={home}/
[Metadata Settings]
Use XMP Sidecar For Reading=true
Rescan File If Modified=true
Metadata Writing Mode=1
Save Tags=true
"""
_TAGS = """
WITH RECURSIVE paths(id, path) AS (
    SELECT id, name FROM Tags WHERE pid = 0
    UNION SELECT Tags.id, path || '|' || name FROM Tags JOIN paths ON pid = paths.id)
SELECT path FROM paths JOIN ImageTags ON tagid = paths.id JOIN Images ON imageid = Images.id WHERE name = ?
"""


class Digikam:
    def __init__(self, home, photos):
        require("digikam", "Xvfb", "xdotool", "dbus-daemon", "dbus-send")
        self.home = home
        self.variables = environment(home)
        home.mkdir(mode=0o700)
        (home / ".config").mkdir()
        (home / ".config" / "digikamrc").write_text(_SETTINGS.format(home=home))
        self._create_library(photos)

    def scan(self, photo, until_tag):
        """Start digiKam, which looks for changed files, and return the photo once it has that tag."""
        with self._running():
            _wait(lambda: until_tag in self._tags(photo), f"the tag {until_tag}")
        of_photo = "imageid = (SELECT id FROM Images WHERE name = ?)"
        [(rating,)] = self._sql(f"SELECT rating FROM ImageInformation WHERE {of_photo}", photo)
        texts = dict(self._sql(f"SELECT type, comment FROM ImageComments WHERE {of_photo}", photo))
        tags = self._tags(photo)
        is_green = f"{_INTERNAL}Color Label Green" in tags
        visible = {tag for tag in tags if not tag.startswith(_INTERNAL)}
        return Shown(rating, texts.get(_TITLE), texts.get(_CAPTION), is_green, visible)

    def retag(self, sidecar, add, remove):
        """Change a photo's tags in the library, and have digiKam write them with Album › Write Metadata to Files."""
        [(photo,)] = self._sql("SELECT id FROM Images WHERE name = ?", sidecar.stem)
        [(added,)] = self._sql("INSERT INTO Tags (pid, name) VALUES (0, ?) RETURNING id", add)
        self._sql("INSERT INTO ImageTags VALUES (?, ?)", photo, added)
        self._sql(
            "DELETE FROM ImageTags WHERE imageid = ? AND tagid = (SELECT id FROM Tags WHERE name = ?)", photo, remove
        )
        with self._running() as process:

            def is_written_on_asking():
                self._call("xdotool", "mousemove", *_FIRST_ALBUM, "click", "1")
                window = [f"--dest=org.kde.digikam-{process.pid}", "/digikam/Digikam"]
                action = ["org.kde.KMainWindow.activateAction", "string:album_write_metadata"]
                self._call("dbus-send", "--print-reply", *window, *action)
                time.sleep(3)
                return add in sidecar.read_text(encoding="utf-8")

            _wait(is_written_on_asking, "digiKam to write the sidecar")

    def _create_library(self, photos):
        """An empty library with one collection, which spares the first-run wizard."""
        schema = etree.parse(_SCHEMA).find("database[@name='QSQLITE']")
        for action in ("CreateDB", "CreateIndices", "CreateTriggers"):
            for statement in schema.iterfind(f".//dbaction[@name='{action}']/statement"):
                self._sql(statement.text)
        for setting in ("DBVersion", "DBVersionRequired"):
            self._sql("INSERT INTO Settings VALUES (?, ?)", setting, _SCHEMA_VERSION)
        self._sql(
            "INSERT INTO AlbumRoots (label, status, type, identifier, specificPath) VALUES ('Photos', 0, 1, ?, '/')",
            f"volumeid:?path={photos}",
        )

    @contextmanager
    def _running(self):
        with ExitStack() as stack:
            screen = stack.enter_context(self._started("Xvfb", "-displayfd", "1", "-nolisten", "tcp"))
            self.variables["DISPLAY"] = f":{screen.stdout.readline().strip()}"
            address = f"unix:path={self.home}/bus"
            bus = stack.enter_context(
                self._started("dbus-daemon", "--session", "--print-address", f"--address={address}")
            )
            self.variables["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
            process = stack.enter_context(self._started("digikam"))
            self._decline_face_models()
            yield process

    @contextmanager
    def _started(self, *command):
        with subprocess.Popen([*OFFLINE, *command], env=self.variables, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield process
            finally:
                process.terminate()

    def _decline_face_models(self):
        """digiKam 7.9 offers to download them once its window is up, and has no setting against that."""
        search = ["xdotool", "search", "--onlyvisible", "--name", "Download required files"]
        _wait(lambda: self._call(*search), "digiKam's window")
        self._call(*search, "windowfocus", "--sync", "key", "Escape")

    def _call(self, *command):
        return subprocess.run([*OFFLINE, *command], env=self.variables, stdout=subprocess.PIPE, timeout=60).stdout

    def _tags(self, photo):
        return {path for (path,) in self._sql(_TAGS, photo)}

    def _sql(self, statement, *values):
        with closing(sqlite3.connect(self.home / "digikam4.db", timeout=60)) as library, library:
            return library.execute(statement, values).fetchall()


def _wait(is_done, what):
    deadline = time.monotonic() + 70
    while not is_done():
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.5)
