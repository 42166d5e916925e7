#pragma once

#include <string_view>
#include <utility>

namespace seedjudge {

/// The one owner of an open file.
class Descriptor {
 public:
  Descriptor() = default;
  /// Takes what open() returned, even a failure.
  explicit Descriptor(int number) : number_{number} {}
  Descriptor(Descriptor&& other) noexcept : number_{std::exchange(other.number_, -1)} {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

/// Throws "cannot ACTION FILE: " and errno's meaning: as a MachineError if the machine is at fault, as with a full
/// disk, and otherwise as an InputError.
[[noreturn]] void throw_file_error(std::string_view action, std::string_view file);

/// Writes all the bytes to the file called `name`, or throws as above. A reader that has left is no error.
void write_all(const Descriptor& file, std::string_view bytes, std::string_view name);

}  // namespace seedjudge
