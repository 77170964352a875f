from annotator.ui import state
from annotator.ui.panels import next_step
from annotator.ui.panels.frame import component

onward = component("label", project=state.snapshot().settings.identity, who=state.person().name)
next_step.follow(onward)
