#pragma once

#include <string>

namespace seedjudge::test {

/// The start of a `Shell` command that runs ranks on this machine alone. Open MPI refuses root, so root's ranks run as
/// nobody, from a copy of the program in the scratch folder.
inline const std::string mpirun =
    "chmod 777 .; cp -u \"$(command -v seedjudge)\" .; export PATH=$PWD:$PATH HOME=$PWD TMPDIR=$PWD; "
    "$([ $UID = 0 ] && echo setpriv --reuid 65534 --regid 65534 --clear-groups) "
    "mpirun --oversubscribe --host localhost --mca plm isolated --mca oob_tcp_if_include lo "
    "--mca odls_base_sigkill_timeout 0 ";

}  // namespace seedjudge::test

#define SKIP_WITHOUT_MPIRUN(shell)                                      \
  if ((shell).run(::seedjudge::test::mpirun + "-n 1 true").status != 0) \
  GTEST_SKIP() << "no mpirun that works for a user other than root"
