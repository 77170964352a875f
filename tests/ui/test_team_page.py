from playwright.sync_api import expect

from annotator.people import owner_name
from annotator.ui.server.access import Access
from tests.support.driving import Labeller, eventually


def join(page, server, name):
    page.goto(server.links["share"])
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Start labelling").click()
    return Labeller(page, server.url)


def test_a_guest_labels_and_browses_and_reaches_nothing_of_the_owners(shared_app, new_page):
    (server, project), page = shared_app, new_page()
    page.goto(server.links["share"])
    assert page.request.get(server.url + "annotator/photo/1/screen").status == 403
    page.get_by_label("Your name").fill(owner_name().upper())
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("owner has that name")
    guest = join(page, server, "Guest <1> é")
    guest.label("sky")
    links = server.links
    server.kill()
    server.start()
    assert server.links == links
    page.reload()
    guest.label("sea")
    guest.wait_until_saved()
    assert [entry.who for entry in project.history.ledger().entries] == ["Guest <1> é"] * 2

    for address in ("project", "export", "experiments", "progress", "keywords", "team", "gallery"):
        page.goto(server.url + address)
        expect(page.get_by_role("link", name="Gallery", include_hidden=True)).to_be_attached()
        expect(page.locator("h1, #box").first).to_be_attached()
        expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
        for text in ("Experiments", "Strategy", "Overlap:", "Rename", "Download the", str(project.folder)):
            expect(page.get_by_text(text)).to_have_count(0)
        if address in ("project", "export", "experiments"):
            expect(page.get_by_role("heading", name="This page is for the project's owner")).to_be_visible()
    aim = {"project": project.settings.read().identity, "targets": [1]}
    assert page.request.post(server.url + "annotator/change", data=aim).status == 409
    assert page.request.put(server.url + "_stcore/upload_file/a/b").status == 403
    (owner := new_page()).goto(server.links["address"])
    expect(owner.get_by_role("link", name="Export")).to_be_visible()


def test_a_disagreement_is_shown_and_settled(shared_app, new_page):
    server, project = shared_app
    project.settings.update(overlap=100)
    page = Labeller(new_page(), server.links["address"]).page  # past the first run, which would cover the links
    page.get_by_role("link", name="Team").click()
    expect(page.get_by_text("Nothing to settle.")).to_be_visible()
    first = join(new_page(), server, "first")
    path, _ = first.label("sky")
    first.wait_until_saved()
    second = join(new_page(), server, "second")
    assert (second.photo(), second.ticked()) == (path, [])
    second.label("sea")
    second.wait_until_saved()
    expect(page.get_by_role("table").get_by_text("second", exact=True)).to_be_visible()
    expect(page.get_by_text("On the 1 photo that two people labelled")).to_be_visible()
    page.locator(".tile").dblclick()
    expect(page.locator("#history li")).to_have_count(2)
    assert project.labels() == {path: ["sky"]}, "the first reading stands until the owner settles"
    page.locator("#suggestions button", has_text="sea").click()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing to settle.")).to_be_visible()
    assert project.labels() == {path: ["sea", "sky"]}


def test_renewing_the_link_shuts_open_pages_and_a_guest_comes_back_under_their_name(shared_app, new_page):
    server, project = shared_app
    page = new_page()
    join(page, server, "first")
    page.get_by_role("link", name="Team").click()
    page.get_by_role("link", name="Change your name").click()
    page.get_by_label("Your name").fill("second")
    page.keyboard.press("Enter")
    expect(page.get_by_text("You are labelling as second")).to_be_visible()
    expect(page.get_by_text("secret=")).to_have_count(0)
    page.evaluate("window.stream = new WebSocket(`ws://${location.host}/_stcore/stream`)")
    page.wait_for_function("stream.readyState === WebSocket.OPEN")
    page.route("**/_stcore/health", lambda route: route.abort())  # so that only the server can close the socket

    owner = Labeller(new_page(), server.links["address"]).page  # past the first run, which would cover the links
    owner.get_by_role("link", name="Team").click()
    link = owner.locator("pre code")
    expect(link).to_have_text(server.links["share"])
    owner.get_by_role("button", name="Renew the link").click()
    owner.get_by_role("button", name="Renew it").click()
    expect(link).not_to_have_text(server.links["share"])
    page.wait_for_function("stream.readyState === WebSocket.CLOSED")
    page.unroute("**/_stcore/health")
    expect(page.get_by_role("heading", name="This link was renewed")).to_be_visible()
    assert page.request.post(server.url + "annotator/search", data={}).status == 403
    assert page.goto(server.links["share"]).status == 403
    assert link.inner_text().endswith(Access.kept_in(project.directory).guest)

    page.goto(link.inner_text())
    expect(page.get_by_label("Your name")).to_have_value("second")
    page.keyboard.press("Enter")
    expect(page.locator("#photo img")).to_be_visible()
    assert owner.reload().ok


def test_eight_browsers_at_once_lose_and_double_nothing(shared_app, new_page):
    server, project = shared_app
    people = {f"guest {number}": join(new_page(), server, f"guest {number}") for number in range(8)}
    said = []
    for turn in range(8):
        for name, person in people.items():
            person.add(f"{name} turn {turn}")
            said.append((person.photo(), name, f"{name} turn {turn}"))
        for person in people.values():
            person.press("Enter")
        for person, (path, *_) in zip(people.values(), said[-8:], strict=True):
            person.photo(after=path)
    eventually(lambda: len(project.history.ledger().entries) >= 64)
    entries = {project.catalogue.path(entry.photo): entry for entry in project.history.ledger().entries}
    assert len(project.history.ledger().entries) == len(entries) == 64
    assert all(entries[path].who == name and keyword in entries[path].keywords for path, name, keyword in said)
