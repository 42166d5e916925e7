"""Matrices of CuPy and PyTorch. These tests skip where the library or the GPU is missing."""

import multiprocessing
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
import pytest
import scipy.sparse

import seedjudge

pytestmark = pytest.mark.filterwarnings("ignore:Sparse:UserWarning", "ignore:.*fork.*:DeprecationWarning")


@cache
def has_gpu() -> bool:
    try:
        seedjudge.transpose([[1.0]], device="gpu")
    except seedjudge.MachineError:
        return False
    return True


class CuPy:
    def __init__(self) -> None:
        self.module, self.sparse = pytest.importorskip("cupy"), pytest.importorskip("cupyx.scipy.sparse")
        self.dense = self.module.asarray
        self.stream = lambda: self.module.cuda.Stream(non_blocking=True)

    def upload(self, matrix: Any) -> Any:
        uploaded = self.sparse.csr_matrix(matrix.shape, dtype=matrix.dtype)
        uploaded.data, uploaded.indices, uploaded.indptr = map(self.dense, (matrix.data, matrix.indices, matrix.indptr))
        return uploaded

    def download(self, matrix: Any) -> Any:
        assert isinstance(matrix, (self.module.ndarray, self.sparse.csr_matrix))
        return matrix.get()


class Torch:
    def __init__(self) -> None:
        self.module = pytest.importorskip("torch")
        self.dense = lambda array: self.module.tensor(array, device="cuda")
        self.stream = lambda: self.module.cuda.stream(self.module.cuda.Stream())

    def upload(self, matrix: Any) -> Any:
        arrays = map(self.dense, (matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data))
        return self.module.sparse_csr_tensor(*arrays, matrix.shape, check_invariants=False)

    def download(self, matrix: Any) -> Any:
        assert matrix.is_cuda
        if not matrix.is_sparse_csr:
            return matrix.cpu().numpy()
        arrays = (array.cpu().numpy() for array in (matrix.values(), matrix.col_indices(), matrix.crow_indices()))
        return scipy.sparse.csr_array(tuple(arrays), shape=matrix.shape)


@pytest.fixture(params=[CuPy, Torch])
def library(request: pytest.FixtureRequest) -> Any:
    if not has_gpu():
        pytest.skip("there is no GPU")
    return request.param()


def random_matrix(rows: int, cols: int, density: float = 0.05, dtype: str = "float64") -> Any:
    return scipy.sparse.random_array((rows, cols), density=density, format="csr", dtype=dtype, rng=rows)


def have_the_same_bits(one: Any, other: Any) -> bool:
    same = (getattr(one, name).tobytes() == getattr(other, name).tobytes() for name in ("indptr", "indices", "data"))
    return one.shape == other.shape and all(same)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(("rows", "density"), [(1, 1), (7, 0), (333, 0.05), (20_000, 0.0005)])
def test_results_stay_on_the_gpu_and_have_the_hosts_bits(library: Any, dtype: str, rows: int, density: float) -> None:
    a, b = random_matrix(rows, rows + 1, density, dtype), random_matrix(rows + 1, rows + 2, density, dtype)
    product = seedjudge.spgemm(library.upload(a), library.upload(b))
    assert have_the_same_bits(library.download(product), seedjudge.spgemm(a, b))
    assert have_the_same_bits(
        library.download(seedjudge.transpose(product)), seedjudge.transpose(seedjudge.spgemm(a, b))
    )


def test_dense_views_and_other_types_are_converted(library: Any) -> None:
    host = np.arange(35 * 67.0).reshape(35, 67)
    for view in (lambda m: m, lambda m: m.T, lambda m: m[1:], lambda m: m[::2, 3:]):
        for dtype in ("float64", "float32", "int32"):
            given = view(library.dense(host.astype(dtype)))
            assert (library.download(seedjudge.transpose(given)) == view(host).T).all()


def test_unsorted_columns_and_mixed_precisions_are_converted(library: Any) -> None:
    a = scipy.sparse.csr_array((np.array([1, 2, 3, 4], "float32"), [1, 0, 1, 1], [0, 3, 4]), shape=(2, 2))
    b = scipy.sparse.csr_array(([1.0, 2, 3, 4], [1, 0, 1, 1], [0, 3, 4]), shape=(2, 2))
    product = library.download(seedjudge.spgemm(library.upload(a), library.upload(b)))
    assert product.dtype == np.float64 and product.toarray().tolist() == [[4, 24], [0, 16]]


def test_damage_is_refused_and_leaves_the_gpu_usable(library: Any) -> None:
    sound = random_matrix(100, 100)
    for name, place, value in [
        ("indices", 17, 100),
        ("indices", 17, -1),
        ("indptr", 50, 10**9),
        ("indptr", 0, 1),
        ("indptr", 100, 499),
        ("data", 499, np.nan),
    ]:
        damaged = sound.copy()
        getattr(damaged, name)[place] = value
        for function in (seedjudge.spgemm, seedjudge.transpose):
            with pytest.raises(seedjudge.InputError, match="row|offsets"):
                function(library.upload(damaged))
    with pytest.raises(seedjudge.InputError, match="overflows"):
        seedjudge.spgemm(library.upload(sound * 1e200))
    with pytest.raises(seedjudge.InputError, match="host"):
        seedjudge.spgemm(library.upload(sound), sound)
    assert have_the_same_bits(library.download(seedjudge.spgemm(library.upload(sound))), seedjudge.spgemm(sound))


def test_work_that_is_queued_on_the_callers_stream_comes_first(library: Any) -> None:
    def count_up(steps: int) -> bool:
        with library.stream():
            matrix = library.dense(np.zeros((3000, 3000)))
            for _ in range(steps):
                matrix += 1
            return bool((seedjudge.transpose(matrix) == steps).all())

    with ThreadPoolExecutor(3) as pool:
        assert count_up(300) and all(pool.map(count_up, [100, 200, 300]))


def test_a_results_memory_is_given_back(library: Any) -> None:
    free_bytes = pytest.importorskip("cupy").cuda.runtime.memGetInfo
    matrix = library.dense(np.ones((4096, 4096)))
    seedjudge.release_gpu_memory()
    before = free_bytes()[0]
    results = [seedjudge.transpose(matrix) for _ in range(4)]
    assert before - free_bytes()[0] >= 4 * 2**27
    del results
    seedjudge.release_gpu_memory()
    assert before - free_bytes()[0] < 2**27


def device_of_a_solve() -> str:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        result = seedjudge.solve(seedjudge.generate("hypergraph", "n_h_edges=10000", "demo"), effort="fast")
    assert result.valid
    return str(result.device)


def test_threads_and_spawned_processes_get_the_gpu_and_forked_ones_the_cpu() -> None:
    if not has_gpu():
        pytest.skip("there is no GPU")
    with ThreadPoolExecutor(2) as threads:
        assert [device_of_a_solve(), threads.submit(device_of_a_solve).result()] == ["gpu", "gpu"]
    for kind, device in (("spawn", "gpu"), ("fork", "cpu")):
        with multiprocessing.get_context(kind).Pool(1) as pool:
            assert pool.apply_async(device_of_a_solve).get(120) == device


def test_a_dense_array_of_any_other_library_comes_back_in_that_library(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = pytest.importorskip("jax")
    if not has_gpu():
        pytest.skip("there is no GPU")
    given = jax.numpy.arange(12.0).reshape(3, 4)
    result = seedjudge.transpose(given)
    assert isinstance(result, jax.Array) and result.devices() == given.devices() and (result == given.T).all()
