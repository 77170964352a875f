import pytest

from annotator.features.download import DownloadError
from annotator.features.kinds import ENCODERS
from tests.conftest import missing


def prepared(name):
    """The encoder, ready to use. The test is skipped if the hub cannot give it."""
    try:
        ENCODERS[name].prepare()
    except DownloadError as error:
        response = getattr(error.__cause__, "response", None)
        if getattr(response, "status_code", None) in (401, 403, 404):
            pytest.skip("the hub refuses the model")
        missing("a connection to the hub")
    return ENCODERS[name]
