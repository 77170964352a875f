"""Plan and answer rounds without a server."""

from annotator.people import Person
from annotator.project.offers import unanswered
from annotator.workflow.jobs import JobKind
from annotator.workflow.live.exchange import next_photos
from annotator.workflow.live.scheduling import plan_round
from annotator.workflow.workspace import Workspace
from tests.support.helpers import answer_offers


def run_rounds(project, count, *keywords_of):
    workspace, rounds = Workspace(project), []
    for _ in range(count):
        plan_round(workspace)
        rounds.append(unanswered(project.offers.all(), project.history.ledger()))
        answer_offers(project, rounds[-1], *keywords_of)
    return workspace, rounds


def full_queue(workspace, tab, who="owner"):
    person = Person(who, is_owner=who == "owner")
    next_photos(workspace, tab, person, [])
    if planning := workspace.jobs.newest(JobKind.PLANNING):
        planning.wait()
    return [offer.photo for offer in next_photos(workspace, tab, person, [])[1]]
