"""The language server, over its pipes and in a real Neovim."""

import json
import os
import queue
import re
import subprocess
import sys
import threading
import tomllib
from pathlib import Path

import pytest

from compositionality.checking import Checker
from compositionality.checking.marking import Marker
from compositionality.resources import cache_dir

ROOT = Path(__file__).parents[2]
POTATO = "My brother is a couch potato."
CAKE = "The upgrade is a piece of cake."
PATIENCE = 120


def environment():
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return os.environ | {"PYTHONPATH": str(ROOT), "PATH": path}


class Editor:
    def __init__(self, process, file):
        self.process, self.document, self.version = process, {"uri": file.as_uri()}, 0
        self.messages = queue.Queue()
        self.reader = threading.Thread(target=self.read)
        self.reader.start()

    def read(self):
        while header := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            self.messages.put(json.loads(self.process.stdout.read(int(header.split()[1]))))

    def send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait(self, is_wanted):
        while not is_wanted(message := self.messages.get(timeout=PATIENCE)):
            pass
        return message

    def ask(self, method, **params):
        self.send(method, params, id=method)
        return self.wait(lambda message: message.get("id") == method)["result"]

    def diagnostics(self):
        published = self.wait(
            lambda message: (
                message.get("method") == "textDocument/publishDiagnostics"
                and message["params"].get("version", self.version) == self.version
            )
        )
        return published["params"]["diagnostics"]

    def type(self, text):
        self.version += 1
        document = self.document | {"version": self.version}
        changes = {"textDocument": document, "contentChanges": [{"text": text}]}
        self.send("textDocument/didChange", changes)


@pytest.fixture
def editor(write):
    command = [sys.executable, "-X", "importtime", "-m", "app", "lsp"]
    project = write({})
    with (
        open(project.parent / "log", "w") as log,
        subprocess.Popen(
            command, env=environment(), stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log
        ) as process,
    ):
        editor = Editor(process, project / "my notes.md")
        try:
            yield editor
        finally:
            process.kill()
            editor.reader.join()


@pytest.mark.parametrize(("encoding", "start"), [("utf-8", 23), ("utf-16", 20), ("utf-32", 19)])
def test_a_session(editor, write, encoding, start):
    project = write({"compositionality.toml": '# Ours\naccept = [\n  "red tape",  # legal\n]\n'})
    general = {"positionEncodings": [encoding]}
    started = editor.ask("initialize", capabilities={"general": general}, processId=None)
    assert started["capabilities"]["positionEncoding"] == encoding
    editor.send("initialized", {})
    opened = {"languageId": "markdown", "version": 0, "text": f"A\u2028b.\r\n\r\n😀é {POTATO}"}
    editor.send("textDocument/didOpen", {"textDocument": editor.document | opened})
    (found,) = editor.diagnostics()
    ends = [{"line": 2, "character": at} for at in (start, start + 12)]
    assert (found["range"], found["severity"]) == ({"start": ends[0], "end": ends[1]}, 1)
    hover = editor.ask("textDocument/hover", textDocument=editor.document, position=ends[0])
    assert re.search(r"(?s)couch potato.*television", hover["contents"]["value"])
    asked = {"textDocument": editor.document, "context": {"diagnostics": []}}
    reword, accept, ignore = editor.ask("textDocument/codeAction", range=found["range"], **asked)
    ((edit,),) = reword["edit"]["changes"].values()
    assert edit == {"range": found["range"], "newText": "lazy person"}
    ((edit,),) = ignore["edit"]["changes"].values()
    assert edit["range"]["start"] == {"line": 2, "character": start + 13}
    if encoding != "utf-16":
        return

    for length in range(1, len(CAKE) + 1):
        editor.type(f"{POTATO}\n\n{CAKE[:length]}")
    assert [each["range"]["start"]["line"] for each in editor.diagnostics()] == [0, 2]
    cake = {"line": 2, "character": 20}
    hover = editor.ask("textDocument/hover", textDocument=editor.document, position=cake)
    assert re.search(r"(?m)^> .*piece of cake", hover["contents"]["value"])
    command = {name: accept["command"][name] for name in ("command", "arguments")}
    editor.send("workspace/executeCommand", command, id=1)
    assert [each["range"]["start"]["line"] for each in editor.diagnostics()] == [2]
    settings = (project / "compositionality.toml").read_text()
    assert tomllib.loads(settings) == {"accept": ["red tape", "couch potato"]}
    assert re.findall(r"# \w+", settings) == ["# Ours", "# legal"]

    def after(settings):
        write({"new": settings})
        (project / "new").replace(project / "compositionality.toml")
        while len(shown := editor.diagnostics()) == 1 and "piece of cake" in shown[0]["message"]:
            pass
        return shown

    assert "not valid TOML" in after("accept = [")[0]["message"]
    assert [each["severity"] for each in after('severity.kinds.idiom = "warning"')] == [2, 2]
    editor.send("textDocument/didClose", {"textDocument": editor.document})
    assert editor.diagnostics() == []
    editor.ask("shutdown")
    editor.send("exit", None)
    assert editor.process.wait(PATIENCE) == 0
    log = (project.parent / "log").read_text()
    imported = set(re.findall(r"\| +([\w.]+)$", log, re.MULTILINE))
    assert "pygls" in imported
    assert imported.isdisjoint({"numba", "scipy", "pyarrow", "jnius", "fastapi"})
    assert "Traceback" not in log


def test_a_cell_of_a_notebook_is_read_as_markdown(editor, write):
    editor.ask("initialize", capabilities={}, processId=None)
    editor.send("initialized", {})
    uri = (write({}) / "a.ipynb").as_uri().replace("file://", "vscode-notebook-cell:") + "#W0"
    cell = {"uri": uri, "languageId": "markdown", "version": 0, "text": CAKE}
    editor.send("textDocument/didOpen", {"textDocument": cell})
    (found,) = editor.diagnostics()
    assert found["range"]["start"] == {"line": 0, "character": CAKE.index("piece")}


