"""The page in real browsers, served from this process on the loopback address."""

import json
import os
import queue
import re
import shutil
import signal
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from support import drawn

from replication.report.pages import page

# Chromium's sandbox does not start as root, nor on GitHub's runners.
UNSANDBOXED = os.environ.get("CI") or (hasattr(os, "geteuid") and os.geteuid() == 0)
CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *["--no-sandbox"] * bool(UNSANDBOXED),
]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.aboutwelcome.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}


def installed(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"no {names[0]}")


def chromium(profile):
    program = installed("chromium", "chromium-browser")
    return [program, *CHROMIUM_FLAGS, f"--user-data-dir={profile}"]


def firefox(profile):
    lines = [
        f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in FIREFOX_PREFERENCES.items()
    ]
    (profile / "user.js").write_text("\n".join(lines))
    return [installed("firefox-esr", "firefox"), "--headless", "--no-remote", "--profile", profile]


class Handler(SimpleHTTPRequestHandler):
    def do_POST(self):
        self.server.posted.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.posted = queue.Queue()
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    odd = drawn.report_naming("<script>" + "unbroken" * 20)
    whole = drawn.whole(exhibits=odd.exhibits, departures=odd.departures)
    html = page(whole.model_copy(update={"claims": whole.claims + odd.claims}))
    (folder / "report.html").write_text(html, encoding="utf-8")
    shutil.copy(Path(__file__).with_name("links.html"), folder)
    return folder


@pytest.mark.parametrize("browser", [chromium, firefox])
def test_every_link_shows_its_target_on_a_phone_and_a_desktop(browser, site, tmp_path):
    command = browser(tmp_path)
    with served(site) as server:
        address = f"http://127.0.0.1:{server.server_port}/links.html"
        process = subprocess.Popen([*command, address], start_new_session=True)
        try:
            seen = server.posted.get(timeout=120)
        finally:
            os.killpg(process.pid, signal.SIGKILL)  # with the helpers that it started
            process.wait()
    html = (site / "report.html").read_text("utf-8")
    counts = {"followed": len(set(re.findall('href="#.*?"', html))), "decoded": html.count("<img ")}
    right = dict.fromkeys(("opened", "reloaded", "explained", "oneScale", "wholeMenu"), True)
    right |= {"lost": [], "overflow": 0}
    assert seen == [right | counts] * 2
