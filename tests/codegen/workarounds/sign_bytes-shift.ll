; The top byte of the result is all copies of the sign.
; arch: gfx942 gfx1200
; words: [0x80000000 + i * 0x010203 for i in range(64)]
; symptom: result 0xFF000000 | (x >> 16 & 255) << 16 | (x >> 16 & 255) << 8 | x >> 8 & 255
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %from1 = lshr i32 %x, 8
  %from2 = lshr i32 %x, 16
  %signed = ashr i32 %x, 16
  %signs = lshr i32 %signed, 24
  %b0 = trunc i32 %from1 to i8
  %b1 = trunc i32 %from2 to i8
  %b2 = trunc i32 %signed to i8
  %b3 = trunc i32 %signs to i8
  %with0 = insertelement <4 x i8> poison, i8 %b0, i32 0
  %with1 = insertelement <4 x i8> %with0, i8 %b1, i32 1
  %with2 = insertelement <4 x i8> %with1, i8 %b2, i32 2
  %with3 = insertelement <4 x i8> %with2, i8 %b3, i32 3
  %new = bitcast <4 x i8> %with3 to i32
  store i32 %new, ptr addrspace(1) %own
  ret void
}
