"""The demo: the sample photos with their reference, in a project of the user's own."""

import secrets
from pathlib import Path

from annotator.features.cache import FeatureCache
from annotator.features.kinds import ENCODERS, TEXT_KIND, text_kind
from annotator.locations import SAMPLE_DATA, demo_project
from annotator.project import Project
from annotator.project.kinds import ActionKind
from annotator.project.ledger import Entry
from annotator.project.offers import unanswered
from annotator.project.settings import Targets
from annotator.sources import Source
from annotator.workflow.experiments.shipped import SHIPPED_KINDS, seed_with_sample_vectors
from annotator.workflow.indexing.scan import index
from annotator.workflow.live.scheduling import plan_round
from annotator.workflow.transfer.importing import imports
from annotator.workflow.transfer.options import Role
from annotator.workflow.workspace import Workspace


def open_demo(directory: Path | None = None) -> Project:
    project = Project(SAMPLE_DATA / "images", directory or demo_project(), create=True)
    seed_with_sample_vectors(FeatureCache(project.cache), SHIPPED_KINDS)
    index(project, ["dinov2"])
    with project.database.transaction():
        if not project.history.latest(ActionKind.DEMO_SETUP):
            for role in (Role.VOCABULARY, Role.REFERENCE):
                file = SAMPLE_DATA / f"{role}.csv"
                plan = imports.plan_file(project, project.history.ledger(), file.name, file.read_bytes(), role)
                imports.apply(project, plan, "", ActionKind.DEMO_SETUP)
            project.settings.update(targets=Targets.TEST, features=list(SHIPPED_KINDS), is_set_up=True)
        _replace_absent_encoder(project)
    return project


def _replace_absent_encoder(project: Project) -> None:
    """Put the text encoder whose vectors ship in the place of another that would have to be downloaded."""
    kinds = project.settings.read().features
    own = text_kind(kinds)
    if own and own != TEXT_KIND and not ENCODERS[own].is_downloaded:
        project.settings.update(features=[TEXT_KIND if kind == own else kind for kind in kinds])


def answer_round(workspace: Workspace, who: str) -> bool:
    """Finish the round under way, or do the next, with the reference's keywords. False if no photo is left."""
    snapshot = workspace.snapshot()
    waiting = unanswered(snapshot.offers, snapshot.ledger)
    if not waiting:
        return plan_round(workspace) and answer_round(workspace, who)
    number = waiting[0].round
    entries = [
        Entry(
            offer.photo,
            keywords=snapshot.ledger.reference[offer.photo].keywords,
            source=Source.SIMULATED,
            round=number,
            reason=offer.reason,
        )
        for offer in waiting
        if offer.round == number
    ]
    with workspace.project.history.change(ActionKind.SIMULATION, who, f"Round {number}") as change:
        change.add(entries)
    return True


def start_over(project: Project, who: str) -> None:
    """Take back every label of the demo."""
    with project.database.transaction():
        project.history.undo_all(who, but=ActionKind.DEMO_SETUP)
        project.offers.clear()
        project.draws.clear()
        project.settings.update(identity=secrets.token_hex(8))  # answers still waiting in a browser are void
