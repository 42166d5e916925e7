// seedjudge::cli contains main() too, so a user's program consists only of its own solvers and challenges. This program
// adds none, and declares that here.
#include "runs/identity/version.hpp"

namespace {

[[maybe_unused]] const bool declared = (seedjudge::runs::declare_no_linked_solvers(), true);

}  // namespace
