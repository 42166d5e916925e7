#pragma once

#include "challenges/kronecker/jobs.hpp"
#include "challenges/kronecker/table/residue_table.hpp"
#include "common/launch.cuh"

namespace seedjudge::kronecker {

/// The peak that all threads share.
struct SharedPeak {
  Peak peak;
  double floor = 1;  ///< The peak's value, rounded. Smaller values need not be offered.
  unsigned lock = 0;
};

/// Where a kernel adds up its part of a table.
struct TallyView {
  const RowKey* keys;
  UnitGrid grid;
  std::uint32_t first_unit;
  Tally* tallies;
  SharedPeak* shared;

  __device__ double floor() const { return __ldcg(&shared->floor) * rounding_slack; }

  /// All lanes of a warp must call this with the same unit.
  __device__ void add(std::uint32_t unit, Tally own) const {
    for (unsigned distance = gpu::warp_size / 2; distance > 0; distance /= 2) {
      const auto other = [distance](auto value) { return __shfl_down_sync(gpu::all_lanes, value, distance); };
      own.add({other(own.nonzero), other(own.checksum), other(own.squares), other(own.by_degree)});
    }
    if (threadIdx.x % gpu::warp_size != 0) return;
    Tally& sum = tallies[unit - first_unit];
    atomicAdd(&sum.nonzero, own.nonzero);
    atomicAdd(&sum.checksum, own.checksum);
    atomicAdd(reinterpret_cast<unsigned long long*>(&sum.squares), own.squares);
    atomicAdd(reinterpret_cast<unsigned long long*>(&sum.by_degree), own.by_degree);
  }

  /// Few threads reach the lock, because each first raises `floor`, which makes those with smaller values return.
  __device__ __noinline__ void offer(Peak own) const {
    const auto rounded = static_cast<double>(own.value);
    const long long bits = __double_as_longlong(rounded);  // Positive numbers are ordered as their bits are.
    if (atomicMax(reinterpret_cast<long long*>(&shared->floor), bits) > bits) return;
    while (atomicCAS(&shared->lock, 0, 1) != 0) continue;
    __threadfence();
    shared->peak.offer(own);
    __threadfence();
    atomicExch(&shared->lock, 0);
  }
};

/// The tallies of one job on the device.
class DeviceTally {
 public:
  explicit DeviceTally(const TableJob& job)
      : job_{job},
        keys_{job.layout->keys()},
        first_of_band_{std::span{job.layout->grid().first_of_band, job.layout->bands()}},
        tallies_{gpu::Buffer<Tally>::zeros(job.units().size())},
        shared_{std::vector<SharedPeak>(1)} {}

  [[nodiscard]] TallyView view() const {
    return {keys_.data(),
            {job_.layout->grid().side, first_of_band_.data()},
            job_.units().begin,
            tallies_.data(),
            shared_.data()};
  }
  [[nodiscard]] TableAnswer answer() const { return TableAnswer::of(job_, tallies_.download(), shared_.read(0).peak); }

 private:
  TableJob job_;
  gpu::Buffer<RowKey> keys_;
  gpu::Buffer<std::uint32_t> first_of_band_;
  gpu::Buffer<Tally> tallies_;
  gpu::Buffer<SharedPeak> shared_;
};

}  // namespace seedjudge::kronecker
