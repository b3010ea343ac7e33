"""The Python reference is the code's, and leaves out no public name."""

import importlib

import pytest
import python_reference
from promises import surface

PAGE = python_reference.PAGE.read_text("utf-8")
OPENING = PAGE.partition(python_reference.MARK)[0]


def test_the_page_is_made_from_the_docstrings():
    assert python_reference.refreshed(PAGE) == PAGE, "Run python tests/python_reference.py"


@pytest.mark.parametrize("path", python_reference.PUBLIC)
def test_each_name_can_be_imported_from_where_it_is_listed(path):
    module = importlib.import_module(path)
    assert [name for name in python_reference.names(path) if not hasattr(module, name)] == []


@pytest.mark.parametrize("path", surface.NAMES)
def test_every_released_name_is_on_the_page(path):
    listed = python_reference.names(path) if path in python_reference.PUBLIC else []
    others = set(surface.NAMES[path].split()) - set(listed)
    assert [name for name in others if f"`{name}`" not in OPENING] == []
