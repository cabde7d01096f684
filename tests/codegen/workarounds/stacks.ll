; A recursion that is deeper than its stack. With the check it traps instead.
; arch: gfx1030 gfx1200 gfx90a gfx942
; symptom: fault out-of-bounds
; words: [100000]
define internal i32 @descend(i32 %n) noinline {
entry:
  %bottom = icmp eq i32 %n, 0
  br i1 %bottom, label %done, label %deeper

deeper:
  %less = sub i32 %n, 1
  %below = call i32 @descend(i32 %less)
  %mixed = udiv i32 %n, %below
  ret i32 %mixed

done:
  ret i32 1
}

define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %n = load i32, ptr addrspace(1) %words
  %result = call i32 @descend(i32 %n)
  store i32 %result, ptr addrspace(1) %words
  ret void
}
