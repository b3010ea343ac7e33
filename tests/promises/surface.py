"""Everything that a program may rely on, as one sentence for each name, argument or field."""

import dataclasses
import importlib
import inspect
import json
from pathlib import Path

import click
from click.testing import CliRunner

INDEX = Path(__file__).with_name("index")

NAMES = {
    "compositionality": "Scorer Settings Result METRICS CompositionalityError __version__",
    "compositionality.results": "",
    "compositionality.errors": "",
    "compositionality.discovery": "discover Filters is_cached signature synonyms_file",
    "compositionality.annotation": "annotate",
    "compositionality.evaluation": "evaluate agreement spearman bootstrap_interval "
    "Agreement Bin Extreme RatedResult Report",
    "compositionality.gold": "read_gold Gold Rated",
    "compositionality.tables": "read_phrases",
    "compositionality.plot": "plot_bins",
    "compositionality.methods.distances": "",
    "compositionality.store": "read_info IndexInfo",
    "indexer": "build_index",
    "app.main": "app",
}
"""The public names by module. Where none is listed, all its classes and functions are public."""
SCORER = "open score score_many baselines signature info is_current warm"


def python_facts():
    for path, names in NAMES.items():
        module = importlib.import_module(path)
        for name in names.split() or _defined_in(module):
            if hasattr(module, name):
                yield from _describe(f"{path}.{name}", getattr(module, name))
    for name, metric in importlib.import_module("compositionality").METRICS.items():
        yield f"metric {name} has direction {metric.direction}"
        for field in dataclasses.fields(metric):
            if field.name != "method":
                yield f"a metric has {field.name}"


def _defined_in(module):
    return [
        name
        for name, value in vars(module).items()
        if not name.startswith("_")
        and (inspect.isclass(value) or inspect.isfunction(value))
        and value.__module__.startswith(module.__name__)
    ] + list(getattr(module, "__all__", ()))


def _describe(name, value):
    yield f"{name} exists"
    if inspect.isfunction(value) or inspect.ismethod(value):
        yield from _arguments(name, value)
    elif inspect.isclass(value):
        if issubclass(value, Exception):
            yield from (f"{name} is a {base.__name__}" for base in value.__mro__[1:-1])
            return
        members = [member for member in dir(value) if not member.startswith("_")]
        if dataclasses.is_dataclass(value):
            yield from _arguments(name, value)
            fields = {field.name for field in dataclasses.fields(value)}
            members = [member for member in members if member not in fields]
        for member in SCORER.split() if name.endswith(".Scorer") else members:
            if hasattr(value, member):
                yield from _describe(f"{name}.{member}", getattr(value, member))


def _arguments(name, function):
    arguments = [a for a in inspect.signature(function).parameters.values() if a.name != "self"]
    for place, argument in enumerate(arguments, 1):
        if argument.kind == argument.VAR_KEYWORD:
            yield f"{name} takes further keywords"
            continue
        yield f"{name} takes {argument.name}"
        if argument.kind == argument.POSITIONAL_OR_KEYWORD:
            yield f"{name} takes {argument.name} in place {place}"
        if argument.default is argument.empty and argument.kind != argument.VAR_POSITIONAL:
            yield f"{name} requires {argument.name}"
    if function.__name__ == "build_index":
        from indexer.readers import ReadOptions

        yield from (f"{name} takes {field.name}" for field in dataclasses.fields(ReadOptions))


def _commands():
    from app.cli import _root

    context = click.Context(_root)
    return {name: _root.get_command(context, name) for name in _root.list_commands(context)}


def command_facts():
    for name, command in _commands().items():
        yield f"command {name} exists"
        for option in command.params:
            is_flag = isinstance(option, click.Option)
            label = option.opts[0] if is_flag else "arguments"
            for flag in (*option.opts, *option.secondary_opts) if is_flag else [label]:
                yield f"command {name} takes {flag}"
            if option.required:
                yield f"command {name} requires {label}"
            if option.envvar:
                yield f"command {name} reads {label} from {option.envvar}"
            for choice in getattr(option.type, "choices", ()):
                yield f"command {name} takes {label} {choice}"


def output_facts(scratch):
    """The outer fields of each command's JSON. The records within are among the Python facts."""
    (scratch / "text.txt").write_text("The old man kicked the bucket, and she spilled the beans.")
    (scratch / "gold.csv").write_text("phrase,rating\nred tape,0\nred car,5\nblue car,4\n")
    index = ["--index", str(INDEX)]
    runs = {
        "info": index,
        "score": [*index, "red tape"],
        "discover": [*index, "--top", "3"],
        "annotate": [*index, str(scratch / "text.txt")],
        "evaluate": [*index, str(scratch / "gold.csv")],
        "methods": [],
        "doctor": index,
    }
    commands = _commands()
    for name, arguments in runs.items():
        run = CliRunner().invoke(commands[name], [*arguments, "-o", "json"], catch_exceptions=False)
        assert run.exit_code == 0, run.output
        yield from (f"command {name} prints {path}" for path in _keys(json.loads(run.stdout)))


def _keys(body):
    for key, value in body.items():
        yield key
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield from (f"{key}[].{inner}" for inner in value[0])


def route_facts():
    from app.config import Config
    from app.service.application import create_app

    description = create_app(Config()).openapi()
    schemas = description["components"]["schemas"]
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {path}"
            yield f"{route} exists"
            for parameter in operation.get("parameters", ()):
                yield f"{route} takes {parameter['name']} in its {parameter['in']}"
                if parameter.get("required"):
                    yield f"{route} requires {parameter['name']}"
            for kind, body in operation.get("requestBody", {}).get("content", {}).items():
                yield f"{route} takes {kind}"
                for field, required in _fields(body.get("schema", {}), schemas):
                    yield f"{route} takes {field}"
                    if required:
                        yield f"{route} requires {field}"
            for status, response in operation["responses"].items():
                for kind, body in response.get("content", {}).items():
                    yield f"{route} answers {status} in {kind}"
                    for field, _ in _fields(body.get("schema", {}), schemas):
                        yield f"{route} answers {'200' if status == '200' else 'errors'}: {field}"


def _fields(schema, schemas, prefix="", needed=True):
    """Each field's dotted path, and whether every body must have it."""
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
    for choice in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())):
        yield from _fields(choice, schemas, prefix, False)
    for name, inner in schema.get("properties", {}).items():
        required = needed and name in schema.get("required", ())
        yield f"{prefix}.{name}".lstrip("."), required
        yield from _fields(inner, schemas, f"{prefix}.{name}", required)
    for key, mark in (("items", "[]"), ("additionalProperties", ".*")):
        if isinstance(schema.get(key), dict):
            yield from _fields(schema[key], schemas, prefix + mark, needed)


def facts(scratch):
    return {*python_facts(), *command_facts(), *output_facts(scratch), *route_facts()}
