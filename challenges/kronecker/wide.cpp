#include "challenges/kronecker/wide.hpp"

#include "common/text/numbers.hpp"

namespace seedjudge::kronecker {

std::string decimal(Wide value) { return value < 0 ? '-' + wide_text(-static_cast<Wrapped>(value)) : wide_text(value); }

}  // namespace seedjudge::kronecker
