"""Two replicas behind the example configurations of HAProxy and nginx, and one behind a gateway."""

import os
import queue
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import grpc
import judge_pb2 as pb
import pytest
from judge_pb2_grpc import JudgeServiceStub

from support import ROOT, SAMPLES, Server, eventually, free_address, is_listening, shell

CALLS = 'oxo_calls_total{method="Judge",status="Ok"}'
FLAGS = ["--search-threads=1", "--drain-timeout=600"]


def haproxy(places, _folder):
    command = ["haproxy", "-db", "-n", "200", "-f", ROOT / "examples/haproxy.cfg"]
    names = ["OXO_PROXY", "OXO_FIRST", "OXO_SECOND"]
    return subprocess.Popen(command, env={**os.environ, **dict(zip(names, places, strict=True))})


def nginx(places, folder):
    recipe = (ROOT / "examples/nginx.conf").read_text()
    for port, place in enumerate(places, 50050):
        recipe = recipe.replace(f"127.0.0.1:{port} ", f"{place}\t")
    (folder / "nginx.conf").write_text(recipe)
    return subprocess.Popen(["/usr/sbin/nginx", "-p", folder, "-c", "nginx.conf"])


@contextmanager
def replicas_behind(proxy, folder, *flags):
    with Server(*FLAGS, *flags) as first, Server(*FLAGS, *flags) as second:
        address = free_address()
        with proxy([address, first.address, second.address], folder) as running:
            try:
                eventually(lambda: is_listening(address))
                yield address, first, second
            finally:
                running.terminate()


@pytest.fixture
def cluster(tmp_path):
    with replicas_behind(haproxy, tmp_path) as running:
        yield running


@pytest.mark.parametrize("proxy", [haproxy, nginx])
def test_no_row_is_lost_when_one_replica_is_killed_and_the_last_restarts(proxy, tmp_path):
    with replicas_behind(proxy, tmp_path) as (address, first, second):
        arguments = f"timeout 120 oxo analyze --from text --server {address}".split()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        with subprocess.Popen(arguments, **pipes) as running, ExitStack() as successors:
            print("XO.......", file=running.stdin)
            assert "oxo_value" in running.stdout.readline()
            for replica in (first, second):
                assert "x-wins" in running.stdout.readline()
                replica.process.kill()
                replica.process.wait()
                print("XO.......", file=running.stdin)
            time.sleep(1)  # The outage itself.
            successors.enter_context(Server(*FLAGS, listen=second.address))
            assert "x-wins" in running.communicate()[0]
        assert running.returncode == 0


@pytest.mark.release
@pytest.mark.parametrize("proxy", [haproxy, nginx])
def test_a_search_of_two_minutes_has_all_its_time(proxy, tmp_path):
    with replicas_behind(proxy, tmp_path, "--search-time=120") as (address, *_):
        began = time.monotonic()
        command = f"oxo analyze --size 4x11 --line 4 --plies --server {address} --format json"
        assert '"value":"x-wins"' in shell(f"echo {'.' * 44} | {command}")
        assert time.monotonic() - began >= 120


def test_a_gateway_with_stock_keepalive_rules_does_not_cut_a_search():
    class PassThrough(grpc.GenericRpcHandler):
        def service(self, details):
            call = channel.unary_unary(details.method)
            return grpc.unary_unary_rpc_method_handler(lambda request, _: call(request))

    with Server("--search-time=16") as server, grpc.insecure_channel(server.address) as channel:
        gateway = grpc.server(ThreadPoolExecutor(8), [PassThrough()])
        port = gateway.add_insecure_port("127.0.0.1:0")
        gateway.start()
        command = f"oxo analyze --size 4x11 --line 4 --plies --server 127.0.0.1:{port}"
        # A slow machine may leave even the value undecided.
        assert "in-progress" in shell(f"echo {'.' * 44} | {command} || [ $? = 3 ]")
        assert server.metric('oxo_calls_total{method="Analyze",status="Ok"}') == 2
        gateway.stop(None)


def test_streams_pass_through(cluster):
    output = shell(f"oxo judge --server {cluster[0]} {SAMPLES}/final-state.in")
    assert output == (SAMPLES / "final-state.ans").read_text()


