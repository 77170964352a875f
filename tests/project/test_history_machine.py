"""Random histories go through the workflow into a real store, which must agree with a plain model after every step."""

import os
import shutil
import tempfile
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from annotator import AnnotatorError, Project
from annotator.formats.record import Record
from annotator.people import Person
from annotator.project.history import History
from annotator.project.kinds import Reason
from annotator.project.offers import Offer
from annotator.project.vocabulary import Vocabulary
from annotator.workflow.gallery import editing
from annotator.workflow.rounds import saving
from annotator.workflow.transfer.importing import imports
from annotator.workflow.transfer.importing.record_import import plan_records
from annotator.workflow.transfer.options import Role
from annotator.workflow.vocabulary import upkeep
from tests.support.history_model import OWNER, Model, RefusedError, State, Write

PHOTOS = [1, 2]
NAMES = "abcde"
people = st.sampled_from([Person(OWNER, True), Person("Ann", False), Person("Bob", False)])
photos = st.sampled_from(PHOTOS)
some_photos = st.lists(photos, min_size=1, unique=True)
some_names = st.sets(st.sampled_from(NAMES), max_size=3)
picks = st.integers(0, 11)
lags = st.sampled_from([0, 0, 1, 2, 3, 6, 1000])
"""How many actions an author has not seen."""
has_keywords = precondition(lambda self: self.ledger.counts)
has_actions = precondition(lambda self: self.model.version)


def outcome(ledger):
    """All that a person could notice of a ledger."""
    return {
        "labels": ledger.labels,
        "partial": ledger.partial,
        "pairs": {(photo, name): ledger.answer(photo, name) for photo in PHOTOS for name in ledger.counts},
        "meanings": ledger.meanings,
        "conflicts": {photo: {entry.moment for entry in late} for photo, late in ledger.conflicts.items()},
        "skipped": ledger.skipped,
        "entries": list(ledger.entries),
    }


