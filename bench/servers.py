"""PostgreSQL and MariaDB on loopback, with their default settings, for as long as a benchmark needs them."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from trial import BENCH, SCRATCH, made

HOST = "127.0.0.1"
# PostgreSQL does not run as root.
AS_POSTGRES = ["setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"] if os.geteuid() == 0 else []


@dataclass(frozen=True)
class Database:
    scheme: str
    """'postgresql' or 'mysql'."""
    port: int
    database: str = "bench"
    host: str = HOST
    user: str = "bench"
    password: str = "loopback-only"

    @property
    def jdbc_url(self) -> str:
        return f"jdbc:{self.scheme}://{self.host}:{self.port}/{self.database}"

    @property
    def url(self) -> str:
        return f"{self.scheme}://{self.user}:{self.password}@{self.host}:{self.port}/{self.database}"

    @property
    def client(self) -> list[str]:
        """The command that runs the statements on its standard input, and prints bare rows."""
        if self.scheme == "postgresql":
            return ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1", self.url]
        login = [f"-h{self.host}", f"-P{self.port}", f"-u{self.user}", f"-p{self.password}"]
        return ["mariadb", "--no-defaults", "-BNr", "--quick", *login, self.database]

    def sql(self, text: str) -> str:
        return quietly(self.client, text)


def quietly(command: Sequence[str | Path], text: str = "") -> str:
    """The command's output. What it says on the side is shown only if it fails."""
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{command[0]} exited with {done.returncode}:\n{done.stdout[-4000:]}{done.stderr[-4000:]}")
    return done.stdout.strip()


def class_path(server: str) -> str:
    """The jars from which the tests run that server."""
    pom = BENCH.parent / "jobs" / "src" / "test" / server / "pom.xml"
    command = ["mvn", "-B", "-q", "-f", str(pom), "dependency:build-classpath", "-DincludeScope=runtime"]
    listed = made(f"{server}.classpath", lambda path: quietly([*command, f"-Dmdep.outputFile={path}"]))
    return listed.read_text(encoding="utf-8")


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@contextmanager
def running(command: Sequence[str | Path], folder: Path, port: int, stop: int = signal.SIGTERM) -> Iterator[None]:
    """Starts a server in the folder, waits for its port, and at the end sends it `stop`."""
    log = folder / "server.log"
    with log.open("wb") as out:
        server = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=out, stderr=out)
    try:
        while not listens(port):
            if server.poll() is not None:
                sys.exit(f"A server did not start:\n{log.read_text(encoding='utf-8', errors='replace')[-4000:]}")
            time.sleep(0.05)
        yield
    finally:
        server.send_signal(stop)
        server.wait()


@contextmanager
def home(kept: str | None) -> Iterator[Path]:
    if kept is None:
        with tempfile.TemporaryDirectory(prefix="sluice-bench-") as temporary:
            yield Path(temporary)
        return
    folder = SCRATCH / "servers" / kept
    folder.mkdir(parents=True, exist_ok=True)
    if subprocess.run([*AS_POSTGRES, "test", "-x", folder], check=False).returncode == 0:
        yield folder
    else:
        print(f"The user postgres cannot reach {folder}, so the data is not kept.", file=sys.stderr)
        with home(None) as folder:
            yield folder


def program(name: str, *folders: Path) -> Path:
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), *os.get_exec_path()]))
    return Path(found) if found else sys.exit(f"This benchmark needs {name}, which is not installed.")


@contextmanager
def postgres(kept: str | None = None) -> Iterator[Database]:
    """Its user is a superuser. The data is thrown away, unless it is `kept` under that name for the next run."""
    server = program("postgres", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    database = Database("postgresql", free_port())
    with home(kept) as folder:
        data = folder / "data"
        if not data.exists():
            if AS_POSTGRES:
                shutil.chown(folder, "postgres")
            secret = folder / "password"
            secret.write_text(database.password, encoding="utf-8")
            secret.chmod(0o644)
            options = ["-U", database.user, f"--pwfile={secret}", "--auth=scram-sha-256", "-E", "UTF8", "--no-locale"]
            quietly([*AS_POSTGRES, server.with_name("initdb"), "-D", data, "--no-sync", *options])
            quietly([*AS_POSTGRES, server, "--single", "-D", data, "postgres"], f"CREATE DATABASE {database.database}")
        address = ["-h", HOST, "-p", str(database.port)]
        command = [*AS_POSTGRES, str(server), "-D", str(data), *address, "-k", "", "-c", "TimeZone=UTC"]
        with running(command, folder, database.port, signal.SIGINT):
            # The port opens before recovery is over.
            while subprocess.run([server.with_name("pg_isready"), "-q", *address], check=False).returncode == 1:
                time.sleep(0.05)
            yield database


@contextmanager
def mariadb(kept: str | None = None) -> Iterator[Database]:
    """The data is thrown away, unless it is `kept` under that name for the next run."""
    server = program("mariadbd", Path("/usr/sbin"))
    database = Database("mysql", free_port())
    with home(kept) as folder, home(None) as sockets:
        options = ["--no-defaults", f"--datadir={folder / 'data'}", *(["--user=root"] if AS_POSTGRES else [])]
        if not (folder / "data").exists():
            quietly([program("mariadb-install-db"), *options, "--skip-test-db"])
        (folder / "start.sql").write_text(
            f"CREATE DATABASE IF NOT EXISTS {database.database};\n"
            f"GRANT ALL ON *.* TO {database.user} IDENTIFIED BY '{database.password}';\n",
            encoding="utf-8",
        )
        options += [f"--bind-address={HOST}", f"--port={database.port}", f"--socket={sockets / 'socket'}"]
        options += ["--skip-name-resolve", "--character-set-server=utf8mb4", f"--init-file={folder / 'start.sql'}"]
        with running([server, *options], folder, database.port):
            yield database
