#pragma once

#include <optional>
#include <span>
#include <string_view>

// Scripts depend on these names, so a code may be added but never renamed. docs/errors.md says what each one means.
// clang-format off
#define SEEDJUDGE_ERROR_CODES(CODE) \
  /* The command line and settings */ \
  CODE(bad_input) CODE(unknown_command) CODE(unknown_option) CODE(unknown_challenge) CODE(unknown_solver) \
  CODE(unknown_setting) CODE(unknown_choice) CODE(missing_argument) CODE(missing_setting) CODE(missing_seed) \
  CODE(unexpected_argument) CODE(conflicting_options) CODE(duplicate) CODE(bad_value) CODE(bad_number) \
  CODE(out_of_range) CODE(limit_exceeded) CODE(unsupported) CODE(infeasible) CODE(overflow) CODE(dimension_mismatch) \
  /* Files and folders */ \
  CODE(file_not_found) CODE(permission_denied) CODE(not_a_file) CODE(not_a_folder) CODE(file_error) \
  CODE(file_changed) CODE(in_use) CODE(output_would_overwrite) CODE(bad_output_name) \
  /* What a file holds */ \
  CODE(bad_format) CODE(wrong_format) CODE(ambiguous_format) CODE(unsupported_version) CODE(bad_encoding) \
  CODE(damaged_archive) CODE(empty_file) CODE(truncated) CODE(trailing_data) CODE(missing_value) CODE(bad_syntax) \
  CODE(bad_header) CODE(count_mismatch) CODE(inconsistent) CODE(bad_json) CODE(checksum_mismatch) \
  CODE(wrong_instance) CODE(bad_key) \
  /* Stored runs */ \
  CODE(not_a_run) CODE(different_job) CODE(different_build) CODE(run_damaged) CODE(run_incomplete) \
  CODE(results_disagree) \
  /* Solvers and challenges */ \
  CODE(solver_failed) CODE(no_solution_found) CODE(time_limit) CODE(build_failed) CODE(cancelled) \
  CODE(challenge_failed) \
  /* The machine */ \
  CODE(machine_fault) CODE(no_gpu) CODE(gpu_error) CODE(out_of_memory) CODE(disk_full) CODE(missing_dependency) \
  CODE(no_sandbox) CODE(sandbox_failed) CODE(process_failed) CODE(database_error) CODE(internal_error) \
  /* Running and reaching a contest */ \
  CODE(no_contest) CODE(board_changed) CODE(no_such_entrant) CODE(cannot_listen) CODE(server_unreachable) \
  CODE(untrusted_certificate) CODE(proxy_refused) CODE(not_a_contest) CODE(refused) \
  /* Refusals by a contest's server */ \
  CODE(bad_request) CODE(length_required) CODE(unsupported_encoding) CODE(incomplete) CODE(too_large) \
  CODE(too_many_requests) CODE(not_found) CODE(wrong_method) CODE(no_token) CODE(bad_token) CODE(not_yours) \
  CODE(no_such_board) CODE(no_such_attempt) CODE(no_such_entry) CODE(no_such_input) CODE(no_such_nonce) \
  CODE(not_open) CODE(late) CODE(daily_limit) CODE(storage_limit) CODE(wrong_kind) CODE(key_reused) \
  CODE(lap_not_started) CODE(laps_missing) CODE(wrong_root) CODE(already_committed) CODE(not_committed) \
  CODE(not_wanted) CODE(not_the_committed_file) CODE(no_verdict) CODE(cannot_store) CODE(disqualified)
// clang-format on

namespace seedjudge {

/// The cause of an error, for programs and tests that must not depend on the wording of its message.
enum class ErrorCode {
#define SEEDJUDGE_ENUMERATOR(name) name,
  SEEDJUDGE_ERROR_CODES(SEEDJUDGE_ENUMERATOR)
#undef SEEDJUDGE_ENUMERATOR
};

/// The name that JSON gives the code, which is that of its enumerator.
std::string_view code_name(ErrorCode code);
std::optional<ErrorCode> code_named(std::string_view name);
/// The names of all codes, in the enumeration's order.
std::span<const std::string_view> code_names();

}  // namespace seedjudge
