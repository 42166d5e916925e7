#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "challenges/challenge.hpp"
#include "common/system/memory.hpp"

// Instances and solutions as named arrays, which is how they reach a solver in another process without files.
namespace seedjudge {

/// The type of an array's elements. The numbers are those of seedjudge.h.
enum class Element : std::uint32_t { u8, i32, u32, i64, u64, f32, f64 };

inline constexpr std::array<std::string_view, 7> element_names{"u8", "i32", "u32", "i64", "u64", "f32", "f64"};
constexpr std::string_view name_of(Element type) { return element_names[static_cast<std::size_t>(type)]; }
constexpr std::size_t bytes_of(Element type) {
  return std::array<std::size_t, element_names.size()>{1, 4, 4, 8, 8, 4, 8}[static_cast<std::size_t>(type)];
}

template <class T>
inline constexpr Element element_of = [] {
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Element::f32 : Element::f64;
  if (std::is_signed_v<T>) return sizeof(T) == 4 ? Element::i32 : Element::i64;
  return sizeof(T) == 1 ? Element::u8 : sizeof(T) == 4 ? Element::u32 : Element::u64;
}();

struct NamedArray {
  std::string name;
  Element type = Element::u8;
  Array<const std::byte> bytes;

  [[nodiscard]] std::size_t size() const { return bytes.size() / bytes_of(type); }
  /// Reinterprets the bytes without converting them. `T` must have the same size as the element type.
  template <class T>
  [[nodiscard]] Array<const T> as() const {
    return {{reinterpret_cast<const T*>(bytes.data()), size()}, bytes.owner()};
  }
};

/// Named arrays and integer parameters. The accessors throw MalformedSolution if an item is missing or does not fit, so
/// an untrusted answer can be read safely.
struct Arrays {
  std::vector<std::pair<std::string, std::int64_t>> parameters;
  std::vector<NamedArray> arrays;

  /// Takes ownership of the vector.
  template <class T>
  void add(std::string name, std::vector<T> items) {
    const auto owner = std::make_shared<const std::vector<T>>(std::move(items));
    arrays.push_back({std::move(name), element_of<T>, {std::as_bytes(std::span{*owner}), owner}});
  }
  /// Adds a view without copying. `items` must outlive it.
  template <class Contiguous>
  void add_view(std::string name, Element type, const Contiguous& items) {
    arrays.push_back({std::move(name), type, {std::as_bytes(std::span{items.data(), items.size()}), nullptr}});
  }

  [[nodiscard]] std::int64_t parameter(std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] const NamedArray& operator[](std::string_view name) const;
  /// Converts an array of any integer type to T, which is uint8_t, uint32_t or uint64_t. Every value must fit in T.
  template <class T>
  [[nodiscard]] Array<const T> integers(std::string_view name) const;
  /// The same, for an array that must have this many elements.
  template <class T>
  [[nodiscard]] Array<const T> integers(std::string_view name, std::size_t size) const {
    require_size((*this)[name], size);
    return integers<T>(name);
  }
  /// Copies an array without checking its type, so use it only for arrays that the judge made.
  template <class T>
  [[nodiscard]] std::vector<T> copy_of(std::string_view name) const {
    const Array<const T> items = (*this)[name].template as<T>();
    return {items.begin(), items.end()};
  }

  /// A quick hash of the named arrays or, without names, of all arrays and parameters.
  [[nodiscard]] std::size_t fingerprint(std::initializer_list<std::string_view> names = {}) const;

 private:
  static void require_size(const NamedArray& array, std::size_t size);
};

[[noreturn]] void throw_malformed_answer(const std::string& cause);

/// An array that an answer may have.
struct AnswerArray {
  std::string name;
  Element type = Element::u8;  ///< The preferred type.
  std::uint64_t most = 0;      ///< The most elements that a correct answer can have.
};

/// An instance as a solver in another process gets it. It may refer to the instance's memory.
struct InstanceView {
  Arrays data;
  std::vector<AnswerArray> answer;
  /// Hashes of the parts for which a solver could cache results, such as a matrix's sparsity pattern. A process never
  /// gets two instances that share a fingerprint. If the list is empty, the whole instance is the fingerprint.
  std::vector<std::size_t> fingerprints;
};

/// What a challenge's optional member `array_views()` returns.
class ArrayViews {
 public:
  virtual ~ArrayViews() = default;

  [[nodiscard]] virtual InstanceView view(const AnyInstance& instance) const = 0;
  /// `answer` is untrusted. Throws MalformedSolution.
  [[nodiscard]] virtual AnySolution to_solution(const AnyInstance& instance, const Arrays& answer) const = 0;

  /// The inverse conversions, for a linked solver that runs in a separate process. Each result may refer to its
  /// argument's memory.
  [[nodiscard]] virtual AnyInstance to_instance(const Arrays& data) const = 0;
  [[nodiscard]] virtual Arrays to_answer(const AnyInstance& instance, const AnySolution& solution) const = 0;

  /// Makes a warm-up instance, which a new process solves before it is timed. It is of the same kind as `instance`,
  /// costs no more to solve, and reveals only its rough size.
  [[nodiscard]] virtual std::optional<AnyInstance> warm_up(const AnyInstance& /*instance*/, const Seed& /*seed*/,
                                                           const Context& /*context*/) const {
    return std::nullopt;
  }
};

}  // namespace seedjudge
