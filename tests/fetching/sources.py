"""A local server that stands in for all three sources, and what it can offer."""

import hashlib
import io
import tarfile
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler

import zstandard

from compositionality.resources import catalogue, corpora

BODY = bytes(range(256)) * 1024
BROWN = {"ca01": b"red/jj tape/nn", "ca02": b"red/jj car/nn"}
ABC = {"rural.txt": b"Rain at last"}


def sha256(data):
    return hashlib.sha256(data).hexdigest()


class Handler(BaseHTTPRequestHandler):
    """Serves `server.files`, after meeting one request with each of `server.faults`.

    A HEAD request is refused as too frequent once for each of `server.pauses`.
    """

    def do_HEAD(self):
        self.server.questions.append(self.path)
        if self.server.pauses:
            self.send_response(429)
            self.send_header("Retry-After", self.server.pauses.pop(0))
            self.end_headers()
            return
        body = self.server.files.get(self.path)
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Length", str(len(body or b"")))
        self.send_header("ETag", f'"{sha256(body or b"")}"')
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        fault = self.server.faults.pop(0) if self.server.faults else None
        body = self.server.files.get(self.path)
        if fault == "silent":
            self.rfile.read(1)
            return
        if fault == "hang up":
            return
        if isinstance(fault, dict):
            self.send_response(429)
            self.send_header("Retry-After", fault["Retry-After"])
            self.end_headers()
            return
        if body is None or fault == "busy":
            self.send_error(503 if fault else 404)
            return
        tag = f'"{sha256(body)}"'
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        if fault == "no ranges" or self.headers.get("If-Range", tag) != tag:
            start = 0
        if start >= len(body):
            self.send_error(416)
            return
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body) - start))
        self.send_header("ETag", tag)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.end_headers()
        self.wfile.write(body[start : len(body) // 2 if fault in ("cut", "stall") else None])
        if fault == "stall":
            self.rfile.read(1)

    def log_message(self, *_):
        pass


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name[0] != ".")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def under(prefix, files):
    return {f"{prefix}/{name}": data for name, data in files.items()}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files, mode):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def offer_from_nltk(server, attribute="sha256_checksum", algorithm="sha256"):
    packages = ""
    for name, files in (("abc", ABC), ("brown", BROWN | {"README": b"Not text"})):
        data = server.files[f"/{name}.zip"] = zipped(under(name, files))
        url = f"{server.url}/{name}.zip"
        checksum = hashlib.new(algorithm, data).hexdigest()
        packages += f'<package id="{name}" url="{url}" {attribute}="{checksum}"/>'
    server.files["/index.xml"] = f"<nltk_data><packages>{packages}</packages></nltk_data>".encode()


def offer_from_conda(server, monkeypatch):
    files = under("brown_tei", BROWN) | under("brown", dict(reversed(BROWN.items())))
    data = tarred(under("lib/nltk_data/corpora", files | under("abc", ABC)), "w:bz2")
    server.files["/channel/noarch/data.tar.bz2"] = data
    monkeypatch.setattr(
        corpora, "NLTK_DATA", catalogue.Package("noarch/data.tar.bz2", sha256(data))
    )


def offer_parser(server, files):
    inner = tarred(under("site-packages/own_parser/own_parser-3.8.0", files), "w")
    data = zipped({"pkg-parser.tar.zst": zstandard.compress(inner)})
    server.files["/channel/noarch/parser.conda"] = data
    package = catalogue.Package("noarch/parser.conda", sha256(data))
    wheel = server.files["/parser.whl"] = zipped(under("own_parser/own_parser-3.8.0", files))
    return replace(
        catalogue.PARSER,
        module="own_parser",
        package=package,
        url=f"{server.url}/parser.whl",
        sha256=sha256(wheel),
    )
