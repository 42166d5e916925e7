#include "contest/client/submit.hpp"

#include "arena/challenge/open.hpp"
#include "arena/device_choice.hpp"
#include "common/files/descriptor.hpp"
#include "common/files/input_file.hpp"
#include "common/files/temporary_folder.hpp"
#include "common/output_file.hpp"
#include "common/report/figures.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "common/text_reader.hpp"
#include "contest/client/client.hpp"
#include "contest/client/report.hpp"
#include "contest/client/submit_source.hpp"
#include "contest/http/url.hpp"
#include "contest/refusal.hpp"
#include "contest/rules/commitment.hpp"
#include "contest/rules/rules.hpp"
#include "contest/store/entrants.hpp"
#include "runs/identity/solver_files.hpp"
#include "runs/store/writer.hpp"

namespace seedjudge::contest {
namespace {

namespace fs = std::filesystem;

std::string short_hash(std::string_view text) { return Sha256{}.add_text(text).finish().hex().substr(0, 16); }

bool has_cache_folder() {
  return !environment_variable("XDG_CACHE_HOME").empty() || !environment_variable("HOME").empty();
}

fs::path cache_folder() {
  if (const auto cache = environment_variable("XDG_CACHE_HOME"); !cache.empty()) return cache;
  if (const auto home = environment_variable("HOME"); !home.empty()) return fs::path{home} / ".cache";
  throw InputError{ErrorCode::missing_argument,
                   "there is no home folder in which to keep the attempt; name a folder with --out"};
}

void write_bytes(const fs::path& file, std::string_view bytes) {
  runs::write_copy(file, [&](const runs::ByteSink& sink) { sink(bytes); });
}

const AnyChallenge& challenge_of(const Json& board) {
  const std::string name = text_at(board, "challenge");
  return identified_challenge(board.contains("challenge_hash") ? name + '@' + text_at(board, "challenge_hash") : name);
}

std::string path_of_attempt(const Json& attempt) { return formatted("/attempts/{}", integer_at(attempt, "id")); }

/// One invocation of `submit`. Each step saves its state in a folder, so that a later invocation can resume from there.
class Submission {
 public:
  Submission(const SubmitJob& job, Client& client, Json board, const Resources& resources)
      : job_{job},
        resources_{resources},
        client_{client},
        board_path_{"/boards/" + url_encoded(job.board)},
        board_(std::move(board)),
        challenge_{job.solution ? nullptr : &challenge_of(board_)} {
    check_job();
    if (!job.solution) prepare_solver();
    name_ = checked_name("--name", job.name ? unpooled(*job.name) : default_name());
    identity_ = line_of(
        {job.server.url, job.server.token, job.board, name_, version_, job.nonces.value_or(0), job.nonce.value_or(-1)});
  }

  SubmitReport run() {
    if (job_.solution) return conclude(std::vector(1, send_fixed(job_.nonce.value_or(0), *job_.solution)));

    folder_ = job_.folder ? *job_.folder : cache_folder() / "seedjudge" / short_hash(identity_);
    make_folder(folder_);
    const runs::FolderLock lock{folder_, "submit", [&] { warn("waiting for another submit with this folder"); }};
    SubmitReport report = conclude(is("fixed") ? play_fixed() : std::vector(1, play_until_it_counts()));
    if (!job_.folder) fs::remove_all(folder_);
    return report;
  }

 private:
  [[nodiscard]] bool is(std::string_view kind) const { return text_at(board_, "kind") == kind; }
  void warn(std::string_view message) const { resources_.progress.warn(message); }

