; The intrinsic needs the feature that `byte_dots` takes away. The sum beside it must still not become a dot product.
; arch: gfx906 gfx1030 gfx1200
; words: [i * 0x9E3779B9 % 2**32 for i in range(64)]
; symptom: abort
; result: sum(byte**2 for byte in x.to_bytes(4, "little")) + (x & 4095) * (x >> 24) + (x >> 8 & 4095) * (x >> 16 & 4095)
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %squares = call i32 @llvm.amdgcn.udot4(i32 %x, i32 %x, i32 0, i1 false)
  %from1 = lshr i32 %x, 8
  %from2 = lshr i32 %x, 16
  %a = and i32 %x, 4095
  %b = lshr i32 %x, 24
  %c = and i32 %from1, 4095
  %d = and i32 %from2, 4095
  %ab = mul i32 %a, %b
  %cd = mul i32 %c, %d
  %sum = add i32 %ab, %squares
  %new = add i32 %sum, %cd
  store i32 %new, ptr addrspace(1) %own
  ret void
}
