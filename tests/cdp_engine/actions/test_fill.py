"""`Tab.type`: filling and sequential typing, focus changes and value verification."""

import pytest

from cdp_engine import ActionError, InvalidInput
from tests.support.agent import find_ref

# As in React: a write through the element's own `value` property is tracked, so it does not count as a change.
CONTROLLED_INPUT_SCRIPT = """<script>function control(field, accept = text => text) {
    const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
    let known = field.value;
    Object.defineProperty(field, 'value', {
        get: () => native.get.call(field), set: text => native.set.call(field, known = text) });
    field.addEventListener('input', () => {
        if (field.value !== known) log.push(field.value = accept(field.value) ?? known);
    });
}</script>"""

# An editor that keeps its own text and selection model, and cancels every `beforeinput`.
MODEL_EDITOR = """<div id=f contenteditable role=textbox aria-label=Field>old words</div><script>
    let from = 0, to = 0;
    const offset = (node, at) => (node === f && at ? f.textContent.length : at);
    document.onselectionchange = () => {
        const range = getSelection().getRangeAt(0);
        [from, to] = [offset(range.startContainer, range.startOffset), offset(range.endContainer, range.endOffset)];
    };
    f.onbeforeinput = event => {
        event.preventDefault();
        f.textContent = f.textContent.slice(0, from) + event.data + f.textContent.slice(to);
        from = to = from + event.data.length;
        getSelection().collapse(f.firstChild, to);
    };</script>"""

FIELD_CASES = {
    "text": ("<input id=f aria-label=Field value=old>", "żółw 亀 🐢"),
    "email": ("<input id=f type=email aria-label=Field value=a@b.c>", "x@example.org"),
    "number": ("<input id=f type=number aria-label=Field value=7>", "-1.5"),
    "lines": ("<textarea id=f aria-label=Field>old</textarea>", "if a:\n\tb\n"),
    "time": ("<input id=f type=time aria-label=Field>", "13:45"),
    "color": ("<input id=f type=color aria-label=Field>", "#336699"),
    "slider": ("<input id=f type=range aria-label=Field step=5>", "35"),
    "paragraphs": ("<div id=f contenteditable aria-label=Field><p>one<p><b>two</b></div>", "new"),
    "editor with a model": (MODEL_EDITOR, "new"),
    "caret moved on focus": ("<input id=f aria-label=Field value=old onfocus='setSelectionRange(0, 0)'>", "new"),
    "caret moved after focus": (
        "<input id=f aria-label=Field value=old onfocus='setTimeout(() => setSelectionRange(3, 3))'>",
        "new",
    ),
    "re-rendered on focus": (
        """<p><input id=f aria-label=Field value=old
        onfocus="removeAttribute('onfocus'); parentNode.innerHTML += ''; f.focus()">""",
        "new",
    ),
    "in a closed shadow root": (
        "<p id=p></p><script>f = p.attachShadow({mode: 'closed'}).appendChild(document.createElement('input'));"
        "f.ariaLabel = 'Field'</script>",
        "new",
    ),
}


@pytest.mark.parametrize(("html", "text"), FIELD_CASES.values(), ids=FIELD_CASES)
async def test_type_sets_the_value(tab, load_html, html, text):
    outcome = await tab.type(find_ref(await load_html(html), "Field"), text)
    assert ((await tab.evaluate("f.value ?? f.innerText")).value, outcome.notes) == (text, [])


@pytest.mark.parametrize(
    "html",
    [
        "<input id=f value=ab>",
        "<input id=f type=email value=ab>",
        "<textarea id=f>ab</textarea>",
        "<div id=f contenteditable><p>ab</div>",
    ],
)
async def test_slow_typing_appends_and_empty_text_clears(tab, load_html, html):
    await load_html(html)
    await tab.type("#f", "C@d", slowly=True)
    assert (await tab.evaluate("f.value ?? f.textContent")).value == "abC@d"
    await tab.type("#f", "")
    assert (await tab.evaluate("f.value ?? f.textContent")).value == ""


@pytest.mark.parametrize(
    ("attributes", "text"),
    [
        ("readonly value=5", "6"),
        ("maxlength=2 value=5", "678"),
        ("type=number value=5", "six"),
        ("type=range value=5 max=10", "60"),
        ("type=date value=2026-01-05", "2026-02-30"),
        ("type=datetime-local value=2026-01-05T10:00", "noon"),
        ("type=checkbox value=5", "6"),
    ],
)
async def test_rejected_text_leaves_the_value_unchanged(tab, load_html, attributes, text):
    await load_html(f"<input id=f {attributes} oninput='log.push(value)'>")
    with pytest.raises((ActionError, InvalidInput)):
        await tab.type("#f", text)
    assert (await tab.evaluate("[log, f.value == f.defaultValue]")).value == [[], True]


@pytest.mark.parametrize(("input_type", "text"), [("text", "new"), ("date", "2026-07-01"), ("range", "20")])
async def test_controlled_field_receives_input_event(tab, load_html, input_type, text):
    await load_html(f"{CONTROLLED_INPUT_SCRIPT}<input id=f type={input_type}><script>control(f)</script>")
    await tab.type("#f", text)
    assert (await tab.evaluate("log")).value == [text]


@pytest.mark.parametrize(("input_type", "text"), [("text", "new"), ("date", "2026-07-01")])
async def test_reverted_value_raises_or_is_reported(tab, load_html, input_type, text):
    await load_html(f"""<input id=now type={input_type} value=2020-02-02 oninput="value = defaultValue">
        <input id=later type={input_type} value=2020-02-02 oninput="setTimeout(() => value = defaultValue, 400)">""")
    with pytest.raises((ActionError, InvalidInput), match=r"did not keep|does not take"):
        await tab.type("#now", text)
    assert "2020-02-02" in (await tab.type("#later", text)).notes[0]


