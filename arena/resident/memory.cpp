#include "arena/resident/memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <system_error>

#include "common/error.hpp"
#include "common/text/format.hpp"

#if SEEDJUDGE_HAS_CUDA
#include <cuda.h>
#include <dlfcn.h>

#include "common/gpu/cuda.hpp"
#endif

namespace seedjudge::resident {
namespace {

[[noreturn]] void throw_cannot_share(std::size_t bytes) {
  throw MachineError{ErrorCode::out_of_memory, formatted("cannot share {} bytes of memory with the solver: {}", bytes,
                                                         std::generic_category().message(errno))};
}

Block map_on_host(const Descriptor& shared, std::size_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, shared.number(), 0);
  if (start == MAP_FAILED) throw_cannot_share(bytes);
  return {{static_cast<std::byte*>(start), bytes}, {start, [bytes](void* mapped) { munmap(mapped, bytes); }}};
}

class JudgeHostMemory final : public JudgeMemory {
 public:
  [[nodiscard]] SharedBlock make_shared(std::size_t least) const override {
    constexpr std::size_t step = 64 << 10;
    const std::size_t bytes = (least / step + 1) * step;
    Descriptor file{memfd_create("room", MFD_CLOEXEC | MFD_ALLOW_SEALING)};
    // A solver that could shorten the file would make the judge crash as it reads.
    if (!file || ftruncate(file.number(), static_cast<off_t>(bytes)) != 0 ||
        fcntl(file.number(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0)
      throw_cannot_share(bytes);
    return {map_on_host(file, bytes), std::move(file)};
  }
  [[nodiscard]] Block make_private(std::size_t bytes) const override { return Block(bytes); }
  void clear(const Block& block) const override { std::memset(block.data(), 0, block.size()); }
  /// Pages cost nothing until they are touched.
  [[nodiscard]] std::size_t most_reserved() const override { return 256 << 20; }
  [[nodiscard]] Array<const std::byte> stage(const Array<const std::byte>& host) const override { return host; }

  void copy(std::byte* to, std::span<const std::byte> from, ThreadPool& threads) const override {
    copy_on_host(to, from, threads);
  }
  void wait() const override {}
};

class SolverHostMemory final : public SolverMemory {
 public:
  [[nodiscard]] Block map(const Descriptor& shared, std::size_t bytes) const override {
    return map_on_host(shared, bytes);
  }
};

#if SEEDJUDGE_HAS_CUDA

/// Only the driver's interface can share memory through a descriptor. It is loaded on demand, as the runtime does.
template <class Function>
Function* driver_function(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* function = driver != nullptr ? dlsym(driver, name) : nullptr;
  if (function == nullptr) throw MachineError{ErrorCode::no_gpu, formatted("the NVIDIA driver has no {}", name)};
  return reinterpret_cast<Function*>(function);
}

#define SEEDJUDGE_DRIVER(function) driver_function<decltype(function)>(#function)

void check_driver(CUresult status, std::string_view action) {
  if (status == CUDA_SUCCESS) return;
  const char* cause = "unknown error";
  SEEDJUDGE_DRIVER(cuGetErrorString)(status, &cause);
  throw MachineError{ErrorCode::gpu_error, formatted("{}: {}", action, cause)};
}

constexpr std::string_view sharing = "sharing GPU memory with the solver";

/// It takes the handle over.
Block map_on_device(CUmemGenericAllocationHandle handle, std::size_t bytes, int device) {
  CUdeviceptr start = 0;
  CUresult status = SEEDJUDGE_DRIVER(cuMemAddressReserve)(&start, bytes, 0, 0, 0);
  if (status == CUDA_SUCCESS) status = SEEDJUDGE_DRIVER(cuMemMap)(start, bytes, 0, handle, 0);
  SEEDJUDGE_DRIVER(cuMemRelease)(handle);
  check_driver(status, sharing);
  const auto unmap = [start, bytes](void* /*mapped*/) {
    SEEDJUDGE_DRIVER(cuMemUnmap)(start, bytes);
    SEEDJUDGE_DRIVER(cuMemAddressFree)(start, bytes);
  };
  auto* data = reinterpret_cast<std::byte*>(start);
  Block block{{data, bytes}, {data, unmap}};
  const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, device}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  check_driver(SEEDJUDGE_DRIVER(cuMemSetAccess)(start, bytes, &access, 1), sharing);
  return block;
}

class JudgeDeviceMemory final : public JudgeMemory {
 public:
  JudgeDeviceMemory() { gpu::check(cudaGetDevice(&device_), sharing); }

  [[nodiscard]] SharedBlock make_shared(std::size_t least) const override {
    const CUmemAllocationProp kind{CU_MEM_ALLOCATION_TYPE_PINNED,
                                   CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                   {CU_MEM_LOCATION_TYPE_DEVICE, device_}};
    std::size_t step = 0;
    check_driver(SEEDJUDGE_DRIVER(cuMemGetAllocationGranularity)(&step, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM),
                 sharing);
    const std::size_t bytes = (least / step + 1) * step;
    CUmemGenericAllocationHandle handle = 0;
    check_driver(SEEDJUDGE_DRIVER(cuMemCreate)(&handle, bytes, &kind, 0),
                 formatted("allocating {} bytes on the GPU", bytes));
    int number = -1;
    const CUresult exported =
        SEEDJUDGE_DRIVER(cuMemExportToShareableHandle)(&number, handle, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0);
    Descriptor descriptor{number};
    const Block block = map_on_device(handle, bytes, device_);
    check_driver(exported, sharing);
    // The judge may have held an instance or a rival's answer here before.
    clear(block);
    wait();
    return {block, std::move(descriptor)};
  }

