"""File choosers, and the `paths` argument."""

import pytest

from cdp_engine import ActionError, InvalidInput

UPLOAD_PAGE = """<input type=file id=field aria-label=Attach>
    <p id=zone ondragover="return false" ondrop="log.push(event.dataTransfer.files[0].name); return false">Zone</p>"""
FILE_INPUT = "<input id=f type=file hidden onchange='log.push(...[...files].map(file => file.name + file.size))'>"


@pytest.mark.parametrize("convert", [str, lambda path: path, lambda path: [str(path)]])
async def test_paths_accepts_a_string_a_path_or_a_list(convert, tab, load_html, tmp_path):
    (path := tmp_path / "note.txt").write_text("abc")
    await load_html(UPLOAD_PAGE)
    await tab.click("#field")
    with pytest.raises(InvalidInput, match="`paths` must be a path or a sequence of paths"):
        await tab.upload([1])
    await tab.upload(convert(path))
    await tab.drop("#zone", convert(path))
    assert (await tab.evaluate("[field.files[0].name, ...log]")).value == ["note.txt", "note.txt"]


async def test_only_readable_files_are_uploaded(tab, load_html, text_file):
    await load_html(FILE_INPUT + "<button onclick='setTimeout(() => f.click(), 50)'>Attach</button>")
    with pytest.raises(ActionError, match="No file chooser"):
        await tab.upload([text_file])
    await tab.click("button")
    for paths in ([text_file.with_name("absent.csv")], [text_file.parent], [text_file, text_file]):
        with pytest.raises(InvalidInput):
            await tab.upload(paths)
    await tab.upload([text_file])
    assert (await tab.evaluate("log")).value == ["a nöte.txt5"]


async def test_detached_input_accepts_files(tab, load_html, text_file):
    await load_html("""<button onclick="Object.assign(document.createElement('input'), { type: 'file', multiple: true,
        onchange: e => log.push(e.target.files.length) }).click()">Attach</button>""")
    await tab.click("button")
    await tab.upload([text_file, text_file])
    assert (await tab.evaluate("log")).value == [2]


async def test_directory_chooser_accepts_only_a_directory(tab, load_html, text_file):
    await load_html("<input type=file webkitdirectory onchange='this.after(`Got ${files.length}`)'>")
    await tab.click("input")
    with pytest.raises(InvalidInput, match="directory"):
        await tab.upload([text_file])
    await tab.upload([text_file.parent])
    await tab.wait_for("Got 1")


async def test_action_reports_a_cancelled_file_chooser(tab, load_html):
    await load_html("<input type=file><button>Other</button><button disabled>Off</button>")
    await tab.click("input")
    with pytest.raises(ActionError):
        await tab.click("text=Off")
    assert tab.report_events().file_chooser
    assert "file chooser was cancelled" in (await tab.click("text=Other")).notes[0]
    assert not tab.report_events().file_chooser
