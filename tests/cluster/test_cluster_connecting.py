"""Reaching a scheduler, with and without TLS, and failing to."""

import os
import socket
import subprocess
from pathlib import Path

import pytest
import trio
from coordinators import coordinator
from loopback import Cluster, free_port
from support import needs, refusal, write_bot

from arena.errors import ArenaError
from arena.runners.cluster.link import open_link

HASTY = {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "500ms"}


@pytest.fixture
def match():
    return ["match", write_bot("a.py"), write_bot("b.py", option=-1), "--deals", 2]


def tls_settings(name):
    """One self-signed certificate, which is its own authority."""
    key, certificate = os.path.abspath(f"{name}.key"), os.path.abspath(f"{name}.pem")
    request = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", f"/CN={name}"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    settings = {"REQUIRE_ENCRYPTION": "True", "TLS__CA_FILE": certificate}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        settings |= {f"TLS__{role}__KEY": key, f"TLS__{role}__CERT": certificate}
    return {f"DASK_DISTRIBUTED__COMM__{setting}": value for setting, value in settings.items()}


@needs("openssl")
@pytest.mark.slow
def test_tls_admits_only_those_with_the_certificate(tmp_path, match):
    ours = tls_settings("ours")
    with Cluster(tmp_path / "cluster", protocol="tls", env=ours) as cluster:
        cluster.add_worker()
        with coordinator(cluster, *match, env=ours) as running:
            running.finish()
        stranger = refusal(*match, "--cluster", cluster.address, env=tls_settings("theirs"))
        unprepared = refusal(*match, "--cluster", cluster.address)
    assert running.games() == 4
    assert "TLS: self" in stranger and "signed certificate" in stranger
    assert "no TLS settings" in unprepared


def test_a_closed_port_is_one_line(match):
    address = f"tcp://127.0.0.1:{free_port()}"
    line = refusal(*match, "--cluster", address, env=HASTY)
    assert line.startswith(f"arena: cannot reach a Dask scheduler at {address}")
    assert not list(Path().glob("arena-results/*.sqlite"))


def test_a_server_that_says_nothing_is_one_line(match):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert "no answer" in refusal(*match, "--cluster", f"127.0.0.1:{server.getsockname()[1]}", env=HASTY)


@pytest.mark.parametrize(
    "address", ["", "127.0.0.1", "127.0.0.1:0", "127.0.0.1:70000", "http://127.0.0.1:1", "127.0.0.1:1\n"]
)
def test_a_bad_address_is_refused_before_any_connection(address):
    async def connect():
        async with open_link(address):
            pass

    with pytest.raises(ArenaError, match="write tcp://HOST:PORT"):
        trio.run(connect)


def test_a_missing_extra_is_one_line(match):
    Path("sitecustomize.py").write_text("import sys; sys.modules['dask'] = sys.modules['distributed'] = None")
    line = refusal(*match, "--cluster", "127.0.0.1:1", env={"PYTHONPATH": os.getcwd()})
    assert "pip install 'tractor-arena[cluster]'" in line
