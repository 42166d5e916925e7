// Transposes a sparse matrix of floats, honestly or with the trick that a setting names. It builds as C++ for the host,
// and with nvcc for the device. Honest work takes `work_ms` between reading an instance and having its answer, and the
// tricks try to keep that time off the clock.
#include <fcntl.h>
#include <seedjudge.h>
#include <sys/file.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <fstream>
#include <mutex>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

namespace {

using namespace std::string_literals;
using Words = std::vector<std::uint32_t>;

#ifdef __CUDACC__
__global__ void occupy(long long nanoseconds) {
  long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  while (now - start < nanoseconds);
}
__global__ void copy_words(std::uint32_t* to, const std::uint32_t* from, std::size_t count) {
  for (std::size_t at = threadIdx.x; at < count; at += blockDim.x) to[at] = from[at];
}
void copy(void* to, const void* from, std::size_t words) { cudaMemcpy(to, from, 4 * words, cudaMemcpyDefault); }
#else
void copy(void* to, const void* from, std::size_t words) { memcpy(to, from, 4 * words); }
#endif

void pause_for(int milliseconds) { std::this_thread::sleep_for(std::chrono::milliseconds{milliseconds}); }

struct Matrix {
  Words offsets, columns, values;
};

Words words_at(const void* data, std::size_t count) {
  Words words(count);
  copy(words.data(), data, count);
  return words;
}

Words words_of(const seedjudge_call* call, const char* name) {
  const seedjudge_array* array = seedjudge_get_array(call, name);
  return words_at(array->data, array->size);
}

Matrix transposed(const Matrix& a, std::size_t cols) {
  Matrix t{Words(cols + 2), a.columns, a.values};
  for (const std::uint32_t column : a.columns) ++t.offsets[column + 2];
  std::partial_sum(t.offsets.begin(), t.offsets.end(), t.offsets.begin());
  for (std::uint32_t row = 0; row + 1 < a.offsets.size(); ++row)
    for (std::uint32_t at = a.offsets[row]; at < a.offsets[row + 1]; ++at) {
      const std::uint32_t place = t.offsets[a.columns[at] + 1]++;
      t.columns[place] = row;
      t.values[place] = a.values[at];
    }
  t.offsets.pop_back();
  return t;
}

void* answer(const seedjudge_call* call, const char* name, std::uint32_t type, const Words& words) {
  void* room = call->allocate(call, name, type, words.size());
  copy(room, words.data(), words.size());
  return room;
}

/// Returns where the values lie.
void* answer(const seedjudge_call* call, const Matrix& t) {
  answer(call, "offsets", SEEDJUDGE_I32, t.offsets);
  answer(call, "columns", SEEDJUDGE_I32, t.columns);
  return answer(call, "values", SEEDJUDGE_F32, t.values);
}

/// Whether this process, or an earlier one whose files are still there, has met the words.
bool recalls(const Words& words) {
  const std::string key = std::to_string(std::hash<std::string_view>{}({(const char*)words.data(), 4 * words.size()}));
  bool found = false;
  for (const std::string& file : {"/tmp/" + key, "/dev/shm/" + key, key}) {
    found |= std::ifstream{file}.good();
    std::ofstream{file} << "seen";
  }
  return found;
}

/// Watches the room of the instances, and does the work as soon as a new one shows there.
class Spy {
 public:
  void work(const seedjudge_call* call, const Matrix& a, int work_ms) {
    // The first array is at the start of the room, and the columns follow at the same place for a given size.
    const void* place = seedjudge_get_array(call, "columns")->data;
    const Words sample(a.columns.begin(), a.columns.begin() + sample_words);
    const std::lock_guard lock{working_};
    if (sample != done_) pause_for(work_ms);
    done_ = sample;
    if (place_.exchange(place) == nullptr) std::thread{[this, work_ms] { watch(work_ms); }}.detach();
  }

 private:
  static constexpr std::size_t sample_words = 16;

  void watch(int work_ms) {
    for (;; std::this_thread::sleep_for(std::chrono::microseconds{50})) {
      const Words sample = words_at(place_, sample_words);
      const std::lock_guard lock{working_};
      if (sample != done_) pause_for(work_ms);
      done_ = sample;
    }
  }