  void check_job() const {
    if (job_.chosen)
      throw InputError{ErrorCode::wrong_kind,
                       formatted("board {} is not a judged one, so it has no final round to choose for", job_.board)};
    if (challenge_ != nullptr && integer_at(board_, "generator_version") != challenge_->info().generator_version)
      throw InputError{ErrorCode::unsupported_version,
                       formatted("the server has another version of the generator of {}", challenge_->name())};
    if (job_.solution && (job_.solver.name || job_.solver.command))
      throw InputError{ErrorCode::conflicting_options, "give a solution or a solver, not both"};
    if (!is("fixed")) {
      if (job_.solution || job_.nonce)
        throw InputError{
            ErrorCode::wrong_kind,
            formatted(
                "board {} gives each attempt a fresh seed, so it takes a solver, and neither --solution nor --nonce",
                job_.board)};
      return;
    }
    const std::int64_t instances = integer_at(board_, "instances");
    if (job_.nonces)
      throw InputError{ErrorCode::wrong_kind, formatted("board {} has fixed instances; --nonce picks one", job_.board)};
    if (job_.nonce ? *job_.nonce >= instances : instances > 1 && (job_.solution || job_.receipt))
      throw InputError{ErrorCode::missing_argument,
                       formatted("board {} has the nonces 0 to {}; pick one with --nonce", job_.board, instances - 1)};
  }

  void prepare_solver() {
    Request request{
        .instance = {*challenge_, Settings::parse(text_at(board_, "track")), Seed{}, std::nullopt, fetch_inputs()},
        .solver = job_.solver,
        .private_paths = {job_.folder ? *job_.folder : cache_folder() / "seedjudge"}};
    for (const auto& own : {job_.receipt, job_.token_file})
      if (own) request.private_paths.push_back(*own);
    if (is("fixed") && !board_.contains("seed")) request.instance.seed.reset();
    // Give each instance a time limit, so that a solver which hangs on one does not lose the whole attempt.
    constexpr double share_for_solving = 0.8;
    const SolverRequest& solver = job_.solver;
    if (is_external() && !solver.limits.time && !is("fixed"))
      request.solver.limits.time = Seconds{share_for_solving * board_.at("seconds_per_nonce").get<double>()};
    plan_.emplace(std::move(request), resources_.device);
    plan_->settle_device();
    generator_ = choose_device(resources_.device);

    files_.emplace(plan_->request().solver);
    const std::string traits = runs::solver_version(*plan_, *files_);
    name_says_all_ = traits.empty() && !solver.limits.time;
    const std::optional<SolverFolder>& folder = plan_->request().solver.folder;
    version_ = short_hash(
        line_of({folder ? folder->identity() : solver.command.value_or(built_in_name()), runs::text_of(solver.settings),
                 runs::text_of(files_->fingerprints()), traits, solver.limits.time.value_or(Seconds{}).count()}));
  }

  [[nodiscard]] bool is_external() const { return job_.solver.command || names_folder(job_.solver.name.value_or("")); }
  [[nodiscard]] const std::string& built_in_name() const { return plan_->runner().info().name; }

  [[nodiscard]] std::string with_version(std::string_view name) const {
    constexpr std::size_t version_digits = 6;
    return formatted("{} {}", name, version_.substr(0, version_digits));
  }

  /// The board pools all attempts under one solver name, so a changed solver gets a different name.
  [[nodiscard]] std::string default_name() const {
    if (job_.solution) return "file";
    if (is_external()) return with_version("own solver");
    const std::string settings = runs::text_of(job_.solver.settings);
    const std::string plain = formatted("{}{}{}", built_in_name(), settings.empty() ? "" : ":", settings);
    const std::string whole = name_says_all_ ? plain : with_version(plain);
    return whole.size() <= max_name_bytes ? whole : with_version(built_in_name());
  }

  /// The file that records which version of the solver was first submitted under a name that the entrant chose.
  [[nodiscard]] fs::path holder_of(const std::string& name) const {
    const fs::path folder = job_.folder && !has_cache_folder() ? *job_.folder : cache_folder() / "seedjudge";
    return folder / ("name-" + short_hash(line_of({job_.server.token, job_.board, name})));
  }

  [[nodiscard]] std::string unpooled(const std::string& name) const {
    if (job_.solution || !fs::exists(holder_of(name)) || trim(InputFile{holder_of(name)}.bytes()) == version_)
      return name;
    warn(formatted("another version of the solver was submitted as {}, so this one is submitted as {}", quote(name),
                   quote(with_version(name))));
    return with_version(name);
  }

