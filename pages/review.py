from annotator.ui.server import gallery_routes as gallery_api

gallery_api.show("review", state="doubtful")
