"""`Tab.press_key`: key events and their default actions."""


async def test_key_events_have_key_code_and_modifiers(tab, load_html):
    await load_html(
        "<script>onkeydown = e => log.push([e.key, e.code, e.keyCode, e.shiftKey, e.ctrlKey].join())</script>"
    )
    for key in ("?", "Control+Shift+k", "esc"):
        await tab.press_key(key)
    assert (await tab.evaluate("log")).value == [
        "?,Slash,191,true,false",
        "Control,ControlLeft,17,false,true",
        "Shift,ShiftLeft,16,true,true",
        "K,KeyK,75,true,true",
        "Escape,Escape,27,false,false",
    ]


async def test_keys_edit_move_focus_and_activate_buttons(tab, load_html):
    await load_html("<input id=a value=word><input id=b><button onclick='log.push(a.value, b.value)'>Go</button>")
    await tab.click("#a")
    for key in ("ControlOrMeta+a", "ControlOrMeta+x", "Tab", "ControlOrMeta+v", "é", "Shift+1", "Tab", "Space"):
        await tab.press_key(key)
    assert (await tab.evaluate("log")).value == ["", "wordé!"]
