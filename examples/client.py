"""Streams `winner` boards from standard input to an Oxo server, and prints a line for each.

pip install grpcio grpcio-tools
oxo proto > judge.proto
python -m grpc_tools.protoc -I. --python_out=. --pyi_out=. --grpc_python_out=. judge.proto
echo XOBBBBBBB | PYTHONPATH=. python client.py 127.0.0.1:50051
"""

import sys
import time
from collections.abc import Iterator

import grpc
import judge_pb2 as pb
from judge_pb2_grpc import JudgeServiceStub

# A message costs Python far more than a board costs the server.
BOARDS_PER_MESSAGE = 1000
ATTEMPTS = 8


def batches(boards: list[str], first_id: int) -> Iterator[pb.JudgeRequest]:
    for start in range(first_id * BOARDS_PER_MESSAGE, len(boards), BOARDS_PER_MESSAGE):
        yield pb.JudgeRequest(
            id=str(start // BOARDS_PER_MESSAGE),
            problem=pb.PROBLEM_WINNER,
            boards=boards[start : start + BOARDS_PER_MESSAGE],
        )


def judge(address: str, boards: list[str]) -> Iterator[pb.CaseResult]:
    """The server keeps nothing between calls, so a new one starts at the first unanswered id."""
    next_id = 0
    with grpc.insecure_channel(address) as channel:
        for attempt in range(1, ATTEMPTS + 1):
            try:
                for response in JudgeServiceStub(channel).JudgeStream(batches(boards, next_id)):
                    yield from response.results
                    next_id = int(response.id) + 1
                return
            except grpc.RpcError as error:
                if error.code() != grpc.StatusCode.UNAVAILABLE or attempt == ATTEMPTS:
                    raise
                print(f"{error.details()}; resuming at batch {next_id}", file=sys.stderr)
                time.sleep(0.1 * 2**attempt)


def main() -> None:
    address = sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:50051"
    for result in judge(address, sys.stdin.read().splitlines()):
        if result.HasField("answer"):
            print(pb.Answer.Name(result.answer))
        elif result.HasField("rejection"):
            print(f"rejected [{result.rejection.code}] {result.rejection.message}")
        else:
            print("undecided")


if __name__ == "__main__":
    main()
