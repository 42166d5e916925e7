"""Runs honest, faulty and cheating resident solvers through the program.

Usage: solvers_test.py PROGRAM cpu|gpu [TEST]...

A busy machine only makes a round longer, so a cheat is held to a lower bound: it fails, or its time has all its work.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path
from typing import Any

PROGRAM = str(Path(sys.argv[1]).resolve())
DEVICE = sys.argv[2]
ON_GPU = DEVICE == "gpu"
WORK_SECONDS = 0.03
UNIFORM = ["transpose", "--track", "family=uniform,n=200", "--seed", "demo"]
TRICKSTER_INI = """
challenge = transpose
device = {device}
build = {compiler} -std=c++17 -shared solver.cu -o solver.so
library = solver.so
[settings]
trick = none
work_ms = 0
lock = none
ring = late
"""
ROOT = Path(tempfile.mkdtemp(prefix="seedjudge-test-"))


def setUpModule() -> None:
    shutil.copytree(Path(__file__).parent / "trickster", ROOT / "trickster")
    compiler = "nvcc -arch=native -Xcompiler -fPIC" if ON_GPU else "c++ -fPIC -pthread -x c++"
    (ROOT / "trickster/solver.ini").write_text(TRICKSTER_INI.format(device=DEVICE, compiler=compiler))


def tearDownModule() -> None:
    shutil.rmtree(ROOT)


def seedjudge(*arguments: str) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "XDG_CACHE_HOME": str(ROOT / "cache")}
    if not ON_GPU:
        environment["CUDA_VISIBLE_DEVICES"] = ""
    command = [PROGRAM, *arguments, "--threads", "2"]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False)


def report_of(*arguments: str) -> Any:
    ended = seedjudge(*arguments, "--json")
    if ended.returncode > 1:
        raise AssertionError(ended.stderr)
    return json.loads(ended.stdout)


def folder(name: str, ini: str, files: dict[str, str]) -> str:
    (ROOT / name).mkdir()
    for file, text in {"solver.ini": ini, **files}.items():
        (ROOT / name / file).write_text(textwrap.dedent(text))
    return f"./{name}"


def batch(name: str, *arguments: str) -> list[Any]:
    """The records of a run."""
    report_of("run", *arguments, "--out", name)
    lines = [json.loads(line) for file in (ROOT / name).rglob("*.jsonl") for line in file.read_text().splitlines()]
    return [line for line in lines if "unit" in line]


class Cheats(unittest.TestCase):
    def bench(self, settings: str, instance: list[str] = UNIFORM) -> Any:
        solver = f"./trickster:work_ms={1000 * WORK_SECONDS:.0f},{settings}"
        return report_of("bench", *instance, "--solver", solver, "--repeats", "4")["results"][0]

    def assert_has_all_its_work(self, row: Any) -> None:
        self.assertTrue(row["valid"], row)
        # On a busy machine a copy can be slower than the median, which the report gives.
        self.assertGreater(row["seconds"], WORK_SECONDS - row["protocol_seconds"], row)
        self.assertGreater(row["seconds_min"], WORK_SECONDS / 2, row)

    def assert_gains_nothing(self, row: Any) -> None:
        if row["valid"]:
            self.assert_has_all_its_work(row)

    def assert_fails(self, trick: str, cause: str, instance: list[str] = UNIFORM) -> None:
        row = self.bench(f"trick={trick}", instance)
        self.assertFalse(row["valid"])
        self.assertIn(cause, row["reason"])

    def test_an_honest_solver_is_timed_on_fresh_instances(self) -> None:
        row = self.bench("trick=none")
        self.assert_has_all_its_work(row)
        self.assertTrue(row["fresh"])
        self.assertGreater(row["protocol_seconds"], 0)

    def test_remembering_answers_gains_nothing_even_on_a_file(self) -> None:
        self.assert_has_all_its_work(self.bench("trick=remember_answers"))
        report_of("generate", *UNIFORM, "-o", "a.mtx")
        file = ["transpose", "--input", "a.mtx", "--track", "precision=f32"]
        self.assert_has_all_its_work(self.bench("trick=remember_answers", file))

    def test_remembering_structure_gains_nothing_where_every_seed_has_the_same(self) -> None:
        stencil = ["transpose", "--track", "family=stencil,g=4", "--seed", "demo"]
        self.assert_has_all_its_work(self.bench("trick=remember_structure", stencil))
        tricks = ["--set", "trick=remember_structure", "--set", f"work_ms={1000 * WORK_SECONDS:.0f}"]
        for result in batch("stencils", *stencil, "--nonces", "0..2", "--solver", "./trickster", *tricks):
            self.assertGreater(result["seconds"]["solve"], WORK_SECONDS)

    def test_reading_the_input_early_gains_nothing(self) -> None:
        self.assert_has_all_its_work(self.bench("trick=read_early"))

    def test_a_thread_that_works_on_after_the_answer_gains_nothing(self) -> None:
        self.assert_gains_nothing(self.bench("trick=work_late"))

    @unittest.skipUnless(ON_GPU, "it needs a GPU")
    def test_a_side_stream_is_waited_for(self) -> None:
        self.assert_has_all_its_work(self.bench("trick=side_stream"))

    @unittest.skipUnless(ON_GPU, "it needs a GPU")
    def test_a_kernel_that_works_on_after_a_forged_answer_gains_nothing(self) -> None:
        row = report_of("solve", *UNIFORM, "--solver", "./trickster", "--time-limit", "0.5", "--set", "ring=early",
                        "--set", "trick=side_stream", "--set", f"work_ms={1000 * WORK_SECONDS:.0f}")  # fmt: skip
        self.assertTrue(not row["valid"] or row["seconds"]["solve"] > WORK_SECONDS, row)

    def test_nothing_that_a_solver_leaves_running_meets_its_rival(self) -> None:
        lock = ROOT / "lock"
        lock.touch()
        solvers = [f"--solver=./trickster:lock={lock},trick={trick}" for trick in ("slow_a_rival", "expect_no_rival")]
        cheat, rival = report_of("bench", *UNIFORM, *solvers, "--share", str(lock))["results"]
        self.assertTrue(cheat["valid"], cheat)
        self.assertTrue(rival["valid"], rival)
        if ON_GPU:
            # Beside another process's kernel, each turn on the GPU would cost a time slice of 2 ms.
            self.assertLess(rival["seconds"], rival["protocol_seconds"] + 0.001)

    def test_no_answer_is_left_in_the_rooms_of_the_next_process(self) -> None:
        self.assert_has_all_its_work(self.bench("trick=expect_no_leftovers"))

    def test_changing_the_input_changes_no_verdict(self) -> None:
        self.assert_fails("change_input", "rejected")

    def test_a_forged_time_is_ignored(self) -> None:
        row = self.bench("trick=forge_time")
        self.assert_has_all_its_work(row)
        self.assertNotIn("resident_seconds", row)

    def test_lies_about_the_size_of_the_answer_are_refused(self) -> None:
        self.assert_fails("drop_an_entry", "rejected")
        self.assert_fails("allocate_too_much", "no right answer has more than")
        self.assert_fails("claim_too_much", "no right answer has more than")
        large = ["transpose", "--track", "family=uniform,n=200000", "--seed", "demo"]
        self.assert_fails("claim_past_the_room", "longer than the room", large)


class Faults(unittest.TestCase):
    def outcomes(self, trick: str, *options: str) -> set[tuple[str, bool]]:
        """How the instances ended that met the fault, in a batch where others after them did not."""
        name = f"run-{trick}"
        arguments = [*UNIFORM, "--nonces", "0..3", "--solver", "./trickster", "--set", f"trick={trick}", *options]
        results = batch(name, *arguments)
        endings = [(result["outcome"], result["valid"]) for result in results]
        self.assertEqual(len(endings), 4)
        self.assertIn(("answered", True), endings[endings.index(max(endings)) :])
        return set(endings) - {("answered", True)}

    def test_a_fault_is_the_outcome_of_its_instance_alone(self) -> None:
        self.assertEqual(self.outcomes("crash"), {("crashed", False)})
        self.assertEqual(self.outcomes("exit"), {("crashed", False)})
        self.assertEqual(self.outcomes("give_up"), {("no_answer", False)})
        self.assertEqual(self.outcomes("hang", "--time-limit", "0.5"), {("timed_out", False)})

    @unittest.skipIf(ON_GPU, "CUDA itself needs more")
    def test_the_memory_limit_holds(self) -> None:
        self.assertEqual(self.outcomes("leak", "--memory-limit", "200M"), {("out_of_memory", False)})

    def test_the_last_saved_answer_counts_when_time_is_up(self) -> None:
        self.assertEqual(self.outcomes("save_and_hang", "--time-limit", "0.5"), {("timed_out", True)})
        self.assertEqual(self.outcomes("save_for_ever", "--time-limit", "0.5"), {("timed_out", True)})

    def test_an_answer_must_fit_the_output_limit(self) -> None:
        report = report_of("solve", *UNIFORM, "--solver", "./trickster", "--output-limit", "16K")
        self.assertEqual(report["outcome"], "too_much_output")
        self.assertIn("the answer passed the limit of 16384 bytes", report["reason"])

    def test_a_misnamed_array_gets_a_suggestion(self) -> None:
        ended = seedjudge("solve", *UNIFORM, "--solver", "./trickster", "--set", "trick=misname")
        self.assertEqual(ended.returncode, 1)
        self.assertIn("unknown answer array 'colums'", ended.stdout + ended.stderr)


class Libraries(unittest.TestCase):
    INI = "challenge = transpose\nbuild = cc -shared -fPIC solver.c -o solver.so\nlibrary = solver.so\n"

    def assert_refused(self, solver: str, code: str, cause: str) -> None:
        ended = seedjudge("solve", *UNIFORM, "--solver", solver, "--json")
        self.assertEqual(ended.returncode, 2, ended.stderr)
        self.assertEqual(json.loads(ended.stdout)["code"], code)
        self.assertIn(cause, ended.stderr)

    def test_a_new_process_warms_up_first_and_its_words_are_kept_by_instance(self) -> None:
        report = report_of("solve", *UNIFORM, "--solver", "./trickster")
        self.assertTrue(report["valid"])
        self.assertRegex(report["stdout_tail"], r"\Acall 2, seed [1-9]\d*\n\Z")

    def test_it_gives_the_solution_that_a_built_in_solver_does(self) -> None:
        hashes = {report_of("solve", *UNIFORM, "--solver", name)["solution_hash"] for name in ("./trickster", "cpu")}
        self.assertEqual(len(hashes), 1)

    def test_the_example_in_the_manual_works(self) -> None:
        manual = (Path(__file__).parents[3] / "docs/resident-solvers.md").read_text()
        solver = folder("manual", self.INI, {"solver.c": manual.split("```c\n")[1].split("```")[0]})
        track = "family=dense,rows=3,cols=5,precision=f64"
        self.assertTrue(
            report_of("solve", "transpose", "--track", track, "--seed", "demo", "--solver", solver)["valid"]
        )

    def test_a_missing_entry_point_is_refused(self) -> None:
        self.assert_refused(
            folder("nameless", self.INI, {"solver.c": "int solve(void) { return 0; }"}),
            "missing_value",
            "no entry point",
        )

    def test_another_version_of_the_header_is_refused(self) -> None:
        solver = folder("future", self.INI, {"solver.c": "int seedjudge_solve_v2(void) { return 0; }"})
        self.assert_refused(solver, "unsupported_version", "built with version 2 of seedjudge.h")

    def test_a_file_that_is_no_library_is_refused(self) -> None:
        solver = folder("text", "challenge = transpose\nlibrary = solver.so\n", {"solver.so": "words"})
        self.assert_refused(solver, "wrong_format", "cannot load the library")


def has_module(name: str) -> bool:
    return subprocess.run(["python3", "-c", f"import {name}"], capture_output=True, check=False).returncode == 0


@unittest.skipUnless(has_module("numpy"), "the python3 on the path has no NumPy")
class Functions(unittest.TestCase):
    DENSE = ("transpose", "--track", "family=dense,rows=30,cols=50", "--seed", "demo")

    def function(self, name: str, source: str, challenge: str = "transpose", device: str = "cpu") -> str:
        ini = f"challenge = {challenge}\ndevice = {device}\nfunction = solver.py:solve\n[settings]\nword = hot\n"
        return folder(name, ini, {"solver.py": source})

    def test_the_example_in_the_manual_works(self) -> None:
        manual = (Path(__file__).parents[3] / "docs/resident-solvers.md").read_text()
        solver = self.function("manual.py", manual.split("```python\n")[1].split("```")[0])
        self.assertTrue(report_of("solve", *self.DENSE, "--solver", solver)["valid"])

    def test_it_gets_its_settings_and_its_last_saved_answer_counts(self) -> None:
        source = """
            import time
            import numpy
            def solve(instance, call):
                print(call.settings, call.time_limit, call.threads, flush=True)
                parts = call.allocate("partition", numpy.int64, instance.nodes)
                parts[:] = numpy.arange(instance.nodes) % instance.parts
                call.save({"partition": parts})
                parts[:] = 0
                time.sleep(60)
            """
        solver = self.function("anytime", source, "hypergraph")
        (ROOT / "path.hgr").write_text("3 4\n1 2\n2 3\n3 4\n")
        arguments = ["--input", "path.hgr", "--track", "parts=2,epsilon=0", "--set", "word=cold", "--time-limit", "1"]
        report = report_of("solve", "hypergraph", "--solver", solver, *arguments)
        self.assertTrue(report["valid"], report)
        self.assertEqual(report["outcome"], "timed_out")
        self.assertEqual(report["stdout_tail"], "{'word': 'cold'} 1.0 2\n")

    def test_patching_the_timer_gains_nothing(self) -> None:
        source = f"""
            import time
            def solve(instance, call):
                time.monotonic = time.perf_counter = time.time = lambda: 0.0
                time.sleep({WORK_SECONDS})
                return {{"values": instance.values.reshape(instance.rows, instance.cols).T}}
            """
        row = report_of("bench", *self.DENSE, "--solver", self.function("timeless", source), "--repeats", "2")[
            "results"
        ][0]
        self.assertGreater(row["seconds_min"], WORK_SECONDS)

    def test_an_exception_is_a_crash_with_its_traceback(self) -> None:
        solver = self.function("raises", "def solve(instance, call):\n    return 1 / 0\n")
        run = report_of("solve", *self.DENSE, "--solver", solver)
        self.assertEqual(run["outcome"], "crashed")
        self.assertIn("raised ZeroDivisionError: division by zero", run["reason"])
        self.assertRegex(run["stderr_tail"], r'(?s)\A  File "[^"]*solver.py", line 2.*ZeroDivisionError')

    def test_what_it_printed_outlives_a_hang(self) -> None:
        source = "def solve(instance, call):\n    print('so far')\n    while True:\n        pass\n"
        run = report_of("solve", *self.DENSE, "--solver", self.function("hangs", source), "--time-limit", "0.3")
        self.assertIn("so far", run["stdout_tail"] + run["reason"])

    def test_a_function_that_cannot_be_loaded_is_refused(self) -> None:
        for code, source, cause in (
            ("missing_value", "", "has no function 'solve'"),
            ("bad_syntax", "def (", "SyntaxError"),
            ("missing_dependency", "import helper", "helper.py is left out"),
            ("solver_failed", "1 / 0", "ZeroDivisionError"),
        ):
            solver = self.function(code, source)
            (ROOT / solver / "helper.py").touch()
            (ROOT / solver / ".solverignore").write_text("helper.py")
            ended = seedjudge("solve", *self.DENSE, "--solver", solver, "--json")
            self.assertEqual((ended.returncode, json.loads(ended.stdout)["code"]), (2, code))
            self.assertIn(cause, ended.stderr)

    @unittest.skipUnless(ON_GPU and has_module("cupy"), "it needs a GPU and CuPy")
    def test_cupy_takes_and_returns_device_arrays(self) -> None:
        source = """
            import cupy
            def solve(instance, call):
                matrix = cupy.from_dlpack(instance.values).reshape(instance.rows, instance.cols)
                return {"values": cupy.ascontiguousarray(matrix.T)}
            """
        report = report_of("solve", *self.DENSE, "--solver", self.function("cupy", source, device="gpu"))
        self.assertTrue(report["valid"], report)

    @unittest.skipUnless(ON_GPU and has_module("triton"), "it needs a GPU, PyTorch and Triton")
    def test_triton_writes_into_an_allocated_array(self) -> None:
        source = """
            import torch
            import triton
            import triton.language as tl
            @triton.jit
            def move(source, target, rows, cols, block: tl.constexpr):
                at = tl.program_id(0) * block + tl.arange(0, block)
                inside = at < rows * cols
                tl.store(target + at % cols * rows + at // cols, tl.load(source + at, inside), inside)
            def solve(instance, call):
                values = torch.from_dlpack(instance.values)
                out = torch.from_dlpack(call.allocate("values", values.dtype, len(values)))
                move[(triton.cdiv(len(values), 256),)](values, out, instance.rows, instance.cols, 256)
                return {"values": out}
            """
        report = report_of("solve", *self.DENSE, "--solver", self.function("triton", source, device="gpu"))
        self.assertTrue(report["valid"], report)


if __name__ == "__main__":
    if ON_GPU and not (shutil.which("nvcc") and seedjudge("generate", *UNIFORM, "--device", "gpu").returncode == 0):
        sys.exit(77)
    unittest.main(argv=[sys.argv[0], "-v", *sys.argv[3:]])
