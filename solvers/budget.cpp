#include "solvers/budget.hpp"

#include "common/system/compiler.hpp"

namespace seedjudge {

Budget::Budget(std::optional<Seconds> limit, Progress& progress) : progress_{&progress} {
  if (limit) deadline_ = std::chrono::steady_clock::now() + *limit;
}

Budget Budget::take(double fraction) {
  Budget piece = *this;
  if (deadline_) piece.deadline_ = *deadline_ - (1 - fraction) * remaining().value_or(Seconds{0});
  piece.bar_end_ = bar_begin_ = bar_begin_ + fraction * (bar_end_ - bar_begin_);
  return piece;
}

Budget Budget::keeping_back(Seconds reserve) const {
  Budget shorter = *this;
  if (shorter.deadline_) *shorter.deadline_ -= reserve;
  return shorter;
}

Budget Budget::unreported() const {
  Budget quiet = *this;
  quiet.reports_ = false;
  return quiet;
}

std::optional<Seconds> Budget::remaining() const {
  throw_if_cancelled();
  if (!deadline_) return std::nullopt;
  return std::max<Seconds>(Seconds{0}, *deadline_ - std::chrono::steady_clock::now());
}

void Budget::report(double fraction_done) const {
  if (!reports_) return throw_if_cancelled();
  progress_->update("solving", bar_begin_ + fraction_done * (bar_end_ - bar_begin_));
}

void Budget::share(const Context& context, std::size_t count,
                   const std::function<void(std::size_t, Budget)>& task) const {
  ThreadPool alone{1};
  ThreadPool& threads = is_timed() && context.device == Device::gpu ? alone : context.threads;
  const std::size_t turns = divide_up(count, threads.size());
  threads.run(count, [&](std::size_t index) {
    const std::size_t turn = index / threads.size();
    Budget rest = index % threads.size() == 0 ? *this : unreported();
    rest.bar_begin_ += (bar_end_ - bar_begin_) * static_cast<double>(turn) / static_cast<double>(turns);
    task(index, rest.take(1.0 / static_cast<double>(turns - turn)));
  });
}

}  // namespace seedjudge
