"""Installation of Debian's Chromium packages or of Chrome for Testing."""

import asyncio
import platform
import secrets
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import click
import httpx

from ..errors import LaunchError
from ..protocol.http import create_http_client, describe_http_error
from ..protocol.urls import validate_url
from ..utils.tasks import wait_uninterrupted
from .archive import extract_archive
from .host import Host

DEFAULT_CATALOGUE_URL = (
    "https://googlechromelabs.github.io/chrome-for-testing/last-known-good-versions-with-downloads.json"
)
_DEBIAN_PACKAGES = ("chromium", "chromium-headless-shell", "fonts-liberation")
_PRODUCTS = ("chrome-headless-shell", "chrome")
_PLATFORMS = {
    ("linux", "x86_64"): "linux64",
    ("linux", "aarch64"): "linux-arm64",
    ("mac", "arm64"): "mac-arm64",
    ("mac", "x86_64"): "mac-x64",
    ("windows", "amd64"): "win64",
    ("windows", "arm64"): "win64",
    ("windows", "x86"): "win32",
}
_READ_TIMEOUT = 60.0


def can_use_debian_packages(host: Host) -> bool:
    """Ubuntu has apt too, but its chromium is a snap, which cannot use the profile directories in the cache."""
    if host.system != "linux" or not host.is_root or not shutil.which("apt-get"):
        return False
    try:
        return platform.freedesktop_os_release()["ID"] == "debian"
    except OSError:
        return False


def install_debian_packages(host: Host) -> None:
    environ = {**host.environ, "DEBIAN_FRONTEND": "noninteractive"}
    for arguments in (["update"], ["install", "--yes", "--no-install-recommends", *_DEBIAN_PACKAGES]):
        command = ["apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120", *arguments]
        result = subprocess.run(command, env=environ, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
        # An update that fails for one source still leaves the others usable.
        if result.returncode and arguments != ["update"]:
            raise LaunchError(f"apt-get could not install Chromium:\n{result.stderr.strip()[-1000:]}")


async def install_chrome_for_testing(
    host: Host, output_directory: Path, catalogue_url: str = DEFAULT_CATALOGUE_URL
) -> None:
    """Download the stable Chrome and its headless shell into `output_directory`, with progress on stderr."""
    validate_url(catalogue_url, "The catalogue's address", "http", "https")
    try:
        async with await create_http_client(catalogue_url, timeout=_READ_TIMEOUT) as client:
            version, urls = _parse_stable_downloads((await client.get(catalogue_url)).raise_for_status(), host)
            output_directory.mkdir(parents=True, exist_ok=True)
            for product, url in urls.items():
                destination = output_directory / f"{product}-{version}"
                await _install_build(client, url, destination, label=f"{product} {version}")
                if host.system == "windows":
                    await asyncio.to_thread(_configure_sandbox, destination)
    except (httpx.HTTPError, httpx.InvalidURL, OSError, zipfile.BadZipFile) as error:
        raise LaunchError(
            f"Chrome for Testing could not be installed: {describe_http_error(error)}. "
            "Try again, or install Chrome or Chromium."
        ) from error


async def _install_build(client: httpx.AsyncClient, url: str, destination: Path, *, label: str) -> None:
    """Extract to a staging directory first, so that an interrupted download is never mistaken for a browser."""
    # Not by `tempfile`: on Windows its owner-only ACL would stay on the files, and break the sandbox.
    staging_directory = destination.with_name(f".partial-{secrets.token_hex(8)}")
    archive, extracted = staging_directory / "archive.zip", staging_directory / "extracted"

    def extract_and_move() -> None:
        extract_archive(archive, extracted)
        shutil.rmtree(destination, ignore_errors=True)
        extracted.rename(destination)

    staging_directory.mkdir()
    try:
        await _download_file(client, url, archive, label=label)
        await wait_uninterrupted(asyncio.to_thread(extract_and_move))
    finally:
        await wait_uninterrupted(asyncio.to_thread(lambda: shutil.rmtree(staging_directory, ignore_errors=True)))


def _configure_sandbox(build_directory: Path) -> None:
    """Let Chrome's sandboxed processes read its files. The exit code is ignored: it is not 0 on success either."""
    for setup in build_directory.absolute().glob("*/setup.exe"):
        command = [str(setup), f"--configure-browser-in-directory={setup.parent}"]
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)


def _parse_stable_downloads(catalogue: httpx.Response, host: Host) -> tuple[str, dict[str, str]]:
    platform_name = _PLATFORMS.get((host.system, host.machine))
    try:
        stable = catalogue.json()["channels"]["Stable"]
        version = ".".join(str(int(part)) for part in stable["version"].split("."))
        urls = {
            product: build["url"]
            for product in _PRODUCTS
            for build in stable["downloads"][product]
            if build["platform"] == platform_name
        }
    except (ValueError, LookupError, TypeError) as error:
        raise LaunchError(f"{catalogue.url} is not a list of Chrome for Testing versions.") from error
    if not urls:
        raise LaunchError(f"Chrome for Testing has no build for {host.system} on {host.machine}. Install Chromium.")
    return version, urls


async def _download_file(client: httpx.AsyncClient, url: str, destination: Path, *, label: str) -> None:
    async with client.stream("GET", url) as response:
        size = int(response.raise_for_status().headers.get("content-length", 0))
        with destination.open("wb") as file, click.progressbar(length=size, label=label, file=sys.stderr) as bar:
            async for chunk in response.aiter_bytes():
                bar.update(file.write(chunk))
