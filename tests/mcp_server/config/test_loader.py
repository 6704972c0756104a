import json
import shlex
from pathlib import Path

import pytest

from cdp_engine import BrowserOptions, InvalidInput
from mcp_server.config import load_settings
from mcp_server.config.unsupported import UNSUPPORTED_OPTIONS


@pytest.fixture(autouse=True)
def change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load_command_line(line="", config=None, **variables):
    argv = shlex.split(line)
    if config is not None:
        Path("my config").mkdir(exist_ok=True)
        Path("my config/mcp.json").write_bytes(config if isinstance(config, bytes) else json.dumps(config).encode())
        argv += ["--config", "my config/mcp.json"]
    return load_settings(argv, {f"PLAYWRIGHT_MCP_{name}": value for name, value in variables.items()})


def test_defaults():
    settings = load_command_line()
    assert (settings.timeout_action, settings.timeout_navigation, settings.timeout_settle) == (5, 40, 5)
    assert settings.notices == []
    assert settings.to_browser_options() == BrowserOptions(profile="default")


def test_a_flag_overrides_a_variable_which_overrides_the_file():
    config = {"timeouts": {"action": 1000, "navigation": 1000, "settle": 1000}}
    settings = load_command_line(
        "--timeout-action 3000", config, TIMEOUT_ACTION="2000", TIMEOUT_NAVIGATION="2000", PORT=""
    )
    assert (settings.timeout_action, settings.timeout_navigation, settings.timeout_settle) == (3, 2, 1)
    assert load_command_line(config={"browser": {"isolated": True}}, ISOLATED="false").isolated is False


def test_the_three_sources_agree():
    flags = load_command_line(
        "--headless --no-sandbox --viewport-size 800x600 --caps=core,pdf --block-service-workers --browser msedge "
        "--grant-permissions geolocation midi --allowed-origins 'http://a.test;http://b.test:*' --no-webmcp"
    )
    variables = load_command_line(
        HEADLESS="1",
        SANDBOX="false",
        VIEWPORT_SIZE="800,600",
        CAPS="pdf",
        BLOCK_SERVICE_WORKERS="true",
        BROWSER="msedge",
        GRANT_PERMISSIONS="geolocation, midi",
        ALLOWED_ORIGINS="http://a.test; http://b.test:*",
    )
    launch = {"headless": True, "chromiumSandbox": False, "channel": "msedge"}
    context = {
        "viewport": {"width": 800, "height": 600},
        "serviceWorkers": "block",
        "permissions": ["geolocation", "midi"],
    }
    file = load_command_line(
        config={
            "browser": {"launchOptions": launch, "contextOptions": context, "browserName": "chromium"},
            "capabilities": ["pdf"],
            "network": {"allowedOrigins": ["http://a.test", "http://b.test:*"]},
            "extension": False,
        }
    )
    assert flags.model_dump() == variables.model_dump() == file.model_dump() | {"config": None}
    assert (flags.viewport_size, flags.caps, flags.sandbox) == ((800, 600), ["pdf"], False)


def test_relative_paths_resolve_against_their_source(tmp_path):
    settings = load_command_line("--output-dir out", {"browser": {"userDataDir": "profile"}})
    assert (settings.output_dir, settings.user_data_dir) == (tmp_path / "out", tmp_path / "my config/profile")
    assert settings.to_browser_options().profile is None


def test_npx_arguments_are_dropped_with_a_notice():
    settings = load_command_line("-y @playwright/mcp@latest --vision --caps pdf")
    assert settings.caps == ["pdf", "vision"]
    assert "-y @playwright/mcp@latest" in settings.notices[0]


def test_settings_without_effect_cause_a_notice():
    notices = load_command_line("--cdp-endpoint chrome --headless --host 127.0.0.1", HEADLES="1").notices
    assert [notice.split()[0] for notice in notices] == ["PLAYWRIGHT_MCP_HEADLES", "--headless", "--host"]


def test_http_settings_depend_on_the_port_and_host():
    def load_flags(*flags):
        return load_settings(flags, {})

    assert "no effect without --port" in load_flags("--shared-browser-context").notices[0]
    assert "one client at a time" in load_flags("--port=0", "--profile=work").notices[0]
    assert load_flags("--port=0", "--host=::1").follows_roots
    assert not load_flags("--port=0", "--host=0.0.0.0", "--token=t").follows_roots


def test_credentials_are_parsed_and_never_shown():
    settings = load_command_line(
        "--proxy-server http://me:hu%40sh@proxy.test:3128 --port 0 --host 0.0.0.0 --token hush"
    )
    options = settings.to_browser_options()
    assert (options.proxy_server, options.proxy_username, options.proxy_password) == (
        "http://proxy.test:3128",
        "me",
        "hu@sh",
    )
    assert not any(secret in repr(settings) + repr(options) for secret in ("hush", "hu@sh", "hu%40sh"))


