#include "arena/resident/host.hpp"
#include "common/report/render.hpp"
#include "common/system/search_path.hpp"
#include "python/native/bindings.hpp"
#include "python/native/call.hpp"
#include "runs/identity/version.hpp"

namespace seedjudge::python {
namespace {

void raise_as(const char* type, const Error& error) {
  const nb::object raised = nb::module_::import_("seedjudge._errors")
                                .attr(type)(to_str(error.what()), to_str(code_name(error.code)),
                                            error.file.empty() ? nb::none() : nb::object{to_str(error.file)},
                                            error.line == 0 ? nb::none() : nb::cast(error.line));
  PyErr_SetObject(raised.type().ptr(), raised.ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) try {
  std::rethrow_exception(thrown);
} catch (const InputError& error) {
  raise_as("InputError", error);
} catch (const SolverError& error) {
  raise_as("SolverError", error);
} catch (const Error& error) {
  raise_as("MachineError", error);
}

}  // namespace

Report::Report(const report::Document& document)
    : json{rendered(document, report::as_json)},
      text{rendered(document, report::as_text)},
      page{rendered(document, report::as_page)} {}

}  // namespace seedjudge::python

NB_MODULE(_native, module) {
  using namespace seedjudge;
  using namespace seedjudge::python;
  nb::register_exception_translator(translate);
  prepare_for_calls();
  module.attr("version") = runs::program_version();
  module.attr("has_gpu_code") = SEEDJUDGE_HAS_CUDA == 1;
  module.def("serve_through", resident::serve_through);
  module.def("search_first", search_first);
  nb::class_<Report>(module, "Report")
      .def_prop_ro("json", [](const Report& report) { return to_str(report.json); })
      .def_prop_ro("text", [](const Report& report) { return to_str(report.text); })
      .def_prop_ro("page", [](const Report& report) { return to_str(report.page); });
  bind_judge(module);
  bind_runs(module);
  bind_library(module);
}
