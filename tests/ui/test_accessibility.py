import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotator.workflow.live.demo import answer_round
from tests.support.driving import Server

PAGES = {"": "#photo img", "gallery": ".chip", "review": ".chip", "progress": ".legend"}
PAGES |= dict.fromkeys(["keywords", "team", "activity", "export", "experiments", "project"], "h1")


OURS = ["[data-testid=stBidiComponentIsolated]", ".legend", "h1"]  # the rest is Streamlit's markup


def serious_findings(page):
    violations = Axe().run(page, context={"include": OURS}).response["violations"]
    serious = (each for each in violations if each["impact"] in ("serious", "critical"))
    return [(each["id"], node["html"], node["failureSummary"]) for each in serious for node in each["nodes"][:2]]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_has_no_serious_finding(demo, page, scheme):
    for _ in range(3):
        answer_round(demo, "owner")
    page.emulate_media(color_scheme=scheme)
    findings = {}
    with Server("demo", "--project", demo.project.directory) as server:
        for address, ready in PAGES.items():
            page.goto(server.url + address)
            expect(page.locator(ready).first).to_be_visible()
            expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
            expect(page.get_by_test_id("stException")).to_have_count(0)
            assert page.locator(", ".join(OURS)).count()
            findings[address] = serious_findings(page)
            if address == "review":
                page.get_by_role("button", name="Go through them").click()
                expect(page.locator("#history li").first).to_be_visible()
                findings["editor"] = serious_findings(page)
    assert {address: found for address, found in findings.items() if found} == {}
