"""The Python reference is the code's, and leaves out no public name."""

import importlib
import re

import pytest
import python_reference

PAGE = python_reference.PAGE.read_text("utf-8")
OPENING = PAGE.partition(python_reference.MARK)[0]


def test_the_page_is_made_from_the_docstrings():
    assert python_reference.refreshed(PAGE) == PAGE, "Run python tests/python_reference.py"


@pytest.mark.parametrize("path", python_reference.PUBLIC)
def test_each_name_can_be_imported_from_where_it_is_listed(path):
    module = importlib.import_module(path)
    assert [name for name in python_reference.names(path) if not hasattr(module, name)] == []


def test_the_names_of_the_opening_table_can_be_imported():
    rows = re.findall(r"(?m)^\| (`.*`) in `([\w.]+)` \|", OPENING)
    listed = [(path, name) for names, path in rows for name in re.findall(r"`(\w+)`", names)]
    assert ("compositionality", "Result") in listed
    assert [each for each in listed if not hasattr(importlib.import_module(each[0]), each[1])] == []


def test_every_name_that_the_package_exports_is_on_the_page():
    exported = importlib.import_module("compositionality").__all__
    assert [name for name in exported if f"`{name}`" not in PAGE] == []
