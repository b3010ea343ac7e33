"""`check` for an editor: diagnostics as one types, meanings on hover, and actions."""

import asyncio
import functools
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from compositionality import __version__
from compositionality.checking import Checker, Edit, Finding, Place
from compositionality.checking.checker import stamp
from compositionality.checking.findings import REJECT
from compositionality.checking.reports import as_markdown, rule_of
from compositionality.errors import CompositionalityError
from compositionality.formats.prose import format_of
from compositionality.formats.prose.excerpts import LINE_END

T = TypeVar("T")

NAME = "compositionality"
ACCEPT = f"{NAME}.accept"

_PAUSE_SECONDS = 0.005
"""It need only join a burst of edits: those that come during a check wait for one next check."""
_WATCH_SECONDS = 1
"""Not every editor can watch files for a server."""
_MOST_OFFERED = 5
"""A selection may hold a whole file's findings."""
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "suggestion": types.DiagnosticSeverity.Information,
}
# For a buffer whose name tells no format, such as one that was never saved.
_FORMATS = {
    **{name: name for name in ("markdown", "mdx", "rst", "asciidoc", "html", "latex", "text")},
    "plaintext": "text",
    "restructuredtext": "rst",
    "tex": "latex",
}


@dataclass(frozen=True)
class _Checked:
    text: str
    format: str | None
    findings: list[Finding] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @functools.cached_property
    def lines(self) -> list[str]:
        return LINE_END.split(self.text)


