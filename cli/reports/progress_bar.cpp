#include "cli/reports/progress_bar.hpp"

#include <unistd.h>

#include <algorithm>

#include "cli/reports/output.hpp"
#include "common/text/format.hpp"

namespace seedjudge::cli {

ProgressBar::Style ProgressBar::style_for_long_work() { return isatty(STDERR_FILENO) == 1 ? Style::bar : Style::log; }

ProgressBar::ProgressBar(Style style) : style_{style} {
  if (style != Style::hidden) ticker_ = std::thread{[this] { tick_until_done(); }};
}

ProgressBar::~ProgressBar() {
  {
    const std::lock_guard lock{mutex_};
    done_ = true;
  }
  done_changed_.notify_one();
  if (ticker_.joinable()) ticker_.join();
  wipe();
}

void ProgressBar::update(std::string_view activity, double fraction) {
  if (!ticker_.joinable()) return;
  const std::lock_guard lock{mutex_};
  activity_ = activity;
  fraction_ = fraction > 0 ? std::min(fraction, 1.0) : 0;
}

void ProgressBar::warn(std::string_view message) {
  const std::lock_guard lock{mutex_};
  wipe();
  print_warning(message);
}

void ProgressBar::tick_until_done() {
  const Seconds first_pause{style_ == Style::log ? 30 : 1};
  const Seconds later_pause{style_ == Style::log ? 30 : 0.1};
  std::unique_lock lock{mutex_};
  for (Seconds pause = first_pause; !done_changed_.wait_for(lock, pause, [this] { return done_; }); pause = later_pause)
    draw();
}

void ProgressBar::draw() {
  constexpr std::size_t cells = 24;
  std::string bar(static_cast<std::size_t>(fraction_ * cells), '#');
  bar.resize(cells, '.');
  std::string line = formatted("[{}] {}% {}, {} s", bar, static_cast<int>(100 * fraction_), activity_,
                               static_cast<long>(stopwatch_.elapsed().count()));
  if (style_ == Style::log) return print_aside(line + '\n');
  drawn_width_ = std::max(drawn_width_, line.size());
  line.resize(drawn_width_, ' ');
  print_aside('\r' + line);
}

void ProgressBar::wipe() {
  if (drawn_width_ > 0) print_aside(formatted("\r{}\r", std::string(drawn_width_, ' ')));
  drawn_width_ = 0;
}

}  // namespace seedjudge::cli
