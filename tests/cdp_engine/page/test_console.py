async def test_console_arguments_are_formatted_as_in_devtools(tab, load_html):
    await load_html("<script>console.log('earlier')</script>")
    await load_html("""
        <script>console.debug('quiet'); console.log('%c%s has %d%%', 'color:red', 'Al', 3, [1], { a: null });
        console.warn(null, undefined, true, 0); console.log(new Map([['a', 1]])); Promise.reject(new Error('lost'))
        </script>""")
    messages = [(message.level, message.text.splitlines()[0]) for message in tab.console_messages()[0]]
    assert messages == [
        ("info", "Al has 3% [1] {a: null}"),
        ("warning", "null undefined true 0"),
        ("info", "Map(1) {a => 1}"),
        ("error", "Uncaught (in promise) Error: lost"),
    ]
    assert tab.console_messages(all_pages=True)[0][0].text == "earlier"


async def test_warning_that_accessibility_causes_is_not_in_the_console(tab, load_html):
    await load_html("<p aria-hidden=true><input></p>")
    await tab.click("input")
    await tab.snapshot()
    assert tab.console_messages("debug")[0] == []


async def test_full_log_keeps_the_newest_messages_and_counts_the_dropped(tab, load_html):
    await load_html("<script>for (let n = 1; n <= 1200; n++) console.log(n)</script>")
    messages, dropped = tab.console_messages()
    assert (messages[-1].text, len(messages) + dropped) == ("1200", 1200) and dropped
