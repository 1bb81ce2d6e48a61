"""Two replicas behind the example HAProxy configuration."""

import os
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import judge_pb2 as pb
import pytest
from judge_pb2_grpc import JudgeServiceStub

from support import ROOT, SAMPLES, Server, eventually, free_address, is_listening, shell

CALLS = 'oxo_calls_total{method="Judge",status="Ok"}'


@pytest.fixture
def cluster():
    with Server() as first, Server() as second:
        address = free_address()
        places = {"OXO_PROXY": address, "OXO_FIRST": first.address, "OXO_SECOND": second.address}
        command = ["haproxy", "-db", "-n", "200", "-f", ROOT / "examples/haproxy.cfg"]
        with subprocess.Popen(command, env={**os.environ, **places}) as proxy:
            try:
                eventually(lambda: is_listening(address))
                yield address, first, second
            finally:
                proxy.kill()


def test_streams_pass_through(cluster):
    output = shell(f"oxo judge --server {cluster[0]} {SAMPLES}/final-state.in")
    assert output == (SAMPLES / "final-state.ans").read_text()


def test_stopping_a_replica_under_load_fails_no_call(cluster):
    address, first, second = cluster
    request = pb.JudgeRequest(problem=pb.PROBLEM_WINNER, boards=["XOBBBBBBB"])
    done = threading.Event()

    def call_until_done(stub):
        for _ in range(1_000_000):
            assert stub.Judge(request, timeout=30).results[0].answer == pb.ANSWER_X_WINS
            if done.is_set():
                return

    # Without retries, so that the client cannot hide a failed call.
    options = [("grpc.enable_retries", 0)]
    with grpc.insecure_channel(address, options) as channel, ThreadPoolExecutor(16) as pool:
        callers = [pool.submit(call_until_done, JudgeServiceStub(channel)) for _ in range(16)]
        try:
            eventually(lambda: min(first.metric(CALLS), second.metric(CALLS)) > 1000)
            first.stop()
            served = second.metric(CALLS)
            eventually(lambda: second.metric(CALLS) > served + 5000)
        finally:
            done.set()
        assert [caller.exception() for caller in callers] == [None] * 16
