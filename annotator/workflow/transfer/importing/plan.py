"""What an import would store, and how that is put in words."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from annotator.project.kinds import Channel
from annotator.project.ledger import Entry
from annotator.wording import counted


@dataclass
class Plan:
    """What an import would store, and what it leaves out."""

    origin: str
    is_keyword_list: bool = False
    entries: list[Entry] = field(default_factory=list)
    meanings: dict[str, str] = field(default_factory=dict)
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    """The further ones of keywords in `meanings`."""
    replaced: int = 0
    """How many photos have another label now."""
    taken_away: dict[int, int] = field(default_factory=dict)
    """By photo, how many of its keywords it would lose."""
    unchanged: int = 0
    from_model: int = 0
    unmarked_guesses: int = 0
    """How many photos' rows name no source, and repeat guesses that the project exported."""
    corrected: int = 0
    """How many photos' rows are marked as the model's, and differ from the guesses that the project exported."""
    other_guesses: int = 0
    """The same in a file that may be another model's output, so that they stay the model's."""
    as_exported: set[int] = field(default_factory=set)
    """The photos whose rows nobody has edited since an export."""
    excluded: int = 0
    """How many of the photos lie in sub-folders that are left out. They get their answers all the same."""
    unmatched: list[dict[str, Any]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Files that could not be read, photos that get two members of a one-of group, and synonyms that are taken."""
    seen: dict[Channel, dict[int, tuple[str, ...]]] = field(default_factory=dict)
    """The keywords that the files hold, to remember for the next merge."""
    assumed_encodings: dict[str, str] = field(default_factory=dict)
    """The files that were not Unicode, with the encoding that each was read in."""

    @property
    def has_changes(self) -> bool:
        return bool(self.entries or self.meanings)

    def encoding_notices(self, way_out: str) -> list[str]:
        """A sentence for each encoding that was assumed. `way_out` says where to name another."""
        names_by_encoding = defaultdict(list)
        for name, encoding in self.assumed_encodings.items():
            names_by_encoding[encoding].append(name)
        notices = []
        for encoding, (first, *others) in names_by_encoding.items():
            subject = f"{first} and {counted(len(others), 'other file')} are" if others else f"{first} is"
            notices.append(
                f"{subject} not Unicode, so the text was read as {encoding}. "
                f"If letters look wrong, name the encoding {way_out}, such as cp1251 or shift_jis."
            )
        return notices

    def _loss_notice(self) -> str:
        """A sentence on the keywords that photos would lose; empty if there are none."""
        if not self.taken_away:
            return ""
        keywords = counted(sum(self.taken_away.values()), "keyword")
        return f"This import takes {keywords} away from {counted(len(self.taken_away), 'photo')}."

    def notices(self) -> list[str]:
        """Sentences on what would be lost, what waits in Review, and what is taken for whose."""
        sentences = [self._loss_notice()]
        if disputed := self._disputed():
            sentences.append(
                f"For {counted(disputed, 'photo')}, the file clashes with an answer that was given here after it was "
                "written. The newer answer stands, and the row waits in Review."
            )
        if self.corrected:
            sentences.append(
                f"Taken as a person's: the rows of {counted(self.corrected, 'photo')} that are marked model, "
                "but differ from the guesses that were exported."
            )
        if self.other_guesses:
            sentences.append(
                f"Left out: the rows of {counted(self.other_guesses, 'photo')} that are marked model and differ from "
                "the exported guesses. They may be another model's. Where you corrected one, write human under source."
            )
        if self.unmarked_guesses:
            sentences.append(
                f"Taken as the model's, and left out: the keywords of {counted(self.unmarked_guesses, 'photo')} that "
                "repeat exported guesses and name no source. To confirm a row, write human in a column called source."
            )
        return list(filter(None, sentences))

    def why_unmatched(self) -> str:
        """A sentence that counts the unmatched rows by their reason, less the names that it gives."""
        kinds = Counter(row["reason"].partition(":")[0].partition(",")[0] for row in self.unmatched)
        reasons = "; ".join(f"for {count:,}, {kind}" for kind, count in kinds.most_common())
        return f"Unmatched and left out: {counted(len(self.unmatched), 'row')} ({reasons})."

    def amount(self) -> str:
        """How much would be imported, such as "3 photos"."""
        if self.is_keyword_list:
            return counted(len(self.meanings), "keyword")
        return counted(self._photo_count(), "photo")

    def sentence(self) -> str:
        others = {
            "unchanged": self.unchanged,
            "left out as the model's": self.from_model,
            "in a sub-folder that is left out, and so not shown, counted or exported": self.excluded,
            "unmatched": len(self.unmatched),
        }
        remarks = (f"; {count:,} {what}" for what, count in others.items() if count)
        replacing = f", replacing {counted(self.replaced, 'label')}" if self.replaced else ""
        return f"{self.amount()} from {self.origin}{replacing}{''.join(remarks)}."

    def summary(self) -> dict[str, Any]:
        return {
            "imported": self._photo_count(),
            "keywords_removed": sum(self.taken_away.values()),
            "unchanged": self.unchanged,
            "from_model": self.from_model,
            "corrected": self.corrected,
            "in_review": self._disputed(),
            "excluded": self.excluded,
            "listed_keywords": len(self.meanings),
            "unmatched": self.unmatched,
            "problems": self.problems,
        }

    def _disputed(self) -> int:
        return len({entry.photo for entry in self.entries if entry.disputes})

    def _photo_count(self) -> int:
        return len({entry.photo for entry in self.entries})
