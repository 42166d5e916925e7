#include "common/descriptor.hpp"

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "common/error.hpp"
#include "common/text.hpp"

namespace seedjudge {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

void throw_file_error(std::string_view action, std::string_view file) {
  const int cause = errno;
  const std::string message = concat("cannot ", action, ' ', file, ": ", std::generic_category().message(cause));
  for (const int machine_fault : {ENOSPC, EDQUOT, EFBIG, EIO, ENOMEM, EMFILE, ENFILE})
    if (cause == machine_fault) throw MachineError{message};
  throw InputError{message};
}

void write_all(const Descriptor& file, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = write(file.number(), bytes.data(), bytes.size());
    if (count >= 0)
      bytes.remove_prefix(static_cast<std::size_t>(count));
    else if (errno == EPIPE)
      return;
    else if (errno != EINTR)
      throw_file_error("write", name);
  }
}

}  // namespace seedjudge