  /// Records that the chosen name belongs to this version. Call it before an attempt is registered.
  void hold_name() const {
    if (job_.name && !fs::exists(holder_of(*job_.name))) write_bytes(holder_of(*job_.name), version_ + '\n');
  }

  /// The file's name depends on its instance, so that a file from another attempt is never mistaken for this one's.
  [[nodiscard]] fs::path file_for(std::int64_t nonce, std::string_view instance) const {
    return folder_ / formatted("{}-{}-{}", nonce, short_hash(instance), challenge_->compact_solution_name());
  }

  /// Writes the solution to `file`, or returns why there is no usable one.
  std::optional<std::string> solve(const std::optional<Seed>& seed, const fs::path& file, bool verifies) {
    const Stopwatch stopwatch;
    // The check only spares the entrant a bad attempt. The verdict is the server's.
    const Result result = execute(*plan_, {.seed = seed, .is_judged = verifies, .judges_saves = false, .cache = cache_},
                                  {.threads = resources_.threads,
                                   .device = generator_,
                                   .recount = Recount::self_check(),
                                   .stop = resources_.stop});
    latest_solving_time_ = stopwatch.elapsed() - result.timings.of("hash_solution") - result.timings.of("verify");
    files_->require_unchanged();
    if (!result.solver->solution) return result.solver->failure + result.solver->output_tails();
    if (result.rejected()) return result.judgement->verdict.rejection->message;
    challenge_->write_solution(*result.solver->solution, file, {resources_.threads});
    return too_large(file);
  }

  [[nodiscard]] std::optional<std::string> too_large(const fs::path& file) const {
    const auto limit = static_cast<std::uintmax_t>(integer_at(board_, "max_upload"));
    if (fs::file_size(file) <= limit) return std::nullopt;
    return formatted("the solution has {} bytes, past the board's limit of {}", fs::file_size(file), limit);
  }

  Json send_fixed(std::int64_t nonce, const fs::path& file) {
    const std::string hash = hash_file(file).hex();
    if (const auto fault = too_large(file)) throw InputError{ErrorCode::too_large, *fault, file.native()};
    const std::string query = formatted("?nonce={}&solver={}&hash={}", nonce, url_encoded(name_), hash);
    return client_.upload(Client::Method::post, formatted("{}/solutions{}", board_path_, query), file);
  }

  /// Downloads the board's input files. They are kept afterwards only if the entrant has chosen a folder.
  std::vector<fs::path> fetch_inputs() {
    std::vector<fs::path> files;
    for (const Json& input : board_.value("inputs", Json::array())) {
      if (!job_.folder && !downloads_) downloads_.emplace();
      // Each input gets its own folder so that it can keep its name, which may give the format.
      const fs::path folder = (job_.folder ? *job_.folder : downloads_->path()) / formatted("input-{}", files.size());
      const fs::path file = folder / fs::path{text_at(input, "name")}.filename();
      client_.fetch_input(formatted("{}/inputs/{}", board_path_, files.size()),
                          digest_in("an input's hash", text_at(input, "hash")), file);
      files.push_back(file);
    }
    return files;
  }

  std::vector<Json> play_fixed() {
    const std::int64_t first = job_.nonce.value_or(0);
    std::vector<Json> attempts(job_.nonce ? 1 : integer_at(board_, "instances"));
    for (std::size_t index = 0; index < attempts.size(); ++index) {
      resources_.progress.update("solving", static_cast<double>(index) / attempts.size());
      const std::int64_t nonce = first + index;
      std::optional<Seed> seed;
      if (board_.contains("seed")) seed = Seed::from_text(text_at(board_, "seed")).with_nonce(nonce);
      const fs::path file = file_for(nonce, identity_ + line_of(board_));
      if (!fs::exists(file))
        if (const auto fault = solve(seed, file, /*verifies=*/true))
          throw SolverError{ErrorCode::solver_failed, formatted("nonce {}: {}", nonce, *fault)};
      hold_name();
      attempts[index] = send_fixed(nonce, file);
    }
    return attempts;
  }

