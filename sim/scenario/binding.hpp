#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <variant>

#include "sim/scenario/entry.hpp"

// What the tables in keys/ are made of.
namespace roadsense::keys {

using Schema = nlohmann::ordered_json;
using Names = std::span<const std::string_view>;

/// The state of writing a scenario.
struct Output {
  /// Paths inside it are written relative to it.
  std::filesystem::path folder;
  /// Every member that names a file.
  std::vector<std::filesystem::path*> files;
};

/// Ties a value of a scenario to a member of its options, which must outlive the binding.
struct Binding {
  std::function<void(const Entry&)> read;
  /// A null value leaves the key out.
  std::function<Value(Output&)> write;
  std::function<void(Schema&)> describe;

  /// Calls `finish` after reading, for rules and defaults that involve several keys.
  Binding then(std::function<void(const Entry&)> finish) const;
  Binding written_if(bool condition) const;
  /// Adds the members of a JSON object to its schema.
  Binding with_schema(std::string json) const;
};

struct Key {
  std::string_view name;
  Binding binding;
  std::string_view help;
};
using Keys = std::vector<Key>;

/// A member of any type that converts to and from T. An empty optional is not written.
template <typename T>
struct Member {
  template <typename U>
  Member(U& member)
      : value(static_cast<T>(member)), set([&member](T to) { member = static_cast<U>(to); }) {}
  template <typename U>
  Member(std::optional<U>& member) : set([&member](T to) { member = static_cast<U>(to); }) {
    if (member) value = static_cast<T>(*member);
  }

  std::optional<T> value;
  std::function<void(T)> set;
};

Binding flag(Member<bool> member);
Binding count(Member<std::uint64_t> member, std::uint64_t min = 0, std::uint64_t max = UINT64_MAX);
Binding quantity(Member<double> member, const Range& range);
/// The name of a unit, held as its factor.
Binding unit(Member<double> member, Dimension dimension);
/// A date, a time of day, or an offset.
Binding moment(Member<Instant> member);
/// An enumeration. `names` is a constant, in the order of its values.
Binding choice(Member<std::size_t> member, Names names);
/// One of `names`, to which a user's program may add.
Binding registered(std::string& member, std::vector<std::string_view> names);
/// Empty means not given, and is not written.
Binding text(std::string& member);
/// Written even when empty: for an item of a list, or where the default is another text.
Binding literal(std::string& member);
/// It must exist, and is held as an absolute path.
Binding path(std::filesystem::path& member);
Binding segment(SegmentName& member);
Binding segments(std::vector<SegmentName>& member);
/// A word that may be given, and has no alternative.
Binding constant(std::string_view word);

/// A lone value in place of the block stands for `main_key`. An empty block is not written.
Binding block(Keys keys, std::string_view main_key = {});
Keys joined(Keys first, const Keys& second);

/// A value with two forms. Reads `first` where `is_first`; writes the first that gives a value.
Binding either(bool (*is_first)(const Entry&), const Binding& first, const Binding& second);
inline bool is_single(const Entry& entry) { return entry.value().kind == Value::Kind::scalar; }
inline bool is_list(const Entry& entry) { return entry.value().kind == Value::Kind::list; }

namespace detail {

/// Writes an empty block too, since its presence has a meaning.
Value write_present(const Binding& binding, Output& output);
void describe_list(const Binding& item, Schema& schema);

template <typename T, typename Make, typename Bind>
Binding made_on_reading(T* present, Make make, Bind bind) {
  return {[=](const Entry& entry) { bind(make()).read(entry); },
          [=](Output& output) { return present ? write_present(bind(*present), output) : Value{}; },
          [=](Schema& schema) {
            T sample{};
            bind(sample).describe(schema);
          }};
}

}  // namespace detail

// In these three, `bind` takes a T& and returns its Binding.

template <typename T, typename Bind>
Binding optional(std::optional<T>& member, Bind bind) {
  const auto make = [&member]() -> T& { return member.emplace(T{}); };
  return detail::made_on_reading(member ? &*member : nullptr, make, bind);
}

template <typename T, typename Variant, typename Bind>
Binding alternative(Variant& member, Bind bind) {
  const auto make = [&member]() -> T& { return member.template emplace<T>(); };
  return detail::made_on_reading(std::get_if<T>(&member), make, bind);
}

/// A single item may be given with no brackets. An empty list is not written.
template <typename T, typename Bind>
Binding list(std::vector<T>& member, Bind bind) {
  return {[&member, bind](const Entry& entry) {
            member.clear();
            for (const Entry& item : entry.items()) bind(member.emplace_back()).read(item);
          },
          [&member, bind](Output& output) {
            Value items = member.empty() ? Value{} : Value::list();
            for (T& item : member) items.items.push_back(detail::write_present(bind(item), output));
            return items;
          },
          [bind](Schema& schema) {
            T sample{};
            detail::describe_list(bind(sample), schema);
          }};
}

}  // namespace roadsense::keys
