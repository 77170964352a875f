from datetime import date

import numpy as np
import pytest

from annotator import AnnotatorError
from annotator.arrays import unit_rows
from annotator.workflow.gallery import editing
from annotator.workflow.gallery.search import Day, Query, search
from annotator.workflow.history import review, undoing
from annotator.workflow.jobs import JobKind
from annotator.workflow.live import gallery_changes
from annotator.workflow.live.scheduling import start_stacking
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES
from tests.support.helpers import OWNER, REFERENCE, found, ids, label
from tests.support.shots import BURST, add_burst


def searched(project, **query):
    return search(Workspace(project).snapshot(), Query(**query))


def accept(project, guesses, base=None):
    edit = editing.Edit("accept", "gallery", [], yes=list(guesses), guesses=list(guesses.items()), base=base)
    return editing.store(project, OWNER, edit)


def test_photos_are_found_by_what_they_lack_and_by_file_name(project):
    label(project, NAMES[0], "Places|Spain")
    label(project, NAMES[1], "sky", kind="yes")
    label(project, NAMES[2], "sky", kind="no")
    label(project, NAMES[3])
    assert found(project, without="places") == NAMES[1:12]
    assert found(project, without="Spain, sky") == found(project, state="without-keywords") == NAMES[2:12]
    assert found(project, name=NAMES[5].upper()) == [NAMES[5]]
    with pytest.raises(AnnotatorError, match="Did you mean 'sky'"):
        found(project, without="skye")


def test_dates_order_and_narrow_a_search_and_a_burst_is_one_stack(project):
    add_burst(project, NAMES[0])
    second, first, third = BURST
    assert found(project, order="oldest") == [first, second, third, *NAMES[1:12]]
    assert found(project, order="newest") == [third, second, first, *NAMES[1:12]]
    assert found(project, since=date(2024, 5, 1), until=date(2024, 5, 2)) == [second, first]
    assert found(project, since=date(2024, 5, 3)) == [third]
    with pytest.raises(AnnotatorError, match="before it begins"):
        found(project, since=date(2024, 5, 3), until=date(2024, 5, 1))

    shots = [ids(project)[name] for name in BURST]
    assert searched(project).stacks == [shots]
    label(project, BURST[0], "sky", kind="no")
    assert searched(project).stacks == [shots[1:]]


def test_the_results_end_before_photos_that_are_known_or_thought_not_to_match(taught):
    fish = searched(taught, text="fish")
    assert min(fish.scores[: fish.matching]) >= 0.5 > max(fish.scores[fish.matching :])
    example = next(name for name in NAMES if "fish" in REFERENCE[name])
    alike = searched(taught, like=ids(taught)[example])
    assert 1 < alike.matching < 60
    assert alike.example == example


def test_accepted_guesses_become_one_action_of_yeses_that_yields_to_unseen_answers(project):
    label(project, NAMES[5], "sky", "tree")
    first, second = (ids(project)[name] for name in NAMES[:2])
    base = project.history.ledger().version
    label(project, NAMES[1], "tree", kind="no")
    outcome = accept(project, {first: ["sky"], second: ["sky", "tree"]}, base)
    assert (outcome.summary, outcome.waiting) == ("Accepted 2 guessed keywords for 2 photos", 1)
    assert project.history.ledger().partial == {first: {"sky": True}, second: {"sky": True, "tree": False}}
    undoing.take_back(project, OWNER, "accept")
    assert project.history.ledger().partial == {second: {"tree": False}}


def test_accepting_a_guess_does_not_bring_a_deleted_keyword_back(project):
    label(project, NAMES[5], "sky")
    base = project.history.ledger().version
    upkeep.delete(project, OWNER.name, "sky")
    with pytest.raises(AnnotatorError, match="deleted meanwhile"):
        accept(project, {1: ["sky"]}, base)


def test_no_targets_aim_the_rounds_at_the_whole_collection(project):
    for targets, words in (([1, 2], "2 chosen photos"), ([], "")):
        gallery_changes.apply(
            project, OWNER, gallery_changes.ChangeRequest(project.settings.read().identity, targets=targets)
        )
        assert gallery_changes.targets_in_words(project.settings.read()) == words


