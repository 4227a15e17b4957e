// nlohmann's JSON library. Its 25,000 lines would take most of the time of each file that includes
// them, and a number that was read from a document can have any value.
#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#define NLOHMANN_DEFINE_TYPE_INTRUSIVE(...)
#define NLOHMANN_DEFINE_TYPE_INTRUSIVE_WITH_DEFAULT(...)
#define NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(...)
#define NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(...)
#define NLOHMANN_JSON_SERIALIZE_ENUM(...)
#define NLOHMANN_JSON_NAMESPACE_BEGIN namespace nlohmann {
#define NLOHMANN_JSON_NAMESPACE_END }

namespace nlohmann {

template <class T, class = void>
struct adl_serializer {};

template <bool IsOrdered>
struct document {
  enum class value_t {
    null, object, array, string, boolean, number_integer, number_unsigned, number_float, binary, discarded
  };
  enum class error_handler_t { strict, replace, ignore };
  struct exception : std::exception { int id; };
  struct parse_error : exception { size_t byte; };
  struct type_error : exception {};
  struct out_of_range : exception {};
  using json_pointer = std::string;
  using string_t = std::string;
  using array_t = std::vector<document>;
  using object_t = std::map<std::string, document>;
  using size_type = size_t;

  struct iterator {
    document &operator*() const, *operator->() const, &value() const;
    const std::string& key() const;
    iterator &operator++(), operator++(int);
    bool operator==(const iterator&) const, operator!=(const iterator&) const;
  };
  using const_iterator = iterator;
  struct item {
    const std::string& first;
    document& second;
    const std::string& key() const;
    document& value() const;
  };

  document();
  document(std::initializer_list<document>);
  template <class T> document(const T&);
  template <class T> operator T() const;
  template <class... Rest> static document parse(Rest&&...);
  template <class... Rest> static bool accept(Rest&&...);
  static document array(std::initializer_list<document> = {});
  static document object(std::initializer_list<document> = {});

  template <class Key> document& operator[](const Key&) const;
  template <class Key> document& at(const Key&) const;
  template <class Key> iterator find(const Key&) const;
  template <class Key> bool contains(const Key&) const;
  template <class Key> size_t count(const Key&) const;
  template <class Key> iterator erase(const Key&);
  template <class T> T get() const;
  template <class T> T get_ref() const;
  template <class T> T& get_to(T&) const;
  template <class T> T value(const std::string&, const T&) const;
  std::string value(const std::string&, const char*) const;
  template <class... Rest> std::string dump(const Rest&...) const;
  template <class... Rest> document& emplace_back(Rest&&...);
  template <class... Rest> void emplace(Rest&&...);
  template <class... Rest> iterator insert(Rest&&...);
  void push_back(const document&), update(const document&, bool = false), clear();
  void merge_patch(const document&);

  iterator begin() const, end() const, cbegin() const, cend() const;
  std::vector<item> items() const;
  document &front() const, &back() const;
  size_t size() const;
  value_t type() const;
  const char* type_name() const;
  bool empty() const, is_null() const, is_boolean() const, is_string() const, is_array() const;
  bool is_object() const, is_number() const, is_number_integer() const, is_number_float() const;
  bool is_number_unsigned() const, is_primitive() const, is_structured() const, is_discarded() const;
  template <class T> bool operator==(const T&) const;
  template <class T> bool operator!=(const T&) const;
};

template <bool IsOrdered>
std::ostream& operator<<(std::ostream&, const document<IsOrdered>&);
template <bool IsOrdered>
std::istream& operator>>(std::istream&, document<IsOrdered>&);

using json = document<false>;
using ordered_json = document<true>;

}  // namespace nlohmann
