#pragma once

#include <cstddef>
#include <vector>

#include "common/system/clock.hpp"

namespace seedjudge {

/// Some of the answers that a solver saves while it works, oldest first. It holds at most 64 answers and 64 MiB. Where
/// there were more, those that it holds are spread over the whole time.
template <class Answer>
class SaveHistory {
 public:
  struct Save {
    Seconds time{};
    Answer answer;
    std::size_t bytes = 0;
  };

  /// A larger answer is passed over.
  static constexpr std::size_t largest_answer = 16 << 20;

  void add(Seconds time, Answer answer, std::size_t bytes) {
    constexpr std::size_t most_saves = 64;
    if (bytes > largest_answer) return;
    saves.push_back({time, std::move(answer), bytes});
    bytes_ += bytes;
    // The first and the last stay. Of the others, the one whose neighbours are closest in time is missed the least.
    while (saves.size() > most_saves || bytes_ > 4 * largest_answer) {
      const auto gap_around = [](auto save) { return (save + 1)->time - (save - 1)->time; };
      auto dropped = saves.begin() + 1;
      for (auto save = dropped; save + 1 != saves.end(); ++save)
        if (gap_around(save) < gap_around(dropped)) dropped = save;
      bytes_ -= dropped->bytes;
      saves.erase(dropped);
    }
  }

  std::vector<Save> saves;

 private:
  std::size_t bytes_ = 0;
};

}  // namespace seedjudge
