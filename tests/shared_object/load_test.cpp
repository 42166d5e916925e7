#include <dlfcn.h>
#include <gtest/gtest.h>

namespace {

TEST(SharedObject, LoadsWithEverySymbolAndSolves) {
  void* core = dlopen(SHARED_CORE, RTLD_NOW);
  ASSERT_NE(core, nullptr) << dlerror();
  const auto solves_validly = reinterpret_cast<bool (*)(const char*, const char*)>(dlsym(core, "solves_validly"));
  ASSERT_NE(solves_validly, nullptr);
  EXPECT_TRUE(solves_validly("spgemm", "family=uniform,n=100"));
  // This search calls nauty.
  EXPECT_TRUE(solves_validly("census", "n=6"));
}

}  // namespace
