#include "sim/io/output/result_files.hpp"

#include "sim/io/table/csv_writer.hpp"

namespace roadsense {

void ResultFiles::add(std::string name, std::function<void(std::ostream&)> write) {
  files_.push_back({std::move(name), std::move(write)});
}

void ResultFiles::add_text(std::string name, std::string text) {
  add(std::move(name), [text = std::move(text)](std::ostream& out) { out << text; });
}

void ResultFiles::add_table(std::string name, const std::function<void(TableWriter&)>& write) {
  const auto as_csv = [write](std::ostream& out) {
    CsvWriter csv(out);
    write(csv);
  };
  files_.push_back({std::move(name), as_csv, write});
}

}  // namespace roadsense
