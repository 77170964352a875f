"""A stock Firefox, driven by Mozilla's Marionette. Playwright needs a patched build."""

import contextlib

from marionette_driver.marionette import Marionette

from tests.support.driving import eventually, free_port
from tests.support.hub import dead_address

_QUIET = {
    "app.normandy.enabled": False,
    "browser.region.update.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "extensions.systemAddon.update.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.trr.mode": 5,
    "toolkit.telemetry.enabled": False,
}
_READ = """
    const [selector, property] = arguments;
    const roots = [...document.querySelectorAll("*")].map((element) => element.shadowRoot).filter(Boolean);
    const found = roots.flatMap((root) => [...root.querySelectorAll(selector)]);
    return found.filter((element) => element.checkVisibility()).map((element) => element[property]);
"""


class Firefox:
    def __init__(self, marionette):
        self.marionette = marionette

    def read(self, selector, property="textContent"):
        """A property of each visible element that fits, inside our components."""
        return self.marionette.execute_script(_READ, [selector, property])

    def wait_for(self, selector, text):
        eventually(lambda: any(text in each for each in self.read(selector)), 60)

    def press(self, keys, holding=None):
        sequence = self.marionette.actions.sequence("key", "keyboard")
        if holding:
            sequence.key_down(holding).send_keys(keys).key_up(holding).perform()
        else:
            sequence.send_keys(keys).perform()


@contextlib.contextmanager
def launch_firefox(program, folder):
    """Firefox with its profile and log in a folder. Whatever it still wants from other machines ends at a dead port."""
    with dead_address() as nowhere:
        host, port = nowhere.split(":")
        proxy = {"type": 1, "failover_direct": False, "allow_bypass": False}
        proxy |= {"http": host, "http_port": int(port), "ssl": host, "ssl_port": int(port)}
        preferences = _QUIET | {f"network.proxy.{name}": value for name, value in proxy.items()}
        marionette = Marionette(
            bin=program,
            port=free_port(),
            headless=True,
            prefs=preferences,
            workspace=str(folder),
            gecko_log=str(folder / "firefox.log"),
        )
        try:
            marionette.start_session()
            marionette.set_window_rect(width=1366, height=860)
            yield Firefox(marionette)
        finally:
            marionette.cleanup()
