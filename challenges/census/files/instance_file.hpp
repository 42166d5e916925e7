#pragma once

#include <filesystem>
#include <span>

#include "challenges/census/instance.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::census {

std::vector<SettingSpec> input_keys();

/// One instance file, or any number of graph6, residue and witness files, whose graphs make a list.
Instance read_instance(std::span<const std::filesystem::path> files, const Settings& track);
void write_instance_file(const Instance& instance, const std::filesystem::path& file);
/// The text that `write_instance_file` writes by default. It is also what the instance's hash covers.
std::string instance_text(const Instance& instance);

/// Reads the version after the first word of an instance or a solution, and refuses an unknown one.
void read_version(TextReader& reader);

void write_graph6_file(std::span<const Graph> graphs, const std::filesystem::path& file);
/// Parses graph6 or sparse6, with an optional header such as ">>graph6<<". Errors name the reader's line.
Graph graph_in(std::string_view word, const TextReader& reader);

}  // namespace seedjudge::census
