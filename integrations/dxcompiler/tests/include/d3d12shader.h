// The part of Direct3D's reflection that the tests call, for machines that lack Microsoft's header.
#pragma once

// A method that is not called is only a numbered slot.
#define SLOT(number) virtual void slot##number() = 0

enum : UINT { D3D_SIT_CBUFFER = 0, D3D_SIT_TEXTURE = 2, D3D_SIT_UAV_RWSTRUCTURED = 6 };
enum : UINT { D3D_SVC_MATRIX_COLUMNS = 3, D3D_SVC_STRUCT = 5, D3D_SVF_USED = 2, D3D_NAME_TARGET = 64 };

struct D3D12_SHADER_DESC {
  UINT Version;
  const char *Creator;
  UINT Flags, ConstantBuffers, BoundResources, InputParameters, OutputParameters, InstructionCount, others[30];
};

struct D3D12_SHADER_INPUT_BIND_DESC {
  const char *Name;
  UINT Type, BindPoint, BindCount, uFlags, ReturnType, Dimension, NumSamples, Space, uID;
};

struct D3D12_SIGNATURE_PARAMETER_DESC {
  const char *SemanticName;
  UINT SemanticIndex, Register, SystemValueType, ComponentType;
  uint8_t Mask, ReadWriteMask;
  UINT Stream, MinPrecision;
};

struct D3D12_SHADER_BUFFER_DESC {
  const char *Name;
  UINT Type, Variables, Size, uFlags;
};

struct D3D12_SHADER_VARIABLE_DESC {
  const char *Name;
  UINT StartOffset, Size, uFlags;
  void *DefaultValue;
  UINT slots[4];
};

struct D3D12_SHADER_TYPE_DESC {
  UINT Class, Type, Rows, Columns, Elements, Members, Offset;
  const char *Name;
};

struct D3D12_LIBRARY_DESC {
  const char *Creator;
  UINT Flags, FunctionCount;
};

struct D3D12_FUNCTION_DESC {
  UINT Version;
  const char *Creator;
  UINT Flags, ConstantBuffers, BoundResources, others[22];
  uint64_t RequiredFeatureFlags;
  const char *Name;
  int FunctionParameterCount;
  BOOL traits[3];
};

struct ID3D12ShaderReflectionType {
  virtual HRESULT GetDesc(D3D12_SHADER_TYPE_DESC *) = 0;
  SLOT(1);
  virtual ID3D12ShaderReflectionType *GetMemberTypeByName(const char *) = 0;
};

struct ID3D12ShaderReflectionVariable {
  virtual HRESULT GetDesc(D3D12_SHADER_VARIABLE_DESC *) = 0;
  virtual ID3D12ShaderReflectionType *GetType() = 0;
};

struct ID3D12ShaderReflectionConstantBuffer {
  virtual HRESULT GetDesc(D3D12_SHADER_BUFFER_DESC *) = 0;
  virtual ID3D12ShaderReflectionVariable *GetVariableByIndex(UINT) = 0;
  virtual ID3D12ShaderReflectionVariable *GetVariableByName(const char *) = 0;
};

struct ID3D12ShaderReflection : IUnknown {
  virtual HRESULT GetDesc(D3D12_SHADER_DESC *) = 0;
  SLOT(4);
  virtual ID3D12ShaderReflectionConstantBuffer *GetConstantBufferByName(const char *) = 0;
  SLOT(6);
  virtual HRESULT GetInputParameterDesc(UINT, D3D12_SIGNATURE_PARAMETER_DESC *) = 0;
  virtual HRESULT GetOutputParameterDesc(UINT, D3D12_SIGNATURE_PARAMETER_DESC *) = 0;
  SLOT(9); SLOT(10);
  virtual HRESULT GetResourceBindingDescByName(const char *, D3D12_SHADER_INPUT_BIND_DESC *) = 0;
};

struct ID3D12FunctionReflection {
  virtual HRESULT GetDesc(D3D12_FUNCTION_DESC *) = 0;
  SLOT(1); SLOT(2);
  virtual HRESULT GetResourceBindingDesc(UINT, D3D12_SHADER_INPUT_BIND_DESC *) = 0;
};

struct ID3D12LibraryReflection : IUnknown {
  virtual HRESULT GetDesc(D3D12_LIBRARY_DESC *) = 0;
  virtual ID3D12FunctionReflection *GetFunctionByIndex(int) = 0;
};
