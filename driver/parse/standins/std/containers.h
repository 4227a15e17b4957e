// Strings and containers. frontend/clang/models/Containers.h says what their methods mean.
#pragma once
#include "iterators.h"

// Not `It::value_type`, which output iterators and pointers lack.
#define __WL_ITERATOR(It) class It, class = decltype(*::std::declval<It&>())
#define __WL_ITEMS(T, Iterator, ConstIterator)                                         \
  using value_type = T;                                                                \
  using size_type = size_t;                                                            \
  using difference_type = ptrdiff_t;                                                   \
  using reference = T&;                                                                \
  using const_reference = const T&;                                                    \
  using pointer = T*;                                                                  \
  using const_pointer = const T*;                                                      \
  using iterator = Iterator;                                                           \
  using const_iterator = ConstIterator;
#define __WL_BOTH(R, ConstR, declarator) R declarator; ConstR declarator const;
#define __WL_RANGE                                                                     \
  __WL_BOTH(iterator, const_iterator, begin()) __WL_BOTH(iterator, const_iterator, end())       \
  __WL_BOTH(iterator, const_iterator, rbegin()) __WL_BOTH(iterator, const_iterator, rend())     \
  const_iterator cbegin() const;                                                       \
  const_iterator cend() const;                                                         \
  size_t size() const;                                                                 \
  bool empty() const;                                                                  \
  void clear();
#define __WL_SEQUENCE(name, T)                                                         \
  __WL_ITEMS(T, __iterator<T>, __iterator<const T>) __WL_RANGE                         \
  name();                                                                              \
  name(initializer_list<T>);                                                           \
  name(size_t count, const T& value);                                                  \
  template <__WL_ITERATOR(It)> name(It, It);                                           \
  name(const name&);                                                                   \
  name(name&&) noexcept;                                                               \
  ~name();                                                                             \
  name &operator=(const name&), &operator=(name&&), &operator=(initializer_list<T>);   \
  __WL_BOTH(T&, const T&, operator[](size_t)) __WL_BOTH(T&, const T&, at(size_t))      \
  __WL_BOTH(T&, const T&, front()) __WL_BOTH(T&, const T&, back())                     \
  __WL_BOTH(T*, const T*, data())                                                      \
  size_t capacity() const;                                                             \
  size_t max_size() const;                                                             \
  void resize(size_t);                                                                 \
  void resize(size_t, const T&);                                                       \
  void reserve(size_t);                                                                \
  void shrink_to_fit();                                                                \
  void swap(name&);                                                                    \
  void push_back(const T&);                                                            \
  void push_back(T&&);                                                                 \
  void pop_back();                                                                     \
  void assign(size_t, const T&);                                                       \
  void assign(initializer_list<T>);                                                    \
  template <__WL_ITERATOR(It)> void assign(It, It);                                    \
  iterator insert(const_iterator, const T&);                                           \
  iterator insert(const_iterator, size_t, const T&);                                   \
  iterator insert(const_iterator, initializer_list<T>);                                \
  template <__WL_ITERATOR(It)> iterator insert(const_iterator, It, It);                \
  iterator erase(const_iterator);                                                      \
  iterator erase(const_iterator, const_iterator);

