import threading

from annotator import AnnotatorError
from annotator.people import Person
from annotator.workflow.jobs import JobKind, Jobs
from annotator.workflow.live.exchange import Sync, exchange
from annotator.workflow.progress import curves


def fail(*_):
    raise AnnotatorError("The disk is full.")


def test_one_job_of_a_kind_runs_at_a_time():
    jobs, gate = Jobs(), threading.Event()
    first = jobs.start(JobKind.PLANNING, lambda _: gate.wait())
    assert jobs.start(JobKind.PLANNING, fail) is None
    gate.set()
    assert first.wait() is True


def test_a_failure_stays_in_view_until_another_try_has_ended_well():
    jobs, gate = Jobs(), threading.Event()
    jobs.start(JobKind.PLANNING, fail).wait()
    again = jobs.start(JobKind.PLANNING, lambda _: gate.wait())
    assert jobs.failure(JobKind.PLANNING) == "Choosing the next round failed. The disk is full."
    gate.set()
    again.wait()
    assert jobs.failure(JobKind.PLANNING) is None


def test_work_is_repeated_for_new_inputs_alone_and_its_last_result_outlives_a_failure():
    jobs = Jobs()
    assert jobs.keep_fresh(JobKind.CURVES, lambda: "first", inputs=1, wait=None).result == "first"
    assert jobs.keep_fresh(JobKind.CURVES, lambda: "second", inputs=1, wait=None).result == "first"
    failed = jobs.keep_fresh(JobKind.CURVES, fail, inputs=2, wait=None)
    assert (failed.result, failed.error) == ("first", "The disk is full.")
    jobs.forget_failures(JobKind.CURVES)
    assert jobs.keep_fresh(JobKind.CURVES, lambda: "third", inputs=2, wait=None).result == "third"


def test_repeated_work_rests_once_its_burst_is_spent():
    jobs = Jobs()
    jobs.keep_fresh(JobKind.CURVES, lambda: "first", inputs=1, wait=None, burst=10)
    jobs.newest(JobKind.CURVES).processor_seconds = 60
    resting = jobs.keep_fresh(JobKind.CURVES, lambda: "second", inputs=2, wait=None, burst=10)
    assert (resting.result, resting.is_current) == ("first", False)
    assert jobs.keep_fresh(JobKind.CURVES, lambda: "second", inputs=2, wait=None, burst=100).result == "second"
    assert jobs.keep_fresh(JobKind.CURVES, lambda: "third", inputs=3, wait=None, burst=10).result == "second"


def test_a_failure_of_the_curves_reaches_the_label_page(demo, monkeypatch):
    monkeypatch.setitem(vars(curves.learning_curves), "work", fail)
    snapshot = demo.snapshot()
    curves.learning_curves.latest(snapshot, snapshot.settings.curves_model, wait=None)
    reply = exchange(demo, Sync(snapshot.settings.identity, "tab"), Person("owner", is_owner=True))
    assert reply.indexing.text == "Drawing the curves failed. The disk is full."
