#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <type_traits>

#include "contest/store/database.hpp"

namespace seedjudge::contest {

/// Where a contest keeps things.
struct DataFolder {
  std::filesystem::path root;

  [[nodiscard]] std::filesystem::path rules() const { return root / "contest.ini"; }
  [[nodiscard]] std::filesystem::path database() const { return root / "contest.db"; }
  [[nodiscard]] std::filesystem::path signing_key() const { return root / "signing-key.pem"; }
  [[nodiscard]] std::filesystem::path uploads() const { return root / "uploads"; }
  /// The server's own copies of the boards' input files.
  [[nodiscard]] std::filesystem::path inputs() const { return root / "served-inputs"; }
  /// The solutions of final rounds, each named by its hash, so that one which all entrants give is stored once.
  [[nodiscard]] std::filesystem::path solutions() const { return root / "solutions"; }
  /// Made on demand, so it may be deleted.
  [[nodiscard]] std::filesystem::path receipts() const { return root / "receipts"; }
};

/// The database of a contest, for any thread. Each piece of work is a transaction, and reading never waits for writing.
class Store {
 public:
  /// Makes the database, or brings it up to date.
  explicit Store(DataFolder folder);

  [[nodiscard]] const DataFolder& folder() const { return folder_; }
  /// The number of writes that this process has finished.
  [[nodiscard]] std::uint64_t writes() const { return writes_; }

  template <class Work>
  auto read(const Work& work) {
    return within(Database::Access::read, work);
  }
  template <class Work>
  auto write(const Work& work) {
    return within(Database::Access::write, work);
  }
  template <class Work>
  auto write_lazily(const Work& work) {
    return within(Database::Access::write_lazily, work);
  }
  void transact(Database::Access access, const std::function<void(Database&)>& work);

 private:
  struct Connection {
    std::mutex mutex;
    std::optional<Database> database;
  };

  template <class Work>
  auto within(Database::Access access, const Work& work) {
    using Value = std::invoke_result_t<Work, Database&>;
    if constexpr (std::is_void_v<Value>) {
      transact(access, work);
    } else {
      std::optional<Value> value;
      transact(access, [&](Database& database) { value.emplace(work(database)); });
      return *std::move(value);
    }
  }

  DataFolder folder_;
  std::atomic<std::uint64_t> writes_ = 0;
  Connection writer_;
  std::array<Connection, 8> readers_;
};

}  // namespace seedjudge::contest
