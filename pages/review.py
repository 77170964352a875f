from annotator.ui import state
from annotator.ui.panels import gallery, replacements
from annotator.ui.server.gallery_routes import GalleryView
from annotator.workflow.gallery.filters import PhotoState
from annotator.workflow.gallery.search import count_conflicts

replacements.show()
snapshot = state.snapshot()
first_queue = PhotoState.DISPUTED if count_conflicts(snapshot) else PhotoState.DOUBTFUL
gallery.show(snapshot, GalleryView.REVIEW, {"state": first_queue})
