"""Derive the learning curves from the stored labels."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import assert_never

from annotator.evaluation import live
from annotator.evaluation.live import Point, Series, TrainingLabels, Verdict, VerdictKind
from annotator.evaluation.scorer import MEASURES, Labelled, Scorer
from annotator.models import MODELS
from annotator.project.ledger import Ledger
from annotator.wording import counted
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.jobs import JobKind
from annotator.workflow.learning.derived import Derived
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.progress.curve_photos import CurvePhotos, curve_photos, stable_sample

MOST_GIVEN = 2000
"""Every model of the curves is trained on the given labels, so a large import would make each of them slow."""
MOST_TESTED = 1000
_VISIBLE_LEAD = 0.005


@dataclass(frozen=True)
class StrategyChange:
    """The photos after this many labels were picked by another strategy than those before."""

    labels: int
    strategy: str


@dataclass(frozen=True)
class Curves:
    """The learning curves of one model, and what they show."""

    has_reference: bool
    quality: list[Point] = field(default_factory=list)
    """With a reference: yours, picks and random. Without: yours, scored on the check photos."""
    comparison: list[Point] = field(default_factory=list)
    """Without a reference: selected and random, scored on a third of the check photos."""
    verdict: Verdict = field(default_factory=lambda: Verdict(VerdictKind.EARLY))
    test_photos: int = 0
    test_keywords: int = 0
    changes: list[StrategyChange] = field(default_factory=list)
    given: int = 0
    """How many labels came from outside the rounds. Both sides start from MOST_GIVEN of them at most."""

    @cached_property
    def leading_rows(self) -> list["CurveRow"]:
        """The figures of the charts that come first."""
        return table(self.comparison or self.quality)

    def sentence(self) -> str:
        """The verdict. It is on the whole curve, so it says if the end tells another story."""
        last_lead = self.verdict.last_lead
        match self.verdict.kind:
            case VerdictKind.BETTER if last_lead < _VISIBLE_LEAD:
                return "Picked photos led at first, but random ones have caught up."
            case VerdictKind.BETTER:
                return "Picked photos teach the model more than random ones."
            case VerdictKind.WORSE if last_lead > -_VISIBLE_LEAD:
                return "Picked photos lagged at first, but have caught up with random ones."
            case VerdictKind.WORSE:
                return "So far, picked photos teach the model less than random ones."
            case VerdictKind.SAME:
                return "So far, the gap between picked and random photos could be chance."
            case VerdictKind.EARLY:
                return "It is too early to tell whether picked photos beat random ones."
            case unknown:
                assert_never(unknown)

    def grounds(self) -> str:
        """The figures behind the verdict, as they can be read off the F1 chart; or what a verdict still needs."""
        if self.verdict.kind != VerdictKind.EARLY:
            figures = (
                f"At {counted(self.verdict.labels, 'label')}, picked photos are {_gap(self.verdict.last_lead)} in F1. "
                f"Averaged up to there, they are {_gap(self.verdict.lead)}."
            )
            if self.given <= MOST_GIVEN:
                return figures
            return f"{figures} Both sides start from {MOST_GIVEN:,} of the {self.given:,} labels given outside rounds."
        if self.has_reference or self.test_photos >= live.MIN_CHECKS:
            return "That takes two finished rounds."
        return f"That takes {live.MIN_CHECKS} check photos, and you have labelled {self.test_photos}."

    def saving(self) -> str:
        """How many labels the picks have saved, once there is a verdict."""
        if self.verdict.kind == VerdictKind.EARLY:
            return ""
        level, picked, random = self.verdict.race
        both = f"picked photos took {counted(picked, 'label')} and random photos {random:,}"
        taken = f"To reach an F1 of {level:.0%}, {both}"
        if picked >= random:
            return f"{taken}: the picks have saved none."
        doubt = ", unless that is chance" if self.verdict.kind != VerdictKind.BETTER else ""
        return f"{taken}: the picks have saved about {counted(random - picked, 'label')}{doubt}."


@dataclass(frozen=True)
class CurveRow:
    """One measure at one point: its mean, and the band of one standard deviation of the repeats."""

    series: Series
    round: int
    labels: int
    measure: str
    mean: float
    low: float
    high: float


def table(points: Iterable[Point]) -> list[CurveRow]:
    rows = []
    for point in points:
        means = point.repeats.mean(axis=0).tolist()
        spreads = point.repeats.std(axis=0).tolist()
        for measure, mean, spread in zip(MEASURES[: len(means)], means, spreads, strict=True):
            low = max(0, mean - spread)
            high = mean + spread if measure == "ret_query" else min(1, mean + spread)
            rows.append(CurveRow(point.series, point.round, point.labels, measure, mean, low, high))
    return rows


def make_curves(snapshot: Snapshot, model: str) -> Curves:
    """The curves up to the last finished round. The scores are kept, so one more round costs little."""
    collection = snapshot.collection
    ledger = snapshot.ledger
    groups = [group.members for group in ledger.groups]
    new_model = partial(MODELS[model], collection.features)
    score = snapshot.results.kept((Scorer, model), groups, lambda: Scorer(new_model, groups))
    photos = curve_photos(snapshot)
    given = _labelled(collection, stable_sample(photos.given, MOST_GIVEN), ledger.labels)
    labels = TrainingLabels(given, _labelled(collection, photos.selected, ledger.labels), photos.round_ends)
    if ledger.test_photos:
        curves = _by_reference(snapshot, score, labels, photos)
    else:
        checks = photos.checks[: live.checks_to_use(len(photos.checks))]
        curves = _by_checks(score, labels, _test(collection, checks, ledger.labels, ledger.open_keywords))
    strategies = [ledger.answers[photo][0].reason for photo in photos.selected]
    return replace(curves, changes=_changes(strategies), given=len(photos.given))


learning_curves = Derived(make_curves, lambda snapshot: (snapshot.ledger.version, snapshot.offers), JobKind.CURVES)


def _by_reference(snapshot: Snapshot, score: Scorer, labels: TrainingLabels, photos: CurvePhotos) -> Curves:
    collection = snapshot.collection
    ledger = snapshot.ledger
    reference = {photo: entry.keywords for photo, entry in ledger.reference.items() if photo in collection.row}
    tested = stable_sample(reference.keys() & ledger.test_photos, MOST_TESTED)
    test = _test(collection, tested, reference, _open_in_reference(ledger, tested))
    pool = _labelled(collection, sorted(reference.keys() - ledger.test_photos - set(photos.given)), reference)
    picks = replace(labels, selected=_labelled(collection, photos.selected, {**ledger.labels, **reference}))
    points = [
        *live.quality_by_round(score, labels, test),
        *live.quality_by_round(score, picks, test, Series.PICKS),
        *live.random_by_round(score, labels, pool, test),
    ]
    return Curves(True, points, [], live.verdict(points, Series.PICKS, live.REFERENCE_MARGIN), *_size(test))


def _by_checks(score: Scorer, labels: TrainingLabels, checks: Labelled) -> Curves:
    if not checks.keywords():
        return Curves(False, test_photos=len(checks.photos))
    points = list(live.against_checks(score, labels, checks))
    quality = [point for point in points if point.series == Series.YOURS]
    comparison = [point for point in points if point.series != Series.YOURS]
    verdict = Verdict(VerdictKind.EARLY)
    if len(checks.photos) >= live.MIN_CHECKS:
        verdict = live.verdict(comparison, Series.SELECTED, live.CHECK_MARGIN)
    return Curves(False, quality, comparison, verdict, *_size(checks))


def _labelled(collection: Collection, photos: Sequence[int], labels: Mapping[int, frozenset[str]]) -> Labelled:
    return Labelled.of(collection.rows(photos), [labels[photo] for photo in photos])


def _test(
    collection: Collection,
    photos: Sequence[int],
    labels: Mapping[int, frozenset[str]],
    open_keywords: Callable[[int], frozenset[str]],
) -> Labelled:
    """Photos to score on. Only the keywords that some of them have are scored, so no other can make it a new test."""
    known = [labels[photo] for photo in photos]
    scored = frozenset().union(*known)
    return Labelled.of(collection.rows(photos), known, [open_keywords(photo) & scored for photo in photos])


def _open_in_reference(ledger: Ledger, photos: Sequence[int]) -> Callable[[int], frozenset[str]]:
    """For each of these photos, the others' keywords that are out of its row's scope, or were made after it."""
    vocabulary = ledger.vocabulary
    used = frozenset().union(*(ledger.reference[photo].keywords for photo in photos))
    made_at = {name: min(map(vocabulary.made_at, vocabulary.members(name))) for name in used}
    made_after = cache(lambda moment: frozenset(name for name in used if made_at[name] > moment))

    def open_keywords(photo: int) -> frozenset[str]:
        entry = ledger.reference[photo]
        unasked = made_after(entry.moment) if entry.scope is None else used - entry.scope
        return unasked - ledger.groups.rivals(entry.keywords)

    return open_keywords


def _changes(strategies: Sequence[str]) -> list[StrategyChange]:
    """Where the strategy changes, given that of each picked photo in order."""
    steps = enumerate(pairwise(strategies), start=1)
    return [StrategyChange(labels, after) for labels, (before, after) in steps if after != before]


def _gap(lead: float) -> str:
    points = round(abs(lead) * 100, 1)
    if not points:
        return "level"
    return f"{points:g} {'point' if points == 1 else 'points'} {'ahead' if lead > 0 else 'behind'}"


def _size(test: Labelled) -> tuple[int, int]:
    """How many photos and keywords a test has."""
    return len(test.photos), len(test.keywords())