def test_review_lists_a_spoiled_label_and_few_of_the_sound_ones(taught):
    spoiled = next(name for name in NAMES[::3] if name.startswith("fish"))
    label(taught, spoiled, "church")
    doubtful = found(taught, state="doubtful")
    assert doubtful[0] == spoiled
    assert len(doubtful) < len(NAMES[::3]) / 5


def test_review_looks_through_many_labels_in_batches_until_its_list_is_full(taught, monkeypatch):
    spoiled = [name for name in NAMES[::3] if name.startswith("fish")][:2]
    for name in spoiled:
        label(taught, name, "church")
    monkeypatch.setattr(review, "_LABELS_AT_ONCE", 60)
    doubtful = found(taught, state="doubtful")
    assert set(spoiled) <= set(doubtful)
    monkeypatch.setattr(review, "MOST_DOUBTFUL", 1)
    assert found(taught, state="doubtful") == doubtful[:1]


def test_without_a_keyword_leaves_out_its_guesses_too_unless_they_are_searched_for(taught):
    guessed = searched(taught, text="sky", without="sky")
    lacking = searched(taught, without="sky")
    assert guessed.matching > 0
    assert not set(guessed.photos[: guessed.matching]) & set(lacking.photos)


def test_a_large_collection_is_searched_at_once_and_stacked_in_the_background(project, counts_as_large):
    add_burst(project, NAMES[0])
    shots = [ids(project)[name] for name in BURST]
    workspace = Workspace(project)
    snapshot = workspace.snapshot()
    assert search(snapshot, Query()).stacks == []
    start_stacking(workspace, snapshot.collection)
    workspace.jobs.wait_for(JobKind.STACKING, 60)
    assert search(snapshot, Query()).stacks == [shots]
    assert searched(project).stacks == [shots]  # a later start finds them stored


@pytest.mark.parametrize("text", ["", "tower"])
def test_the_number_left_out_is_what_the_results_lose(taught, text):
    lacking = searched(taught, text=text, without="sky")
    assert 0 < lacking.left_out == searched(taught, text=text).matching - lacking.matching


def test_a_keyword_is_found_without_its_accents_and_hyphens_unless_another_is_spelled_so(project):
    for name, keyword in zip(NAMES, ["Places|France|Île-de-France|Paris", "rose", "rosé"], strict=False):
        label(project, name, keyword)
    for text in ("ile-de-france", "Ile de France"):
        assert searched(project, text=text).terms == [["Places|France|Île-de-France|Paris"]]
    assert searched(project, text="rose").terms == [["rose"]]


def test_a_folder_that_is_gone_is_named(project):
    with pytest.raises(AnnotatorError, match="'2019/trip' has no photos any more"):
        searched(project, folder="2019/trip")


def test_results_in_date_order_are_counted_by_day_and_no_stack_spans_two(project):
    add_burst(project, NAMES[0])
    newest = searched(project, order="newest")
    assert newest.days == [Day("2024-05-03", 1), Day("2024-05-02", 1), Day("2024-05-01", 1), Day(None, 11)]
    assert newest.stacks == searched(project).days == []


def test_a_label_that_is_confirmed_in_the_gallery_leaves_review(taught):
    spoiled = next(name for name in NAMES[::3] if name.startswith("fish"))
    label(taught, spoiled, "church")
    assert spoiled in found(taught, state="doubtful")
    editing.store(taught, OWNER, editing.Edit("again", "gallery", ["church"], complete=[ids(taught)[spoiled]]))
    assert spoiled not in found(taught, state="doubtful")


def test_free_text_says_so_names_the_keyword_that_was_meant_and_claims_nothing_for_nonsense(demo, monkeypatch):
    snapshot = demo.snapshot()
    features = snapshot.collection.features.text
    vectors = {"fihs, undrwater": features.embed(["fish"])[0], "asdfgh": unit_rows(features.background)}
    monkeypatch.setattr(features, "embed", lambda texts: np.array([vectors[text] for text in texts]))
    slip, nonsense = (search(snapshot, Query(text)) for text in vectors)
    assert (slip.description, slip.meant, slip.matching > 0) == ("fihs, undrwater", "fish, underwater", True)
    assert (nonsense.description, nonsense.meant, nonsense.matching) == ("asdfgh", None, 0)
