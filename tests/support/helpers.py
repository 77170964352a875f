import csv

from annotator.formats.input_file import InputFile
from annotator.formats.reading import keywords_in
from annotator.formats.record import Hints
from annotator.locations import SAMPLE_DATA
from annotator.people import Person
from annotator.project.ledger import Entry
from annotator.workflow.gallery.search import Query, search
from annotator.workflow.workspace import Workspace

OWNER = Person("owner", is_owner=True)
AWKWARD = ["<b>x</b>", "*a*", ":red[x]", "=1+1"]
REFERENCE = {
    row["image"]: list(filter(None, row["keywords"].split("; ")))
    for row in csv.DictReader((SAMPLE_DATA / "reference.csv").read_text(encoding="utf-8").splitlines())
}


def guest(name):
    return Person(name, is_owner=False)


def ids(project):
    return project.catalogue.paths()


def label(project, photo, *keywords, who="owner", **fields):
    """Store one answer about a photo, given by id or path, and return the uid that undoes it."""
    photo = ids(project)[photo] if isinstance(photo, str) else photo
    with project.history.change("label", who) as change:
        change.add([Entry(photo, keywords=frozenset(keywords), **fields)])
    return change.uid


def label_from_reference(project, paths):
    photos = ids(project)
    with project.history.change("import", "owner") as change:
        change.add(Entry(photos[path], keywords=frozenset(REFERENCE[path]), reason="import") for path in paths)


def answer_offers(project, offers, keywords_of=lambda offer, path: REFERENCE[path]):
    with project.history.change("label", "owner") as change:
        for offer in offers:
            keywords = frozenset(keywords_of(offer, project.catalogue.path(offer.photo)))
            change.add([Entry(offer.photo, keywords=keywords, round=offer.round, reason=offer.reason)])


def found(project, **query):
    photos = search(Workspace(project).snapshot(), Query(**query)).photos
    return [project.catalogue.path(photo) for photo in photos]


def read_keywords(name, data, hints=None):
    return keywords_in(InputFile(name, data, hints or Hints())).meanings
