#pragma once

#include "contest/rules/terms.hpp"
#include "contest/wire.hpp"
#include "runs/store/job.hpp"
#include "runs/store/record.hpp"

// What the server and a worker tell each other about a job. Every fault in reading is an InputError.
namespace seedjudge::contest {

/// A job that its worker has not renewed for this long goes to another.
inline constexpr std::chrono::seconds lease_time{10};
inline constexpr std::int64_t max_report_bytes = 64 << 20;

/// What a worker says of itself when it asks for a job.
struct WorkerOffer {
  std::string id;  ///< It differs between all processes, even those that share a token.
  std::string host;
  std::string machine;   ///< The kind that the organiser has declared it to be, if any.
  std::string hardware;  ///< Its GPU, its processor and its threads.
  bool has_gpu = false;
  std::vector<std::string> generators;  ///< See `Terms::generator`.
};

/// What a job runs.
struct Contender {
  std::string built_in;  ///< A baseline's name. If it is empty, the solver is the attempt's source.
  Settings settings;
  Device device = Device::cpu;
};

struct JobOrder {
  std::int64_t id = 0;
  std::int64_t attempt = 0;
  std::string board;
  Contender solver;
  Terms terms;
  Seed seed;
  std::int64_t first_nonce = 0;  ///< The job has these nonces of each hidden case.
  std::int64_t nonces = 0;
  Duration verify_time{};
  bool is_final = false;
  std::int64_t kept_bytes = 0;  ///< In a final round, the solutions of up to this size are sent, for receipts.
};

struct InstanceReport {
  std::int64_t case_number = 0;
  runs::Record record;  ///< For a hidden instance, it has none of the solver's own words.
  std::optional<Digest> solution_file;
};

struct JobReport {
  std::optional<std::string> failure;  ///< Why the solver could not be built or started. Then it has no results.
  std::string build_log;
  Facts machine;
  std::vector<runs::Job> runs;  ///< What a receipt says of each hidden case.
  std::vector<InstanceReport> shown;
  std::vector<InstanceReport> hidden;  ///< By case, and then by nonce.
};

Json offer_json(const WorkerOffer& offer);
WorkerOffer offer_in(const Json& json);
Json order_json(const JobOrder& order);
JobOrder order_in(const Json& json);
Json report_json(const JobReport& report);
JobReport report_in(const Json& json);
Settings settings_in(const Json& object);

/// A result's value, where higher is better. It is absent unless the solution is valid.
std::optional<double> value_of(const runs::Record& record, const Terms& terms);

}  // namespace seedjudge::contest
