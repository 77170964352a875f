"""Where the public names live."""

# ruff: noqa: F401
from annotator.api import Project
from annotator.errors import AnnotatorError
from annotator.evaluation.dataset import Dataset
from annotator.evaluation.simulation import Protocol, simulate
from annotator.features.vectors import Features
from annotator.models import MODELS
from annotator.models.thresholds import annotate
from annotator.selection import STRATEGIES
from annotator.selection.pool import Pool
from annotator.workflow.experiments.datasets import load_dataset
from annotator.workflow.live.steps import Step
from annotator.workflow.transfer.trained_model import load_model
