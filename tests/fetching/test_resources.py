"""Resources, fetched from a local server that stands in for all three sources."""

import os
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import huggingface_hub.constants as hub
import nltk.data
import psutil
import pytest
from fetching.sources import (
    ABC,
    BODY,
    BROWN,
    contents,
    offer_from_conda,
    offer_from_nltk,
    offer_parser,
    sha256,
    under,
    write,
    zipped,
)

from compositionality import __version__, resources
from compositionality.dictionaries import wiktextract
from compositionality.errors import ResourceError
from compositionality.resources import catalogue, parser, transfer
from compositionality.resources import hub as models


@pytest.fixture(autouse=True)
def empty_cache(server, monkeypatch):
    monkeypatch.setenv("COMPOSITIONALITY_CACHE", str(server.cache))


@pytest.mark.parametrize(
    ("faults", "ranges"),
    [
        ([], [None]),
        (["busy"], [None, None]),
        (["cut"], [None, "bytes=131072-"]),
        (["stall"], [None, "bytes=131072-"]),
        (["cut", "no ranges"], [None, "bytes=131072-"]),
        (["cut", "hang up"], [None, "bytes=131072-", "bytes=131072-"]),
    ],
)
def test_download_survives(server, tmp_path, faults, ranges):
    server.files["/file"], server.faults = BODY, list(faults)
    resources.download(f"{server.url}/file", tmp_path / "out/file", timeout=1)
    assert contents(tmp_path / "out") == {"file": BODY}
    assert [headers["Range"] for _, headers in server.requests] == ranges
    assert server.requests[0][1]["User-Agent"].startswith(f"compositionality/{__version__}")


@pytest.mark.parametrize("later", [BODY, BODY[::-1], b"short"], ids=["same", "other", "shorter"])
@pytest.mark.parametrize("checked", [False, True])
def test_a_later_call_never_splices_two_versions(server, tmp_path, later, checked):
    server.files["/file"], server.faults = BODY, ["cut"]
    with pytest.raises(ResourceError, match="again to resume"):
        resources.download(f"{server.url}/file", tmp_path / "file", attempts=1)
    assert not (tmp_path / "file").exists()
    server.files["/file"] = later
    checksum = sha256(later) if checked else None
    resources.download(f"{server.url}/file", tmp_path / "file", sha256=checksum)
    assert (tmp_path / "file").read_bytes() == later
    assert server.requests[1][1]["Range"] == "bytes=131072-"


@pytest.mark.parametrize(
    ("path", "faults", "cause"),
    [("/file", [], "checksum"), ("/absent", [], "404"), ("/file", ["silent"], "timed out")],
)
def test_download_names_the_cause_and_keeps_nothing(server, tmp_path, path, faults, cause):
    server.files["/file"], server.faults = BODY, list(faults)
    url = server.url.replace("//", "//user:secret@") + path
    with pytest.raises(ResourceError, match=cause) as caught:
        resources.download(url, tmp_path / "out/file", sha256=sha256(b"other"), timeout=1)
    assert "secret" not in str(caught.value)
    assert not (tmp_path / "out/file").exists()
    assert len(server.requests) == 1


def test_a_busy_server_gets_the_pause_that_it_asks_for(server, tmp_path, monkeypatch, capsys):
    pauses = []
    monkeypatch.setattr(transfer.time, "sleep", pauses.append)
    server.files["/file"], server.faults = BODY, [{"Retry-After": "10"}, {"Retry-After": "soon"}]
    monkeypatch.setenv("COMPOSITIONALITY_CONTACT", " me@example.org ")
    path = resources.download(f"{server.url}/file", tmp_path / "file")
    assert path.read_bytes() == BODY
    assert pauses == [10, 0.5]
    assert "in 10 s: the server answered 429" in capsys.readouterr().err
    assert server.requests[0][1]["User-Agent"].endswith("; me@example.org)")

    server.faults = [{"Retry-After": "3600"}]
    with pytest.raises(ResourceError, match=r"429.*3,600 seconds"):
        resources.download(f"{server.url}/file", tmp_path / "other")


def test_a_mirror_with_only_md5_sums_is_used_and_checked(server, small_starter):
    offer_from_nltk(server, "checksum", "md5")
    sound = server.files["/brown.zip"]
    server.files["/brown.zip"] = zipped(under("brown", BROWN))
    with pytest.raises(ResourceError, match=r"brown\.zip: its checksum is wrong"):
        resources.starter_dir()
    server.files["/brown.zip"] = sound
    assert contents(resources.starter_dir()).keys() == {"abc.zip", "brown.zip"}


