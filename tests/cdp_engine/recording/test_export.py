"""A session is exported in each format, and run by Playwright for Python, @playwright/test or `replay`."""

import pytest

from tests.support.agent import start_agent
from tests.support.django_admin import PASSWORD, USER, start_admin
from tests.support.widgets import CODE_EDITOR, COMBOBOXES

pytestmark = pytest.mark.timeout(300)

SPECIAL_CHARACTERS = 'it\'s "5" \\ `${x}` ``` */ </script> żółw'


async def test_exported_example_passes_until_the_app_is_broken(agent, dashboard_url, exported_test, subtests, tmp_path):
    await agent.call_tool("navigate", url=dashboard_url)
    await agent.call_tool("resize", width=375, height=667)
    await agent.call_tool("click", target=agent.find_ref('button "Filters"'))
    dates = {"From": "2026-07-01", "To": "2026-07-29"}
    fields = [
        {"target": agent.find_ref(f'textbox "{name}"'), "type": "textbox", "value": day} for name, day in dates.items()
    ]
    await agent.call_tool("fill_form", fields=fields)
    await agent.call_tool("click", target=agent.find_ref('button "Apply"'))
    await agent.call_tool("verify_text_visible", text="5 orders")
    await agent.call_tool("click", target=agent.find_ref('button "Export CSV"'))
    await exported_test.export(agent, "Filters on a phone")

    # "15 orders" contains "5 orders", so a loose assertion would still pass.
    script = tmp_path / "app/orders.js"
    original_source = script.read_text()
    for name in exported_test.filenames:
        with subtests.test(name):
            script.write_text(original_source)
            await exported_test.assert_passes(name)
            script.write_text(original_source.replace("`${rows.length} ", "`1${rows.length} "))
            await exported_test.assert_fails(name, "5 orders")


async def test_exported_admin_popup_flow_passes_until_saving_fails(agent, exported_test, subtests, tmp_path):
    with start_admin(tmp_path) as admin:
        await agent.call_tool("navigate", url=admin.url)
        await agent.call_tool("type", target=agent.find_ref('textbox "Username'), text=USER)
        await agent.call_tool("type", target=agent.find_ref('textbox "Password'), text=PASSWORD, submit=True)
        await agent.call_tool("click", target=agent.find_ref('link "Users"'))
        await agent.call_tool("click", target=agent.find_ref('link "user001"'))
        await agent.call_tool("find", text="Add another group")
        await agent.call_tool("click", target=agent.find_ref('link "Add another group"'))
        await agent.call_tool("tabs", action="select", index=1)
        await agent.call_tool("type", target=agent.find_ref('textbox "Name'), text="Auditors")
        await agent.call_tool("click", target="getByRole('button', { name: 'Save' })")
        await agent.call_tool("find", regex='(?i)button "Save"')
        await agent.call_tool("click", target=agent.find_ref('(?i)button "Save"'))
        await agent.call_tool("verify_text_visible", text="was changed successfully")
        exported = await exported_test.export(agent, "Adds a group in a popup")
        assert "PASSWORD" in agent.replies[-1] and PASSWORD not in exported + "".join(agent.replies)

        def reset_database():
            admin.query("drop trigger if exists broken")
            admin.query("delete from auth_user_groups")
            admin.query("delete from auth_group where name = 'Auditors'")

        for name in exported_test.filenames:
            with subtests.test(name):
                reset_database()
                await exported_test.assert_passes(name, PASSWORD=PASSWORD)
                assert admin.query("select name from auth_group g join auth_user_groups on group_id = g.id") == [
                    ("Auditors",)
                ]
                reset_database()
                admin.query(
                    "create trigger broken before insert on auth_user_groups begin select raise(fail, 'no'); end"
                )
                await exported_test.assert_fails(name, "was changed successfully", PASSWORD=PASSWORD)