def test_a_draining_replica_gets_no_new_stream(cluster):
    address, first, second = cluster
    request = pb.JudgeRequest(problem=pb.PROBLEM_WINNER, boards=["XOBBBBBBB"])
    streams = 'oxo_calls_total{method="JudgeStream",status="Ok"}'
    held = queue.Queue()
    with grpc.insecure_channel(first.address) as direct, grpc.insecure_channel(address) as channel:
        # An open call keeps the replica draining, with its port open.
        draining = JudgeServiceStub(direct).JudgeStream(iter(held.get, None))
        eventually(lambda: first.metric("oxo_open_streams") == 1)
        first.process.terminate()

        def ten_streams_reach_the_second():
            before = second.metric(streams)
            for _ in range(10):
                assert len(list(JudgeServiceStub(channel).JudgeStream(iter([request])))) == 1
            return second.metric(streams) - before >= 10 and first.process.poll() is None

        eventually(ten_streams_reach_the_second)
        held.put(None)
        assert list(draining) == []


@pytest.mark.parametrize(
    ("command", "blow"), [("judge --problem winner", signal.SIGSTOP), ("analyze", signal.SIGKILL)]
)
def test_losing_a_replica_mid_file_changes_nothing_in_the_output(cluster, command, blow, tmp_path):
    address, first, second = cluster
    game = "--size 4x4 --line 4"
    boards = shell(f"oxo generate --problem winner {game} --count 100").splitlines(True)[1:]
    # `timeout` only bounds a failure.
    arguments = f"timeout 120 oxo {command} {game} --server {address}".split()
    pipes = {"stdin": subprocess.PIPE, "stdout": (tmp_path / "out").open("w"), "text": True}
    with subprocess.Popen(arguments, **pipes) as running:
        running.stdin.writelines(boards * 30)
        running.stdin.flush()
        calls = CALLS.replace("Judge", command.split()[0].title())
        eventually(lambda: min(first.metric(calls), second.metric(calls)) > 20)
        first.process.send_signal(blow)
        running.stdin.writelines(boards * 30)
    (tmp_path / "in").write_text("".join(boards * 60))
    # Which of several best moves is played depends on what a replica's table holds.
    facts = "| cut -d, -f1-7"
    assert running.returncode == 0
    assert shell(f"cat out {facts}", tmp_path) == shell(
        f"oxo {command} {game} in {facts}", tmp_path
    )


@contextmanager
def callers(address, boards):
    """Sixteen threads call until the block ends, and none may see a call fail."""
    request = pb.JudgeRequest(problem=pb.PROBLEM_WINNER, boards=["XOBBBBBBB"] * boards)
    done = threading.Event()

    def call_until_done(stub):
        while not done.is_set():
            assert stub.Judge(request, timeout=30).results[0].answer == pb.ANSWER_X_WINS

    # Without retries, so that the client cannot hide a failed call.
    options = [("grpc.enable_retries", 0)]
    with grpc.insecure_channel(address, options) as channel, ThreadPoolExecutor(16) as pool:
        threads = [pool.submit(call_until_done, JudgeServiceStub(channel)) for _ in range(16)]
        try:
            yield
        finally:
            done.set()
        assert [thread.exception() for thread in threads] == [None] * 16


def serves_more(replica, calls):
    served = replica.metric(CALLS)
    eventually(lambda: replica.metric(CALLS) > served + calls)


@pytest.mark.parametrize(("boards", "calls"), [(1, 300), (4096, 30)])
def test_a_rolling_restart_under_load_fails_no_call(cluster, boards, calls):
    address, *replicas = cluster
    with ExitStack() as successors, callers(address, boards):
        for replica in replicas:
            serves_more(replica, calls)
            replica.stop()
            serves_more(successors.enter_context(Server(*FLAGS, listen=replica.address)), calls)


def test_a_short_pause_of_every_replica_fails_no_call(cluster):
    address, *replicas = cluster
    with callers(address, 1):
        serves_more(replicas[0], 100)
        for replica in replicas:
            replica.process.send_signal(signal.SIGSTOP)
        time.sleep(1)  # The pause itself.
        for replica in replicas:
            replica.process.send_signal(signal.SIGCONT)
        serves_more(replicas[1], 100)
