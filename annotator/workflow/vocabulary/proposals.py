"""Keywords that the photos seem to show and the project lacks, to be adopted or dropped."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from annotator.arrays import Bools, Floats, Indices, indices
from annotator.errors import AnnotatorError
from annotator.features.common_keywords import common_keywords
from annotator.features.kinds import TEXT_KIND, text_kind
from annotator.features.vectors import TextFeatures
from annotator.keywords import described, in_words
from annotator.models.names import prompt
from annotator.project import Project
from annotator.project.ledger import Ledger
from annotator.project.settings import Settings
from annotator.workflow.learning.derived import Derived
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.vocabulary.coverage import Sightings, covering
from annotator.workflow.vocabulary.naming import Names
from annotator.workflow.vocabulary.upkeep import KIND

EXAMPLES = 5
MOST_COMPARED = 500
"""How many of the project's keywords, commonest first, are compared by meaning. The rest are compared by name."""
_KINDS_OF_PHOTO = "Art|Kinds of photo"
"""Such as "blurred". They fit many photos and say nothing of what those show, so they come last."""


@dataclass(frozen=True)
class Proposal:
    keyword: str
    """The plain word, without its heading."""
    meaning: str
    heading: str
    photos: int
    """About how many clearly show it."""
    undescribed: int
    """About how many of those show none of the project's keywords."""
    examples: tuple[int, ...]
    """The ids of the photos that show it best."""


def require_text_encoder(settings: Settings) -> None:
    """Refuse a project for which nothing could be proposed, and say how to mend that."""
    if not text_kind(settings.features):
        kinds = [shlex.quote(kind) for kind in [*settings.features, TEXT_KIND]]
        raise AnnotatorError(
            f"Proposing keywords needs the encoder {TEXT_KIND}, which this project does not use.",
            in_terminal=f"Add it with `annotator index FOLDER --features {' --features '.join(kinds)}`.",
        )


def propose(snapshot: Snapshot, limit: int) -> list[Proposal]:
    """At most `limit` keywords, best first. Photos that the project's keywords do not describe count most."""
    collection = snapshot.collection
    features = collection.features.text
    if features is None or not len(collection.present):
        return []
    survey = snapshot.results.kept(Sightings, None, lambda: Sightings(features, collection.present))
    own = _own_vectors(snapshot.ledger, features)
    own_shown = survey.shows(own)
    keyword_counts = np.maximum(own_shown.sum(axis=1), _given_counts(snapshot, survey))
    barred = survey.near_synonyms(own, own_shown) | _dropped_or_known(snapshot)
    proposals = []
    for column in covering(survey, limit, keyword_counts, barred):
        keyword = common_keywords()[column]
        showing = np.flatnonzero(survey.shown[:, column])
        best = showing[np.argsort(-survey.fits[showing, column])[:EXAMPLES]]
        proposal = Proposal(
            keyword.name,
            keyword.meaning,
            keyword.heading,
            photos=round(survey.scale * len(showing)),
            undescribed=round(survey.scale * np.count_nonzero(keyword_counts[showing] == 0)),
            examples=tuple(collection.photos(survey.photos[best])),
        )
        proposals.append(proposal)
    return sorted(proposals, key=lambda proposal: proposal.heading == _KINDS_OF_PHOTO)


proposed = Derived(propose)


def under_headings(proposals: Sequence[Proposal]) -> dict[str, list[Proposal]]:
    """The proposals by their broad heading. The heading of the best comes first."""
    lists: dict[str, list[Proposal]] = {}
    for proposal in proposals:
        broad, _, narrow = proposal.heading.partition("|")
        lists.setdefault(narrow if proposal.heading == _KINDS_OF_PHOTO else broad, []).append(proposal)
    return lists


def adopt(project: Project, who: str, proposals: Sequence[Proposal]) -> None:
    """List these keywords, in one action. No photo gets an answer, and one that exists by now is left as it is."""
    with project.database.transaction():
        names = Names(project.history.ledger())
        fresh = [proposal for proposal in proposals if not names.find(proposal.keyword)]
        if not fresh:
            return
        summary = f"Adopted {', '.join(proposal.keyword for proposal in fresh)}"
        with project.history.change(KIND, who, summary) as change:
            for proposal in fresh:
                change.describe(proposal.keyword, proposal.meaning)
        project.settings.update(has_adopted_proposals=True)


def drop(project: Project, *keywords: str) -> None:
    """Never propose these keywords again, until `forget_dropped`."""
    with project.database.transaction():
        dropped = project.settings.read().dropped_proposals
        project.settings.update(dropped_proposals=sorted({*dropped, *keywords}))


def forget_dropped(project: Project) -> None:
    project.settings.update(dropped_proposals=[])


def _own_vectors(ledger: Ledger, features: TextFeatures) -> Floats:
    """The rows of the project's keywords that can be read. One that is in the built-in list needs no encoder."""
    columns = {(in_words(keyword.name), keyword.meaning): column for column, keyword in enumerate(common_keywords())}
    listed = []
    texts = []
    for name, meaning in islice(ledger.meanings.items(), MOST_COMPARED):
        column = columns.get((in_words(name), meaning))
        if column is None:
            texts.append(prompt(described(name, meaning)))
        else:
            listed.append(column)
    vectors = np.vstack([features.common[listed], *features.embed(texts)])
    return vectors[vectors.any(axis=1)]


def _given_counts(snapshot: Snapshot, survey: Sightings) -> Indices:
    """How many keywords people gave each sampled photo."""
    photos = snapshot.collection.photos(survey.photos)
    return indices(len(snapshot.ledger.keywords_of(photo)) for photo in photos)


def _dropped_or_known(snapshot: Snapshot) -> Bools:
    """The built-in keywords that were dropped, or that the project knows by that name."""
    names = Names(snapshot.ledger)
    taken = {in_words(name) for name in [*snapshot.ledger.counts, *snapshot.settings.dropped_proposals]}
    return np.array([in_words(each.name) in taken or bool(names.find(each.name)) for each in common_keywords()])
