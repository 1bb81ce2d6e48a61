import json
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "examples" / "samples"


class Server:
    """A real `oxo serve` on loopback."""

    def __init__(self, *flags, listen="127.0.0.1:0"):
        command = ["oxo", "serve", "--log-format=json", "--metrics-listen=127.0.0.1:0"]
        self.process = subprocess.Popen(
            [*command, "--listen", listen, *flags], stderr=subprocess.PIPE
        )
        self.metrics = json.loads(self.process.stderr.readline())["address"]
        self.address = json.loads(self.process.stderr.readline())["address"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def stop(self):
        self.process.terminate()
        assert self.process.wait(60) == 0

    def metric(self, series):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        page = direct.open(f"http://{self.metrics}/metrics").read().decode()
        values = (line.split()[-1] for line in page.splitlines() if line.startswith(series + " "))
        return float(next(values, 0))


def shell(script, cwd=ROOT):
    command = ["bash", "-eo", "pipefail", "-c", script]
    done = subprocess.run(
        command, cwd=cwd, capture_output=True, text=True, timeout=600, check=False
    )
    assert done.returncode == 0, f"{script}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def eventually(holds, seconds=60):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


def is_listening(address):
    host, port = address.split(":")
    with socket.socket() as probe:
        return probe.connect_ex((host, int(port))) == 0
