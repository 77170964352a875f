"""The ledger and the table of answers agree with a plain model of what each way of answering says."""

import itertools
from collections import defaultdict

import numpy as np
import pytest

from annotator import Project
from annotator.formats.record import Record
from annotator.models.answers import NO, UNKNOWN, UNTAGGED, VOLUNTEERED, YES
from annotator.project.history import History
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.indexing.scan import index
from annotator.workflow.learning.tabulating import answers_of
from annotator.workflow.transfer.exporting.exports import ProjectKeywords, as_bytes
from annotator.workflow.transfer.exporting.formats import FORMATS
from annotator.workflow.transfer.importing import imports
from annotator.workflow.transfer.importing.record_import import plan_records
from annotator.workflow.transfer.options import Role
from tests.conftest import NAMES, SAMPLE_PHOTOS
from tests.support.helpers import ids, label

PHOTOS = NAMES[:5]
WORDS = list("abcdef")
GROUP = ["elk", "fox"]
AS_ANSWER = {UNKNOWN: None, UNTAGGED: None, NO: False, YES: True, VOLUNTEERED: True}


class Plain:
    """A state for each pair that somebody has answered."""

    def __init__(self):
        self.keywords = set(GROUP)
        self.given = {photo: {} for photo in PHOTOS}
        self.by_label = {}
        """For each labelled photo, the keywords whose answer came from a label."""
        self.tags = defaultdict(lambda: defaultdict(set))

    def state(self, photo, keyword):
        given = self.given[photo]
        if keyword in given:
            return given[keyword]
        if keyword in GROUP and self.has(photo).intersection(GROUP):
            return NO
        is_used = (photo in tags and keyword in set().union(*tags.values()) for tags in self.tags.values())
        return UNTAGGED if any(is_used) else UNKNOWN

    def has(self, photo):
        return {keyword for keyword, state in self.given[photo].items() if state >= YES}

    def label(self, photo, names, about):
        for keyword in self.by_label.get(photo, ()):
            del self.given[photo][keyword]
        self.given[photo] |= {keyword: YES if keyword in names else NO for keyword in about}
        self.by_label[photo] = set(about)

    def answer(self, photo, keyword, state):
        was = self.given[photo].get(keyword)
        if not (state == VOLUNTEERED and was == YES):
            self.given[photo][keyword] = state
            self.by_label.get(photo, set()).discard(keyword)


class Player:
    """Gives the same random answers to a project and to the plain model."""

    def __init__(self, project, rng):
        self.project = project
        self.rng = rng
        self.plain = Plain()
        with project.history.change("keywords", "owner") as change:
            change.group("species", GROUP)

    def step(self):
        self.pick([self.label, self.page, self.add, self.table, self.tag, self.tag])()

    def pick(self, choices):
        return choices[self.rng.integers(len(choices))]

    def some(self):
        """Keywords, which are listed first so that they outlast their last photo."""
        names = {self.pick(WORDS) for _ in range(self.rng.integers(3))}
        if self.rng.random() < 0.2:
            names.add(self.pick(GROUP))
        if names <= self.project.history.ledger().vocabulary.listed().keys():
            return names
        with self.project.history.change("keywords", "owner") as change:
            for name in names:
                change.describe(name)
        self.plain.keywords |= names
        return names

    def label(self):
        photo = self.pick(PHOTOS)
        names = self.some()
        label(self.project, photo, *names)
        self.plain.label(photo, names, self.plain.keywords)

    def page(self):
        self.single(*self.pick([("yes", YES), ("no", NO)]), reason="sweep")

    def add(self):
        self.single("yes", VOLUNTEERED, reason="gallery")

    def single(self, kind, state, reason):
        photo = self.pick(PHOTOS)
        for name in self.some():
            label(self.project, photo, name, kind=kind, reason=reason)
            self.plain.answer(photo, name, state)

    def table(self):
        plain = self.plain
        rows = {self.pick(PHOTOS): self.some() for _ in range(3)}
        used = set().union(*rows.values())
        self.read([Record(photo, tuple(names)) for photo, names in rows.items()])
        for photo, names in rows.items():
            if photo in plain.by_label and plain.has(photo) & (used | plain.by_label[photo]) == names:
                for keyword in [keyword for keyword in used if plain.state(photo, keyword) < NO]:
                    plain.answer(photo, keyword, NO)
            else:
                plain.label(photo, names, used)

    def tag(self):
        photo = self.pick(PHOTOS)
        channel = self.pick(["metadata", "captions", "folders", "people"])
        names = self.some()
        self.read([Record(photo, tuple(names), partial=True, channel=channel)])
        for name in names - self.plain.has(photo):
            self.plain.answer(photo, name, VOLUNTEERED)
            if channel != "people":
                self.plain.tags[channel][photo].add(name)

    def read(self, records):
        plan = plan_records(self.project, self.project.history.ledger(), "a file", records, Role.LABELS)
        imports.apply(self.project, plan, "owner")


