"""A loopback server with CC-100's and Leipzig's formats, and the faults of real servers.

with Server(cc100_files(texts) | leipzig_files(texts)) as server:
    server.busy = 2
    Sources(cc100_url=server.url, leipzig_url=server.url, backoff_seconds=0)
"""

import gzip
import io
import lzma
import math
import re
import socket
import tarfile
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from replication._storage import SAMPLE
from replication.corpus.sources import SOURCES

ALWAYS = math.inf
SERVER_DATE = "Mon, 02 Mar 2020 10:00:00 GMT"  # the clock of a busy server


def sample_texts():
    """The bundled sample's sentences by language."""
    return {
        path.stem: path.read_text(encoding="utf-8").splitlines()
        for path in sorted(SAMPLE.glob("*.txt"))
    }


def cc100_files(texts):
    """`<language>.txt.xz`: a paragraph a line, and an empty line after each document of three."""
    return {
        f"{language}.txt.xz": lzma.compress(
            "".join(
                line + ("\n\n" if number % 3 == 0 else "\n") for number, line in enumerate(lines, 1)
            ).encode(),
            preset=0,
        )
        for language, lines in texts.items()
    }


def leipzig_files(texts):
    """The paper's archives, three a language, with the language's sentences dealt among them."""
    files = {}
    for language, sentences in texts.items():
        names = SOURCES["leipzig"].paths(language)
        for at, name in enumerate(names):
            files[name] = leipzig_archive(name, sentences[at :: len(names)])
    return files


def leipzig_archive(name, sentences):
    """Numbered, sorted, unquoted rows, in a member that comes after others."""
    stem = name.removesuffix(".tar.gz")
    rows = "".join(f"{number}\t{text}\n" for number, text in enumerate(sorted(sentences), 1))
    members = {"words": "1\tred\t7\n", "inv_so": "1\t1\n", "sentences": rows, "sources": "1\t-\n"}
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for kind, text in members.items():
            member = tarfile.TarInfo(f"{stem}/{stem}-{kind}.txt")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return gzip.compress(buffer.getvalue(), mtime=0)


@contextmanager
def closed_port():
    """The address of a loopback port that is held but not listened on: no network."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


class Server:
    """Serves `files` by name. Every fault is an attribute, and may be changed while it runs.

    busy          how many of the next requests get `status`, or ALWAYS
    retry_after   the Retry-After header of those answers
    drops         how many of the next connections close with no answer, or ALWAYS
    cut_after     each connection closes after this many bytes of its body
    cut_at        no byte of a file is sent from this offset on
    ignore_range  answer 200 with the whole file, whatever was asked
    hide_length   send neither the file's length nor the body's

    `requests` lists the (name, Range header) of every request so far, and `query` is the last
    one's. The server also acts as an HTTP proxy, by answering for any address with its own files.
    """

    def __init__(
        self,
        files,
        *,
        busy=0,
        status=503,
        retry_after=None,
        drops=0,
        cut_after=None,
        cut_at=None,
        ignore_range=False,
        hide_length=False,
    ):
        self.files, self.requests = dict(files), []
        self.busy, self.drops, self.cut_after, self.cut_at = busy, drops, cut_after, cut_at
        self.status, self.retry_after = status, retry_after
        self.ignore_range, self.hide_length = ignore_range, hide_length

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        self._thread = threading.Thread(target=self._http.serve_forever, args=(0.01,))
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
        self._thread.join()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        owner, (path, _, self.server.owner.query) = self.server.owner, self.path.partition("?")
        known = [name for name in owner.files if path.endswith(f"/{name}")]
        name = known[0] if known else path.rpartition("/")[2]
        owner.requests.append((name, self.headers["Range"]))
        with suppress(ConnectionError):  # a client that has read enough hangs up
            if owner.drops > 0:
                owner.drops -= 1
            elif owner.busy > 0:
                owner.busy -= 1
                self._refuse(owner.retry_after)
            elif name not in owner.files:
                self.send_error(404)
            else:
                self._send(owner, owner.files[name])

    def _refuse(self, retry_after):
        self.send_response_only(self.server.owner.status)
        self.send_header("Date", SERVER_DATE)
        if retry_after is not None:
            self.send_header("Retry-After", retry_after)
        self.end_headers()

    def _send(self, owner, content):
        asked = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers["Range"] or "")
        start, end = 0, len(content)
        if asked and not owner.ignore_range:
            start, end = int(asked[1]), min(end, int(asked[2] or end) + 1)
            if start >= end:
                self.send_error(416)
                return
            self.send_response(206)
            size = "*" if owner.hide_length else len(content)
            self.send_header("Content-Range", f"bytes {start}-{end - 1}/{size}")
        else:
            self.send_response(200)
        if not owner.hide_length:
            self.send_header("Content-Length", str(end - start))
        self.end_headers()
        self.wfile.write(content[: owner.cut_at][start:end][: owner.cut_after])

    def log_message(self, *_):
        pass
