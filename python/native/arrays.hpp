#pragma once

#include <nanobind/ndarray.h>

#include "arena/resident/file_views.hpp"
#include "python/native/options.hpp"

// Arrays cross between Python and C++ without copies, and each side keeps the other's memory alive.
namespace seedjudge::python {

/// The Python side has converted it to one of the types of `Element`.
using GivenArray = nb::ndarray<nb::ro, nb::c_contig>;

/// Throws InputError unless the array lies in that `memory`.
NamedArray borrowed(std::string name, const GivenArray& array, Device memory = Device::cpu);
/// The same for an array whose items must be as large as T.
template <class T>
Array<const T> borrowed_as(const std::string& name, nb::handle array, Device memory = Device::cpu) {
  if (array.is_none()) return {};
  const NamedArray items = borrowed(name, nb::cast<GivenArray>(array), memory);
  if (bytes_of(items.type) != sizeof(T)) throw InputError{concat(name, " cannot hold ", name_of(items.type))};
  return items.as<T>();
}
Arrays borrowed(const nb::dict& arrays);

enum class Access { read, write };
/// A flat NumPy array or, on the GPU, an object with `__dlpack__`. It keeps the array's owner alive, and `also`.
nb::object lent(const NamedArray& array, Access access, Device memory = Device::cpu,
                const std::shared_ptr<const void>& also = {});
/// The arrays and parameters by name. `source` is what they were taken from.
template <class Source>
nb::dict lent(const Arrays& arrays, Access access, const Source& source) {
  const auto kept = std::make_shared<const Source>(source);
  nb::dict members;
  for (const auto& [name, value] : arrays.parameters) members[name.c_str()] = value;
  for (const NamedArray& array : arrays.arrays) members[array.name.c_str()] = lent(array, access, Device::cpu, kept);
  return members;
}

/// A challenge's own views, or else those of its files.
class ViewsOf {
 public:
  explicit ViewsOf(const AnyChallenge& challenge) : own_{challenge.array_views()}, of_files_{challenge} {}
  const ArrayViews* operator->() const { return own_ != nullptr ? own_ : &of_files_; }

 private:
  const ArrayViews* own_;
  resident::FileViews of_files_;
};

}  // namespace seedjudge::python
