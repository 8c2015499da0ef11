"""Fuzz one kind of parser for some CPU seconds. Needs `pip install atheris`.

python -m benchmarks.fuzz values|dates|urls|spans|yaml|state|property|events SECONDS

Each kind of failure is printed once, and its input is kept in benchmarks/results/fuzz/.
"""

import os
import pkgutil
import sys
import time
import traceback
from importlib import import_module
from pathlib import Path

import atheris

RESULTS = Path(__file__).parent.parent / "results" / "fuzz"
SLOW_SECONDS = 1


class Trial:
    def __init__(self, name, check, seconds):
        self.name, self.check = name, check
        self.ends_at = time.process_time() + seconds
        self.inputs, self.failures = 0, set()

    def __call__(self, data):
        text, started = data.decode(errors="ignore"), time.process_time()
        self.inputs += 1
        try:
            self.check(text)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [
                f for f in frames if "site-packages" not in f.filename and "/lib/" not in f.filename
            ]
            self.note(
                f"{type(error).__name__}-{Path(ours[-1].filename).stem}-{ours[-1].lineno}", text
            )
        if time.process_time() - started > SLOW_SECONDS:
            self.note("slow", text)
        if started > self.ends_at:
            print(f"{self.name}: {self.inputs:,} inputs, {len(self.failures)} kinds of failure")
            sys.stdout.flush()
            # libFuzzer would report SystemExit as a crash.
            os._exit(bool(self.failures))

    def note(self, failure, text):
        if failure not in self.failures:
            self.failures.add(failure)
            (RESULTS / f"{self.name}-{failure}.txt").write_bytes(text.encode())
            print(f"{self.name}: {failure}", flush=True)


def main(name, seconds):
    with atheris.instrument_imports(include=["listings"]):
        from benchmarks.fuzz.targets import TARGETS

        # Readers import their rules on first use, which would be too late for coverage.
        for package in TARGETS[name].packages:
            for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
                import_module(module.name)
    from benchmarks.fuzz.mutation import Mutator

    target = TARGETS[name]
    seeds = sorted(set(target.seeds()))
    corpus = RESULTS / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed.encode(errors="replace"))
    options = [f"-max_len={target.longest}", "-seed=1", f"-artifact_prefix={RESULTS}/", str(corpus)]
    trial = Trial(name, target.check, float(seconds))
    atheris.Setup([sys.argv[0], *options], trial, custom_mutator=Mutator(seeds, target.words()))
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
