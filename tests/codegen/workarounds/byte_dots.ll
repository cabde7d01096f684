; Two products of 12-bit fields, which are taken for bytes.
; arch: gfx906 gfx942 gfx1030 gfx1200
; words: [i * 0x9E3779B9 % 2**32 for i in range(64)]
; symptom: result (x & 4095) * (x >> 24) + (x >> 8 & 4095) * (x >> 16 & 4095) + t
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %from1 = lshr i32 %x, 8
  %from2 = lshr i32 %x, 16
  %a = and i32 %x, 4095
  %b = lshr i32 %x, 24
  %c = and i32 %from1, 4095
  %d = and i32 %from2, 4095
  %ab = mul i32 %a, %b
  %cd = mul i32 %c, %d
  %sum = add i32 %ab, %t
  %new = add i32 %sum, %cd
  store i32 %new, ptr addrspace(1) %own
  ret void
}