  /// The time that an attempt would have if it were registered now, by the server's clock.
  Seconds time_for(std::int64_t nonces) {
    const Seconds allowed{nonces * board_.at("seconds_per_nonce").get<double>()};
    const auto closes = parse_instant(board_.value("closes", ""));
    const auto now = closes ? parse_instant(text_at(client_.get("/contest"), "now")) : std::nullopt;
    return now ? std::min<Seconds>(allowed, *closes - *now) : allowed;
  }

  /// Checks that the solver works and is fast enough. A late attempt gets the penalty score, which would also drag down
  /// the earlier attempts under its name.
  void dry_run(std::int64_t nonces) {
    resources_.progress.update("dry run", 0);
    const fs::path answer = folder_ / ("rehearsal-" + challenge_->compact_solution_name());
    const auto fault = solve(Seed::from_text("rehearsal"), answer, /*verifies=*/true);
    fs::remove(answer);
    if (fault)
      throw SolverError{ErrorCode::solver_failed,
                        "the solver failed its dry run, so no attempt was registered: " + *fault};
    const Seconds needed = nonces * latest_solving_time_;
    if (const Seconds available = std::max(time_for(nonces), Seconds{}); needed > available)
      throw SolverError{
          ErrorCode::time_limit,
          formatted("at the pace of its dry run the solver needs {}, but the attempt would have {}, so none was "
                    "registered; --no-rehearsal registers it all the same",
                    pages::duration_figure(needed.count()), pages::duration_figure(available.count()))};
  }

  /// Returns the key that makes the registration idempotent. It is saved before it is sent, so a registration whose
  /// reply is lost is not made twice.
  std::string attempt_key(std::int64_t nonces) {
    const fs::path file = folder_ / "attempt-key";
    if (fs::exists(file)) {
      const std::vector<std::string> words = pieces_of(InputFile{file}.bytes(), " \r\n");
      if (words.size() == 2 && words[1] == version_) return words[0];
      throw InputError{
          ErrorCode::different_job,
          formatted(
              "{} holds an attempt of another version of the solver; restore that to go on, or choose another folder",
              folder_.native())};
    }
    // Skip the dry run on a closed board, where the server's refusal is the more useful message.
    if (job_.has_dry_run && text_at(board_, "phase") == "open") dry_run(nonces);
    std::string key = Seed::from_entropy().hex();
    hold_name();
    write_bytes(file, formatted("{} {}\n", key, version_));
    return key;
  }

  Json play_fresh() {
    const std::int64_t usual =
        std::clamp(least_ranked_instances, integer_at(board_, "least_nonces"), integer_at(board_, "most_nonces"));
    const std::int64_t nonces = job_.nonces.value_or(usual);
    const std::string key = attempt_key(nonces);
    const Json registration{{"board", job_.board}, {"solver", name_}, {"nonces", nonces}, {"key", key}};
    const Json attempt = client_.send(Client::Method::post, "/attempts", registration);
    const std::string path = path_of_attempt(attempt);
    try {
      if (attempt.contains("deadline")) commit_and_upload(path, solve_all(path, attempt));
    } catch (const Refusal& refusal) {
      if (refusal.code != ErrorCode::late) throw;
      warn(refusal.what());
      late_ = true;
    }
    return client_.get(path);
  }

  /// Makes another attempt, up to a limit, whenever an outage of the server has annulled one.
  Json play_until_it_counts() {
    constexpr int most_attempts = 3;
    for (int made = 1;; ++made) {
      Json attempt = play_fresh();
      if (std::exchange(late_, false)) attempt = client_.await_end(attempt);
      if (text_at(attempt, "status") != "annulled" || made == most_attempts) return attempt;
      warn(formatted("an outage of the server has annulled attempt {}; making another", integer_at(attempt, "id")));
      fs::remove(folder_ / "attempt-key");
    }
  }

  struct Solutions {
    std::vector<fs::path> files;
    std::vector<Digest> hashes;
  };

