; One rule of each kind. Floats are not regrouped, and what is `precise` or has 16 bits stays as it is.
; passes: combine
; check: = lshr i32 %packed, 6
; check: ret i32 %low
; check: icmp ult i32 ..., 10
; check: br i1 %c, label %no, label %yes
; check: call void @use(i32 12)
; check: fsub nsz float %a, %b
; check: %precise = fadd float %a, %minus
; check: %twice = fmul nsz float %once, 5.0
; check: %short = mul i16 %x, 4
; check: select i1 %c, float 1.000000e+00, float -2.000000e+00
; check: select i1 %is_four, i32 17, i32 %x
; check: store i32 2, ptr %p
; check-not: store i32 1,
; check-not: %masked
; check-not: sitofp
declare void @use(i32)
declare void @use_float(float)

define i32 @field(i32 %packed) {
  %down = lshr i32 %packed, 8
  %byte = and i32 %down, 255
  %up = mul i32 %byte, 4
  ret i32 %up
}

define i32 @known_bits(i32 %x) {
  %low = urem i32 %x, 24
  %masked = and i32 %low, 31
  ret i32 %masked
}

define i1 @range(i32 %x) {
  %above = icmp sge i32 %x, 5
  %below = icmp slt i32 %x, 15
  %inside = and i1 %above, %below
  ret i1 %inside
}

define void @branches(i1 %c, i32 %x) {
entry:
  %not = xor i1 %c, true
  br i1 %not, label %yes, label %no
yes:
  %is_three = icmp eq i32 %x, 3
  br i1 %is_three, label %three, label %no
three:
  %scaled = shl i32 %x, 2
  call void @use(i32 %scaled)
  br label %no
no:
  ret void
}

define void @floats(float %a, float %b, i1 %c) {
  %minus = fneg nsz float %b
  %difference = fadd nsz float %a, %minus
  %precise = fadd float %a, %minus
  %once = fmul nsz float %a, 3.0
  %twice = fmul nsz float %once, 5.0
  %whole = select i1 %c, i32 1, i32 -2
  %chosen = sitofp i32 %whole to float
  call void @use_float(float %difference)
  call void @use_float(float %precise)
  call void @use_float(float %twice)
  call void @use_float(float %chosen)
  ret void
}

define i16 @minimum_precision(i16 %x) {
  %short = mul i16 %x, 4
  ret i16 %short
}

define i32 @arm(i32 %x) {
  %is_four = icmp eq i32 %x, 4
  %scaled = mul i32 %x, 3
  %raised = add i32 %scaled, 5
  %result = select i1 %is_four, i32 %raised, i32 %x
  ret i32 %result
}

define i32 @stores(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  %seen = load i32, ptr %q
  store i32 3, ptr %p
  ret i32 %seen
}
