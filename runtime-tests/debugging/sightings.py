"""Random programs with the values that a debugger must show, as `runtime-tests --debug --print` gives them."""

import re
import subprocess
from collections import defaultdict
from pathlib import Path

Variables = dict[str, list[float]]


class Program:
    """A case file, with the variables that each thread of the first group has at each probe."""

    def __init__(self, build: Path, seed: int, lacks: list[str]) -> None:
        command = [str(build / "bin/runtime-tests"), "--target", "dxil", "--debug", "--random", "1", "--print"]
        command += ["--seed", str(seed), *(word for lack in lacks for word in ("--lacks", lack))]
        self.seed = seed
        self.text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        self.flags = re.findall(r"^//! flags (.*)", self.text, re.M)[0].split()
        self.sightings: dict[tuple[int, int], list[Variables]] = defaultdict(list)
        for line, thread, values in re.findall(r"^// at (\d+) 0 (\d+):(.*)", self.text, re.M):
            pairs = (word.split("=") for word in values.split())
            self.sightings[int(line), int(thread)].append(
                {name: [int(number) for number in numbers.split(",")] for name, numbers in pairs}
            )

    def check(self, line: int, thread: int, shown: Variables) -> int:
        """Fails unless all variables are shown as they were at one visit. Gives the number of their scalars."""
        visits = self.sightings[line, thread]
        for whole in visits:
            # A static that only the entry point uses is its own, and a debugger may show one frame alone.
            visit = {name: values for name, values in whole.items() if name in shown or name[0] != "g"}
            if all(name in shown and same(shown[name], values) for name, values in visit.items()):
                return sum(len(values) for values in visit.values())
        raise AssertionError(f"seed {self.seed}, line {line}, thread {thread}: shown {shown}, not one of {visits}")


def same(shown: list[float], computed: list[float]) -> bool:
    """The generator gives an unsigned 64-bit number as a signed one."""
    return len(shown) == len(computed) and all(a in (b, b + 2**64) for a, b in zip(shown, computed))
