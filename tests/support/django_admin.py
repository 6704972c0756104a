"""A stock Django admin on loopback. Run as a script, this file is the whole project."""

import logging
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

USER, PASSWORD = "root", "tulip-harbour-77"


@dataclass
class Admin:
    url: str
    database: Path

    def query(self, sql, *values):
        with closing(sqlite3.connect(self.database)) as connection, connection:
            return connection.execute(sql, values).fetchall()


@contextmanager
def start_admin(directory, users=3):
    """With the groups Editors, Support and Finance, and users user000 and so on, of whom every other is staff."""
    database = directory / "admin.sqlite3"
    command = [sys.executable, "-P", __file__, str(database), str(users)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Admin(f"http://127.0.0.1:{int(process.stdout.readline())}/admin/", database)
        finally:
            process.kill()


def _serve_admin(database, users):
    import django
    from django.conf import settings

    apps = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
    processors = [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]
    settings.configure(
        SECRET_KEY="for tests only",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        INSTALLED_APPS=[f"django.contrib.{app}" for app in apps],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
        LOGGING_CONFIG=None,
    )
    django.setup()

    from django.contrib import admin
    from django.contrib.auth.models import Group, User
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.handlers.wsgi import WSGIHandler
    from django.core.management import call_command
    from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
    from django.urls import path

    urlpatterns.append(path("admin/", admin.site.urls))
    call_command("migrate", verbosity=0)
    User.objects.create_superuser(USER, password=PASSWORD)
    Group.objects.bulk_create(Group(name=name) for name in ("Editors", "Support", "Finance"))
    User.objects.bulk_create(
        User(username=f"user{n:03}", email=f"user{n:03}@example.test", is_staff=n % 2 == 0) for n in range(users)
    )
    WSGIRequestHandler.disable_nagle_algorithm = True
    logging.disable()
    server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
    server.set_app(StaticFilesHandler(WSGIHandler()))
    print(server.server_port, flush=True)
    server.serve_forever()


urlpatterns = []

if __name__ == "__main__":
    _serve_admin(sys.argv[1], int(sys.argv[2]))