class Server(LanguageServer):
    """The `Checker` works in a thread of its own, so that messages are read meanwhile."""

    def __init__(self, checker: Checker) -> None:
        # pygls would count a form feed or U+2028 as a line's end in applying a part of a text.
        super().__init__(NAME, __version__, types.TextDocumentSyncKind.Full)
        self._checker, self._worker = checker, ThreadPoolExecutor(1)
        self._open: dict[str, _Checked | None] = {}
        self._turn = asyncio.Lock()
        self._stamps: dict[Path, object] = {}
        kinds = types.CodeActionOptions([types.CodeActionKind.QuickFix])
        # pygls sets attributes on a handler, which a bound method does not take.
        for method, handler, options in (
            (types.INITIALIZED, self._watch, None),
            (types.TEXT_DOCUMENT_DID_OPEN, self._opened, None),
            (types.TEXT_DOCUMENT_DID_CHANGE, self._changed, None),
            (types.TEXT_DOCUMENT_DID_SAVE, self._check_anew, None),
            (types.TEXT_DOCUMENT_DID_CLOSE, self._closed, None),
            (types.TEXT_DOCUMENT_HOVER, self._hover, None),
            (types.TEXT_DOCUMENT_CODE_ACTION, self._actions, kinds),
        ):
            self.feature(method, options)(functools.partial(handler))
        self.command(ACCEPT)(functools.partial(self._accept))

    async def _opened(self, params: types.DidOpenTextDocumentParams) -> None:
        self._open[params.text_document.uri] = None
        await self._current(params.text_document.uri)

    async def _changed(self, params: types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        await asyncio.sleep(_PAUSE_SECONDS)
        if self.workspace.get_text_document(uri).version == params.text_document.version:
            await self._current(uri)

    async def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        self._open.pop(uri := params.text_document.uri, None)
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    async def _watch(self, params: types.InitializedParams) -> None:
        self._watcher = asyncio.create_task(self._keep_watching())

    async def _keep_watching(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            if await self._in_worker(self._settings_changed):
                await self._check_anew()

    def _settings_changed(self) -> bool:
        old, self._stamps = self._stamps, {file: stamp(file) for file in self._stamps}
        return old != self._stamps

    async def _check_anew(self, params: object = None) -> None:
        async with self._turn:
            self._open = dict.fromkeys(self._open)
        for uri in [*self._open]:
            await self._current(uri)

    async def _in_worker(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._worker, work)

    async def _current(self, uri: str) -> _Checked:
        """The findings in a document as it is now. New ones are published."""
        async with self._turn:
            while uri in self._open:
                document = self.workspace.get_text_document(uri)
                if (checked := self._open[uri]) and checked.text == document.source:
                    return checked
                path, text = document.path, document.source
                format = _format_of_buffer(path, document.language_id)
                checked = await self._in_worker(functools.partial(self._check, text, path, format))
                if uri in self._open and self.workspace.get_text_document(uri).source == text:
                    self._open[uri] = checked
                    shown = list(self._diagnostics(checked))
                    published = types.PublishDiagnosticsParams(uri, shown, document.version)
                    self.text_document_publish_diagnostics(published)
        return _Checked("", None)

    def _check(self, text: str, path: str, format: str | None) -> _Checked:
        try:
            report = self._checker.check_text(text, path, format=format, as_in_folder=not format)
        except CompositionalityError as error:
            return _Checked(text, format, notices=[f"Not checked. {error}"])
        finally:
            self._stamps |= {
                file: stamp(file) for file in self._checker.consulted - {*self._stamps}
            }
        notices = [each.message for each in report.errors] + [w.message for w in report.warnings]
        return _Checked(text, format, report.findings, notices)

    def _range(self, place: Place | Finding, checked: _Checked) -> types.Range:
        units = self.workspace.position_codec.client_num_units
        ends = (place.line, place.column), (place.end_line, place.end_column)
        start, end = (
            types.Position(n - 1, units(checked.lines[n - 1][: at - 1])) for n, at in ends
        )
        return types.Range(start, end)

    def _diagnostic(self, finding: Finding, checked: _Checked) -> types.Diagnostic:
        return types.Diagnostic(
            self._range(finding, checked),
            finding.message,
            _SEVERITIES[finding.severity],
            code=rule_of(finding),
            source=NAME,
        )

    def _diagnostics(self, checked: _Checked) -> Iterator[types.Diagnostic]:
        top = self._range(Place(1, 1, 1, 1), checked)
        for notice in checked.notices:
            yield types.Diagnostic(top, notice, types.DiagnosticSeverity.Information, source=NAME)
        yield from (self._diagnostic(finding, checked) for finding in checked.findings)

    def _touching(self, checked: _Checked, asked: types.Range) -> list[Finding]:
        ranges = ((each, self._range(each, checked)) for each in checked.findings)
        return [each for each, own in ranges if own.start <= asked.end and asked.start <= own.end]

    async def _hover(self, params: types.HoverParams) -> types.Hover | None:
        checked = await self._current(params.text_document.uri)
        for finding in self._touching(checked, types.Range(params.position, params.position)):
            content = types.MarkupContent(types.MarkupKind.Markdown, _explained(finding))
            return types.Hover(content, self._range(finding, checked))
        return None

    async def _actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        uri = params.text_document.uri
        checked, actions = await self._current(uri), []

        def change(edit: Edit) -> types.WorkspaceEdit:
            return types.WorkspaceEdit(
                {uri: [types.TextEdit(self._range(edit, checked), edit.text)]}
            )

        for finding in self._touching(checked, params.range)[:_MOST_OFFERED]:
            action = functools.partial(
                types.CodeAction,
                kind=types.CodeActionKind.QuickFix,
                diagnostics=[self._diagnostic(finding, checked)],
            )
            if edit := finding.replacement:
                title = f'Reword as "{finding.rewording}"'
                actions.append(action(title, edit=change(edit), is_preferred=True))
            # What the settings reject, they cannot also accept.
            if finding.source != REJECT:
                title = f'Accept "{finding.phrase}" in this project'
                command = types.Command(title, ACCEPT, arguments=[uri, finding.phrase])
                actions.append(action(title, command=command))
            ignoring = functools.partial(self._checker.ignoring, format=checked.format)
            if edit := await self._in_worker(functools.partial(ignoring, finding, checked.text)):
                actions.append(action("Ignore this line", edit=change(edit)))
        return actions

    async def _accept(self, uri: str, phrase: str) -> None:
        path = self.workspace.get_text_document(uri).path
        try:
            file = await self._in_worker(lambda: self._checker.accept(phrase, path))
            said = types.ShowMessageParams(
                types.MessageType.Info, f'Accepted "{phrase}" in {file}.'
            )
        except CompositionalityError as error:
            said = types.ShowMessageParams(types.MessageType.Error, str(error))
        self.window_show_message(said)
        await self._check_anew()


def _format_of_buffer(path: str, language_id: str | None) -> str | None:
    """None leaves it to the file's name."""
    named, told = format_of(path), _FORMATS.get(language_id or "")
    # An editor of notebooks sends each cell under the notebook's name.
    return told if not named or (named, told) == ("notebook", "markdown") else None


def _explained(finding: Finding) -> str:
    blocks = [f"**{as_markdown(finding.phrase)}** ({rule_of(finding).replace('_', ' ')})"]
    if finding.meaning:
        blocks.append(as_markdown(finding.meaning))
    blocks += [f"> {as_markdown(example)}" for example in finding.examples]
    if finding.other_meanings:
        blocks.append(f"Or: {as_markdown('; '.join(finding.other_meanings))}")
    if words := finding.rewording or finding.plain:
        blocks.append(f"In plain words: {as_markdown(words)}")
    translations = (f"- {as_markdown(f'{k}: {text}')}" for k, text in finding.translations.items())
    return "\n\n".join(filter(None, [*blocks, "\n".join(translations)]))
