from annotator.ui import state
from annotator.ui.panels import onward
from annotator.ui.panels.frame import component
from annotator.workflow.gallery.where import shows_where
from annotator.workflow.live import first_run

snapshot = state.snapshot()
person = state.person()
if first_run.is_due(state.workspace(), snapshot, person):
    component("start")
destination = component(
    "label", project=snapshot.settings.identity, who=person.name, shows_where=shows_where(snapshot.settings)
)
onward.follow(destination)
