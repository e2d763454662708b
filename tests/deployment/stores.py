"""An S3 server on loopback, and the tests' own Hadoop client."""

import contextlib
import json
import os
import subprocess
from unittest import mock

from deployment.clusters import USER
from deployment.servers import JAVA, LOOPBACK, SMALL_JVM, SPARK_HOME, Process, fetched, free_ports
from py4j.java_gateway import GatewayParameters, JavaGateway, launch_gateway

ACCESS_KEY, SECRET_KEY = "dummy-access-key-3f9a", "dummy-secret-key-71c4"
BUCKET = "s3a://crawl"


@contextlib.contextmanager
def s3_server(folder):
    """Yields the server and the Hadoop properties that reach it."""
    weed, identities = fetched("seaweedfs/bin/weed"), folder / "identities.json"
    keys = {"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}
    identity = {"name": USER, "credentials": [keys], "actions": ["Admin", "Read", "Write", "List"]}
    identities.write_text(json.dumps({"identities": [identity]}))
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    command = [weed, "server", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", f"-dir={folder}"]
    command += ["-master.peers=none", "-master.volumeSizeLimitMB=256", "-volume.max=40", "-volume.minFreeSpace=0"]
    command += ["-s3", f"-s3.config={identities}", "-s3.port.iceberg=0"]
    command += ["-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"]
    command += [f"-{name}={port}" for name, port in ports.items()]
    with Process(command, folder / "weed.log", cwd=folder) as server:
        server.wait_until(lambda: "Start Seaweed S3 API Server" in server.said)
        master = f"-master=127.0.0.1:{ports['master.port']}.{ports['master.port.grpc']}"
        filer = f"-filer=127.0.0.1:{ports['filer.port']}.{ports['filer.port.grpc']}"
        order = f"s3.bucket.create -name {BUCKET.removeprefix('s3a://')}\n".encode()
        subprocess.run([weed, "shell", master, filer], input=order, check=True, timeout=300, cwd=folder)
        properties = {
            "fs.s3a.endpoint": f"http://127.0.0.1:{ports['s3.port']}",
            "fs.s3a.endpoint.region": "us-east-1",
            "fs.s3a.path.style.access": "true",
            "fs.s3a.aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            "fs.s3a.access.key": ACCESS_KEY,
            "fs.s3a.secret.key": SECRET_KEY,
            "fs.s3a.buffer.dir": str(folder / "buffers"),
        }
        yield server, properties


class Client:
    """Moves files with Hadoop's own calls, so that the product is not checked against itself."""

    def __init__(self, jvm, properties):
        self.jvm, self.configuration = jvm, jvm.org.apache.hadoop.conf.Configuration()
        for key, value in properties.items():
            self.configuration.set(key, value)
        self._path = jvm.org.apache.hadoop.fs.Path

    def put(self, local, uri):
        for file in filter(os.path.isfile, [local, *local.rglob("*")]):
            target = self._system(uri).create(self._path(uri + str(file).removeprefix(str(local))), True)
            self.jvm.org.apache.hadoop.io.IOUtils.copyBytes(
                self.jvm.java.io.FileInputStream(str(file)), target, 65536, True
            )

    def get(self, uri, local):
        """File by file, as SeaweedFS goes on listing an emptied folder for a while."""
        system = self._system(uri)
        files = system.listFiles(self._path(uri), True)
        while files.hasNext():
            source = files.next().getPath()
            target = self._path(f"file://{local}{source.toString().removeprefix(uri)}")
            system.copyToLocalFile(False, source, target, True)
        return local

    def owners(self, uri):
        return {status.getOwner() for status in self._system(uri).listStatus(self._path(uri))}

    def _system(self, uri):
        return self._path(uri).getFileSystem(self.configuration)


@contextlib.contextmanager
def hadoop_client(properties, jars=()):
    with mock.patch.dict(os.environ, LOOPBACK | {"HADOOP_USER_NAME": USER}):
        port, token, process = launch_gateway(
            jarpath=str(next(SPARK_HOME.glob("jars/py4j-*.jar"))),
            classpath=os.pathsep.join([f"{SPARK_HOME}/jars/*", *map(str, jars)]),
            javaopts=["-Xmx256m", *SMALL_JVM.split()],
            java_path=JAVA,
            die_on_exit=True,
            enable_auth=True,
            return_proc=True,
        )
    gateway = JavaGateway(gateway_parameters=GatewayParameters(port=port, auth_token=token))
    try:
        yield Client(gateway.jvm, properties)
    finally:
        gateway.shutdown()
        process.kill()
