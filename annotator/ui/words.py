"""What the pages call things, for people who have read no paper."""

import re
import time
from typing import Any

from annotator.workflow.jobs import Job

STRATEGIES = {"diverse": "Diverse (recommended)", "paper": "The paper's own", "random": "Random"}
MODELS = {"detectors": "Detectors", "clmfl": "CLMFL", "clm": "CLM", "rlm": "RLM", "picsom": "PicSOM"}
REASONS = {
    "teach": "Picked because it may show the keyword that you chose to teach.",
    "diverse": "Picked because it resembles photos that no label covers yet.",
    "coverage": "Picked because it resembles photos that no label covers yet.",
    "paper": "Picked because the model is least sure of it.",
    "uncertainty": "Picked because the model is least sure of it.",
    "random": "Picked at random.",
    "second": "Somebody else has labelled this one too, to measure agreement, so nothing is ticked for you.",
    "check": "A check photo: drawn at random to measure the model, so nothing is ticked for you.",
}
MEASURES = {
    "precision": ("Precision", "Of the keywords given, the share that is right"),
    "recall": ("Recall", "Of the true keywords, the share that is found"),
    "ret_query": ("#Ret_Query", "Keywords that find at least one right photo"),
    "f1": ("F1", "Precision and recall in one number"),
}


def as_typed(text: object) -> str:
    """For the many Streamlit elements that render Markdown. The word joiner keeps `:smile:` and `->` from turning
    into symbols, which a backslash does not."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"\\{mark[0]}" + "\u2060" * (mark[0] in ":-<>.@"), str(text))


def when(at: float) -> str:
    return time.strftime("%d %b %H:%M", time.localtime(at))


def time_left(job: Job[Any]) -> str:
    if (seconds := job.seconds_left) is None:
        return ""
    amount = (
        f"{seconds / 3600:.1f} h"
        if seconds > 5400
        else f"{seconds / 60:.0f} min"
        if seconds > 90
        else f"{seconds:.0f} s"
    )
    return f", about {amount} left"


def indexing_line(job: Job[None] | None) -> dict[str, Any] | None:
    if job and job.error:
        return {"text": job.error, "share": None}
    if not job or not job.running:
        return None
    if not job.total:
        return {"text": "Finding photos and preparing the encoder (a download, the first time)", "share": 0}
    return {"text": f"Indexing: {job.done:,} of {job.total:,} photos{time_left(job)}", "share": job.done / job.total}
