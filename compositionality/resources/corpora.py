"""WordNet and the starter corpus, both from NLTK's data collection.

Whatever its source, each corpus is cached as the same zip file, with the same members in the same
order, so that the starter index does not depend on where its text came from.
"""

import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import urljoin
from xml.etree import ElementTree

from compositionality.atomic import replacing
from compositionality.errors import ResourceError
from compositionality.resources import conda, seals
from compositionality.resources.cache import (
    OFF,
    Status,
    announce,
    cache_dir,
    locked,
    scratch,
    staged,
)
from compositionality.resources.catalogue import CORPORA, NLTK_DATA, WORDNET, NltkCorpus
from compositionality.resources.transfer import download

# Windows reports every writable file as writable by all, and NLTK does not look there.
_OTHERS_WRITE = 0 if os.name == "nt" else stat.S_IWGRP | stat.S_IWOTH


def starter_dir() -> Path:
    """A folder with NAME.zip for each of CORPORA."""
    _provide(CORPORA, "The starter corpus")
    return _archives()


def wordnet_dir() -> Path:
    """WordNet 3.0 as ROOT/corpora/wordnet, which NLTK reads once ROOT is on its data path."""
    folder = _wordnet_folder()
    if not _has_wordnet():
        root = folder.parent.parent
        with locked(root):
            if not _has_wordnet():
                _provide([WORDNET], "WordNet")
                with staged(root) as stage, zipfile.ZipFile(_archive(WORDNET)) as archive:
                    archive.extractall(stage / folder.relative_to(root))
    return folder


def wordnet_status() -> Status:
    if _has_wordnet():
        return Status("WordNet", True, str(_wordnet_folder()))
    return Status("WordNet", False, f"Fetched on first use. {_remedy([WORDNET])}")


def starter_status() -> Status:
    if missing := _missing(CORPORA):
        detail = f"Fetched by `compositionality index starter`. {_remedy(missing)}"
        return Status("starter corpus", False, detail)
    return Status("starter corpus", True, str(_archives()))


def _archives() -> Path:
    return cache_dir() / "corpora"


def _archive(corpus: NltkCorpus) -> Path:
    return _archives() / f"{corpus.name}.zip"


def _wordnet_folder() -> Path:
    return cache_dir() / "wordnet" / "corpora" / "wordnet"


def _has_wordnet() -> bool:
    """Whether the unpacked files are those of the archive, and NLTK will read them."""
    folder = _wordnet_folder()
    try:
        with zipfile.ZipFile(_archive(WORDNET)) as archive:
            files = {folder / member.filename: member.CRC for member in archive.infolist()}
        return all(_is_plain(file) and seals.crc_of(file) == crc for file, crc in files.items())
    except (OSError, zipfile.BadZipFile):
        return False


def _is_plain(file: Path) -> bool:
    """NLTK refuses files that are linked or that others may write, as a copied cache's may be."""
    status = file.lstat()
    return status.st_nlink == 1 and not status.st_mode & _OTHERS_WRITE


def _missing(corpora: Sequence[NltkCorpus]) -> list[NltkCorpus]:
    return [corpus for corpus in corpora if not _is_whole(_archive(corpus))]