ALL_ACTIONS_PAGE = """
<script>const sendLog = (...words) => navigator.sendBeacon('/log?' + encodeURIComponent(words.join(' ')))</script>
<input aria-label=Note onchange="sendLog('note', value)"><input aria-label=Key onchange="sendLog('key', value)">
<select aria-label=Size onchange="sendLog('size', value)"><option>Any<option value=2>1<option value=1>2</select>
<label><input type=checkbox hidden onchange="sendLog('wrap', checked)">Gift wrap</label>
<label><input type=checkbox style="position: absolute; clip: rect(0, 0, 0, 0)"
  onchange="sendLog('styled')">Styled</label>
<a href="/file?download=b.csv&body=y" target=_blank>Elsewhere</a>
<button onclick="sendLog('asked', confirm('Sure?'), prompt('Who?'),
  prompt('Where?', 'here'), confirm('Again?'))">Ask</button>
<input type=file aria-label=Attachment onchange="sendLog('file', files[0].name, files[0].size)">
<a href="/file?download=a.csv&body=x" onclick="return confirm('Get it?')">Get</a>
<button onclick="window.open('/popup')">Open</button>
<p draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</p>
<p data-testid=bin ondragover="return false"
  ondrop="sendLog('drop', event.dataTransfer.getData('text/plain')); return false">Bin</p>
<table><tr><td>Item 1<td><button onclick="sendLog('edit 1')">Edit</button>
<tr><td>Item 10<td><button>Edit</button></table>
<button ondblclick="sendLog('double', event.shiftKey)">Twice</button>
<ul><li>Pear<li>Plum</ul>
<iframe title=Payment src="{frame}"></iframe>
<script>addEventListener('keydown', ({ key }) => key === 'F2' && sendLog('F2', innerWidth))</script>
"""


async def test_every_step_type_has_the_same_effect_when_exported(site, exported_test, subtests, tmp_path):
    site.add("<button onclick=\"navigator.sendBeacon('/log?paid'); textContent = 'Paid 20'\">Pay</button>", "/frame")
    site.add("<button onclick=\"opener.eval(`sendLog('popup')`); window.close()\">Done</button>", "/popup")
    url = site.add(ALL_ACTIONS_PAGE.replace("{frame}", f"{site.other_url}/frame"))
    (tmp_path / "a file.txt").write_text("12345")
    (tmp_path / ".env").write_text("TOKEN=s3cr3t-value\n")

    def pop_request_paths():
        paths, site.requests[:] = [path for _, path, _ in site.requests], []
        return sorted(path for path in paths if path.startswith(("/log", "/file", "/page")))

    async with start_agent(tmp_path, "--headless", "--isolated", "--caps=testing,vision", "--secrets=.env") as agent:
        call_tool, find_ref = agent.call_tool, agent.find_ref
        await call_tool("navigate", url=f"{url}?token=s3cr3t-value")
        await call_tool("type", target=find_ref('"Note"'), text=SPECIAL_CHARACTERS, submit=True)
        await call_tool("verify_value", target=find_ref('"Note"'), value=SPECIAL_CHARACTERS)
        await call_tool("click", target=find_ref('"Styled"'))
        await call_tool("type", target=find_ref('"Note"'), text="!", slowly=True)
        await call_tool("type", target=find_ref('"Key"'), text="TOKEN", submit=True)
        await call_tool("verify_value", target=find_ref('"Key"'), value="TOKEN")
        await call_tool("select_option", target=find_ref('"Size"'), values=["2"])
        await call_tool("verify_value", target=find_ref('"Size"'), value="2")
        await call_tool("fill_form", fields=[{"target": find_ref('"Gift wrap"'), "type": "checkbox", "value": "true"}])
        await call_tool("verify_value", target=find_ref('"Gift wrap"'), value="true")
        await call_tool("click", target=find_ref('"Ask"'))
        for dialog_response in (
            {"accept": True},
            {"accept": True, "promptText": "s3cr3t-value!"},
            {"accept": True},
            {"accept": False},
        ):
            await call_tool("handle_dialog", **dialog_response)
        await call_tool("click", target=find_ref('"Attachment"'))
        await call_tool("file_upload", paths=["a file.txt"])
        await call_tool("click", target=find_ref('link "Get"'))
        await call_tool("handle_dialog", accept=True)
        await call_tool("click", target=find_ref('"Open"'))
        await call_tool("click", tab="t2", target='button "Done"')
        await call_tool("click", target=find_ref('"Elsewhere"'))
        await call_tool("navigate", url=f"{site.url}/file?download=c.csv&body=z")
        await call_tool("drag", startTarget="text=Card", endTarget="text=Bin")
        await call_tool("drop", target="text=Bin", data={"text/plain": "from outside"})
        await call_tool("click", target="tr >> nth=0 >> button")
        await call_tool("click", target=find_ref('"Twice"'), doubleClick=True, modifiers=["Shift"])
        await call_tool("verify_list_visible", target="ul", items=["Pear", "Plum"])
        await call_tool("click", target=find_ref('"Pay"'))
        await call_tool("wait_for", text="Paid 20", textGone="Loading")
        await call_tool("verify_element_visible", role="button", accessibleName="Paid")
        await call_tool("evaluate", function="() => sendLog('script', 's3cr3t-value'.length) // A comment")
        await call_tool("evaluate", function="function (element) { sendLog(element.localName) }", target="ul")
        await call_tool("mouse_click_xy", x=1000, y=600)
        await call_tool("scroll", direction="down", amount=10)
        await call_tool("resize", width=700, height=500)
        await call_tool("press_key", key="F2")
        await call_tool("tabs", action="new", url=f"{site.url}/file?body=Second")
        await call_tool("verify_text_visible", text="Second")
        await call_tool("tabs", action="close")
        await call_tool("verify_text_visible", text="Item 10")
        exported = await exported_test.export(agent, SPECIAL_CHARACTERS)
    assert "s3cr3t" not in exported + "".join(agent.replies)
    recorded = pop_request_paths()
    assert len(recorded) == 22
    for name in exported_test.filenames:
        with subtests.test(name):
            await exported_test.assert_passes(name, TOKEN="s3cr3t-value")
            assert pop_request_paths() == recorded


