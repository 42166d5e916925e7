"""SciPy reads what the program writes, and the other way round. Usage: scipy_test.py PROGRAM"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SKIPPED = 77
try:
    import numpy as np
    import scipy.io
    import scipy.sparse
except ImportError as error:
    print(f"skipped: {error}")
    sys.exit(SKIPPED)

PROGRAM = Path(sys.argv.pop(1)).resolve()


class RoundTrip(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def run_program(self, words: str) -> None:
        subprocess.run([PROGRAM, *words.split(), "--device", "cpu"], cwd=self.folder, check=True, capture_output=True)

    def read(self, name: str) -> np.ndarray:
        matrix = scipy.io.mmread(self.folder / name)
        return matrix.toarray() if scipy.sparse.issparse(matrix) else matrix

    def test_scipy_agrees_with_a_seeded_product_plain_or_packed(self) -> None:
        instance = "spgemm --track family=rmat,scale=10 --seed a"
        self.run_program(f"generate {instance} -o a.mtx")
        a = self.read("a.mtx")
        for name in ("c.mtx", "c.mtx.gz"):
            self.run_program(f"solve {instance} -o {name}")
            np.testing.assert_array_equal(self.read(name), a @ a)

    def test_scipy_agrees_on_the_irregular_families(self) -> None:
        for family in ("road", "web", "circuit"):
            instance = f"spgemm --track family={family},n=1500 --seed a"
            self.run_program(f"generate {instance} -o a.mtx")
            self.run_program(f"solve {instance} -o c.mtx")
            a = scipy.sparse.csr_matrix(self.read("a.mtx"))
            np.testing.assert_array_equal(self.read("c.mtx"), (a @ a).toarray())

    def test_every_double_survives_a_transpose_in_each_kind_of_file(self) -> None:
        random = np.random.default_rng(1)
        full = np.ldexp(random.normal(size=(40, 40)), random.integers(-1070, 1000, size=(40, 40)))
        holed = np.where(random.random((40, 40)) < 0.2, full, 0)
        for matrix in (full[:, :7], holed[:9], full + full.T, holed + holed.T, full - full.T, holed - holed.T):
            for stored in (matrix, scipy.sparse.coo_matrix(matrix)):
                scipy.io.mmwrite(self.folder / "a.mtx", stored, precision=17)
                self.run_program("solve transpose --input a.mtx -o t.mtx")
                np.testing.assert_array_equal(self.read("t.mtx"), matrix.T)

    def test_the_verifier_accepts_a_product_of_scipys(self) -> None:
        a = scipy.sparse.random(200, 200, density=0.05, format="csr", random_state=1)
        scipy.io.mmwrite(self.folder / "a.mtx", a, precision=17)
        scipy.io.mmwrite(self.folder / "c.mtx", a @ a, precision=17)
        scipy.io.mmwrite(self.folder / "wrong.mtx", a @ a * (1 + 1e-12), precision=17)
        self.run_program("verify spgemm --input a.mtx --solution c.mtx")
        with self.assertRaises(subprocess.CalledProcessError) as caught:
            self.run_program("verify spgemm --input a.mtx --solution wrong.mtx")
        self.assertEqual(caught.exception.returncode, 1)


if __name__ == "__main__":
    unittest.main()
