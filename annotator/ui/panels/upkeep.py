"""The parts of the Keywords page."""

import contextlib
from collections.abc import Callable
from itertools import islice

import streamlit as st

from annotator.errors import AnnotatorError
from annotator.keywords import key
from annotator.project.ledger import Ledger
from annotator.ui import state
from annotator.ui.panels.checklist import teach_button
from annotator.ui.panels.frame import go_to, plain_errors
from annotator.ui.words import as_typed
from annotator.wording import CLASS, KEYWORD, counted
from annotator.workflow.indexing.pictures import picture
from annotator.workflow.vocabulary import lookalikes, synonyms, upkeep
from annotator.workflow.vocabulary.classes import is_one_group, noun_of

_EXAMPLES = 6
_PAIRS = 5


def choose(keyword: str) -> None:
    st.session_state.keyword = keyword


def chosen_keyword(ledger: Ledger) -> str | None:
    """The keyword that the page is about. The choice follows it through a rename, and is empty once it is gone.

    Were another keyword to take its place, a second click on Delete would delete that one.
    """
    before = st.session_state.get("keyword", next(iter(ledger.counts)))
    now = ledger.vocabulary.find(before or "", former_too=True)
    st.session_state.keyword = now if now in ledger.counts else None
    noun = noun_of(ledger)
    return st.selectbox(
        noun.capitalize(), sorted(ledger.counts, key=key), None, key="keyword", placeholder=f"Choose a {noun}"
    )


def examples(ledger: Ledger, keyword: str) -> None:
    pictures = []
    having = (photo for photo in reversed([*ledger.partial, *ledger.labels]) if ledger.answer(photo, keyword))
    for photo in islice(having, _EXAMPLES):
        with contextlib.suppress(AnnotatorError):  # its file is missing
            pictures.append(picture(state.workspace().project, photo, "thumbnail"))
    if meaning := ledger.vocabulary.listed().get(keyword):
        st.text(meaning)
    if names := ledger.synonyms_of(keyword):
        st.caption(f"Also found as: {as_typed('; '.join(names))}")
    if not pictures:
        st.caption("It has no photos to show yet.")
        return
    with st.container(key="examples"):
        for column, jpeg in zip(st.columns(_EXAMPLES, gap="xsmall"), pictures, strict=False):
            column.image(jpeg, width="stretch")


def ways_to_teach(ledger: Ledger, keyword: str) -> None:
    with st.container(horizontal=True):
        if st.button("Show its photos", icon=":material/search:"):
            go_to("gallery", text=keyword)
        if st.button("Sweep", icon=":material/grid_view:", help="Answer yes or no for a grid of its likeliest photos."):
            go_to("gallery", sweep=keyword)
        if state.person().is_owner:
            teach_button(keyword, noun_of(ledger))
    if missed := len(ledger.unasked(keyword)):
        st.caption(f"It came after {counted(missed, 'label')}. A sweep asks about those photos too.")


def changes(ledger: Ledger, keyword: str) -> None:
    noun = noun_of(ledger)
    others = sorted(ledger.counts.keys() - {keyword}, key=key)
    meaning, also, rename, merge, move, delete = st.tabs(["Meaning", "Synonyms", "Rename", "Merge", "Move", "Delete"])
    with meaning, _form("meaning", keyword):
        text = st.text_input(
            f"What counts as this {noun}; shown while labelling", ledger.vocabulary.listed().get(keyword, "")
        )
        _submit("Save the meaning", upkeep.describe, keyword, text)
    with also, _form("synonyms", keyword):
        names = "\n".join(ledger.synonyms_of(keyword))
        lines = st.text_area(f"Other words that find this {noun} when typed or imported, one a line", names)
        _submit("Save the synonyms", synonyms.replace, keyword, *lines.splitlines())
    with rename, _form("rename", keyword):
        _submit("Rename it", upkeep.rename, keyword, st.text_input("New name", keyword))
    with merge, _form("merge", keyword):
        _submit("Merge the two", upkeep.merge, keyword, st.selectbox("Merge it into", others, None))
    with move, _form("move", keyword):
        parents = [name for name in upkeep.parents(ledger.counts) if name != keyword]
        parent = st.selectbox(
            "Put it under",
            parents,
            None,
            placeholder="The top level, or choose or type a parent",
            accept_new_options=True,
        )
        _submit("Move it", upkeep.move, keyword, parent or "")
    with delete, _form("delete", keyword):
        _submit(f"Delete it from {counted(ledger.counts[keyword], 'photo')}", upkeep.delete, keyword)


def list_form(ledger: Ledger) -> None:
    """Its lines can become classes as long as the project has no other keywords."""
    ways = {CLASS: upkeep.add_classes, KEYWORD: upkeep.add}
    nouns = [noun_of(ledger)]
    if is_one_group(ledger) or not ledger.counts:
        nouns += ways.keys() - nouns
    labels = {noun: f"Add as {noun.plural}" for noun in ways}
    if is_one_group(ledger):
        labels[KEYWORD] = "Add as extras, which a photo has besides its class"
    with st.form("list", clear_on_submit=True, border=False), plain_errors():
        lines = st.text_area(f"One {nouns[0]} a line", placeholder="fox\nbadger")
        with st.container(horizontal=True):
            clicked = [noun for noun in nouns if st.form_submit_button(labels[noun])]
        if clicked:
            st.session_state.list_problems = ways[clicked[0]](state.workspace().project, state.person().name, lines)
            st.rerun()


def list_problems() -> None:
    """Say, once, which synonyms of the list that was just added were left out."""
    if problems := st.session_state.pop("list_problems", None):
        st.warning("\n\n".join(map(as_typed, problems)))


def near_duplicates(ledger: Ledger) -> None:
    if pairs := lookalikes.near_duplicates(ledger.counts):
        st.subheader(f"Look-alikes: {len(pairs):,}", anchor=False)
    for rarer, commoner in pairs[:_PAIRS]:
        if st.button(
            f"Merge “{as_typed(rarer)}” into “{as_typed(commoner)}”", f"pair-{rarer}", icon=":material/merge:"
        ):
            _apply(upkeep.merge, rarer, commoner)
    if pairs[_PAIRS:]:
        st.text("Also: " + ", ".join(f"{rarer} / {commoner}" for rarer, commoner in pairs[_PAIRS : 10 * _PAIRS]))


def _form(name: str, keyword: str) -> contextlib.AbstractContextManager[object]:
    return st.form(f"{name}-{keyword}", border=False)


def _submit(label: str, change: Callable[..., None], *arguments: str | None) -> None:
    if not st.form_submit_button(label):
        return
    if None in arguments:
        st.error("Choose one first.")
    else:
        _apply(change, *arguments)


def _apply(change: Callable[..., None], *arguments: str | None) -> None:
    with plain_errors():
        change(state.workspace().project, state.person().name, *arguments)
        st.rerun()
