#include "arena/contest/organiser.hpp"

#include <fcntl.h>
#include <openssl/pem.h>
#include <sys/stat.h>

#include "arena/contest/referee.hpp"
#include "arena/contest/rules_file.hpp"
#include "arena/contest/store/upload.hpp"
#include "common/disk.hpp"
#include "common/input_file.hpp"
#include "common/temporary_folder.hpp"
#include "common/write_file.hpp"
#include "verifier/receipts/writer.hpp"

namespace seedjudge::contest {
namespace {

namespace fs = std::filesystem;

using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;
using Bio = std::unique_ptr<BIO, decltype(&BIO_free)>;

std::string pem_of(const std::function<int(BIO*)>& write) {
  const Bio memory{BIO_new(BIO_s_mem()), BIO_free};
  if (!memory || write(memory.get()) != 1) throw MachineError{"OpenSSL cannot make or read the signing key"};
  char* start = nullptr;
  const auto size = BIO_get_mem_data(memory.get(), &start);
  return {start, start + size};
}

std::string new_private_key() {
  const Key key{EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"), EVP_PKEY_free};
  return pem_of(
      [&](BIO* out) { return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr); });
}

/// What is written there later keeps these permissions.
void make_private_file(const fs::path& file) {
  if (!fs::exists(file) && !Descriptor{open(file.c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR)})
    throw_file_error("write", file.native());
}

/// The folder holds seeds, solutions and the key.
void make_private_folder(const fs::path& folder) {
  if (fs::is_directory(folder)) return;
  make_folder(folder);
  fs::permissions(folder, fs::perms::owner_all);
}

void copy_to_disk(const fs::path& from, const fs::path& to) {
  require_readable(from);
  receipts::write_copy(to, [&](const Sink& sink) { receipts::Extent{from, 0, fs::file_size(from)}.read(sink); });
}

}  // namespace

void prepare_folder(const DataFolder& folder) {
  make_private_folder(folder.root);
  make_private_folder(folder.uploads());
  make_private_file(folder.database());
  make_private_file(folder.signing_key());
  if (fs::is_empty(folder.signing_key())) write_file(folder.signing_key(), new_private_key());
  if (!fs::exists(folder.rules())) write_file(folder.rules(), default_rules_text());
  sync_to_disk(folder.root);
}

const DataFolder& existing(const DataFolder& folder) {
  if (std::error_code ignored; !fs::exists(folder.rules(), ignored))
    throw InputError{concat("there is no contest in ", folder.root.native(), "; 'seedjudge contest init' makes one")};
  prepare_folder(folder);
  return folder;
}

Rules checked_rules(const DataFolder& folder) {
  Rules rules = read_rules(folder.rules());
  ThreadPool threads{available_cores()};
  for (const Board& board : rules.boards)
    if (!board.inputs.empty()) std::ignore = InstanceSource{board.instance(std::nullopt, 0)}.make({threads});
  Store{folder}.read([&](Database& database) {
    for (const Board& board : rules.boards) require_not_redefined(database, board);
  });
  return rules;
}

Rules with_own_inputs(Rules rules, const DataFolder& folder) {
  for (Board& board : rules.boards)
    for (Input& input : board.inputs) {
      make_private_folder(folder.inputs());
      const fs::path copy = fs::absolute(folder.inputs()) / input.hash.hex() / input.file.filename();
      const auto is_whole = [&] { return fs::exists(copy) && hash_file(copy) == input.hash; };
      if (!is_whole()) {
        copy_to_disk(input.file, copy);
        if (!is_whole()) throw InputError{concat(input.file.native(), " changed while it was read")};
      }
      input.file = copy;
    }
  return rules;
}

std::string public_key_of(const DataFolder& folder) {
  const Bio file{BIO_new_file(folder.signing_key().c_str(), "r"), BIO_free};
  const Key key{file ? PEM_read_bio_PrivateKey(file.get(), nullptr, nullptr, nullptr) : nullptr, EVP_PKEY_free};
  if (!key) throw InputError{concat(folder.signing_key().native(), " holds no private key")};
  return pem_of([&](BIO* out) { return PEM_write_bio_PUBKEY(out, key.get()); });
}

std::int64_t back_up(const DataFolder& folder, const fs::path& destination) {
  const fs::path target = (fs::absolute(destination) / "").lexically_normal().parent_path();
  if (fs::exists(target)) throw InputError{concat(destination.native(), " exists already; choose a new name")};
  make_folder(target.parent_path());
  const TemporaryFolder scratch{target.parent_path()};
  const DataFolder copy{scratch.path() / "contest"};
  make_private_folder(copy.root);

  copy_to_disk(folder.rules(), copy.rules());
  prepare_folder(copy);
  copy_to_disk(folder.signing_key(), copy.signing_key());
  for (const Board& board : read_rules(folder.rules()).boards)
    for (const Input& input : board.inputs)
      if (const fs::path within = input.file.lexically_relative(fs::absolute(folder.root).lexically_normal());
          *within.begin() != "..")
        copy_to_disk(input.file, copy.root / within);
  if (fs::exists(folder.inputs()))
    for (const auto& kept : fs::recursive_directory_iterator{folder.inputs()})
      if (kept.is_regular_file()) copy_to_disk(kept, copy.inputs() / kept.path().lexically_relative(folder.inputs()));

  // A file is on the disk before the database names it, and is never changed, so the snapshot's files are all there.
  Database{folder.database()}.run("VACUUM INTO ?", copy.database().string());
  std::int64_t solutions = 0;
  {
    Database snapshot{copy.database()};
    for (Rows rows = snapshot.query("SELECT upload FROM results WHERE upload NOTNULL"); rows.next(); ++solutions)
      copy_to_disk(folder.uploads() / rows.text(0), copy.uploads() / rows.text(0));
  }
  for (const fs::path& written : {copy.database(), copy.uploads(), copy.root}) sync_to_disk(written);
  if (std::rename(copy.root.c_str(), target.c_str()) != 0) throw_file_error("write", destination.native());
  sync_to_disk(target.parent_path());
  return solutions;
}

}  // namespace seedjudge::contest
