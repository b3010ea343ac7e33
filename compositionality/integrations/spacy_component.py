"""The spaCy component `compositionality`, which spaCy finds through an entry point.

spaCy imports this module whenever it makes a pipeline, so the annotator is imported only on use.
"""

import functools
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, fields
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch

from compositionality import results
from compositionality.options import AnnotateOptions, declared

if TYPE_CHECKING:
    from compositionality.annotation import Annotator

EXTENSIONS = tuple(
    field.name
    for field in fields(results.Span)
    if field.name not in ("start", "end", "text", "label")
)
"""The fields of the annotator's span that spaCy's own lacks."""


class IdiomFinder:
    """Puts a document's idioms in `doc.spans[spans_key]`.

    It holds nothing but its settings, so it can be pickled, and saved with a pipeline's config.
    """

    def __init__(
        self,
        spans_key: str = "idioms",
        index: str | None = None,
        dictionaries: Sequence[str] | None = None,
        **choices: Any,
    ) -> None:
        """`choices` are those of `Annotator.annotate`."""
        self.spans_key, self.index, self.choices = spans_key, index, choices
        self.dictionaries = None if dictionaries is None else tuple(dictionaries)
        _declare_extensions()
        # A wrong setting shows now, and the first download happens before any worker starts.
        self._annotator().mark([], **choices)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        _declare_extensions()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Judges the uses of a whole batch together."""
        for batch in minibatch(docs, batch_size):
            marked = self._annotator().annotate_many([doc.text for doc in batch], **self.choices)
            for doc, spans in zip(batch, marked, strict=True):
                found = (_on_tokens(doc, span) for span in spans)
                kept = [span for span in found if span is not None]
                attrs = {"error": spans.error.code} if spans.error else {}
                doc.spans[self.spans_key] = SpanGroup(
                    doc, name=self.spans_key, attrs=attrs, spans=kept
                )
                yield doc

    def _annotator(self) -> "Annotator":
        return _open(self.index, self.dictionaries, self.choices.get("language"), os.getpid())


@functools.lru_cache(8)
def _open(
    index: str | None, dictionaries: tuple[str, ...] | None, language: str | None, _process: int
) -> "Annotator":
    """Each process opens its own, since a model's threads do not outlive a fork."""
    from compositionality.annotation import Annotator

    annotator = Annotator.open(index, dictionaries=dictionaries, language=language)
    for warning in annotator.warnings:
        warnings.warn(warning.message, stacklevel=2)
    return annotator


def _declare_extensions() -> None:
    for name in EXTENSIONS:
        if not Span.has_extension(name):
            Span.set_extension(name, default=None)


def _on_tokens(doc: Doc, found: results.Span) -> Span | None:
    # spaCy may keep a mark in a word's token, as in "tape--and".
    span = doc.char_span(found.start, found.end, label=found.label, alignment_mode="expand")
    if span is not None:
        # Plain lists and dictionaries, since a document is sent and saved with msgpack.
        values = asdict(found)
        for name in EXTENSIONS:
            span._.set(name, values[name])
    return span


def make_idiom_finder(nlp: Language, name: str, **settings: Any) -> IdiomFinder:
    """The factory behind `nlp.add_pipe("compositionality")`."""
    return IdiomFinder(**settings)


def _register() -> None:
    """spaCy checks a config against the factory's signature, which therefore names each option."""
    settings: dict[str, tuple[Any, Any]] = {
        "spans_key": (str, "idioms"),
        "index": (str | None, None),
    }
    for name, option in declared(AnnotateOptions).items():
        kind = {"one": option.value, "list": list[str], "pairs": dict[str, str]}[option.shape]
        default = list(option.default) if isinstance(option.default, tuple) else option.default
        settings[name] = kind | None if option.optional else kind, default
    kinds = {"nlp": Language, "name": str} | {name: kind for name, (kind, _) in settings.items()}
    parameters = [Parameter(n, Parameter.POSITIONAL_OR_KEYWORD, annotation=kinds[n]) for n in kinds]
    vars(make_idiom_finder)["__signature__"] = Signature(parameters)
    defaults = {name: default for name, (_, default) in settings.items()}
    Language.factory(
        "compositionality", assigns=["doc.spans"], default_config=defaults, func=make_idiom_finder
    )


_register()
