from annotator.ui import state
from annotator.ui.panels.frame import component

component("label", project=state.snapshot().settings.identity, who=state.person().name)
