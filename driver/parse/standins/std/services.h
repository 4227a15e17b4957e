// Streams, threads, clocks and random numbers. Host code names them often, and they hold no sizes.
#pragma once
#include "containers.h"
#include "wrappers.h"

namespace std {

using streamsize = ptrdiff_t;
using streamoff = long;

struct ios_base {
  enum openmode { app = 1, ate = 2, binary = 4, in = 8, out = 16, trunc = 32 };
  enum seekdir { beg, cur, end };
  enum fmtflags { dec, hex, fixed, scientific, left, right, floatfield };
  fmtflags setf(fmtflags, fmtflags = dec);
  friend openmode operator|(openmode, openmode);
  explicit operator bool() const;
  bool good() const, eof() const, fail() const, bad() const;
  streamsize precision(streamsize);
  void clear();
};
using ios = ios_base;

struct __manipulator {};
#define __WL_FLAG(name) extern const __manipulator name;
__WL_FLAG(endl) __WL_FLAG(flush) __WL_FLAG(fixed) __WL_FLAG(scientific) __WL_FLAG(left)
__WL_FLAG(right) __WL_FLAG(hex) __WL_FLAG(dec) __WL_FLAG(boolalpha)
__manipulator setw(int);
__manipulator setprecision(int);
__manipulator setfill(char);

template <class Char> struct char_traits;
template <class Char, class = char_traits<Char>>
struct basic_ostream : virtual ios_base {
  template <class T> basic_ostream& operator<<(const T&);
  basic_ostream& write(const Char*, streamsize);
  basic_ostream& put(Char);
  basic_ostream& flush();
};
template <class Char, class = char_traits<Char>>
struct basic_istream : virtual ios_base {
  template <class T, __WL_REQUIRES(__is_arithmetic(T))> basic_istream& operator>>(T&);
  basic_istream& operator>>(basic_string<Char>&);
  basic_istream& read(Char*, streamsize);
  basic_istream& seekg(streamoff, seekdir = beg);
  streamoff tellg();
};
using ostream = basic_ostream<char>;
using istream = basic_istream<char>;
struct iostream : istream, ostream {};
extern ostream cout;
extern ostream cerr;
extern ostream clog;
extern istream cin;
istream& getline(istream&, string&, char end = '\n');

#define __WL_STREAMS(prefix, Base)                                        \
  struct prefix##stringstream : Base {                                    \
    prefix##stringstream();                                               \
    explicit prefix##stringstream(const string&);                         \
    string str() const;                                                   \
    void str(const string&);                                              \
  };                                                                      \
  struct prefix##fstream : Base {                                         \
    prefix##fstream();                                                    \
    explicit prefix##fstream(const string&, openmode = in);               \
    void open(const string&, openmode = in);                              \
    bool is_open() const;                                                 \
    void close();                                                         \
  };
__WL_STREAMS(i, istream) __WL_STREAMS(o, ostream) __WL_STREAMS(, iostream)

struct exception_ptr { explicit operator bool() const; };
exception_ptr current_exception();
[[noreturn]] void rethrow_exception(exception_ptr);
[[noreturn]] void terminate();

#define __WL_MUTEX(name) struct name { void lock(), unlock(); bool try_lock(); };
__WL_MUTEX(mutex) __WL_MUTEX(recursive_mutex) __WL_MUTEX(shared_mutex)
#define __WL_LOCK(name) \
  template <class Mutex> struct name { explicit name(Mutex&); ~name(); void lock(), unlock(); };
__WL_LOCK(lock_guard) __WL_LOCK(unique_lock) __WL_LOCK(shared_lock) __WL_LOCK(scoped_lock)
struct once_flag {};
template <class F, class... A> void call_once(once_flag&, F&&, A&&...);
struct condition_variable {
  void notify_one(), notify_all();
  template <class... Test> void wait(unique_lock<mutex>&, Test...);
};

enum memory_order {
  memory_order_relaxed, memory_order_consume, memory_order_acquire, memory_order_release,
  memory_order_acq_rel, memory_order_seq_cst
};
template <class T>
class atomic {
  T held_;

 public:
  atomic() = default;
  constexpr atomic(T value) : held_(value) {}
  operator T() const;
  T operator=(T), operator+=(T), operator-=(T), operator++(), operator--(), operator++(int), operator--(int);
  T load(memory_order = memory_order_seq_cst) const;
  void store(T, memory_order = memory_order_seq_cst);
  T exchange(T, memory_order = memory_order_seq_cst);
  T fetch_add(T, memory_order = memory_order_seq_cst);
  T fetch_sub(T, memory_order = memory_order_seq_cst);
};

struct thread {
  thread();
  template <class F, class... A> explicit thread(F&&, A&&...);
  static unsigned hardware_concurrency();
  bool joinable() const;
  void join(), detach();
};
template <class T>
struct future {
  T get();
  void wait() const;
  bool valid() const;
};
template <class T>
struct promise {
  future<T> get_future();
  template <class... A> void set_value(A&&...);
  void set_exception(exception_ptr);
};

template <intmax_t Numerator, intmax_t Denominator = 1> struct ratio {};
using milli = ratio<1, 1000>;
using micro = ratio<1, 1000000>;
using nano = ratio<1, 1000000000>;

namespace chrono {
template <class T, class Period = ratio<1>>
struct duration {
  duration();
  template <class U, __WL_REQUIRES(__is_arithmetic(U))> explicit duration(U);
  template <class U, class P> duration(duration<U, P>);
  T count() const;
  duration operator+(duration) const, operator-(duration) const, &operator+=(duration);
  __WL_COMPARABLE(duration)
};
using nanoseconds = duration<int64_t, nano>;
using microseconds = duration<int64_t, micro>;
using milliseconds = duration<int64_t, milli>;
using seconds = duration<int64_t>;
template <class To, class T, class P> To duration_cast(duration<T, P>);
template <class Clock>
struct time_point {
  nanoseconds operator-(time_point) const;
  nanoseconds time_since_epoch() const;
};
#define __WL_CLOCK(name) \
  struct name { using time_point = chrono::time_point<name>; static time_point now(); };
__WL_CLOCK(steady_clock) __WL_CLOCK(system_clock) __WL_CLOCK(high_resolution_clock)
}  // namespace chrono

struct random_device { unsigned operator()(); };
#define __WL_ENGINE(name)                       \
  struct name {                                 \
    name();                                     \
    explicit name(uint64_t);                    \
    void seed(uint64_t);                        \
    uint64_t operator()();                      \
  };
__WL_ENGINE(mt19937) __WL_ENGINE(mt19937_64) __WL_ENGINE(default_random_engine)
#define __WL_DISTRIBUTION(name, Usual)                  \
  template <class T = Usual>                            \
  struct name {                                         \
    explicit name(T = 0, T = 1);                        \
    template <class Engine> T operator()(Engine&);      \
  };
__WL_DISTRIBUTION(uniform_int_distribution, int) __WL_DISTRIBUTION(uniform_real_distribution, double)
__WL_DISTRIBUTION(normal_distribution, double)

}  // namespace std
