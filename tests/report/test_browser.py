import json
import os
import shutil
import subprocess

import pytest
from support import drawn

from replication.report.html import page

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--allow-file-access-from-files",
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]
# A frame, because a headless window cannot be as narrow as a phone and the page allows no script.
PHONE = """<!doctype html><html><body><pre></pre>
<script>
function measure(inner) {
  inner.querySelectorAll("details").forEach(each => each.open = true);
  const root = inner.documentElement;
  document.querySelector("pre").textContent = JSON.stringify({
    overflow: root.scrollWidth - root.clientWidth,
    decoded: [...inner.images].filter(image => image.naturalWidth > 0).length,
  });
}
</script>
<iframe src="report.html" width="390" height="800" onload="measure(this.contentDocument)"></iframe>
</body></html>"""


@pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
def test_on_a_phone_nothing_scrolls_sideways_and_every_image_decodes(tmp_path):
    report = drawn.report_naming("<script>" + "unbroken" * 20)
    exhibits = drawn.exhibits(rdms=report.exhibits.rdms)
    html = page(report.model_copy(update={"exhibits": exhibits}))
    (tmp_path / "report.html").write_text(html, encoding="utf-8")
    (tmp_path / "phone.html").write_text(PHONE, encoding="utf-8")
    profile, address = f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "phone.html").as_uri()
    dom = subprocess.check_output([CHROMIUM, *FLAGS, profile, "--dump-dom", address], timeout=300)
    measured = json.loads(drawn.parse(dom.decode()).find(".//pre").text)
    assert measured == {"overflow": 0, "decoded": html.count("<img ")}
