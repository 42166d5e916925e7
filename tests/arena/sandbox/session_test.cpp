#include "arena/sandbox/session.hpp"

#include "tests/arena/sandbox/judging.hpp"

namespace seedjudge::test {
namespace {

using Sessions = Judging;
using CallFilter = Judging;

std::string reply_to(const sandbox::Session& session, std::string_view line) {
  write_all(session.socket(), line, "the socket");
  std::string reply(100, '\0');
  reply.resize(std::max<ssize_t>(0, read(session.socket().number(), reply.data(), reply.size())));
  return reply;
}

TEST_F(Sessions, TalkOverTheirSocketInTheirFolder) {
  commands.write("word", "hello");
  for (const bool sandboxed : {true, false}) {
    sandbox::Session session{{.command = "while read n <&3; do echo log $n; echo $(cat word) $n >&3; done",
                              .folder = commands / ".",
                              .isolation = {.sandboxed = sandboxed}}};
    EXPECT_EQ(reply_to(session, "1\n"), "hello 1\n");
    EXPECT_EQ(session.take_printed().stdout_tail, "log 1\n");
    EXPECT_EQ(reply_to(session, "2\n"), "hello 2\n");
    EXPECT_TRUE(session.is_running());
    session.kill();
    const sandbox::Ending ending = session.finish();
    EXPECT_EQ(ending.outcome, seedjudge::Outcome::timed_out);
    EXPECT_EQ(ending.stdout_tail, "log 2\n");
    EXPECT_FALSE(session.is_running());
  }
}

TEST_F(Sessions, HangUpWhenTheyCrashOrPassALimit) {
  sandbox::Session crashing{{.command = "read n <&3; exit 5"}};
  EXPECT_EQ(reply_to(crashing, "\n"), "");
  EXPECT_EQ(crashing.finish().outcome, seedjudge::Outcome::crashed);
  sandbox::Session printing{{.command = "read n <&3; yes", .limits = {.output = 100'000}}};
  EXPECT_EQ(reply_to(printing, "\n"), "");
  EXPECT_EQ(printing.finish().outcome, seedjudge::Outcome::too_much_output);
}

#if defined(__x86_64__)
TEST_F(CallFilter, KillsOtherCallingConventionsAndIgnoresTheHighBitsOfAFamily) {
  shell.write("call.c", R"(
    #include <errno.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    int main(int count, char** words) {
      if (*words[1] == 'i') __asm__ volatile("mov $20, %%eax; int $0x80" ::: "eax");
      if (*words[1] == 'x') syscall(0x40000000 | SYS_getpid);
      return *words[1] == 'v' && syscall(SYS_socket, 1L << 32 | 40, 1, 0) < 0 ? errno : 0;
    })");
  ASSERT_EQ(shell.run("cc call.c -o call").status, 0);
  EXPECT_EQ(sight_of("./call none; echo $?; ./call x32; echo $?; ./call vsock; echo $?"), "0\n159\n1\n");
  // A kernel without i386 calls ends the program itself.
  if (shell.run("./call i386").status == 0) {
    EXPECT_EQ(sight_of("./call i386; echo $?"), "159\n");
  }
}
#endif

}  // namespace
}  // namespace seedjudge::test
