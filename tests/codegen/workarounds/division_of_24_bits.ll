; Operands that fit 24 bits are divided as floats, and some quotients come out one too large.
; arch: gfx942 gfx1200
; avoided-in: passes/native_arithmetic.py
; words: [2**24 - 2 - 2 * i for i in range(64)]
; symptom: result x // (x | 1) + x // (t + 1)
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %dividend = and i32 %x, 16777215
  %larger = or i32 %dividend, 1
  %small = add i32 %t, 1
  %first = udiv i32 %dividend, %larger
  %second = udiv i32 %dividend, %small
  %new = add i32 %first, %second
  store i32 %new, ptr addrspace(1) %own
  ret void
}
