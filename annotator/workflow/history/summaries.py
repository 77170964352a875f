"""Actions in words. Labels and edits store no summary, so theirs is read from their entries."""

from collections.abc import Sequence
from typing import assert_never

from annotator.project import Project, activity
from annotator.project.history import Action
from annotator.project.kinds import ActionKind, Channel, EntryKind
from annotator.project.ledger import Ledger
from annotator.wording import Noun, counted
from annotator.workflow.vocabulary.classes import noun_of


def author(action: Action) -> str:
    """Who took an action. The app's own bookkeeping is stored under no name."""
    return action.who or "Annotator"


def summaries(project: Project, actions: Sequence[Action]) -> dict[int, str]:
    """A sentence for each action, by id. Keywords have the names that the action's author saw."""
    ledger = project.history.ledger()
    timeline = ledger.timeline
    waiting = {entry.action for late in ledger.conflicts.values() for entry in late}
    originals = activity.by_id(project, {timeline.original(action.id) for action in actions})
    sentences = _of_originals(project, list(originals.values()))
    result = {}
    for action in actions:
        sentence = sentences[timeline.original(action.id)]
        if switch := timeline.switches.get(action.id):
            sentence = f"{'Redid' if switch.is_redo else 'Undid'} “{sentence}”"
        elif action.uid in waiting:
            sentence += " (what clashes is not applied, and waits in Review)"
        result[action.id] = sentence
    return result


def _of_originals(project: Project, actions: Sequence[Action]) -> dict[int, str]:
    ledger = project.history.ledger()
    groups = activity.entry_groups(project, [action.id for action in actions if not action.summary])
    export_ids = [action.id for action in actions if action.kind == ActionKind.EXPORT]
    exports = activity.exported(project, export_ids) if export_ids else {}
    sentences = {}
    for action in actions:
        if action.kind == ActionKind.EXPORT:
            sentence = _export_sentence(*exports.get(action.id, (Channel.METADATA, 0)), noun_of(ledger))
        elif action.kind == ActionKind.DEMO_SETUP:
            sentence = f"Set the demo up with {action.summary.removeprefix('Imported ')}"
        elif action.kind == ActionKind.SIMULATION:
            sentence = f"Answered from the demo's reference: {action.summary}"
        else:
            parts = [_group_sentence(project, ledger, action, group) for group in groups.get(action.id, [])]
            sentence = action.summary or ". ".join(parts) or "Changed nothing"
        sentences[action.id] = sentence
    return sentences


def _export_sentence(channel: Channel, count: int, noun: Noun) -> str:
    if channel == Channel.MODEL:
        return f"Noted the model's guesses for {counted(count, 'photo')} before exporting them"
    if channel == Channel.TABLE:
        return f"Exported a table with new rows for {counted(count, 'photo')}"
    if channel in (Channel.SIDECAR_FILES, Channel.CAPTION_FILES):
        return f"Noted the files beside {counted(count, 'photo')} for an export"
    return f"Exported the {noun.plural} of {counted(count, 'photo')} as {channel}"


def _group_sentence(project: Project, ledger: Ledger, action: Action, group: activity.EntryGroup) -> str:
    path = project.catalogue.path(group.first_photo) if group.count == 1 else None
    photos = path or counted(group.count, "photo")
    if group.keywords is None:
        keywords = f"various {noun_of(ledger).plural}"
    else:
        names = {ledger.vocabulary.name_at(keyword, action.id) for keyword in group.keywords}
        keywords = ", ".join(sorted(names)) or f"no {noun_of(ledger)}"
    match group.kind:
        case EntryKind.COMPLETE:
            return f"Labelled {photos} with {keywords}"
        case EntryKind.YES:
            return f"Said yes to {keywords} on {photos}"
        case EntryKind.NO:
            return f"Said no to {keywords} on {photos}"
        case EntryKind.CLEAR:
            return f"Made {photos} unlabelled"
        case EntryKind.SKIP:
            return f"Skipped {photos}"
        case EntryKind.TRAIN | EntryKind.TEST:
            return f"Gave a reference for {photos}"
        case unknown:
            assert_never(unknown)
