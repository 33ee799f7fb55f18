; Neighbouring fields of an element are read and written together, but not across a write, and not in a byte-address
; buffer.
; passes: merge-accesses
; check: @dx.RawBufferLoad.i32(ptr %buffer, i32 %i, i32 4, i8 3, i32 4)
; check: @dx.RawBufferStore.i32(ptr %buffer, i32 %j, i32 8, i32 7, i32 %j, i32 undef, i32 undef, i8 3, i32 4)
; check: %after = call
; check: %bytes = call
; check: %more.bytes = call
; check-not: %low = call
%result = type { i32, i32, i32, i32, i32 }
declare %result @dx.RawBufferLoad.i32(ptr, i32, i32, i8, i32) nounwind willreturn memory(inaccessiblemem: read)
declare void @dx.RawBufferStore.i32(ptr, i32, i32, i32, i32, i32, i32, i8, i32) memory(inaccessiblemem: readwrite)
declare void @use(i32, i32, i32, i32, i32)

define void @fields(ptr %buffer, ptr %raw, i32 %i, i32 %j) {
  %high = call %result @dx.RawBufferLoad.i32(ptr %buffer, i32 %i, i32 8, i8 1, i32 4)
  %a = extractvalue %result %high, 0
  %low = call %result @dx.RawBufferLoad.i32(ptr %buffer, i32 %i, i32 4, i8 1, i32 4)
  %b = extractvalue %result %low, 0
  call void @dx.RawBufferStore.i32(ptr %buffer, i32 %j, i32 12, i32 %j, i32 undef, i32 undef, i32 undef, i8 1, i32 4)
  call void @dx.RawBufferStore.i32(ptr %buffer, i32 %j, i32 8, i32 7, i32 undef, i32 undef, i32 undef, i8 1, i32 4)
  %after = call %result @dx.RawBufferLoad.i32(ptr %buffer, i32 %i, i32 12, i8 1, i32 4)
  %c = extractvalue %result %after, 0
  %bytes = call %result @dx.RawBufferLoad.i32(ptr %raw, i32 0, i32 undef, i8 1, i32 4)
  %d = extractvalue %result %bytes, 0
  %more.bytes = call %result @dx.RawBufferLoad.i32(ptr %raw, i32 4, i32 undef, i8 1, i32 4)
  %e = extractvalue %result %more.bytes, 0
  call void @use(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e)
  ret void
}
