#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "sim/io/table/table_writer.hpp"

namespace roadsense {

/// One file of a result. It is made only when it is saved or asked for.
struct ResultFile {
  std::string name;
  std::function<void(std::ostream&)> write;
  /// Empty unless it is a table, which `write` gives as CSV.
  std::function<void(TableWriter&)> write_table = {};
};

/// What the functions here refer to must outlive it.
class ResultFiles {
 public:
  void add(std::string name, std::function<void(std::ostream&)> write);
  void add_text(std::string name, std::string text);
  void add_table(std::string name, const std::function<void(TableWriter&)>& write);

  const std::vector<ResultFile>& all() const { return files_; }

 private:
  std::vector<ResultFile> files_;
};

}  // namespace roadsense
