#include "python/native/arrays.hpp"

#include "common/text/format.hpp"

namespace seedjudge::python {
namespace {

/// In the order of `Element`.
constexpr std::array dtypes{nb::dtype<std::uint8_t>(), nb::dtype<std::int32_t>(),  nb::dtype<std::uint32_t>(),
                            nb::dtype<std::int64_t>(), nb::dtype<std::uint64_t>(), nb::dtype<float>(),
                            nb::dtype<double>()};

int device_type_of(Device memory) { return memory == Device::gpu ? nb::device::cuda::value : nb::device::cpu::value; }

}  // namespace

NamedArray borrowed(std::string name, const GivenArray& array, Device memory) {
  const auto* type = std::ranges::find(dtypes, array.dtype());
  if (type == dtypes.end())
    throw InputError{ErrorCode::unsupported, formatted("{} has items of an unknown type", name)};
  if (array.device_type() != device_type_of(memory) || array.device_id() != 0)
    throw InputError{
        ErrorCode::unsupported,
        formatted("{} must lie in the memory of {}", name,
                  memory == Device::cpu ? "the host" : "GPU 0; choose that one with CUDA_VISIBLE_DEVICES")};
  return {std::move(name),
          static_cast<Element>(type - dtypes.begin()),
          {{static_cast<const std::byte*>(array.data()), array.nbytes()}, std::make_shared<GivenArray>(array)}};
}

Arrays borrowed(const nb::dict& arrays) {
  Arrays named;
  for (const auto [name, array] : arrays)
    named.arrays.push_back(borrowed(nb::str(name).c_str(), nb::cast<GivenArray>(array)));
  return named;
}

nb::object lent(const NamedArray& array, Access access, Device memory, const std::shared_ptr<const void>& also) {
  using Owners = std::array<std::shared_ptr<const void>, 2>;
  const nb::capsule owner{new Owners{array.bytes.owner(), also},
                          [](void* owners) noexcept { delete static_cast<Owners*>(owners); }};
  const auto as = [&]<class... Traits>(Traits...) {
    return nb::ndarray<Traits...>{const_cast<std::byte*>(array.bytes.data()),   {array.size()},        owner, {},
                                  dtypes[static_cast<std::size_t>(array.type)], device_type_of(memory)}
        .cast(nb::rv_policy::reference);
  };
  if (memory == Device::gpu) return as(nb::array_api{});
  return access == Access::write ? nb::object{as(nb::numpy{})} : nb::object{as(nb::numpy{}, nb::ro{})};
}

}  // namespace seedjudge::python
