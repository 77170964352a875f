"""Follow the next step without a browser, answering from the sample's reference."""

import uuid

from annotator.project.offers import unanswered
from annotator.workflow.live.scheduling import plan_round
from annotator.workflow.rounds.next_step import next_step
from annotator.workflow.rounds.sweep import ConfirmedGrid, guided_grid, store
from tests.support.helpers import OWNER, REFERENCE, answer_offers


def answer_page(project, grid, seconds=None):
    keywords = grid.question.keywords
    shown = [set(REFERENCE[project.catalogue.path(photo)]).intersection(keywords) for photo in grid.photos]
    answers = [(photo, min(own, default=None)) for photo, own in zip(grid.photos, shown, strict=True)]
    store(project, OWNER, ConfirmedGrid(uuid.uuid4().hex, keywords, answers, grid.version, seconds))


def steps(workspace):
    """Each next step, the export last. A step is done when the one after it is asked for."""
    project = workspace.project
    while True:
        step = next_step(workspace.snapshot(), OWNER)
        yield step
        if step.destination == "export":
            return
        if step.page:
            answer_page(project, guided_grid(workspace.snapshot(), step.page))
        else:
            assert plan_round(workspace, step.round)
            answer_offers(project, unanswered(project.offers.all(), project.history.ledger()))
