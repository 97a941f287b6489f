"""A Hive metastore on loopback, from the jars that the tests use."""

from collections.abc import Iterator
from contextlib import contextmanager

from servers import HOST, class_path, free_port, home, running

SETTINGS = {
    "javax.jdo.option.ConnectionURL": "jdbc:derby:memory:hive;create=true",
    "datanucleus.schema.autoCreateAll": "true",
    "hive.metastore.schema.verification": "false",
    "hive.metastore.event.db.notification.api.auth": "false",
    "metastore.task.threads.always": "org.apache.hadoop.hive.metastore.events.EventCleanerTask",
    "metastore.thrift.bind.host": HOST,
    "fs.defaultFS": "file:///",
}
OPENED = ("lang", "net", "nio", "util", "util.concurrent", "util.concurrent.atomic")


@contextmanager
def metastore() -> Iterator[str]:
    """Yields its Thrift address. Its catalog is in memory."""
    jars = class_path("hive")
    port = free_port()
    with home(None) as folder:
        settings = SETTINGS | {
            "hive.metastore.warehouse.dir": str(folder / "managed"),
            "hive.metastore.warehouse.external.dir": str(folder / "warehouse"),
        }
        properties = (
            f"<property><name>{name}</name><value>{value}</value></property>" for name, value in settings.items()
        )
        (folder / "hive-site.xml").write_text(f"<configuration>{''.join(properties)}</configuration>", encoding="utf-8")
        java = ["java", "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", f"-Djava.io.tmpdir={folder}"]
        java += [f"--add-opens=java.base/java.{package}=ALL-UNNAMED" for package in OPENED]
        java += ["-cp", f"{folder}:{jars}", "org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", str(port)]
        with running(java, folder, port):
            yield f"thrift://{HOST}:{port}"
