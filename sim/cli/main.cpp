#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <roadsense/main.hpp>

#include "core/base/interrupt.hpp"
#include "sim/cli/command.hpp"
#include "sim/cli/signals.hpp"
#include "sim/cli/terminal.hpp"
#include "sim/scenario/entry.hpp"

namespace roadsense {
namespace {

constexpr int kFailedStatus = 1;
constexpr int kBadInputStatus = 2;

/// Declares an argument by the type of its target.
struct Declare {
  CLI::App& parser;
  const Argument& argument;

  CLI::Option* operator()(bool* flag) const {
    return parser.add_flag(argument.name, *flag, argument.help);
  }
  CLI::Option* operator()(std::string* text) const {
    const auto is_given = [&](const std::string& word) { return word.empty() ? "is empty" : ""; };
    CLI::Option* option = parser.add_option(argument.name, *text, argument.help)->type_name("TEXT");
    return argument.required ? option->check(is_given) : option;
  }
  CLI::Option* operator()(std::vector<std::string>* texts) const {
    return parser.add_option(argument.name, *texts, argument.help)->allow_extra_args(false);
  }
  CLI::Option* operator()(std::optional<double>* number) const {
    return parsed("NUMBER",
                  [number](auto& text) { *number = parse_quantity(text, Dimension::none); });
  }
  CLI::Option* operator()(std::optional<std::uint64_t>* count) const {
    return parsed("N", [count](auto& text) { *count = parse_count(text); });
  }

  /// Numbers follow the rules of a scenario: CLI11 would read 010 as eight, and wrap -1.
  CLI::Option* parsed(const char* type,
                      const std::function<void(const std::string&)>& store) const {
    const auto checked = [store, name = argument.name](const std::string& text) {
      try {
        store(text);
      } catch (const InputError& fault) {
        throw InputError(name + ": " + fault.what());
      }
    };
    return parser.add_option_function<std::string>(argument.name, checked, argument.help)
        ->type_name(type);
  }
};

void declare(CLI::App& program, const Command& command, std::optional<std::uint64_t>& threads) {
  CLI::App& parser = *program.add_subcommand(command.name, command.help);
  parser.footer("Example:\n  " + command.example);
  std::vector<Argument> arguments = command.arguments;
  arguments.push_back(
      {"--threads", "How many threads to use (default: one a processor)", &threads});
  for (const Argument& argument : arguments) {
    std::visit(Declare{parser, argument}, argument.target)->required(argument.required);
  }
}

std::string examples(const std::vector<Command>& commands) {
  std::string text = "Examples:\n";
  for (const Command& command : commands) text += "  " + command.example + '\n';
  return text + "\nroadsense COMMAND --help lists a command's options.";
}

void check_command_name(std::string_view word, const std::vector<Command>& commands) {
  std::vector<std::string_view> names;
  for (const Command& command : commands) {
    if (word == command.name || word.starts_with('-')) return;
    names.push_back(command.name);
  }
  throw InputError(fmt::format("unknown command '{}' {}", word, suggestion(word, names)));
}

/// Libraries pass an interruption on as a fault of their own.
int report(std::string_view message, int status) {
  std::cerr << (interrupted() ? "interrupted" : message) << '\n';
  return interrupted() ? kInterruptedStatus : status;
}

int run_command_line(int argc, const char* const* argv, const Registry& registry) {
  std::vector<Command> commands = use_cases();
  commands.insert(commands.begin() + 1, view_command());
  commands.insert(commands.end(), {regress_command(), inspect_command(), init_command()});
  CLI::App program("Simulates fleets of vehicles that map road traffic together.", "roadsense");
  program.set_version_flag("--version", "roadsense " ROADSENSE_VERSION);
  program.require_subcommand(1)->footer(examples(commands));
  std::optional<std::uint64_t> threads;
  for (const Command& command : commands) declare(program, command, threads);

  if (argc < 2) {
    fmt::print(stderr, "{}", program.help());
    return kBadInputStatus;
  }
  check_command_name(argv[1], commands);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& answered) {
    return program.exit(answered);
  } catch (const CLI::ParseError& fault) {
    throw InputError(fmt::format("{} (see --help)", fault.what()));
  }
  const auto chosen = std::find_if(commands.begin(), commands.end(), [&](const Command& command) {
    return program.got_subcommand(command.name);
  });
  std::unique_ptr<Result> result;
  on_threads(threads, [&] { result = chosen->run(Terminal().context(registry)); });
  if (result) fmt::print("{}", result->text);
  return !result || result->complete ? 0 : kFailedStatus;
}

}  // namespace

int main(int argc, const char* const* argv, const Registry& registry) {
  const SignalHandlers signals;
  try {
    const int status = run_command_line(argc, argv, registry);
    if (!std::cout.flush() || std::fflush(stdout) != 0) {
      return report("error: cannot write to standard output", kFailedStatus);
    }
    return status;
  } catch (const InputError& fault) {
    return report(fault.what(), kBadInputStatus);
  } catch (const std::bad_alloc&) {
    return report("error: out of memory", kFailedStatus);
  } catch (const std::exception& fault) {
    return report(fmt::format("error: {}", fault.what()), kFailedStatus);
  }
}

}  // namespace roadsense