@pytest.mark.parametrize("slowly", [False, True])
async def test_input_mask_is_reported(tab, load_html, slowly):
    await load_html(rf"""{CONTROLLED_INPUT_SCRIPT}<input id=f>
        <script>control(f, text => text.replace(/\D/g, '').replace(/(\d{{3}})(?=\d)/g, '$1-'))</script>""")
    outcome = await tab.type("#f", "5550199", slowly=slowly)
    assert '"555-019-9"' in outcome.notes[0]


async def test_input_mask_that_restores_the_same_value_succeeds(tab, load_html):
    await load_html("<input id=f value=ABC oninput='value = value.toUpperCase()'>")
    assert '"ABC"' in (await tab.type("#f", "abc")).notes[0]


async def test_cancelled_keydown_raises(tab, load_html):
    await load_html("<input id=f value=55 onkeydown='return false'>")
    with pytest.raises(ActionError, match="did not keep"):
        await tab.type("#f", "5", slowly=True)


async def test_field_that_converts_text_to_a_tag_succeeds(tab, load_html):
    await load_html("""<ul id=tags></ul><input id=f
        oninput="if (value.endsWith(',')) { tags.innerHTML += `<li>${value.slice(0, -1)}`; value = '' }">""")
    await tab.type("#f", "red,", slowly=True)
    assert (await tab.evaluate("tags.innerText")).value == "red"


@pytest.mark.parametrize("length_attribute", ["maxlength=1", ""])
async def test_one_time_code_is_typed_across_fields(tab, load_html, length_attribute):
    await load_html(f"<input {length_attribute} size=1 oninput='nextElementSibling?.focus()'>" * 4)
    await tab.type("input:first-of-type", "4071", slowly=True)
    assert (await tab.evaluate("[...document.body.children].map(box => box.value)")).value == list("4071")


async def test_one_time_code_over_maxlength_suggests_slow_typing(tab, load_html):
    await load_html("<input maxlength=1 oninput='nextElementSibling?.focus()'>" * 4)
    with pytest.raises(InvalidInput, match="slowly"):
        await tab.type("input:first-of-type", "4071")


async def test_field_rerendered_on_each_key_receives_all_keys(tab, load_html):
    await load_html("""<p oninput="innerHTML = `<input id=f value=${f.value}>`; f.focus(); f.selectionStart = 99">
        <input id=f>""")
    await tab.type("#f", "abc", slowly=True)
    assert (await tab.evaluate("f.value")).value == "abc"


@pytest.mark.parametrize(
    ("focus_handler", "slowly"),
    [
        ("onfocus='chat.focus()'", False),
        ("oninput='chat.focus()'", True),
        ("onkeydown='chat.focus()'", True),
        ("onbeforeinput='chat.focus()'", False),
    ],
)
async def test_text_is_not_sent_to_a_field_that_steals_focus(tab, load_html, focus_handler, slowly):
    await load_html(f"<input id=f {focus_handler}><input id=chat>")
    with pytest.raises(ActionError):
        await tab.type("#f", "private", slowly=slowly)
    assert (await tab.evaluate("chat.value")).value == ""


async def test_text_is_not_sent_to_a_frame_that_steals_focus(tab, load_html):
    await load_html("<input id=f oninput='frames[0].chat.focus()'><iframe srcdoc='<input id=chat>'></iframe>")
    with pytest.raises(ActionError):
        await tab.type("#f", "private", slowly=True)
    assert (await tab.evaluate("frames[0].chat.value")).value == ""


async def test_enter_is_not_sent_to_a_button_that_steals_focus(tab, load_html):
    await load_html("<input id=f oninput='buy.focus()'><button id=buy onclick='log.push(1)'>Buy</button>")
    with pytest.raises(ActionError, match="Enter"):
        await tab.type("#f", "x", submit=True)
    assert (await tab.evaluate("log")).value == []


async def test_enter_may_move_focus_and_clear_the_field(tab, load_html):
    await load_html("""<form onsubmit="log.push(f.value); reset(); next.focus(); return false"><input id=f></form>
        <input id=next>""")
    await tab.type("#f", "one", submit=True)
    await tab.type("#f", "two\n", slowly=True)
    assert (await tab.evaluate("log")).value == ["one", "two"]


async def test_document_in_design_mode_accepts_text(tab, load_html):
    snapshot = await load_html("""
        <iframe srcdoc="<body aria-label=Story>old" onload="contentDocument.designMode = 'on'">
        </iframe>""")
    await tab.type(find_ref(snapshot, "textbox|Story"), "new")
    assert (await tab.evaluate("frames[0].document.body.innerText")).value == "new"


async def test_typed_password_is_redacted(tab, load_html):
    await load_html(
        "<input type=password oninput='console.error(value); out.value = btoa(value)'><output id=out></output>"
    )
    outcome = await tab.type("input", "tulip-77")
    output = f"{outcome} {await tab.report()} {await tab.snapshot()}"
    assert "Console" in output and "tulip" not in output and "dHVsaXAt" not in output


async def test_field_that_is_readonly_until_focused_accepts_text(tab, load_html):
    await load_html("<input aria-label=Card readonly onfocus='readOnly = false'>")
    await tab.type("input", "4242")
    assert ": 4242" in await tab.snapshot()


async def test_field_that_shadows_parent_element_accepts_text(tab, load_html):
    await load_html("<form><input aria-label=Parent name=parentElement></form>")
    await tab.type("input", "x")
    assert ": x" in await tab.snapshot()
