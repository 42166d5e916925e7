// The outline of a solver. It answers with the instance itself, so it is rejected until you write `solve`.
#include <stdio.h>
#include <stdlib.h>

static void solve(FILE* instance, FILE* solution) {
  for (int letter = getc(instance); letter != EOF; letter = getc(instance)) putc(letter, solution);
}

int main(int count, char** arguments) {
  if (count != 3) return EXIT_FAILURE;
  FILE* solution = fopen(arguments[2], "w");
  solve(fopen(arguments[1], "r"), solution);
  return fclose(solution) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
