// The use cases of sim/app, and their results.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <sstream>

#include "sim/app/use_case.hpp"
#include "sim/io/text/quantity.hpp"
#include "sim/python/native/bindings.hpp"

namespace roadsense::python {
namespace {

/// Gives a member of a request its value. The package has made that a list of words or flags.
struct SetArgument {
  const nb::list& values;

  nb::handle only() const {
    if (values.size() != 1) throw InputError("expected one value");
    return *values.begin();
  }
  static std::string word(nb::handle value) {
    if (!nb::isinstance<nb::bytes>(value)) throw InputError("expected a value, and no flag");
    return nb::borrow<nb::bytes>(value).c_str();
  }

  void operator()(bool* flag) const {
    if (!nb::try_cast(only(), *flag)) throw InputError("expected True or False");
  }
  void operator()(std::string* text) const { *text = word(only()); }
  void operator()(std::optional<double>* number) const {
    *number = parse_quantity(word(only()), Dimension::none);
  }
  void operator()(std::optional<std::uint64_t>* count) const { *count = parse_count(word(only())); }
  void operator()(std::vector<std::string>* texts) const {
    for (const nb::handle value : values) texts->push_back(word(value));
  }
};

class UseCaseCall {
 public:
  /// `arguments` go by their names on the command line.
  UseCaseCall(const std::string& name, const nb::dict& arguments, nb::list entries,
              nb::handle warnings)
      : plugins_(std::move(entries), Plugins::Fault::ends_call) {
    Command command = *std::ranges::find(commands_, name, &Command::name);
    std::optional<std::uint64_t> threads;
    command.arguments.push_back({"--threads", "", &threads});
    for (const auto& [key, values] : arguments) {
      const auto option = nb::cast<std::string>(key);
      const auto argument = std::ranges::find(command.arguments, option, &Argument::name);
      if (argument == command.arguments.end())
        throw InputError(std::string(name).append(" has no option ").append(option));
      try {
        std::visit(SetArgument{nb::borrow<nb::list>(values)}, argument->target);
      } catch (const InputError& fault) {
        throw InputError(option + ": " + fault.what());
      }
    }
    const Context context{plugins_.registry(), collect_warnings(warnings)};
    plugins_.call_engine([&] { on_threads(threads, [&] { result_ = command.run(context); }); });
  }

  nb::object text() const { return to_text(result_->text); }

  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const ResultFile& file : result_->files.all()) all.push_back(file.name);
    return all;
  }

  nb::bytes file(std::size_t index) {
    std::ostringstream out;
    plugins_.call_engine([&] { result_->files.all().at(index).write(out); });
    return nb::bytes(out.view().data(), out.view().size());
  }

  /// Each column is an array of numbers or a list of texts.
  nb::dict table(std::size_t index) {
    ColumnTable table;
    plugins_.call_engine([&] { result_->files.all().at(index).write_table(table); });
    nb::dict columns;
    for (const ColumnTable::Column& column : table.columns()) {
      nb::list texts;
      for (const std::string& cell : column.texts) texts.append(to_text(cell));
      columns[to_text(column.name)] = column.texts.empty() ? to_array(column.numbers) : texts;
    }
    return columns;
  }

 private:
  Plugins plugins_;
  std::vector<Command> commands_ = use_cases();
  std::unique_ptr<Result> result_;
};

}  // namespace

void bind_use_cases(nb::module_& module) {
  nb::class_<UseCaseCall>(module, "UseCaseCall")
      .def(nb::init<const std::string&, const nb::dict&, nb::list, nb::handle>())
      .def("text", &UseCaseCall::text)
      .def("names", &UseCaseCall::names)
      .def("file", &UseCaseCall::file)
      .def("table", &UseCaseCall::table);
}

}  // namespace roadsense::python
