#pragma once

#include <functional>
#include <future>

namespace seedjudge {

/// Runs a task, which must not throw, on a thread that never ends and afterwards waits for another. NVIDIA's driver 580
/// can deadlock in the clean-up of a thread that has used the GPU, so none that may have done so is allowed to end.
/// Throws std::system_error if no thread is idle and none can be started.
std::future<void> run_on_persistent_thread(std::function<void()> task);

}  // namespace seedjudge
