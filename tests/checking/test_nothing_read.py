"""A check that read nothing must not pass for a clean one."""

GERMAN = "Das ist der Hammer, und die Katze hat den ganzen Kuchen gefressen.\n"
CLEAN = "The table is made of wood.\n"


def test_a_folder_with_nothing_to_read_fails_and_names_what_was_skipped(write, check):
    write({"docs/guide.pdf": "x", "docs/de.md": GERMAN, "ok/a.md": CLEAN}).joinpath("void").mkdir()
    ran = check("docs", "ok")
    assert (ran.status, [e["code"] for e in ran.json["errors"]]) == (2, ["nothing_read"])
    assert "guide.pdf" in ran.err
    assert "de.md" in ran.err
    assert check("void").status == 2
    assert check("ok/a.md", "ok").status == 0


def test_what_the_settings_exclude_is_no_error(write, check):
    write({"docs/a.md": CLEAN, "docs/logo.png": "x", "compositionality.toml": 'exclude = ["*.md"]'})
    assert check("docs").status == check("docs/a.md").status == 0


def test_another_language_is_counted_in_a_folder_and_refused_when_named(write, check, command):
    write({"de.md": GERMAN, "en.md": CLEAN})
    for _ in ("fresh", "cached"):
        assert "1 in another language" in command("check").out
        ran = check("de.md")
        assert (ran.status, ran.json["errors"][0]["code"]) == (2, "other_language")
    assert check("de.md", "--as-in-folder").status == 0
    assert check("de.md", "--language", "en").json["summary"]["files"] == 1
    ran = command("annotate", "de.md")
    assert ran.status
    assert "another language" in ran.err


def test_annotate_never_takes_up_the_starter_index_by_itself(
    write, command, monkeypatch, small_index
):
    monkeypatch.setattr("compositionality.resources.starter_index_dir", lambda: small_index)
    write({"a.md": "Our new law was stuck in red tape."})
    assert "index:" not in command("annotate", "a.md", "--output", "json").json["signature"]


def test_a_line_end_in_a_name_is_spelled_out(write, check):
    assert check("a\nError: b.md").err.count("\n") == 1
