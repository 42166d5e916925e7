#include "challenges/sparse/files/binary_file.hpp"

#include <array>

#include "common/error.hpp"
#include "common/system/memory.hpp"
#include "common/text/format.hpp"

namespace seedjudge::sparse {
namespace {

constexpr std::size_t alignment = 64;
constexpr std::array<char, 8> magic{'\x89', 'S', 'J', 'M', '\r', '\n', '\x1a', '\n'};
constexpr std::uint64_t binary_version = 1;

struct BinaryHeader {
  std::array<char, 8> signature = magic;
  std::uint64_t version = binary_version;
  std::uint64_t layout;
  std::uint64_t value_bytes;
  std::uint64_t rows;
  std::uint64_t cols;
  std::uint64_t entries;
  std::uint64_t reserved = 0;
};
static_assert(sizeof(BinaryHeader) == alignment);

std::size_t padding_after(std::size_t bytes) { return (alignment - bytes % alignment) % alignment; }

class BinaryReader {
 public:
  explicit BinaryReader(InputFile file) : file_{std::make_shared<InputFile>(std::move(file))}, rest_{file_->bytes()} {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  Matrix take_matrix() {
    const Shape shape = shape_in(take<BinaryHeader>(1).front());
    return {shape, take<Index>(shape.row_index_size()), take<Index>(shape.columns_size()),
            take<std::byte>(shape.value_bytes())};
  }

 private:
  template <class T>
  Array<const T> take(std::size_t count) {
    const std::size_t bytes = count * sizeof(T) + padding_after(count * sizeof(T));
    if (bytes > rest_.size())
      fail(ErrorCode::truncated,
           formatted("the file is cut short: {} bytes are due, but {} are left", bytes, rest_.size()));
    const std::span items{reinterpret_cast<const T*>(rest_.data()), count};
    rest_.remove_prefix(bytes);
    return {items, file_};
  }

  [[nodiscard]] Shape shape_in(const BinaryHeader& header) const {
    if (header.signature != magic) fail(ErrorCode::trailing_data, "what follows the matrix is not another matrix");
    if (header.version != binary_version)
      fail(ErrorCode::unsupported_version,
           formatted("the format's version is {}; this program reads version {}", header.version, binary_version));
    if (header.layout > static_cast<std::uint64_t>(Layout::dense))
      fail(ErrorCode::bad_header, formatted("unknown layout {}", header.layout));
    if (header.value_bytes != sizeof(float) && header.value_bytes != sizeof(double))
      fail(ErrorCode::bad_header, formatted("values have {} bytes; they must have 4 or 8", header.value_bytes));
    if (header.reserved != 0) fail(ErrorCode::bad_header, "the header's reserved field is not zero");
    if (std::max(header.rows, header.cols) > max_dimension)
      fail(ErrorCode::limit_exceeded,
           formatted("{} x {} is past the limit of {} rows or columns", header.rows, header.cols, max_dimension));
    if (header.entries > max_entries)
      fail(ErrorCode::limit_exceeded, formatted("{} entries are past the limit of {}", header.entries, max_entries));
    return {static_cast<Layout>(header.layout), static_cast<Precision>(header.value_bytes),
            static_cast<Index>(header.rows), static_cast<Index>(header.cols), static_cast<Index>(header.entries)};
  }

  [[noreturn]] void fail(ErrorCode code, std::string_view cause) const {
    throw format_error(code, file_->name(), cause);
  }

  std::shared_ptr<const InputFile> file_;
  std::string_view rest_;
};

void write_padded(std::span<const std::byte> bytes, OutputFile& output) {
  output.write(raw_bytes(bytes));
  output.write(std::string(padding_after(bytes.size()), '\0'));
}

}  // namespace

bool is_binary_matrix(std::string_view bytes) { return bytes.starts_with({magic.data(), magic.size()}); }

std::vector<Matrix> read_binary(InputFile file) {
  std::vector<Matrix> matrices;
  for (BinaryReader reader{std::move(file)}; !reader.at_end();) matrices.push_back(reader.take_matrix());
  return matrices;
}

void write_binary(const Matrix& matrix, OutputFile& output) {
  const BinaryHeader header{.layout = static_cast<std::uint64_t>(matrix.layout),
                            .value_bytes = bytes_of(matrix.precision),
                            .rows = matrix.rows,
                            .cols = matrix.cols,
                            .entries = matrix.entries};
  write_padded(std::as_bytes(std::span{&header, 1}), output);
  for (const auto& array : {matrix.row_index.bytes(), matrix.columns.bytes(), matrix.values})
    write_padded(array, output);
}

}  // namespace seedjudge::sparse
