"""The kinds of things that the history holds. Their values stand in project files, so they never change."""

from enum import StrEnum
from typing import NewType


class EntryKind(StrEnum):
    """What an entry says about its photo."""

    COMPLETE = "complete"
    """A label: these keywords and no other, or no other of its scope."""
    YES = "yes"
    """It has these keywords. Like NO, it says nothing about the others."""
    NO = "no"
    CLEAR = "clear"
    """It is unlabelled again: no earlier answer counts."""
    SKIP = "skip"
    """Not now."""
    TRAIN = "train"
    """The reference's keywords for a photo that may be trained on."""
    TEST = "test"
    """The reference's keywords for a photo that is kept for scoring."""

    @property
    def is_answer(self) -> bool:
        return self in (EntryKind.COMPLETE, EntryKind.YES, EntryKind.NO)

    @property
    def is_reference(self) -> bool:
        return self in (EntryKind.TRAIN, EntryKind.TEST)


class Reason(StrEnum):
    """Why a photo came up, unless a strategy picked it."""

    UNKNOWN = ""
    CHECK = "check"
    """Drawn evenly, so that it can test a model."""
    AUDIT = "audit"
    """A check of the guesses, drawn with a known chance that is higher where errors are expected."""
    TEACH = "teach"
    DOUBTS = "doubts"
    IMPORT = "import"
    GALLERY = "gallery"
    SWEEP = "sweep"
    REVIEW = "review"
    COPY = "copy"
    BURST = "burst"
    """The label of another shot of its burst covered it."""
    CORRECTION = "correction"
    """What was changed in a label after going back to it."""


StrategyName = NewType("StrategyName", str)
"""Stands in a Reason's place for a photo that a strategy picked. Strategies are a registry, so they are no enum."""

_REASONS = {reason.value: reason for reason in Reason}


def stored_reason(text: str) -> Reason | StrategyName:
    return _REASONS.get(text, StrategyName(text))


class ActionKind(StrEnum):
    """What was done in one step of the history."""

    LABEL = "label"
    """On the Label page."""
    EDIT = "gallery"
    """In the Gallery, a sweep or a review."""
    IMPORT = "import"
    EXPORT = "export"
    UPKEEP = "keywords"
    COPY = "copy"
    """An edited copy of a photo took over its label."""
    SIMULATION = "simulation"
    DEMO_SETUP = "demo"
    UNDO = "undo"


class EditKind(StrEnum):
    """What was done to a keyword."""

    DESCRIBE = "describe"
    """It was listed, or given a meaning."""
    RENAME = "rename"
    MERGE = "merge"
    DELETE = "delete"
    GROUP = "group"
    """It was listed as a member of the one-of group that the edit names."""
    UNGROUP = "ungroup"
    """That group was dissolved."""
    ADD_SYNONYM = "add-synonym"
    """The edit's name became a synonym of it."""
    REMOVE_SYNONYM = "remove-synonym"

    @property
    def is_about_synonym(self) -> bool:
        return self in (EditKind.ADD_SYNONYM, EditKind.REMOVE_SYNONYM)

    @property
    def is_about_group(self) -> bool:
        return self in (EditKind.GROUP, EditKind.UNGROUP)


class Channel(StrEnum):
    """A kind of file beside the photos whose keywords were read or written."""

    METADATA = "metadata"
    CAPTIONS = "captions"
    FOLDERS = "folders"
    PLACES = "places"
    PEOPLE = "people"
    """Every name that was read from face regions or Takeout's files. They are never written."""
    MODEL = "model"
    """Every guess that was ever written to a file which cannot mark it as one."""
    FIELDS = "fields"
    """Goes with METADATA: what each field of each file held."""
    SIDECAR_FILES = "sidecar-files"
    """Goes with METADATA: where the sidecars lay, and what each held."""
    CAPTION_FILES = "caption-files"
    """The same for CAPTIONS."""
    TABLE = "table"
    """Each photo's row in the tables that were exported, with the source of each keyword."""
    FOUND = "found"
    """The keywords that an export found in the files already, though they were never imported."""


TAG_CHANNELS = (Channel.METADATA, Channel.CAPTIONS, Channel.FOLDERS)
"""Those in which people describe a photo, so that what they leave out is weak evidence."""
