"""An answer is for the keyword that was on screen, whatever has become of its name."""

from tests.workflow.screens_machine import StaleScreens, run


def test_no_answer_changes_unless_somebody_gave_it(make_project):
    run(StaleScreens, make_project(3))