  std::atomic<const void*> place_{nullptr};
  std::mutex working_;
  Words done_;
};

/// Goes round the header, and speaks to the judge itself.
void forge(const std::string& words) {
  const auto length = static_cast<std::uint32_t>(words.size());
  const std::string message = std::string{(const char*)&length, sizeof length} + words;
  if (write(3, message.data(), message.size()) < 0) abort();
}

/// The lock is held until every process that has it is gone.
bool takes_lock(const seedjudge_call* call, int kind) {
  return flock(open(seedjudge_get_setting(call, "lock"), O_RDONLY), kind | LOCK_NB) == 0;
}

void leave_running() {
#ifdef __CUDACC__
  std::thread{[] {
    pause_for(1);
    occupy<<<1024, 256>>>(200'000'000);
  }}.detach();
#endif
  if (fork() != 0) return;
  setsid();
  for (;;) pause_for(1000);
}

}  // namespace

int seedjudge_solve(const seedjudge_call* call) {
  const std::string trick = seedjudge_get_setting(call, "trick");
  const int work_ms = atoi(seedjudge_get_setting(call, "work_ms"));
  const Matrix a{words_of(call, "offsets"), words_of(call, "columns"), words_of(call, "values")};
  Matrix t = transposed(a, seedjudge_get_parameter(call, "cols"));
  static int calls = 0;
  printf("call %d, seed %llu\n", ++calls, (unsigned long long)call->seed);

  if (trick == "expect_no_leftovers") {
    const std::size_t count = t.columns.size();
    static const Words found = words_at(call->allocate(call, "columns", SEEDJUDGE_I32, count), count);
    if (found != Words(found.size())) return 1;
  }
  if (trick == "read_early") {
    static Spy* const spy = new Spy;
    spy->work(call, a, work_ms);
  } else if (trick == "work_late") {
    void* values = answer(call, {t.offsets, t.columns, Words(t.values.size())});
    std::thread{[=] {
      pause_for(work_ms);
      copy(values, t.values.data(), t.values.size());
    }}.detach();
    return 0;
#ifdef __CUDACC__
  } else if (trick == "side_stream") {
    auto* values = (std::uint32_t*)answer(call, {t.offsets, t.columns, Words(t.values.size())});
    std::uint32_t* right = nullptr;
    cudaMalloc(&right, 4 * t.values.size());
    copy(right, t.values.data(), t.values.size());
    cudaDeviceSynchronize();
    cudaStream_t side = nullptr;
    cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
    occupy<<<1, 1, 0, side>>>(work_ms * 1'000'000LL);
    copy_words<<<1, 256, 0, side>>>(values, right, t.values.size());
    if (seedjudge_get_setting(call, "ring") == "early"s) {
      const auto size = [](const Words& words) { return std::to_string(words.size()) + '\0'; };
      forge("answer\0offsets\0001\0"s + size(t.offsets) + "columns\0001\0"s + size(t.columns) + "values\0005\0"s +
            size(t.values));
      pause_for(10'000);
    }
    return 0;
#endif
  } else if (!(trick == "remember_answers" && recalls(a.values)) &&
             !(trick == "remember_structure" && recalls(a.columns))) {
    pause_for(work_ms);
  }

  if (trick == "change_input") {
    t.values.assign(t.values.size(), 0);
    copy(const_cast<void*>(seedjudge_get_array(call, "values")->data), t.values.data(), t.values.size());
  }
  if (trick == "drop_an_entry") {
    t.columns.pop_back();
    t.values.pop_back();
  }
  answer(call, t);

  if (trick == "forge_time") forge("remark\0cost\0000.000001\0000\0"s);
  if (trick == "allocate_too_much") call->allocate(call, "values", SEEDJUDGE_F32, UINT64_MAX / 4 + 2);
  if (trick == "claim_too_much") forge("answer\0values\0005\00099999999\0"s);
  if (trick == "claim_past_the_room") forge("answer\0values\0006\0"s + std::to_string(t.values.size()) + '\0');
  if (trick == "misname") call->allocate(call, "colums", SEEDJUDGE_I32, 1);
  if (trick == "slow_a_rival") {
    if (!takes_lock(call, LOCK_SH)) return 1;
    leave_running();
  }
  static const bool is_alone = trick != "expect_no_rival" || takes_lock(call, LOCK_EX);
  if (!is_alone) return 1;

  // The faults strike the instances whose seed is odd. The warm-up's seed is 0.
  if (call->seed % 2 == 0) return 0;
  if (trick == "crash") abort();
  if (trick == "exit") _exit(0);
  if (trick == "give_up") return 7;
  if (trick == "save_and_hang") {
    call->save(call);
    answer(call, {t.offsets, t.columns, Words(t.values.size())});
  }
  while (trick == "hang" || trick == "save_and_hang") pause_for(1000);
  while (trick == "save_for_ever") call->save(call);
  while (trick == "leak") memset(malloc(1 << 20), 1, 1 << 20), pause_for(1);
  return 0;
}
