#include "contest/store/store.hpp"

#include <thread>

#include "contest/store/schema.hpp"

namespace seedjudge::contest {

Store::Store(DataFolder folder) : folder_{std::move(folder)} {
  writer_.database.emplace(folder_.database()).migrate(migrations);
}

void Store::transact(Database::Access access, const std::function<void(Database&)>& work) {
  const auto use = [&](Connection& connection) {
    if (!connection.database) connection.database.emplace(folder_.database());
    connection.database->transact(access, [&] { work(*connection.database); });
  };
  Connection* awaited = &writer_;
  if (access == Database::Access::read) {
    for (Connection& reader : readers_)
      if (const std::unique_lock idle{reader.mutex, std::try_to_lock}) return use(reader);
    awaited = &readers_[std::hash<std::thread::id>{}(std::this_thread::get_id()) % readers_.size()];
  }
  const std::lock_guard lock{awaited->mutex};
  use(*awaited);
  if (access != Database::Access::read) ++writes_;
}

}  // namespace seedjudge::contest
