from annotator.ui import state
from annotator.ui.panels import gallery
from annotator.ui.server.gallery_routes import GalleryStart, GalleryView
from annotator.workflow.labelling.search import PhotoState

gallery.show(state.snapshot(), GalleryView.REVIEW, GalleryStart(state=PhotoState.DOUBTFUL))
