// Lets a Windows program under Wine call this machine's LLVM and shim, whose calling convention is another.
// windows.sh writes one BRIDGE line for each function in use.
#pragma once

#include <atomic>
#include <cstdlib>

#define WINDOWS __attribute__((ms_abi))

// Most parameters cross as they are.
template <class T> struct Parameter {
  using FromWindows = T;
  static T to_unix(T value) { return value; }
};

// A callback needs a thunk the other way. A function pointer has no room for state, so each has a slot of its own.
template <class Result, class... Arguments> struct Parameter<Result (*)(Arguments...)> {
  using FromWindows = Result(WINDOWS *)(Arguments...);
  using Unix = Result (*)(Arguments...);

  static constexpr int SLOTS = 64;
  static inline std::atomic<FromWindows> callbacks[SLOTS];

  template <int slot> static Result call(Arguments... arguments) { return callbacks[slot].load()(arguments...); }

  template <int slot = 0> static Unix to_unix(FromWindows callback) {
    if constexpr (slot == SLOTS) {
      std::abort();
    } else {
      if (!callback)
        return nullptr;
      FromWindows held = nullptr;
      bool is_ours = callbacks[slot].compare_exchange_strong(held, callback) || held == callback;
      return is_ours ? call<slot> : to_unix<slot + 1>(callback);
    }
  }
};

template <auto function> struct Thunk;

template <class Result, class... Arguments, Result (*function)(Arguments...)> struct Thunk<function> {
  static WINDOWS Result call(typename Parameter<Arguments>::FromWindows... arguments) {
    return function(Parameter<Arguments>::to_unix(arguments)...);
  }
};

// Wine exports functions by their symbols, so this gives the thunk a plain one.
#define BRIDGE(symbol, function)                                                                                       \
  extern "C" __attribute__((naked)) void bridge_##symbol() { asm("jmp %P0" : : "X"(Thunk<&function>::call)); }
