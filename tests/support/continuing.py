"""Follow the next step without a browser, answering from the sample's reference."""

import uuid

from annotator.project.offers import unanswered
from annotator.workflow.live.scheduling import begin_step, plan_next_round
from annotator.workflow.rounds.sweep import ConfirmedGrid, grid_of, store
from tests.support.helpers import OWNER, REFERENCE, answer_offers


def answer_page(project, grid, seconds=None):
    keywords = grid.question.keywords
    shown = [set(REFERENCE[project.catalogue.path(photo)]).intersection(keywords) for photo in grid.photos]
    answers = [(photo, min(own, default=None)) for photo, own in zip(grid.photos, shown, strict=True)]
    store(project, OWNER, ConfirmedGrid(uuid.uuid4().hex, keywords, answers, grid.version, seconds))


def steps(workspace, keywords_of=lambda offer, path: REFERENCE[path]):
    """Each next step, the export last. A step is done when the one after it is asked for."""
    project = workspace.project
    for _ in range(300):
        snapshot, step = begin_step(workspace, OWNER)
        yield step
        if step.destination == "export":
            return
        if step.destination == "page":
            answer_page(project, grid_of(snapshot, step.keyword, snapshot.collection.rows(step.photos)))
        else:
            assert plan_next_round(workspace, OWNER, stops=())
            answer_offers(project, unanswered(project.offers.all(), project.history.ledger()), keywords_of)
    raise AssertionError(f"The steps do not end. The last is {step}.")
