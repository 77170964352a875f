"""People answer on screens that have gone stale. No picture's answers may change, but for those that somebody gave.

A subclass adds rules. One that answers does so within `answering`; after any other, nothing may have changed.
"""

import contextlib
import os
import shutil
import tempfile
import uuid
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from annotator import AnnotatorError, Project
from annotator.people import Person
from annotator.project.kinds import Reason
from annotator.project.offers import Offer
from annotator.workflow.gallery.editing import Edit
from annotator.workflow.live import gallery_changes
from annotator.workflow.live.exchange import Sync, exchange
from annotator.workflow.rounds.saving import Answer
from annotator.workflow.rounds.sweep import ConfirmedGrid
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace

OWNER = Person("owner", is_owner=True)
NAMES = "abcde"
people = st.sampled_from([OWNER, OWNER, Person("Ann", is_owner=False)])
picks = st.integers(0, 11)
some_picks = st.lists(picks, max_size=2)
has_keywords = precondition(lambda self: self.names)


@dataclass
class Shown:
    """What a page showed."""

    version: int
    keywords: dict[str, list[int]]
    """By name, the machine's own numbers of each and of those that were merged into it."""
    ticked: dict[int, frozenset[str]]


def picked(options, pick):
    return sorted(options)[pick % len(options)]