namespace std {

template <class T>
struct allocator {
  using value_type = T;
  T* allocate(size_t);
  void deallocate(T*, size_t);
};

#define __WL_LIST(name, ...)                                    \
  template <class T, class Allocator = allocator<T>>            \
  class name {                                                  \
    T *first_, *last_, *end_;                                   \
                                                                \
   public:                                                      \
    __WL_SEQUENCE(name, T)                                      \
    __WL_COMPARABLE(name)                                       \
    explicit name(size_t count);                                \
    template <class... A> T& emplace_back(A&&...);              \
    __VA_ARGS__                                                 \
  };
__WL_LIST(vector)
__WL_LIST(deque, void push_front(const T&); void pop_front();)
template <class T, class Allocator = allocator<T>> using list = deque<T, Allocator>;

#define __WL_ADAPTOR(name)                                      \
  template <class T, class...>                                  \
  struct name {                                                 \
    __WL_BOTH(T&, const T&, top()) __WL_BOTH(T&, const T&, front()) __WL_BOTH(T&, const T&, back()) \
    size_t size() const;                                        \
    bool empty() const;                                         \
    void push(const T&);                                        \
    void pop();                                                 \
    template <class... A> void emplace(A&&...);                 \
  };
__WL_ADAPTOR(queue) __WL_ADAPTOR(stack) __WL_ADAPTOR(priority_queue)

template <class T, size_t Count>
struct array {
  __WL_ITEMS(T, T*, const T*)
  T items_[Count ? Count : 1];
#define __WL_ACCESS(R, declarator, ...)              \
  constexpr R declarator { return __VA_ARGS__; }     \
  constexpr const R declarator const { return __VA_ARGS__; }
  __WL_ACCESS(T&, operator[](size_t index), items_[index])
  __WL_ACCESS(T&, at(size_t index), items_[index])
  __WL_ACCESS(T&, front(), items_[0]) __WL_ACCESS(T&, back(), items_[Count - 1])
  __WL_ACCESS(T*, data(), items_) __WL_ACCESS(T*, begin(), items_)
  __WL_ACCESS(T*, end(), items_ + Count)
  const T* cbegin() const;
  const T* cend() const;
  constexpr size_t size() const noexcept { return Count; }
  constexpr bool empty() const noexcept { return Count == 0; }
  void fill(const T&);
  __WL_COMPARABLE(array)
};
template <class T, class... More> array(T, More...) -> array<T, 1 + sizeof...(More)>;
template <class T, size_t Count> struct tuple_size<array<T, Count>> : integral_constant<size_t, Count> {};
template <size_t I, class T, size_t Count> struct tuple_element<I, array<T, Count>> { using type = T; };
template <size_t I, class T, size_t Count> constexpr T& get(array<T, Count>& all) { return all[I]; }
template <size_t I, class T, size_t Count> constexpr const T& get(const array<T, Count>& all) { return all[I]; }
template <size_t I, class T, size_t Count> T&& get(array<T, Count>&&);

#define __WL_SEARCHES(Text)                                                                      \
  static constexpr size_t npos = size_t(-1);                                                     \
  __WL_SEARCH(find) __WL_SEARCH(rfind) __WL_SEARCH(find_first_of) __WL_SEARCH(find_last_of)      \
  __WL_SEARCH(find_first_not_of) __WL_SEARCH(find_last_not_of)                                   \
  template <class... A> int compare(const A&...) const;                                          \
  template <class A> bool starts_with(const A&) const;                                           \
  template <class A> bool ends_with(const A&) const;                                             \
  Text substr(size_t first = 0, size_t count = npos) const;
#define __WL_SEARCH(name) template <class A> size_t name(const A&, size_t from = 0) const;

template <class Char>
class basic_string_view {
  const Char* first_ = nullptr;
  size_t count_ = 0;

 public:
  __WL_ITEMS(Char, const Char*, const Char*)
  __WL_SEARCHES(basic_string_view)
  constexpr basic_string_view() = default;
  constexpr basic_string_view(const Char* text) : first_(text), count_(__builtin_strlen(text)) {}
  constexpr basic_string_view(const Char* text, size_t count) : first_(text), count_(count) {}
  const Char* data() const;
  const Char* begin() const;
  const Char* end() const;
  const Char& operator[](size_t) const;
  size_t size() const;
  size_t length() const;
  bool empty() const;
  friend bool operator==(basic_string_view, basic_string_view);
  friend bool operator!=(basic_string_view, basic_string_view);
};
using string_view = basic_string_view<char>;

template <class Char>
class basic_string {
  Char* first_;
  size_t count_, room_[2];

