#pragma once

#include <functional>
#include <future>

namespace seedjudge {

/// Runs a task, which must not throw, on a thread that never exits and is reused for later tasks. NVIDIA's driver 580
/// can deadlock while it cleans up a thread that has used the GPU, so no such thread may exit. Throws system_error if
/// no thread is idle and none can be started.
std::future<void> run_on_persistent_thread(std::function<void()> task);

}  // namespace seedjudge
