#pragma once

#include "common/report/document.hpp"
#include "contest/rules/rules.hpp"
#include "contest/store/store.hpp"

// The tables that only the organiser sees.
namespace seedjudge::contest {

/// A row for every entrant, absentees included, with the roster's columns and the results on each board.
report::Document grades(Store& store, const ContestRules& rules);

/// The jobs that are running, waiting or given up, and the workers of the last day.
report::Document queue_and_workers(Store& store, const ContestRules& rules);

}  // namespace seedjudge::contest
