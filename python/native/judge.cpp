// One instance: making it, solving it and verifying a solution.
#include <nanobind/stl/pair.h>

#include "arena/output_guard.hpp"
#include "arena/pipeline.hpp"
#include "arena/reports.hpp"
#include "challenges/registry.hpp"
#include "common/files/memory_file.hpp"
#include "common/output_file.hpp"
#include "python/native/arrays.hpp"
#include "python/native/bindings.hpp"
#include "python/native/call.hpp"

namespace seedjudge::python {
namespace {

/// A verdict, with what it is about.
struct Judged {
  Instance instance;
  Result result;
  std::optional<AnySolution> solution;

  [[nodiscard]] const AnyChallenge& challenge() const { return instance.request.challenge; }
  [[nodiscard]] const AnyInstance& problem() const { return instance.request.in_memory.value(); }
  [[nodiscard]] const Verdict& verdict() const { return result.judgement.value().verdict; }

  /// The instance and the solution may lie in the user's arrays, which can be written after the verdict.
  [[nodiscard]] bool has_its_solution(const Context& context) const {
    return solution && challenge().hash_solution(*solution, context) == result.judgement.value().solution_hash &&
           challenge().describe(problem(), context).hash == result.instance.hash;
  }
};

std::pair<Instance, Report> make(const nb::dict& given) {
  const Options options{given};
  InstanceRequest request = options.instance(challenge_of(options));
  return computed(options, Worker::quickest, [&](const Resources& resources) {
    const InstanceSource source{request};
    check_files(source.files(), std::nullopt);
    const MadeInstance made = make_instance(source, resources);
    return std::pair{Instance{{request.challenge, {}, request.seed, request.nonce, {}, made.instance}, source.files()},
                     Report{report_of(made.result)}};
  });
}

Report describe(const Instance& instance) {
  return computed(Options{}, Worker::cpu_only, [&](const Resources& resources) {
    return Report{report_of(make_instance(InstanceSource{instance.request}, resources).result)};
  });
}

nb::dict arrays_of(const Instance& instance) {
  const AnyInstance& problem = instance.request.in_memory.value();
  const auto view = [&](const Resources&) { return ViewsOf(instance.request.challenge)->view(problem).data; };
  return lent(computed(Options{}, Worker::cpu_only, view), Access::read, problem);
}

void save_instance(const Instance& instance, const Path& file) {
  perform(Options{}, Worker::cpu_only, [&](const Resources& resources) {
    guard_output(file, {.inputs = instance.files});
    generate(instance.request, file, resources);
  });
}

Judged solve_instance(const Instance& instance, const nb::dict& given) {
  const Options options{given};
  Request request{instance.request, options.solver(), options.seed("solver_seed"), options.seed("verifier_seed")};
  Result result = computed(options, worker_for_solver(options, Worker::quickest),
                           [&](const Resources& resources) { return solve(std::move(request), resources); });
  std::optional<AnySolution> solution = result.solver.value().solution;
  return {instance, std::move(result), std::move(solution)};
}

/// `read` gives the solution, or throws MalformedSolution.
Judged judged(const Instance& instance, const nb::dict& given, const std::function<GivenSolution()>& read) {
  const Options options{given};
  const std::optional<Seed> seed = options.seed("verifier_seed");
  return computed(options, Worker::cpu_only, [&](const Resources& resources) -> Judged {
    try {
      const GivenSolution solution = read();
      const auto* held = std::get_if<AnySolution>(&solution);
      return {instance, verify(instance.request, solution, resources, seed),
              held != nullptr ? std::optional{*held} : std::nullopt};
    } catch (const MalformedSolution& error) {
      Result result = make_instance(InstanceSource{instance.request}, resources).result;
      result.judgement = {.verdict = {Rejection{.code = "malformed_solution", .message = error.what()}}};
      return {instance, std::move(result)};
    }
  });
}

Judged verify_arrays(const Instance& instance, const nb::dict& answer, const nb::dict& options) {
  return judged(instance, options, [&, arrays = borrowed(answer)] {
    return ViewsOf(instance.request.challenge)->to_solution(instance.request.in_memory.value(), arrays);
  });
}

Judged verify_file(const Instance& instance, const Path& file, const nb::dict& options) {
  return judged(instance, options, [&] { return file; });
}

Judged verify_bytes(const Instance& instance, const nb::bytes& bytes, const nb::dict& options) {
  const NamedMemoryFile file{instance.request.challenge.compact_solution_name()};
  write_file(file.path(), {bytes.c_str(), bytes.size()});
  return verify_file(instance, file.path(), options);
}

Judged reject(const Instance& instance, const std::string& cause, const nb::dict& options) {
  return judged(instance, options, [&]() -> GivenSolution { throw_malformed_answer(cause); });
}

Report report_on(const Judged& judged, bool explains) {
  return computed(Options{}, Worker::cpu_only, [&](const Resources& resources) {
    report::Document document = report_of(judged.result);
    if (explains && judged.has_its_solution({resources.threads}))
      judged.challenge().explain(judged.problem(), *judged.solution, document);
    return Report{document};
  });
}

nb::object solution_of(const Judged& judged) {
  if (!judged.solution) return nb::none();
  const auto convert = [&](const Resources&) {
    return ViewsOf(judged.challenge())->to_answer(judged.problem(), *judged.solution);
  };
  return lent(computed(Options{}, Worker::cpu_only, convert), Access::read, *judged.solution);
}

void save_solution(const Judged& judged, const Path& file) {
  perform(Options{}, Worker::cpu_only, [&](const Resources& resources) {
    if (!judged.has_its_solution({resources.threads}))
      throw InputError{ErrorCode::file_changed, "the arrays have changed since the verdict; verify them again"};
    check_files({}, file);
    guard_output(file, {.inputs = judged.instance.files});
    judged.challenge().check_output(judged.problem(), file);
    judged.challenge().write_solution(judged.solution.value(), file,
                                      {resources.threads, Device::cpu, resources.progress});
  });
}

nb::object quality_of(const Judged& judged) {
  const report::Value quality{judged.verdict().quality};
  if (const auto* whole = std::get_if<std::int64_t>(&quality.data)) return nb::cast(*whole);
  if (const auto* fraction = std::get_if<double>(&quality.data)) return nb::cast(*fraction);
  return nb::none();
}

}  // namespace

void bind_judge(nb::module_& module) {
  nb::class_<Instance>(module, "Instance")
      .def_prop_ro("challenge", [](const Instance& instance) { return to_str(instance.request.challenge.name()); })
      .def("describe", describe)
      .def("arrays", arrays_of)
      .def("save", save_instance)
      .def("solve", solve_instance)
      .def("verify_arrays", verify_arrays)
      .def("verify_file", verify_file)
      .def("verify_bytes", verify_bytes)
      .def("reject", reject);
  nb::class_<Judged>(module, "Judged")
      .def_prop_ro("valid", [](const Judged& judged) { return judged.verdict().valid(); })
      .def_prop_ro("code", [](const Judged& judged) { return judged.verdict().rejection.value_or(Rejection{}).code; })
      .def_prop_ro("quality", quality_of)
      .def("report", report_on)
      .def("solution", solution_of)
      .def("save", save_solution);
  module.def("make", make);
  module.def("catalogue", [] { return Report{catalogue_of(all_challenges())}; });
}

}  // namespace seedjudge::python