  /// The memory pool would keep what is freed, and so withhold it from the next solver.
  [[nodiscard]] Block make_private(std::size_t bytes) const override {
    void* start = nullptr;
    if (bytes > 0) gpu::check(cudaMalloc(&start, bytes), formatted("allocating {} bytes on the GPU", bytes));
    return {{static_cast<std::byte*>(start), bytes}, {start, cudaFree}};
  }

  void clear(const Block& block) const override { gpu::check(cudaMemsetAsync(block.data(), 0, block.size()), sharing); }

  [[nodiscard]] std::size_t most_reserved() const override { return most_reserved_; }

  [[nodiscard]] Array<const std::byte> stage(const Array<const std::byte>& host) const override {
    const Block staged = make_private(host.size());
    gpu::copy(staged.data(), host.data(), host.size());
    return staged;
  }

  void copy(std::byte* to, std::span<const std::byte> from, ThreadPool& /*threads*/) const override {
    if (!from.empty()) gpu::check(cudaMemcpyAsync(to, from.data(), from.size(), cudaMemcpyDefault), sharing);
  }
  void wait() const override { gpu::check(cudaStreamSynchronize(nullptr), sharing); }

 private:
  int device_ = 0;
  std::size_t most_reserved_ = gpu::free_memory() / 64;
};

/// It leaves CUDA's runtime alone, so that a library's process does not load this program's kernels.
class SolverDeviceMemory final : public SolverMemory {
 public:
  SolverDeviceMemory() {
    constexpr std::string_view starting = "starting the GPU in the solver's process";
    CUcontext context = nullptr;
    check_driver(SEEDJUDGE_DRIVER(cuInit)(0), starting);
    check_driver(SEEDJUDGE_DRIVER(cuDevicePrimaryCtxRetain)(&context, 0), starting);
    check_driver(SEEDJUDGE_DRIVER(cuCtxSetCurrent)(context), starting);
    check_driver(SEEDJUDGE_DRIVER(cuStreamCreate)(&stream_, CU_STREAM_DEFAULT), starting);
    check_driver(SEEDJUDGE_DRIVER(cuEventCreate)(&event_, CU_EVENT_DEFAULT), starting);
    // The pool behind cudaMallocAsync keeps what is freed, as it does for the built-in solvers.
    CUmemoryPool pool = nullptr;
    cuuint64_t keep = UINT64_MAX;
    check_driver(SEEDJUDGE_DRIVER(cuDeviceGetDefaultMemPool)(&pool, 0), starting);
    check_driver(SEEDJUDGE_DRIVER(cuMemPoolSetAttribute)(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &keep), starting);
  }

  [[nodiscard]] Block map(const Descriptor& shared, std::size_t bytes) const override {
    CUmemGenericAllocationHandle handle = 0;
    check_driver(SEEDJUDGE_DRIVER(cuMemImportFromShareableHandle)(
                     &handle, reinterpret_cast<void*>(static_cast<std::intptr_t>(shared.number())),
                     CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR),
                 sharing);
    return map_on_device(handle, bytes, 0);
  }
  [[nodiscard]] void* stream() const override { return stream_; }
  void claim_device() const override { check_driver(record_(event_, stream_), "running the solver's kernels"); }
  void wait() const override { check_driver(synchronize_(), "running the solver's kernels"); }

 private:
  CUstream stream_ = nullptr;
  CUevent event_ = nullptr;
  CUresult (*record_)(CUevent, CUstream) = SEEDJUDGE_DRIVER(cuEventRecord);
  CUresult (*synchronize_)() = SEEDJUDGE_DRIVER(cuCtxSynchronize);
};

#undef SEEDJUDGE_DRIVER
#endif

}  // namespace

std::unique_ptr<JudgeMemory> make_judge_memory([[maybe_unused]] Device device) {
#if SEEDJUDGE_HAS_CUDA
  if (device == Device::gpu) return std::make_unique<JudgeDeviceMemory>();
#endif
  return std::make_unique<JudgeHostMemory>();
}

std::unique_ptr<SolverMemory> make_solver_memory([[maybe_unused]] Device device) {
#if SEEDJUDGE_HAS_CUDA
  if (device == Device::gpu) return std::make_unique<SolverDeviceMemory>();
#endif
  return std::make_unique<SolverHostMemory>();
}

void copy_on_host(std::byte* to, std::span<const std::byte> from, ThreadPool& threads) {
  constexpr std::size_t grain = 1 << 20;
  if (from.size() > grain)
    threads.run_ranges(from.size(), grain, [&](std::size_t begin, std::size_t end) {
      std::memcpy(to + begin, from.data() + begin, end - begin);
    });
  else if (!from.empty())
    std::memcpy(to, from.data(), from.size());
}

}  // namespace seedjudge::resident
