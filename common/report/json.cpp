#include "common/report/json.hpp"

#include "common/report/render.hpp"

namespace seedjudge {
namespace {

Json object_of(const report::Fields& fields);

Json json_of_value(const report::Value& value) {
  const auto convert = []<class Data>(const Data& data) -> Json {
    if constexpr (std::is_same_v<Data, std::monostate>) {
      return nullptr;
    } else if constexpr (std::is_same_v<Data, report::Fields>) {
      return object_of(data);
    } else if constexpr (std::is_same_v<Data, std::vector<report::Fields>>) {
      Json array = Json::array();
      for (const report::Fields& group : data) array.push_back(object_of(group));
      return array;
    } else {
      return data;
    }
  };
  return std::visit(convert, value.data);
}

Json object_of(const report::Fields& fields) {
  Json object = Json::object();
  for (const report::Field& field : fields)
    if (!field.key.empty() && !field.value.is_absent()) object[field.key] = json_of_value(field.value);
  return object;
}

std::string one_line(const Json& json) {
  return json.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

}  // namespace

Json with_format(int version, const Json& fields) {
  Json json{{"format", version}};
  json.update(fields);
  return json;
}

// An array may have millions of rows, so they are written one at a time.
void report::as_json(const Document& document, const Sink& sink) {
  const std::string object = one_line(with_format(format_version, object_of(document.fields)));
  sink(std::string_view{object}.substr(0, object.size() - 1));
  for (const auto& [key, table] : document.arrays) {
    sink(concat(',', one_line(key), ":["));
    for (std::size_t index = 0; index < table.size; ++index)
      sink(concat(index > 0 ? "," : "", one_line(object_of(table.row(index)))));
    sink("]");
  }
  sink("}\n");
}

}  // namespace seedjudge
