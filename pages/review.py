from annotator.ui import gallery_api

gallery_api.show("review", state="doubtful")
