"""A worker for a BuildGrid server: runs each action in an empty folder, with nothing but its inputs.

Usage: worker.py ADDRESS NAME PARTNER

It holds its first action until the partner has one too, so that a build that ends has used both.
"""

import hashlib
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import grpc
from buildgrid._protos.build.bazel.remote.execution.v2 import remote_execution_pb2 as execution
from buildgrid._protos.google.bytestream import bytestream_pb2, bytestream_pb2_grpc
from buildgrid._protos.google.devtools.remoteworkers.v1test2 import bots_pb2, bots_pb2_grpc

INSTANCE = "main"
CHUNK_SIZE = 1 << 20

address, name, partner = sys.argv[1:]
channel = grpc.insecure_channel(address, options=[("grpc.enable_http_proxy", 0)])
blobs = bytestream_pb2_grpc.ByteStreamStub(channel)
bots = bots_pb2_grpc.BotsStub(channel)


def download(digest):
    request = bytestream_pb2.ReadRequest(resource_name=f"{INSTANCE}/blobs/{digest.hash}/{digest.size_bytes}")
    return b"".join(part.data for part in blobs.Read(request)) if digest.size_bytes else b""


def upload(data):
    digest = execution.Digest(hash=hashlib.sha256(data).hexdigest(), size_bytes=len(data))
    resource = f"{INSTANCE}/uploads/{uuid.uuid4()}/blobs/{digest.hash}/{digest.size_bytes}"
    requests = [
        bytestream_pb2.WriteRequest(resource_name=resource, write_offset=start, data=data[start : start + CHUNK_SIZE])
        for start in range(0, len(data), CHUNK_SIZE)
    ]
    if requests:
        requests[-1].finish_write = True
        blobs.Write(iter(requests))
    return digest


def download_folder(digest, path):
    folder = execution.Directory.FromString(download(digest))
    path.mkdir(exist_ok=True)
    for file in folder.files:
        (path / file.name).write_bytes(download(file.digest))
        (path / file.name).chmod(0o555 if file.is_executable else 0o444)
    for child in folder.directories:
        download_folder(child.digest, path / child.name)


def upload_folder(path, descendants):
    folder = execution.Directory()
    for entry in sorted(path.iterdir()):
        if entry.is_dir():
            descendants.append(upload_folder(entry, descendants))
            folder.directories.add(name=entry.name, digest=upload(descendants[-1].SerializeToString()))
        else:
            folder.files.add(name=entry.name, digest=upload(entry.read_bytes()))
    return folder


def execute(action, root):
    command = execution.Command.FromString(download(action.command_digest))
    download_folder(action.input_root_digest, root)
    outputs = command.output_paths or [*command.output_files, *command.output_directories]
    for output in outputs:
        (root / output).parent.mkdir(parents=True, exist_ok=True)
    environment = {variable.name: variable.value for variable in command.environment_variables}
    ended = subprocess.run(command.arguments, cwd=root, env=environment, capture_output=True)
    result = execution.ActionResult(exit_code=ended.returncode, stderr_digest=upload(ended.stderr))
    for output in outputs:
        if (root / output).is_dir():
            descendants = []
            tree = execution.Tree(root=upload_folder(root / output, descendants), children=descendants)
            result.output_directories.add(path=output, tree_digest=upload(tree.SerializeToString()))
        elif (root / output).exists():
            result.output_files.add(path=output, digest=upload((root / output).read_bytes()))
    return result


def update(session):
    return bots.UpdateBotSession(bots_pb2.UpdateBotSessionRequest(name=session.name, bot_session=session), timeout=30)


session = bots_pb2.BotSession(bot_id=name, status=bots_pb2.OK)
request = bots_pb2.CreateBotSessionRequest(parent=INSTANCE, bot_session=session)
session = bots.CreateBotSession(request, timeout=30, wait_for_ready=True)
while True:
    while not session.leases:
        session = update(session)
    session.leases[0].state = bots_pb2.ACTIVE
    session = update(session)
    Path(f"{name}.working").touch()
    while not Path(f"{partner}.working").exists():
        time.sleep(0.1)

    lease = session.leases[0]
    action = execution.Action()
    lease.payload.Unpack(action)
    with tempfile.TemporaryDirectory() as root:
        lease.result.Pack(execute(action, Path(root)))
    lease.state = bots_pb2.COMPLETED
    session = update(session)
