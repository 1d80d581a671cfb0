"""A game's rules and a Spar agent, from Python. It needs only the standard library: copy it beside your program."""

import http.client
import json
import subprocess
from collections.abc import Sequence
from types import TracebackType
from typing import TypedDict, cast
from urllib.parse import urlsplit


class SparError(Exception):
    """Spar has refused a request, or has not started. The message names the cause."""


class Result(TypedDict):
    winner: int | None  # 0 for the side that the game names first, 1 for the other, None in a draw
    margin: int  # the first side's lead, in a game that has a count
    text: str


class Move(TypedDict):
    text: str


class Value(TypedDict):
    move: str
    value: float


class Spar:
    """Runs "spar serve" until it is closed, as at the end of a with block.

    The agent is written as on the command line. A learned one knows its game, and any other needs to be told.
    For a game of your own, program is the one that you have built. Each method takes all the moves so far.
    """

    def __init__(self, agent: str, game: str = "", program: str = "spar") -> None:
        self._game = game
        self._agent = "asked"  # so that it can be named, whatever its options
        command = [program, "serve", "--listen", "127.0.0.1:0", "--", f"{agent},name={self._agent}"]
        try:
            self._server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        except OSError as error:
            raise SparError(f"cannot start {program}: {error.strerror}") from error
        assert self._server.stdout is not None
        greeting = self._server.stdout.readline()  # which ends in the address
        if not greeting:
            raise SparError(self._server.communicate()[1].strip())
        self._address = urlsplit(greeting.split()[-1]).netloc

    def legal_moves(self, moves: Sequence[str]) -> list[str]:
        """There are none once the game is over. A side that must pass has the one move "pass"."""
        return [move["text"] for move in cast(list[Move], self.ask("position", moves=moves)["moves"])]

    def result(self, moves: Sequence[str]) -> Result | None:
        """How the game has ended, or None if it goes on."""
        return cast(Result | None, self.ask("position", moves=moves)["result"])

    def best_move(self, moves: Sequence[str], depth: int | None = None, seconds: float | None = None, seed: int | None = None) -> str:
        """The agent's move. A depth or a time takes the place of its own limits, and a seed settles ties the same way each time."""
        return cast(str, self.ask("move", moves=moves, agent=self._agent, depth=depth, seconds=seconds, seed=seed)["move"])

    def values(self, moves: Sequence[str], depth: int | None = None, seconds: float | None = None) -> dict[str, float]:
        """The agent's value of each legal move, for the side to move, with the move that it prefers first."""
        reply = self.ask("values", moves=moves, agent=self._agent, depth=depth, seconds=seconds)
        return {line["move"]: line["value"] for line in cast(list[Value], reply["values"])}

    def ask(self, name: str, **request: object) -> dict[str, object]:
        """Makes any request of the API that is about a game."""
        connection = http.client.HTTPConnection(self._address)
        try:
            connection.request("POST", f"/api/v1/{name}", json.dumps({"game": self._game, **request}))
            reply: dict[str, object] = json.load(connection.getresponse())
        finally:
            connection.close()
        if "error" in reply:
            raise SparError(reply["error"])
        return reply

    def close(self) -> None:
        self._server.terminate()
        self._server.communicate()

    def __enter__(self) -> "Spar":
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()
