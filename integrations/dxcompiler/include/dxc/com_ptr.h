// As much of ATL's CComPtr as programs that use dxcapi.h expect where there is no ATL.
#pragma once

#include <utility>

// Holds one reference to an interface.
template <class T> struct CComPtr {
  T *p = nullptr;

  CComPtr() = default;
  CComPtr(T *pointer) : p(pointer) {
    if (p)
      p->AddRef();
  }
  CComPtr(const CComPtr &other) : CComPtr(other.p) {}
  CComPtr(CComPtr &&other) noexcept : p(other.Detach()) {}
  ~CComPtr() { Release(); }
  CComPtr &operator=(CComPtr other) {
    std::swap(p, other.p);
    return *this;
  }

  operator T *() const { return p; }
  T &operator*() const { return *p; }
  T *operator->() const { return p; }
  T **operator&() { return &p; }

  void Release() { Attach(nullptr); }
  void Attach(T *pointer) {
    std::swap(p, pointer);
    if (pointer)
      pointer->Release();
  }
  T *Detach() {
    T *pointer = p;
    p = nullptr;
    return pointer;
  }
  HRESULT CopyTo(T **out) const {
    *out = CComPtr(p).Detach();
    return S_OK;
  }
  template <class Interface> HRESULT QueryInterface(Interface **out) const {
    return p->QueryInterface(IID_PPV_ARGS(out));
  }
};
