"""Hands a build's jobs to Dask. The precast program starts this, and it ends when their channel closes.

A request is a number, a job's kind, its asset and a snapshot, each ended by a zero byte. An answer is four 32-bit
numbers (the request's, an outcome, the cluster's slots, a size) and that much text.

A task is only a call of subprocess.run, so workers need neither this package nor this version of Python.
"""
from __future__ import annotations

import asyncio
import importlib
import json
import logging
import math
import os
import socket
import struct
import subprocess
import sys
import time
import warnings
from typing import Any

_CHANNEL = 3
_HEADER = struct.Struct("=IIII")
_LONGEST_TEXT = 2000
_ABOUT_CLUSTER, _STILL_THERE = 0, 1
_OUTCOMES = ("done", "failed", "incomplete", "unusable")
_USUAL_PATIENCE = 10.0
_FIND_PRECAST = ('own=$1; shift; '
                 'exec "${PRECAST_PROGRAM:-$(command -v precast || printf %s "$own")}" worker --json "$@"')


class Unusable(Exception):
    pass


def _patience() -> float:
    text = os.environ.get("PRECAST_CLUSTER_PATIENCE") or str(_USUAL_PATIENCE)
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise Unusable(f"PRECAST_CLUSTER_PATIENCE must be a number of seconds, not {text!r}")


def _dask() -> Any:
    try:
        return importlib.import_module("distributed")
    except ImportError:
        raise Unusable(f"{sys.executable} has no Dask; install it (Debian: python3-distributed)") from None


def _describe(error: BaseException) -> str:
    """Dask reports a refusal or a bad certificate as a timeout, with the reason as its cause."""
    while error.__cause__:
        error = error.__cause__
    return str(error) or type(error).__name__


def _judge(done: subprocess.CompletedProcess[bytes]) -> tuple[str, str]:
    if done.returncode < 0:
        return "failed", f"it was ended there by signal {-done.returncode}"
    try:
        result = json.loads(done.stdout)
        outcome = _OUTCOMES[_OUTCOMES.index(result["outcome"])]
        # A cache that is down is the cause of whatever else is said.
        said = [each for each in result["diagnostics"] if each["code"] == "cache-unusable" and outcome == "unusable"]
        said += [each for each in result["diagnostics"] if each["severity"] == "error"]
        return outcome, "" if outcome == "done" else f"on a worker, {said[0]['message']}"
    except (ValueError, LookupError, TypeError):
        printed = done.stderr.decode(errors="replace").strip().splitlines() or [f"status {done.returncode}"]
        return "unusable", f"a worker cannot run this version of precast ({printed[-1]})"


class Driver:
    def __init__(self, requests: asyncio.StreamReader, answers: asyncio.StreamWriter, cache: str, program: str) -> None:
        self.requests = requests
        self.answers = answers
        self.command = ["/bin/sh", "-c", _FIND_PRECAST, "sh", os.fsencode(program), os.fsencode(f"--cache={cache}")]
        self.client: Any = None
        self.is_ready = False
        self.jobs: set[asyncio.Task[None]] = set()

    def answer(self, number: int, outcome: str, text: str = "", slots: int = 0) -> None:
        encoded = text[:_LONGEST_TEXT].encode(errors="replace")
        self.answers.write(_HEADER.pack(number, _OUTCOMES.index(outcome), slots, len(encoded)) + encoded)

    async def run_job(self, number: int, operands: list[bytes]) -> None:
        try:
            done = await self.client.submit(subprocess.run, (*self.command, "--", *operands), capture_output=True,
                                            stdin=subprocess.DEVNULL, key=f"precast-{os.urandom(16).hex()}")
            self.answer(number, *_judge(done))
        except BaseException as error:
            if type(error).__name__ == "KilledWorker":
                self.answer(number, "failed", "several workers died while they had it")
            else:
                self.answer(number, "unusable", f"a job was lost ({_describe(error)})")

    async def take_requests(self) -> None:
        while True:
            number, *operands = [(await self.requests.readuntil(b"\0"))[:-1] for _ in range(4)]
            job = asyncio.create_task(self.run_job(int(number), operands))
            self.jobs.add(job)
            job.add_done_callback(self.jobs.discard)

    async def show_life(self) -> None:
        while True:
            await asyncio.sleep(1)
            if self.jobs or not self.is_ready:
                self.answer(_STILL_THERE, "done")

    async def connect(self, address: str, patience: float) -> None:
        client = _dask().Client(address, asynchronous=True, timeout=patience, name="precast")
        self.client = await asyncio.wait_for(client, 2 * patience)

    async def watch(self, address: str) -> None:
        """Dask would keep jobs waiting for ever where there is no worker."""
        patience = _patience()
        await self.connect(address, patience)
        last_seen = time.monotonic()
        while time.monotonic() < last_seen + patience:
            slots = sum((await asyncio.wait_for(self.client.nthreads(), patience)).values())
            if slots and not self.is_ready:
                self.is_ready = True
                self.answer(_ABOUT_CLUSTER, "done", slots=slots)
            if slots:
                last_seen = time.monotonic()
            await asyncio.sleep(min(0.5, patience / 4))
        raise Unusable(f"it has had no workers for {patience:g} s")

    async def serve(self, address: str) -> None:
        tasks = [asyncio.create_task(each) for each in (self.take_requests(), self.watch(address), self.show_life())]
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        try:
            ended.pop().result()
        except Unusable as error:
            self.answer(_ABOUT_CLUSTER, "unusable", str(error))
        except (Exception, asyncio.CancelledError) as error:
            self.answer(_ABOUT_CLUSTER, "unusable", f"the scheduler does not answer ({_describe(error)})")
        # Leaving makes the scheduler drop the jobs that have not started.
        if self.client:
            await asyncio.wait([asyncio.ensure_future(self.client.close())], timeout=1)


async def _serve_channel(address: str, cache: str, program: str) -> None:
    requests, answers = await asyncio.open_connection(sock=socket.socket(fileno=_CHANNEL))
    await Driver(requests, answers, cache, program).serve(address)
    # Dask's own clean-up can wait for a scheduler that is gone.
    os._exit(0)


def _require_linux() -> None:
    if sys.platform == "win32":
        sys.exit("a cluster can be used only from Linux")


def print_version() -> None:
    """For ``precast doctor``."""
    _require_linux()
    try:
        print("distributed", _dask().__version__)
    except Unusable as error:
        sys.exit(str(error))


def main() -> None:
    _require_linux()
    # Nobody reads what is printed between jobs, so it would fill the pipe.
    logging.disable()
    warnings.simplefilter("ignore")
    asyncio.run(_serve_channel(*sys.argv[1:]))
