"""Photos move and exports stop at random. No picture's answers change unless somebody answered for that picture."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from annotator import Project
from annotator.images.decode import content_id
from annotator.workflow.indexing.scan import index
from annotator.workflow.vocabulary import upkeep
from tests.conftest import SAMPLE_PHOTOS
from tests.support.helpers import label
from tests.support.moving import keywords_by_picture, stopped_after, swap

PICTURES = SAMPLE_PHOTOS[::90]
SOURCES = {"xmp": "metadata", "captions": "captions"}
PLACES = ["a.jpg", "b.jpg", "c.jpg", "d.jpg"]
KEYWORDS = ["dog", "cat", "sky", "tree"]
places = st.sampled_from(PLACES)
keywords = st.sampled_from(KEYWORDS)


class FilesMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.project = Project(self.folder)
        self.answered = {}
        for number in range(3):
            shutil.copy(PICTURES[number], self.folder / PLACES[number])
            self.answer(PLACES[number], set(KEYWORDS[number : number + 2]))

    def teardown(self):
        self.project.close()
        shutil.rmtree(self.folder)

    @rule(place=places, ticked=st.sets(keywords))
    def answer(self, place, ticked):
        if (self.folder / place).exists():
            index(self.project, [])
            label(self.project, place, *ticked)
            self.answered[content_id(self.folder / place)] = ticked

    @rule(keyword=keywords)
    def delete(self, keyword):
        if keyword in self.project.history.ledger().counts:
            upkeep.delete(self.project, "owner", keyword)
            self.answered = {picture: ticked - {keyword} for picture, ticked in self.answered.items()}

    @rule(keyword=keywords, format=st.sampled_from(list(SOURCES)), files=st.integers(0, 3))
    def export_a_rename_and_undo_it(self, keyword, format, files):
        if keyword in self.project.history.ledger().counts:
            upkeep.rename(self.project, "owner", keyword, f"other {keyword}")
            self.export(format, files)
            self.project.history.undo(self.project.history.latest(upkeep.KIND, 1)[0].uid, "owner")

    @rule(place=places, picture=st.sampled_from(PICTURES))
    def replace(self, place, picture):
        shutil.copy(picture, self.folder / place)

    @rule(first=places, second=places, with_files=st.booleans())
    def swap_or_move(self, first, second, with_files):
        if with_files:  # a sidecar is known by its path, so it is seen before it moves, and after
            if not all((self.folder / place).exists() for place in (first, second)):
                return
            self.bring_in()
        for ending in (".jpg", ".jpg.xmp", ".txt") if with_files else (".jpg",):
            pair = {self.folder / place.replace(".jpg", ending) for place in (first, second)}
            present = sorted(path for path in pair if path.exists())
            if len(present) == 2:
                swap(*present)
            elif present and len(pair) == 2:
                present[0].rename(*pair.difference(present))
        if with_files:
            self.bring_in()

    @rule(format=st.sampled_from(list(SOURCES)), files=st.integers(0, 8))
    def export(self, format, files):
        with stopped_after(files):
            assert not self.project.export(format)["problems"]

    @rule()
    def bring_in(self):
        for source in SOURCES.values():
            self.project.import_labels(source=source)

    @invariant()
    def answers_are_those_that_were_given(self):
        assert keywords_by_picture(self.project) == {
            picture: names for picture, names in self.answered.items() if names
        }


TestFiles = FilesMachine.TestCase
TestFiles.settings = settings(max_examples=12, stateful_step_count=25, phases=[Phase.generate])  # shrinking is slow
