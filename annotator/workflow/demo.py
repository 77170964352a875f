"""The demo: the sample photos with their reference, in a project of the user's own."""

import secrets
from pathlib import Path

from annotator.features.cache import FeatureCache
from annotator.locations import SAMPLE_DATA, demo_project
from annotator.project import Project
from annotator.project.ledger import Entry
from annotator.workflow.experiments.datasets import seed_with_sample_vectors
from annotator.workflow.indexing.scan import index
from annotator.workflow.labelling.rounds import unanswered
from annotator.workflow.transfer import importing
from annotator.workflow.transfer.options import Role
from annotator.workflow.workspace import Workspace

_SETUP = "demo"


def open_demo(directory: Path | None = None) -> Project:
    project = Project(SAMPLE_DATA / "images", directory or demo_project(), create=True)
    seed_with_sample_vectors(FeatureCache(project.cache))
    index(project, ["dinov2"])
    with project.database.transaction():
        if not project.history.latest(_SETUP):
            for role in (Role.VOCABULARY, Role.REFERENCE):
                file = SAMPLE_DATA / f"{role}.csv"
                plan = importing.plan_file(project, project.history.ledger(), file.name, file.read_bytes(), role)
                importing.apply(project, plan, "", _SETUP)
            project.settings.update(targets="test")
    return project


def answer_round(workspace: Workspace, who: str) -> bool:
    """Finish the round under way, or do the next, with the reference's keywords. False if no photo is left."""
    project = workspace.project
    if not unanswered(project.offers.all(), project.history.ledger()) and not workspace.plan_round():
        return False
    ledger = project.history.ledger()
    waiting = unanswered(project.offers.all(), ledger)
    with project.history.change("simulation", who, f"Round {waiting[0].round}") as change:
        change.add(
            Entry(photo, keywords=ledger.reference[photo].keywords, source="simulated", round=number, reason=reason)
            for number, photo, reason, *_ in waiting
            if number == waiting[0].round
        )
    return True


def start_over(project: Project, who: str) -> None:
    with project.database.transaction():
        project.history.undo_all(who, but=_SETUP)
        project.offers.clear()
        project.settings.update(identity=secrets.token_hex(8))  # answers still waiting in a browser are void
