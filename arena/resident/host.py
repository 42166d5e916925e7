"""Serves a Python function to the judge. channel.hpp describes the messages.

Usage: python3 host.py cpu|gpu FILE FUNCTION, with the judge's socket as descriptor 3.
"""

from __future__ import annotations

import ctypes
import importlib.util
import io
import mmap
import os
import socket
import sys
import time
import traceback
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any, NoReturn

# By their numbers in seedjudge.h.
TYPES = ["uint8", "int32", "uint32", "int64", "uint64", "float32", "float64"]
ITEM_BYTES = [1, 4, 4, 8, 8, 4, 8]
DLPACK_KINDS = ["int", "uint", "float"]
DLPACK_CUDA = 2
REHEARSALS = 2  # As in channel.hpp.
IMPORT_FAULTS = [
    (SyntaxError, "bad_syntax"),
    (ImportError, "missing_dependency"),
    (FileNotFoundError, "file_not_found"),
]


class UnfitError(Exception):
    """The function cannot be loaded. Its arguments are an error's code and the cause."""


class Channel:
    def __init__(self) -> None:
        self.socket = socket.socket(fileno=3)
        self.received = b""
        self.descriptors: list[int] = []

    def send(self, *words: object) -> None:
        body = "".join([f"{word}\0" for word in words]).encode(errors="replace")
        self.socket.sendall(len(body).to_bytes(4, sys.byteorder) + body)

    def receive(self, spin_seconds: float = 0) -> list[str]:
        """Waking from sleep is slow, so it can watch the socket without a pause for a while first."""
        spin_until = time.monotonic() + spin_seconds
        while len(self.received) < (end := 4 + int.from_bytes(self.received[:4], sys.byteorder)):
            try:
                flags = socket.MSG_DONTWAIT if time.monotonic() < spin_until else 0
                data, attached, _, _ = self.socket.recvmsg(1 << 14, socket.CMSG_SPACE(4), flags)
            except BlockingIOError:
                continue
            if not data:
                os._exit(0)
            self.received += data
            self.descriptors += [int.from_bytes(rights[:4], sys.byteorder) for _, _, rights in attached]
        body, self.received = self.received[4:end], self.received[end:]
        return body.decode(errors="surrogateescape").split("\0")[:-1]


def type_number(name: str) -> int:
    if name not in TYPES:
        raise TypeError(f"an answer's array cannot hold {name}; use one of {', '.join(TYPES)}")
    return TYPES.index(name)


class HostMemory:
    """Rooms in shared memory, and NumPy's arrays in them."""

    stream = 0
    spin_seconds = 0.0003

    def __init__(self) -> None:
        try:
            self.numpy = importlib.import_module("numpy")
        except ImportError as error:
            cause = f"a function on the CPU gets NumPy's arrays, but {sys.executable} has no NumPy"
            raise UnfitError("missing_dependency", cause) from error
        self.types = [self.numpy.dtype(name) for name in TYPES]

    def map(self, descriptor: int, size: int) -> Any:
        return mmap.mmap(descriptor, size)

    def view(self, room: Any, kind: int, offset: int, size: int) -> Any:
        return self.numpy.frombuffer(room, self.types[kind], size, offset)

    def store(self, array: Any, allocate: Callable[[int, int], Any]) -> None:
        array = self.numpy.asarray(array)
        if array.dtype not in self.types and array.dtype.kind in "biu":
            array = array.astype("int64")
        kind = self.types.index(array.dtype) if array.dtype in self.types else type_number(array.dtype.name)
        # NumPy skips the copy if the array is the room itself.
        allocate(kind, array.size).reshape(array.shape)[...] = array

    def claim_device(self) -> None:
        pass

    def wait(self) -> None:
        pass


