; Two minima become one instruction, whose operands are not quietened: the signalling NaN must be skipped.
; arch: gfx942 gfx1030 gfx1100
; avoided-in: passes/native_arithmetic.py
; words: [0x7F800001] * 64
; symptom: result 0x3F800000
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %nan = bitcast i32 %x to float
  %bits = or i32 %t, 1073741824
  %two = bitcast i32 %bits to float
  %first = call float @llvm.minimumnum(float %nan, float 1.0)
  %least = call float @llvm.minimumnum(float %first, float %two)
  %new = bitcast float %least to i32
  store i32 %new, ptr addrspace(1) %own
  ret void
}
