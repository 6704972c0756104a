"""The sockets that the server listens on."""

import errno
import socket

from cdp_engine import InvalidInput

_UNAVAILABLE_ADDRESS_ERRNOS = (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT)


def create_listening_sockets(host: str, port: int) -> list[socket.socket]:
    """On each of the host's addresses, as a client may take `localhost` to be either IPv4 or IPv6."""
    sockets: list[socket.socket] = []
    try:
        address_infos = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        addresses = list(dict.fromkeys((family, address[0]) for family, _, _, _, address in address_infos))
        for family, address in addresses:
            try:
                sockets.append(socket.create_server((address, port), family=family))
            except OSError as error:
                if error.errno in _UNAVAILABLE_ADDRESS_ERRNOS and (sockets or (family, address) != addresses[-1]):
                    continue
                raise
            # Connections inherit it. Without it, each reply's body waits for its headers to be acknowledged.
            sockets[-1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            port = sockets[-1].getsockname()[1]
    except (OSError, UnicodeError) as error:
        for open_socket in sockets:
            open_socket.close()
        raise InvalidInput(f"Cannot listen on {host}, port {port}: {error}. Change --port or --host.") from error
    return sockets


def format_url_host(host: str) -> str:
    """An IPv6 address needs brackets in a URL."""
    return f"[{host}]" if ":" in host and not host.startswith("[") else host