def test_every_source_gives_the_same_starter_files(server, small_starter, tmp_path, monkeypatch):
    def fetch():
        shutil.rmtree(server.cache, ignore_errors=True)
        server.requests.clear()
        resources.starter_dir()
        return contents(server.cache), [path for path, _ in server.requests]

    offer_from_conda(server, monkeypatch)
    files, requests = fetch()
    assert requests == ["/index.xml", "/channel/noarch/data.tar.bz2"]
    assert files.keys() == {"corpora/abc.zip", "corpora/brown.zip"}
    with zipfile.ZipFile(resources.starter_dir() / "brown.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == BROWN

    offer_from_nltk(server)
    assert fetch() == (files, ["/index.xml", "/abc.zip", "/brown.zip"])

    local = tmp_path / "nltk_data/corpora"
    write(local, {"abc.zip": zipped(under("abc", ABC)), "brown/ca01": BROWN["ca01"]})
    assert fetch() == (files, ["/index.xml", "/brown.zip"])
    write(local / "brown", BROWN)
    assert fetch() == (files, [])


@pytest.mark.parametrize("index", [b"<html>Sign in<br></html>", b"<nltk_data/>"])
def test_a_useless_nltk_index_leads_to_conda(server, small_starter, monkeypatch, index):
    offer_from_conda(server, monkeypatch)
    server.files["/index.xml"] = index
    assert contents(resources.starter_dir()).keys() == {"abc.zip", "brown.zip"}


def test_simultaneous_first_uses_fetch_once(server, small_starter, monkeypatch):
    monkeypatch.setenv("COMPOSITIONALITY_NLTK_INDEX", "off")
    offer_from_conda(server, monkeypatch)

    def archives(_):
        # Another thread may still be clearing its scratch folder, so only the archives are read.
        folder = resources.starter_dir()
        return {name: (folder / name).read_bytes() for name in ("abc.zip", "brown.zip")}

    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(archives, range(8)))
    assert found == [contents(resources.starter_dir())] * 8
    assert len(server.requests) == 1


@pytest.mark.parametrize("layout", ["zip", "hard links"])
def test_wordnet_on_the_data_path_becomes_a_copy_that_nltk_reads(server, wordnet, tmp_path, layout):
    local = tmp_path / "nltk_data/corpora"
    if layout == "zip":
        write(local, {"wordnet.zip": zipped(under("wordnet", contents(wordnet)))})
    else:
        shutil.copytree(wordnet, tmp_path / "package")
        shutil.copytree(tmp_path / "package", local / "wordnet", copy_function=os.link)
    umask = os.umask(0o002)
    try:
        folder = resources.wordnet_dir()
    finally:
        os.umask(umask)
    assert {(path.stat().st_nlink, path.stat().st_mode) for path in folder.iterdir()} == {
        (1, 0o100644)
    }
    nltk.data.path[:] = [str(folder.parent.parent)]
    assert b"\nred_tape n " in nltk.data.load("corpora/wordnet/index.noun", "raw", cache=False)
    assert not server.requests


def test_damaged_wordnet_is_unpacked_again(server, offline, wordnet, tmp_path):
    shutil.copytree(wordnet, tmp_path / "nltk_data/corpora/wordnet")
    folder = resources.wordnet_dir()
    shutil.rmtree(tmp_path / "nltk_data")
    (folder / "data.verb").unlink()
    assert (resources.wordnet_dir() / "data.verb").exists()
    (folder / "data.verb").write_bytes(bytes(28))
    assert b"red_tape" in (resources.wordnet_dir() / "data.verb").read_bytes()
    os.link(folder / "lexnames", tmp_path / "link")
    assert (resources.wordnet_dir() / "lexnames").stat().st_nlink == 1


@pytest.mark.parametrize("local", ["nothing", "cut zip", "another version"])
def test_no_wordnet_and_no_network_gives_the_remedy(server, offline, wordnet, tmp_path, local):
    other = {f"wordnet/{path.name}": b"WordNet 3.1 " for path in wordnet.iterdir()}
    files = {"nothing": {}, "cut zip": {"wordnet.zip": zipped(other)[:99]}}.get(local, other)
    write(tmp_path / "nltk_data/corpora", files)
    with pytest.raises(ResourceError, match=r"nltk\.downloader -d DIR wordnet.*NLTK_DATA"):
        resources.wordnet_dir()


