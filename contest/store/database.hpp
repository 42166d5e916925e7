#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/quality.hpp"
#include "contest/rules/instant.hpp"

struct sqlite3;
struct sqlite3_stmt;

// A thin wrapper around SQLite. Values reach SQL only as bound parameters. Every fault is a MachineError.
namespace seedjudge::contest {

/// The rows of a query, one at a time.
class Rows {
 public:
  Rows(sqlite3* connection, std::string_view sql);

  void bind(std::int64_t value);
  void bind(std::string_view value);
  void bind(const std::same_as<Quality> auto& value) {
    value.is_whole() ? bind(std::int64_t{value}) : bind_real(value.number());
  }
  void bind(Instant value) { bind(value.time_since_epoch().count()); }
  void bind(const std::string& value) { bind(std::string_view{value}); }
  template <class T>
  void bind(const std::optional<T>& value) {
    if (value) return bind(*value);
    ++bound_;
  }

  /// Moves to the next row, and says if there is one.
  bool next();

  [[nodiscard]] bool is_null(int column) const;
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] double real(int column) const;
  [[nodiscard]] std::string text(int column) const;
  [[nodiscard]] std::optional<std::string> optional_text(int column) const;
  [[nodiscard]] std::optional<std::int64_t> optional_integer(int column) const;
  [[nodiscard]] Instant instant(int column) const { return Instant{Duration{integer(column)}}; }
  [[nodiscard]] std::optional<Instant> optional_instant(int column) const;

 private:
  void bind_real(double value);

  sqlite3* connection_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  int bound_ = 0;
};

/// One connection, for one thread at a time.
class Database {
 public:
  explicit Database(const std::filesystem::path& file);

  template <class... Values>
  [[nodiscard]] Rows query(std::string_view sql, const Values&... values) {
    Rows rows{connection_.get(), sql};
    (rows.bind(values), ...);
    return rows;
  }
  /// The first column of the first row, unless that is null or there is none.
  template <class... Values>
  std::optional<std::int64_t> number(std::string_view sql, const Values&... values) {
    Rows rows = query(sql, values...);
    return rows.next() ? rows.optional_integer(0) : std::nullopt;
  }
  /// The first column of all rows. They are read at once, so the caller may change them as it goes.
  template <class... Values>
  std::vector<std::int64_t> numbers(std::string_view sql, const Values&... values) {
    std::vector<std::int64_t> all;
    for (Rows rows = query(sql, values...); rows.next();) all.push_back(rows.integer(0));
    return all;
  }
  /// Gives the number of rows that were changed.
  template <class... Values>
  std::int64_t run(std::string_view sql, const Values&... values) {
    query(sql, values...).next();
    return changes();
  }
  [[nodiscard]] std::int64_t last_id() const;

  enum class Access {
    read,
    write,
    /// Does not wait for the disk, so the write survives a crash of the process but perhaps not a power cut. Use it for
    /// work that can be redone.
    write_lazily,
  };
  /// Commits what `work` did, or if it throws, none of it.
  void transact(Access access, const std::function<void()>& work);

  /// Runs the scripts that have not been run yet, in one transaction. The schema's version is the number of scripts
  /// that have been run. Throws InputError if the database has a later version.
  void migrate(std::span<const char* const> scripts);

 private:
  void execute(const char* script);
  [[nodiscard]] std::int64_t changes() const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace seedjudge::contest