 public:
  __WL_SEQUENCE(basic_string, Char)
  __WL_SEARCHES(basic_string)
  basic_string(const Char*);
  basic_string(const Char*, size_t);
  basic_string(const basic_string&, size_t first, size_t count = npos);
  explicit basic_string(basic_string_view<Char>);
  operator basic_string_view<Char>() const;
  basic_string &operator=(const Char*), &operator=(Char);
  template <class A> basic_string& operator+=(const A&);
  template <class... A> basic_string& append(const A&...);
  template <class... A> basic_string& replace(const A&...);
  template <class... A> basic_string& insert(size_t, const A&...);
  basic_string& assign(const basic_string&);
  basic_string& assign(const Char*, size_t);
  basic_string& erase(size_t first, size_t count = npos);
  const Char* c_str() const;
  size_t length() const;
};
using string = basic_string<char>;
using wstring = basic_string<wchar_t>;

#define __WL_OF_STRINGS(R, op)                                                          \
  template <class C> R operator op(const basic_string<C>&, const basic_string<C>&);     \
  template <class C> R operator op(const basic_string<C>&, const C*);                   \
  template <class C> R operator op(const C*, const basic_string<C>&);
__WL_OF_STRINGS(basic_string<C>, +) __WL_OF_STRINGS(bool, ==) __WL_OF_STRINGS(bool, !=)
__WL_OF_STRINGS(bool, <)
template <class C> basic_string<C> operator+(const basic_string<C>&, C);
template <class C> basic_string<C> operator+(C, const basic_string<C>&);

#define __WL_NUMBER(T, name, ...)                                           \
  string to_string(T);                                                      \
  T name(const string&, size_t* end = nullptr __VA_OPT__(, ) __VA_ARGS__);
__WL_NUMBER(int, stoi, int base = 10) __WL_NUMBER(long, stol, int base = 10)
__WL_NUMBER(long long, stoll, int base = 10) __WL_NUMBER(unsigned long, stoul, int base = 10)
__WL_NUMBER(unsigned long long, stoull, int base = 10) __WL_NUMBER(float, stof)
__WL_NUMBER(double, stod)
string to_string(unsigned);

#define __WL_EXCEPTION(name, Base)     \
  struct name : Base {                 \
    explicit name(const char*);        \
    explicit name(const string&);      \
  };
__WL_EXCEPTION(logic_error, exception) __WL_EXCEPTION(runtime_error, exception)
__WL_EXCEPTION(invalid_argument, logic_error) __WL_EXCEPTION(out_of_range, logic_error)
__WL_EXCEPTION(length_error, logic_error) __WL_EXCEPTION(domain_error, logic_error)
__WL_EXCEPTION(range_error, runtime_error) __WL_EXCEPTION(overflow_error, runtime_error)
__WL_EXCEPTION(underflow_error, runtime_error)

#define __WL_ASSOCIATIVE(name, Item, Iterator)                          \
  __WL_ITEMS(Item, __iterator<Iterator>, __iterator<const Item>) __WL_RANGE \
  using key_type = Key;                                                 \
  name();                                                               \
  name(initializer_list<Item>);                                         \
  template <__WL_ITERATOR(It)> name(It, It);                            \
  __WL_BOTH(iterator, const_iterator, find(const Key&))                 \
  __WL_BOTH(iterator, const_iterator, lower_bound(const Key&))          \
  __WL_BOTH(iterator, const_iterator, upper_bound(const Key&))          \
  size_t count(const Key&) const;                                       \
  bool contains(const Key&) const;                                      \
  void reserve(size_t);                                                 \
  pair<iterator, bool> insert(const Item&);                             \
  template <__WL_ITERATOR(It)> void insert(It, It);                     \
  template <class... A> pair<iterator, bool> emplace(A&&...);           \
  size_t erase(const Key&);                                             \
  iterator erase(const_iterator);                                       \
  bool operator==(const name&) const, operator!=(const name&) const;
#define __WL_MAP(name)                                                  \
  template <class Key, class T, class...>                               \
  struct name {                                                         \
    using __item = pair<const Key, T>;                                  \
    using mapped_type = T;                                              \
    __WL_ASSOCIATIVE(name, __item, __item)                              \
    T& operator[](const Key&);                                          \
    __WL_BOTH(T&, const T&, at(const Key&))                             \
    template <class... A> pair<iterator, bool> try_emplace(const Key&, A&&...); \
  };
#define __WL_SET(name) \
  template <class Key, class...> struct name { __WL_ASSOCIATIVE(name, Key, const Key) };
__WL_MAP(map) __WL_MAP(multimap) __WL_MAP(unordered_map) __WL_SET(set) __WL_SET(unordered_set)

}  // namespace std
