#include "challenges/challenge.hpp"
