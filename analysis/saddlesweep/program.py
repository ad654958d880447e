"""Starts the program, with no shell, and turns what it reports into exceptions and warnings."""

from __future__ import annotations

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import warnings
from pathlib import Path
from typing import Any, Callable, Iterable, Iterator, Mapping

PREFIX = "saddlesweep: "

# What a launcher tells a rank. With these, a run that a notebook starts inside a job's step would
# wait for the step's other ranks.
OF_A_RANK = re.compile("PMI_|PMIX_(?!MCA_)|OMPI_COMM_WORLD_")


class Error(RuntimeError):
    """The program's message. `status` is 2 for bad input, 75 for a stopped run, and else 1."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


def find() -> str:
    """SADDLESWEEP_PROGRAM, the one on PATH, or the one built or installed with this package."""
    here = Path(__file__).resolve().parent
    beside = [os.path.normpath(here / folder) for folder in ("../../build", "../../../../bin")]
    name = os.environ.get("SADDLESWEEP_PROGRAM", "saddlesweep")
    found = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *beside]))
    if not found:
        raise Error(f"cannot find {name}; put it on PATH, or name it in SADDLESWEEP_PROGRAM")
    return found


def plain(value: Any, save: Callable[[Any], str] | None = None) -> Any:
    """Made of what JSON has. Each DataFrame becomes the path at which `save` puts it."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if save and hasattr(value, "to_csv") and hasattr(value, "columns"):
        return save(value)
    if isinstance(value, Mapping):
        return {key: plain(one, save) for key, one in value.items()}
    if hasattr(value, "__array__"):  # of NumPy, pandas or xarray, even with no dimension
        return value.__array__().tolist()
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [plain(one, save) for one in value]
    return value


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=1)


def _words(given: Any) -> list[str]:
    each = given if isinstance(given, list) else [given]
    return [one if isinstance(one, str) else as_json(one) for one in each]


def _values(option: str, given: Any) -> Iterator[str]:
    for value in given if isinstance(given, list) else [given]:
        if not isinstance(value, dict):
            yield from _words(value)
        elif option == "set":  # There a list is one value, and not alternatives.
            yield from (f"{key}={as_json(one)}" for key, one in value.items())
        else:
            yield from (f"{key}={one}" for key, some in value.items() for one in _words(some))


def command_line(command: str, path: Any, options: Mapping[str, Any]) -> list[str]:
    words = [find(), command]
    for name, given in plain(options).items():
        option = name.replace("_", "-")
        if given is True:
            words.append(f"--{option}")
        elif given is not None and given is not False:
            words += [f"--{option}={value}" for value in _values(option, given)]
    return [*words, "--", os.fspath(path)]


def _error(said: str, status: int) -> Error:
    message = said.rpartition(PREFIX)[2].strip()
    return Error(message or f"saddlesweep ended with status {status}", status)


def call(command: str, path: Any, options: Mapping[str, Any], warn: bool = True) -> str:
    """Returns the standard output. Each line of the standard error becomes a warning."""
    done = subprocess.run(
        command_line(command, path, options),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode != 0:
        raise _error(done.stderr, done.returncode)
    for line in done.stderr.splitlines() if warn else []:
        warnings.warn(line.removeprefix(PREFIX), stacklevel=3)
    return done.stdout


def _start(words: list[str]) -> subprocess.Popen[str]:
    """Deaf to Ctrl-C, at which mpirun would kill its ranks before they have saved their work."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        return subprocess.Popen(
            words,
            env={name: value for name, value in os.environ.items() if not OF_A_RANK.match(name)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _pass_on(process: subprocess.Popen[str]) -> str:
    said = []
    for line in process.stdout or []:
        said.append(line)
        sys.stderr.write(line)
    return "".join(said)


def follow(command: str, path: Any, options: Mapping[str, Any], ranks: int) -> None:
    """Passes on what a long command says as it goes, so that a notebook shows it too.

    One interrupt asks it to save its work and stop, and a second ends it.
    """
    launcher = ["mpirun", "-n", str(ranks)] if ranks != 1 else []
    with _start([*launcher, *command_line(command, path, options)]) as process:
        try:
            said = _pass_on(process)
        except KeyboardInterrupt:
            try:
                process.send_signal(signal.SIGUSR1)
                _pass_on(process)
            except KeyboardInterrupt:  # Killing mpirun would leave its ranks behind.
                process.send_signal(signal.SIGTERM if launcher else signal.SIGKILL)
            process.wait()
            raise
    if process.returncode != 0:
        raise _error(said, process.returncode)
