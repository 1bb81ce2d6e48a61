"""Plays whole games of 6x6, four in a row, asking an Oxo server for each move within 200 ms.

Generate judge_pb2 as client.py says, and then:
PYTHONPATH=. python play.py 127.0.0.1:50051 10
"""

import random
import sys

import grpc
import judge_pb2 as pb
from judge_pb2_grpc import JudgeServiceStub

SIZE = pb.BoardSize(rows=6, columns=6, line=4)
SECONDS_PER_MOVE = 0.2


def play(stub: JudgeServiceStub, seed: int) -> pb.Analysis:
    """Two random moves open the game, so that no two are alike. Oxo plays both sides after that."""
    squares = ["."] * (SIZE.rows * SIZE.columns)
    for mark, index in zip("XO", random.Random(seed).sample(range(len(squares)), 2), strict=True):
        squares[index] = mark
    while True:
        request = pb.AnalyzeRequest(boards=["".join(squares)], size=SIZE)
        facts: pb.Analysis = stub.Analyze(request, timeout=SECONDS_PER_MOVE).results[0]
        if facts.status != pb.STATUS_IN_PROGRESS:
            return facts
        index = (facts.move.row - 1) * SIZE.columns + facts.move.column - 1
        if not facts.HasField("move") or squares[index] != ".":
            sys.exit(f"no legal move for {facts.board}")
        squares[index] = "X" if facts.to_move == pb.PLAYER_X else "O"


def main() -> None:
    address = sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:50051"
    with grpc.insecure_channel(address) as channel:
        grpc.channel_ready_future(channel).result(timeout=10)
        for seed in range(int(sys.argv[2]) if len(sys.argv) > 2 else 1):
            end = play(JudgeServiceStub(channel), seed)
            print(end.board, pb.Status.Name(end.status))


if __name__ == "__main__":
    main()
