// The characters of the symmetric group, by the Murnaghan-Nakayama rule.
#pragma once

#include <seedjudge.h>

// Up to this n, a sum over the classes in double precision is within 0.2 of the coefficient, and so rounds to it.
enum { MAX_N = 24, MAX_CLASSES = 1575, MEMO_BITS = 15 };

typedef struct {
  uint64_t beads;
  int64_t character;
} Memo;

// A shape has a bit for each of its n rows. To take off a rim hook is to move a bit down to a gap.
static uint64_t beads_of(const uint8_t* shape, int n) {
  uint64_t beads = 0;
  for (int row = 0; row < n; ++row) beads |= 1ULL << (shape[row] + n - 1 - row);
  return beads;
}

// `cycles` ends with 0. The memo is a hash table that serves one class.
static int64_t character(uint64_t beads, const int* cycles, Memo* memo) {
  if (*cycles == 0) return 1;
  uint64_t slot = beads * 0x9E3779B97F4A7C15 >> (64 - MEMO_BITS);
  while (memo[slot].beads != 0 && memo[slot].beads != beads) slot = (slot + 1) % (1 << MEMO_BITS);
  if (memo[slot].beads == beads) return memo[slot].character;
  memo[slot].beads = beads;
  int64_t sum = 0;
  for (uint64_t gaps = beads >> *cycles & ~beads; gaps != 0; gaps &= gaps - 1) {
    const uint64_t low = gaps & -gaps, high = low << *cycles;
    sum += (__builtin_parityll(beads & (high - low)) ? -1 : 1) * character(beads - high + low, cycles + 1, memo);
  }
  return memo[slot].character = sum;
}

// Steps to the next partition in falling order, and says whether there was one.
static int next_class(int* cycles) {
  int end = 0, loose = 1;
  while (cycles[end] != 0) ++end;
  for (; end > 0 && cycles[end - 1] == 1; --end) ++loose;
  if (end == 0) return 0;
  for (const int most = --cycles[end - 1]; loose > 0; loose -= cycles[end++]) cycles[end] = loose < most ? loose : most;
  cycles[end] = 0;
  return 1;
}

// Fills a row of `table` for each class: its share of the group, and then the character of each shape. The table has
// room for MAX_CLASSES rows. Returns the number of classes.
static int fill_characters(int n, const uint8_t* shapes, int64_t shape_count, double* table) {
  static Memo memo[1 << MEMO_BITS];
  int cycles[MAX_N + 1] = {n}, classes = 0;
  do {
    double* row = table + classes++ * (1 + shape_count);
    row[0] = 1;
    for (int i = 0, repeats = 0; cycles[i] != 0; ++i) {
      repeats = i > 0 && cycles[i] == cycles[i - 1] ? repeats + 1 : 1;
      row[0] /= cycles[i] * repeats;
    }
    memset(memo, 0, sizeof memo);
    for (int64_t i = 0; i < shape_count; ++i) row[1 + i] = (double)character(beads_of(shapes + i * n, n), cycles, memo);
  } while (next_class(cycles));
  return classes;
}
