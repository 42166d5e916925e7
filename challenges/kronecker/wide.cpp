#include "challenges/kronecker/wide.hpp"

#include "common/text/format.hpp"

namespace seedjudge::kronecker {

std::string decimal(Wide value) { return formatted("{}", value); }

}  // namespace seedjudge::kronecker
