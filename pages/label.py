from annotator.ui import state
from annotator.ui.panels import next_step
from annotator.ui.panels.frame import component
from annotator.workflow import first_run

snapshot = state.snapshot()
person = state.person()
if first_run.is_due(state.workspace(), snapshot, person):
    component("start")
onward = component("label", project=snapshot.settings.identity, who=person.name)
next_step.follow(onward)