class Histories(RuleBasedStateMachine):
    def __init__(self, template):
        super().__init__()
        self.directory = Path(tempfile.mkdtemp(dir=template.folder.parent))
        shutil.copy(template.database.path, self.directory)
        self.open = partial(Project, template.folder, self.directory)
        self.project = self.open()
        self.model = Model(PHOTOS)
        self.sent = []

    def teardown(self):
        self.project.close()
        shutil.rmtree(self.directory)

    @property
    def ledger(self):
        return self.project.history.ledger()

    @rule(who=people, photo=photos, names=some_names, lag=lags, corrects=st.none() | some_names)
    def label(self, who, photo, names, lag, corrects):
        typed = self.resolved(names)
        write = Write(photo, "complete", set(typed.values()), self.base(lag))
        seen = [entry for entry in self.ledger.entries_of(photo) if entry.moment <= write.base]
        is_whole = all(entry.who == who.name for entry in seen)  # the model has no other corrections
        own_label = self.resolved(corrects) if corrects is not None and is_whole else None
        corrects = None if own_label is None else list(own_label)
        answer = saving.Answer(self.uid(), "complete", photo, list(typed), base=write.base, corrects=corrects)
        self.send(saving.store, who, answer, [write], None if own_label is None else set(own_label.values()))

    @rule(who=people, photo=photos)
    def skip(self, who, photo):
        answer = saving.Answer(self.uid(), "skip", photo)
        self.send(saving.store, who, answer, [Write(photo, "skip", set(), self.base(0))])

    @rule(who=people, kind=st.sampled_from(["complete", "yes", "clear"]), among=some_photos, names=some_names, lag=lags)
    def edit(self, who, kind, among, names, lag):
        typed = {} if kind == "clear" else self.resolved(names)
        if typed or kind != "yes":
            self.send_edit(who, kind, among, typed, lag)

    @has_keywords
    @rule(who=people, kind=st.sampled_from(["yes", "no"]), among=some_photos, pick=picks, lag=lags)
    def sweep(self, who, kind, among, pick, lag):
        name = self.keyword(pick)
        self.send_edit(who, kind, among, {name: name}, lag)

    @rule(photo=photos, names=some_names, absent=some_names, is_partial=st.booleans())
    def import_a_row(self, photo, names, absent, is_partial):
        present = self.resolved(names)
        absent = self.resolved(absent)
        now = State(self.model)
        yes = set(present.values())
        if is_partial:
            no = {name for name in set(absent.values()) - yes if now.answer(photo, name) is not False}
            news = {"yes": {name for name in yes if not now.answer(photo, name)}, "no": no}
            writes = [Write(photo, kind, each, self.base(0)) for kind, each in news.items() if each]
        else:
            is_answered = None not in [now.answer(photo, name) for name in now.meanings()]
            writes = (
                [] if now.labels().get(photo) == yes and is_answered else [Write(photo, "complete", yes, self.base(0))]
            )
        path = self.project.catalogue.path(photo)
        record = Record(image=path, keywords=tuple(present), absent=tuple(absent), partial=is_partial)
        plan = plan_records(self.project, self.ledger, "a file", [record], Role.LABELS, complete=True)
        imports.apply(self.project, plan, OWNER)
        if writes:
            self.model.write(OWNER, writes, is_import=True)

    @has_keywords
    @rule(pick=picks, name=st.sampled_from(NAMES))
    def rename(self, pick, name):
        keyword = self.keyword(pick)
        if name not in self.ledger.counts:
            upkeep.rename(self.project, OWNER, keyword, name)
            self.model.edit("rename", keyword, name)

    @precondition(lambda self: len(self.ledger.counts) > 1)
    @rule(pick=picks, other=picks)
    def merge(self, pick, other):
        keyword = self.keyword(pick)
        into = self.keyword(other, but=keyword)
        before = self.ledger
        upkeep.merge(self.project, OWNER, keyword, into)
        self.model.edit("merge", keyword, into)
        for photo in PHOTOS:
            either = {before.answer(photo, keyword), before.answer(photo, into)} - {None}
            assert self.ledger.answer(photo, into) == max(either, default=None)

    @has_keywords
    @rule(pick=picks)
    def delete(self, pick):
        keyword = self.keyword(pick)
        upkeep.delete(self.project, OWNER, keyword)
        self.model.edit("delete", keyword)

    @has_keywords
    @rule(pick=picks, meaning=st.sampled_from(["", "This", "That"]))
    def describe(self, pick, meaning):
        keyword = self.keyword(pick)
        if meaning != self.ledger.meanings[keyword]:
            upkeep.describe(self.project, OWNER, keyword, meaning)
            self.model.edit("describe", keyword, meaning)

    @has_actions
    @rule(backs=st.lists(st.integers(0, 3) | st.integers(0, 40), min_size=1, max_size=3))
    def undo_or_redo(self, backs):
        numbers = [self.model.version - back % self.model.version for back in backs]
        _, preview = self.project.history.if_undone(numbers)
        for number in numbers:
            self.undo(number)
        assert outcome(self.ledger) == outcome(preview)

    @has_actions
    @rule(back=picks)
    def undo_and_redo(self, back):
        number = self.model.version - back % self.model.version
        before = self.ledger
        if not before.timeline.is_undone(number):
            self.undo(number)
            self.agrees_with_the_model()
            self.undo(self.model.version)
            assert outcome(self.ledger) == outcome(before)

    @precondition(lambda self: self.sent)
    @rule(pick=picks, restarts=st.booleans())
    def resend(self, pick, restarts):
        if restarts:
            self.project.close()
            self.project = self.open()
        store, who, message = self.sent[pick % len(self.sent)]
        store(self.project, who, message)

    @invariant()
    def agrees_with_the_model(self):
        state = State(self.model)
        found = outcome(self.ledger)
        assert self.ledger.version == self.model.version
        assert found["labels"] == state.labels()
        assert found["meanings"] == state.meanings()
        assert found["pairs"] == {pair: state.answer(*pair) for pair in found["pairs"]}
        assert found["conflicts"] == state.conflicts()
        assert found["skipped"] == {photo for photo, answers in state.photos.items() if answers.is_skipped}

    @invariant()
    def agrees_with_a_fresh_replay(self):
        assert outcome(self.ledger) == outcome(History(self.project.database).ledger())

    def uid(self):
        return f"action-{self.model.version + 1}"

    def base(self, lag):
        return max(self.model.version - lag, 0)

    def keyword(self, pick, but=None):
        keywords = sorted(self.ledger.counts.keys() - {but})
        return keywords[pick % len(keywords)]

    def resolved(self, names):
        """What each typed name means today. A former name of several keywords is left out: no rule says which."""
        state = State(self.model)
        meant = {name: state.meant_by(name) or {name} for name in sorted(names)}
        return {name: min(options) for name, options in meant.items() if len(options) == 1}

    def undo(self, number):
        [action] = self.project.history.actions("id = ?", number)
        self.project.history.undo(action.uid, OWNER)
        self.model.undo(number)

    def send_edit(self, who, kind, among, typed, lag):
        base = self.base(lag)
        reason = Reason.REVIEW if kind == "complete" else Reason.GALLERY  # in Review a label is stored whole
        edit = editing.Edit(self.uid(), reason, list(typed), base=base, **{kind: among})
        writes = [Write(photo, kind, set(typed.values()), base, from_editor=True) for photo in among]
        self.send(editing.store, who, edit, writes)

    def send(self, store, who, message, writes, own_label=None):
        owners = self.owners_answers()
        try:
            self.model.write(who.name, writes, own_label)
        except RefusedError:
            with pytest.raises(AnnotatorError):
                store(self.project, who, message)
            return
        store(self.project, who, message)
        self.sent.append((store, who, message))
        if not who.is_owner:
            assert {pair: self.ledger.answer(*pair) for pair in owners} == owners

    def owners_answers(self):
        """The answers that stand as the owner gave them."""
        by_owner = State(self.model, {n for n in self.model.in_force() if self.model.actions[n].who == OWNER})
        pairs = outcome(self.ledger)["pairs"]
        return {pair: said for pair, said in pairs.items() if said is not None and said == by_owner.answer(*pair)}


def test_the_store_follows_the_rules_through_any_history(make_project, monkeypatch):
    """HISTORIES=5000 in the environment makes a longer run."""
    # These authors lag behind the answers, but know today's keywords. test_stale_screens.py has those who do not.
    monkeypatch.setattr(Vocabulary, "last_change", 0)
    template = make_project(len(PHOTOS))
    template.offers.add(Offer(1, photo, Reason.CHECK, []) for photo in PHOTOS)
    effort = settings(max_examples=int(os.environ.get("HISTORIES", "80")), stateful_step_count=30)
    run_state_machine_as_test(partial(Histories, template), settings=effort)
