; Two bytes of the result are copies of an extended byte's sign.
; arch: gfx942 gfx1200
; words: [i * 0x9E3779B9 % 2**32 for i in range(64)]
; symptom: result x & 0xFF00FF00 | (0xFF00FF if x * t & 128 else 0)
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %product = mul i32 %x, %t
  %byte = trunc i32 %product to i8
  %extended = sext i8 %byte to i32
  %moved = lshr i32 %extended, 16
  %b0 = and i32 %moved, 255
  %b1 = and i32 %x, 65280
  %b2 = and i32 %extended, 16711680
  %b3 = and i32 %x, -16777216
  %two = or i32 %b0, %b1
  %three = or i32 %two, %b2
  %new = or i32 %three, %b3
  store i32 %new, ptr addrspace(1) %own
  ret void
}
