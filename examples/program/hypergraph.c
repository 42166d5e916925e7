// Lists the nodes as the edges first name them, so that neighbours stay close, and cuts that list into equal parts.
// It ignores fixed nodes. The judge gives the number of parts in the environment.
#include <stdio.h>
#include <stdlib.h>

// Reads the next number of this line, or returns 0 at the line's end.
static int next_on_line(FILE* file, long* number) {
  int letter = getc(file);
  while (letter == ' ') letter = getc(file);
  return letter != '\n' && ungetc(letter, file) != EOF && fscanf(file, "%ld", number) == 1;
}

int main(int count, char** arguments) {
  FILE* instance = count == 3 ? fopen(arguments[1], "r") : NULL;
  if (instance == NULL) return EXIT_FAILURE;
  // The hMETIS header has the edges, the nodes and maybe a format: 1 for edge weights, plus 10 for node weights.
  long header[4] = {0};
  for (int i = 0; i < 4 && next_on_line(instance, &header[i]);) ++i;
  const long edges = header[0], nodes = header[1], format = header[2], parts = atol(getenv("SEEDJUDGE_PARTS"));

  long* order = (long*)calloc(nodes, sizeof(long));
  long* part_of = (long*)calloc(nodes, sizeof(long));
  long* weights = (long*)calloc(nodes, sizeof(long));
  char* is_listed = (char*)calloc(nodes, 1);
  long listed = 0, total = 0;
  for (long edge = 0, pin = 0; edge < edges; ++edge) {
    if (format % 10 == 1) next_on_line(instance, &pin);
    while (next_on_line(instance, &pin))
      if (!is_listed[pin - 1]) is_listed[pin - 1] = 1, order[listed++] = pin - 1;
  }
  for (long node = 0; node < nodes; ++node) {
    if (!is_listed[node]) order[listed++] = node;
    if (format < 10 || fscanf(instance, "%ld", &weights[node]) != 1) weights[node] = 1;
    total += weights[node];
  }
  for (long i = 0, before = 0; i < nodes; before += weights[order[i++]])
    part_of[order[i]] = before < total ? before * parts / total : parts - 1;

  FILE* solution = fopen(arguments[2], "w");
  for (long node = 0; node < nodes; ++node) fprintf(solution, "%ld\n", part_of[node]);
  return fclose(solution) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
