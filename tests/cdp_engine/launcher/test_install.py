import io
import stat
import zipfile

import pytest

from cdp_engine.errors import LaunchError
from cdp_engine.launcher.host import Host, get_browsers_directory
from cdp_engine.launcher.install import install_chrome_for_testing, install_debian_packages
from tests.support.launcher_fixtures import create_archive

pytestmark = pytest.mark.usefixtures("temporary_root")


@pytest.mark.parametrize(
    ("path", "response", "cause"),
    [
        ("/versions.json", (503, b""), "HTTP 503"),
        ("/versions.json", (200, b"<html>"), "not a list of Chrome for Testing versions"),
        ("/linux64/chrome-headless-shell.zip", (200, b"PK cut short"), "not a zip file"),
    ],
)
async def test_a_failed_download_installs_nothing(path, response, cause, linux_host, catalogue_url, mock_server):
    mock_server.routes[path] = response
    with pytest.raises(LaunchError, match=cause):
        await install_chrome_for_testing(linux_host, get_browsers_directory(), catalogue_url)
    assert list(get_browsers_directory().glob("*")) == []


async def test_a_platform_without_a_build_is_reported(catalogue_url, tmp_path):
    with pytest.raises(LaunchError, match="no build for linux on riscv64"):
        await install_chrome_for_testing(Host("linux", "riscv64", tmp_path, {}), tmp_path, catalogue_url)


def test_the_stderr_of_apt_is_reported(linux_host, tmp_path):
    apt = tmp_path / "apt-get"
    apt.write_text('#!/bin/sh\necho "refused: $*" >&2; exit 100\n')
    apt.chmod(0o755)
    with pytest.raises(LaunchError, match=r"refused: .*install .*chromium chromium-headless-shell"):
        install_debian_packages(linux_host)


async def test_a_windows_install_configures_the_sandbox_in_a_directory_with_inherited_permissions(
    catalogue_url, mock_server, tmp_path
):
    """On Windows, Python turns the mode 0o700 into an owner-only ACL, which moved files keep."""
    directory, modes, buffer = get_browsers_directory(), [], io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        setup = zipfile.ZipInfo("chrome-win64/setup.exe")
        setup.external_attr = (stat.S_IFREG | 0o755) << 16
        archive.writestr(setup, f'#!/bin/sh\necho "$1" > {tmp_path}/argument; exit 78\n')

    def serve_archive():
        modes.extend(path.stat().st_mode for path in directory.glob(".partial-*"))
        return 200, buffer.getvalue()

    mock_server.routes["/win64/chrome.zip"] = serve_archive
    mock_server.routes["/win64/chrome-headless-shell.zip"] = 200, create_archive("chrome-headless-shell")
    await install_chrome_for_testing(Host("windows", "amd64", tmp_path, {}), directory, catalogue_url)
    expected = f"--configure-browser-in-directory={directory}/chrome-140.0.1.2/chrome-win64\n"
    assert (tmp_path / "argument").read_text() == expected
    assert modes == [directory.stat().st_mode]
