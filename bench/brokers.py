"""Kafka and OpenSearch on loopback, from what the tests use."""

import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from servers import HOST, class_path, free_port, home, quietly, running

BROKER = """
process.roles=broker,controller
node.id=1
log.dirs={folder}/data
listeners=PLAINTEXT://{host}:{port},CONTROLLER://{host}:{controller}
advertised.listeners=PLAINTEXT://{host}:{port}
controller.listener.names=CONTROLLER
controller.quorum.voters=1@{host}:{controller}
offsets.topic.replication.factor=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=2
"""


@contextmanager
def kafka() -> Iterator[str]:
    java = ["java", "-Xmx1g", "-cp", class_path("kafka")]
    port = free_port()
    with home(None) as folder:
        settings = folder / "server.properties"
        settings.write_text(BROKER.format(folder=folder, host=HOST, port=port, controller=free_port()), "utf-8")
        quietly([*java, "kafka.tools.StorageTool", "format", "-t", uuid.uuid4().hex[:22], "-c", settings])
        with running([*java, "kafka.Kafka", settings], folder, port):
            yield f"{HOST}:{port}"


@contextmanager
def opensearch() -> Iterator[str]:
    """It does not run as root, and so runs from a copy that another user can read."""
    installed = Path(os.environ.get("OPENSEARCH_HOME") or sys.exit("This benchmark needs OPENSEARCH_HOME."))
    port = free_port()
    with home(None) as folder:
        for part in ("bin", "config", "lib", "modules/transport-netty4"):
            shutil.copytree(installed / part, folder / part)
        for part in ("plugins", "logs", "tmp"):
            (folder / part).mkdir()
        user = []
        if os.geteuid() == 0:
            quietly(["chown", "-R", "nobody", folder])
            user = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
        java = Path(shutil.which("java") or sys.exit("There is no java.")).resolve().parent.parent
        variables = [f"OPENSEARCH_HOME={folder}", f"OPENSEARCH_TMPDIR={folder}/tmp", f"OPENSEARCH_JAVA_HOME={java}"]
        settings = ["discovery.type=single-node", f"network.host={HOST}", f"http.port={port}"]
        settings += [f"transport.port={free_port()}", "cluster.routing.allocation.disk.threshold_enabled=false"]
        command = [*user, "env", *variables, f"{folder}/bin/opensearch", *(f"-E{setting}" for setting in settings)]
        with running(command, folder, port):
            yield f"http://{HOST}:{port}"
