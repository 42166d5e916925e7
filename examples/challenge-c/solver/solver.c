// Always goes on to the nearest city that it has not visited.
#include <stdio.h>

enum { max_cities = 5000 };

int main(void) {
  static int x[max_cities], y[max_cities], is_visited[max_cities];
  int cities = 0;
  while (cities < max_cities && scanf("%d %d", &x[cities], &y[cities]) == 2) ++cities;
  for (int here = 0; here >= 0;) {
    printf("%d\n", here);
    is_visited[here] = 1;
    int nearest = -1, least = 0;
    for (int city = 0; city < cities; ++city) {
      const int square = (x[city] - x[here]) * (x[city] - x[here]) + (y[city] - y[here]) * (y[city] - y[here]);
      if (!is_visited[city] && (nearest < 0 || square < least)) nearest = city, least = square;
    }
    here = nearest;
  }
  return 0;
}
