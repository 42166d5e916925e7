#include "common/system/subprocess.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>

#include <csignal>
#include <thread>

#include "common/error.hpp"

namespace seedjudge {
namespace {

std::string printed_by(Launch launch) {
  Ends out = make_pipe();
  launch.descriptors[1] = out.writing.number();
  Subprocess{launch}.wait();
  out.writing = {};
  std::string text(1000, '\0');
  text.resize(read(out.reading.number(), text.data(), text.size()));
  return text;
}

TEST(Subprocess, GetsItsArgumentsVariablesAndFolder) {
  EXPECT_EQ(printed_by({.arguments = {"sh", "-c", R"(echo "$0|$ONLY|$HOME|$PWD")", "a b"},
                        .environment = {{"ONLY", "this"}},
                        .folder = "/usr"}),
            "a b|this||/usr\n");
}

TEST(Subprocess, InheritsOnlyTheListedDescriptors) {
  const Descriptor inheritable{fcntl(STDERR_FILENO, F_DUPFD, 9)};
  const std::string list = "for n in $(seq 0 20); do [ -e /proc/$$/fd/$n ] && printf $n; done";
  EXPECT_EQ(printed_by({.arguments = {"sh", "-c", list}, .descriptors = {Launch::nothing, 1, 2, 2}}), "0123");
}

TEST(Subprocess, TellsAnExitStatusFromASignal) {
  const Exit exited = Subprocess{{.arguments = {"sh", "-c", "exit 137"}}}.wait();
  EXPECT_EQ(std::pair(exited.status, exited.signal), std::pair(137, 0));
  Subprocess sleeper{{.arguments = {"sleep", "100"}}};
  sleeper.kill();
  EXPECT_EQ(std::pair(sleeper.wait().status, sleeper.wait().signal), std::pair(137, SIGKILL));
}

TEST(Subprocess, DiesWithTheThreadThatStartedIt) {
  std::optional<Subprocess> sleeper;
  std::thread{[&] { sleeper.emplace(Launch{.arguments = {"sleep", "100"}}); }}.join();
  EXPECT_EQ(sleeper->wait().signal, SIGKILL);
}

TEST(Subprocess, ThrowsIfTheProgramCannotStart) {
  EXPECT_THROW(Subprocess({.arguments = {"no-such-program"}}), MachineError);
  EXPECT_THROW(Subprocess({.arguments = {"true"}, .folder = "/no/such/folder"}), MachineError);
}

}  // namespace
}  // namespace seedjudge