async def test_step_may_close_its_popup_before_returning(agent, site, exported_test, subtests):
    popup = site.add("<script>done = () => { opener.document.body.append('Signed in'); window.close() }</script>")
    await agent.call_tool("navigate", url=site.add(f"<button onclick=\"window.open('{popup}')\">Open</button>"))
    await agent.call_tool("click", target="button")
    await agent.call_tool("evaluate", tab="t2", function="() => new Promise(() => done())")
    await agent.call_tool("verify_text_visible", text="Signed in")
    await exported_test.export(agent, "Popup")
    for name in exported_test.filenames:
        with subtests.test(name):
            await exported_test.assert_passes(name)


async def test_popup_that_closes_before_its_step_fails_the_test(agent, site, exported_test, subtests):
    popup_html = "<button onclick='window.close()'>Allow</button>"
    popup = site.add(popup_html, "/popup")
    await agent.call_tool("navigate", url=site.add(f"<button onclick=\"window.open('{popup}')\">Open</button>"))
    await agent.call_tool("click", target="button")
    await agent.call_tool("click", tab="t2", target="button")
    await agent.call_tool("verify_text_visible", text="Open")
    await exported_test.export(agent, "Popup")
    for name in exported_test.filenames:
        with subtests.test(name):
            site.add(popup_html, "/popup")
            await exported_test.assert_passes(name)
            site.add("<script>setTimeout(() => window.close(), 500)</script>", "/popup")
            await exported_test.assert_fails(name)


FETCH_PAGE = """
<button onclick="ask()">Ask</button><p id=out></p>
<script>
let round = 0;
const answer = url => fetch(url).then(
  async reply => `${reply.status} ${reply.headers.get('x-key') ?? ''}${await reply.text()}`, () => 'failed');
async function ask() {
  const answers = await Promise.all(['/a?body=real', '/b?body=real', '/c?body=real'].map(answer));
  const stored = [...Object.entries(localStorage), ...Object.entries(sessionStorage)].sort();
  out.textContent = `Round ${++round}: ${answers.join(', ')} (${stored}).`.replaceAll('s3cr3t-value', 'the key');
}
</script>
"""


