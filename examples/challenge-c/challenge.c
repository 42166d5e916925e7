// Find a short tour that visits every city once and returns to its start.
//
// An instance has a line for each city with its x and y. A solution lists the cities in the tour's order, counted
// from 0.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { max_cities = 5000, side = 1000 };

// SplitMix64. Unlike rand(), it gives the same numbers everywhere.
static uint64_t draw(uint64_t* state) {
  uint64_t bits = *state += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// Prints the instance.
static void generate(uint64_t seed, int cities) {
  for (int i = 0; i < 2 * cities; ++i) printf("%d%c", (int)(draw(&seed) % side), i % 2 == 0 ? ' ' : '\n');
}

// Prints "valid QUALITY" or "rejected REASON". The solution may be any text at all.
static void verify(FILE* instance, FILE* solution) {
  static int x[max_cities], y[max_cities], tour[max_cities], is_visited[max_cities];
  int cities = 0, stops = 0, next_x = 0, next_y = 0, numbers = 0;
  while ((numbers = fscanf(instance, "%4d %4d", &next_x, &next_y)) == 2 && cities < max_cities)
    x[cities] = next_x, y[cities++] = next_y;
  if (numbers != EOF) {
    fprintf(stderr, "city %d of the instance is malformed, or one too many\n", cities);
    exit(EXIT_FAILURE);
  }

  for (char word[21]; fscanf(solution, "%20s", word) == 1;) {
    const int city = strlen(word) < 10 && word[strspn(word, "0123456789")] == '\0' ? atoi(word) : cities;
    if (city >= cities) {
      printf("rejected '%s' is not a city; they are 0 to %d\n", word, cities - 1);
      return;
    }
    if (is_visited[city]++) {
      printf("rejected the tour visits city %d twice\n", city);
      return;
    }
    tour[stops++] = city;
  }
  if (stops < cities) {
    printf("rejected the tour has %d stops; it must visit each of %d cities\n", stops, cities);
    return;
  }
  double length = 0;
  for (int i = 0; i < stops; ++i) {
    const int from = tour[i], to = tour[(i + 1) % stops];
    length += sqrt((x[from] - x[to]) * (x[from] - x[to]) + (y[from] - y[to]) * (y[from] - y[to]));
  }
  printf("valid %.17g\n", length);
}

int main(int count, char** words) {
  if (count != 4) return EXIT_FAILURE;
  if (strcmp(words[1], "generate") == 0)
    generate(strtoull(words[2], NULL, 10), atoi(words[3]));
  else
    verify(fopen(words[2], "r"), fopen(words[3], "r"));
  return EXIT_SUCCESS;
}
