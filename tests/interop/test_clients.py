"""grpcurl, grpcio and the example clients."""

import json
import queue
import shutil
import subprocess
import sys
import time

import grpc
import judge_pb2 as pb
import pytest
from google.rpc import error_details_pb2
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from grpc_status import rpc_status
from judge_pb2_grpc import JudgeServiceStub

from support import ROOT, SAMPLES, Server, eventually, shell

ANSWERS = {"XOBBBBBBB": pb.ANSWER_X_WINS, "BBBBBBBBB": pb.ANSWER_DRAW}


@pytest.fixture
def stub(server):
    with grpc.insecure_channel(server.address) as channel:
        yield JudgeServiceStub(channel)


def winner(*boards, **fields):
    return pb.JudgeRequest(problem=pb.PROBLEM_WINNER, boards=boards, **fields)


def test_grpcurl_needs_no_proto_file(server, tmp_path):
    request = '{"problem":"PROBLEM_WINNER","boards":["XOBBBBBBB"]}'
    call = f"grpcurl -plaintext -d '{request}' {server.address} oxo.v1.JudgeService/Judge"
    assert json.loads(shell(call, tmp_path)) == {"results": [{"answer": "ANSWER_X_WINS"}]}
    for service in shell(f"grpcurl -plaintext {server.address} list").split():
        assert "rpc " in shell(f"grpcurl -plaintext {server.address} describe {service}")


def test_grpcurl_shows_the_field_at_fault(server):
    call = f"! grpcurl -plaintext -d '{{}}' {server.address} oxo.v1.JudgeService/Judge 2>&1"
    assert '"field": "problem"' in shell(call)


def test_the_manuals_recipe_carries_a_million_boards(server, tmp_path):
    shell("oxo generate --problem final-state --count 1000000 --out .", tmp_path)
    page = (ROOT / "docs/api.md").read_text().replace("\\\n", "").replace("|\n", "|")
    recipe = next(line for line in page.splitlines() if "base64" in line).removeprefix("$ ")
    recipe = recipe.replace("examples/samples/winner.in", "final-state-001.in")
    output = shell(recipe.replace("localhost:50051", server.address), tmp_path)
    assert output == (tmp_path / "final-state-001.ans").read_text()


def test_older_clients_find_the_service_by_v1alpha_reflection(server):
    with grpc.insecure_channel(server.address) as channel:
        assert "oxo.v1.JudgeService" in ProtoReflectionDescriptorDatabase(channel).get_services()


@pytest.mark.parametrize("compression", [None, grpc.Compression.Gzip])
@pytest.mark.parametrize("name", ["winner", "final-state"])
def test_python_judges_each_sample_in_small_chunks(stub, name, compression):
    data = (SAMPLES / f"{name}.in").read_bytes()
    chunks = (pb.JudgeTextRequest(data=data[start : start + 7]) for start in range(0, len(data), 7))
    responses = stub.JudgeText(chunks, compression=compression)
    assert "".join(r.output for r in responses) == (SAMPLES / f"{name}.ans").read_text()


def test_python_gets_each_answer_before_it_sends_the_next(stub):
    requests = queue.Queue()
    responses = stub.JudgeStream(iter(requests.get, None), timeout=60)
    for board, answer in ANSWERS.items():
        requests.put(winner(board))
        assert next(responses).results[0].answer == answer
    requests.put(pb.JudgeRequest(problem=99))
    with pytest.raises(grpc.RpcError) as failure:
        next(responses)
    requests.put(None)
    detail = error_details_pb2.BadRequest()
    assert rpc_status.from_call(failure.value).details[0].Unpack(detail)
    assert detail.field_violations[0].field == "problem"


@pytest.mark.release
def test_python_may_send_100000_messages_and_read_20_seconds_late(stub):
    boards = list(ANSWERS) * 50_000
    requests = (winner(board, id=str(number)) for number, board in enumerate(boards))
    responses = stub.JudgeStream(requests, timeout=600)
    time.sleep(20)
    found = [(response.id, response.results[0].answer) for response in responses]
    assert found == [(str(number), ANSWERS[board]) for number, board in enumerate(boards)]


def test_a_search_under_a_deadline_comes_back_undecided(stub):
    request = winner("B" * 64, size=pb.BoardSize(rows=8, columns=8, line=5))
    assert stub.Judge(request, timeout=3).results[0].WhichOneof("outcome") == "undecided"


@pytest.mark.parametrize(
    ("client", "lines"),
    [
        (
            [sys.executable, ROOT / "examples/client.py"],
            ["ANSWER_X_WINS", "ANSWER_DRAW", "rejected [bad-square] expected X, O or B, found '0'"],
        ),
        (
            [ROOT / "target/debug/examples/client"],
            ["X wins the game.", "The game goes to the cat.", "rejected [bad-square]"],
        ),
    ],
    ids=["python", "rust"],
)
def test_an_example_client_resumes_after_a_restart(client, lines, tmp_path):
    # Nothing reads its output meanwhile, so it cannot have finished when the server stops.
    (tmp_path / "boards").write_text("\n".join([*ANSWERS, "X0BBBBBBB"] * 200_000))
    with Server("--drain-timeout=0.1") as first, open(tmp_path / "boards") as stdin:
        running = subprocess.Popen([*client, first.address], stdin=stdin, stdout=subprocess.PIPE)
        eventually(lambda: first.metric('oxo_cases_total{answer="draw"}') > 0)
        first.stop()
    with Server(listen=first.address) as second:
        printed = running.communicate(timeout=120)[0].decode().splitlines()
        assert running.returncode == 0 and second.metric('oxo_cases_total{answer="draw"}') > 0
    assert all(map(str.startswith, printed, lines * 200_000)) and len(printed) == 600_000


@pytest.mark.release
def test_a_go_client_that_is_generated_from_oxo_proto_alone_streams_cases(server, tmp_path):
    shutil.copy(ROOT / "tests/interop/client.go", tmp_path / "main.go")
    go = "PATH=/usr/lib/go/bin:$PATH GO111MODULE=off GOPATH=$PWD:/usr/share/gocode go"
    generate = "protoc --go_out=src --go-grpc_out=src judge.proto"
    shell(f"mkdir src && oxo proto > judge.proto && {generate}", tmp_path)
    printed = shell(f"{go} run main.go {server.address} {' '.join(ANSWERS)}", tmp_path)
    assert printed.split() == ["ANSWER_X_WINS", "ANSWER_DRAW"]


def test_the_example_plays_whole_games_within_its_deadline(server):
    endings = shell(f"{sys.executable} examples/play.py {server.address} 8").splitlines()
    assert len(endings) == 8 and all(line.endswith(("_WON", "_DRAW")) for line in endings)


def test_a_target_of_several_addresses_is_logged_and_has_a_way_round(server):
    target = f"ipv4:{server.address},{server.address}"
    with grpc.insecure_channel(target) as channel, pytest.raises(grpc.RpcError):
        JudgeServiceStub(channel).Judge(winner(), timeout=30)
    assert b"grpc.default_authority" in server.process.stderr.readline()
    with grpc.insecure_channel(target, [("grpc.default_authority", "oxo")]) as channel:
        assert JudgeServiceStub(channel).Judge(winner("XOBBBBBBB"), timeout=30).results