class Tensor(ctypes.Structure):
    """DLPack's DLManagedTensor, followed by the one number that the shape of a flat array needs."""

    _fields_ = (
        ("data", ctypes.c_uint64),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("kind", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
        ("manager", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("length", ctypes.c_int64),
    )


libc = ctypes.CDLL(None)
calloc = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t)(("calloc", libc))
new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
open_capsule = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
FREE = ctypes.cast(libc.free, ctypes.c_void_p)
CAPSULE_NAME = b"dltensor"


class DeviceArray:
    """A flat array in the GPU's memory, for `from_dlpack`."""

    def __init__(self, address: int, kind: int, size: int) -> None:
        self.address = address
        self.dtype = TYPES[kind]
        self.size = size

    def __len__(self) -> int:
        return self.size

    def __dlpack_device__(self) -> tuple[int, int]:
        return DLPACK_CUDA, 0

    def __dlpack__(self, **_options: object) -> object:
        place = calloc(1, ctypes.sizeof(Tensor))
        tensor = Tensor.from_address(place)
        kind = self.dtype.rstrip("0123456789")
        tensor.data, tensor.device_type, tensor.deleter = self.address, DLPACK_CUDA, FREE
        tensor.kind, tensor.bits, tensor.lanes = DLPACK_KINDS.index(kind), int(self.dtype[len(kind) :]), 1
        tensor.ndim, tensor.length = 1, self.size
        tensor.shape = ctypes.cast(place + Tensor.length.offset, ctypes.POINTER(ctypes.c_int64))
        return new_capsule(place, CAPSULE_NAME, None)


class DeviceRoom:
    def __init__(self, driver: Callable[..., None], descriptor: int, size: int) -> None:
        self.driver = driver
        self.size = ctypes.c_size_t(size)
        self.address = ctypes.c_uint64()
        handle, zero, file_descriptor = ctypes.c_uint64(), ctypes.c_uint64(0), 1
        read_and_write_on_device_0 = (ctypes.c_int * 3)(1, 0, 3)
        driver("cuMemImportFromShareableHandle", ctypes.byref(handle), ctypes.c_void_p(descriptor), file_descriptor)
        driver("cuMemAddressReserve", ctypes.byref(self.address), self.size, zero, zero, zero)
        driver("cuMemMap", self.address, self.size, zero, handle, zero)
        driver("cuMemRelease", handle)
        driver("cuMemSetAccess", self.address, self.size, read_and_write_on_device_0, ctypes.c_size_t(1))

    def __len__(self) -> int:
        return self.size.value

    def __del__(self) -> None:
        self.driver("cuCtxSynchronize")
        self.driver("cuMemUnmap", self.address, self.size)
        self.driver("cuMemAddressFree", self.address, self.size)


class DeviceMemory:
    """Rooms in the GPU's memory, reached through the driver alone, so that any library of arrays will do."""

    spin_seconds = 0.02

    def __init__(self) -> None:
        self.cuda = ctypes.CDLL("libcuda.so.1")
        context, stream = ctypes.c_void_p(), ctypes.c_void_p()
        self.driver("cuInit", 0)
        self.driver("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self.driver("cuCtxSetCurrent", context)
        self.driver("cuStreamCreate", ctypes.byref(stream), 0)
        self.stream = stream.value or 0
        self.event = ctypes.c_void_p()
        self.driver("cuEventCreate", ctypes.byref(self.event), 0)

    def driver(self, function: str, *arguments: object) -> None:
        if status := getattr(self.cuda, function)(*arguments):
            cause = ctypes.c_char_p()
            self.cuda.cuGetErrorString(status, ctypes.byref(cause))
            raise RuntimeError(f"{function}: {(cause.value or b'unknown error').decode()}")

    def map(self, descriptor: int, size: int) -> Any:
        return DeviceRoom(self.driver, descriptor, size)

    def view(self, room: Any, kind: int, offset: int, size: int) -> Any:
        return DeviceArray(room.address.value + offset, kind, size)

    def store(self, array: Any, allocate: Callable[[int, int], Any]) -> None:
        if isinstance(array, DeviceArray):
            address, kind, size = array.address, TYPES.index(array.dtype), array.size
        else:
            capsule = array.__dlpack__()
            address, kind, size = self.read_tensor(Tensor.from_address(open_capsule(capsule, CAPSULE_NAME)))
        room = allocate(kind, size)
        if size > 0 and room.address != address:
            self.wait()
            places = ctypes.c_uint64(room.address), ctypes.c_uint64(address)
            self.driver("cuMemcpy", *places, ctypes.c_size_t(size * ITEM_BYTES[kind]))

    @staticmethod
    def read_tensor(tensor: Tensor) -> tuple[int, int, int]:
        size = 1
        for axis in reversed(range(tensor.ndim)):
            if tensor.strides and tensor.shape[axis] > 1 and size > 0 and tensor.strides[axis] != size:
                raise ValueError("an answer's array on the GPU must be contiguous, in row-major order")
            size *= tensor.shape[axis]
        kind = DLPACK_KINDS[tensor.kind] if tensor.kind < len(DLPACK_KINDS) else f"DLPack's kind {tensor.kind} of "
        return tensor.data + tensor.byte_offset, type_number(f"{kind}{tensor.bits}"), size

    def claim_device(self) -> None:
        """Has the GPU turn to this process, while the function's host code runs."""
        self.driver("cuEventRecord", self.event, ctypes.c_void_p(self.stream))

    def wait(self) -> None:
        self.driver("cuCtxSynchronize")


class Call:
    """What the function gets besides the instance. docs/resident-solvers.md describes its public members."""

    def __init__(self, channel: Channel, memory: HostMemory | DeviceMemory) -> None:
        self.settings: dict[str, str] = {}
        self.seed = 0
        self.time_limit: float | None = None
        self.threads = 1
        self.stream = memory.stream
        self._channel = channel
        self._memory = memory
        self._rooms: dict[str, Any] = {}

    def allocate(self, name: str, dtype: object, size: int) -> Any:
        type_name = str(getattr(dtype, "__name__", dtype)).removeprefix("torch.")
        return self._allocate(name, type_number(type_name), int(size))

    def save(self, answer: Mapping[str, Any]) -> None:
        self._send_answer("save", answer)
        self._channel.receive(self._memory.spin_seconds)

    def _allocate(self, name: str, kind: int, size: int) -> Any:
        if not name or name not in self._rooms or not 0 <= size * ITEM_BYTES[kind] <= len(self._rooms[name]):
            # The judge ends this process if the request is wrong.
            self._channel.send("allocate", name, kind, size)
            self._take_room(self._channel.receive(self._memory.spin_seconds))
        return self._memory.view(self._rooms[name], kind, 0, size)

    def _take_room(self, message: list[str]) -> None:
        descriptor = self._channel.descriptors.pop(0)
        self._rooms[message[1]] = self._memory.map(descriptor, int(message[2]))
        os.close(descriptor)

    def _send_answer(self, verb: str, answer: object) -> None:
        if not isinstance(answer, Mapping):
            raise TypeError(f"an answer is a dictionary of arrays by name, not {type(answer).__name__}")
        words: list[object] = [verb]
        for name, array in answer.items():

            def allocate(kind: int, size: int, name: str = name) -> Any:
                words.extend((name, kind, size))
                return self._allocate(name, kind, size)

            self._memory.store(array, allocate)
        self._memory.wait()
        sys.stdout.flush()
        self._channel.send(*words)

    def _read(self, message: list[str]) -> SimpleNamespace:
        """Takes in a "solve" message, and returns its instance."""
        self.seed = int.from_bytes(bytes.fromhex(message[1])[:8], "little")
        self.time_limit = float(message[2]) or None
        self.settings = {}
        members: dict[str, Any] = {}
        words = iter(message[4:])
        for kind in words:
            name = next(words)
            if kind == "parameter":
                members[name] = int(next(words))
            elif kind == "setting":
                self.settings[name] = next(words)
            else:
                members[name] = self._memory.view(self._rooms[""], int(next(words)), int(next(words)), int(next(words)))
        return SimpleNamespace(**members)

    def _serve(self, solve: Callable[[SimpleNamespace, Call], object]) -> NoReturn:
        self._channel.send("loaded")
        message = [""]
        while True:
            message = self._channel.receive(self._memory.spin_seconds if message[0] == "prepare" else 0)
            if message[0] == "room":
                self._take_room(message)
            elif message[0] == "prepare":
                self.threads = int(message[1])
                for _ in range(REHEARSALS):
                    self._memory.claim_device()
                    self._memory.wait()
                self._channel.send("ready")
            else:
                self._memory.claim_device()
                if (answer := solve(self._read(message), self)) is not None:
                    self._send_answer("answer", answer)
                else:
                    sys.stdout.flush()
                    self._channel.send("fail", "the function returned no answer")


def traceback_text(error: BaseException) -> str:
    """It leaves out the frames of this file and of the import machinery."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<")]
    return "".join(traceback.format_list(frames) + traceback.format_exception_only(type(error), error))


def load(file: str, name: str) -> Any:
    module_name = os.path.splitext(os.path.basename(file))[0]
    spec = importlib.util.spec_from_file_location(module_name, os.path.abspath(file))
    if spec is None or spec.loader is None:
        raise UnfitError("wrong_format", f"{file} is not a Python file")
    sys.path.insert(0, os.path.dirname(os.path.abspath(file)))
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        code = next((code for kind, code in IMPORT_FAULTS if isinstance(error, kind)), "solver_failed")
        raise UnfitError(code, f"cannot import {file}:\n{traceback_text(error).rstrip()[-1800:]}") from error
    if not callable(function := getattr(module, name, None)):
        raise UnfitError("missing_value", f"{file} has no function '{name}'")
    return function


def main(device: str, file: str, name: str) -> NoReturn:
    channel = Channel()
    sys.argv = [file]
    # What the function has printed must reach its log even if it then crashes or hangs.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    try:
        call = Call(channel, DeviceMemory() if device == "gpu" else HostMemory())
        solve = load(file, name)
        try:
            call._serve(solve)
        except Exception as error:
            sys.stderr.write(traceback_text(error))
            exception = "".join(traceback.format_exception_only(type(error), error)).strip()
            channel.send("dying", f"the function raised {exception[:1000]}")
    except UnfitError as error:
        channel.send("unfit", *error.args)
    except Exception as error:
        sys.stderr.write(traceback_text(error))
    # Threads that the function has started must not keep the process alive.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
