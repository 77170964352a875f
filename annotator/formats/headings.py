"""What people call the photo and its keywords, in a header or a JSON object. Earlier names are preferred."""

IMAGE = (
    *("image", "filename", "file", "path", "filepath", "imagepath", "imagename", "imagefile", "sourcefile"),
    *("photo", "picture", "img", "images", "photos", "imageid", "name"),
)
KEYWORDS = ("keywords", "keyword", "tags", "tag", "labels", "label", "subject", "categories", "category", "class")