def test_a_cache_that_cannot_be_written_names_the_variable(server, tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(ResourceError, match="COMPOSITIONALITY_CACHE"):
        resources.wordnet_dir()


def test_encoder_is_downloaded_once(server, small_encoder):
    assert contents(resources.encoder_dir()) == contents(resources.encoder_dir()) == small_encoder
    fetched = [headers for path, headers in server.requests if "/resolve/" in path]
    assert [headers["Authorization"] for headers in fetched] == ["Bearer token-of-this-test"] * 2


def test_an_encoder_with_other_bytes_is_refused(server, small_encoder):
    server.files[f"/some/model/resolve/{'a' * 40}/onnx/model.onnx"] = b"other"
    with pytest.raises(ResourceError, match="checksum is wrong"):
        resources.encoder_dir()
    assert not models.model_status(models.ENCODER).ready


def test_a_model_that_is_turned_off_is_not_wanted(server, monkeypatch):
    monkeypatch.setenv("COMPOSITIONALITY_USE_ENCODER", "off")
    assert list(resources.wanted_models()) == ["encoder"]
    with pytest.raises(ResourceError, match="turned off"):
        resources.use_encoder_dir()


def test_a_busy_hub_is_asked_again(server, small_encoder, monkeypatch):
    pauses = []
    monkeypatch.setattr(transfer.time, "sleep", pauses.append)
    server.pauses = ["7"] + ["0"] * 99
    with pytest.raises(ResourceError, match=r"(?s)`off`.*answered 429"):
        resources.encoder_dir()
    assert pauses == [7, 0.5, 2, 4.5, 8]
    server.pauses, server.faults = ["1"], ["busy"]
    assert contents(resources.encoder_dir()) == small_encoder


def test_the_hub_is_told_nothing_of_the_host_whose_settings_stay(
    server, small_encoder, monkeypatch
):
    monkeypatch.setattr(hub, "HF_HUB_DISABLE_TELEMETRY", False)
    monkeypatch.setattr(hub, "HF_HUB_DISABLE_XET", False)
    monkeypatch.setattr("huggingface_hub.utils._headers.is_torch_available", lambda: True)
    resources.encoder_dir()
    assert ["/resolve/" in path for path, _ in server.requests] == [True, True]
    assert not any("torch" in headers["User-Agent"] for _, headers in server.requests)
    assert (hub.HF_HUB_DISABLE_TELEMETRY, hub.HF_HUB_DISABLE_XET) == (False, False)


def test_a_damaged_model_is_reported_and_only_that_file_is_fetched_again(server, small_encoder):
    folder = resources.encoder_dir()
    (folder / "model.onnx").write_bytes(b"wei\0\0ts")
    status = models.model_status(models.ENCODER)
    assert (status.ready, "damaged" in status.detail) == (False, True)
    server.requests.clear()
    assert contents(models.model_dir(models.ENCODER, verify=True)) == small_encoder
    assert len(server.requests) == 1


def test_models_are_open_to_other_users_whatever_the_umask(server, small_encoder):
    umask = os.umask(0o077)
    try:
        folder = resources.encoder_dir()
    finally:
        os.umask(umask)
    assert [path.stat().st_mode & 0o777 for path in (folder, *folder.iterdir())] == [
        0o755,
        0o644,
        0o644,
    ]


def test_encoder_comes_from_the_hub_clients_cache(server, offline, small_encoder, tmp_path):
    write(tmp_path / f"hub/models--some--model/snapshots/{'a' * 40}/onnx", small_encoder)
    assert contents(resources.encoder_dir()) == small_encoder


def test_an_unreachable_hub_gives_the_remedy(server, offline):
    with pytest.raises(ResourceError, match=r"(?s)COMPOSITIONALITY_ENCODER.*cannot be reached"):
        resources.encoder_dir()


def test_encoder_settings_fetch_nothing(server, small_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "HF_HUB_OFFLINE", True)
    for value, cause, broken in (
        ("", "HF_HUB_OFFLINE", False),
        ("off", "turned off", False),
        (str(tmp_path / "own"), r"lacks model\.onnx", True),
    ):
        monkeypatch.setenv("COMPOSITIONALITY_ENCODER", value)
        with pytest.raises(ResourceError, match=cause):
            resources.encoder_dir()
        assert models.model_status(models.ENCODER).broken == broken
    write(tmp_path / "own", small_encoder)
    assert resources.encoder_dir() == tmp_path / "own"
    assert not server.requests


def test_parser_comes_from_conda_unless_installed(server, tmp_path, monkeypatch):
    files = {"config.cfg": b"[nlp]", "parser/model": b"weights"}
    model = offer_parser(server, files)
    assert contents(resources.parser_dir(model)) == files

    installed = tmp_path / "site/own_parser"
    write(installed, under("own_parser-3.8.0", files) | {"__init__.py": b""})
    monkeypatch.syspath_prepend(installed.parent)
    assert resources.parser_dir(model) == installed / "own_parser-3.8.0"
    assert len(server.requests) == 1


def test_the_parser_comes_from_its_makers_where_there_is_no_conda(server, monkeypatch):
    files = {"config.cfg": b"[nlp]", "parser/model": b"weights"}
    model = offer_parser(server, files)
    monkeypatch.delenv("COMPOSITIONALITY_CONDA_CHANNEL")
    monkeypatch.setenv("PATH", "")
    folder = resources.parser_dir(model)
    assert contents(folder) == files
    (folder / "parser/model").write_bytes(b"wei\0\0ts")
    assert not parser.parser_status(model).ready
    assert contents(resources.parser_dir(model)) == files
    assert [path for path, _ in server.requests] == ["/parser.whl"] * 2


@pytest.mark.skipif(not shutil.which("micromamba"), reason="micromamba is not installed")
def test_conda_forge_is_where_micromamba_looks_for_it(server, monkeypatch):
    model = offer_parser(server, {"config.cfg": b"[nlp]"})
    server.files["/conda-forge/noarch/parser.conda"] = server.files["/channel/noarch/parser.conda"]
    monkeypatch.setenv("MAMBA_CHANNEL_ALIAS", server.url)
    monkeypatch.setenv("COMPOSITIONALITY_CONDA_CHANNEL", "")
    resources.parser_dir(model)
    assert [path for path, _ in server.requests] == ["/conda-forge/noarch/parser.conda"]


def test_a_damaged_corpus_is_fetched_again(server, small_starter):
    offer_from_nltk(server)
    archive = resources.starter_dir() / "abc.zip"
    sound = archive.read_bytes()
    archive.write_bytes(sound.replace(b"Rain", bytes(4)))
    resources.starter_dir()
    assert archive.read_bytes() == sound


def test_no_open_file_is_renamed_or_deleted_as_windows_demands(server, small_starter, monkeypatch):
    def refusing(act):
        def checked(path, *others, **keywords):
            held = {file.path for file in psutil.Process().open_files()}
            assert Path(path).suffix == ".lock" or held.isdisjoint(map(str, (path, *others)))
            return act(path, *others, **keywords)

        return checked

    monkeypatch.setattr(os, "replace", refusing(os.replace))
    monkeypatch.setattr(os, "unlink", refusing(os.unlink))
    offer_from_nltk(server)
    resources.starter_dir()
    server.files["/dump"] = b'{"word": "red tape", "lang_code": "en", "senses": []}\n'
    assert len(list(wiktextract.remote_records(f"{server.url}/dump"))) == 1
    assert contents(server.cache).keys() == {"corpora/abc.zip", "corpora/brown.zip"}


def test_every_row_of_the_catalogue_has_a_language_and_a_licence():
    rows = (*catalogue.CORPORA, *catalogue.HUB_MODELS, catalogue.PARSER, catalogue.WIKTIONARY)
    assert len(rows) == 15
    assert all(len(row.language) == 2 and row.licence for row in rows)


def test_a_member_cannot_leave_its_folder(server, tmp_path):
    model = offer_parser(server, {"config.cfg": b"[nlp]", "../../outside": b"text"})
    with pytest.raises(ResourceError, match="unsafe path"):
        resources.parser_dir(model)
    assert not (tmp_path / "outside").exists()
    assert not parser.parser_status(model).ready


def test_a_port_that_is_not_listed_is_never_asked(server, own_ports, tmp_path):
    own_ports.clear()
    with pytest.raises(pytest.fail.Exception, match="no server of this test"):
        resources.download(f"{server.url}/file", tmp_path / "file")
    assert not server.requests


def test_status_fetches_and_writes_nothing(server):
    assert [row.ready for row in resources.status()] == [False] * 5
    assert not server.requests
    assert not server.cache.exists()
