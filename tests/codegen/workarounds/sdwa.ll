; The upper byte of a 16-bit value, with its sign extended to 16 bits and not to 32.
; arch: gfx906 gfx942
; words: [0x8000 + 0x101 * i for i in range(64)]
; symptom: result x - (0xFF00 | x >> 8)
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %short = trunc i32 %x to i16
  %high = ashr i16 %short, 8
  %wide = zext i16 %high to i32
  %new = sub i32 %x, %wide
  store i32 %new, ptr addrspace(1) %own
  ret void
}
