; A masked value times a thread's index, in 64 bits, plus a constant.
; arch: gfx942 gfx1030 gfx1200
; words: [i * 0x9E3779B9 % 2**32 for i in range(64)]
; symptom: result (x & 0xFFFFFF) * t + 65535 >> 16
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %low = and i32 %x, 16777215
  %a = zext i32 %low to i64
  %b = zext i32 %t to i64
  %product = mul i64 %a, %b
  %sum = add i64 %product, 65535
  %shifted = lshr i64 %sum, 16
  %new = trunc i64 %shifted to i32
  store i32 %new, ptr addrspace(1) %own
  ret void
}
