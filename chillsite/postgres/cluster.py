"""Starts the cluster for its first user, and stops it after its last."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

import psutil
import psycopg
from django.core.management import CommandError
from filelock import FileLock, Timeout

from chillsite.folders import make_data_folder, server_user
from chillsite.postgres import binaries

NAME = "chill"
START_SECONDS = 120
# Loopback only, and no socket file, whose path has a length limit that a data folder can pass.
CONFIGURATION = "\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\nfsync = on\n"


class Cluster:
    def __init__(self, folder: Path, at_least: int = binaries.OLDEST) -> None:
        """`at_least` is the oldest Postgres that a new cluster may be made with."""
        self._at_least = at_least
        self.folder = make_data_folder(folder) / "postgres"
        self.data = self.folder / "server" / "data"
        self._access = self.folder / "access.json"
        self._log = self.folder / "postgres.log"
        self._control = FileLock(self.folder / "control.lock")

    @property
    def url(self) -> str:
        access = json.loads(self._access.read_text())
        return f"postgresql://{NAME}:{access['password']}@127.0.0.1:{access['port']}/{NAME}"

    @cached_property
    def programs(self) -> Path:
        version = self.data / "PG_VERSION"
        return binaries.find(int(version.read_text())) if version.exists() else binaries.find(at_least=self._at_least)

    @contextmanager
    def running(self) -> Iterator["Cluster"]:
        (self.folder / "users").mkdir(parents=True, exist_ok=True)
        self.folder.chmod(0o711)
        # The system lets go of a killed process's lock, so the locks held are exactly the live users.
        mine = FileLock(self.folder / "users" / f"{secrets.token_hex(8)}.lock")
        try:
            with self._control:
                mine.acquire()
                if not self.data.exists():
                    self._create()
                self._start(may_move=not self._used_by_others(mine))
            yield self
        finally:
            with self._control:
                mine.release()
                if not self._used_by_others(None) and self._server():
                    self._run("pg_ctl", "stop", "--pgdata", self.data, "--mode", "fast", "--wait")

    def revive(self) -> None:
        """Start it again, on the same port, if it has died."""
        if not self._server():
            with self._control:
                self._start(may_move=False)

    def _used_by_others(self, mine: FileLock | None) -> bool:
        used = False
        for path in (self.folder / "users").glob("*.lock"):
            if mine and path == Path(mine.lock_file):
                continue
            try:
                with FileLock(path, timeout=0):
                    pass
                path.unlink(missing_ok=True)
            except Timeout:
                used = True
        return used

    def _server(self) -> psutil.Process | None:
        """The pid file outlives a crash, and its pid may be a zombie's or a stranger's."""
        with suppress(OSError, ValueError, IndexError, psutil.Error):
            process = psutil.Process(int((self.data / "postmaster.pid").read_text().split()[0]))
            command = [word.replace("\\", "/") for word in process.cmdline()]
            if process.status() != psutil.STATUS_ZOMBIE and self.data.as_posix() in command:
                return process
        return None

    def _run(self, program: str, *args: str | Path) -> None:
        ran = subprocess.run(
            [self.programs / program, *args], capture_output=True, text=True, start_new_session=True, **server_user()
        )
        if ran.returncode:
            raise CommandError(f"Postgres's {program} failed: {' '.join(ran.stderr.split())}")

    def _write_access(self, password: str, port: int) -> None:
        draft = self._access.with_suffix(".new")
        draft.touch(mode=0o600)
        with draft.open("w") as file:
            json.dump({"password": password, "port": port}, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._access)

    def _create(self) -> None:
        # Built beside its place and then moved, so that a first start that is cut short leaves no half cluster.
        home, password = self.data.parent, secrets.token_urlsafe(24)
        draft, password_file = home / "new", home / "password"
        shutil.rmtree(draft, ignore_errors=True)
        home.mkdir(mode=0o700, exist_ok=True)
        password_file.write_text(password)
        for path in (home, password_file) if (owner := server_user()) else ():
            os.chown(path, owner["user"], owner["group"])
        self._write_access(password, _free_port())
        options = ["--username", NAME, "--auth", "scram-sha-256", "--encoding", "UTF8", "--locale", "C"]
        try:
            self._run("initdb", "--pgdata", draft, "--pwfile", password_file, *options)
        finally:
            password_file.unlink()
        with (draft / "postgresql.conf").open("a") as configuration:
            configuration.write(CONFIGURATION)
        draft.rename(self.data)

    def _start(self, *, may_move: bool) -> None:
        access, deadline = json.loads(self._access.read_text()), time.monotonic() + START_SECONDS
        attempts, started = 0, None
        while True:
            if not self._server() and (started is None or started.poll() is not None):
                # After a kill -9, the old server's children take a moment to notice and let go.
                if (attempts := attempts + 1) > 10:
                    break
                time.sleep(0.5 * (attempts > 1))
                if may_move and not _is_free(access["port"]):
                    access["port"] = _free_port()
                    self._write_access(**access)
                started = self._spawn(access["port"])
            with suppress(psycopg.OperationalError):
                return self._make_database()
            if time.monotonic() > deadline:
                break
            time.sleep(0.05)
        raise CommandError(f"The private database would not start; {self._log} says why.")

    def _spawn(self, port: int) -> subprocess.Popen[bytes]:
        (self.data / "postmaster.pid").unlink(missing_ok=True)
        self._log.touch(mode=0o600)
        with self._log.open("ab") as log:
            # A session of its own, so that Ctrl-C reaches Chill alone, which then stops it in good order.
            return subprocess.Popen(
                [self.programs / "postgres", "-D", self.data, "-p", str(port)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **server_user(),
            )

    def _make_database(self) -> None:
        with psycopg.connect(self.url, dbname="postgres", autocommit=True, connect_timeout=5) as connection:
            if not connection.execute("SELECT 1 FROM pg_database WHERE datname = %s", [NAME]).fetchone():
                connection.execute(f"CREATE DATABASE {NAME} {_locale(connection)} TEMPLATE template0")


def _locale(connection: psycopg.Connection) -> str:
    """ICU's root locale where there is one, so that É sorts and lower-cases the same on every system."""
    icu = connection.execute("SELECT 1 FROM pg_collation WHERE collname = 'und-x-icu'").fetchone()
    return "LOCALE_PROVIDER icu ICU_LOCALE 'und'" if icu else ""


def _is_free(port: int) -> bool:
    with suppress(OSError), socket.create_server(("127.0.0.1", port)):
        return True
    return False


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])
