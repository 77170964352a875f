"""The gallery component, on the Gallery, Review and Team pages."""

from dataclasses import asdict

import numpy as np

from annotator.ui import state
from annotator.ui.panels import onward
from annotator.ui.panels.frame import component
from annotator.ui.server.gallery_routes import GalleryPage, GalleryView, surroundings
from annotator.workflow.gallery import where
from annotator.workflow.history import team
from annotator.workflow.learning.snapshot import Snapshot


def show(snapshot: Snapshot, view: GalleryView, start: dict[str, str]) -> None:
    page = GalleryPage(
        view=view,
        start=start,
        project=snapshot.settings.identity,
        is_owner=state.person().is_owner,
        has_text=bool(snapshot.collection.features.text),
        shows_where=where.shows_where(snapshot.settings),
        has_dates=bool(np.isfinite(snapshot.collection.taken).any()),
        folders=snapshot.collection.folders(),
        people=sorted(team.answers(snapshot.ledger).texts("who")),
        surroundings=surroundings(state.workspace().project, snapshot, state.person()),
    )
    onward.follow(component("gallery", **asdict(page)))
