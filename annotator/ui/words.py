"""What the pages call things, for people who have read no paper."""

import re
import time

from annotator.wording import KEYWORD, Noun

STRATEGIES = {"diverse": "Diverse (recommended)", "paper": "The paper's own", "random": "Random"}
MODELS = {"detectors": "Detectors", "clmfl": "CLMFL", "clm": "CLM", "rlm": "RLM", "picsom": "PicSOM"}
ACCURACY = {"accuracy": ("Accuracy", "Of the photos, the share that is put in the right class")}


def measures_of(noun: Noun) -> dict[str, tuple[str, str]]:
    """Each measure's title and meaning."""
    return {
        "precision": ("Precision", f"Of the {noun.plural} given, the share that is right"),
        "recall": ("Recall", f"Of the true {noun.plural}, the share that is found"),
        "ret_query": (f"Searchable {noun.plural}", "They find a right photo (the paper's #Ret_Query)"),
        "f1": ("F1", "Precision and recall in one number"),
    }


MEASURES = measures_of(KEYWORD)


def as_typed(text: object) -> str:
    """A user's text, escaped for the many Streamlit elements that render Markdown."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", str(text))
    # A word joiner keeps `:smile:` and `->` from turning into symbols, which a backslash does not.
    return re.sub(r"[-:<>.@]", "\\g<0>\u2060", escaped)


def when(at: float) -> str:
    return time.strftime("%d %b %H:%M", time.localtime(at))
