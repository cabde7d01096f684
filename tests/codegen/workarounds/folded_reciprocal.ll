; The instruction flushes this subnormal result, and LLVM's folding does not.
; arch: gfx942 gfx1200
; avoided-in: passes/native_arithmetic.py
; symptom: result 0
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %reciprocal = call float @llvm.amdgcn.rcp(float 0x47E0000000000000)
  %new = bitcast float %reciprocal to i32
  store i32 %new, ptr addrspace(1) %own
  ret void
}
