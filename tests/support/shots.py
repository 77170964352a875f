"""Photos with dates, and bursts of near-identical shots."""

from PIL import ExifTags, Image

from annotator.workflow.indexing.scan import index

BURST = ["burst-1.jpg", "burst-2.jpg", "burst-3.jpg"]
TAKEN = ["2024:05:02 23:59:59", "2024:05:01 00:00:00", "2024:05:03 00:00:00"]


def add_burst(project, source):
    """Three slightly different crops of a photo take its place, each with a date."""
    with Image.open(project.folder / source) as photo:
        for margin, (name, taken) in enumerate(zip(BURST, TAKEN, strict=True)):
            exif = Image.Exif()
            exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
            photo.crop((margin + 1, 0, photo.width, photo.height)).save(project.folder / name, exif=exif, quality=95)
    index(project, ["dinov2"])
    (project.folder / source).unlink()
    index(project, ["dinov2"])