def states(ledger, collection):
    table = answers_of(ledger, collection).states(np.arange(len(collection.paths)))
    return dict(zip(itertools.product(collection.paths, sorted(ledger.counts)), table.ravel().tolist(), strict=True))


def pairs(project):
    ledger = project.history.ledger()
    return {(path, name): ledger.answer(photo, name) for path, photo in ids(project).items() for name in ledger.counts}


def assert_agree(project, collection):
    ledger = project.history.ledger()
    answered = pairs(project)
    assert {pair: AS_ANSWER[state] for pair, state in states(ledger, collection).items()} == answered
    for path, photo in ids(project).items():
        assert ledger.open_keywords(photo) == {name for name in ledger.counts if answered[path, name] is None}
    for name in ledger.counts:
        assert ledger.unasked(name) == {photo for photo in ledger.labels if name in ledger.open_keywords(photo)}


@pytest.mark.parametrize("seed", range(5))
def test_every_pair_is_as_a_plain_model_has_it(make_project, seed):
    project = make_project(len(PHOTOS))
    collection = Collection(project, ["dinov2"])
    player = Player(project, np.random.default_rng(seed))
    for _ in range(25):
        player.step()
        expected = {pair: player.plain.state(*pair) for pair in itertools.product(PHOTOS, player.plain.keywords)}
        assert states(project.history.ledger(), collection) == expected
        assert_agree(project, collection)
    assert states(History(project.database).ledger(), collection) == expected


@pytest.mark.parametrize("seed", range(4))
def test_the_table_agrees_with_the_ledger_through_merges_deletions_and_undos(make_project, seed):
    project = make_project(len(PHOTOS))
    collection = Collection(project, ["dinov2"])
    player = Player(project, np.random.default_rng(seed))
    for _ in range(15):
        player.step()
        first, second = player.rng.permutation([*project.history.ledger().counts, "x", "y"])[:2].tolist()
        with project.history.change("keywords", "owner") as change:
            change.rename({first: second}) if player.rng.random() < 0.8 else change.delete(first)
        if player.rng.random() < 0.5:
            project.history.undo(player.pick(project.history.actions("1")).uid, "owner")
        assert_agree(project, collection)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", ["csv", "jsonl", "huggingface", "label-studio"])
def test_our_own_export_read_again_leaves_unknown_what_was_unknown(make_project, tmp_path, name, seed):
    project = make_project(len(PHOTOS))
    player = Player(project, np.random.default_rng(seed))
    player.label()
    for _ in range(8):
        player.step()
    ledger = project.history.ledger()
    data = as_bytes(ProjectKeywords(project, ledger), FORMATS[name])
    assert not imports.plan_file(project, ledger, FORMATS[name].file_name, data, Role.LABELS).has_changes
    with Project(project.folder, tmp_path / "fresh", create=True) as fresh:
        index(fresh, [])
        plan = imports.plan_file(fresh, fresh.history.ledger(), FORMATS[name].file_name, data, Role.LABELS)
        imports.apply(fresh, plan, "owner")
        assert pairs(fresh).items() <= pairs(project).items()
        assert {keyword for keyword, count in ledger.counts.items() if count} <= fresh.history.ledger().counts.keys()


def test_a_photo_that_has_no_row_yet_is_left_out(project):
    collection = Collection(project, ["dinov2"])
    assert not len(answers_of(project.history.ledger(), collection).photos)
    (project.folder / "late.jpg").write_bytes(SAMPLE_PHOTOS[-1].read_bytes())
    index(project, [])
    label(project, "late.jpg", "sky")
    label(project, NAMES[3], "sea")
    label(project, NAMES[4], kind="skip")
    answers = answers_of(project.history.ledger(), collection)
    assert [collection.paths[row] for row in answers.photos] == [NAMES[3]]
    assert answers.states(answers.photos).tolist() == [[YES, NO]]