async def test_routes_offline_mode_and_web_storage_work_at_another_base_url(site, exported_test, subtests, tmp_path):
    (tmp_path / "b.txt").write_text("from a file")
    (tmp_path / ".env").write_text("TOKEN=s3cr3t-value\n")
    flags = "--headless", "--isolated", "--caps=testing,network,storage", "--secrets=.env"
    async with start_agent(tmp_path, *flags) as agent:
        call_tool = agent.call_tool

        async def fetch_and_verify(expected):
            await call_tool("click", target="button")
            await call_tool("verify_text_visible", text=expected)

        mock = {"status": 503, "body": "żółw", "contentType": "text/plain", "headers": ["X-Key: s3cr3t-value"]}
        await call_tool("route", pattern=f"{site.url}/a?*", **mock)
        await call_tool("navigate", url=site.add(FETCH_PAGE))
        # The route persists beyond the first recording.
        await call_tool("export_test", filename="earlier.json", reset=True)
        await call_tool("navigate", url=f"{site.url}/page0")
        await call_tool("route", pattern="**/b?*", bodyFile="b.txt")
        await call_tool("route", pattern="**/b?*", resourceType="image", abort="failed")
        await call_tool("route", pattern="**/c?*", resourceType="fetch", abort="failed")
        await call_tool("localstorage_set", key="login", value="TOKEN")
        await call_tool("sessionstorage_set", key="note", value='a "b"')
        await fetch_and_verify('Round 1: 503 the keyżółw, 200 from a file, failed (login,the key,note,a "b").')
        await call_tool("unroute")
        await call_tool("localstorage_delete", key="login")
        await call_tool("sessionstorage_clear")
        await call_tool("network_state_set", state="offline")
        await fetch_and_verify("Round 2: failed, failed, failed ().")
        await call_tool("network_state_set", state="online")
        await fetch_and_verify("Round 3: 200 real, 200 real, 200 real ().")
        exported = await exported_test.export(agent, "Mocks")
        assert "leaves out" not in agent.replies[-1] and "cannot run" not in agent.replies[-1]
    assert "s3cr3t" not in exported and str(tmp_path) not in exported
    session = tmp_path / "flow.json"
    session.write_text(session.read_text(encoding="utf-8").replace(site.url, site.other_url, 1), encoding="utf-8")
    for name in exported_test.filenames:
        with subtests.test(name):
            await exported_test.assert_passes(name, TOKEN="s3cr3t-value", BASE_URL=site.other_url)


async def test_code_editor_and_combobox_steps_are_exported(agent, site, exported_test, subtests):
    report_button = "<button onclick='textContent = `Got ${log} ${JSON.stringify(code)}`'>Tell</button>"
    await agent.call_tool("navigate", url=site.add(report_button + CODE_EDITOR + COMBOBOXES))
    await agent.call_tool("type", target=agent.find_ref('"Code'), text="a\nb")
    await agent.call_tool("select_option", target=agent.find_ref('"Size'), values=["Small"])
    await agent.call_tool("click", target=agent.find_ref('"Tell'))
    await agent.call_tool("verify_text_visible", text=r'Got Small "a\nb"')
    await exported_test.export(agent, "Widgets")
    for name in exported_test.filenames:
        with subtests.test(name):
            await exported_test.assert_passes(name)


HELD_KEY_PAGE = """<input aria-label=Name>
<button onclick="out.append(event.shiftKey ? ' shift-click' : ' click')">Pick</button>
<p id=out>Events:</p><script>onkeyup = event => event.key === 'Shift' && out.append(' released')</script>"""


async def test_held_modifier_applies_until_it_is_released(agent, site, exported_test, subtests):
    await agent.call_tool("navigate", url=site.add(HELD_KEY_PAGE))
    assert "keyboard.down('Shift')" in await agent.call_tool("keydown", key="shift")
    await agent.call_tool("click", target="button")
    await agent.call_tool("click", target="input")
    await agent.call_tool("press_key", key="a")
    await agent.call_tool("keyup", key="Shift")
    await agent.call_tool("press_key", key="b")
    await agent.call_tool("click", target="button")
    await agent.call_tool("verify_value", target="input", value="Ab")
    await agent.call_tool("verify_text_visible", text="Events: shift-click released click")
    assert "must be one key" in await agent.call_failing_tool("keydown", key="Control+a")
    await exported_test.export(agent, "Holds Shift")
    for name in exported_test.filenames:
        with subtests.test(name):
            await exported_test.assert_passes(name)