NEOVIM = """
local function shown(count)
  assert(vim.wait(%d, function() return #vim.diagnostic.get(0) == count end), "no diagnostics")
  return vim.diagnostic.get(0)
end
vim.cmd("edit a.md")
local found = shown(1)[1]
vim.fn.writefile({ found.lnum, found.col, found.end_col, found.message }, "shown")
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.ui.select = function(items, _, choose) choose(items[1]) end
vim.lsp.buf.code_action()
shown(0)
vim.cmd("write")
"""


def test_neovim_shows_a_diagnostic_and_applies_its_action(write, tmp_path):
    set_up = re.findall(r"(?ms)^```lua\n(.*?)^```", (ROOT / "docs/editors.md").read_text("utf-8"))
    opening = "😀😀 é The upgrade is a "
    project = write({"a.md": f"# Setup\n\n😀😀 é {CAKE}\n"})
    write({"init.lua": set_up[0], "steps.lua": NEOVIM % (PATIENCE * 1000)})
    # Neovim's own folders, and not the cache that has the models.
    home = {f"XDG_{each}_HOME": str(tmp_path / "nvim") for each in ("CONFIG", "DATA", "STATE")}
    home |= {"XDG_CACHE_HOME": str(tmp_path / "nvim"), "COMPOSITIONALITY_CACHE": str(cache_dir())}
    steps = ["-c", "luafile steps.lua", "-c", "qa!"]
    ran = subprocess.run(
        ["nvim", "--headless", "-n", "-i", "NONE", "-u", "init.lua", *steps],
        env=environment() | home,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=3 * PATIENCE,
    )
    assert "Error" not in ran.stderr
    *place, message = (project / "shown").read_text().splitlines()
    start = len(opening.encode())
    assert list(map(int, place)) == [2, start, start + len("piece of cake")]
    assert message.startswith('"piece of cake" is an idiom')
    assert (project / "a.md").read_text(
        "utf-8"
    ) == "# Setup\n\n😀😀 é The upgrade is an easy task.\n"


def test_only_the_edited_passage_is_judged_and_nothing_is_stored(write, monkeypatch, tmp_path):
    marked, mark, checker = [], Marker.mark, Checker()
    monkeypatch.setattr(Marker, "mark", lambda self, new: marked.extend(new) or mark(self, new))
    for last in ("One.", "Two."):
        assert len(checker.check_text(f"{POTATO}\n\n{last}", "a.md").findings) == 1
    assert marked == [POTATO, "One.", "Two."]
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("a.md", "One.\n{}[ <!-- ! -->]  \nTwo."),
        ("a.md", "| A |\n|---|\n| {}[ <!-- ! -->] |\n"),
        ("a.mdx", "{}[ {{/* ! */}}]\n"),
        ("a.rst", "Title\n=====\n\n[.. !\n\n]One.\n{}\n"),
        ("a.adoc", "= Title\n\n[// !\n]{}\n"),
        ("a.tex", "{}[ % !]\nTwo."),
        ("a.html", "<p>{}</p>[ <!-- ! -->]\n"),
        ("a.yml", "a:\r\n[  # !\r\n]  b: |\r\n    {}\r\n"),
        ("a.po", '#: a.c:1\n[# !\n]msgctxt "k"\nmsgid ""\n"{}"\nmsgstr ""\n'),
        ("a.properties", "[# !\n]a = {}\n"),
        ("a.ftl", "[# !\n]a =\n    {}\n"),
        ("a.strings", '"a" = "{}";[ // !]\n'),
        ("a.vtt", "WEBVTT\n\n[NOTE !\n\n]00:01.000 --> 00:02.000\n{}\n"),
        ("a.resx", '<root><data name="a"><value>{}</value></data></root>[ <!-- ! -->]'),
        ("a.csv", "key,en\na,{}\n"),
        ("a.jsonc", '{{"a": "{}"}}[ // !]\n'),
        ("a.json", '{{"a": "{}"}}\n'),
    ],
    ids=lambda value: value if value.startswith("a.") else "",
)
def test_a_line_is_ignored_in_its_formats_comment(write, name, frame):
    before, comment, after = re.fullmatch(
        r"(?s)([^[]*)(?:\[(.*)\])?(.*)", frame.format(POTATO)
    ).groups()
    checker, text = Checker(), before + after
    (finding,) = checker.check_text(text, name).findings
    edit = checker.ignoring(finding, text)
    if comment is None:
        assert edit is None
        return
    comment = re.sub("(?<!<)!", "compositionality: ignore", comment)
    lines = before.split("\n")
    assert (edit.line, edit.column, edit.text) == (len(lines), len(lines[-1]) + 1, comment)
    assert checker.check_text(before + comment + after, name).silenced == 1


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("compositionality.toml", None),
        (".compositionality.toml", 'accept = "red tape"\r\n'),
        ("compositionality.toml", '[severity]\nclear = "off"  # ours\n'),
        ("pyproject.toml", '[tool.compositionality.formats]\n"*.a" = "text"\n[tool.x]\na = 1\n'),
        ("pyproject.toml", "[tool.compositionality]\n[x]\n[tool.compositionality.severity]\n"),
    ],
    ids=range(5),
)
def test_a_phrase_is_accepted_in_the_nearest_settings(write, name, content):
    project, checker = write({name: content} if content else {}), Checker()
    assert checker.check_text(POTATO, "docs/a.md").findings
    assert checker.accept("couch potato", "docs/a.md") == project / name
    assert not checker.check_text(POTATO, "docs/a.md").findings
