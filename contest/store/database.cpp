#include "contest/store/database.hpp"

#include <sqlite3.h>

#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge::contest {
namespace {

/// How long to wait for another process, such as one of the organiser's commands.
constexpr int busy_milliseconds = 20'000;

void require_ok(sqlite3* connection, int status) {
  if (status != SQLITE_OK)
    throw MachineError{ErrorCode::database_error, formatted("the contest's database: {}", sqlite3_errmsg(connection))};
}

}  // namespace

Rows::Rows(sqlite3* connection, std::string_view sql) : connection_{connection}, statement_{nullptr, sqlite3_finalize} {
  sqlite3_stmt* statement = nullptr;
  require_ok(connection, sqlite3_prepare_v2(connection, sql.data(), static_cast<int>(sql.size()), &statement, nullptr));
  statement_.reset(statement);
}

void Rows::bind(std::int64_t value) { require_ok(connection_, sqlite3_bind_int64(statement_.get(), ++bound_, value)); }

void Rows::bind(std::string_view value) {
  require_ok(connection_, sqlite3_bind_text64(statement_.get(), ++bound_, value.empty() ? "" : value.data(),
                                              value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Rows::bind_real(double value) { require_ok(connection_, sqlite3_bind_double(statement_.get(), ++bound_, value)); }

bool Rows::next() {
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) require_ok(connection_, status);
  return status == SQLITE_ROW;
}

bool Rows::is_null(int column) const { return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL; }

std::int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

std::string Rows::text(int column) const {
  const auto* start = reinterpret_cast<const char*>(sqlite3_column_text(statement_.get(), column));
  return {start, start + sqlite3_column_bytes(statement_.get(), column)};
}

double Rows::real(int column) const { return sqlite3_column_double(statement_.get(), column); }

std::optional<std::string> Rows::optional_text(int column) const {
  return is_null(column) ? std::nullopt : std::optional{text(column)};
}

std::optional<std::int64_t> Rows::optional_integer(int column) const {
  return is_null(column) ? std::nullopt : std::optional{integer(column)};
}

std::optional<Instant> Rows::optional_instant(int column) const {
  return is_null(column) ? std::nullopt : std::optional{instant(column)};
}

Database::Database(const std::filesystem::path& file) : connection_{nullptr, sqlite3_close} {
  sqlite3* connection = nullptr;
  // An absolute path cannot be taken for a URI.
  const int status = sqlite3_open(std::filesystem::absolute(file).c_str(), &connection);
  connection_.reset(connection);
  require_ok(connection, status);
  sqlite3_busy_timeout(connection, busy_milliseconds);
  execute("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON");
}

std::int64_t Database::last_id() const { return sqlite3_last_insert_rowid(connection_.get()); }

std::int64_t Database::changes() const { return sqlite3_changes(connection_.get()); }

void Database::execute(const char* script) {
  require_ok(connection_.get(), sqlite3_exec(connection_.get(), script, nullptr, nullptr, nullptr));
}

void Database::transact(Access access, const std::function<void()>& work) {
  if (access != Access::read)
    execute(access == Access::write ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
  execute(access == Access::read ? "BEGIN" : "BEGIN IMMEDIATE");
  try {
    work();
    execute("COMMIT");
  } catch (...) {
    // After some faults SQLite has rolled back by itself, and this fails.
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

void Database::migrate(std::span<const char* const> scripts) {
  transact(Access::write, [&] {
    const std::int64_t version = number("PRAGMA user_version").value_or(0);
    if (version < 0 || version > std::ssize(scripts))
      throw InputError{
          ErrorCode::unsupported_version,
          formatted(
              "the contest's database has schema version {}, and this program knows those to {}; use a later seedjudge",
              version, scripts.size())};
    if (version == std::ssize(scripts)) return;
    for (const char* script : scripts.subspan(version)) execute(script);
    execute(formatted("PRAGMA user_version = {}", scripts.size()).c_str());
  });
}

}  // namespace seedjudge::contest