class StaleScreens(RuleBasedStateMachine):
    """Each run has its own copy of a template's folder. A photo's id stands for its picture."""

    def __init__(self, template):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=template.folder.parent))
        shutil.copytree(template.folder, self.folder, dirs_exist_ok=True)
        self.project = Project(self.folder)
        self.workspace = Workspace(self.project)
        self.identity = self.project.settings.read().identity
        self.photos = sorted(self.project.offers.all().latest)
        self.names = dict(enumerate(sorted(self.ledger.counts)))
        """Today's name of each keyword, by a number that outlives its names."""
        self.made = len(self.names)
        self.merged_into = {}
        self.expected = self.answers()
        self.screens = []
        self.show()

    def teardown(self):
        self.project.close()
        shutil.rmtree(self.folder)

    @property
    def ledger(self):
        return self.project.history.ledger()

    def answers(self):
        """Each yes and no, by photo and keyword number."""
        ledger = self.ledger
        pairs = product(ledger.photos, self.names)
        said = {(photo, keyword): ledger.answer(photo, self.names[keyword]) for photo, keyword in pairs}
        return {pair: answer for pair, answer in said.items() if answer is not None}

    @invariant()
    def only_what_somebody_answered_has_changed(self):
        assert set(self.ledger.counts) == set(self.names.values())
        assert self.answers() == self.expected

    @contextlib.contextmanager
    def answering(self, said):
        """Within it, these answers may take effect: True or False, by photo and the keyword's number when shown."""
        with contextlib.suppress(AnnotatorError):
            yield
        found = self.answers()
        for photo, keyword in product({photo for photo, _ in said}, self.names):
            parts = [said.get((photo, part)) for part in self.parts(keyword)]
            meant = True if True in parts else None if None in parts else False
            if meant is not None and found.get((photo, keyword)) == meant:
                self.expected[photo, keyword] = meant
            elif meant and (photo, keyword) in found:  # a label whose yes waits in Review
                self.expected.setdefault((photo, keyword), False)

    def parts(self, keyword):
        return [part for part in range(self.made) if self.survivor(part) == keyword]

    def survivor(self, keyword):
        return self.survivor(self.merged_into[keyword]) if keyword in self.merged_into else keyword

    @rule()
    def show(self):
        ledger = self.ledger
        ticked = {photo: ledger.keywords_of(photo) for photo in self.photos}
        self.screens.append(
            Shown(ledger.version, {name: self.parts(each) for each, name in self.names.items()}, ticked)
        )

    @rule(
        who=people, screen=picks, photo=picks, toggles=some_picks, route=st.sampled_from(["label", "editor", "review"])
    )
    def label(self, who, screen, photo, toggles, route):
        shown = self.screens[screen % len(self.screens)]
        photo = picked(self.photos, photo)
        ticked = sorted(shown.ticked[photo] ^ {picked(shown.keywords, pick) for pick in toggles if shown.keywords})
        with self.answering(
            {(photo, part): name in ticked for name, parts in shown.keywords.items() for part in parts}
        ):
            if route == "label":
                answer = Answer(uuid.uuid4().hex, "complete", photo, ticked, base=shown.version, named_at=shown.version)
                exchange(self.workspace, Sync(self.identity, "tab", [answer], away=True), who)
            else:
                reason = Reason.REVIEW if route == "review" else Reason.GALLERY
                self.change(who, edit=Edit(uuid.uuid4().hex, reason, ticked, complete=[photo], base=shown.version))

    @rule(
        who=people,
        screen=picks,
        keyword=picks,
        ticks=st.dictionaries(picks, st.booleans(), min_size=1),
        bulk=st.booleans(),
    )
    def answer_for_many(self, who, screen, keyword, ticks, bulk):
        shown = self.screens[screen % len(self.screens)]
        if not shown.keywords:
            return
        name = picked(shown.keywords, keyword)
        ticks = {picked(self.photos, pick): is_yes for pick, is_yes in ticks.items()}
        with self.answering({(photo, part): ticks[photo] for photo in ticks for part in shown.keywords[name]}):
            if bulk:
                yes = [photo for photo in ticks if ticks[photo]]
                no = [photo for photo in ticks if not ticks[photo]]
                self.change(
                    who, edit=Edit(uuid.uuid4().hex, Reason.GALLERY, [name], yes=yes, no=no, base=shown.version)
                )
            else:
                answers = [(photo, name if is_yes else None) for photo, is_yes in ticks.items()]
                self.change(who, sweep=ConfirmedGrid(uuid.uuid4().hex, [name], answers, shown.version))

    def change(self, who, **request):
        gallery_changes.apply(self.project, who, gallery_changes.ChangeRequest(self.identity, **request))

    @rule(name=st.sampled_from(NAMES))
    def add_keyword(self, name):
        if not self.ledger.find(name):  # a former name still leads to its keyword
            upkeep.add_names(self.project, OWNER.name, [name])
            self.names[self.made] = name
            self.made += 1

    @has_keywords
    @rule(keyword=picks, name=st.sampled_from(NAMES))
    def rename(self, keyword, name):
        keyword = picked(self.names, keyword)
        if name not in self.names.values():
            upkeep.rename(self.project, OWNER.name, self.names[keyword], name)
            self.names[keyword] = name

    @precondition(lambda self: len(self.names) > 1)
    @rule(keyword=picks, into=picks)
    def merge(self, keyword, into):
        keyword = picked(self.names, keyword)
        into = picked(self.names.keys() - {keyword}, into)
        upkeep.merge(self.project, OWNER.name, self.names[keyword], self.names[into])
        self.merged_into[keyword] = into
        for photo, answer in self.forget(keyword).items():
            self.expected[photo, into] = answer or self.expected.get((photo, into), False)

    @precondition(lambda self: len(self.names) > 2)
    @rule(keyword=picks)
    def delete(self, keyword):
        keyword = picked(self.names, keyword)
        upkeep.delete(self.project, OWNER.name, self.names[keyword])
        self.forget(keyword)

    def forget(self, keyword):
        """Drop a keyword, and return its answers by photo."""
        del self.names[keyword]
        return {photo: self.expected.pop((photo, each)) for photo, each in list(self.expected) if each == keyword}


def run(machine, template, examples=40):
    """Run a machine on copies of an indexed project with no answers. HISTORIES=1000 makes a longer run."""
    template.offers.add(Offer(1, photo, Reason.CHECK, []) for photo in Workspace(template).snapshot().collection.row)
    upkeep.add_names(template, OWNER.name, NAMES[:4])
    template.close()
    effort = settings(max_examples=int(os.environ.get("HISTORIES", examples)), stateful_step_count=25)
    run_state_machine_as_test(partial(machine, template), settings=effort)
