"""Collections whose probabilities are given, in place of a fitted model's."""

import numpy as np

from annotator import Features
from annotator.models.answers import NO, YES, Answers
from annotator.models.detectors import Detectors
from annotator.models.guesses import Guesses
from annotator.models.probabilities import survey_of


class Given(Detectors):
    def __init__(self, chances, states):
        super().__init__(Features(np.random.default_rng(0).normal(size=(len(chances), 2))))
        self.fit_answers(Answers.of(np.arange(len(chances)), states))
        self.chances = chances

    def _scores(self, photos):
        return self.chances[photos].astype(np.float32)


def surveyed(chances, labelled=0):
    """The survey and guesses of photos with these chances. The last few are labelled, with every keyword or none."""
    states = np.zeros(chances.shape, np.int8)
    states[len(chances) - labelled :] = np.resize([YES, NO, NO], labelled)[:, None]
    survey = survey_of(Given(chances, states), np.arange(len(chances)))
    return survey, Guesses(0.5, np.ones(chances.shape[1], bool))