def test_remote_browsers():
    attached = load_command_line(
        "--cdp-endpoint ws://b.test --cdp-header 'A: b:c' 'D: e,f' --cdp-timeout 500"
    ).to_browser_options()
    assert (attached.cdp_headers, attached.cdp_timeout) == ({"A": "b:c", "D": "e,f"}, 0.5)
    grid = load_settings([], {"SELENIUM_REMOTE_URL": "http://g.test", "SELENIUM_REMOTE_HEADERS": '{"A": "b"}'})
    assert (grid.to_browser_options().selenium_url, grid.to_browser_options().selenium_headers) == (
        "http://g.test",
        {"A": "b"},
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--headles", "--headless"),
        ("stray", "'stray' belongs to no flag"),
        ("--port", "--port"),
        ("--port 70000", "--port: .*65535"),
        ("--timeout-action soon", "--timeout-action: .*number"),
        ("--viewport-size big", "--viewport-size: .*1280x720"),
        ("--caps sight", "--caps: 'sight' is no capability"),
        ("--browser firefox", "--browser: firefox does not speak CDP"),
        ("--browser lynx", "--browser: 'lynx' is not a Chromium browser"),
        ("--codegen java", "--codegen: .*'python'"),
        ("--profile ../up", "--profile: .*cannot name a profile"),
        ("--init-script absent.js", "--init-script.*there is no file .*absent.js"),
        pytest.param(f"--init-script {'a' * 300}", "--init-script.*there is no file", id="a long file name"),
        pytest.param(f"--output-dir {'a' * 300}", "--output-dir: .* cannot be used", id="a long directory name"),
        ("--storage-state absent.json", "--storage-state: there is no file"),
        ("--secrets absent.env", "--secrets: .*absent.env cannot be read"),
        ("--config absent.json", "absent.json cannot be read"),
        ("--cdp-endpoint extension://chrome", "Playwright Extension"),
        ("--cdp-endpoint chrome --cdp-header oops", "--cdp-header: .*Name: value"),
        ("--bind name", "--bind is not supported"),
        ("--isolated --user-data-dir here", "--isolated cannot be combined with --user-data-dir"),
        ("--mobile --device 'iPhone 15'", "--mobile cannot be combined with --device"),
        ("--cdp-endpoint chrome --proxy-server p.test:1", "already running"),
        ("--proxy-server socks5://a:b@p.test:1", "SOCKS"),
        ("--proxy-bypass a.test", "--proxy-bypass needs --proxy-server"),
        ("--port 1 --host 0.0.0.0", "--host .* needs --token"),
    ],
)
def test_a_bad_command_line_is_refused_with_the_cause(line, message):
    with pytest.raises(InvalidInput, match=message):
        load_command_line(line)


@pytest.mark.parametrize("option", UNSUPPORTED_OPTIONS.values(), ids=UNSUPPORTED_OPTIONS)
def test_an_unsupported_setting_is_refused_wherever_it_is_given(option):
    attempts = [([option.flag, "x"], {})] if option.flag else []
    attempts += [([], {option.variable: "1"})] if option.variable else []
    for key in option.keys.split():
        config = True
        for part in reversed(key.split(".")):
            config = {part: config}
        Path(key).write_text(json.dumps(config))
        attempts.append((["--config", key], {}))
    assert attempts
    for argv, environ in attempts:
        with pytest.raises(InvalidInput) as refusal:
            load_settings(argv, environ)
        assert option.description in str(refusal.value)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (b'{"outputDir": ', "not valid JSON: .*line 1"),
        ([], "top level .* must be a JSON object"),
        ({"outputDirr": "x"}, "Did you mean outputDir"),
        ({"browser": {"launchOptions": {"slowMo": 5}}}, "browser.launchOptions.slowMo .* not supported"),
        ({"browser": {"browserName": "webkit"}}, "browser.browserName .* does not speak CDP"),
        ({"browser": {"contextOptions": {"geolocation": {"latitude": 1}}}}, r"geolocation .*\(longitude\)"),
        ({"webmcp": True}, "browser_evaluate"),
    ],
)
def test_a_bad_config_file_is_refused_by_name(config, message):
    with pytest.raises(InvalidInput, match=message) as refusal:
        load_command_line(config=config)
    assert "mcp.json" in str(refusal.value)


def test_files_saved_on_windows_read_the_same():
    Path("my secrets.env").write_bytes('\ufeffPASSWORD="żółw ${HOME}"\r\n# note\r\n\r\nexport PIN=12\r\n'.encode())
    settings = load_command_line(
        "--secrets 'my secrets.env'", '\ufeff{\r\n"testIdAttribute": "data-qa"\r\n}\r\n'.encode()
    )
    assert (settings.secrets, settings.test_id_attribute) == ({"PASSWORD": "żółw ${HOME}", "PIN": "12"}, "data-qa")


@pytest.mark.parametrize("line", ['B="hush', "hush"])
def test_a_broken_secrets_line_is_located_but_not_quoted(line):
    Path("s.env").write_text(f"A=1\n\n{line}\n")
    with pytest.raises(InvalidInput, match=r"PLAYWRIGHT_MCP_SECRETS_FILE: line 3 of .*s\.env") as refusal:
        load_command_line(SECRETS_FILE="s.env")
    assert "hush" not in str(refusal.value)


@pytest.mark.parametrize(("flag", "printed"), [("--help", "--snapshot-format"), ("-V", "version")])
def test_help_and_version_print_and_exit(flag, printed, capsys):
    with pytest.raises(SystemExit, match="0"):
        load_command_line(flag)
    assert printed in capsys.readouterr().out
