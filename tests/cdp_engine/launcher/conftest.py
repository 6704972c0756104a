from tests.support.launcher_fixtures import catalogue_url, linux_host, mock_server, temporary_root

__all__ = ["catalogue_url", "linux_host", "mock_server", "temporary_root"]