  Solutions solve_all(const std::string& path, const Json& attempt) {
    const std::int64_t nonces = integer_at(attempt, "nonces");
    Solutions solutions;
    for (std::int64_t nonce = 0; nonce < nonces; ++nonce) {
      resources_.progress.update("solving", static_cast<double>(nonce) / nonces);
      const std::string clock_path = formatted("{}/laps/{}", path, nonce);
      const Seed seed =
          is("timed") ? Seed::from_text(text_at(client_.send(Client::Method::post, clock_path, Json::object()), "seed"))
                      : Seed::from_text(text_at(attempt, "seed")).with_nonce(nonce);
      const fs::path& file = solutions.files.emplace_back(file_for(nonce, seed.hex()));
      if (const auto fault = fs::exists(file) ? too_large(file) : solve(seed, file, /*verifies=*/false)) {
        warn(formatted("nonce {} gets an empty solution: {}", nonce, *fault));
        write_bytes(file, "");
      }
      solutions.hashes.push_back(hash_file(file));
      if (is("timed")) client_.send(Client::Method::put, clock_path, {{"hash", solutions.hashes.back().hex()}});
    }
    return solutions;
  }

  void commit_and_upload(const std::string& path, const Solutions& solutions) {
    const Json committed =
        client_.send(Client::Method::put, path + "/root", {{"root", commitment_root(solutions.hashes).hex()}});
    double done = 0;
    for (const Json& result : committed.at("results")) {
      resources_.progress.update("uploading", done++ / committed.at("results").size());
      if (text_at(result, "state") != "wanted") continue;
      const std::int64_t nonce = integer_at(result, "nonce");
      const std::string branch = text_of(commitment_branch(solutions.hashes, nonce));
      client_.upload(Client::Method::put, formatted("{}/solutions/{}?branch={}", path, nonce, branch),
                     solutions.files.at(nonce));
    }
  }

  SubmitReport conclude(std::vector<Json> attempts) {
    for (Json& attempt : attempts) {
      if (job_.waits) attempt = client_.await_end(attempt);
      const std::string status = text_at(attempt, "status");
      if (job_.receipt && (status == "accepted" || status == "rejected"))
        client_.save_receipt(integer_at(attempt, "id"), *job_.receipt);
    }
    return submit_report(job_.server.url, board_, attempts, client_.get(board_path_ + "/leaderboard"));
  }

  const SubmitJob& job_;
  const Resources& resources_;
  Client& client_;
  std::string board_path_;
  Json board_;
  const AnyChallenge* challenge_;  ///< Null for a finished solution, which needs no challenge folder.
  std::optional<TemporaryFolder> downloads_;
  std::optional<Plan> plan_;
  Device generator_ = Device::cpu;
  JobCache cache_;
  std::optional<runs::SolverFingerprint> files_;
  std::string version_;         ///< A hash of all that can change the solver's answers.
  bool name_says_all_ = false;  ///< Whether the solver is built in, and its name and settings determine its answers.
  std::string name_;
  std::string identity_;  ///< All that makes two jobs the same.
  fs::path folder_;

  Seconds latest_solving_time_{};
  bool late_ = false;  ///< The server is about to mark the attempt abandoned, which is worth waiting for.
};

}  // namespace

std::string read_token(const fs::path& file) {
  TextReader text{file, '#'};
  if (!text.next_filled_line()) text.fail_file(ErrorCode::empty_file, "there is no token in it");
  return std::string{text.word()};
}

SubmitReport submit(const SubmitJob& job, const Resources& resources) {
  if (job.receipt) require_writable(*job.receipt);
  if (job.receipt && !job.waits)
    throw InputError{ErrorCode::conflicting_options, "a receipt needs the verdict, so it does not go with --no-wait"};
  Client client{job.server, resources.progress};
  Json board = client.get("/boards/" + url_encoded(job.board));
  if (text_at(board, "phase") == "upcoming")
    throw InputError{ErrorCode::not_open,
                     formatted("board {} opens at {}", job.board, printable(text_at(board, "opens")))};
  if (text_at(board, "kind") == name_of(BoardKind::judged))
    return submit_source(job, client, board, resources.progress);
  return Submission{job, client, std::move(board), resources}.run();
}

}  // namespace seedjudge::contest
