// seedjudge::cli holds even main(), so that a program from outside is only its own solvers and challenges. Ours has
// none.
#include "runs/identity/version.hpp"

namespace {

[[maybe_unused]] const bool declared = (seedjudge::runs::declare_no_linked_solvers(), true);

}  // namespace