def _is_whole(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.testzip() is None
    except (OSError, ValueError, EOFError, NotImplementedError, zipfile.BadZipFile):
        return False


def _remedy(corpora: Sequence[NltkCorpus]) -> str:
    names = " ".join(corpus.name for corpus in corpora)
    return (
        f"Without a network, run `python -m nltk.downloader -d DIR {names}` on a machine that "
        "has one, copy DIR here and set NLTK_DATA to it."
    )


def _provide(corpora: Sequence[NltkCorpus], title: str) -> None:
    if not _missing(corpora):
        return
    with locked(_archives()):
        faults, missing = [], _missing(corpora)
        for source in (_from_data_path, _from_nltk_server, _from_conda):
            if missing:
                try:
                    source(missing)
                except ResourceError as error:
                    faults.append(f"\n  {error}")
                missing = _missing(missing)
        if missing:
            raise ResourceError(f"{title} cannot be had. {_remedy(missing)}{''.join(faults)}")


def _from_data_path(corpora: Sequence[NltkCorpus]) -> None:
    import nltk.data

    for corpus in corpora:
        for root in nltk.data.path:
            folder = Path(root, "corpora", corpus.name)
            if _adopt(corpus, folder) or _adopt(corpus, folder.with_suffix(".zip")):
                break


def _from_nltk_server(corpora: Sequence[NltkCorpus]) -> None:
    """Fetch what NLTK's downloader would, by its index.

    That downloader itself cannot resume, refuses proxies and private mirrors, and waits two
    minutes for a server that a firewall hides.
    """
    from nltk.downloader import Downloader

    url = os.environ.get("COMPOSITIONALITY_NLTK_INDEX") or Downloader.DEFAULT_URL
    if url.lower() == OFF:
        return
    with scratch(_archives() / "index") as folder:
        try:
            index = ElementTree.parse(download(url, folder / "index.xml", timeout=15))
        except ElementTree.ParseError as error:
            raise ResourceError(f"NLTK's index of packages is not XML ({error}).") from error
    packages = {package.get("id"): package.attrib for package in index.iter("package")}
    for corpus in corpora:
        package = packages.get(corpus.name, {})
        if "url" not in package or not {"sha256_checksum", "checksum"} & package.keys():
            raise ResourceError(f"NLTK's index has no address and checksum for {corpus.name}.")
        path = download(
            urljoin(url, package["url"]),
            cache_dir() / "downloads" / f"{corpus.name}.zip",
            sha256=package.get("sha256_checksum"),
            # Mirrors of an older index have only this.
            md5=package.get("checksum"),
        )
        _adopt(corpus, path)
        path.unlink()


def _from_conda(_: Sequence[NltkCorpus]) -> None:
    """Keep every corpus that the cache lacks, not just those asked for: the package is 500 MB."""
    corpora = {corpus.name: corpus for corpus in _missing(CORPORA)}
    files: dict[str, dict[str, bytes]] = {name: {} for name in corpora}
    with conda.unpack(NLTK_DATA) as members:
        for path, content in members:
            name, _slash, rest = path.partition("nltk_data/corpora/")[2].partition("/")
            if name in corpora and re.fullmatch(corpora[name].pattern, rest):
                files[name][rest] = content.read()
        for name, corpus in corpora.items():
            _keep(corpus, files[name], f"conda-forge's {name}")


def _adopt(corpus: NltkCorpus, source: Path) -> bool:
    """Cache the corpus from a folder or zip file, if that holds a sound copy."""
    if not os.path.exists(source):
        return False
    try:
        files = dict(_read(corpus, source))
    except (OSError, zipfile.BadZipFile, zlib.error) as error:
        announce(f"Passing over {source}: {error}")
        return False
    return _keep(corpus, files, str(source))


def _keep(corpus: NltkCorpus, files: dict[str, bytes], source: str) -> bool:
    if len(files) < corpus.files:
        announce(f"Passing over {source}: it has {len(files)} of {corpus.files} files")
        return False
    if corpus == WORDNET and b"WordNet 3.0 " not in files["data.noun"][:2000]:
        announce(f"Passing over {source}: it is not WordNet 3.0")
        return False
    _archives().mkdir(exist_ok=True)
    with replacing(_archive(corpus)) as partial, zipfile.ZipFile(partial, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name])
    return True


def _read(corpus: NltkCorpus, source: Path) -> Iterator[tuple[str, bytes]]:
    if source.is_dir():
        for path in source.rglob("*"):
            name = path.relative_to(source).as_posix()
            if re.fullmatch(corpus.pattern, name):
                yield name, path.read_bytes()
    else:
        with zipfile.ZipFile(source) as archive:
            for member in archive.namelist():
                name = member.removeprefix(f"{corpus.name}/")
                if re.fullmatch(corpus.pattern, name):
                    yield name, archive.read(member)
