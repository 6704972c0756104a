"""The pages measured: some made here, and some from Debian's python3.11-doc and postgresql-doc-15."""

import mimetypes
from pathlib import Path

MANUALS = {
    "python": Path("/usr/share/doc/python3.11/html"),
    "postgresql": Path("/usr/share/doc/postgresql-doc-15/html"),
}

# Every page gets these at its top: an effect at once, an effect behind a request of 50 ms, and a field that echoes.
CONTROLS = """<script>document.body.insertAdjacentHTML('afterbegin', `<p style="position:relative;z-index:99999">
<button id=count value=0 onclick="textContent = 'Counted ' + ++value">Counted 0</button>
<button id=load value=0 onclick="fetch('/api?delay=50').then(() => textContent = 'Loaded ' + ++value)">Loaded 0</button>
<input id=note aria-label=Jotter oninput="echo.textContent = 'Noted ' + value"><button id=echo>Noted</button>
<select id=size aria-label=Size><option>S<option>M</select></p>`)</script>"""


def render_orders(rows):
    lines = (
        f"<tr><td><input type=checkbox aria-label='Select order {n}'><td><a href=/order/{n}>{1000 + n}</a>"
        f"<td>Customer {n * 7 % 113}<td>{n * 37 % 900}.50<td>{('Paid', 'Open', 'Void')[n % 3]}"
        for n in range(rows)
    )
    return (
        "<!doctype html><title>Orders</title><body><nav><a href=/>Home</a> <a href=/help>Help</a></nav><main>"
        f"<h1>Orders</h1><table><tr><th>Select<th>Order<th>Customer<th>Total<th>Status{''.join(lines)}</table></main>"
    )


class BenchmarkPages(dict):
    """A site's pages: `/orders/ROWS`, and the manuals."""

    MEASURED_PATHS = (
        "/orders/10",
        "/orders/500",
        "/postgresql/tutorial-join.html",
        "/postgresql/functions-string.html",
        "/python/tutorial/datastructures.html",
        "/python/library/stdtypes.html",
    )

    def get(self, path, default=None):
        if path.startswith("/orders/"):
            return render_orders(int(path.rpartition("/")[2])) + CONTROLS
        if not (file := self._find_file(path)):
            return super().get(path, default)
        body = file.read_bytes() + CONTROLS.encode() * (file.suffix == ".html")
        return lambda _request: (200, {"Content-Type": f"{mimetypes.guess_type(file)[0]}; charset=utf-8"}, body)

    def list_installed(self):
        return [path for path in self.MEASURED_PATHS if self.get(path)]

    def _find_file(self, path):
        manual, _, rest = path[1:].partition("/")
        file = MANUALS[manual] / rest if manual in MANUALS else None
        return file if file and file.is_file() else None
