import pytest

from cdp_engine import DeadlineExceeded, DialogOpen, ProtocolError, TargetGone
from protocol_fixtures.replay import ReplayTransport, load_recording

STEPS = load_recording("failures")


@pytest.fixture
async def replay():
    """Stopped while the tab is open, with a command that is never answered."""
    transport = ReplayTransport()
    await transport.play(STEPS["answered"])
    return transport


def get_replies(replay):
    """The replies to a script that never finishes, a slow one, a quick one and an invalid command."""
    return [exchange.reply for exchange in replay.exchanges[-4:]]


async def test_replies_are_matched_to_commands_in_any_order(replay):
    pending, slow, quick, invalid = get_replies(replay)
    assert not pending.done()
    assert [reply.result()["result"]["value"] for reply in (slow, quick)] == [1, "half \ufffd"]
    with pytest.raises(ProtocolError, match="describeNode"):
        invalid.result()


async def test_a_closed_tab_fails_its_commands_and_no_others(replay):
    pending, tab = get_replies(replay)[0], replay.frames.main.session
    await replay.play(STEPS["closed"])
    assert pending.exception() and isinstance(tab.send("Page.enable").exception(), TargetGone)
    assert list(replay.connection.sessions.values()) == [replay.connection.root]
    assert not replay.connection.root.send("Browser.getVersion").done()


async def test_a_lost_connection_fails_everything_with_its_cause(replay):
    replay.disconnect("The pipe broke.")
    with pytest.raises(TargetGone, match="pipe broke"):
        get_replies(replay)[0].result()


async def test_a_reply_after_the_timeout_is_dropped(replay):
    root = replay.connection.root
    with pytest.raises(DeadlineExceeded, match="getVersion"):
        await root.send("Browser.getVersion", timeout=0)
    late, waiting = replay.written[-1]["id"], root.send("Browser.getVersion")
    replay.deliver(b'{"id":%d,"result":{}}' % late)
    assert not waiting.done()


async def test_a_blocked_session_sends_only_what_is_urgent(replay):
    tab, pending = replay.frames.main.session, get_replies(replay)[0]
    tab.block(DialogOpen("A dialog is open."))
    tab.send("Page.handleJavaScriptDialog", urgent=True)
    assert isinstance(pending.exception(), DialogOpen) and isinstance(tab.send("Page.reload").exception(), DialogOpen)
    assert replay.written[-1]["method"] == "Page.handleJavaScriptDialog"


async def test_invalid_messages_and_a_failing_handler_keep_the_connection_open(replay):
    root, events = replay.connection.root, []
    root.on("Target.targetCreated", lambda event: event["absent"])
    root.on("Target.targetCreated", events.append)
    garbage = (b"{not json", b"7", b'{"type":"hello"}', b'{"error":{}}', b'{"method":"X.y","sessionId":"unknown"}')
    for raw in (*garbage, b'{"method":"Target.targetCreated"}'):
        replay.deliver(raw)
    assert events == [{}] and not root.close_error
